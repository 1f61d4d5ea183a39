"""Finds each post its channel and its lane."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from secrets import token_hex
from typing import Protocol

import anyio
from anyio.abc import TaskGroup

from referee.api.posts import Millis, Need, Person, Post, Role, Seat
from referee.format.stored import Outgoing
from referee.match.model import Match
from referee.match.naming import filled_in
from referee.ports.channels import Attachment, Channel, Letter, Platform, PrivateChannel
from referee.ports.scheduler import Clock
from referee.runtime.delivery import letters
from referee.runtime.delivery.lane import Job, Lane, with_room_for_notice
from referee.runtime.delivery.pacing import PRIVATE_REPLIES, ROOM_REPLIES, Ration

log = logging.getLogger(__name__)


class Sender(Protocol):
    def delivered(self, match_id: str, outgoing: Outgoing, order: int) -> None:
        """It has arrived, or nobody needs it and it has been given up."""

    def check_lease(self) -> None:
        """Raises if another server may be sending the same posts."""

    def undeliverable(self, match_id: str, to: Role | Seat, cure: str) -> None: ...


class Courier:
    """A lane has a task only while it has posts."""

    def __init__(
        self, platforms: Iterable[Platform], clock: Clock, tasks: TaskGroup, sender: Sender
    ) -> None:
        self._platforms = {platform.name: platform for platform in platforms}
        self._clock = clock
        self._tasks = tasks
        self._sender = sender
        self._jobs: dict[str, dict[int, tuple[str, Job]]] = {}
        self._lanes: dict[tuple[str, str], Lane] = {}
        self._rations: dict[tuple[str, str], Ration] = defaultdict(Ration)
        self._next_turn: dict[str, Millis] = {}
        self._busy: set[Lane] = set()
        self._emptied = anyio.Event()

    @property
    def is_idle(self) -> bool:
        return not self._busy

    async def idle(self) -> None:
        while self._busy:
            await self._emptied.wait()

    def hold_back(self, platform_name: str, span: Millis) -> None:
        self._next_turn[platform_name] = self._clock.now() + span

    def carry(self, match: Match, outbox: Sequence[Outgoing], *, doubtful: bool = False) -> None:
        """Make sure that every post in the outbox is on its way to where the match is now.

        A post that could not be delivered waits until the match runs again, or moves.
        """
        before, jobs = self._jobs.pop(match.id, {}), {}
        platform = self._platforms.get(match.venue.platform)
        for outgoing in outbox:
            if not platform or not (channel := channel_for(match, platform, outgoing.post.to)):
                continue
            place, job = before.get(outgoing.seq, ("", None))
            moved = job is None or (place, job.channel.address) != (platform.name, channel.address)
            if job is None or moved or (job.withdrawn and match.running):
                report = partial(self._report, match, outgoing)
                pieces = _letters(match, outgoing, f"{match.id}-{outgoing.seq}", channel)
                job = Job(channel, deque(pieces), outgoing.post.need, partial(_draw, match), report)
                job.doubtful = doubtful
                self._dispatch(platform, job, outgoing)
            else:
                del before[outgoing.seq]
            jobs[outgoing.seq] = platform.name, job
        for _, job in before.values():
            job.withdrawn = True
        if jobs:
            self._jobs[match.id] = jobs

    def say(
        self,
        platform_name: str,
        address: str,
        post: Post,
        asker: Person | None = None,
        attachments: Sequence[Attachment] = (),
        *,
        more: Sequence[Post] = (),
        draw: Callable[[str], bytes] | None = None,
    ) -> None:
        """Send a post that belongs to no match, and so is not stored.

        Any `more` posts follow it, and then the files, all as one answer.
        """
        if platform := self._platforms.get(platform_name):
            channel = (platform.public if post.to is Role.PUBLIC else platform.private)(address)
            outgoing = Outgoing(0, 0, post, asker.account if asker else "")
            pieces: deque[Letter] = deque()
            for each in (post, *more):
                pieces += _letters(None, Outgoing(0, 0, each), token_hex(6), channel)
            pieces += (Letter(token_hex(6), 0, 0, post.kind, (), attachment=a) for a in attachments)
            self._dispatch(platform, Job(channel, pieces, post.need, draw, _log_failure), outgoing)

    def _report(
        self, match: Match, outgoing: Outgoing, order: int = 0, cure: str | None = None
    ) -> None:
        to = outgoing.post.to
        if cure and outgoing.post.need.holds_clock and not isinstance(to, Person):
            self._sender.undeliverable(match.id, to, cure)
        else:
            self._sender.delivered(match.id, outgoing, order)

    def _dispatch(self, platform: Platform, job: Job, outgoing: Outgoing) -> None:
        key = platform.name, job.channel.lane
        rationed = job.channel.limits and job.need is Need.REPLY
        now = self._clock.now()
        most = PRIVATE_REPLIES if isinstance(job.channel, PrivateChannel) else ROOM_REPLIES
        if rationed and not self._rations[key].allows(outgoing.asker, outgoing.entry, now, most):
            job.report()
            return
        if key not in self._lanes:
            self._lanes[key] = Lane(self._clock, job.channel.limits, partial(self._turn, platform))
        lane = self._lanes[key]
        lane.add(job)
        if lane not in self._busy:
            self._busy.add(lane)
            self._tasks.start_soon(self._drain, lane)

    async def _drain(self, lane: Lane) -> None:
        await lane.drain()
        self._busy.remove(lane)
        self._emptied.set()
        self._emptied = anyio.Event()

    async def _turn(self, platform: Platform) -> None:
        now = self._clock.now()
        turn = max(now, self._next_turn.get(platform.name, now))
        self._next_turn[platform.name] = turn + platform.spacing
        if turn > now:
            await self._clock.sleep(turn - now)
        self._sender.check_lease()


def room_of(match: Match, platform: Platform) -> Channel:
    return (platform.private if match.venue.private else platform.public)(match.venue.room)


def channel_for(match: Match, platform: Platform, to: Role | Seat | Person) -> Channel | None:
    """None for a seat that no person holds."""
    if to is Role.PUZZLES and match.venue.puzzles:
        return platform.public(match.venue.puzzles)
    if to is Role.PUBLIC or to is Role.PUZZLES:
        return room_of(match, platform)
    person = match.person(to)
    return platform.private(person.account) if isinstance(person, Person) else None


def _letters(match: Match | None, outgoing: Outgoing, key: str, channel: Channel) -> list[Letter]:
    post = outgoing.post
    parts = filled_in(match, post.parts)
    letter = Letter(key, outgoing.seq, outgoing.at, post.kind, parts)
    limits = channel.limits
    return letters.split(letter, with_room_for_notice(limits)) if limits else [letter]


def _draw(match: Match, source: str) -> bytes:
    return match.game.draw(source, match.names)


def _log_failure(order: int = 0, cure: str | None = None) -> None:
    if cure:
        log.warning("an answer cannot be delivered: %s", cure)
