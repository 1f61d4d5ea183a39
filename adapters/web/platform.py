"""The web as a chat service. A line is stored before it is shown, judged or acknowledged."""

import time
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from hashlib import sha256
from typing import NoReturn, TypeVar

import anyio
from attrs import define

from adapters.web import lines
from adapters.web.lines import Line, Posted, Spoken
from adapters.web.links import Links, room_of
from referee.api.posts import Millis, Person
from referee.api.settings import DAY
from referee.match.model import Match
from referee.ports.channels import (
    Attachment,
    Channel,
    ChatPlatform,
    Incoming,
    Letter,
    Limits,
    Listener,
    Never,
    PrivateChannel,
    PublicChannel,
    RemoteFile,
    Unknown,
)
from referee.ports.store import StoreError
from referee.runtime.runner import Runner
from referee.season.model import Season
from storage.web import MOST_LINES, SqlWeb

T = TypeVar("T")

NAME = "web"
REPEATS: Millis = DAY
"""For so long, the core surely knows a message that it has had before."""


@define
class Upload:
    file: anyio.AsyncFile[bytes]
    pack: str = ""
    """The name that it is kept under, once it is."""


class WebPlatform(ChatPlatform):
    title = "the web"
    mixes_matches = False
    how_to_mention = "Nobody here is called @{}. For someone new, use !sub or !cohost."

    def __init__(self, store: SqlWeb, name: str, base: str, hosts: str) -> None:
        self.name, self.store = name, store
        self.url = base if name == NAME else ""
        self.links = Links(self, base, hosts)
        self.uploads: dict[str, Upload] = {}
        self.on_lines: Callable[[str], None] = lambda chat: None
        self._runner: Runner | None = None
        self._listener: Listener | None = None
        self._attached, self._listening = anyio.Event(), anyio.Event()
        self._strangers = anyio.Lock()
        self.is_open = anyio.Event()
        """Set once the pages have had time to come back. Until then, the clocks are held."""

    def attach(self, runner: Runner) -> None:
        self._runner = runner
        self._attached.set()

    async def on_disk(self, work: Callable[..., T], *arguments: object) -> T:
        if not self._runner:  # Posts that waited through a restart come before the site is up.
            await self._attached.wait()
        assert self._runner
        return await self._runner.on_disk(work, *arguments)

    async def for_anyone(self, work: Callable[..., T], *arguments: object) -> T:
        """A read that needs no link. A commit waits behind one of these at most."""
        async with self._strangers:
            return await self.on_disk(work, *arguments)

    async def connect(self) -> str:
        return f"the front page is {self.url}"

    def lets_host(self, person: Person) -> bool:
        return person.account in self.links.organisers

    def kept_as_pack(self, file: RemoteFile, name: str) -> None:
        if upload := self.uploads.get(file.reference):
            upload.pack = name

    def public(self, address: str) -> PublicChannel:
        return _Room(self, address)

    def private(self, account: str) -> PrivateChannel:
        return _Own(self, account)

    def whisper(self, chat: str, account: str) -> Channel | None:
        return self.private(account) if account else None

    async def link_to(self, subject: Match | Season, *, afresh: bool) -> str:
        return self.links.url(await self.links.to_watch(subject, afresh=afresh))

    async def listen(self, listener: Listener) -> NoReturn:
        self._listener = listener
        self._listening.set()
        await self.is_open.wait()
        listener.online()
        while True:
            await anyio.sleep_forever()

    async def hear(self, message: Spoken, name: str) -> None:
        """It gets its order and its time here. A repeat stays in the chat that it first went to."""
        if not self._listener:
            await self._listening.wait()
        assert self._listener
        account = message.sender.account
        other = room_of(account) if message.private else account
        (line,) = await self.add(message.chat, {f"{account}:{name}": message}, beside=other)
        if _now() - line.order < REPEATS * 1000:
            await self._listener.receive(_messages([line]))

    async def add(
        self,
        chat: str,
        contents: Mapping[str, Posted | Spoken],
        files: Mapping[str, Attachment] = {},
        beside: str = "",
    ) -> list[Line]:
        bodies = {name: lines.dump(content) for name, content in contents.items()}
        added = await self.on_disk(self.store.add, chat, _now(), bodies, files, beside)
        self.on_lines(chat)
        return [Line.load(*each) for each in added]

    async def read(self, chat: str, most: int, since: int = 0) -> dict[str, Line]:
        found = await self.on_disk(self.store.lines, chat, most, since)
        return {name: Line.load(order, body) for order, name, body in found}

    async def _stream(self, file: RemoteFile) -> AsyncGenerator[bytes, None]:
        if not (upload := self.uploads.get(file.reference)):
            raise Never("I can no longer read that file. Send it again.")
        await upload.file.seek(0)
        while chunk := await upload.file.read(2**20):
            yield chunk

    async def close(self) -> None:
        """Its site closes the sockets."""


def _now() -> int:
    return time.time_ns() // 1000


def _messages(found: Sequence[Line]) -> list[Incoming]:
    return [line.content.at(line.order) for line in found if isinstance(line.content, Spoken)]


class _Chat(Channel):
    limits = Limits(longest=20_000, caption=20_000, spacing=0, per_minute=2400)

    def __init__(self, platform: WebPlatform, address: str) -> None:
        super().__init__(address)
        self._platform = platform

    async def send(self, letters: Sequence[Letter]) -> int:
        files: dict[str, Attachment] = {}

        def kept(file: Attachment) -> str:
            token = sha256(f"{self.address}{file.name}".encode() + file.data).hexdigest()
            files[token] = file
            return token

        def posted(letter: Letter) -> Posted:
            file = letter.attachment
            picture = kept(Attachment.picture(letter.image)) if letter.image else ""
            attached = (kept(file), file.name) if file else None
            return Posted(letter.kind, letter.parts, letter.prompts, picture, attached)

        try:
            contents = {letter.key: posted(letter) for letter in letters}
            return (await self._platform.add(self.address, contents, files))[-1].order
        except StoreError as error:
            raise Unknown(str(error)) from None

    async def posted(self) -> Mapping[str, int]:
        found = await self._platform.read(self.address, 100)
        return {key: line.order for key, line in found.items()}

    async def history(self, since: Millis) -> Sequence[Incoming]:
        found = await self._platform.read(self.address, MOST_LINES, since * 1000)
        return _messages([*found.values()])


class _Room(_Chat, PublicChannel):
    pass


class _Own(_Chat, PrivateChannel):
    pass
