"""`/health` and `/metrics`. Neither says anything about a match or a person."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.process_collector import ProcessCollector
from prometheus_client.registry import Collector

from adapters.cli.monitor import Monitor
from referee.errors import RefereeError

log = logging.getLogger(__name__)


class _Figures(Collector):
    def __init__(self, monitor: Monitor) -> None:
        self._monitor = monitor

    def collect(self) -> Iterator[Metric]:
        stations = self._monitor.stations
        yield GaugeMetricFamily("referee_standby", "1 while it waits", self._monitor.standby)
        connected = GaugeMetricFamily("referee_connected", "1 if it is heard", labels=["platform"])
        for station in stations:
            connected.add_metric([station.platform.title.lower()], station.is_online)
        yield connected
        if stations:
            runner = stations[0].runner
            for name, about, level in runner.levels():
                yield GaugeMetricFamily(f"referee_{name}", about, level)
            for name, about in _COUNTS.items():
                yield CounterMetricFamily(f"referee_{name}", about, runner.counts[name])


_COUNTS = {
    "events": "Journal entries written",
    "commits": "Transactions committed",
    "commit_seconds": "Time spent committing",
    "posts_given_up": "Posts that could never be sent",
    "commit_failures": "Commits that failed and were tried again",
}


@asynccontextmanager
async def serving(monitor: Monitor, host: str, port: int) -> AsyncIterator[None]:
    registry = CollectorRegistry()
    registry.register(_Figures(monitor))
    ProcessCollector(registry=registry)

    async def health(request: web.Request) -> web.Response:
        state = "standby" if monitor.standby else "serving" if monitor.is_well else "unwell"
        return web.Response(
            text=f"{state}\n{monitor.remarks}", status=200 if monitor.is_well else 503
        )

    async def metrics(request: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(registry), headers=headers)

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    server = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await server.setup()
    try:
        try:
            await web.TCPSite(server, host, port).start()
        except OSError as error:
            raise RefereeError(f"REFEREE_METRICS cannot be used: {error.strerror}.") from None
        log.info("metrics are at http://%s:%d/metrics", *server.addresses[0][:2])
        yield
    finally:
        await server.cleanup()
