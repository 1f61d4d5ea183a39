"""Posting in a channel, a thread or a direct message, and reading it back."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from typing import cast

from discord import AllowedMentions, File, HTTPException, MessageFlags, Object, Permissions, Thread
from discord.abc import GuildChannel
from discord.http import handle_message_parameters

from adapters.discord import errors, incoming, marks, outgoing
from adapters.discord.api import Api
from referee.api.posts import SECOND, Millis, duration
from referee.ports import channels
from referee.ports.channels import Channel, Incoming, Letter, Limits, Never, Rejected

PAGE = 100
LOOK_BACK = 1000
"""How many messages may be searched for the referee's latest posts."""
ENOUGH_KEYS = 50
NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
}
PERMISSIONS = Permissions(**dict.fromkeys(NEEDED, True))


class Conversation(Channel):
    # A channel takes five posts in five seconds. After the fifth the SDK sleeps before it returns,
    # which would hold the clock on a prompt that the players can see, so there is never a fifth.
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
            flags=MessageFlags(suppress_embeds=True),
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
        heard = (incoming.read(m, self._api.account, private=private) for m in messages)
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
        try:
            return await super().send(letters)
        except errors.Unpermitted:
            has_file = letters[-1].image or letters[-1].attachment
            if has_file and set(await self._missing()) <= {"attach_files", "read_message_history"}:
                raise Rejected(errors.lacks(NEEDED["attach_files"])) from None
            raise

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

    async def _describe(self) -> incoming.Message:
        async with self._api.call() as http:
            self._about = await http.get_channel(self.address)
        return self._about

    async def _missing(self) -> list[str]:
        about = await self._describe()
        async with self._api.call():
            server = await self._api.client.fetch_guild(int(about["guild_id"]), with_counts=False)
            me = await server.fetch_member(int(self._api.account))
            channel = await server.fetch_channel(int(self.address))
            spare = "send_messages_in_threads"
            if isinstance(channel, Thread):
                if channel.locked:
                    raise Never(errors.LOCKED)
                channel, spare = await server.fetch_channel(channel.parent_id), "send_messages"
        # The SDK's answer for a text channel hides Attach Files wherever Send Messages is denied.
        granted = GuildChannel.permissions_for(cast(GuildChannel, channel), me)
        return [p for p in NEEDED if p != spare and not getattr(granted, p)]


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


def _files(letter: Letter) -> list[File]:
    if document := letter.attachment:
        return [File(BytesIO(document.data), document.name)]
    if letter.image:
        name = f"picture{letter.image_suffix}"
        return [File(BytesIO(letter.image), name, description=letter.alt_text or None)]
    return []
