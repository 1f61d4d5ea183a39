"""The journal: every event of a match, in an append-only chain of hashes."""

from collections.abc import Iterable, Sequence

from attrs import frozen

from referee.api.posts import Millis
from referee.format.codec import digest


@frozen
class Entry:
    number: int
    at: Millis
    """Match time."""
    wall: Millis
    """Unix time. Where it gains on `at`, the clock was held."""
    event: str
    """JSON."""
    hash: str


@frozen
class Head:
    """The end of a journal, which vouches for all of it."""

    length: int = 0
    hash: str = ""

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Head":
        return cls(entries[-1].number, entries[-1].hash) if entries else cls()

    def extend(self, at: Millis, wall: Millis, event: str) -> Entry:
        number = self.length + 1
        return Entry(number, at, wall, event, digest(f"{self.hash}|{number}|{at}|{wall}|{event}"))


def is_intact(entries: Iterable[Entry]) -> bool:
    head = Head()
    for entry in entries:
        if entry != head.extend(entry.at, entry.wall, entry.event):
            return False
        head = Head(entry.number, entry.hash)
    return head.length > 0
