"""Turns letters into plain text and entities. No markup is parsed, so none needs escaping."""

import re
from collections.abc import Iterator, Sequence

from telegram import MessageEntity, User
from telegram.constants import MessageLimit

from referee.api.posts import Block, Bold, Code, Person, Picture, Shown, Table
from referee.ports.channels import Letter, units

_LIVE = re.compile(r"@\w|(?<!\w)/\w|\w\.[^\W\d_]{2}|\d\.\d+\.\d+\.\d")
"""Telegram makes a mention, a command or a link of such a word, except in code."""
_BY_IMPORTANCE = (
    MessageEntity.TEXT_MENTION,
    MessageEntity.PRE,
    MessageEntity.CODE,
    MessageEntity.BOLD,
)


def render(letters: Sequence[Letter], me: User) -> tuple[str, list[MessageEntity]]:
    text = ""
    entities = []
    for letter in letters:
        text += "\n" if text else ""
        for part in letter.parts:
            for run, style in _runs(part, me):
                if style and run.strip():
                    entity = MessageEntity(style, units(text), units(run), user=_user(part))
                    entities.append(entity)
                text += run
    # Telegram ignores the entities beyond its limit, and a mention must not be among them.
    entities.sort(key=lambda entity: _BY_IMPORTANCE.index(entity.type))
    return text, sorted(entities[: MessageLimit.MESSAGE_ENTITIES], key=lambda e: e.offset)


def _runs(part: Shown, me: User) -> Iterator[tuple[str, str | None]]:
    match part:
        case str():
            yield from _inert(part, None, me)
        case Bold():
            yield from _inert(part.text, MessageEntity.BOLD, me)
        case Code():
            yield part.text, MessageEntity.CODE
        case Table() | Block():
            yield part.text, MessageEntity.PRE
        case Person():
            yield part.name, MessageEntity.TEXT_MENTION if _user(part) else MessageEntity.CODE
        case Picture():
            pass


def _user(part: Shown) -> User | None:
    """A match that has just moved here may still know someone by an account elsewhere."""
    if isinstance(part, Person) and part.account.isdecimal():
        return User(int(part.account), part.name, is_bot=False)
    return None


def _inert(text: str, style: str | None, me: User) -> Iterator[tuple[str, str | None]]:
    """Only the link to the bot itself is left live, as people must tap it to press Start."""
    done = 0
    for word in re.finditer(r"\S+", text):
        if _LIVE.search(word[0]) and word[0].rstrip(".,") != f"t.me/{me.username}":
            yield text[done : word.start()], style
            yield word[0], MessageEntity.CODE
            done = word.end()
    yield text[done:], style
