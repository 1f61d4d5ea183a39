"""A crowd at one match. Run as a module, this is the crowd, in a process of its own."""

import asyncio
import json
import random
import resource
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from functools import cache
from statistics import median, quantiles

from websockets.asyncio.client import connect

from benchmarks.measure import Figure, Trial, cost_ratio
from tests.command import Referee
from tests.pages import Visitor, stop_reading

MOVES, GAP = 200, 0.3
"""With the crowd, and as many without. The gaps are random, so some come while it is served."""
IDLERS = 20
SETTINGS = "rounds=12", "guard=0", "number_time=3600", "guess_time=3600", "early_end=no"


async def crowd(trial: Trial) -> list[Figure]:
    return await asyncio.to_thread(_measure, trial)


def _measure(trial: Trial) -> list[Figure]:
    size, pack = trial.size(1000), trial.folder / "sums.csv"
    pack.write_text("x,y,formula\n" + "".join(f"50,{n},X+Y+{n}\n" for n in range(1, 15)))
    command = f"play mystery-sign --pack {pack} --web 0 --set {' --set '.join(SETTINGS)}"
    with Referee(trial.folder / "crowd.db").live(command) as live, Visitor() as visitor:
        links = live.until(type="links")
        players = Players([*map(visitor.open, links["players"].values())])
        visitor.open(links["host"]).press("Start").socket.close()
        alone = players.play(MOVES // 2)
        with ExitStack() as stack:
            idlers = [stack.enter_context(stop_reading(links["watch"])) for _ in range(IDLERS)]
            watching = [sys.executable, "-m", "benchmarks.crowd", links["watch"], str(size)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(watching, **pipes))
            process.stdout.readline()
            watched = players.play(MOVES)
            time.sleep(2)
            sightings = json.loads(process.communicate()[0])
            dropped = sum(map(_is_closed, idlers))
        time.sleep(2)
        alone += players.play(MOVES // 2)

    delays = [
        next(when for when, latest in seen if latest >= order) - sent
        for seen in sightings
        for sent, _, order in watched
    ]
    ours, theirs = ([answered - sent for sent, answered, _ in half] for half in (watched, alone))
    what, detail = f"With {size:,} spectators:", f"median {median(delays):.2f} s"
    late = quantiles(delays, n=100)[-1]
    return [
        Figure(f"{what} one sees a move, 99th percentile", late, " s", ("at most", 0.5), detail),
        cost_ratio(f"{what} a player's reply, median", median(ours), median(theirs), 2),
        cost_ratio(f"{what} a player's reply, 95th percentile", _p95(ours), _p95(theirs), 2),
        Figure(f"Dropped, of {IDLERS} who stopped reading", dropped, "", ("at least", IDLERS)),
    ]


def _p95(times):
    return quantiles(times, n=20)[-1]


def _is_closed(idler):
    idler.settimeout(1)
    with suppress(TimeoutError):
        with suppress(ConnectionError):
            while idler.recv(2**16):
                pass
        return True
    return False


class Players:
    """They give numbers and pass, round after round."""

    def __init__(self, pages):
        self._pages, self._random, self._latest = pages, random.Random(1), 0

    def play(self, moves):
        """When each was sent and answered, and the order of its answer."""
        return [self._move() for _ in range(moves)]

    def _move(self):
        time.sleep(self._random.expovariate(1 / GAP))
        for page in self._pages:
            page.reaches("running").until(lambda page=page: _last_post(page) >= self._latest)
        page, text = next((p, text) for p in self._pages if (text := self._next_from(p)))
        before, sent = _last_post(page), time.monotonic()
        page.send(text)
        page.until(lambda: _last_post(page) > before)
        self._latest = _last_post(page)
        return sent, time.monotonic(), self._latest

    def _next_from(self, page):
        if "Pass" in page.buttons or "Ready" in page.buttons:
            return "pass" if "Pass" in page.buttons else "!ready"
        return 'class="mine"' in page.regions["timers"] and str(self._random.randint(51, 99))


def _last_post(page):
    return next((order for order, line in reversed(page.lines) if 'class="post' in line), 0)


async def _watch(link, size):
    """Prints a line once all are in. At the end of its input, it prints what each saw and when."""
    base, key = link.split("#")
    door = asyncio.Semaphore(50)

    @cache
    def latest(lines):
        return max((order for order, _ in json.loads(lines + "}")["lines"]), default=0)

    async def enter():
        async with door:
            socket = await connect(f"ws{base[4:]}socket", proxy=None, ping_interval=None)
            await socket.send(key)
            await socket.recv()
        return socket

    async def follow(socket, seen):
        async for frame in socket:
            seen.append((time.monotonic(), latest(frame.rpartition(', "now"')[0])))

    sockets = await asyncio.gather(*(enter() for _ in range(size)))
    sightings = [[] for _ in sockets]
    tasks = [*map(asyncio.create_task, map(follow, sockets, sightings))]
    print(flush=True)
    await asyncio.to_thread(sys.stdin.read)
    assert not any(task.done() for task in tasks), "a spectator who was reading was dropped"
    print(json.dumps(sightings))


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, resource.getrlimit(resource.RLIMIT_NOFILE)[1:] * 2)
    asyncio.run(_watch(sys.argv[1], int(sys.argv[2])))
