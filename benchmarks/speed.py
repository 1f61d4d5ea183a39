"""What a durable move costs, beside the least that any durable write can cost."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice

from attrs import asdict, evolve
from telegram.ext import PicklePersistence

from benchmarks.measure import Figure, Side, Trial, cost_ratio, rate_ratio
from benchmarks.table import BLOCK, table
from benchmarks.wires import Wires
from referee.chat.server import serving
from referee.ports.scheduler import RealClock
from storage import open_store

ROUNDS = 41
SLOWER = 0.002
"""The seconds added to each commit, as by a slower disk."""


def _slowed(commit: Callable[..., object], delay: float) -> Callable[..., object]:
    def slow(*args: object) -> object:
        time.sleep(delay)
        return commit(*args)

    return slow if delay else commit


@contextmanager
def _bare_loop(trial: Trial, commits: int, delay: float = 0) -> Iterator[Side]:
    with closing(sqlite3.connect(trial.folder / f"bare{delay}.db")) as db:
        db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (body)")
        row, commit = os.urandom(2048), _slowed(db.commit, delay)

        async def block() -> int:
            for _ in range(commits):
                db.execute("INSERT INTO t VALUES (?)", (row,))
                commit()
            return commits

        yield block


async def single(trial: Trial) -> list[Figure]:
    """One match makes each move as soon as the last one's reply has reached its channel. Each of
    its rounds alternates with as many commits of one 2 KB row to SQLite (WAL, synchronous=FULL).
    """
    async with table(trial.folder / "one.db") as one:
        one.open("m", rounds=ROUNDS)
        await one.runner.settle()
        with _bare_loop(trial, BLOCK) as bare:
            blocks = min(ROUNDS, trial.size(ROUNDS))
            costs = await trial.in_turn(blocks, partial(one.play, ["m"], BLOCK), bare)
    return [cost_ratio("One match: time for a move, against a bare commit", *costs, most=3)]


async def chat(trial: Trial) -> list[Figure]:
    """The same moves as for one match, timed from `Listener.receive` to the reply, so that each
    is also stored on arrival, ordered and routed.
    """
    path, blocks = trial.folder / "chat.db", min(ROUNDS, trial.size(ROUNDS))
    # The match is opened twice: once to be served, and once to find out which moves to send.
    for file, moves in ((path, 0), (trial.folder / "rehearsal.db", blocks * BLOCK)):
        async with table(file) as one:
            one.open("m", rounds=ROUNDS)
            await one.runner.settle()
            script = iter([await one.move("m") for _ in range(moves)])
    wires = Wires()

    async def block() -> int:
        for sender, text in islice(script, BLOCK):
            await wires.say("m", sender, text)
        return BLOCK

    with closing(open_store(path)) as store, _bare_loop(trial, BLOCK) as bare:
        resumed = wires.next_post("m")
        async with serving(store, RealClock(), [wires]):
            await resumed.wait()
            ours, theirs = await trial.in_turn(blocks, block, bare)
    what = "One match: time for a move through the whole chat path"
    return [Figure(what, ours * 1000, " ms", detail=f"{ours / theirs:.1f}× a bare commit")]


async def busy(trial: Trial) -> list[Figure]:
    """1,000 matches each move as soon as they have their reply, in bursts that alternate with the
    bare loop. Then the same again, with a sleep of 2 ms added to every commit on both sides.
    """
    figures = []
    async with table(trial.folder / "busy.db") as many:
        ids = await many.open_many(trial.size(1000))
        commit = many.runner.store.matches.commit
        for delay, least in ((0, 0.5), (SLOWER, 2)):
            many.runner.store.matches.commit = _slowed(commit, delay)
            with _bare_loop(trial, 200, delay) as bare:
                costs = await trial.in_turn(5, partial(many.play, ids, 2), bare)
            what = f"{len(ids):,} busy matches: moves a second, against bare commits"
            what += f", with {delay * 1000:g} ms added to each commit" if delay else ""
            figures.append(rate_ratio(what, *costs, least=least))
    return figures


async def pickle(trial: Trial) -> list[Figure]:
    """The 1,000 busy matches alternate with python-telegram-bot's PicklePersistence, which holds
    the same matches (state and content) as plain chat data, and is flushed after each change to
    one. That side judges nothing and does not sync its file.
    """
    persistence = PicklePersistence(trial.folder / "pickle", on_flush=True)
    async with table(trial.folder / "busy.db") as many:
        ids = await many.open_many(trial.size(1000))

        async def keep(chat_id: int) -> None:
            match = evolve(many.runner.match(ids[chat_id]), past=None)
            await persistence.update_chat_data(chat_id, asdict(match))

        async def flushed_move() -> int:
            await keep(0)
            await persistence.flush()
            return 1

        for chat_id in range(len(ids)):
            await keep(chat_id)
        costs = await trial.in_turn(5, partial(many.play, ids, 2), flushed_move)
    what = f"{len(ids):,} busy matches: moves a second, against PicklePersistence"
    return [rate_ratio(what, *costs, least=100)]
