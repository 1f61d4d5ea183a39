"""The fresh process of the `live` benchmark. It reads a plan, and writes its figures, as JSON."""

import json
import re
import sys
from contextlib import closing
from cProfile import Profile
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import monotonic, process_time

import anyio
from attrs import astuple

from adapters.cli.tuning import collect_seldom, tune
from benchmarks.measure import Figure, Trial
from benchmarks.wires import Wires
from referee.api.posts import Person
from referee.chat.server import serving
from referee.ports.scheduler import RealClock
from referee.ports.store import Store
from storage import open_store

RATE = 500
"""Moves a second."""
WINDOW, IDLE, PATIENCE = 2, 6, 180
"""Seconds: of a guess window that runs out, of watching it idle, and for the whole run."""


def _watch_clocks(store: Store, wires: Wires) -> set[str]:
    """The matches whose clocks are saved as running, after their rooms were told of the restart."""
    running, commit = set(), store.matches.commit

    def watched(*args):
        refused = commit(*args)
        running.update(c.id for c in args[1] if c.watch.since is not None and c.id in wires.latest)
        return refused

    store.matches.commit = watched
    return running


async def _idle_share() -> float:
    began, used = monotonic(), process_time()
    await anyio.sleep(IDLE)
    return (process_time() - used) / (monotonic() - began)


async def _offer(wires: Wires, moves: dict, timed: set[str]) -> tuple[list[float], list[float]]:
    replies, lateness = [], []

    async def move(room: str, due: float) -> None:
        account, name, text = moves[room]
        replied = await wires.say(room, Person(account, name), text)
        replies.append(replied - due)
        if room in timed:
            lateness.append(await wires.replied(room, wires.next_post(room)) - replied - WINDOW)

    rooms, began = Random(0).sample(list(moves), len(moves)), monotonic()
    async with anyio.create_task_group() as tasks:
        for n, room in enumerate(rooms):
            due = began + n / RATE
            if due > monotonic():
                await anyio.sleep(max(0, due - monotonic()))
            tasks.start_soon(move, room, due)
    return replies, lateness


def _tail(what: str, seconds: list[float]) -> Figure:
    worst = quantiles(seconds, n=100, method="inclusive")[-1]
    detail = f"median {median(seconds) * 1000:,.1f} ms"
    what = f"At {RATE} moves a second: {what}, 99th percentile"
    return Figure(what, worst * 1000, " ms", ("under", 50), detail)


def _peak_megabytes() -> float:
    # Not getrusage, whose peak is inherited from the parent process.
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


async def main(plan: dict) -> list[Figure]:
    collect_seldom()  # as the `referee` command does
    path, moves, wires = Path(plan["path"]), plan["moves"], Wires()
    trial = Trial(path.parent, 1, Profile() if plan["profile"] else None)
    with closing(open_store(path)) as store, anyio.fail_after(PATIENCE), trial.profiled():
        running = _watch_clocks(store, wires)
        async with serving(store, RealClock(), [wires]):
            tune()
            loaded = monotonic() - plan["began"]
            while len(running) < len(moves):  # noqa: ASYNC110 (it is filled by another thread)
                await anyio.sleep(0.02)
            ticking = monotonic() - plan["began"]
            del store.matches.commit
            await _wait_for_quiet()
            idle = await _idle_share()
            replies, lateness = await _offer(wires, moves, set(plan["timed"]))
    trial.print_profile()
    many = f"{len(moves):,} live matches"
    return [
        Figure(f"{many}: from process start until all are loaded", loaded, " s", ("at most", 10)),
        Figure(f"{many}: from process start until all clocks run", ticking, " s"),
        Figure(f"{many}: peak resident memory", _peak_megabytes(), " MB", ("at most", 500)),
        Figure(f"{many}: share of a core when idle", idle * 100, "%", ("under", 2)),
        _tail("time to reply", replies),
        _tail("lateness of a timer", lateness),
    ]


async def _wait_for_quiet() -> None:
    """Private chats are still being caught up after the clocks have started."""
    for _ in range(60):
        used = process_time()
        await anyio.sleep(0.5)
        if process_time() - used < 0.05:
            return


if __name__ == "__main__":
    json.dump([astuple(figure) for figure in anyio.run(main, json.load(sys.stdin))], sys.stdout)
