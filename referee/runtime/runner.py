"""Where matches, time, storage and channels meet: take an event, judge, save, deliver.

One loop makes every change. In each pass it drafts all the matches that have something to do,
commits them together, and only then adopts their new state and hands their posts to the courier.
"""

import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Self, TypeVar

import anyio
from anyio.abc import TaskGroup
from attrs import frozen

from referee.api.computer import Intent, Mind
from referee.api.posts import SECOND, Millis, Need, Person, Role, Seat
from referee.api.showing import DrawsPictures
from referee.content.images import Photo
from referee.errors import Mistake, line_of, place_of
from referee.format import snapshot
from referee.format.journal import Head
from referee.format.stored import Outgoing, StoredMatch
from referee.match import commands, judge
from referee.match.events import Event, Faulted, GivenUp, Opened, Said, Undeliverable
from referee.match.model import Match
from referee.ports.backoff import BackOff
from referee.ports.channels import Platform
from referee.ports.scheduler import Clock, Leash, Scheduler, Stopwatch
from referee.ports.store import Beat, Change, Deposed, Receipt, Store, StoreError
from referee.runtime import verdict
from referee.runtime.delivery.courier import Courier
from referee.runtime.draft import Saved
from referee.runtime.live import Arrival, Live, Stamp
from referee.runtime.planning import Plan, Planner
from referee.runtime.workers import Queue, Workers

log = logging.getLogger(__name__)
T = TypeVar("T")

HEARTBEAT: Millis = 2 * SECOND
"""The most match time that a crash can give back."""
LEEWAY: Millis = 250
"""How late a heartbeat may be before the match clocks wait for it."""
LINGER: Millis = 5
"""How long the news of a delivery waits for another commit to share. Its clock waits too."""


@frozen
class Update:
    """A match as it has just been committed, or taken up from the store."""

    match: Match
    is_live: bool
    """False once this runner has let it go, or lost it to another owner."""


