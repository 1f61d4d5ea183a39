"""The state of a match."""

import re
import secrets
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Self, TypeAlias

from attrs import evolve, field, frozen

from referee.errors import RefereeError, quoted
from referee.game import Game, Timer
from referee.posts import Millis, Names, Person, Post, Role, Seat
from referee.setup import Setup

CONSOLE = "console"


@frozen
class Venue:
    """Where a match is played: a platform, and the addresses of its public channels there."""

    platform: str
    room: str
    puzzles: str | None = None
    since: Millis = 0
    """When the match came to this room, by the platform's clock."""

    @property
    def is_chat(self) -> bool:
        return self.platform != CONSOLE


NOWHERE = Venue("", "")
"""Where a match is between an export and a claim."""


@frozen
class Vacancy:
    """A seat that nobody has taken yet."""

    name: str
    handle: str = ""
    """The username that it is kept for."""
    by_code: bool = False


@frozen
class Voucher:
    """A one-time code: for the host's role, for a seat, or for the puzzles channel."""

    code: str
    grants: Role | Seat
    expires: Millis


@frozen
class Newcomer:
    """A player who used their code before the host had claimed a room."""

    seat: Seat
    platform: str
    person: Person


@frozen
class Heard:
    """A line of `!log`."""

    sent: Millis
    name: str
    text: str
    reading: str


class Cause(StrEnum):
    """Why a match is paused."""

    HOST = "host"
    GAME = "game"
    FAULT = "fault"
    IDLE = "idle"
    OUTAGE = "outage"
    UNREACHABLE = "unreachable"
    MOVING = "moving"
    MOVED = "moved"

    @property
    def players_may_resume(self) -> bool:
        return self in (Cause.IDLE, Cause.OUTAGE, Cause.UNREACHABLE, Cause.MOVED)


@frozen
class Ready:
    warned: bool = False
    """The host has been told what a start would cost the players."""


@frozen
class Running:
    pass


@frozen
class Paused:
    cause: Cause
    ready: tuple[Seat, ...] = ()


@frozen
class Finished:
    winner: Seat | None


Status: TypeAlias = Ready | Running | Paused | Finished
Players: TypeAlias = tuple[Person | Vacancy, Person | Vacancy]


ALPHABET = "bcdfghjkmnpqrstvwxz23456789"
"""For ids and codes. It spells no word, and none of it looks alike."""


def new_id(length: int = 8) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def check_id(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", text):
        raise RefereeError(
            f"{quoted(text)} cannot be a match id. Use up to 64 letters, digits, dots and dashes."
        )
    return text


@frozen
class Match:
    id: str = field(converter=check_id)
    setup: Setup
    venue: Venue
    host: Person
    players: Players
    state: Any
    status: Status = Ready()
    clock: Millis = 0
    """The match time of the latest event."""
    posted: int = 0
    vouchers: tuple[Voucher, ...] = ()
    newcomers: tuple[Newcomer, ...] = ()
    log: tuple[Heard, ...] = ()

    @property
    def game(self) -> Game[Any, Any]:
        return self.setup.game

    @property
    def names(self) -> Names:
        return self.players[0].name, self.players[1].name

    @property
    def status_name(self) -> str:
        return type(self.status).__name__.lower()

    @property
    def running(self) -> bool:
        return isinstance(self.status, Running)

    @property
    def finished(self) -> bool:
        return isinstance(self.status, Finished)

    @property
    def vacancies(self) -> dict[Seat, Vacancy]:
        return {Seat(n): p for n, p in enumerate(self.players) if isinstance(p, Vacancy)}

    @property
    def people(self) -> set[Person]:
        return {self.host, *(p for p in self.players if isinstance(p, Person))}

    @property
    def timers(self) -> Sequence[Timer]:
        return self.game.timers(self.state) if self.running else ()

    def seat_of(self, person: Person) -> Seat | None:
        return Seat(self.players.index(person)) if person in self.players else None

    def person(self, who: Seat | Role | Person) -> Person | Vacancy:
        if isinstance(who, Person):
            return who
        return self.players[who] if isinstance(who, Seat) else self.host

    def view(self, now: Millis) -> dict[str, Any]:
        """The public state, as JSON values."""
        winner = self.status.winner if isinstance(self.status, Finished) else None
        return {
            "status": self.status_name,
            "winner": None if winner is None else self.names[winner],
            "clock": now / 1000,
            **self.game.view(self.state, self.names, running=self.running),
        }

    def saying(self, *posts: Post, **changes: Any) -> "Ruling":
        return Ruling(evolve(self, **changes) if changes else self, posts)


@frozen
class Ruling:
    """The match after an event, and what the referee says about it."""

    match: Match
    posts: tuple[Post, ...] = ()

    def after(self, *posts: Post) -> Self:
        return evolve(self, posts=(*posts, *self.posts))
