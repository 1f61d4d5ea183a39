"""Where matches, time, storage and channels meet: take an event, judge, save, deliver.

One loop makes every change. In each pass it drafts all the matches that have something to do,
commits them together, and only then adopts their new state and hands their posts to the courier.
"""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Self, TypeVar

import anyio
from anyio.abc import TaskGroup
from attrs import Factory, define

from referee import snapshot
from referee.channels import Platform
from referee.courier import Courier
from referee.draft import Draft, Saved
from referee.journal import Head
from referee.match import judge
from referee.match.events import Event, Opened, Recovered
from referee.match.model import Finished, Match
from referee.posts import SECOND, Millis
from referee.scheduler import Clock, Leash, Scheduler, Stopwatch
from referee.store import Beat, Store

T = TypeVar("T")

HEARTBEAT: Millis = 2 * SECOND
"""The most match time that a crash can give back."""
SLACK: Millis = 250
"""How late a heartbeat may be before the match clocks wait for it."""


@define
class _Live:
    saved: Saved
    arrivals: list[tuple[Event, Millis]] = Factory(list)
    delivered: set[int] = Factory(set)


class Runner:
    def __init__(
        self, store: Store, clock: Clock, platforms: Iterable[Platform], tasks: TaskGroup
    ) -> None:
        self.clock = clock
        self._time = Leash(clock, HEARTBEAT + SLACK)
        self._store = store
        self._disk = anyio.CapacityLimiter(1)
        self._courier = Courier({p.name: p for p in platforms}, tasks, self._delivered)
        self._scheduler = Scheduler()
        self._live: dict[str, _Live] = {}
        self._stirred: set[str] = set()
        self._ticking: set[str] = set()
        self._next_beat = clock.now()
        self._busy = False
        self._wake = anyio.Event()
        self._passed = anyio.Event()

    @classmethod
    @asynccontextmanager
    async def running(
        cls, store: Store, clock: Clock, platforms: Iterable[Platform]
    ) -> AsyncIterator[Self]:
        """Run matches until the block ends, and then save the time that they have left."""
        async with anyio.create_task_group() as tasks:
            runner = cls(store, clock, platforms, tasks)
            tasks.start_soon(runner._run)
            yield runner
            tasks.cancel_scope.cancel()

    def match(self, match_id: str) -> Match:
        return self._live[match_id].saved.match

    def time(self, match_id: str) -> Millis:
        return self._live[match_id].saved.watch.read(self._time.now())

    def next_alarm(self) -> Millis | None:
        """The instant on the runner's clock at which some match next needs attention."""
        return self._scheduler.next()

    async def open(self, opened: Opened) -> None:
        self._live[opened.id] = _Live(Saved(judge.blank(opened)))
        await self.tell(opened.id, opened)

    async def resume(self, match_id: str) -> None:
        record = await self._on_disk(self._store.claim, match_id)
        loaded = snapshot.load(record)
        saved = Saved(loaded.match, Head.of(record.journal), Stopwatch(record.clock), loaded.outbox)
        self._live[match_id] = _Live(saved)
        self._courier.take(saved.match, saved.outbox)
        if not isinstance(saved.match.status, Finished):
            await self.tell(match_id, Recovered())

    async def tell(self, match_id: str, event: Event) -> None:
        """Return once the event is judged and saved."""
        self._live[match_id].arrivals.append((event, self.time(match_id)))
        self._stir(match_id)
        await self._next_pass()

    async def settle(self) -> None:
        """Return once all that is due has been judged, saved and delivered."""
        while True:
            await self._courier.idle()
            await self._next_pass()
            if self._courier.is_idle and not self._stirred and not self._busy:
                return

    async def save_time(self) -> None:
        self._next_beat = self._time.now()
        await self._next_pass()

    def _delivered(self, match_id: str, seq: int) -> None:
        self._live[match_id].delivered.add(seq)
        self._stir(match_id)

    def _stir(self, match_id: str) -> None:
        self._stirred.add(match_id)
        self._wake.set()

    async def _next_pass(self) -> None:
        self._wake.set()
        await self._passed.wait()

    async def _run(self) -> None:
        try:
            while True:
                await self._rest()
                passed, self._passed, self._wake = self._passed, anyio.Event(), anyio.Event()
                self._busy = True
                await self._pass()
                self._busy = False
                passed.set()
        except anyio.get_cancelled_exc_class():
            self._next_beat = self._time.now()
            await self._pass()
            raise

    async def _rest(self) -> None:
        alarms = [self._scheduler.next(), self._next_beat if self._ticking else None]
        soonest = min((alarm for alarm in alarms if alarm is not None), default=None)
        with anyio.CancelScope() if soonest is None else self._time.until(soonest):
            await self._wake.wait()

    async def _pass(self) -> None:
        beat = Beat(self._time.now(), self._time.wall())
        stirred, self._stirred = self._stirred, set()
        stirred.update(self._scheduler.take_due(beat.now))
        if not stirred and not (self._ticking and beat.now >= self._next_beat):
            return
        drafts = [self._draft(self._live[match_id], beat) for match_id in sorted(stirred)]
        sealed = [draft.seal(beat.now, delivered) for draft, delivered in drafts]
        self._time.hold()
        with anyio.CancelScope(shield=True):
            refused = await self._on_disk(self._store.commit, beat, [c for c, _ in sealed])
        for error in refused.values():
            raise error
        self._next_beat = beat.now + HEARTBEAT
        for (draft, _), (_, saved) in zip(drafts, sealed, strict=True):
            self._adopt(saved)
            self._courier.take(saved.match, draft.posts)
        self._time.let_go()
        if self._ticking:
            self._time.hold()

    def _draft(self, live: _Live, beat: Beat) -> tuple[Draft, frozenset[int]]:
        draft = Draft(live.saved, beat.wall)
        for event, at in live.arrivals:
            draft.hear(event, at)
        draft.ring(live.saved.watch.read(beat.now), wait_for_posts=True)
        delivered = frozenset(live.delivered)
        live.arrivals, live.delivered = [], set()
        return draft, delivered

    def _adopt(self, saved: Saved) -> None:
        match_id = saved.match.id
        self._live[match_id].saved = saved
        alarm = judge.next_alarm(saved.match)
        self._scheduler.set(match_id, None if alarm is None else saved.watch.reaches(alarm[0]))
        if saved.watch.since is None:
            self._ticking.discard(match_id)
        else:
            self._ticking.add(match_id)

    async def _on_disk(self, work: Callable[..., T], *arguments: object) -> T:
        return await anyio.to_thread.run_sync(work, *arguments, limiter=self._disk)
