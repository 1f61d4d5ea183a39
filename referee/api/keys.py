"""The part of a game that saves typing on a touch screen."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from attrs import frozen

S = TypeVar("S")


@frozen
class Hotspot:
    """A place on the position's picture. A tap there starts a message afresh with its text."""

    label: str
    text: str
    box: tuple[float, float, float, float]
    """Left, top, width and height, as shares of the picture."""


class OffersKeys(Generic[S]):
    """Both players are shown the same. Nothing is sent until a player sends it."""

    def keys(self, state: S) -> Sequence[Sequence[str]]:
        """Rows of keys. Each types what it shows."""
        return ()

    def hotspots(self, state: S) -> Sequence[Hotspot]:
        return ()
