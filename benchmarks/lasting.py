"""Whether a server that runs for long keeps growing, in memory or on disk."""

import gc
import mmap
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, closing
from itertools import count
from pathlib import Path
from random import Random
from unittest.mock import patch

import anyio
from anyio import to_process, to_thread
from anyio.lowlevel import cancel_shielded_checkpoint, checkpoint_if_cancelled

from benchmarks import loads
from benchmarks.measure import Figure, Trial
from referee.chat.server import serving
from referee.games.mystery_sign import library
from referee.games.mystery_sign.settings import Settings
from storage import open_store
from tests.fakes.memory import MemoryChat, Time

DAYS, SITTINGS, HOUR = 30, 6, 3600
"""There are this many sittings a day, and all that is said in one is said at once."""
TALKERS, ASKERS = 1000, 10
"""In each sitting: the people who talk where there is no match, and those who say a command.

They are enough to fill the directory's store of handles, and turn it over, in the first half.
"""
LEVEL = 1.05
"""What counts as level, allowing for noise."""
MOST_STORED = 1.2
SETS = 4


async def lasting(trial: Trial) -> list[Figure]:
    """A fresh process serves an in-process platform on a virtual clock, with the workers' jobs done
    in line. Over 30 days, 10,000 matches are set up, started and resigned while others talk and say
    commands, with every room and person a new one. The peak of the second half is set against that
    of the first. Then the pages in use are counted around a match with 20 photos.
    """
    month = await to_process.run_sync(anyio.run, _month, trial.folder, trial.size(10_000))
    return [*month, *[f for zipped in (False, True) for f in await _photos(trial.folder, zipped)]]


async def _in_line(work: Callable[..., object], *arguments: object, **options: object) -> object:
    """With no threads, the virtual clock can tell when the tasks are done."""
    await checkpoint_if_cancelled()
    await cancel_shielded_checkpoint()
    return work(*arguments)


@asynccontextmanager
async def _served(path: Path) -> AsyncIterator[tuple[MemoryChat, Callable[[str], int]]]:
    """The platform, and a way to ask the database for a number."""
    chat = MemoryChat("telegram", Time(), remembers=False)
    rounds = library.draw(Settings(rounds=1), Random(0))
    with (
        patch.object(to_thread, "run_sync", _in_line),
        patch.object(to_process, "run_sync", _in_line),
        # Drawing is slow. With a key of its own, each setup is still stored and loaded apart.
        patch.object(library, "draw", lambda *_: rounds),
        open_store(path) as store,
        closing(sqlite3.connect(path)) as db,
    ):
        async with serving(store, chat.clock, [chat], linger=0):
            await chat.clock.run_for(0)
            yield chat, lambda query: db.execute(query).fetchone()[0]


async def _month(folder: Path, matches: int) -> list[Figure]:
    async def say(line: str, rooms: Iterable[int]) -> None:
        await chat.listener.receive([chat.write(line.format(n=n), f"room{n}") for n in rooms])
        await chat.clock.run_for(4)

    sittings, numbers, megabytes, receipts = DAYS * SITTINGS, count(), [], []
    won = 0
    async with _served(folder / "month.db") as (chat, number):
        for sitting in range(sittings):
            due = matches * (sitting + 1) // sittings - matches * sitting // sittings
            rooms, idle = ([next(numbers) for _ in range(size)] for size in (due, TALKERS))
            await say("host{n}: !new mystery-sign <@ann{n}> <@bob{n}> rounds=1", rooms)
            await say("host{n}: !start", rooms)
            await say("bob{n}: !resign", rooms)
            await say("eve{n}: is anyone here?", idle)
            await say("eve{n}: !status", idle[: ASKERS // 2])
            await say("eve{n}> !matches", idle[: ASKERS // 2])
            await chat.clock.run_for(24 * HOUR / SITTINGS)
            won += sum("wins the match" in chat.text(f"room{n}") for n in rooms)
            # What the platform remembers is not the server's.
            chat.sent.clear()
            chat.said.clear()
            if sitting % SITTINGS == 0:
                gc.collect()
            megabytes.append(_resident())
            receipts.append(number("SELECT count(*) FROM inbox"))
    assert won == matches, won
    over = f"Over {matches:,} finished matches and {DAYS} days"
    return [
        _levelling(f"{over}: resident memory", megabytes, " MB"),
        _levelling(f"{over}: receipts", receipts, " rows"),
    ]


def _resident() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def _levelling(what: str, samples: list[float], unit: str) -> Figure:
    first, second = max(samples[: len(samples) // 2]), max(samples[len(samples) // 2 :])
    detail = f"{second:,.0f}{unit} against {first:,.0f}"
    what += ", second half against first"
    return Figure(what, second / first, "×", ("at most", LEVEL), detail)


async def _photos(folder: Path, zipped: bool) -> list[Figure]:
    def used() -> int:
        pages = number("PRAGMA page_count") - number("PRAGMA freelist_count")
        return pages * number("PRAGMA page_size")

    album, half_a_minute = loads.album(), "30"
    files = {"album.csv": loads.puzzles([*album]), **album}
    async with _served(folder / f"photos-{zipped}.db") as (chat, number):
        empty = used()
        for name, data in ({"album.zip": loads.zipped(album)} if zipped else files).items():
            answer = await chat.upload("host", {name: data})
        assert "pack=album" in answer, answer
        kept = used()
        await chat.do("host: !new biggest-brain <@ann> <@bob> pack=album")
        # A rematch is on bundled content, so it is given the pack again.
        for ending in "ann: !rematch; host: !set pack=album", half_a_minute:
            for n in range(SETS):
                await chat.do(f"{half_a_minute}; host: !set wait_time={n}")
            await chat.do(f"host: !start; 20; bob: !resign; {ending}")
        said = chat.text()
        assert (said.count("Riddle A"), said.count("wins the match")) == (2, 2), said
        assert "not accepted" not in said, said
        assert loads.TOO_OFTEN not in said, said
        size = sum(map(len, album.values()))
        alone, in_all = (used() - kept) / size, (used() - empty) / size
    what = f"A match with 20 photos {'in a zip' if zipped else 'sent one by one'}, "
    what += f"`!set` {2 * SETS + 1} times and rematched: bytes stored against theirs"
    if zipped:
        detail = f"{in_all:.2f}× with the zip itself, which is kept until `!forget`"
        return [Figure(what, alone, "×", ("at most", MOST_STORED), detail)]
    return [Figure(what, in_all, "×", ("at most", MOST_STORED), "the pack's own copy included")]
