"""Fills a match's people into what is said."""

from collections.abc import Iterable

from referee.api.posts import Mention, Part, Person, Seat, Shown, Text, flatten, plain
from referee.match.model import Match


def _shown(match: Match | None, part: Part) -> Shown:
    if isinstance(part, Mention) and isinstance(part.who, Person):
        return part.who
    if not isinstance(part, Seat | Mention):
        return part
    assert match is not None
    if isinstance(part, Seat):
        return match.names[part]
    person = match.person(part.who)
    return person if isinstance(person, Person) else person.name


def filled_in(match: Match | None, parts: Iterable[Part]) -> tuple[Shown, ...]:
    return tuple([part if type(part) is str else _shown(match, part) for part in parts])


def written(match: Match, text: Text) -> str:
    return "".join(map(plain, filled_in(match, flatten(text))))
