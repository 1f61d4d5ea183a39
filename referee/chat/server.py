"""Keeps the matches of each platform going, through every gap in the connection."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import chain
from typing import TypeVar

import anyio
from anyio.abc import TaskGroup
from attrs import evolve, frozen

from referee.api.posts import SECOND, Millis, Need, Person
from referee.chat import faces, lifetimes, parsing, slash
from referee.chat.cards import Cards
from referee.chat.choices import Choices
from referee.chat.commands import practice
from referee.chat.context import Context, Gallery
from referee.chat.directory import Directory
from referee.chat.inbox import Inbox
from referee.chat.router import Router
from referee.chat.seasons.following import Follower
from referee.chat.seasons.keeper import PREFIX, Keeper
from referee.chat.seasons.timekeeping import Timekeeper
from referee.errors import RefereeError, first_of, place_of
from referee.match.events import Recovered, Rehoused
from referee.match.model import Match, Venue
from referee.ports.backoff import BackOff
from referee.ports.channels import Channel, ChatPlatform, Incoming, Never, TryLater, Unknown
from referee.ports.scheduler import Clock
from referee.ports.store import SWEPT, Store, StoreError
from referee.runtime.delivery.addressing import room_of
from referee.runtime.runner import Runner
from referee.season.events import Readdressed
from referee.season.model import Season

log = logging.getLogger(__name__)

OVERLAP: Millis = 120 * SECOND
"""History is read from this long before the gap, for messages that were overtaken or late."""
BLIP: Millis = 5 * SECOND
"""A gap shorter than this is not worth a post."""
PROMPT_WAIT: Millis = 5 * SECOND
ROOMS_AT_ONCE = 16
T = TypeVar("T")


class Station:
    """The core's side of one platform: its `Listener`."""

    def __init__(
        self,
        platform: ChatPlatform,
        runner: Runner,
        directory: Directory,
        hosts: Collection[str],
        tasks: TaskGroup,
        keeper: Keeper,
        follower: Follower,
        gallery: Gallery | None = None,
    ) -> None:
        self.platform = platform
        self.runner = runner
        self.is_refused = False
        self._directory = directory
        self._started = runner.clock.now()
        self._tasks = tasks
        self.context = Context(
            platform,
            runner,
            directory,
            hosts,
            tasks,
            Choices(runner.clock),
            keeper,
            follower,
            gallery,
        )
        self._router = Router(self.context)
        self._inbox = Inbox(platform, runner, tasks, self._router.timed_by, self._router.handle)
        self._cards = Cards(platform, runner, self._face)
        self._keeper, self._follower = keeper, follower
        self._time = Timekeeper(platform.name, runner, keeper, follower, self._inbox.has_waiting)
        self._has_offered = False
        self._catching_up: anyio.CancelScope | None = None
        self._restarted: set[str] = set()

    @property
    def is_online(self) -> bool:
        return self._catching_up is not None

    @property
    def is_well(self) -> bool:
        return self.is_online and not self.runner.is_stuck

    async def load(self) -> None:
        """Take over the platform's unfinished matches, with their clocks held."""
        runner, name = self.runner, self.platform.name
        await runner.on_disk(runner.store.serve, name)
        if self.platform.can_edit:
            await self._cards.load()
            runner.subscribe(self._cards.follow)
            self._keeper.subscribe(self._show_season)
            self._tasks.start_soon(self._cards.run)
        after = ""
        while claimed := await runner.on_disk(runner.store.matches.claim_some, name, after):
            runner.courier.hold_back(name, SECOND)  # The last server may have posted just now.
            for after, stored in claimed.items():
                try:
                    if isinstance(stored, StoreError):
                        raise stored
                    runner.take_up(stored, cut_off=True)
                except RefereeError as error:
                    log.error("match %s is not resumed: %s", after, error)
                else:
                    self._restarted.add(after)
        await self._keeper.load(name)
        for held in self._keeper.on(name):
            await self._follower.compare(held.season, all_legs=True, after_restart=True)
        await self._inbox.reload()
        log.info("%d matches resumed on %s", len(self._restarted), self.platform.name)

    async def _face(self, subject: str) -> faces.Face | None:
        if not subject.startswith(PREFIX) or subject in self.runner:
            return await faces.of_match(self.runner, subject)
        season = await self._keeper.get(subject)
        return faces.of_season(self.runner, season) if season else None

    def _show_season(self, before: Season, after: Season) -> None:
        if after.lobby.platform == self.platform.name and faces.may_differ(before, after):
            self._cards.refresh(after.id)

    async def receive(self, messages: Sequence[Incoming]) -> None:
        wanted: list[Incoming] = []
        for message in map(parsing.cleaned, messages):
            self.runner.courier.heard(self.platform.name, message)
            # Talk behind a command that has not been judged may turn out to be for a new match.
            behind = self._inbox.has_waiting(message.chat) or any(
                m.chat == message.chat for m in wanted
            )
            if self._router.wants(message) or behind:
                wanted.append(message)
            else:
                self._inbox.pass_over(message)
        if wanted:
            await self._inbox.receive(wanted)

    async def judged(self, chat: str) -> None:
        """Wait until what has been received from a chat has been dealt with."""
        await self._inbox.handled(chat)

    async def readdress(self, old: str, new: str) -> None:
        self._directory.forward(self.platform.name, old, new)
        self._cards.abandon(old)
        for match_id in self._directory.on_platform(self.platform.name):
            match = self.runner.match(match_id)
            room, puzzles = (
                new if a == old else a for a in (match.venue.room, match.venue.puzzles)
            )
            theirs = (
                evolve(s, address=new) if s.address == old else s for s in match.venue.submissions
            )
            venue = evolve(match.venue, room=room or new, puzzles=puzzles, submissions=(*theirs,))
            venue = evolve(venue, community=new) if venue.community == old else venue
            if venue != match.venue:
                self.runner.submit(match_id, Rehoused(venue, match.host, match.players))
        await self.runner.flush()
        if season := self._keeper.in_lobby(self.platform.name, old):
            await self._keeper.tell(season.id, Readdressed(new))
        await self._keeper.patiently(self.runner.store.players.rename, self.platform.name, old, new)

    def offline(self) -> None:
        if self._catching_up:
            if not self._tasks.cancel_scope.cancel_called:  # else the server is stopping
                log.warning("%s is out of reach, and its clocks are held", self.platform.name)
            self._catching_up.cancel()
            self._catching_up = None
            self._inbox.close()
            for match_id in self._unfinished():
                self.runner.cut_off(match_id)
                self._cards.refresh(match_id)  # Its countdown is wrong from now on.

    def online(self) -> None:
        if not self._catching_up:
            log.info("%s is connected", self.platform.name)
            chats = {i: _played_in(self.runner.match(i)) for i in self._unfinished()}
            self._inbox.open(but=[*chain(*chats.values())])
            self._catching_up = anyio.CancelScope()
            self._tasks.start_soon(self._catch_up, chats, self._catching_up)
            if not self._has_offered:
                self._has_offered = True
                self._tasks.start_soon(self._offer_commands)

    async def _offer_commands(self) -> None:
        try:
            await self._patiently(self.platform.offer, slash.commands())
        except Never as error:
            log.warning("%s will show no slash commands: %s", self.platform.title, error)
        except Exception as error:
            log.error("fault in offering slash commands: %s", place_of(error))

    def _unfinished(self) -> list[str]:
        ids = self._directory.on_platform(self.platform.name)
        return [match_id for match_id in ids if not self.runner.match(match_id).finished]

    async def _catch_up(self, chats: dict[str, list[str]], scope: anyio.CancelScope) -> None:
        runner, slots = self.runner, anyio.Semaphore(ROOMS_AT_ONCE)
        with scope:
            latest = await self._patiently(
                runner.on_disk, runner.store.inbox.last_received, self.platform.name
            )
            matches = [runner.match(match_id) for match_id in chats if match_id in runner]
            gaps = {
                match.id: _Gap(match.venue, runner.unheard_since(match.id), latest)
                for match in matches
            }
            async with anyio.create_task_group() as tasks:
                for match in sorted(matches, key=lambda match: not match.running):
                    await slots.acquire()
                    tasks.start_soon(
                        self._catch_up_with, match, gaps[match.id], chats[match.id], slots
                    )
            for match in matches:
                unread = sorted(_personal_chats(match, match.people) - {*chats[match.id]})
                for address in unread:
                    await self._read_history(self._personal(match, address), gaps[match.id])
            for held in self._keeper.on(self.platform.name):
                if not held.season.is_over:
                    gap = _Gap(held.season.lobby, held.seen, latest)
                    await self._read_history(self.platform.public(gap.venue.room), gap)
            # Only now, and while it stays connected, has all that is old been read.
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._time.run)
                await lifetimes.keep_sweeping(
                    runner, self._directory, self.platform.name, self._started
                )

    async def _catch_up_with(
        self, match: Match, gap: "_Gap", chats: list[str], slots: anyio.Semaphore
    ) -> None:
        """Judge what was missed at the stopped clock, and only then let the clock go."""
        runner, match_id = self.runner, match.id
        await self._read_history(room_of(match, self.platform), gap)
        for address in chats[1:]:
            await self._read_history(self._personal(match, address), gap)
        slots.release()
        # Whether a missed move crossed its prompt depends on when, or if, that was posted.
        with runner.clock.until(runner.clock.now() + PROMPT_WAIT):
            while match_id in runner and any(
                p.post.need is Need.PROMPT for p in runner.outbox(match_id)
            ):
                await runner.next_pass()
        for chat in chats:
            await self._inbox.release(chat)
        await runner.flush()
        if match_id in runner:
            away = runner.reconnect(match_id)
            if runner.match(match_id).running and (away > BLIP or match_id in self._restarted):
                runner.submit(match_id, Recovered(away))
        self._restarted.discard(match_id)

    def _personal(self, match: Match, address: str) -> Channel:
        is_a_channel = any(each.address == address for each in match.venue.submissions)
        return (self.platform.public if is_a_channel else self.platform.private)(address)

    async def _read_history(self, channel: Channel, gap: "_Gap") -> None:
        try:
            missed = await self._patiently(channel.history, gap.since(channel.address))
        except Never as error:
            log.warning("a channel's history cannot be read: %s", error)
        except Exception as error:
            log.error("fault in reading a channel's history: %s", place_of(error))
        else:
            await self.receive([evolve(message, delayed=True) for message in missed])

    async def _patiently(self, attempt: Callable[..., Awaitable[T]], *arguments: object) -> T:
        passing = TryLater, Unknown, StoreError
        back_off = BackOff(longest=3 * SECOND)
        return await back_off.retry(self.runner.clock, partial(attempt, *arguments), passing)


