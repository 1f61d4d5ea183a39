"""The journal: every event of a match, in an append-only chain of hashes."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Self

from attrs import asdict, frozen

from referee.api.posts import Millis
from referee.format.codec import converter, digest, dumps
from referee.match.model import Behaviour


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
    behaviour: int = Behaviour.FORMAT_1.value
    kept: str = ""
    """What came of the event, as JSON. Format 1 kept nothing."""

    def as_data(self) -> dict[str, Any]:
        """As a snapshot or a record holds it."""
        data = {**asdict(self), "event": json.loads(self.event)}
        if self.kept:
            return data | {"kept": json.loads(self.kept)}
        del data["behaviour"], data["kept"]
        return data

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        texts = {key: dumps(data[key]) for key in ("event", "kept") if key in data}
        return converter.structure(data | texts, cls)


@frozen
class Head:
    """The end of a journal, which vouches for all of it."""

    length: int = 0
    hash: str = ""

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Head":
        return cls(entries[-1].number, entries[-1].hash) if entries else cls()

    def extend(self, at: Millis, wall: Millis, event: str, behaviour: int, kept: str) -> Entry:
        number = self.length + 1
        covered = f"{self.hash}|{number}|{at}|{wall}|{event}"
        if (behaviour, kept) != (Behaviour.FORMAT_1, ""):
            covered += f"|{behaviour}|{kept}"
        return Entry(number, at, wall, event, digest(covered), behaviour, kept)


def first_break(entries: Iterable[Entry]) -> int | None:
    """The number of the first entry that does not follow from those before it."""
    head, behaviour = Head(), 1
    for entry in entries:
        chained = head.extend(entry.at, entry.wall, entry.event, entry.behaviour, entry.kept)
        keeps = entry.behaviour > Behaviour.FORMAT_1
        if entry != chained or entry.behaviour < behaviour or bool(entry.kept) != keeps:
            return chained.number
        head, behaviour = Head(entry.number, entry.hash), entry.behaviour
    return None
