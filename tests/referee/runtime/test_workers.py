"""With real processes."""

import os
import signal
from functools import partial
from operator import truediv

import anyio
import pytest

from referee.errors import Fault, place_of
from referee.runtime.workers import MOST_MEMORY, Overworked, Queue, Workers, _in_process

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("anyio_backend", ["asyncio"])]


async def test_people_take_turns_and_a_running_match_goes_first():
    workers, order = Workers(shared=True), []

    async def work(owner):
        async with workers.turn(Queue.PICTURES, owner, urgent=owner == "final"):
            order.append(owner)

    async with anyio.create_task_group() as tasks, workers.turn(Queue.PICTURES, "eve"):
        for owner in "eve", "eve", "ann", "bob", "ann", "final":
            tasks.start_soon(work, owner)
            await anyio.wait_all_tasks_blocked()
        with anyio.move_on_after(0):
            await work("gives up")
    assert order == ["final", "ann", "bob", "eve", "ann", "eve"]


async def test_work_is_capped_in_memory_and_its_faults_keep_their_place():
    run = partial(Workers(shared=True).run, Queue.PREPARATION, "eve")
    assert await run(os.getpid) != os.getpid()
    with pytest.raises(Overworked):
        await run(partial(bytearray, MOST_MEMORY))
    with pytest.raises(Fault) as caught:
        await run(partial(truediv, 1, 0))
    assert place_of(caught.value).startswith("ZeroDivisionError at ")


async def test_work_past_its_time_is_killed():
    class Brief:
        value = 1

    with pytest.raises(Overworked):
        await _in_process(Brief, signal.pause)
