"""What the referee needs from a platform.

An adapter is thin. It turns a platform's events into `Incoming` messages and `Letter`s into API
calls, and it sorts failures into `TryLater`, `Unknown` and `Never`. Ordering, de-duplication,
pacing, retries and splitting are not its business.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from contextlib import aclosing
from typing import NoReturn, Protocol

from attrs import field, frozen

from referee.api.posts import Millis, Person, Picture, Shown, plain


@frozen
class Attachment:
    """A file for the referee to send."""

    name: str
    data: bytes = field(repr=False)


@frozen
class RemoteFile:
    """A document or photo that someone sent. The platform holds it until it is downloaded."""

    name: str
    size: int
    """In bytes, as the platform states it, or 0."""
    reference: str
    """It is stored with its message, so it holds no token."""


@frozen
class Incoming:
    """A new message, as its sender typed it. Edits, and messages from bots, are not passed on."""

    chat: str
    """The address of its channel. In private, that is the sender's account."""
    order: int
    """Unique in its chat, and rising in the platform's own order."""
    sent: Millis
    """Unix time by the platform's clock. Every delivery of a message has the same."""
    sender: Person | None
    """None when the platform hides who wrote it."""
    text: str
    """A command starts with `!`, and a mention of an account is written `<@account>`."""
    mentions: tuple[Person, ...] = ()
    private: bool = False
    threaded: bool = False
    """Written in a side thread, which the room does not show."""
    delayed: bool = False
    """Known to come long after it was sent."""
    files: tuple[RemoteFile, ...] = ()
    """Only a private message has any, and its text may then be empty."""


@frozen
class Letter:
    """A post, or a piece of a long one, on its way and with its people filled in."""

    key: str
    """Names it for good, in characters that are safe in a file's name."""
    seq: int
    at: Millis
    kind: str
    parts: tuple[Shown, ...]
    image: bytes = b""
    """Its `Picture`, drawn."""
    attachment: Attachment | None = None
    """It goes as a document under its own name, and the letter then shares no message."""

    @property
    def text(self) -> str:
        return "".join(map(plain, self.parts))

    @property
    def alt_text(self) -> str:
        return " ".join(part.text for part in self.parts if isinstance(part, Picture))[:1000]

    @property
    def image_suffix(self) -> str:
        return ".jpg" if self.image.startswith(b"\xff\xd8") else ".png"


