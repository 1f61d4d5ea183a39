"""What a link leads to, kept up to date: a room on the web, a match in chat, or a season."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, count, islice
from typing import TypeAlias

from attrs import frozen

from adapters.web import regions
from adapters.web.files import Files, Offer
from adapters.web.lines import Line, Posted
from adapters.web.platform import WebPlatform
from adapters.web.regions import Regions
from referee.chat import finding
from referee.chat.context import Context
from referee.format import snapshot
from referee.format.codec import converter
from referee.format.kept import Kept, with_head
from referee.match.model import Match
from referee.runtime.draft import holds_clock
from referee.season.model import Season
from storage.web import Kind, Link

MOST_SHOWN, MOST_BYTES = 300, 2**17
"""Of each chat's lines. A new page is sent them all."""
BELONGINGS = "links and notes"
"""Stands for them among the chats that are stale."""
Lines: TypeAlias = tuple[tuple[int, str], ...]
"""The order and the HTML of each."""


@frozen
class Backstage:
    platform: WebPlatform
    context: Context
    files: Files


class Scene(ABC):
    def __init__(self, room: str, backstage: Backstage) -> None:
        self.room = room
        self.links: list[Link] = []
        self.match: Match | None = None
        self.stale = {room, BELONGINGS}
        """The chats that have changed since the last `refresh`."""
        self._platform, self._context = backstage.platform, backstage.context
        self._files, self._runner = backstage.files, backstage.context.runner
        self._regions: dict[str, Regions] = {}
        self._logs: dict[str, Lines] = {}
        self._offers: deque[list[Offer]] = deque([[]], maxlen=2)
        """Those of the position before this one too, for a page that is a moment behind."""

    @staticmethod
    def behind(link: Link, backstage: Backstage) -> "Scene":
        kinds: dict[Kind, type[Scene]] = {Kind.MATCH: _MatchInChat, Kind.SEASON: _Season}
        return kinds.get(link.kind, _Room)(link.room, backstage)

    @property
    def is_posting(self) -> bool:
        """The players have yet to see the match as it now stands, so no page may."""
        latest = self._latest()
        if not (latest and latest.running and latest.id in self._runner):
            return False
        return holds_clock(self._runner.outbox(latest.id))

    async def refresh(self) -> None:
        stale, self.stale = self.stale, set()
        if BELONGINGS in stale:
            self.links = await self._platform.links.of(self.room)
        before = self.match
        await self._load(stale)
        if self.match is not before or BELONGINGS in stale:
            self._regions = {}
            self._offers.append([])

    def regions(self, link: Link) -> Regions:
        if link.key not in self._regions:
            self._regions[link.key] = self._render(link)
        return self._regions[link.key]

    def lines(self, link: Link) -> Lines:
        both = *self._logs.get(self.room, ()), *self._logs.get(link.account, ())
        return tuple(sorted(line for line in both if line[1]))

    def has_crossed(self, seen: int) -> bool:
        """Whether the room has had a prompt since this line."""
        return False

    def _latest(self) -> Match | None:
        return None

    @abstractmethod
    async def _load(self, stale: set[str]) -> None: ...

    def _render(self, link: Link) -> Regions:
        if not self.match:
            return regions.of_room(link, is_organiser=self._platform.lets_host(link.person))
        sources = regions.Sources(
            lambda match, source: self._hold(self._files.picture(match, source)),
            lambda match, kind: self._hold(self._files.record(match, kind)),
            self._platform.links.url,
        )
        return regions.of_match(self.match, link, self.links, self._notes_of(link), sources)

    def _hold(self, offer: Offer) -> str:
        self._offers[-1].append(offer)
        return f"files/{offer.token}"

    def _notes_of(self, link: Link) -> Mapping[str, str]:
        return {}

    def _log(self, chat: str, lines: Sequence[Line]) -> None:
        new = (
            (line.order, regions.of_line(line, self.match, is_private=chat != self.room))
            for line in reversed(lines)
        )
        kept, size = [], 0
        for line in islice(chain(new, reversed(self._logs.get(chat, ()))), MOST_SHOWN):
            kept.append(line)
            if (size := size + len(ascii(line[1]))) > MOST_BYTES:
                break
        self._logs[chat] = tuple(reversed(kept))

    def _last(self, chat: str) -> int:
        return log[-1][0] if (log := self._logs.get(chat)) else 0


class _Room(Scene):
    def __init__(self, room: str, backstage: Backstage) -> None:
        super().__init__(room, backstage)
        self._notes: dict[str, Mapping[str, str]] = {}
        self._prompted = 0

    def has_crossed(self, seen: int) -> bool:
        return seen < self._prompted

    def _latest(self) -> Match | None:
        """A finished match is soon unloaded, and still the room's."""
        kept = self.match if self.match and self.match.finished else None
        return self._context.match_in(self.room) or kept

    async def _load(self, stale: set[str]) -> None:
        if not self._logs:
            await finding.resident(self._context, self.room)
        before = self.match
        if not (before and self.is_posting):
            self.match = self._latest()
        match = self.match
        if BELONGINGS in stale or (match and match.id) != (before and before.id):
            for link in self.links:
                if match and link.person in match.players:
                    read = partial(self._runner.store.notes.change, match.id, link.account, {})
                    self._notes[link.account] = await self._runner.on_disk(read)
        for chat in self.room, *filter(None, (link.account for link in self.links)):
            if chat in stale or chat not in self._logs:
                new = (await self._platform.read(chat, MOST_SHOWN, self._last(chat) + 1)).values()
                self._log(chat, [*new])
                for line in new if chat == self.room else ():
                    if isinstance(line.content, Posted) and line.content.prompts:
                        self._prompted = line.order

    def _notes_of(self, link: Link) -> Mapping[str, str]:
        return self._notes.get(link.account, {})


class _MatchInChat(Scene):
    """Its lines are the referee's posts to the room, as the journal has kept them."""

    _entries = 0

    def _latest(self) -> Match | None:
        return self._runner.match(self.room) if self.room in self._runner else self.match

    async def _load(self, stale: set[str]) -> None:
        runner, before = self._runner, self.match
        if self.is_posting:
            return
        if not (match := self._latest()):
            match = snapshot.load(await runner.on_disk(runner.store.matches.peek, self.room))
        if match is not before:
            read = runner.store.matches.entries, self.room, MOST_SHOWN, self._entries
            entries = await runner.on_disk(*read)
            with suppress(ValueError):  # It may have gone on meanwhile.
                entries = entries[: [entry.hash for entry in entries].index(match.head) + 1]
            self.match = match
            posts = (
                Posted(notice.kind, with_head(notice, entry.hash).parts)
                for entry in entries
                if entry.kept
                for notice in converter.loads(entry.kept, Kept).notices
            )
            self._log(self.room, [*map(Line, count(self._last(self.room) + 1), posts)])
            self._entries = entries[-1].number if entries else self._entries

    def _render(self, link: Link) -> Regions:
        return super()._render(link) if self.match else {}


class _Season(Scene):
    _season: Season | None = None

    async def _load(self, stale: set[str]) -> None:
        if self.room in stale:
            self._season = await self._context.seasons.get(self.room)
            self._regions = {}

    def _render(self, link: Link) -> Regions:
        return regions.of_season(self._season) if self._season else regions.of_room(link)
