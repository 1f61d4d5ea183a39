"""What the referee needs from a platform.

An adapter is thin. It turns a platform's events into `Incoming` messages and `Letter`s into API
calls, and it sorts failures into `TryLater`, `Unknown` and `Never`. Ordering, de-duplication,
pacing, retries and splitting are not its business.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from enum import StrEnum
from typing import NoReturn, Protocol, Self

from attrs import field, frozen

from referee.api.posts import Millis, Person, Picture, Shown, plain


@frozen
class Attachment:
    """A file for the referee to send."""

    name: str
    data: bytes = field(repr=False)

    @classmethod
    def picture(cls, image: bytes) -> Self:
        return cls(f"picture{_suffix(image)}", image)


def _suffix(image: bytes) -> str:
    return ".jpg" if image.startswith(b"\xff\xd8") else ".png"


@frozen
class RemoteFile:
    """A document or photo that someone sent. The platform holds it until it is downloaded."""

    name: str
    size: int
    """In bytes, as the platform states it, or 0."""
    reference: str
    """It is stored with its message, so it holds no token."""


class Way(StrEnum):
    """How a person sent something. Only what is typed has a place in its chat's order."""

    TYPED = "typed"
    SLASH = "slash"
    """A slash command that the room does not see. Its text is the `!` command that it means."""
    PRESSED = "pressed"
    """Its text is the `Button.data`, which a client can forge."""
    EDITED = "edited"
    """Its text is the new text of an old message, and its order and time are the edit's."""


@frozen
class Incoming:
    """What a person sent. Messages from bots are not passed on."""

    chat: str
    """The address of its channel. In private, that is the sender's account."""
    order: int
    """Unique in its chat and, for what is typed, rising in the platform's own order."""
    sent: Millis
    """Unix time by the platform's clock. Every delivery of a typed message has the same.

    Where the platform gives none, it is an estimate that errs on the early side.
    """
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
    way: Way = Way.TYPED
    addressed: bool = False
    """It began with a mention of the bot. That is not in its text, which may then be empty."""
    parent: str = ""
    """If `chat` is a thread that need not be a room of its own, the room that it hangs from."""
    thread: str = ""
    """The thread that it was written in, if it was also sent to the whole room, `chat`."""
    via: str = ""
    """The submission channel that it came through. The core sets this, as it makes it private."""
    community: str = ""
    """The server, group or workspace that its room is in. Empty in a private chat."""
    match: str = ""
    """The match whose button it is. The core sets this."""
    crossed: bool | None = None
    """Whether a prompt had yet to reach its sender's screen, where the platform can tell."""


def _short(label: str) -> str:
    return label[:40]


@frozen
class Button:
    label: str = field(converter=_short)
    """Plain text."""
    data: str
    """Up to 32 ASCII letters and digits, unique in its message."""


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
    buttons: tuple[Button, ...] = ()
    """Up to 20. A message shows those of `buttons_of` its letters."""
    silent: bool = False
    """A message whose letters are all silent makes no phone ring."""
    footnote: bool = False
    """It is one or two lines for the record, shown in small print where there is such a thing."""
    prompts: bool = False
    """It asks for something new."""

    @property
    def text(self) -> str:
        return "".join(map(plain, self.parts))

    @property
    def alt_text(self) -> str:
        return " ".join(part.text for part in self.parts if isinstance(part, Picture))[:1000]

    @property
    def image_suffix(self) -> str:
        return _suffix(self.image)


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


def buttons_of(letters: Sequence[Letter]) -> tuple[Button, ...]:
    return next((letter.buttons for letter in reversed(letters) if letter.buttons), ())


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


class Gone(Never):
    """The message has been deleted, or can no longer be edited."""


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
    counts_edits: bool = False
    """Whether an edit uses up the same allowance as a post."""


class Channel(ABC):
    limits: Limits | None = None
    """With none, posts go out one at a time and unpaced, and a failure stops the program."""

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

    async def edit(self, order: int, letters: Sequence[Letter]) -> None:
        """Make a message of ours read as if these had been sent, keys and buttons included.

        It notifies nobody, and to change nothing is no error. The message was sent with no image.
        A `Picture` whose letter has no image is the one that an earlier edit put there.
        """
        raise Gone("Messages cannot be edited here.")

    async def pin(self, order: int, *, pinned: bool = True) -> None:
        """Quietly. To do it twice is no error. Raises `Never` where the bot may not."""
        raise Never("Messages cannot be pinned here.")

    async def delete(self, order: int) -> None:
        """Remove a message of ours, with any file in it. To do it twice is no error."""
        raise Never("Messages cannot be deleted here.")

    async def posted(self) -> Mapping[str, int] | None:
        """The keys of the letters lately posted here, with their order. None if unknowable."""
        return None

    async def history(self, since: Millis) -> Sequence[Incoming]:
        """The messages sent from that time on, where the platform keeps them."""
        return ()

    async def check(self) -> None:  # noqa: B027 (optional)
        """Raise `Never` if the channel cannot do its job. This posts nothing."""


