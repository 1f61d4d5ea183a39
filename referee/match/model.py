"""The state of a match."""

import re
import secrets
from collections.abc import Callable, Sequence
from enum import IntEnum, StrEnum
from typing import Any, Self, TypeAlias, TypeVar

from attrs import evolve, field, frozen

from referee.api.commands import TakesCommands
from referee.api.computer import Computer, HasComputer, Mind
from referee.api.game import Game, Played, Step, Timer
from referee.api.parts import part
from referee.api.posts import Millis, Names, Part, Person, Post, Role, Seat, Text, flatten, replaced
from referee.api.private import KeepsSecrets
from referee.api.reading import PlaysEarly
from referee.api.reserve import clock_of
from referee.api.sealed import SealsContent
from referee.errors import RefereeError, quoted
from referee.match.manners import Manners
from referee.match.setup import Setup

P = TypeVar("P")

CONSOLE = "console"


class Behaviour(IntEnum):
    """Which release's rules judge an event. Its entry in the journal keeps the number for good.

    To change what an old event would come to, add a number here and test `Match.behaviour`.
    New commands, posts and wording need none.
    """

    FORMAT_1 = 1
    DRAWS = 2
    STRANGERS = 3
    """Rights follow a person's history, and no command acts on words that it does not know."""
    TIMEOUTS = 4
    """`!undo timeout` is understood, nobody changes sides in a game of secret moves, and a match
    knows who has moved."""
    PAGES = 5
    """With `start=ready`, even a practice waits to be started."""


LATEST = int(max(Behaviour))


@frozen
class Submissions:
    """A channel that stands in for someone's private chat."""

    owner: Person
    address: str


@frozen
class Venue:
    """Where a match is played: a platform, and the addresses of its public channels there."""

    platform: str
    room: str
    puzzles: str | None = None
    since: Millis = 0
    """When the match came to this room, by the platform's clock."""
    private: bool = False
    """The room is one person's private chat, and its address is their account."""
    submissions: tuple[Submissions, ...] = ()
    community: str = ""
    """The server, group or workspace, which has ratings of its own."""

    def channel_of(self, person: Person) -> str | None:
        """The address of their submission channel."""
        return next((s.address for s in self.submissions if s.owner == person), None)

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
    """A one-time code: for the host's role, for a seat, or for a channel."""

    code: str
    grants: Role | Seat
    expires: Millis
    side: Seat | None = None
    """Of the host who was sent it, if they play. Whoever uses it is taken to be that person."""
    owner: Person | None = None
    """With one, it names their submission channel, and works for nobody else."""

    @property
    def is_for_a_channel(self) -> bool:
        return self.grants is Role.PUZZLES or self.owner is not None


@frozen
class Former:
    """Someone who has had a seat, and so has a side for good."""

    person: Person
    seat: Seat


@frozen
class Newcomer:
    """A player who used their code before the host had claimed a room."""

    seat: Seat
    voucher: Voucher
    platform: str
    person: Person


@frozen
class Heard:
    """A line of `!log`."""

    sent: Millis
    name: str
    text: str
    reading: str
    """In words."""


@frozen
class Proposal:
    """A ruling by a host who plays, until the opponent agrees."""

    by: Seat
    text: str
    mentions: tuple[Person | Vacancy, ...]
    replaces: bool = False
    """It took the place of another, for which the next `!agree` may be meant."""


@frozen
class Suggestion:
    """A move that a player has been asked about."""

    seat: Seat
    move: str
    """Their `yes` makes it. It is emptied by any other word of theirs, or a new prompt."""


