"""What is kept of a chat: each message and each post, as a line."""

from typing import Self

from attrs import frozen

from referee.api.posts import Shown
from referee.format.codec import as_text, converter
from referee.ports.channels import Incoming


@frozen
class Posted:
    kind: str
    parts: tuple[Shown, ...]
    prompts: bool = False
    picture: str = ""
    """The token of its picture's file."""
    file: tuple[str, str] | None = None
    """The token and the name of its attachment."""


@frozen
class Line:
    order: int
    """Unix time in microseconds, so that no gap betrays a line in someone else's chat."""
    content: Posted | Incoming

    @classmethod
    def load(cls, order: int, body: str) -> Self:
        return cls(order, converter.loads(body, Posted | Incoming))  # type: ignore[arg-type]


def dump(content: Posted | Incoming) -> str:
    return as_text(content, Posted | Incoming)
