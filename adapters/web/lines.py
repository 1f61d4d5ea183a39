"""What is kept of a chat: each message and each post, as a line."""

from typing import Self

from attrs import asdict, field, frozen

from adapters.web.links import room_of
from referee.api.posts import Person, Shown
from referee.chat import parsing
from referee.format.codec import as_text, converter
from referee.ports.channels import Incoming, RemoteFile, Way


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
class Spoken:
    sender: Person
    text: str = field(converter=parsing.clean)
    private: bool = False
    way: Way = Way.TYPED
    mentions: tuple[Person, ...] = ()
    files: tuple[RemoteFile, ...] = ()
    crossed: bool | None = None

    @property
    def chat(self) -> str:
        return self.sender.account if self.private else room_of(self.sender.account)

    def at(self, order: int) -> Incoming:
        return Incoming(self.chat, order, order // 1000, **asdict(self, recurse=False))


@frozen
class Line:
    order: int
    """Unix time in microseconds, so that no gap betrays a line in someone else's chat."""
    content: Posted | Spoken

    @classmethod
    def load(cls, order: int, body: str) -> Self:
        return cls(order, converter.loads(body, Posted | Spoken))  # type: ignore[arg-type]


def dump(content: Posted | Spoken) -> str:
    return as_text(content, Posted | Spoken)
