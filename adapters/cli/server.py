"""`referee serve` and `referee health`."""

import logging
import os
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import anyio

from adapters.cli import logs, platforms
from adapters.console.session import cancel_on_signal
from referee.channels import ChatPlatform, Never, Trouble
from referee.chat.server import Station, serving
from referee.errors import RefereeError, first_of, place_of
from referee.scheduler import RealClock
from referee.store import Store
from storage import database_path, open_store

log = logging.getLogger(__name__)

PULSE, STALE = 10, 60
"""Seconds between the server's signs of life, and until the last one no longer counts."""


def serve(args: Namespace) -> None:
    names = platforms.configured()
    logs.configure(platforms.tokens())
    with open_store(args.db) as store:
        try:
            anyio.run(_serve, store, names, _pulse_file(args.db))
        except* Never as errors:
            raise RefereeError(str(first_of(errors))) from None
        except* (RefereeError, KeyboardInterrupt):
            raise
        except* Exception as errors:
            raise RefereeError(
                f"Stopped by an error of its own: {place_of(first_of(errors))}"
            ) from None
    log.info("stopped")


async def _serve(store: Store, names: Sequence[str], pulse: Path) -> None:
    hosts = os.environ.get("REFEREE_HOSTS", "").replace(",", " ").split()
    async with AsyncExitStack() as stack:
        chats = [await stack.enter_async_context(platforms.opened(name)) for name in names]
        for platform in chats:
            await _connect(platform)
        async with (
            serving(store, RealClock(), chats, hosts) as stations,
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(_show_life, stations, anyio.Path(pulse))
            await cancel_on_signal(tasks.cancel_scope)
            await anyio.sleep_forever()


async def _connect(platform: ChatPlatform) -> None:
    """A wrong token stops the server. A platform that is down does not stop the others."""
    try:
        log.info("%s: %s", platform.title, await platform.connect())
    except Never:
        raise
    except Trouble as error:
        log.warning("%s cannot be reached yet: %s", platform.title, error)


async def _show_life(stations: Sequence[Station], pulse: anyio.Path) -> None:
    try:
        while True:
            connected = all(station.is_online for station in stations)
            if connected:
                with suppress(OSError):
                    await pulse.touch(0o600)
            await anyio.sleep(PULSE if connected else 0.5)
    finally:
        with anyio.CancelScope(shield=True), suppress(OSError):
            await pulse.unlink()


def health(args: Namespace) -> None:
    with suppress(OSError):
        if time.time() - _pulse_file(args.db).stat().st_mtime < STALE:
            print("The server is running and connected.")
            return
    raise RefereeError("No server is running and connected. Its log says why.")


def _pulse_file(db: str | None) -> Path:
    path = database_path(db)
    return path.with_name(f"{path.name}-pulse")
