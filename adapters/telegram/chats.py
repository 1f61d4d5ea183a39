"""Groups, topics, channels and private chats: posting there, and what to do when that fails."""

import re
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar

import telegram
from telegram import (
    Chat,
    ChatMember,
    ChatPermissions,
    InputMediaDocument,
    InputMediaPhoto,
    LinkPreviewOptions,
    Message,
    User,
)
from telegram.constants import ChatAction, FloodLimit, MessageLimit
from telegram.error import BadRequest

from adapters.telegram.client import Client
from adapters.telegram.errors import Migrated, pause_in, sorting, unless_done
from adapters.telegram.outgoing import keyboard, render
from adapters.telegram.readers import is_present, readers_of
from referee.api.posts import SECOND
from referee.ports import channels
from referee.ports.channels import (
    Attachment,
    Channel,
    Gone,
    Letter,
    Limits,
    Never,
    Readers,
    Rejected,
)

T = TypeVar("T")
Request: TypeAlias = Callable[[User], Awaitable[T]]

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_ABSENT = "The bot is not in that chat. Add it again."
_MUTED = "The bot may not post text and pictures in that chat. Make it an admin there."
_READER = "The bot may not post in that channel. Make it an admin there, with Post Messages on."
_DEAF = (
    "Telegram's privacy mode hides the moves in this group from the bot. Make the bot an admin: "
    "tap the group's name, then Edit, Administrators, Add Admin."
)
_TOO_OLD = "A bot cannot delete a message that is more than 48 hours old. Delete it by hand."
_ROOM_CURES = {
    "can't be deleted": _TOO_OLD,
    "topic_closed": "That topic is closed. Ask an admin of the group to reopen it.",
    "topic_deleted": "That topic has been deleted. Use another one.",
    "thread not found": "That topic has been deleted. Use another one.",
    "chat was deleted": "That group has been deleted. Use another one.",
    "pinned messages": (
        "The bot may not pin messages in that chat. Make it an admin there, with Pin Messages on "
        "(in a channel, Edit Messages)."
    ),
    "rights in the channel": _READER,
    "rights": _MUTED,
    "write_forbidden": _MUTED,
    "kicked": _ABSENT,
    "not a member": _ABSENT,
    "chat not found": _ABSENT,
}


async def _photo_or_file(photo: Callable[[], Awaitable[T]], file: Callable[[], Awaitable[T]]) -> T:
    """A picture of the wrong shape for a photo, or where photos are barred, may pass as a file."""
    try:
        return await photo()
    except BadRequest as error:
        if pause_in(error):
            raise
    return await file()


class _Chat(Channel):
    def __init__(self, address: str, client: Client) -> None:
        super().__init__(address)
        self._client = client
        self._bot = client.bot
        self._chat, _, topic = address.partition(":")
        self._topic = int(topic) if topic else None

    @property
    def lane(self) -> str:
        """A group's topics share its limits."""
        return self.address.partition(":")[0]

    async def send(self, letters: Sequence[Letter]) -> int:
        return (await self._call(lambda me: self._post(letters, me), posts=True)).message_id

    async def _post(self, letters: Sequence[Letter], me: User) -> Message:
        text, entities = render(letters, me)
        last = letters[-1]
        options: dict[str, Any] = {
            "message_thread_id": self._topic,
            "reply_markup": keyboard(letters),
            "disable_notification": all(letter.silent for letter in letters),
        }
        if not (last.image or last.attachment):
            return await self._bot.send_message(
                self._chat, text, entities=entities, link_preview_options=_NO_PREVIEW, **options
            )
        file = last.attachment or Attachment.picture(last.image)
        options |= {"caption": text, "caption_entities": entities, "filename": file.name}
        photo = partial(self._bot.send_photo, self._chat, file.data, **options)
        document = partial(self._bot.send_document, self._chat, file.data, **options)
        return await (_photo_or_file(photo, document) if last.image else document())

    async def edit(self, order: int, letters: Sequence[Letter]) -> None:
        await self._change(lambda me: self._rewrite(order, letters, me), posts=True)

    async def _rewrite(self, order: int, letters: Sequence[Letter], me: User) -> None:
        text, entities = render(letters, me)
        last, bot = letters[-1], self._bot
        options: dict[str, Any] = {
            "chat_id": self._chat,
            "message_id": order,
            "reply_markup": keyboard(letters),
        }

        async def upload(kind: type[InputMediaPhoto | InputMediaDocument]) -> None:
            name = Attachment.picture(last.image).name
            media = kind(last.image, caption=text, caption_entities=entities, filename=name)
            with unless_done():
                await bot.edit_message_media(media, **options)

        if last.image:
            await _photo_or_file(
                partial(upload, InputMediaPhoto), partial(upload, InputMediaDocument)
            )
            return
        # Only Telegram knows whether the message has a picture by now, which no edit can take out.
        # A wrong guess is refused before it reaches the servers that count edits.
        try:
            await bot.edit_message_text(
                text, entities=entities, link_preview_options=_NO_PREVIEW, **options
            )
        except BadRequest as error:
            if not re.search("no text in the message|text is empty", error.message.lower()):
                raise
            await bot.edit_message_caption(caption=text, caption_entities=entities, **options)

    async def pin(self, order: int, *, pinned: bool = True) -> None:
        if pinned:
            await self._change(
                lambda me: self._bot.pin_chat_message(self._chat, order, disable_notification=True)
            )
        else:
            with suppress(Gone):
                await self._change(lambda me: self._bot.unpin_chat_message(self._chat, order))

    async def delete(self, order: int) -> None:
        with suppress(Gone):
            await self._change(lambda me: self._bot.delete_message(self._chat, order))

    async def _change(self, request: Request[object], *, posts: bool = False) -> None:
        async def change(me: User) -> None:
            with unless_done():
                await request(me)

        try:
            await self._try(change, posts=posts)
        except Migrated:
            # A supergroup numbers its messages afresh, so this number is now another message's.
            raise Gone("That message stayed behind when the group became a supergroup.") from None

    async def _call(self, request: Request[T], *, posts: bool = False) -> T:
        with suppress(Migrated):
            return await self._try(request, posts=posts)
        return await self._try(request, posts=posts)

    async def _try(self, request: Request[T], *, posts: bool) -> T:
        me = await self._client.me()
        try:
            with sorting(lambda reason: self._cure(reason, me), posts=posts):
                return await request(me)
        except Migrated as migrated:
            if self._client.listener:
                await self._client.listener.readdress(self._chat, str(migrated.chat))
            self._chat = str(migrated.chat)
            raise

    @abstractmethod
    def _cure(self, reason: str, me: User) -> str | None: ...


