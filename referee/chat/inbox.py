"""Stores each message once, and hands a chat's messages on in the platform's order."""

import logging
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from math import inf

import anyio
from anyio.abc import TaskGroup
from attrs import Factory, define, evolve
from cachetools import TTLCache

from referee.api.posts import SECOND, Millis
from referee.format.codec import converter
from referee.ports.backoff import BackOff
from referee.ports.channels import ChatPlatform, Incoming, Way
from referee.ports.store import Receipt, StoreError
from referee.runtime.live import Stamp
from referee.runtime.runner import HEARTBEAT, Runner

log = logging.getLogger(__name__)

REMEMBERED: Millis = 10 * 60 * SECOND
"""For how long a chat's latest message is known, to tell a later arrival that it overtook."""
MOST_PASSED_OVER = 50
"""For each chat."""


@define(eq=False)
class Waiting:
    message: Incoming
    receipt: Receipt
    stamp: Stamp | None
    due: Millis
    order: int
    """Its own, if it was typed. Anything else goes after all that has arrived."""
    counts_as: Stamp | None = None
    """Its own stamp, or that of a later message that arrived first."""
    overtaken: bool = False
    """A later message in its chat has been handed on already."""
    handled: anyio.Event = Factory(anyio.Event)


@define
class _Chat:
    waiting: list[Waiting] = Factory(list)
    taken: list[Waiting] = Factory(list)
    """Those that are being handed on."""
    has_task: bool = False


