"""The platform and its pages, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from attrs import evolve

from adapters.web import server
from adapters.web.address import Options
from adapters.web.files import Files
from adapters.web.front import Front
from adapters.web.hall import Hall
from adapters.web.platform import NAME, WebPlatform
from adapters.web.routes import Routes
from adapters.web.scenes import Backstage
from adapters.web.visit import Visits
from referee.chat.server import Station
from referee.runtime.delivery.pacing import Ration
from storage.web import SqlWeb

COMING_BACK = 1.5
"""Seconds. A player's page tries to connect at least once in so long."""


class Site:
    def __init__(self, store: SqlWeb, options: Options, name: str = NAME) -> None:
        """It takes its port at once, so that its links are known."""
        self._listener = options.address.bind()
        self.address = evolve(options.address, port=self._listener.getsockname()[1])
        self.url = options.url or self.address.url()
        self.platform = WebPlatform(store, name, self.url, options.hosts)
        self._options = options

    def close(self) -> None:
        self._listener.close()

    @asynccontextmanager
    async def open(self, station: Station) -> AsyncIterator[None]:
        platform, runner = self.platform, station.runner
        platform.attach(runner)
        files = Files(platform, runner)
        backstage = Backstage(platform, station.context, files)
        async with anyio.create_task_group() as tasks:
            front = Front(platform, station)
            routes = Routes(self._options, platform, front, files, Ration())
            app = routes.app(Visits(backstage, Hall(backstage, tasks), front), self.url)
            async with server.running(app, self._listener):
                tasks.start_soon(self._start_clocks, station)
                yield
            tasks.cancel_scope.cancel()

    async def _start_clocks(self, station: Station) -> None:
        resumed = station.context.directory.on_platform(self.platform.name)
        if any(station.runner.match(match_id).running for match_id in resumed):
            await anyio.sleep(COMING_BACK)
        self.platform.is_open.set()