@frozen
class Series:
    best_of: int
    games: tuple[str, ...]
    """Played in turn, each as `game` or `game/rules`."""
    changes: tuple[tuple[str, str], ...] = ()
    wins: tuple[int, int] = (0, 0)
    packs: tuple[str, ...] = ()
    """The host's, by the number of the game. Empty for bundled content, and once one is played."""

    @property
    def pack(self) -> str:
        return self.packs[sum(self.wins)] if self.packs else ""

    def after(self, winner: Seat | None) -> Self:
        if winner is None:
            return self
        return evolve(self, wins=replaced(self.wins, winner, self.wins[winner] + 1))

    @property
    def winner(self) -> Seat | None:
        return next((seat for seat in Seat if self.wins[seat] > self.best_of // 2), None)

    @property
    def game(self) -> str:
        return self.games[sum(self.wins) % len(self.games)]


@frozen
class Billing:
    """The place of a match in a season."""

    season: str
    key: tuple[int, int]
    label: str
    is_shared: bool = False
    """Its pack is played in other fixtures too."""


Act: TypeAlias = Callable[[Game[Any, Any]], Step[Any]]


@frozen
class Moment:
    """The position just before a change, and what that change was."""

    state: Any
    now: Millis
    what: tuple[Part, ...] = field(converter=flatten)
    """Empty for a timer, which is undone only along with the move before it."""
    posts: tuple[Post, ...]
    act: Act | None
    game: Game[Any, Any]
    event: Played[Any] | str | None = None
    """The move, or the name of the timer."""
    upholds: bool = False
    """Since this, all that came before stands as judged by its `game`."""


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
    ENGAGED = "engaged"

    @property
    def players_may_resume(self) -> bool:
        return self in (Cause.IDLE, Cause.OUTAGE, Cause.UNREACHABLE, Cause.MOVED)


@frozen
class Ready:
    warned: bool = False
    """The room has been told what a start would cost the players."""
    ready: tuple[Seat, ...] = ()
    since: Millis = 0
    """In a season, when that was said, by the platform's clock."""


@frozen
class Running:
    pass


@frozen
class Paused:
    cause: Cause
    ready: tuple[Seat, ...] = ()


class Reason(StrEnum):
    """Why a match ended."""

    PLAY = "play"
    RESIGNATION = "resignation"
    RULING = "ruling"
    ABORTED = "aborted"
    ABANDONED = "abandoned"

    @property
    def decides(self) -> bool:
        """With no winner, the match is then a draw."""
        return self not in (Reason.ABORTED, Reason.ABANDONED)


@frozen
class Finished:
    winner: Seat | None
    reason: Reason
    head: str = ""
    time: Millis = 0
    """The hash and the Unix time of the entry that ended it, once that is in the journal."""


Status: TypeAlias = Ready | Running | Paused | Finished
Player: TypeAlias = Person | Vacancy | Computer
Players: TypeAlias = tuple[Player, Player]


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
    id: str
    setup: Setup
    venue: Venue
    host: Person
    players: Players
    state: Any
    series: Series | None = None
    """As it stood before this match."""
    status: Status = Ready()
    clock: Millis = 0
    """The match time of the latest event."""
    posted: int = 0
    vouchers: tuple[Voucher, ...] = ()
    newcomers: tuple[Newcomer, ...] = ()
    log: tuple[Heard, ...] = ()
    cohosts: tuple[Person, ...] = ()
    informed: tuple[Person, ...] = ()
    """The hosts who have seen a secret, and so may never take a seat."""
    challenges: tuple[int, int] = (0, 0)
    proposal: Proposal | None = None
    lag: Millis = 0
    """How far undoing has set the game's own time behind the match clock, which never goes back."""
    head: str = ""
    """The hash of the latest event."""
    fingerprint: str = ""
    """The setup's, at the start."""
    used: tuple[int, ...] = ()
    """Every secret that has been in play, even if that was undone."""
    revealed: bool = False
    unanswered: int = 0
    """The computer's moves since its opponent last spoke."""
    behaviour: int = Behaviour.FORMAT_1.value
    """That of the latest event."""
    former: tuple[Former, ...] = ()
    present: tuple[Person, ...] | None = None
    """Those of its people who have spoken in it. With None, all count as having done so."""
    successor: str = ""
    """The match that took its room after the finish."""
    manners: Manners = Manners()
    suggested: tuple[Suggestion, ...] = ()
    movers: tuple[Seat, ...] = ()
    """The seats that have made a move. Without both, it counts for no rating."""
    billing: Billing | None = None
    past: tuple[Moment, ...] | None = field(default=None, eq=False)
    """Never stored. It is None until a ruling needs it and a replay of the journal supplies it."""

    @property
    def now(self) -> Millis:
        return self.clock - self.lag

    @property
    def hosts(self) -> tuple[Person, ...]:
        """Whoever practises is their own host."""
        return self.host, *self.cohosts, *filter(None, [self.practiser])

    @property
    def practiser(self) -> Person | None:
        """Whoever plays the computer."""
        person = self.computer and self.players[self.computer.seat.other]
        return person if isinstance(person, Person) else None

    @property
    def computer(self) -> Computer | None:
        first, second = self.players
        return second if type(second) is Computer else first if type(first) is Computer else None

    @property
    def is_contest(self) -> bool:
        """It is between people, and has started."""
        return bool(self.fingerprint) and not self.computer

    @property
    def is_at_stake(self) -> bool:
        """It is a contest, or waits to be one in a season or in a series that has a score."""
        has_score = self.is_strict and self.series is not None and any(self.series.wins)
        return self.is_contest or has_score or self.billing is not None

    @property
    def mind(self) -> Mind | None:
        """What the computer sees, whenever it may move."""
        if not (computer := self.computer):
            return None
        is_early = isinstance(self.status, Ready) and isinstance(self.game, PlaysEarly)
        if self.running or is_early:
            return self.part(HasComputer).mind(self.state, computer, self.now)
        return None

    @property
    def needs_host(self) -> Text:
        return self.part(TakesCommands).needs_host(self.state)

    @property
    def private_roles(self) -> tuple[Seat | Role, ...]:
        game = self.game
        own = game.private_roles() if isinstance(game, KeepsSecrets) else ()
        return tuple(dict.fromkeys((*(Seat if game.secret_moves else ()), *own)))

    @property
    def has_debrief(self) -> bool:
        return isinstance(self.game, SealsContent | KeepsSecrets)

    @property
    def neutral_host(self) -> Person | None:
        return next((host for host in self.hosts if self.side_of(host) is None), None)

    @property
    def series_so_far(self) -> Series | None:
        return self.series and self.series.after(self.winner)

    @property
    def winner(self) -> Seat | None:
        return self.status.winner if isinstance(self.status, Finished) else None

    @property
    def is_strict(self) -> bool:
        return self.behaviour >= Behaviour.STRANGERS

    @property
    def drawn(self) -> bool:
        status = self.status
        return isinstance(status, Finished) and status.winner is None and status.reason.decides

    def informing(self, host: Person) -> Self:
        return self if host in self.informed else evolve(self, informed=(*self.informed, host))

    def forgetting(self) -> Self:
        """Nothing before this can be undone."""
        return evolve(self, past=None if self.past is None else ())

    @property
    def game(self) -> Game[Any, Any]:
        return self.setup.game

    def part(self, kind: Callable[[], P]) -> P:
        return part(self.setup.game, kind)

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
    def has_open_seat(self) -> bool:
        """One that can be taken without a code."""
        return not self.finished and any(not seat.by_code for seat in self.vacancies.values())

    @property
    def people(self) -> set[Person]:
        return {*self.hosts, *(p for p in self.players if isinstance(p, Person))}

    @property
    def timers(self) -> Sequence[Timer]:
        """In match time."""
        timers = self.game.timers(self.state) if self.running else ()
        return [evolve(t, ends=t.ends + self.lag) for t in timers] if self.lag else timers

    def awaits_secret(self, player: Player | None) -> bool:
        """Whether a private message from them could be a move."""
        return self.running and bool(self.game.secret_moves) and player in self.players

    def seat_of(self, person: Person) -> Seat | None:
        return Seat(self.players.index(person)) if person in self.players else None

    def side_of(self, person: Person) -> Seat | None:
        """Their seat, or else the one that they had. With a side, nobody sees secrets."""
        if person in self.players:
            return self.seat_of(person)
        return next((former.seat for former in self.former if former.person == person), None)

    def lapsing(self, *seats: Seat | None) -> Self:
        """A `yes` that comes just too late is told so. After that, it is only talk."""
        kept = (s for s in self.suggested if s.move or s.seat not in seats)
        return evolve(
            self, suggested=tuple(evolve(s, move="") if s.seat in seats else s for s in kept)
        )

    def rivals_of(self, person: Person) -> list[Person]:
        """The players who must not see what this person is sent."""
        side = self.side_of(person)
        seats = Seat if side is None else [side.other]
        return [player for seat in seats if isinstance(player := self.players[seat], Person)]

    def needs_agreement(self, host: Person) -> bool:
        """Whether a ruling of theirs is only a proposal, until the opponent agrees."""
        return self.is_at_stake and self.side_of(host) is not None

    def engages(self, person: Person) -> bool:
        """Being named commits nobody. Until they speak here, it changes nothing else for them."""
        return person in self.people and (self.present is None or person in self.present)

    def meeting(self, person: Person) -> Self:
        if self.present is None or person in self.present or person not in self.people:
            return self
        return evolve(self, present=(*self.present, person))

    @property
    def last_heard(self) -> Millis:
        """When the room last heard from its people, by the platform's clock."""
        return max([self.venue.since, *(heard.sent for heard in self.log)])

    @property
    def series_goes_on(self) -> bool:
        series = self.series_so_far
        return series is not None and series.winner is None

    def person(self, who: Seat | Role | Person) -> Player:
        if isinstance(who, Person):
            return who
        return self.players[who] if isinstance(who, Seat) else self.neutral_host or self.host

    def view(self, now: Millis) -> dict[str, Any]:
        """The public state, as JSON values."""
        return {
            "status": self.status_name,
            "winner": None if self.winner is None else self.names[self.winner],
            **({"draw": True} if self.drawn else {}),
            "clock": now / 1000,
            **self._clocks(now - self.lag),
            **self.game.view(self.state, self.names, running=self.running),
        }

    def _clocks(self, now: Millis) -> dict[str, Any]:
        if not (clock := clock_of(self.state)):
            return {}
        left = {self.names[seat]: clock.left(seat, now) for seat in Seat}
        return {
            "asked": [self.names[seat] for seat in clock.running if self.running],
            "clocks": {n: {"turn": t / 1000, "reserve": r / 1000} for n, (t, r) in left.items()},
        }

    def saying(self, *posts: Post, **changes: Any) -> "Outcome":
        return Outcome(evolve(self, **changes) if changes else self, posts)


@frozen
class Outcome:
    """The match after an event, and what the referee says about it."""

    match: Match
    posts: tuple[Post, ...] = ()

    def after(self, *posts: Post) -> "Outcome":
        return Outcome(self.match, (*posts, *self.posts))
