"""From Discord's messages to what people typed. `content` keeps the stars of `A*B*C`."""

import logging
import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from discord import MessageType
from discord.utils import DISCORD_EPOCH

from adapters.discord.marks import unmarked
from referee.api.posts import Millis, Person
from referee.errors import place_of
from referee.ports.channels import Incoming, RemoteFile

log = logging.getLogger(__name__)

Message: TypeAlias = Mapping[str, Any]

_SPOKEN = (MessageType.default.value, MessageType.reply.value)
_BELOW_TIME = 22
"""An id is a time in milliseconds, followed by this many bits."""


def last_id_before(time: Millis) -> int:
    return max(0, ((time - DISCORD_EPOCH) << _BELOW_TIME) - 1)


def read(message: Message, me: str, *, private: bool, delayed: bool = False) -> Incoming | None:
    """None unless a person wrote it."""
    try:
        return _read(message, me, private, delayed)
    except Exception as error:
        log.warning("Skipped a Discord message that cannot be read: %s", place_of(error))
        return None


def _read(message: Message, me: str, private: bool, delayed: bool) -> Incoming | None:
    author = message["author"]
    automatic = author.get("bot") or author.get("system") or message.get("webhook_id")
    if automatic or message["type"] not in _SPOKEN:
        return None
    text = _typed(message["content"], me)
    sent = attachments(message) if private else []
    if not (text or sent):
        return None
    # A reply lists the author whom it answers, though its text does not name them.
    named = [user for user in message.get("mentions", ()) if f"<@{user['id']}>" in text]
    named = [user for user in named if user["id"] == me or not user.get("bot")]
    place = f"{message['channel_id']}/{message['id']}"
    return Incoming(
        chat=author["id"] if private else message["channel_id"],
        order=int(message["id"]),
        sent=(int(message["id"]) >> _BELOW_TIME) + DISCORD_EPOCH,
        sender=_person(author, message.get("member")),
        text=text,
        mentions=tuple(_person(user, user.get("member")) for user in named),
        private=private,
        delayed=delayed,
        # A file's own address is signed, and expires.
        files=tuple(RemoteFile(f["filename"], f["size"], f"{place}/{f['id']}") for f in sent),
    )


def attachments(message: Message) -> list[Mapping[str, Any]]:
    """Forwarded words are somebody else's, but forwarding is a usual way to send a file."""
    forwarded = (snapshot["message"] for snapshot in message.get("message_snapshots", ()))
    return [file for each in (message, *forwarded) for file in each.get("attachments", ())]


def _person(user: Mapping[str, Any], member: Mapping[str, Any] | None) -> Person:
    name = (member or {}).get("nick") or user.get("global_name") or user["username"]
    return Person(user["id"], name, user["username"])


def _typed(content: str, me: str) -> str:
    text = re.sub(r"<@!(\d+)>", r"<@\1>", unmarked(content))
    # People address a bot by name, and the picker offers its role under the same name.
    text = re.sub(rf"^(?:<@{me}>[,:]?\s*|<@&\d+>[,:]?\s*(?=!))", "", text)
    # Those who know Discord type `A\*B\*C` to keep their stars, and the room sees no backslash.
    return re.sub(r"\\([*_])", r"\1", text)
