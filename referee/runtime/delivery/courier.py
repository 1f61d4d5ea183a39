"""Finds each post its channel and its lane."""

import logging
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from math import inf
from secrets import token_hex
from typing import Protocol, TypeAlias

import anyio
from anyio.abc import TaskGroup
from cachetools import TTLCache

from referee.api.posts import Millis, Need, Person, Post, Role, Seat, Shown
from referee.format.stored import Outgoing
from referee.match import voice
from referee.match.model import Match
from referee.match.naming import filled_in
from referee.ports.channels import (
    Attachment,
    Channel,
    Letter,
    Never,
    Platform,
    PrivateChannel,
    Rejected,
)
from referee.ports.scheduler import Clock
from referee.runtime.delivery import letters
from referee.runtime.delivery.lane import Job, Lane, with_room_for_notice
from referee.runtime.delivery.pacing import MINUTE, PRIVATE_REPLIES, ROOM_REPLIES, Ration

log = logging.getLogger(__name__)

Key: TypeAlias = tuple[str, str]
"""A platform, and a lane there."""


class Sender(Protocol):
    def delivered(self, match_id: str, outgoing: Outgoing, order: int) -> None:
        """It has arrived, or nobody needs it and it has been given up."""

    def check_lease(self) -> None:
        """Raises if another server may be sending the same posts."""

    def undeliverable(self, match_id: str, to: Role | Seat, cure: str) -> None:
        """Its channel takes nothing just now."""

    def given_up(self, match_id: str, outgoing: Outgoing, cure: str) -> None:
        """Its channel works, but will never take it."""

    async def draw(self, match: Match, source: str) -> bytes: ...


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
        self._resting: TTLCache[Key, Lane] = TTLCache(inf, MINUTE, clock.now)
        """Lanes with nothing to send, for as long as they must remember their pace."""
        self._rations: TTLCache[Key, Ration] = TTLCache(inf, MINUTE, clock.now)
        self._next_turn: dict[str, Millis] = {}
        self._line = {name: anyio.Lock(fast_acquire=True) for name in self._platforms}
        self._unhurried = {name: anyio.Lock(fast_acquire=True) for name in self._platforms}
        self._busy: dict[Key, Lane] = {}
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
                key = f"{match.id}-{outgoing.seq}"
                pieces = _letters(match, outgoing, key, channel, platform)
                job = Job(
                    channel,
                    deque(pieces),
                    outgoing.post.need,
                    partial(self._sender.draw, match),
                    report,
                )
                job.doubtful, job.urgent = doubtful, match.running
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
        posts: Sequence[Post],
        asker: Person | None = None,
        attachments: Sequence[Attachment] = (),
        *,
        match: Match | None = None,
        pictures: Mapping[str, bytes] = {},
    ) -> anyio.Event:
        """Send posts that are not stored, and then files, all as one answer. Says when it is out.

        They may speak of a `match`, or else show `pictures`, by their source.
        """

        async def draw(source: str) -> bytes:
            return await self._sender.draw(match, source) if match else pictures[source]

        def report(order: int = 0, trouble: Never | None = None) -> None:
            if trouble:
                log.warning("an answer cannot be delivered: %s", trouble)
            done.set()

        done, first = anyio.Event(), posts[0]
        if platform := self._platforms.get(platform_name):
            channel = (platform.public if first.to is Role.PUBLIC else platform.private)(address)
            pieces: deque[Letter] = deque()
            for post in posts:
                pieces += _letters(
                    match, Outgoing(0, 0, post), token_hex(6), channel, platform, asker
                )
            pieces += (
                Letter(token_hex(6), 0, 0, first.kind, (), attachment=a) for a in attachments
            )
            outgoing = Outgoing(0, 0, first, asker.account if asker else "")
            job = Job(channel, pieces, first.need, draw, report)
            job.urgent = bool(match and match.running)
            self._dispatch(platform, job, outgoing)
        return done

    def _report(
        self, match: Match, outgoing: Outgoing, order: int = 0, trouble: Never | None = None
    ) -> None:
        to = outgoing.post.to
        if isinstance(trouble, Rejected):
            self._sender.given_up(match.id, outgoing, str(trouble))
        elif trouble and outgoing.post.need.holds_clock and not isinstance(to, Person):
            self._sender.undeliverable(match.id, to, str(trouble))
        else:
            self._sender.delivered(match.id, outgoing, order)

    def _dispatch(self, platform: Platform, job: Job, outgoing: Outgoing) -> None:
        key = platform.name, job.channel.lane
        if job.channel.limits and job.need is Need.REPLY:
            most = PRIVATE_REPLIES if isinstance(job.channel, PrivateChannel) else ROOM_REPLIES
            ration = self._rations[key] = self._rations.get(key) or Ration()
            if not ration.allows(outgoing.asker, outgoing.entry, self._clock.now(), most):
                job.report()
                return
        if not (lane := self._busy.get(key)):
            turn = partial(self._turn, platform)
            lane = self._resting.pop(key, None) or Lane(self._clock, job.channel.limits, turn)
            self._busy[key] = lane
            self._tasks.start_soon(self._drain, key, lane)
        lane.add(job)

    async def _drain(self, key: Key, lane: Lane) -> None:
        await lane.drain()
        self._resting[key] = self._busy.pop(key)
        if not self._busy:
            self._emptied.set()
            self._emptied = anyio.Event()

    async def _turn(self, platform: Platform, urgent: bool) -> None:
        """The rest join the line one at a time, so a running match waits for one at most."""
        name = platform.name
        async with nullcontext() if urgent else self._unhurried[name], self._line[name]:
            # From when the last one really went, or those that a stall held up would go in a bunch.
            now = self._clock.now()
            if (wait := self._next_turn.get(name, now) - now) > 0:
                await self._clock.sleep(wait)
            self._next_turn[name] = self._clock.now() + platform.spacing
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


def _letters(
    match: Match | None,
    outgoing: Outgoing,
    key: str,
    channel: Channel,
    platform: Platform,
    asker: Person | None = None,
) -> list[Letter]:
    post, limits = outgoing.post, channel.limits
    parts = filled_in(match, post.parts)
    if match and match.venue.is_chat:
        askers = {outgoing.asker if post.need is Need.REPLY else "", asker.account if asker else ""}
        parts = tuple(p for part in parts for p in _named(match, part, platform, askers))
        if isinstance(channel, PrivateChannel) and channel.address != match.venue.room:
            parts += "\n", f"— {voice.label(match)}"
    letter = Letter(key, outgoing.seq, outgoing.at, post.kind, parts)
    return letters.split(letter, with_room_for_notice(limits)) if limits else [letter]


def _named(match: Match, part: Shown, platform: Platform, askers: set[str]) -> tuple[Shown, ...]:
    if not isinstance(part, Person):
        return (part,)
    if part not in match.people and part.account not in askers:
        return (part.name,)  # Their account may be of a platform that the match has left.
    first, second = sorted(name.casefold() for name in match.names)
    alike = second in (f"{first} 1", f"{first} 2") and part in match.players
    return (part, f" ({part.name})") if alike and platform.renames_mentions else (part,)
