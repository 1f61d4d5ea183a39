"""Turns an update into what somebody typed.

A Telegram client eats markup: `A**B**C` arrives as `ABC` with a bold B, and a number that was
struck out arrives as that number. So the markers are put back before anything is judged.
"""

import re
from collections.abc import Sequence
from typing import Any

from attrs import frozen
from telegram import Chat, Message, MessageEntity, User

from referee.api.posts import SECOND, Person
from referee.ports.channels import Incoming, RemoteFile

KINDS = ("message", "channel_post")

_MARKERS: dict[str, tuple[str, str]] = {
    MessageEntity.BOLD: ("**", "**"),
    MessageEntity.ITALIC: ("__", "__"),
    MessageEntity.STRIKETHROUGH: ("~~", "~~"),
    MessageEntity.SPOILER: ("||", "||"),
    MessageEntity.CODE: ("`", "`"),
    MessageEntity.PRE: ("```", "```"),
    MessageEntity.BLOCKQUOTE: ("> ", ""),
    MessageEntity.EXPANDABLE_BLOCKQUOTE: ("> ", ""),
}
_COMMAND = re.compile(r"/(?P<name>[A-Za-z]\w*)(?:@(?P<bot>\w+))?(?![\w/@])")


@frozen
class Migration:
    old: str
    new: str


def read(update: dict[str, Any], me: User, *, delayed: bool) -> Incoming | Migration | None:
    data = next((update[kind] for kind in KINDS if kind in update), None)
    if data is None:
        return None
    message = Message.de_json(data)
    chat = str(message.chat_id)
    if message.migrate_to_chat_id:
        return Migration(chat, str(message.migrate_to_chat_id))
    if message.migrate_from_chat_id:
        return Migration(str(message.migrate_from_chat_id), chat)

    # Whoever writes in the name of a chat is given a dummy sender, and that is a bot.
    sender = None if message.sender_chat or message.chat.type == Chat.CHANNEL else message.from_user
    private = message.chat.type == Chat.PRIVATE
    files = _files(message) if private else ()
    # Forwarded words are somebody else's, but forwarding is a usual way to send a file.
    hearsay = (message.forward_origin or message.is_automatic_forward) and not files
    if hearsay or (sender and sender.is_bot):
        return None
    entities = message.entities or message.caption_entities
    text = _for_us(_typed(message.text or message.caption or "", entities), me, private=private)
    if not (text or files):
        return None
    in_topic = message.is_topic_message and not private
    return Incoming(
        chat=f"{chat}:{message.message_thread_id}" if in_topic else chat,
        order=message.message_id,
        sent=int(message.date.timestamp()) * SECOND,
        sender=person(sender) if sender else None,
        text=text,
        mentions=tuple(person(e.user) for e in entities if e.user and f"<@{e.user.id}>" in text),
        private=private,
        delayed=delayed,
        files=files,
    )


def _files(message: Message) -> tuple[RemoteFile, ...]:
    if message.photo:
        photo = max(message.photo, key=lambda size: size.width * size.height)
        return (RemoteFile("photo.jpg", photo.file_size or 0, photo.file_id),)
    if file := message.document:
        return (RemoteFile(file.file_name or "file", file.file_size or 0, file.file_id),)
    return ()


def person(user: User) -> Person:
    return Person(str(user.id), user.full_name, user.username or "")


def _typed(text: str, entities: Sequence[MessageEntity]) -> str:
    if text.startswith(("!", "/")):
        # A command that is copied from one of our posts is pasted in the same fixed-width font.
        entities = [entity for entity in entities if entity.type != MessageEntity.CODE]
    # Entities count in UTF-16, where an emoji takes two places.
    places = [place for c in text for place in ((c, "") if ord(c) > 0xFFFF else (c,))]
    for entity in sorted(entities, key=lambda entity: (not entity.user, entity.length)):
        first, last = entity.offset, entity.offset + entity.length - 1
        if entity.user:
            places[first : last + 1] = [f"<@{entity.user.id}>"] + [""] * (last - first)
        elif entity.type in _MARKERS:
            opening, closing = _MARKERS[entity.type]
            places[first] = opening + places[first]
            places[last] += closing
    return "".join(places)


def _for_us(text: str, me: User, *, private: bool) -> str:
    """The text without the ways of addressing a bot, or nothing if it addresses another."""
    text = re.sub(rf"(?i)^(?:@{me.username}\b|<@{me.id}>)[,:]?\s*", "", text)
    if not (command := _COMMAND.match(text)):
        return text
    if command["bot"] and f"@{command['bot']}".lower() != me.name.lower():
        return ""
    if private and command["name"].lower() == "start":
        return "!hello"
    return f"!{command['name']}{text[command.end() :]}"
