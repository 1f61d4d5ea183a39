"""Posting in a channel, a thread or a direct message, and reading it back."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from hashlib import sha256
from io import BytesIO

from attrs import evolve
from discord import AllowedMentions, File, HTTPException, MessageFlags, Object, ui
from discord.http import handle_message_parameters
from discord.utils import MISSING

from adapters.discord import errors, incoming, marks, outgoing
from adapters.discord.access import NEEDED, OPTIONAL, Access
from adapters.discord.api import Api
from referee.api.posts import SECOND, Millis, Picture, duration
from referee.ports import channels
from referee.ports.channels import (
    Attachment,
    Channel,
    Gone,
    Incoming,
    Letter,
    Limits,
    Never,
    Readers,
    Rejected,
)

PAGE = 100
LOOK_BACK = 1000
"""How many messages may be searched for the referee's latest posts."""
ENOUGH_KEYS = 50
EDIT_WAIT = 0.5
"""Seconds for which an edit may wait for its turn, as it can be holding a match's clock."""


class Conversation(Channel):
    # A channel takes five posts in five seconds, and this leaves one spare.
    limits = Limits(outgoing.LONGEST, outgoing.LONGEST, spacing=1250, per_letter=marks.LENGTH)

    def __init__(self, address: str, api: Api) -> None:
        super().__init__(address)
        self._api = api

    async def send(self, letters: Sequence[Letter]) -> int:
        channel, files = await self._id(), _files(letters[-1])
        # Discord answers a nonce that it has lately seen, in any channel, with the earlier message.
        identity = " ".join([channel, *(letter.key for letter in letters)])
        notified = [Object(account) for account in outgoing.mentioned(letters)]
        with handle_message_parameters(
            outgoing.content(letters),
            files=files,
            nonce=sha256(identity.encode()).hexdigest()[:25],
            view=_buttons(letters),
            flags=MessageFlags(
                suppress_embeds=True, suppress_notifications=all(each.silent for each in letters)
            ),
            allowed_mentions=AllowedMentions(
                users=notified, everyone=False, roles=False, replied_user=False
            ),
        ) as post:
            async with self._api.call(posts=True, patience=60 if files else 20) as http:
                try:
                    return int((await http.send_message(channel, params=post))["id"])
                except HTTPException as error:
                    if error.code != errors.UNKNOWN_MESSAGE:
                        raise
                    return 0  # The earlier message has been deleted since.

    async def edit(self, order: int, letters: Sequence[Letter]) -> None:
        channel, files = await self._id(), _files(letters[-1])
        pictured = any(isinstance(part, Picture) for letter in letters for part in letter.parts)
        with handle_message_parameters(
            outgoing.content(letters),
            attachments=MISSING if pictured and not files else files,
            view=_buttons(letters),
            allowed_mentions=AllowedMentions.none(),
        ) as post:
            patience = 60 if files else 10
            async with self._api.call(posts=True, patience=patience, wait=EDIT_WAIT) as http:
                try:
                    await http.edit_message(channel, order, params=post)
                except HTTPException as error:
                    if error.code == errors.ARCHIVED:  # A new post will open it again.
                        raise Gone("That thread has been archived.") from None
                    raise

    async def pin(self, order: int, *, pinned: bool = True) -> None:
        channel = await self._id()
        try:
            async with self._api.call() as http:
                await (http.pin_message if pinned else http.unpin_message)(channel, order)
        except errors.Unpermitted:
            raise Never(errors.lacks(OPTIONAL["pin_messages"])) from None
        except Gone:
            if pinned:
                raise

    async def delete(self, order: int) -> None:
        channel = await self._id()
        with suppress(Gone):
            async with self._api.call() as http:
                await http.delete_message(channel, order)

    async def posted(self) -> Mapping[str, int]:
        found: dict[str, int] = {}
        before = None
        for _ in range(LOOK_BACK // PAGE):
            page = await self._page(before=before)
            for message in page:
                if message["author"]["id"] == self._api.account:
                    found |= dict.fromkeys(marks.keys(message["content"]), int(message["id"]))
            if len(page) < PAGE or len(found) >= ENOUGH_KEYS:
                break
            before = int(page[-1]["id"])
        return found

    async def history(self, since: Millis) -> Sequence[Incoming]:
        messages: list[incoming.Message] = []
        after = incoming.last_id_before(since)
        while True:
            messages += reversed(page := await self._page(after=after))
            if len(page) < PAGE:
                break
            after = int(page[0]["id"])
        private = isinstance(self, channels.PrivateChannel)
        heard = (incoming.read(m, self._api, private=private) for m in messages)
        return [message for message in heard if message]

    async def _id(self) -> str:
        return self.address

    async def _page(
        self, before: int | None = None, after: int | None = None
    ) -> Sequence[incoming.Message]:
        """Newest first, whichever way it is asked for."""
        channel = await self._id()
        async with self._api.call() as http:
            return await http.logs_from(channel, PAGE, before, after)


class Room(Conversation, channels.PublicChannel):
    """A thread has an id of its own, and so is a room of its own."""

    _about: incoming.Message | None = None

    async def send(self, letters: Sequence[Letter]) -> int:
        async with self._blaming_any_file(letters[-1]):
            return await super().send(letters)

    async def edit(self, order: int, letters: Sequence[Letter]) -> None:
        async with self._blaming_any_file(letters[-1]):
            await super().edit(order, letters)

    @asynccontextmanager
    async def _blaming_any_file(self, letter: Letter) -> AsyncIterator[None]:
        try:
            yield
        except errors.Unpermitted:
            has_file = letter.image or letter.attachment
            if has_file and set(await self._missing()) <= {"attach_files", "read_message_history"}:
                raise Rejected(errors.lacks(NEEDED["attach_files"])) from None
            raise

    async def history(self, since: Millis) -> Sequence[Incoming]:
        """Only the gateway says which server a message is in."""
        if not (heard := await super().history(since)):
            return heard
        about = self._about or await self._describe()
        return [evolve(message, community=about["guild_id"]) for message in heard]

    async def check(self) -> None:
        if missing := await self._missing():
            raise Never(errors.lacks(", ".join(NEEDED[permission] for permission in missing)))

    async def check_hearing(self) -> None:
        """The bot hears every channel that it can view."""
        await self._describe()

    async def warnings(self) -> Sequence[str]:
        about = self._about or await self._describe()
        if not (wait := about.get("rate_limit_per_user")):
            return ()
        return [
            f"Slowmode is on, so a player must wait {duration(wait * SECOND)} between messages "
            "while the clock runs. Turn it off under Edit Channel (or Edit Thread), or allow the "
            "players Bypass Slowmode."
        ]

    async def readers(self, among: Sequence[str]) -> Readers | None:
        with suppress(Never):
            return await (await self.access()).readers(among)
        return None

    async def access(self) -> Access:
        return await Access.fetch(self._api, (await self._describe())["guild_id"], self.address)

    async def _describe(self) -> incoming.Message:
        async with self._api.call() as http:
            self._about = await http.get_channel(self.address)
        return self._about

    async def _missing(self) -> list[str]:
        access = await self.access()
        if access.thread and access.thread.locked:
            raise Never(errors.LOCKED)
        return access.missing()


class Direct(Conversation, channels.PrivateChannel):
    _opened = ""

    async def check(self) -> None:
        """A closed conversation opens like any other, and only a post finds it out.

        An empty post is always refused, and the reason says which it is.
        """
        channel = await self._id()
        async with self._api.call() as http:
            try:
                await http.send_message(channel, params=handle_message_parameters(""))
            except HTTPException as error:
                if error.status != 400 or error.code in errors.CLOSED:
                    raise

    async def _id(self) -> str:
        if not self._opened:
            async with self._api.call() as http:
                self._opened = str((await http.start_private_message(self.address))["id"])
        return self._opened


def _buttons(letters: Sequence[Letter]) -> ui.View:
    view = ui.View(timeout=None)
    for button in channels.buttons_of(letters):
        view.add_item(ui.Button(label=button.label, custom_id=button.data))
    return view


def _files(letter: Letter) -> list[File]:
    if document := letter.attachment:
        return [File(BytesIO(document.data), document.name)]
    if letter.image:
        name = Attachment.picture(letter.image).name
        return [File(BytesIO(letter.image), name, description=letter.alt_text or None)]
    return []
