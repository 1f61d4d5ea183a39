"""Which pages are open. A scene has a stage while someone is looking at it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

import anyio
from anyio.abc import TaskGroup

from adapters.web.links import room_of
from adapters.web.scenes import BELONGINGS, Backstage, Scene
from adapters.web.stage import Farewell, Lull, Stage, Viewer
from referee.chat import faces
from referee.errors import first_of, place_of
from referee.runtime.runner import Update
from referee.season.model import Season
from storage.web import Link

log = logging.getLogger(__name__)

MOST_PAGES = 8
"""Of one person's link."""
MOST_SPECTATORS, MOST_IN_ALL = 2000, 4000
LINGER = 10
"""Seconds for which an empty stage is kept, so that coming and going does not rebuild it."""


class Hall:
    def __init__(self, backstage: Backstage, tasks: TaskGroup) -> None:
        self.lull = Lull()
        self._backstage = backstage
        self._tasks = tasks
        self._stages: dict[str, tuple[Stage, anyio.CancelScope]] = {}
        self._spectators = 0
        backstage.platform.on_lines = lambda chat: self.stir(room_of(chat), chat)
        backstage.platform.links.on_kept = self._follow_link
        backstage.context.runner.subscribe(self._follow_match)
        backstage.context.seasons.subscribe(self._follow_season)

    def stir(self, room: str, *stale: str) -> None:
        if room in self._stages:
            self._stages[room][0].stir(*stale)

    @contextmanager
    def entered(self, link: Link) -> Iterator[Viewer]:
        """One who cannot come in is a viewer who has been dropped."""
        if link.room not in self._stages or self._stages[link.room][1].cancel_called:
            scene = Scene.behind(link, self._backstage)
            stage, scope = (
                Stage(scene, self._backstage.context.runner, self.lull),
                anyio.CancelScope(),
            )
            self._stages[link.room] = stage, scope
            self._tasks.start_soon(self._run, stage, scope)
        stage, scope = self._stages[link.room]
        scope.deadline = inf
        viewer, watches = stage.enter(link), not link.account
        self._spectators += watches
        if watches and (len(stage.crowd) > MOST_SPECTATORS or self._spectators > MOST_IN_ALL):
            viewer.drop(Farewell.FULL)
        for old in [each for each in stage.people if each.link == link][:-MOST_PAGES]:
            old.drop(Farewell.ELSEWHERE)
        try:
            yield viewer
        finally:
            self._spectators -= watches
            stage.leave(viewer)
            if not (stage.people or stage.crowd):
                scope.deadline = anyio.current_time() + LINGER

    async def _run(self, stage: Stage, scope: anyio.CancelScope) -> None:
        try:
            with scope:
                await stage.run()
        except Exception as error:
            log.error("fault in a page: %s", place_of(first_of(error)))
            for viewer in stage.viewers:
                viewer.drop(Farewell.TRY_AGAIN)
        if self._stages.get(stage.scene.room, (None,))[0] is stage:
            del self._stages[stage.scene.room]

    def _follow_link(self, link: Link) -> None:
        for viewer in self._stages[link.room][0].viewers if link.room in self._stages else ():
            if viewer.link.key == link.key:
                viewer.link = link
            elif viewer.link.account == link.account:
                viewer.drop(Farewell.NO_SUCH_LINK)
        self.stir(link.room, BELONGINGS)

    def _follow_match(self, update: Update) -> None:
        self.stir(update.match.id)
        self.stir(update.match.venue.room)

    def _follow_season(self, before: Season, after: Season) -> None:
        if after.id in self._stages and faces.may_differ(before, after):
            self.stir(after.id, after.id)
