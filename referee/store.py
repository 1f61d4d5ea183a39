"""What the runner needs from storage.

A store keeps text and knows nothing of games. Its methods block, so the runner calls them from a
thread, one at a time. A match has one owner, the store object that claimed or created it, and
only the owner can change it.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Self

from attrs import frozen

from referee.errors import RefereeError
from referee.journal import Entry
from referee.posts import Millis
from referee.scheduler import Stopwatch


class StoreError(RefereeError):
    """The store could not do it, and changed nothing."""


@frozen
class Summary:
    """A line of `referee list`."""

    id: str
    game: str
    players: str
    status: str


@frozen
class Record:
    """A stored match."""

    summary: Summary
    format: int
    state: str
    clock: Millis
    """Match time, as of the last heartbeat."""
    last_seen: Millis
    """The Unix time of that heartbeat."""
    setups: Mapping[str, str]
    journal: Sequence[Entry]
    outbox: Mapping[int, str]
    """The posts not yet delivered, by number."""


@frozen
class Beat:
    """Proof that an owner was alive. A running `Stopwatch` is read against its owner's last one."""

    now: Millis
    wall: Millis


@frozen
class Progress:
    """What judging added to a match. It creates the match if the first entry is number 1."""

    summary: Summary
    format: int
    state: str
    entries: Sequence[Entry]
    setups: Mapping[str, str]
    posts: Mapping[int, str]


@frozen
class Change:
    id: str
    watch: Stopwatch
    delivered: Collection[int] = ()
    progress: Progress | None = None


class Store(ABC):
    @abstractmethod
    def summaries(self) -> Sequence[tuple[Summary, Millis]]:
        """Every match, with the Unix time of its latest event, newest first."""

    @abstractmethod
    def read(self, match_id: str) -> Record:
        """A whole match, even while another process runs it."""

    @abstractmethod
    def claim(self, match_id: str) -> Record:
        """Become the owner, unless another is alive. The journal comes as its last entry only."""

    @abstractmethod
    def commit(self, beat: Beat, changes: Sequence[Change]) -> Mapping[str, StoreError]:
        """Make the changes durable in one transaction, and return those refused, with the reason.

        A change is refused, whole, if its match has another owner.
        """

    @abstractmethod
    def restore(self, record: Record) -> None:
        """Add a match. It replaces a stored one only if its journal extends the stored journal."""

    @abstractmethod
    def close(self) -> None:
        """Give up every match."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
