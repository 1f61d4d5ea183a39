"""Everything that can happen to a match. The journal is a list of these."""

from typing import TypeAlias

from attrs import field, frozen

from referee.match.model import Venue
from referee.posts import Person
from referee.setup import Setup

LONGEST_MESSAGE = 4000


def _clip(text: str) -> str:
    return text[: LONGEST_MESSAGE + 1]  # one over, so that it is still seen to be too long


@frozen
class Opened:
    """The first event of every match."""

    id: str
    setup: Setup
    venue: Venue
    host: Person
    players: tuple[Person, Person]


@frozen
class Said:
    sender: Person
    text: str = field(converter=_clip)
    private: bool = False
    crossed: bool = False


@frozen
class Expired:
    timer: str


@frozen
class Warned:
    timer: str


@frozen
class Recovered:
    """The referee is back after a stop."""


@frozen
class Faulted:
    """Judging an event raised an error, and this took its place."""


Event: TypeAlias = Opened | Said | Expired | Warned | Recovered | Faulted
