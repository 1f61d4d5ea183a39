"""Many live matches: fills a database, and starts a fresh process to serve it."""

import json
import sys
from pathlib import Path
from time import monotonic

import anyio

from benchmarks.measure import Figure, Trial
from benchmarks.restarted import WINDOW
from benchmarks.table import next_move, table
from referee.ports.scheduler import VirtualClock


async def live(trial: Trial) -> list[Figure]:
    """A fresh process serves 10,000 stored matches, each in its first round, on an in-process
    platform, and then idles. Each match is then sent one move, at 500 a second whether or not
    replies keep up, timed from when it was due to be sent. A tenth of the moves open a 2 s window
    that runs out: a timer's lateness is the time from that prompt to the closing post, less 2 s.
    """
    count, path = trial.size(10_000, least=20), trial.folder / "live.db"
    async with table(path, VirtualClock()) as many:
        timed = [f"t{n}" for n in range(count // 10)]
        ids = await many.open_many(count - len(timed))
        for n, id_ in enumerate(timed):
            many.open(id_, n, guess_time=WINDOW)
        await many.runner.settle()
        await many.play(timed, 1)
        moves = {id_: next_move(many.runner.match(id_)) for id_ in (*ids, *timed)}
    plan = {
        "path": str(path),
        "moves": {id_: (who.account, who.name, text) for id_, (who, text) in moves.items()},
        "timed": timed,
        "profile": trial.profile is not None,
        "began": monotonic(),
    }
    child = await anyio.run_process(
        [sys.executable, "-m", "benchmarks.restarted"],
        input=json.dumps(plan).encode(),
        stderr=None,
        cwd=Path(__file__).parents[1],
    )
    return [Figure(*row) for row in json.loads(child.stdout)]
