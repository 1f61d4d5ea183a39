"""Takes saved posts to their channels, in order."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Mapping

import anyio
from anyio.abc import TaskGroup
from attrs import frozen

from referee.channels import Channel, Letter, Outgoing, Platform, Shown
from referee.errors import place_of
from referee.match.model import Match
from referee.posts import Mention, Part, Picture, Role, Seat

log = logging.getLogger(__name__)


@frozen
class Errand:
    match: Match
    channel: Channel
    outgoing: Outgoing


class Courier:
    """A lane has a task only while it has posts."""

    def __init__(
        self,
        platforms: Mapping[str, Platform],
        tasks: TaskGroup,
        delivered: Callable[[str, int], None],
    ) -> None:
        self._platforms = platforms
        self._tasks = tasks
        self._delivered = delivered
        self._lanes: dict[tuple[str, str], deque[Errand]] = {}
        self._emptied = anyio.Event()

    def take(self, match: Match, posts: Iterable[Outgoing]) -> None:
        for outgoing in posts:
            channel = self._channel(match, outgoing)
            key = (match.venue.platform, channel.lane)
            if key not in self._lanes:
                self._lanes[key] = deque()
                self._tasks.start_soon(self._drive, key)
            self._lanes[key].append(Errand(match, channel, outgoing))

    @property
    def is_idle(self) -> bool:
        return not self._lanes

    async def idle(self) -> None:
        while self._lanes:
            await self._emptied.wait()

    def _channel(self, match: Match, outgoing: Outgoing) -> Channel:
        venue, to = match.venue, outgoing.post.to
        platform = self._platforms[venue.platform]
        if to is Role.PUBLIC:
            return platform.public(venue.room)
        if to is Role.PUZZLES:
            return platform.public(venue.puzzles or venue.room)
        return platform.private(match.person(to).account)

    async def _drive(self, key: tuple[str, str]) -> None:
        lane = self._lanes[key]
        while lane:
            errand = lane.popleft()
            await errand.channel.send([await _letter(errand.match, errand.outgoing)])
            self._delivered(errand.match.id, errand.outgoing.seq)
        del self._lanes[key]
        self._emptied.set()
        self._emptied = anyio.Event()


async def _letter(match: Match, outgoing: Outgoing) -> Letter:
    parts = tuple(shown(match, part) for part in outgoing.post.parts)
    image = b""
    if picture := next((part for part in parts if isinstance(part, Picture)), None):
        try:
            image = await anyio.to_thread.run_sync(match.game.draw, picture.source, match.names)
        except Exception as error:
            log.error("a picture of match %s goes as text: %s", match.id, place_of(error))
    return Letter(
        f"{match.id}-{outgoing.seq}", outgoing.seq, outgoing.at, outgoing.post.kind, parts, image
    )


def shown(match: Match, part: Part) -> Shown:
    if isinstance(part, Seat):
        return match.names[part]
    return match.person(part.who) if isinstance(part, Mention) else part