class Runner:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        platforms: Iterable[Platform],
        tasks: TaskGroup,
        patient: bool,
    ) -> None:
        self.clock = clock
        self.store = store
        self.courier = Courier(platforms, clock, tasks, self)
        self.counts: dict[str, float] = defaultdict(float)
        self.is_stuck = False
        """The last commit failed."""
        self.last_given_up: Millis | None = None
        self._patient = patient
        self._time = Leash(clock, HEARTBEAT + LEEWAY)
        self._owning = anyio.Lock()
        self._disk = anyio.CapacityLimiter(1)
        self._scheduler = Scheduler()
        self.workers = Workers(shared=patient)
        self._planner = Planner(
            tasks, self.workers, self._plan, lambda i: self.submit(i, Faulted())
        )
        self._subscribers: list[Callable[[Update], None]] = [self._show_computer]
        self._live: dict[str, Live] = {}
        self._stirred: set[str] = set()
        self._ticking: set[str] = set()
        self._judged: list[Receipt] = []
        self._next_beat = clock.now()
        self._tasks = tasks
        self._busy = self._lingering = False
        self._wake = anyio.Event()
        self._passed = anyio.Event()

    @classmethod
    @asynccontextmanager
    async def running(
        cls, store: Store, clock: Clock, platforms: Iterable[Platform], *, patient: bool = False
    ) -> AsyncIterator[Self]:
        """Run matches until the block ends, and then save the time that they have left.

        When a commit fails, a `patient` runner holds the clocks and tries again. Another stops.
        """
        async with anyio.create_task_group() as tasks:
            runner = cls(store, clock, platforms, tasks, patient)
            tasks.start_soon(runner._run)
            yield runner
            tasks.cancel_scope.cancel()

    # Looking

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._live

    def match(self, match_id: str) -> Match:
        return self._live[match_id].saved.match

    def time(self, match_id: str) -> Millis:
        return self._live[match_id].watch.read(self._time.now())

    def time_of(self, match: Match) -> Millis:
        """For one that is not loaded, the time at which it was left."""
        return self.time(match.id) if match.id in self else match.clock

    def is_held(self, match_id: str) -> bool:
        """It is running, but its clock is not."""
        live = self._live[match_id]
        return live.saved.match.running and (live.watch.since is None or bool(live.cut_off))

    def outbox(self, match_id: str) -> Sequence[Outgoing]:
        return self._live[match_id].saved.outbox

    def next_alarm(self) -> Millis | None:
        """The instant on the runner's clock at which some match next needs attention."""
        return self._scheduler.next()

    def levels(self) -> list[tuple[str, str, int]]:
        saved = [live.saved for live in self._live.values()]
        running = sum(one.match.running for one in saved)
        return [
            ("matches", "Unfinished matches", sum(not one.match.finished for one in saved)),
            ("clocks_held", "Running matches whose clock waits", running - len(self._ticking)),
            ("posts_waiting", "Posts not yet delivered", sum(len(one.outbox) for one in saved)),
        ]

    def subscribe(self, subscriber: Callable[[Update], None]) -> None:
        """It is told of every change, in order. It must not wait, but it may `submit`."""
        self._subscribers.append(subscriber)

    # Telling

    async def load(self, match_id: str) -> Match:
        """Take over a stored match."""
        if match_id not in self._live:
            async with self._owning:
                if match_id not in self._live:
                    return self.take_up(await self.on_disk(self.store.matches.claim, match_id))
        self._live[match_id].unwanted = False
        return self.match(match_id)

    def take_up(self, stored: StoredMatch, *, cut_off: bool = False) -> Match:
        """Run a match that has been claimed."""
        match_id = stored.summary.id
        if match_id not in self._live:
            match, watch = snapshot.load(stored), Stopwatch(stored.clock)
            saved = Saved(match, Head.of(stored.journal), watch, snapshot.outbox(stored))
            self._live[match_id] = Live(
                saved, stored.last_seen if cut_off and not match.finished else None
            )
            self.courier.carry(saved.match, saved.outbox, doubtful=True)
            self._publish(Update(saved.match, is_live=True))
        return self.match(match_id)

    def unload(self, match_id: str) -> None:
        """Forget a finished match, once its last posts are out."""
        self._live[match_id].unwanted = True
        self._stir(match_id)

    def stamp(self, match_id: str) -> Stamp:
        stamp = Stamp(match_id, self.time(match_id), self._live[match_id].stops)
        self._live[match_id].stamps.add(stamp)
        return stamp

    def submit(
        self, match_id: str, event: Event, *, stamp: Stamp | None = None, order: int | None = None
    ) -> None:
        if isinstance(event, Opened):
            self._live[match_id] = Live(Saved(judge.blank(event)))
        live = self._live[match_id]
        at = live.time_of(stamp) if stamp and stamp.match_id == match_id else self.time(match_id)
        live.arrivals.append(Arrival(event, at, order))
        self._stir(match_id)

    def finish_with(
        self, stamp: Stamp | None, receipt: Receipt | None = None, match_id: str = ""
    ) -> None:
        """The receipt is committed with what has just been submitted to this match, if anything."""
        if stamp and stamp.match_id in self._live:
            self._live[stamp.match_id].stamps.discard(stamp)
            self._stir(stamp.match_id)
        if receipt and match_id in self._live and (arrivals := self._live[match_id].arrivals):
            arrivals[-1].receipts += (receipt,)
        elif receipt:
            self._judged.append(receipt)
            self._wake.set()

    def cut_off(self, match_id: str) -> None:
        """Hold the clock, because the room is going unheard."""
        live = self._live[match_id]
        live.cut_off = live.cut_off or self.clock.wall()
        self._stir(match_id)

    def reconnect(self, match_id: str) -> Millis:
        """Let the clock go again. Returns how long the room went unheard."""
        since, self._live[match_id].cut_off = self.unheard_since(match_id), None
        self._stir(match_id)
        return max(0, self.clock.wall() - since)

    def unheard_since(self, match_id: str) -> Millis:
        return self._live[match_id].cut_off or self.clock.wall()

    def delivered(self, match_id: str, outgoing: Outgoing, order: int) -> None:
        if live := self._live.get(match_id):
            live.delivered.add(outgoing.seq)
            if outgoing.post.need is Need.PROMPT and outgoing.post.to is Role.PUBLIC:
                live.prompted = order
            self._stirred.add(match_id)
            if not self._lingering:
                self._lingering = True
                self._tasks.start_soon(self._wake_later)

    async def _wake_later(self) -> None:
        await self.clock.sleep(LINGER)
        self._lingering = False
        self._wake.set()

    def given_up(self, match_id: str, outgoing: Outgoing, cure: str) -> None:
        log.error("a post of match %s is given up: %s", match_id, cure)
        self.counts["posts_given_up"] += 1
        self.last_given_up = self.clock.now()
        self.delivered(match_id, outgoing, 0)
        post = outgoing.post
        if match_id in self._live and post.need.holds_clock and not isinstance(post.to, Person):
            self.submit(match_id, GivenUp(post.to, cure))

    async def draw(self, match: Match, source: str) -> bytes:
        work = partial(match.part(DrawsPictures).draw, source, match.names)
        drawn = await self.workers.run(
            Queue.PICTURES, match.host.account, work, urgent=match.is_contest
        )
        if isinstance(drawn, Photo):
            return await self.on_disk(self.store.matches.picture, drawn.digest)
        if not isinstance(drawn, bytes):
            raise Mistake("draw must return canvas.png().", line_of(work.func))
        return drawn

    def check_lease(self) -> None:
        self.store.check_lease()

    def undeliverable(self, match_id: str, to: Role | Seat, cure: str) -> None:
        if not (live := self._live.get(match_id)):
            return
        if live.saved.match.finished:
            live.delivered |= {p.seq for p in live.saved.outbox if p.post.to is to}
            self._stir(match_id)
        elif Undeliverable(to, cure) not in (arrival.event for arrival in live.arrivals):
            self.submit(match_id, Undeliverable(to, cure))

    # Waiting

    async def tell(self, match_id: str, event: Event) -> None:
        self.submit(match_id, event)
        await self.flush(match_id)

    async def flush(self, *match_ids: str) -> None:
        """Return after the next pass, and once all that was submitted to these is saved."""
        self._wake.set()
        await self._passed.wait()
        while not all(map(self.is_settled, match_ids)):
            await self._passed.wait()

    def is_settled(self, match_id: str) -> bool:
        """Whether what is saved of it is all that has been submitted."""
        return match_id not in self._live or self._live[match_id].is_settled

    async def next_pass(self) -> None:
        await self._passed.wait()

    async def settle(self, *, thinking: bool = False) -> None:
        """Return once all that is due has been judged, saved and delivered.

        With `thinking`, the computer has made up its mind too.
        """
        while True:
            await self.courier.idle()
            if thinking:
                await self._planner.idle()
            await self.flush(*(i for i, live in self._live.items() if live.deferring))
            quiet = self.courier.is_idle and not self._stirred and not self._busy
            quiet = quiet and not any(live.deferring for live in self._live.values())
            if quiet and (self._planner.is_idle or not thinking):
                return

    async def save_time(self) -> None:
        self._next_beat = self._time.now()
        await self.flush()

    async def on_disk(self, work: Callable[..., T], *arguments: object) -> T:
        """Call a method of the store."""
        return await anyio.to_thread.run_sync(work, *arguments, limiter=self._disk)

    # The loop

    def _stir(self, match_id: str) -> None:
        self._stirred.add(match_id)
        self._wake.set()

    def _publish(self, update: Update) -> None:
        for subscriber in self._subscribers:
            try:
                subscriber(update)
            except Exception as error:
                log.error("fault in a subscriber to match %s: %s", update.match.id, place_of(error))

    def _show_computer(self, update: Update) -> None:
        self._planner.show(update.match.id, update.match.mind if update.is_live else None)

    def _plan(self, match_id: str, mind: Mind, intent: Intent) -> None:
        self._live[match_id].plan = Plan(mind, intent, self.time(match_id))
        self._stir(match_id)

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
            if not self._busy:
                self._next_beat, self._patient = self._time.now(), False
                await self._pass()
            raise

    async def _rest(self) -> None:
        alarms = [self._scheduler.next(), self._next_beat if self._ticking else None]
        soonest = min((alarm for alarm in alarms if alarm is not None), default=None)
        with anyio.CancelScope() if soonest is None else self._time.until(soonest):
            await self._wake.wait()

    async def _defer(self, live: Live, event: Event, at: Millis) -> None:
        arrival, match = live.arrivals[0], live.saved.match
        try:
            asker = (event.sender if isinstance(event, Said) else match.host).account
            replays = isinstance(event, Said) and commands.recalls(match, event)
            read = self.store.matches.read if replays else self.store.matches.peek
            async with self.workers.turn(Queue.MATCHES, asker, urgent=match.is_contest) as run:
                stored = await self.on_disk(read, match.id)
                arrival.verdict = await run(verdict.in_worker, stored, event, at)
        except Deposed:
            raise
        except Exception as error:
            # To go on without the past would journal a refusal that no replay could repeat.
            log.error("fault in match %s: %s", match.id, place_of(error))
            arrival.event = Faulted()
        live.deferring = False
        self._stir(match.id)

    async def _pass(self) -> None:
        beat = Beat(self._time.now(), self._time.wall())
        stirred, self._stirred = self._stirred | {*self._scheduler.take_due(beat.now)}, set()
        judged, self._judged = self._judged, []
        lives = [self._live[match_id] for match_id in sorted(stirred & self._live.keys())]
        drafts = [live.draft(beat) for live in lives]
        judged += (receipt for draft in drafts for receipt in draft.receipts)
        sealed = [d.seal(beat.now, live.cut_off) for live, d in zip(lives, drafts, strict=True)]
        changes = [c for live, (c, _) in zip(lives, sealed, strict=True) if live.saved.is_behind(c)]
        for live, (_, saved) in zip(lives, sealed, strict=True):
            live.watch = saved.watch
        committing = changes or judged or (self._ticking and beat.now >= self._next_beat)
        refused: Collection[str] = ()
        if committing:
            self._time.hold()
            refused = await self._commit(beat, changes, judged)
            self._next_beat = beat.now + HEARTBEAT
            self._time.let_go()
        for live, draft, (_, saved) in zip(lives, drafts, sealed, strict=True):
            if saved.match.id in refused:
                self._lose(live.saved.match)
                continue
            if draft.deferred:
                live.deferring = True
                self._tasks.start_soon(self._defer, live, *draft.deferred)
            self._adopt(live, saved)
        if self._ticking:
            self._time.hold()

    async def _commit(
        self, beat: Beat, changes: list[Change], judged: list[Receipt]
    ) -> Collection[str]:
        async def attempt() -> Mapping[str, StoreError]:
            with anyio.CancelScope(shield=True):
                refused = await self.on_disk(self.store.matches.commit, beat, changes, judged)
            return refused  # noqa: RET504 (for mypy, which takes the scope to swallow errors)

        began, passing = self.clock.now(), (StoreError,) if self._patient else ()
        refused = await BackOff(longest=HEARTBEAT).retry(self.clock, attempt, passing, self._stuck)
        self.is_stuck = False
        self.counts["commits"] += 1
        self.counts["commit_seconds"] += (self.clock.now() - began) / SECOND
        self.counts["events"] += sum(len(c.progress.entries) for c in changes if c.progress)
        for refusal in refused.values():
            if not self._patient:
                raise refusal
            log.error("%s", refusal)
        return refused

    def _stuck(self, error: Exception) -> None:
        self.is_stuck = True
        self.counts["commit_failures"] += 1
        log.error("the clocks are held until this is mended: %s", error)

    def _lose(self, match: Match) -> None:
        del self._live[match.id]
        self._ticking.discard(match.id)
        self._scheduler.set(match.id, None)
        self.courier.carry(match, ())
        self._publish(Update(match, is_live=False))

    def _adopt(self, live: Live, saved: Saved) -> None:
        match, before, live.saved = saved.match, live.saved.match, saved
        if (match.venue.platform, match.venue.room) != (before.venue.platform, before.venue.room):
            live.prompted, live.stamps = 0, set()  # those belong to the room that it has left
        alarm = live.alarm
        live.drafted = False
        free = alarm is not None and not live.deferring and live.horizon(alarm[0]) == alarm[0]
        self._scheduler.set(match.id, saved.watch.reaches(alarm[0]) if alarm and free else None)
        (self._ticking.discard if saved.watch.since is None else self._ticking.add)(match.id)
        self.courier.carry(match, saved.outbox)
        if match is not before:
            self._publish(Update(match, is_live=True))
        live.unwanted &= match.finished
        if live.unwanted and not (saved.outbox or live.arrivals or live.stamps):
            del self._live[match.id]
            self._publish(Update(match, is_live=False))
            self._tasks.start_soon(self._release, match.id)

    async def _release(self, match_id: str) -> None:
        """So that the command line can have it."""
        async with self._owning:
            if match_id not in self._live:
                with suppress(StoreError):
                    await self.on_disk(self.store.matches.release, match_id)