def _played_in(match: Match) -> list[str]:
    """The room comes first, so that no secret move gets ahead of a `!pause` that was missed."""
    moving = [person for person in match.people if match.awaits_secret(person)]
    return [match.venue.room, *sorted(_personal_chats(match, moving))]


def _personal_chats(match: Match, people: Collection[Person]) -> set[str]:
    channels = filter(None, map(match.venue.channel_of, people))
    return {*channels, *(person.account for person in people)}


@frozen
class _Gap:
    venue: Venue
    unheard: Millis
    latest: Mapping[str, Millis]

    def since(self, chat: str) -> Millis:
        """By our clock and the platform's, and never from before its match or our receipts."""
        floor = max(self.venue.since, self.latest.get(SWEPT, 0))
        return max(floor, min(self.latest.get(chat, 0), self.unheard) - OVERLAP)


async def _listen(station: Station, stations: Sequence[Station]) -> None:
    """One platform's refusal stops the server only when there is no other left."""
    try:
        await station.platform.listen(station)
    except* Never as refusals:
        station.offline()
        station.is_refused = True
        if all(each.is_refused for each in stations):
            raise
        log.error("%s is given up: %s", station.platform.name, first_of(refusals))


@asynccontextmanager
async def serving(
    store: Store,
    clock: Clock,
    platforms: Sequence[ChatPlatform],
    hosts: Collection[str] = (),
    linger: float = 2,
    gallery: Gallery | None = None,
) -> AsyncIterator[Sequence[Station]]:
    """Run every match on these connected platforms until the block ends.

    Posts that are on their way then get `linger` seconds, or they might be repeated later.
    """
    async with (
        Runner.running(store, clock, platforms, patient=True) as runner,
        anyio.create_task_group() as tasks,
    ):
        directory = Directory()
        runner.subscribe(directory.follow)
        runner.subscribe(partial(practice.keep_apart, directory, runner))
        runner.subscribe(lifetimes.Finished(runner, tasks).follow)
        allowed = {host.lower() for host in hosts}
        keeper = Keeper(runner, platforms, tasks)
        shared = runner, directory, allowed, tasks, keeper, Follower(runner, keeper, tasks)
        stations = [Station(platform, *shared, gallery) for platform in platforms]
        for station in stations:
            await station.load()
        for station in stations:
            tasks.start_soon(_listen, station, stations)
        yield stations
        tasks.cancel_scope.cancel()
        with anyio.move_on_after(linger, shield=True):
            await runner.courier.idle()