class Inbox:
    """One platform's. It starts closed: messages are stored, and wait."""

    def __init__(
        self,
        platform: ChatPlatform,
        runner: Runner,
        tasks: TaskGroup,
        timed_by: Callable[[Incoming], str | None],
        handle: Callable[[Waiting], Awaitable[None]],
    ) -> None:
        self._platform = platform
        self._runner = runner
        self._tasks = tasks
        self._timed_by = timed_by
        self._handle = handle
        self._chats: dict[str, _Chat] = {}
        self._latest: TTLCache[str, int] = TTLCache(inf, REMEMBERED, runner.clock.now)
        self._passed_over: TTLCache[str, deque[Receipt]] = TTLCache(
            inf, REMEMBERED, runner.clock.now
        )
        self._open = False
        self._held: set[str] = set()
        self._unstored: list[Waiting] = []
        self._storing = False
        self._stored = self._being_stored = anyio.Event()
        """The batch that is gathering, and the one before it."""

    def has_waiting(self, chat: str) -> bool:
        return chat in self._chats or any(w.message.chat == chat for w in self._unstored)

    async def reload(self) -> None:
        """Take up the messages that were stored, and not judged, before a stop."""
        stored = await self._runner.on_disk(self._runner.store.inbox.unjudged, self._platform.name)
        for body in stored.values():
            self._queue(self._arrive(converter.loads(body, Incoming)))

    def pass_over(self, message: Incoming) -> None:
        """Talk that concerns no match costs no commit, unless something earlier turns up."""
        if self._platform.settle:
            passed = self._passed_over.get(message.chat) or deque(maxlen=MOST_PASSED_OVER)
            passed.append(self._receipt(message))
            self._passed_over[message.chat] = passed

    async def receive(self, messages: Sequence[Incoming]) -> None:
        """Messages that arrive together share a commit, so a flood cannot hog the disk."""
        for message in messages:
            self._unstored.append(self._arrive(message))
        stored = self._stored
        if not self._storing:
            self._storing = True
            self._tasks.start_soon(self._keep_storing)
        await stored.wait()

    async def _keep_storing(self) -> None:
        while self._unstored:
            batch = [*self._unstored]
            self._being_stored, self._stored = self._stored, anyio.Event()
            await self._store(batch)
            self._being_stored.set()
        self._storing = False

    async def _store(self, batch: list[Waiting]) -> None:
        bodies = {waiting.receipt: converter.dumps(waiting.message) for waiting in batch}
        runner = self._runner
        store = partial(runner.on_disk, lambda: runner.store.inbox.receive(bodies))
        failed = partial(log.error, "messages wait until this is mended: %s")
        new = {*await BackOff(longest=HEARTBEAT).retry(runner.clock, store, (StoreError,), failed)}
        del self._unstored[: len(batch)]
        for waiting in batch:
            if waiting.receipt in new:
                new.remove(waiting.receipt)
                self._queue(waiting)
            else:
                self._runner.finish_with(waiting.stamp)

    def close(self) -> None:
        self._open = False

    def open(self, but: Collection[str]) -> None:
        self._open, self._held = True, set(but)
        for chat in [*self._chats]:
            self._start(chat)

    async def release(self, chat: str) -> None:
        """Let a held chat go, and wait for what it has now. More may keep coming."""
        self._held.discard(chat)
        if chat in self._chats:
            self._start(chat)
            await self.handled(chat)

    async def handled(self, address: str) -> None:
        chat = self._chats.get(address, _Chat())
        for waiting in [*chat.taken, *chat.waiting]:
            await waiting.handled.wait()

    def _is_open(self, chat: str) -> bool:
        return self._open and chat not in self._held

    def _arrive(self, message: Incoming) -> Waiting:
        if not self._is_open(message.chat):
            message = evolve(message, delayed=True)
        match_id = self._timed_by(message)
        return Waiting(
            message,
            self._receipt(message),
            self._runner.stamp(match_id) if match_id else None,
            due=self._runner.clock.now() + self._platform.settle,
            order=message.order if message.way is Way.TYPED else self._last_in(message.chat),
        )

    def _last_in(self, address: str) -> int:
        waiting = *self._chats.get(address, _Chat()).waiting, *self._unstored
        orders = (each.order for each in waiting if each.message.chat == address)
        return max([self._latest.get(address, 0), *orders])

    def _receipt(self, message: Incoming) -> Receipt:
        return Receipt(self._platform.name, message.chat, message.sent, message.order)

    def _queue(self, waiting: Waiting) -> None:
        self._chats.setdefault(waiting.message.chat, _Chat()).waiting.append(waiting)
        self._start(waiting.message.chat)

    def _start(self, address: str) -> None:
        chat = self._chats[address]
        if not chat.has_task and self._is_open(address):
            chat.has_task = True
            self._tasks.start_soon(self._work, address, chat)

    async def _work(self, address: str, chat: _Chat) -> None:
        clock = self._runner.clock
        while chat.waiting and self._is_open(address):
            if (wait := min(waiting.due for waiting in chat.waiting) - clock.now()) > 0:
                await clock.sleep(wait)
                continue
            # On a slow disk, a message that was sent earlier may be here and not yet stored.
            last = max(waiting.order for waiting in chat.waiting)
            if any(w.message.chat == address and w.order < last for w in self._unstored):
                await (self._stored if self._being_stored.is_set() else self._being_stored).wait()
                continue
            chat.taken = _take_due(chat, clock.now())
            for waiting in chat.taken:
                is_typed = waiting.message.way is Way.TYPED
                waiting.overtaken = is_typed and waiting.order < self._latest.get(address, 0)
                self._latest[address] = max(waiting.order, self._latest.get(address, 0))
                # If this opens a match, what was passed over must not count when it comes again.
                for receipt in self._passed_over.get(address, ()):
                    if is_typed and receipt.order > waiting.order:
                        self._runner.finish_with(None, receipt)
                await self._handle(waiting)
                waiting.handled.set()
        chat.has_task = False
        if not chat.waiting:
            del self._chats[address]


def _take_due(chat: _Chat, now: Millis) -> list[Waiting]:
    """Those that have waited long enough, and any sent before them, in the platform's order."""
    ordered = sorted(chat.waiting, key=lambda waiting: waiting.order)
    # A message that was sent before one that arrived in time was in time too.
    earliest: Stamp | None = None
    for waiting in reversed(ordered):
        if stamp := waiting.stamp:
            same = (
                earliest
                and earliest.match_id == stamp.match_id
                and (earliest.stops, earliest.at) < (stamp.stops, stamp.at)
            )
            waiting.counts_as = earliest = earliest if same else stamp
    count = max(n for n, waiting in enumerate(ordered, start=1) if waiting.due <= now)
    chat.waiting = ordered[count:]
    return ordered[:count]