@frozen
class Readers:
    """Who can read a channel, as far as the platform tells."""

    named: Mapping[str, str]
    """Words for each, by account or any other key: a person's name, `the role Mods`, `everyone in
    the server`. The bot is left out."""
    among: frozenset[str]
    """Those of the accounts that were asked about."""


class PublicChannel(Channel):
    """A room that everyone in it can read. Its `check` is that the referee can post there."""

    async def check_hearing(self) -> None:
        """Raise `Never` unless the referee gets every message said here."""

    async def warnings(self) -> Sequence[str]:
        """After `check`: what will hamper play here without stopping it, each with its cure."""
        return ()

    async def readers(self, among: Sequence[str]) -> Readers | None:
        """None if the platform does not say, or the bot may not ask."""
        return None


class PrivateChannel(Channel):
    """A conversation with one account, which is its address."""


class Platform(ABC):
    name: str
    spacing: Millis = 0
    """The least time between any two posts, whatever their lanes."""
    renames_mentions = False
    """Whether a mention shows the platform's name for someone, and not the one that is sent."""
    mixes_matches = True
    """Whether one private chat serves all of a person's matches, so a post must name its own."""
    can_edit = False
    edits_pictures = False
    """Whether an edit can put a picture in a message."""
    card_spacing: Millis = 0
    """The least time between any two edits of cards, where all rooms share an allowance."""

    @property
    def has_buttons(self) -> bool:
        """Whether a press would be heard. That may depend on how the bot was installed."""
        return False

    def whisper(self, chat: str, account: str) -> Channel | None:
        """A way to answer this person in this room unseen by others, if there is one just now.

        It takes text alone, has a lane of its own, and may lose or shorten what it is sent.
        """
        return None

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


@frozen
class SlashCommand:
    name: str
    summary: str
    """Up to 100 characters."""
    hint: str
    """An example of what follows the name. Empty if nothing does."""
    in_rooms: bool
    in_private: bool
    is_final: bool
    """It ends something, so a menu that sends at one tap leaves it out."""
    complete: Callable[[str], Sequence[str]]
    """What the words typed so far could become, whole: up to 25, of up to 100 characters."""


@frozen
class Rooms:
    """The channels of one match."""

    room: str
    puzzles: str
    submissions: tuple[str, str]
    """For each player."""
    caveat: str = ""
    """Whatever the platform could not do, with how to do it by hand."""


class ChatPlatform(Platform):
    title: str
    settle: Millis = 0
    """How long a message waits for earlier ones, where they can arrive out of order."""
    orders_by_time = False
    """Whether `Incoming.order` can be compared between one chat and another."""
    has_handles = False
    """Whether `@name` in plain text names an account, through `Person.handle`."""
    how_to_mention = "Pick @{} from the list that pops up, or let them say !join."

    @property
    def me(self) -> Person | None:
        """The bot's own account, once it has connected."""
        return None

    def kept_as_pack(self, file: RemoteFile, name: str) -> None:
        """A file that was sent here has become its sender's pack of this name."""

    def lets_host(self, person: Person) -> bool | None:
        """None leaves it to the server's list of hosts."""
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

    async def invitation(self) -> str:
        """After `connect`: a sentence on how to bring the bot into a room, with any ready link."""
        return ""

    async def offer(self, commands: Sequence[SlashCommand]) -> None:
        """Make these the bot's slash commands, in place of any that it had."""

    async def make_rooms(
        self, beside: str, name: str, hosts: Sequence[str], players: Sequence[Person]
    ) -> Rooms:
        """Make a game room with the same audience as the room `beside`, a read-only channel for its
        puzzles, and for each player a channel that only they and these hosts can read.

        It makes all or none. Raises `Never` with the cure.
        """
        raise Never(f"On {self.title} a bot cannot make rooms.")

    async def open_thread(self, beside: str, title: str) -> str | None:
        """Make a thread or topic for one match, next to the room `beside`, and return its address.

        It has that room's audience. None if there is no such thing here, or the bot may not.
        """
        return None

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
