"""Keeps an adapter's event socket open."""

import logging
from collections.abc import Awaitable, Callable
from typing import NoReturn

import anyio
from anyio.abc import TaskGroup

from referee.api.posts import SECOND
from referee.ports.channels import Never, TryLater

log = logging.getLogger(__name__)

FIRST_WAIT, LONGEST_WAIT = 0.25, 8.0


async def stay_connected(connection: Callable[[TaskGroup], Awaitable[None]]) -> NoReturn:
    """Run one connection after another, until one raises `Never`.

    The tasks that a connection starts outlive it, so a message that it heard is still stored.
    """
    wait = FIRST_WAIT
    async with anyio.create_task_group() as tasks:
        while True:
            began, asked = anyio.current_time(), 0.0
            try:
                await connection(tasks)
            except TryLater as trouble:
                log.warning("Not connected: %s", trouble)
                asked = trouble.after / SECOND
            except Never as trouble:
                # Raised in here, it would reach the caller wrapped in a group.
                refusal = trouble
                break
            if anyio.current_time() - began > LONGEST_WAIT:
                wait = FIRST_WAIT
            await anyio.sleep(max(wait, asked))
            wait = min(2 * wait, LONGEST_WAIT)
    raise refusal
