"""What the referee needs from a platform: public and private channels."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeAlias

from attrs import frozen

from referee.posts import Block, Bold, Code, Millis, Person, Picture, Post, Table

Shown: TypeAlias = str | Person | Bold | Code | Table | Block | Picture
"""A part of a post, ready for an adapter. A `Person` is a mention."""


@frozen
class Outgoing:
    """A post in a match's outbox, still addressed by role so that it can move with the match."""

    seq: int
    at: Millis
    post: Post


@frozen
class Letter:
    """A post on its way, with its people filled in."""

    seq: int
    at: Millis
    kind: str
    parts: tuple[Shown, ...]
    image: bytes = b""
    """Its `Picture`, drawn."""

    @property
    def image_suffix(self) -> str:
        return ".jpg" if self.image.startswith(b"\xff\xd8") else ".png"

    @property
    def text(self) -> str:
        return "".join(map(plain, self.parts))


def plain(part: Shown) -> str:
    if isinstance(part, str):
        return part
    return part.name if isinstance(part, Person) else part.text


class Channel(ABC):
    def __init__(self, address: str) -> None:
        self.address = address

    @property
    def lane(self) -> str:
        """Posts in one lane go out one after another, and lanes do not wait for each other."""
        return self.address

    @abstractmethod
    async def send(self, letters: Sequence[Letter]) -> None:
        """Return once they can be seen."""


class PublicChannel(Channel):
    """A room that anyone in it can read."""


class PrivateChannel(Channel):
    """A conversation with one account, which is its address."""


class Platform(ABC):
    name: str

    @abstractmethod
    def public(self, address: str) -> PublicChannel: ...

    @abstractmethod
    def private(self, account: str) -> PrivateChannel: ...
