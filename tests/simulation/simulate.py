"""Plays one seed's matches through its faults, and checks them."""

import asyncio
import logging
from collections import Counter
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio.to_process
from attrs import frozen

from referee.match.events import Computed, Expired
from storage import open_store
from tests.simulation import checks, virtual
from tests.simulation.history import History
from tests.simulation.people import Party
from tests.simulation.world import World

MATCHES = 20
"""For each seed, all on one server."""
MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None
"""Where SQLite's fsync costs nothing."""


@frozen
class Outcome:
    seed: int
    totals: Counter
    failures: list
    fingerprint: str
    """Of every journal, post and line of the log, with their times."""


def simulate(seed, matches=MATCHES, frailty=1):
    """`frailty` multiplies the chance of a crash at each write and each send."""
    with TemporaryDirectory(dir=MEMORY) as folder, virtual.seeded(seed) as patch:
        path = Path(folder, "matches.db")
        with open_store(path) as store:
            world = virtual.run(lambda: _play(World(seed, path, frailty), matches, store, patch))
            ids = sorted(summary.id for summary, _ in store.matches.summaries())
            histories = [_history(store.matches.read(match_id), world.evidence) for match_id in ids]
    failures = checks.failures(histories, world.evidence)
    if len(histories) != matches:
        failures.append(("once", f"{matches} matches were asked for, and there are {len(ids)}"))
    events = [step.event for history in histories for step in history.steps]
    world.totals.update(
        {
            "matches": len(histories),
            "practice matches": sum(bool(history.final.computer) for history in histories),
            "moves by the computer": sum(isinstance(e, Computed) and bool(e.text) for e in events),
            "posts": sum(map(len, world.evidence.seen.values())),
            "timers run out": sum(isinstance(event, Expired) for event in events),
            "stragglers": sum(getattr(event, "straggler", False) for event in events),
        }
    )
    trace = [h.final.head for h in histories], sorted(world.evidence.seen.items())
    fingerprint = sha256(repr((trace, world.evidence.log)).encode()).hexdigest()
    return Outcome(seed, world.totals, failures, fingerprint)


async def _play(world, matches, store, patch):
    patch.setattr(anyio.to_thread, "run_sync", world.in_thread)
    patch.setattr(anyio.to_process, "run_sync", world.in_process)
    log = logging.getLogger("referee")
    level = log.level
    log.setLevel(logging.DEBUG)
    patch.setattr(log, "handlers", [world])
    patch.setattr(log, "propagate", False)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(world.serve)
        tasks.start_soon(world.storm)
        async with anyio.create_task_group() as parties:
            for number in range(matches):
                parties.start_soon(Party(world, store, number).play)
        world.stormy = False
        await world.calm()
        await asyncio.sleep(120)
        tasks.cancel_scope.cancel()
    log.setLevel(level)
    return world


def _history(record, evidence):
    history = History(record, evidence, virtual.Clock.when)
    seen = (sighting for chat in history.everywhere for sighting in evidence.seen[chat])
    for sighting in sorted(seen, key=lambda sighting: sighting.time):
        if sighting.key.startswith(f"{history.id}-"):
            history.sightings[int(sighting.key.split("-")[1])].append(sighting)
    return history
