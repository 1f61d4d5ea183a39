"""Reads what people type to set a match up, and makes their names and mentions fit to use."""

import re
import shlex
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TypeAlias

from attrs import evolve, frozen

from referee import games
from referee.api import settings
from referee.api.posts import Names, Person
from referee.errors import RefereeError, quoted
from referee.match.events import clip
from referee.match.manners import Manners
from referee.match.model import Match, Players, Vacancy
from referee.ports.channels import Incoming

Lookup: TypeAlias = Callable[[str], Person | Vacancy]

LONGEST_NAME, MOST_MENTIONS = 32, 128
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0" + "".join(
    map(chr, range(0xFE00, 0xFE10))
)
"""Printable, and yet nothing to see."""
_SPACES = dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " ")
_MENTION = re.compile(r"<@([^\s<>]+)>|(?<![\w@])@(\w+)")


def clean(text: str) -> str:
    """Bounded in size, and free of the lone surrogates that cannot be written out."""
    return clip(text).encode(errors="replace").decode().translate(_SPACES)


def cleaned(message: Incoming) -> Incoming:
    return evolve(
        message,
        text=clean(message.text),
        sender=message.sender and _named(message.sender),
        mentions=tuple(map(_named, message.mentions[:MOST_MENTIONS])),
    )


def _named(person: Person) -> Person:
    return evolve(person, name=shown_name(person.name) or person.account)


def shown_name(name: str) -> str:
    shown = (c for c in name if (c.isprintable() or c.isspace()) and c not in _BLANKS)
    return " ".join("".join(shown).split())[:LONGEST_NAME].strip()


def spoken(text: str, mentions: Sequence[Person | Vacancy], match: Match) -> str:
    """The text, with each mention as `@name`. A player goes by their name in the match."""
    if "@" not in text:
        return text
    people = [p for p in (*mentions, *match.players) if isinstance(p, Person)]
    by_account = {person.account: person.name for person in people}
    by_handle = {person.handle.casefold(): person.name for person in people if person.handle}

    def name(found: re.Match[str]) -> str:
        known = by_account.get(found[1]) if found[1] else by_handle.get(found[2].casefold())
        return f"@{known}" if known else found[0]

    return _MENTION.sub(name, text)


def spelt(argument: str) -> str:
    """With a title such as `The Long Game!` as the game's own name. What is quoted stays."""
    head, *rest = re.split('(["“„])', argument, maxsplit=1)
    for name in games.installed():
        loosely = r"[\s_!-]*".join(map(re.escape, name.split("-")))
        head = re.sub(rf"(?i)(?<![^\s,])(?:the\s+)?{loosely}!?(?![\w=-])", name, head)
    return "".join([head, *rest]).replace("\n", " ")


@frozen
class Terms:
    """The words after `!new GAME` or `!set`."""

    players: Players
    rule_set: str | None
    changes: dict[str, str]

    @property
    def names(self) -> Names:
        return self.players[0].name, self.players[1].name

    def manners(self, so_far: Manners, games_own: Collection[str]) -> tuple["Terms", Manners]:
        """Takes out the settings that are not the game's."""
        ours = settings.keys(so_far) - {*games_own}
        changed = {key: value for key, value in self.changes.items() if key in ours}
        rest = {key: value for key, value in self.changes.items() if key not in ours}
        return evolve(self, changes=rest), settings.change(so_far, changed, self.names)


def _who(found: re.Match[str], message: Incoming, by_handle: Lookup) -> Person | Vacancy:
    if found[2]:
        return by_handle(found[2])
    if person := next((p for p in message.mentions if p.account == found[1]), None):
        return person
    raise RefereeError("I cannot tell who that mention is. Players can say !join instead.")


def mentioned(message: Incoming, by_handle: Lookup, most: int = 2) -> tuple[Person | Vacancy, ...]:
    return tuple(_who(found, message, by_handle) for found in _MENTION.finditer(message.text))[
        :most
    ]


def without_mentions(text: str) -> str:
    return " ".join(_MENTION.sub(" ", text).split())


def terms(
    argument: str, message: Incoming, by_handle: Lookup, seated: Players | None = None
) -> Terms:
    who = partial(_who, message=message, by_handle=by_handle)
    typed = words(argument)
    bare = " ".join(word for word in typed if "=" not in word)
    players = seated or _players([who(found) for found in _MENTION.finditer(bare)])

    def seat(found: re.Match[str]) -> str:
        person = who(found)
        return str(players.index(person) + 1) if person in players else f"@{person.name}"

    changes = settings.pairs(word for word in typed if "=" in word)
    changes = {k: v if k == "conduct" else _MENTION.sub(seat, v) for k, v in changes.items()}
    rest = [w for w in _MENTION.sub(" ", bare).replace(",", " ").split() if w not in ("vs", "and")]
    if len(rest) > 1:
        raise RefereeError(
            f"I can't read {quoted(' '.join(rest))}. Name players by mention, or let them say "
            "!join, and write a setting as key=value."
        )
    return Terms(players, changes.pop("rules", rest[0] if rest else None), changes)


def _players(named: Sequence[Person | Vacancy]) -> Players:
    distinct = {p.account if isinstance(p, Person) else f"@{p.handle.casefold()}" for p in named}
    if len(named) > 2 or len(distinct) < len(named):
        raise RefereeError("A match has two different players.")
    first, second = (named[n] if n < len(named) else Vacancy(f"Player {n + 1}") for n in (0, 1))
    if first.name.casefold() == second.name.casefold():
        second = evolve(second, name=f"{second.name} 2")
    return first, second


def words(argument: str) -> list[str]:
    text = re.sub(r"\s*=\s*", "=", re.sub("[“”„]", '"', argument))
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.commenters, lexer.escape = True, '"', "", ""
    try:
        return _rejoined(list(lexer))
    except ValueError:
        raise RefereeError("A quote is opened and never closed.") from None


def _rejoined(words: list[str]) -> list[str]:
    """After a setting's comma comes more of its list, as in `hints=4, 8`, or else something new."""
    joined: list[str] = []
    for word in words:
        if joined and "=" in joined[-1] and joined[-1].endswith(",") and " " not in joined[-1]:
            is_an_item = word[:1].isdigit() or ":" in word or joined[-1].startswith("pack=")
            if is_an_item and "=" not in word:
                joined[-1] += word
                continue
            joined[-1] = joined[-1][:-1]
        joined.append(word)
    return joined
