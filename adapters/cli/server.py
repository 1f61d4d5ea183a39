"""`referee serve`."""

import logging
from argparse import Namespace
from contextlib import AsyncExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

import anyio

from adapters.cli import config, logs, platforms
from adapters.cli.monitor import Monitor
from adapters.cli.tuning import tune
from adapters.console.session import signalled
from referee.chat.server import serving
from referee.errors import RefereeError, first_of, place_of
from referee.ports.backoff import BackOff
from referee.ports.channels import ChatPlatform, Never, Trouble
from referee.ports.scheduler import RealClock
from referee.ports.store import Deposed, Served, Store, StoreError
from storage import open_store
from storage.store import SqlStore

if TYPE_CHECKING:
    from adapters.web.site import Site

log = logging.getLogger(__name__)

GLANCE = 0.5
"""Seconds between a standby's looks at the lease, and the active server's."""


def serve(args: Namespace) -> None:
    platforms.configured(settings := config.current())
    platforms.web_options(settings)
    logs.configure(platforms.tokens(settings))
    try:
        anyio.run(_serve, settings, args.db)
    except* Never as errors:
        raise RefereeError(str(first_of(errors))) from None
    except* (RefereeError, KeyboardInterrupt):
        raise
    except* Exception as errors:
        raise RefereeError(f"Stopped by a fault: {place_of(first_of(errors))}") from None
    log.info("stopped")


async def _serve(settings: config.Settings, db: str | None) -> None:
    monitor, stop, metrics = Monitor(), anyio.Event(), settings.get("REFEREE_METRICS", "")
    async with monitor.listening(metrics), anyio.create_task_group() as tasks:
        tasks.start_soon(monitor.show_life, db)
        tasks.start_soon(_stop_on_signal, stop, monitor, tasks.cancel_scope)
        store = await anyio.to_thread.run_sync(open_store, db)
        while True:
            try:
                with store:
                    await _hold_office(store, settings, monitor, stop)
            except* Deposed as errors:
                log.warning("%s", first_of(errors))
            monitor.stations, monitor.standby = (), False
            if stop.is_set():
                return tasks.cancel_scope.cancel()
            store = await _reopen(db)


async def _stop_on_signal(stop: anyio.Event, monitor: Monitor, scope: anyio.CancelScope) -> None:
    """A server with matches is asked rather than cancelled, so that its last posts go out."""
    await signalled()
    stop.set()
    if not monitor.stations:
        scope.cancel()


async def _hold_office(
    store: SqlStore, settings: config.Settings, monitor: Monitor, stop: anyio.Event
) -> None:
    """Serve, after standing by if need be, until stopped or deposed."""
    hosts = settings.get(config.HOSTS, "").replace(",", " ").split()
    async with AsyncExitStack() as stack:
        chats = [
            await stack.enter_async_context(platforms.opened(name, settings))
            for name in platforms.among(settings)
        ]
        for platform in chats:
            await _connect(platform)
        for platform in chats:
            await _stand_by(store, platform.name, monitor)
        site = await _site(store, settings, monitor, stack)
        web = site.platform if site else None
        monitor.stations = await stack.enter_async_context(
            serving(store, RealClock(), [*chats, web] if web else chats, hosts, gallery=web)
        )
        if site:
            await stack.enter_async_context(site.open(monitor.stations[-1]))
        tune()
        while not stop.is_set():
            store.check_lease()
            with anyio.move_on_after(GLANCE if store.allows_standby else None):
                await stop.wait()


async def _site(
    store: SqlStore, settings: config.Settings, monitor: Monitor, stack: AsyncExitStack
) -> "Site | None":
    """A standby leaves the port to the active server."""
    if not (options := platforms.web_options(settings)):
        return None
    from adapters.web.platform import NAME
    from adapters.web.site import Site

    await _stand_by(store, NAME, monitor)
    site = stack.enter_context(closing(Site(store.web, options)))
    await _connect(site.platform)
    return site


async def _stand_by(store: Store, platform: str, monitor: Monitor) -> None:
    while True:
        try:
            await anyio.to_thread.run_sync(store.serve, platform)
        except Served as error:
            if not store.allows_standby:
                raise RefereeError(f"{error} Stop that one first.") from None
            if not monitor.standby:
                log.info("standing by. %s", error)
            monitor.standby = True
            await anyio.sleep(GLANCE)
        else:
            monitor.standby = False
            return


async def _reopen(db: str | None) -> SqlStore:
    await anyio.sleep(2 * GLANCE)  # so that a standby gets there first
    attempt = partial(anyio.to_thread.run_sync, open_store, db)
    failed = partial(log.warning, "%s")
    return await BackOff(longest=2000).retry(RealClock(), attempt, (StoreError, Deposed), failed)


async def _connect(platform: ChatPlatform) -> None:
    """A wrong token stops the server. A platform that is down does not stop the others."""
    try:
        log.info("%s: %s", platform.title, await platform.connect())
    except Never:
        raise
    except Trouble as error:
        log.warning("%s cannot be reached yet: %s", platform.title, error)
