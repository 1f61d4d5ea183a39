"""Everything that can happen to a match. The journal is a list of these."""

from typing import TypeAlias

from attrs import Factory, field, frozen

from referee.api.posts import Millis, Part, Person, Role, Seat, flatten
from referee.content.images import Photo
from referee.match.manners import Manners
from referee.match.model import Billing, Former, Players, Series, Vacancy, Venue, Voucher
from referee.match.readings import Reading, Talk, call_in
from referee.match.setup import Setup

LONGEST_MESSAGE = 4000


def clip(text: str) -> str:
    return text[: LONGEST_MESSAGE + 1]  # one over, so that it is still seen to be too long


@frozen
class Opened:
    """The first event of every match."""

    id: str
    setup: Setup
    venue: Venue
    host: Person
    players: Players
    series: Series | None = None
    cohosts: tuple[Person, ...] = ()
    former: tuple[Former, ...] = ()
    """Its hosts who had a side in the match that it follows, perhaps under another account."""
    by: Person | None = None
    """Whoever asked for it, if that is not its host."""
    manners: Manners = Manners()
    billing: Billing | None = None


@frozen
class Said:
    sender: Person
    text: str = field(converter=clip)
    private: bool = False
    threaded: bool = False
    sent: Millis = 0
    """By the platform's clock."""
    crossed: bool = False
    """Sent before the latest prompt could be seen."""
    straggler: bool = False
    """It arrived after a later message had been judged."""
    aside: bool = False
    """Help or a refusal can be shown to its sender alone."""
    reading: Reading = Factory(lambda self: call_in(self.text) or Talk(), takes_self=True)
    """A call or talk by the look of it, until the `reader` has held it against the match."""

    # A match is pure, so what a command needs from the world comes with it.
    obstacles: tuple[Part, ...] = field(default=(), converter=flatten)
    warnings: tuple[str, ...] = ()
    vouchers: tuple[Voucher, ...] = ()
    setup: Setup | None = None
    manners: Manners | None = None
    venue: Venue | None = None
    mentions: tuple[Person | Vacancy, ...] = ()
    photo: Photo = Photo()
    """It came with a `!fix`, and stays out of the journal."""
    unrecorded: tuple[Part, ...] = field(default=(), converter=flatten)
    """A private reply that could give a secret away, and so stays out of the journal."""


@frozen
class Computed:
    """The computer types this. With no text, it only takes another look."""

    text: str


@frozen
class Engaged:
    """Whoever is practising has a match against a person to attend to."""


@frozen
class Expired:
    timer: str


@frozen
class Warned:
    timer: str


@frozen
class Recovered:
    """The referee is back, after being down or cut off for this long."""

    away: Millis = 0


@frozen
class Faulted:
    """Judging an event raised an error, and this took its place."""


@frozen
class Undeliverable:
    to: Role | Seat
    cure: str


@frozen
class GivenUp:
    """A post that the players need can never be sent, although its channel works."""

    to: Role | Seat
    cure: str


@frozen
class Redeemed:
    """A good code was posted, in the channel that `where.room` names."""

    code: str
    sender: Person | None
    where: Venue


@frozen
class Released:
    """The match leaves its room by way of the command line."""

    vouchers: tuple[Voucher, ...] = ()


@frozen
class Rehoused:
    """The match goes on at the console or in a browser, or in its own room under a new address."""

    venue: Venue
    host: Person
    players: Players


@frozen
class Superseded:
    """It was abandoned. A new match takes its room, or nobody has spoken for too long."""


@frozen
class Dismissed:
    """Its season has no more use for it."""


@frozen
class Followed:
    """It is over, and another match takes its room."""

    by: str


@frozen
class Revealed:
    """By the server's operator, who could read the secrets anyway."""


Event: TypeAlias = (
    Opened
    | Said
    | Computed
    | Engaged
    | Expired
    | Warned
    | Recovered
    | Faulted
    | Undeliverable
    | Redeemed
    | Released
    | Rehoused
    | Superseded
    | Followed
    | Revealed
    | GivenUp
    | Dismissed
)
