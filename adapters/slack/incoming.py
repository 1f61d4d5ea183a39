"""From Slack's messages to what people typed."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from adapters.slack.api import Api
from adapters.slack.names import Names
from referee.api.posts import Person
from referee.ports.channels import Incoming, RemoteFile

Message: TypeAlias = Mapping[str, Any]

MOVE_PATIENCE = 0.2
"""Seconds to wait for a name: too few for a later message to be judged first."""
COMMAND_PATIENCE = 1.5
"""A command may seat a player under that name. Slack wants its answer in three seconds."""

_SPOKEN = (None, "file_share", "thread_broadcast", "me_message")
_MENTION = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def order_of(ts: str) -> int:
    """In microseconds. A float would round neighbours together."""
    seconds, _, fraction = ts.partition(".")
    return int(seconds + fraction.ljust(6, "0"))


class Reader:
    def __init__(self, api: Api) -> None:
        self._api = api
        self.names = Names(api.web)

    async def read(
        self, messages: Iterable[Message], chat: str, *, private: bool, delayed: bool = False
    ) -> list[Incoming]:
        """Those of the messages that a person has newly written."""
        spoken = [(m, self._addressed(m.get("text", ""))) for m in messages if self._is_spoken(m)]
        accounts = {who for m, text in spoken for who in (m["user"], *_MENTION.findall(text))}
        await self.names.learn(
            accounts - {self._api.account},
            COMMAND_PATIENCE if any(re.match(r"!\w", t) for _, t in spoken) else MOVE_PATIENCE,
        )
        return [
            Incoming(
                chat=message["user"] if private else chat,
                order=order_of(message["ts"]),
                sent=order_of(message["ts"]) // 1000,
                sender=self.names.person(message["user"]),
                text=_typed(text),
                mentions=self._mentions(message.get("text", "")),
                private=private,
                threaded=_is_threaded(message),
                delayed=delayed,
                files=_files(message) if private else (),
            )
            for message, text in spoken
        ]

    def _mentions(self, text: str) -> tuple[Person, ...]:
        me, accounts = self._api.me, dict.fromkeys(_MENTION.findall(text))
        return tuple(me if who == me.account else self.names.person(who) for who in accounts)

    def _is_spoken(self, message: Message) -> bool:
        return (
            message.get("subtype") in _SPOKEN
            and not message.get("bot_id")
            and message.get("user") not in (None, self._api.account, "USLACKBOT")
        )

    def _addressed(self, text: str) -> str:
        """Many people address a bot by name before they speak to it."""
        first = _MENTION.match(text.lstrip())
        if first and first[1] == self._api.account:
            return first.string[first.end() :].lstrip(":,").lstrip()
        return text


def _files(message: Message) -> tuple[RemoteFile, ...]:
    return tuple(
        RemoteFile(file.get("name") or "file", file.get("size") or 0, file["id"])
        for file in message.get("files", ())
    )


def _is_threaded(message: Message) -> bool:
    # In history, the message that began a thread has a `thread_ts` too: its own.
    reply = message.get("thread_ts", message["ts"]) != message["ts"]
    return bool(reply) and message.get("subtype") != "thread_broadcast"


def _typed(text: str) -> str:
    """This reads `text` and not the blocks, in which `A*B*C` has lost its stars."""
    text = _MARKUP.sub(_unwrapped, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unwrapped(markup: re.Match[str]) -> str:
    target, label = markup.groups()
    match target[:1]:
        case "@":
            return f"<{target}>"
        case "#":
            return f"#{label or target[1:]}"
        case "!":
            return label or f"@{target[1:]}"
    return label or target.removeprefix("tel:").removeprefix("mailto:")
