"""Keeps the pages of one scene up to date, the players' first.

No page has a queue. Each is sent the difference between the view that it has and the latest, so one
that falls behind costs nothing, and a crowd that keeps up shares one frame.
"""

import json
from collections.abc import AsyncIterator
from enum import IntEnum
from itertools import count, islice
from typing import NoReturn

import anyio
from attrs import Factory, define, field

from adapters.web import assets
from adapters.web.regions import Regions
from adapters.web.scenes import Lines, Scene
from referee.runtime.runner import Runner
from storage.web import Link

PULSE = 5
"""Seconds between frames at most. They set the page's clock, and show that it is connected."""
BLINK = 0.3
"""A clock that is held for less is not shown to be."""
GLANCE = 0.1
GATHER = 0.04
"""The crowd waits so long, so that a move and its verdict share a frame."""
SLICE = 8
"""Spectators who are served between two chances for other work."""
ANSWER, PATIENCE = 0.03, 0.2
"""How long an answer takes, and how long a crowd stands aside at most."""
_NUMBERS = count(1)


class Farewell(IntEnum):
    """Why a socket is closed. The page knows these numbers."""

    TRY_AGAIN = 1013
    NO_SUCH_LINK = 4404
    ELSEWHERE = 4409
    """The link is open in too many pages, of which this was the oldest."""
    FULL = 4429


@define(eq=False)
class View:
    regions: Regions
    lines: Lines
    beat: int
    number: int = Factory(lambda: next(_NUMBERS))
    _frames: dict[int, str] = field(factory=dict, init=False)

    def frame(self, since: "View | None") -> str:
        """JSON, less its closing brace."""
        if (known := since.number if since else 0) not in self._frames:
            had, old = (since.regions, {*since.lines}) if since else ({}, set())
            changed = {k: self.regions.get(k, "") for k in had | self.regions}
            frame = {
                "regions": {k: html for k, html in changed.items() if html != had.get(k, "")},
                "lines": [line for line in self.lines if line not in old],
                "edition": assets.edition(),
            }
            self._frames[known] = json.dumps(frame)[:-1]
        return self._frames[known]


class Viewer:
    def __init__(self, link: Link, stage: "Stage") -> None:
        self.link, self.stage = link, stage
        self.farewell: Farewell | None = None
        self._latest: View | None = None
        self._wake = anyio.Event()

    def show(self, view: View) -> None:
        if view is not self._latest:
            self._latest = view
            self._wake.set()

    def drop(self, why: Farewell) -> None:
        self.farewell = why
        self._wake.set()

    async def frames(self) -> AsyncIterator[str]:
        sent = None
        while True:
            await self._wake.wait()
            self._wake = anyio.Event()
            if self.farewell or not (view := self._latest):
                return
            yield f"{view.frame(sent)}, {self.stage.clock()}}}"
            sent = view


class Lull:
    """Crowds stand aside while any player waits for an answer, though not for long."""

    def __init__(self) -> None:
        self._until = 0.0

    def end(self) -> None:
        self._until = anyio.current_time() + ANSWER

    async def wait(self, since: float) -> None:
        await anyio.sleep_until(min(self._until, since + PATIENCE))


class Stage:
    def __init__(self, scene: Scene, runner: Runner, lull: Lull) -> None:
        self.scene = scene
        self.people: dict[Viewer, None] = {}
        self.crowd: dict[Viewer, None] = {}
        self.is_set = anyio.Event()
        self._runner, self._lull = runner, lull
        self._views: dict[str, View] = {}
        """By account. The crowd's has none."""
        self._stirred, self._crowd_stirred = anyio.Event(), anyio.Event()
        self._held_since: float | None = None
        self._is_held = False
        self._beat, self._last_beat = 0, anyio.current_time()

    @property
    def viewers(self) -> list[Viewer]:
        return [*self.people, *self.crowd]

    def stir(self, *stale: str) -> None:
        self.scene.stale.update(stale)
        self._stirred.set()

    def clock(self) -> str:
        """JSON, less its braces."""
        now = self._runner.time_of(self.scene.match) if self.scene.match else 0
        return f'"now": {now}, "held": {json.dumps(self._is_held)}'

    def enter(self, link: Link) -> Viewer:
        viewer = Viewer(link, self)
        is_current = not link.account and bool(self.crowd) and "" in self._views
        (self.people if link.account else self.crowd)[viewer] = None
        if is_current:
            viewer.show(self._views[""])
        else:
            self._views.pop(link.account, None)
            self.stir()
        return viewer

    def leave(self, viewer: Viewer) -> None:
        del (self.people if viewer.link.account else self.crowd)[viewer]

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._serve_crowd)
            while True:
                await self._next_change()
                await self.scene.refresh()
                self.is_set.set()
                self._keep_time()
                for viewer in self.people:
                    viewer.show(self._view(viewer.link))
                for viewer in islice(reversed(self.crowd), 1):
                    if self._views.get("") is not self._view(viewer.link):
                        self._crowd_stirred.set()

    async def _next_change(self) -> None:
        with anyio.move_on_after(GLANCE if self._held_since or self.scene.is_posting else 1):
            await self._stirred.wait()
        with anyio.move_on_after(GLANCE):  # A post and its position then share a frame.
            while self._stirred.is_set() and self.scene.is_posting:  # noqa: ASYNC110
                await anyio.sleep(0.002)
        self._stirred = anyio.Event()

    def _keep_time(self) -> None:
        match, runner, now = self.scene.match, self._runner, anyio.current_time()
        is_waiting = (
            match
            and match.running
            and (match.id not in runner or runner.is_held(match.id) or runner.is_stuck)
        )
        self._held_since = (self._held_since or now) if is_waiting else None
        is_held = now - (self._held_since or now) > BLINK
        if is_held != self._is_held or now - self._last_beat > PULSE:
            self._is_held, self._beat, self._last_beat = is_held, self._beat + 1, now

    def _view(self, link: Link) -> View:
        now = self.scene.regions(link), self.scene.lines(link), self._beat
        old = self._views.get(link.account)
        if not old or (old.regions, old.lines, old.beat) != now:
            self._views[link.account] = View(*now)
        return self._views[link.account]

    async def _serve_crowd(self) -> NoReturn:
        while True:
            await self._crowd_stirred.wait()
            await anyio.sleep(GATHER)
            self._crowd_stirred, began, crowd = anyio.Event(), anyio.current_time(), [*self.crowd]
            for first in range(0, len(crowd), SLICE):
                await self._lull.wait(since=began)
                for viewer in crowd[first : first + SLICE] if "" in self._views else ():
                    viewer.show(self._views[""])
