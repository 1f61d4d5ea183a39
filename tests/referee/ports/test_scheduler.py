import anyio
import pytest

from referee.ports.scheduler import RealClock, Scheduler, VirtualClock


def test_only_the_latest_deadline_of_a_key_counts():
    scheduler = Scheduler()
    for key, when in [("a", 10), ("b", 20), ("c", 5), ("a", 30), ("c", None), ("d", 15)]:
        scheduler.set(key, when)
    assert list(scheduler.take_due(20)) == ["d", "b"]
    assert scheduler.next() == 30


@pytest.mark.anyio
async def test_a_virtual_clock_wakes_a_sleeper_at_its_instant():
    clock, woke = VirtualClock(), []

    async def sleeper():
        await clock.sleep(1000)
        woke.append(clock.now())

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(sleeper)
        for span in (0, 999, 1):
            clock.advance(span)
            await anyio.wait_all_tasks_blocked()
    assert woke == [1000]


@pytest.mark.anyio
async def test_a_real_deadline_that_has_passed_cancels_at_once():
    clock = RealClock()
    with clock.until(clock.now() - 1) as scope:
        await anyio.sleep_forever()
    assert scope.cancelled_caught
