"""Fills a match's people into what is said."""

from referee.api.posts import Mention, Part, Person, Seat, Shown, Text, flatten, plain
from referee.match.model import Match


def shown(match: Match | None, part: Part) -> Shown:
    if isinstance(part, Mention) and isinstance(part.who, Person):
        return part.who
    if not isinstance(part, Seat | Mention):
        return part
    assert match is not None
    if isinstance(part, Seat):
        return match.names[part]
    person = match.person(part.who)
    return person if isinstance(person, Person) else person.name


def written(match: Match, text: Text) -> str:
    return "".join(plain(shown(match, part)) for part in flatten(text))