class PrivateChat(_Chat, channels.PrivateChannel):
    limits = Limits(
        MessageLimit.MAX_TEXT_LENGTH, MessageLimit.CAPTION_LENGTH, SECOND, counts_edits=True
    )

    async def check(self) -> None:
        await self._call(lambda me: self._bot.send_chat_action(self._chat, ChatAction.TYPING))

    def _cure(self, reason: str, me: User) -> str:
        if "can't be deleted" in reason:
            return _TOO_OLD
        if "deactivated" in reason:
            return "That Telegram account has been deleted, so someone else must take its place."
        if "blocked" in reason:
            return f"They must open t.me/{me.username}, unblock the bot and press Start."
        return f"They must open t.me/{me.username} and press Start."


class Room(_Chat, channels.PublicChannel):
    limits = Limits(
        MessageLimit.MAX_TEXT_LENGTH,
        MessageLimit.CAPTION_LENGTH,
        SECOND,
        FloodLimit.MESSAGES_PER_MINUTE_PER_GROUP,
        counts_edits=True,
    )

    async def send(self, letters: Sequence[Letter]) -> int:
        try:
            return await super().send(letters)
        except Rejected:
            # A bot that may post nothing is told only that it may not post this kind of thing.
            if not (await self._rights()).can_send_messages:
                raise Never(_MUTED) from None
            raise

    async def check(self) -> None:
        rights = await self._rights()
        if not (rights.can_send_messages and rights.can_send_photos):
            raise Never(_MUTED)

    async def _rights(self) -> ChatPermissions | telegram.ChatMemberRestricted:
        member = await self._membership()
        chat = await self._call(lambda me: self._bot.get_chat(self._chat))
        if isinstance(member, telegram.ChatMemberAdministrator):
            if chat.type == Chat.CHANNEL and not member.can_post_messages:
                raise Never(_READER)
            return ChatPermissions.all_permissions()
        rights = member if isinstance(member, telegram.ChatMemberRestricted) else chat.permissions
        return rights or ChatPermissions.no_permissions()

    async def check_hearing(self) -> None:
        if isinstance(await self._membership(), telegram.ChatMemberAdministrator):
            return
        if not (await self._client.me(fresh=True)).can_read_all_group_messages:
            raise Never(_DEAF)

    async def readers(self, among: Sequence[str]) -> Readers | None:
        with suppress(Never):
            return await self._call(lambda me: readers_of(self._bot, self._chat, among, me))
        return None

    async def create_topic(self, name: str) -> str:
        topic = await self._call(lambda me: self._bot.create_forum_topic(self._chat, name))
        return f"{self._chat}:{topic.message_thread_id}"

    async def _membership(self) -> ChatMember:
        member = await self._call(lambda me: self._bot.get_chat_member(self._chat, me.id))
        if not is_present(member):
            raise Never(_ABSENT)
        return member

    def _cure(self, reason: str, me: User) -> str | None:
        return next((cure for words, cure in _ROOM_CURES.items() if words in reason), None)
