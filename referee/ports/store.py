"""What the runner needs from storage.

A store keeps text and files, and knows nothing of games. Its methods block, so the runner calls
them from a thread, one at a time. A match has one owner, the store object that claimed or created
it, and only the owner can change it.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Self

from attrs import field, frozen

from referee.api.posts import Millis
from referee.content.files import Upload
from referee.errors import RefereeError
from referee.format.journal import Entry
from referee.format.stored import StoredMatch, Summary
from referee.ports.scheduler import Stopwatch
from referee.season.ratings import Bout
from referee.season.stored import SeasonChange, StoredSeason

SWEPT = ""


class StoreError(RefereeError):
    """The store could not do it, and changed nothing."""


class Served(StoreError):
    """The platform has a server already."""


class Owned(StoreError):
    """The match has a live owner."""


class Deposed(RefereeError):
    """This owner must stop. Its last commit may or may not have counted."""


@frozen
class Beat:
    """Proof that an owner was alive. A running `Stopwatch` is read against its owner's last one."""

    now: Millis
    wall: Millis


@frozen
class Progress:
    """What judging added to a match. It creates the match if the first entry is number 1."""

    summary: Summary | None
    """None if it is as it was, and likewise the codes."""
    state: str
    entries: Sequence[Entry]
    setups: Mapping[str, str]
    posts: Mapping[int, str]
    codes: Collection[str] | None = None
    pictures: Mapping[str, bytes] = field(factory=dict, repr=False)
    people: Collection[str] = ()
    """Accounts that can find the match from now on."""
    bout: Bout | None = None
    """With its summary, once it has been played to a result in a community."""


@frozen
class Change:
    id: str
    watch: Stopwatch
    delivered: Collection[int] = ()
    progress: Progress | None = None
    cut_off: Millis | None = None
    """The Unix time since which its room has gone unheard."""


@frozen
class Receipt:
    """Names a chat message, however often it is delivered."""

    platform: str
    chat: str
    sent: Millis
    order: int


@frozen
class Account:
    """Someone on one platform."""

    platform: str
    account: str


@frozen
class PackSummary:
    """What a store can tell of a pack without loading it. Sizes are in bytes."""

    name: str
    game: str
    size: int
    pictures: Mapping[str, int]


@frozen
class Card:
    """Where a match's card is."""

    platform: str
    match_id: str
    room: str
    private: bool
    key: str
    order: int = 0
    """0 until it is known to have been posted."""


class Matches(ABC):
    @abstractmethod
    def summaries(self) -> Sequence[tuple[Summary, Millis]]:
        """Every match, with the Unix time of its latest event, newest first."""

    @abstractmethod
    def among(self, match_ids: Sequence[str]) -> Mapping[str, Summary]:
        """Those of these that are stored."""

    @abstractmethod
    def read(self, match_id: str) -> StoredMatch:
        """A whole match, even while another process runs it."""

    @abstractmethod
    def peek(self, match_id: str) -> StoredMatch:
        """Without its pictures, and with only the last entry of its journal."""

    @abstractmethod
    def entries(self, match_id: str, most: int, after: int) -> list[Entry]:
        """The latest of its journal after that number, oldest first."""

    @abstractmethod
    def picture(self, digest: str) -> bytes: ...

    @abstractmethod
    def of_person(self, person: Account, most: int) -> Sequence[tuple[Summary, Millis]]:
        """Those that they have taken part in, newest first."""

    @abstractmethod
    def is_known_to(self, match_id: str, person: Account, room: str) -> bool:
        """Whether they have taken part in it, or it was played in this room."""

    @abstractmethod
    def release(self, match_id: str) -> None:
        """Stop being its owner."""

    @abstractmethod
    def latest_in(self, platform: str, room: str) -> str | None:
        """The match that was last played in a room."""

    @abstractmethod
    def with_code(self, code: str) -> str | None:
        """The match that has issued this one-time code."""

    @abstractmethod
    def claim(self, match_id: str) -> StoredMatch:
        """Become the owner, unless another is alive. It comes as from `peek`."""

    @abstractmethod
    def claim_some(self, platform: str, after: str) -> Mapping[str, StoredMatch | StoreError]:
        """Claim the platform's next few, by id, that are unfinished or have posts to deliver."""

    @abstractmethod
    def commit(
        self, beat: Beat, changes: Sequence[Change], judged: Collection[Receipt] = ()
    ) -> Mapping[str, StoreError]:
        """Make the changes durable in one transaction, and return those refused, with the reason.

        A change is refused, whole, if its match has another owner. Of the messages that
        were `judged`, only the receipts are kept.
        """

    @abstractmethod
    def restore(self, stored: StoredMatch) -> None:
        """Add a match. It replaces a stored one only if its journal extends the stored journal."""

    @abstractmethod
    def retire(self, match_id: str) -> None:
        """Give up a match, so that it cannot be claimed again unless it is restored."""

    @abstractmethod
    def prune(self, before: Millis) -> int:
        """Remove, and count, the finished matches whose last event was before this Unix time.

        Those of a season that is not over stay, and so does what ratings need.
        """