def units(text: str) -> int:
    """Its length as the platforms count it, in UTF-16."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def message_parts(letters: Sequence[Letter]) -> list[Shown]:
    """The parts of one message, less its picture, with a line break between letters."""
    found: list[Shown] = []
    for letter in letters:
        if parts := [p for p in letter.parts if plain(p) and not isinstance(p, Picture)]:
            found += ["\n", *parts]
    return found[1:]


def drawn(parts: Iterable[Shown]) -> str:
    """Plain text for a fixed-width screen, where a picture can be its diagram."""
    return "".join((isinstance(part, Picture) and part.diagram) or plain(part) for part in parts)


class Trouble(Exception):
    """A call to a platform failed. The message may be shown and logged, so it holds no secret."""


class TryLater(Trouble):
    """It certainly had no effect. `after` is the wait that the platform asked for."""

    def __init__(self, message: str, after: Millis = 0) -> None:
        super().__init__(message)
        self.after = after


class Unknown(Trouble):
    """It may or may not have had its effect."""


class Never(Trouble):
    """It will fail until someone acts. The message tells them exactly what to do."""


class Rejected(Never):
    """The channel works, but will never take this message, for its words or for its file."""


class TooLarge(Never):
    def __init__(self) -> None:
        super().__init__("The file is too large.")


@frozen
class Limits:
    """What one lane can take. Lengths are in UTF-16 units of plain text, pictures left out."""

    longest: int
    caption: int
    """The most text that can share a message with a picture."""
    spacing: Millis
    per_minute: int = 60
    per_letter: int = 0
    """What each letter adds to a message, beyond its text."""


class Channel(ABC):
    limits: Limits | None = None
    """With none, posts go out one at a time and unpaced."""

    def __init__(self, address: str) -> None:
        self.address = address

    @property
    def lane(self) -> str:
        """Posts in one lane go out one after another, and lanes do not wait for each other."""
        return self.address

    @abstractmethod
    async def send(self, letters: Sequence[Letter]) -> int:
        """Post them as one message, of which only the last letter can have an image.

        Returns once it can be seen, with its place in the order of `Incoming.order`, or 0.
        """

    async def posted(self) -> Mapping[str, int] | None:
        """The keys of the letters lately posted here, with their order. None if unknowable."""
        return None

    async def history(self, since: Millis) -> Sequence[Incoming]:
        """The messages sent from that time on, where the platform keeps them."""
        return ()

    async def check(self) -> None:  # noqa: B027 (optional)
        """Raise `Never` if the channel cannot do its job. This posts nothing."""


class PublicChannel(Channel):
    """A room that everyone in it can read. Its `check` is that the referee can post there."""

    async def check_hearing(self) -> None:
        """Raise `Never` unless the referee gets every message said here."""

    async def warnings(self) -> Sequence[str]:
        """After `check`: what will hamper play here without stopping it, each with its cure."""
        return ()


class PrivateChannel(Channel):
    """A conversation with one account, which is its address."""


class Platform(ABC):
    name: str
    spacing: Millis = 0
    """The least time between any two posts, whatever their lanes."""
    renames_mentions = False
    """Whether a mention shows the platform's name for someone, and not the one that is sent."""

    @abstractmethod
    def public(self, address: str) -> PublicChannel: ...

    @abstractmethod
    def private(self, account: str) -> PrivateChannel: ...


class Listener(Protocol):
    """The core, as a chat platform sees it. The platform starts out offline."""

    async def receive(self, messages: Sequence[Incoming]) -> None:
        """Returns once they are stored. Only then may they be acknowledged."""

    async def readdress(self, old: str, new: str) -> None:
        """A room has a new address."""

    def online(self) -> None:
        """New messages now arrive as they are sent, and any queue of old ones is handed over."""

    def offline(self) -> None:
        """Messages may be going unheard. Saying either of these twice is harmless."""


class ChatPlatform(Platform):
    title: str
    settle: Millis = 0
    """How long a message waits for earlier ones, where they can arrive out of order."""
    orders_by_time = False
    """Whether `Incoming.order` can be compared between one chat and another."""
    has_handles = False
    """Whether `@name` in plain text names an account, through `Person.handle`."""

    @property
    def me(self) -> Person | None:
        """The bot's own account, once it has connected."""
        return None

    @abstractmethod
    async def connect(self) -> str:
        """Check the tokens and their scopes, and say in a few words who the bot is.

        Raises `Never` with the cure, or `TryLater` when the platform cannot be reached.
        """

    async def advice(self) -> Sequence[str]:
        """After `connect`: anything in the bot's set-up that may trip up a host.

        Raises `Never` for what will stop `listen`.
        """
        return ()

    @abstractmethod
    async def listen(self, listener: Listener) -> NoReturn:
        """Pass on messages until cancelled, reconnecting as needed. May raise `Never`."""

    async def download(self, file: RemoteFile, largest: int) -> bytes:
        """Raises `TooLarge` past `largest` bytes, whatever size was stated."""
        if file.size > largest:
            raise TooLarge
        data = bytearray()
        async with aclosing(self._stream(file)) as chunks:
            async for chunk in chunks:
                data += chunk
                if len(data) > largest:
                    raise TooLarge
        return bytes(data)

    @abstractmethod
    def _stream(self, file: RemoteFile) -> AsyncGenerator[bytes, None]: ...

    @abstractmethod
    async def close(self) -> None: ...
