"""Nothing stays for ever: finished matches leave memory, silent ones end, and receipts go."""

import logging
from contextlib import suppress
from typing import NoReturn

from anyio.abc import TaskGroup

from referee.api.posts import SECOND, Millis
from referee.chat.directory import Directory
from referee.match.events import Superseded
from referee.ports.store import StoreError
from referee.runtime.runner import Runner, Update

log = logging.getLogger(__name__)

LINGER: Millis = 30 * SECOND
"""A finished match stays loaded for late messages, and for the commands that follow a finish."""
HOUR: Millis = 60 * 60 * SECOND
UNPLAYED, SILENT = 30 * 24 * HOUR, 180 * 24 * HOUR
"""After these silences, a practice or a match that never started ends, and then any match."""


class Finished:
    def __init__(self, runner: Runner, tasks: TaskGroup) -> None:
        self._runner = runner
        self._tasks = tasks
        self._leaving: set[str] = set()

    def follow(self, update: Update) -> None:
        if update.is_live and update.match.finished and update.match.id not in self._leaving:
            self._leaving.add(update.match.id)
            self._tasks.start_soon(self._let_go, update.match.id)

    async def _let_go(self, match_id: str) -> None:
        """Again and again, since a command may take it up before its last posts are out."""
        runner = self._runner
        while match_id in runner and runner.match(match_id).finished:
            await runner.clock.sleep(LINGER)
            if match_id in runner and runner.match(match_id).finished:
                runner.unload(match_id)
                await runner.flush()
        self._leaving.remove(match_id)


async def keep_sweeping(
    runner: Runner, directory: Directory, platform: str, started: Millis
) -> NoReturn:
    """On each hour since the server started, so that reconnecting does not put it off."""
    while True:
        await runner.clock.sleep(HOUR - (runner.clock.now() - started) % HOUR)
        now = runner.clock.wall()
        for match in map(runner.match, directory.on_platform(platform)):
            lifetime = SILENT if match.is_contest else UNPLAYED
            if not match.finished and now - match.last_heard > lifetime:
                log.info("match %s is abandoned", match.id)
                runner.submit(match.id, Superseded())
        with suppress(StoreError):
            await runner.on_disk(runner.store.inbox.sweep, platform)
