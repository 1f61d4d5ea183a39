"""Has the computer make up its mind, in a worker.

Nothing here is stored. After a crash the same position gives the same mind, and so the same plan.
"""

import logging
from collections.abc import Callable

import anyio
from anyio.abc import TaskGroup
from attrs import frozen

from referee.api.computer import Intent, Mind
from referee.api.posts import Millis
from referee.errors import place_of
from referee.match.events import Computed
from referee.match.model import Match
from referee.runtime.workers import Queue, Workers

log = logging.getLogger(__name__)


@frozen
class Plan:
    mind: Mind
    intent: Intent
    made: Millis
    """The match time at which it was ready. A slow search is not backdated."""

    def alarm(self, match: Match) -> tuple[Millis, Computed] | None:
        """None once the computer sees something else."""
        if match.mind != self.mind:
            return None
        at = max(self.intent.at + match.lag, self.made) if match.running else 0
        return max(at, match.clock), Computed(self.intent.text)


class Planner:
    """One mind at a time, in the order that their matches asked, so it takes one core at most."""

    def __init__(
        self,
        tasks: TaskGroup,
        workers: Workers,
        decided: Callable[[str, Mind, Intent], None],
        failed: Callable[[str], None],
    ) -> None:
        self._tasks = tasks
        self._workers = workers
        self._decided = decided
        self._failed = failed
        self._minds: dict[str, Mind] = {}
        self._queue: dict[str, Mind] = {}
        self._done: anyio.Event | None = None

    @property
    def is_idle(self) -> bool:
        return self._done is None

    async def idle(self) -> None:
        if self._done:
            await self._done.wait()

    def show(self, match_id: str, mind: Mind | None) -> None:
        if mind is None:
            self._minds.pop(match_id, None)
            self._queue.pop(match_id, None)
        elif mind != self._minds.get(match_id):
            self._minds[match_id] = self._queue[match_id] = mind
            if self._done is None:
                self._done = anyio.Event()
                self._tasks.start_soon(self._think, self._done)

    async def _think(self, done: anyio.Event) -> None:
        while self._queue:
            match_id = next(iter(self._queue))
            mind = self._queue.pop(match_id)
            try:
                intent = await self._workers.run(Queue.MATCHES, "", mind.decide, apart=True)
            except Exception as error:
                log.error("the computer failed in match %s: %s", match_id, place_of(error))
                if self._minds.get(match_id) == mind:
                    self._failed(match_id)
            else:
                if intent and self._minds.get(match_id) == mind:
                    self._decided(match_id, mind, intent)
        self._done = None
        done.set()
