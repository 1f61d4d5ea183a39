"""Keeps an adapter's event socket open."""

import logging
from collections.abc import Awaitable, Callable
from typing import NoReturn

import anyio
from anyio.abc import TaskGroup

from referee.api.posts import SECOND
from referee.ports.backoff import BackOff
from referee.ports.channels import Never, TryLater
from referee.ports.scheduler import RealClock

log = logging.getLogger(__name__)

FIRST_WAIT = SECOND // 4


async def stay_connected(connection: Callable[[TaskGroup], Awaitable[None]]) -> NoReturn:
    """Run one connection after another, until one raises `Never`.

    The tasks that a connection starts outlive it, so a message that it heard is still stored.
    """
    clock, back_off = RealClock(), BackOff(FIRST_WAIT)
    async with anyio.create_task_group() as tasks:
        while True:
            began, failure = clock.now(), None
            try:
                await connection(tasks)
            except TryLater as trouble:
                log.warning("Not connected: %s", failure := trouble)
            except Never as trouble:
                # Raised in here, it would reach the caller wrapped in a group.
                refusal = trouble
                break
            if clock.now() - began > back_off.longest:
                back_off.reset()
            await clock.sleep(back_off.after(failure))
    raise refusal
