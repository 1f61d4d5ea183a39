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

    @property
    def is_chat(self) -> bool:
        return self.platform != CONSOLE


class Cause(StrEnum):
    """Why a match is paused."""

    HOST = "host"
    GAME = "game"
    FAULT = "fault"
    IDLE = "idle"

    @property
    def players_may_resume(self) -> bool:
        return self is Cause.IDLE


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


def new_id() -> str:
    return "".join(secrets.choice("bcdfghjkmnpqrstvwxz23456789") for _ in range(8))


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
    players: tuple[Person, Person]
    state: Any
    status: Status = Ready()
    clock: Millis = 0
    """The match time of the latest event."""
    posted: int = 0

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
    def timers(self) -> Sequence[Timer]:
        return self.game.timers(self.state) if self.running else ()

    def seat_of(self, person: Person) -> Seat | None:
        return Seat(self.players.index(person)) if person in self.players else None

    def involves(self, person: Person) -> bool:
        return person == self.host or person in self.players

    def person(self, who: Seat | Role | Person) -> Person:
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