class Messages(ABC):
    """Those that have come from chat. `Matches.commit` marks them as judged."""

    @abstractmethod
    def receive(self, messages: Mapping[Receipt, str]) -> Collection[Receipt]:
        """Keep messages until they are judged, and return those that are new."""

    @abstractmethod
    def unjudged(self, platform: str) -> Mapping[Receipt, str]: ...

    @abstractmethod
    def last_received(self, platform: str) -> Mapping[str, Millis]:
        """When each chat's latest stored message was sent."""

    @abstractmethod
    def sweep(self, platform: str) -> None:
        """Drop the receipts that no repeat can need. The chat `SWEPT` then says up to when."""


class Packs(ABC):
    @abstractmethod
    def of(self, host: Account) -> Sequence[PackSummary]:
        """Latest first."""

    @abstractmethod
    def load(self, host: Account, name: str) -> Upload | None: ...

    @abstractmethod
    def keep(self, host: Account, name: str, game: str, upload: Upload) -> None:
        """It becomes the host's latest, in place of any of that name and its pictures."""

    @abstractmethod
    def keep_picture(self, host: Account, name: str, label: str, data: bytes) -> None: ...

    @abstractmethod
    def forget(self, host: Account, name: str) -> None: ...

    @abstractmethod
    def charge(
        self, host: Account, sizes: Mapping[str, int], at: Millis, since: Millis, most: int
    ) -> bool:
        """Count content toward a host's quota, once for each digest, unless that passes `most`."""

    @abstractmethod
    def keep_loose(self, digest: str, data: bytes) -> None:
        """Store a picture ahead of its match, so that no one commit is large."""

    @abstractmethod
    def size(self) -> int:
        """The bytes in all the packs, and in all the pictures of packs and matches."""


class Cards(ABC):
    """Those that may still need an edit. A match has one at most on each platform."""

    @abstractmethod
    def on(self, platform: str) -> Sequence[Card]: ...

    @abstractmethod
    def keep(self, card: Card) -> None: ...

    @abstractmethod
    def forget(self, card: Card) -> None: ...


class Notes(ABC):
    @abstractmethod
    def change(self, match_id: str, account: str, notes: Mapping[str, str]) -> Mapping[str, str]:
        """An empty note clears one. Returns all of theirs in this match, in order."""


class Seasons(ABC):
    """Only the server of its lobby's platform changes a season."""

    @abstractmethod
    def live(self, platform: str, since: Millis) -> Sequence[str]:
        """Those that are not over, have posts to deliver, or have changed since then."""

    @abstractmethod
    def latest_in(self, platform: str, room: str) -> str | None: ...

    @abstractmethod
    def read(self, season_id: str) -> StoredSeason | None: ...

    @abstractmethod
    def journal(self, season_id: str) -> Sequence[Entry]: ...

    @abstractmethod
    def commit(self, change: SeasonChange, judged: Collection[Receipt] = ()) -> None:
        """In one transaction, with the message that caused it."""

    @abstractmethod
    def delivered(self, season_id: str, name: str) -> None: ...

    @abstractmethod
    def saw(self, season_ids: Collection[str], wall: Millis) -> None:
        """Note that their lobbies are being heard."""

    @abstractmethod
    def prune(self, before: Millis) -> int:
        """Remove, and count, those that were over by this Unix time."""


class Players(ABC):
    """What is kept about people, beyond any match or season."""

    @abstractmethod
    def zones(self, platform: str, accounts: Collection[str]) -> Mapping[str, str]: ...

    @abstractmethod
    def set_zone(self, person: Account, zone: str) -> None: ...

    @abstractmethod
    def bouts(self, platform: str, community: str) -> Sequence[Bout]: ...

    @abstractmethod
    def community_of(self, person: Account) -> str | None:
        """That of their latest bout."""

    @abstractmethod
    def rename(self, platform: str, old: str, new: str) -> None:
        """A community has a new id."""


class Store(ABC):
    matches: Matches
    inbox: Messages
    packs: Packs
    cards: Cards
    notes: Notes
    seasons: Seasons
    players: Players

    @abstractmethod
    def serve(self, platform: str) -> None:
        """Become the one server for a platform, or raise `Served`."""

    @abstractmethod
    def check_lease(self) -> None:
        """Raise `Deposed` if another owner may have taken over. This does not block."""

    @property
    @abstractmethod
    def allows_standby(self) -> bool:
        """Whether an owner that has frozen can be deposed."""

    @abstractmethod
    def close(self) -> None:
        """Give up every match."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
