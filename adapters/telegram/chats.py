"""Groups, topics, channels and private chats: posting there, and what to do when that fails."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import telegram
from telegram import Chat, ChatMember, ChatPermissions, LinkPreviewOptions, Message, User
from telegram.constants import ChatAction, FloodLimit, MessageLimit
from telegram.error import BadRequest

from adapters.telegram.client import Client
from adapters.telegram.errors import Migrated, pause_in, sorting
from adapters.telegram.outgoing import render
from referee.api.posts import SECOND
from referee.ports import channels
from referee.ports.channels import Attachment, Channel, Letter, Limits, Never, Rejected

T = TypeVar("T")

_ABSENT = "The bot is not in that chat. Add it again."
_MUTED = "The bot may not post text and pictures in that chat. Make it an admin there."
_READER = "The bot may not post in that channel. Make it an admin there, with Post Messages on."
_DEAF = (
    "Telegram's privacy mode hides the moves in this group from the bot. Make the bot an admin: "
    "tap the group's name, then Edit, Administrators, Add Admin."
)
_ROOM_CURES = {
    "topic_closed": "That topic is closed. Ask an admin of the group to reopen it.",
    "topic_deleted": "That topic has been deleted. Use another one.",
    "thread not found": "That topic has been deleted. Use another one.",
    "chat was deleted": "That group has been deleted. Use another one.",
    "rights in the channel": _READER,
    "rights": _MUTED,
    "write_forbidden": _MUTED,
    "kicked": _ABSENT,
    "not a member": _ABSENT,
    "chat not found": _ABSENT,
}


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
        if not (last.image or last.attachment):
            return await self._bot.send_message(
                self._chat,
                text,
                entities=entities,
                message_thread_id=self._topic,
                link_preview_options=LinkPreviewOptions(is_disabled=True),
            )

        file = last.attachment or Attachment(f"picture{last.image_suffix}", last.image)

        def upload(method: Callable[..., Awaitable[Message]]) -> Awaitable[Message]:
            return method(
                self._chat,
                file.data,
                caption=text,
                caption_entities=entities,
                message_thread_id=self._topic,
                filename=file.name,
            )

        if last.image:
            try:
                return await upload(self._bot.send_photo)
            except BadRequest as error:
                if pause_in(error):
                    raise
        return await upload(self._bot.send_document)

    async def _call(self, request: Callable[[User], Awaitable[T]], *, posts: bool = False) -> T:
        me = await self._client.me()
        try:
            with sorting(lambda reason: self._cure(reason, me), posts=posts):
                return await request(me)
        except Migrated as migrated:
            old, new = self._chat, str(migrated.chat)
        if self._client.listener:
            await self._client.listener.readdress(old, new)
        self._chat = new
        with sorting(lambda reason: self._cure(reason, me), posts=posts):
            return await request(me)

    @abstractmethod
    def _cure(self, reason: str, me: User) -> str | None: ...


class PrivateChat(_Chat, channels.PrivateChannel):
    limits = Limits(MessageLimit.MAX_TEXT_LENGTH, MessageLimit.CAPTION_LENGTH, SECOND)

    async def check(self) -> None:
        await self._call(lambda me: self._bot.send_chat_action(self._chat, ChatAction.TYPING))

    def _cure(self, reason: str, me: User) -> str:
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

    async def _membership(self) -> ChatMember:
        member = await self._call(lambda me: self._bot.get_chat_member(self._chat, me.id))
        if member.status in (ChatMember.LEFT, ChatMember.BANNED):
            raise Never(_ABSENT)
        return member

    def _cure(self, reason: str, me: User) -> str | None:
        return next((cure for words, cure in _ROOM_CURES.items() if words in reason), None)
