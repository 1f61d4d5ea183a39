"""A match as the room saw it, step by step."""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from referee.api.posts import Millis, Names, Picture, Shown


@frozen
class Speech:
    name: str
    text: str


@frozen
class Notice:
    """A post to the room or to the puzzles channel."""

    channel: str
    kind: str
    parts: tuple[Shown, ...]


@frozen
class Scene:
    """One journal entry that the room could see something of."""

    entry: int
    at: Millis
    wall: Millis
    said: Speech | None
    """None for a timer, and for whatever happened out of the room's sight."""
    notices: tuple[Notice, ...]
    intervention: bool
    """The host changed the course of the match."""
    headline: str
    """How things stood afterwards, in one line."""
    view: dict[str, Any]


@frozen
class Transcript:
    id: str
    title: str
    rule_set: str
    players: Names
    host: str
    result: str
    scenes: tuple[Scene, ...]
    fingerprint: str
    """Empty before the start."""
    head: str
    """Empty before the finish."""
    secrets: tuple[tuple[Shown, ...], ...]
    """What the reveal opened, one entry for each round or puzzle. Empty before it."""
    draw: Callable[[Picture], bytes]
    """PNG or JPEG."""
