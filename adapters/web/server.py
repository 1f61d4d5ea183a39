"""Runs an app under uvicorn, inside our own event loop and within limits on connections."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress

import anyio
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from adapters.web import guard

MOST_CONNECTIONS = 6000
SPARE_FILES = 200
"""For the database, the workers and the other platforms."""
LONGEST_REQUEST = 300
PING = 20.0
"""Seconds between pings. A page that does not answer one in as long again is dropped."""
LARGEST_FRAME = 2**15


class _Http(H11Protocol):
    """uvicorn waits for ever for a request, and counts connections only once one has come."""

    most = MOST_CONNECTIONS

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.who = guard.visitor(self.client)
        others = () if guard.is_nearby(self.client) else self.connections
        theirs = sum(getattr(each, "who", None) == self.who for each in others)
        self._expiry = self.loop.call_later(LONGEST_REQUEST, self._expire)
        if len(self.connections) > self.most or theirs > guard.MOST_EACH:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._expiry.cancel()
        super().connection_lost(exc)

    def _expire(self) -> None:
        if self in self.connections:  # A page's socket has left that set.
            self.transport.abort()


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


def _allow_many_files() -> int:
    """Returns how many connections there is room for. Many systems start at 256 or 1,024 files."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_CONNECTIONS + SPARE_FILES
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard % 2**63), hard))
    return min(wanted, resource.getrlimit(resource.RLIMIT_NOFILE)[0] % 2**63) - SPARE_FILES


@asynccontextmanager
async def running(app: ASGIApp, listener: socket.socket) -> AsyncIterator[None]:
    _Http.most = _allow_many_files()
    if sys.platform == "linux":  # Else a socket that is closed waits for ever to be read.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)
    # Each connection inherits this. Without it, a short frame may wait 40 ms behind another.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        http=_Http,
        ws="websockets-sansio",
        ws_max_size=LARGEST_FRAME,
        ws_ping_interval=PING,
        ws_ping_timeout=PING,
        ws_per_message_deflate=False,  # It would be done again for each spectator.
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        forwarded_allow_ips=guard.NEARBY,
        limit_connection_max_age=60,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)

    async def serve() -> None:
        with anyio.CancelScope(shield=True):
            await server.serve([listener])

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(serve)
        try:
            yield
        finally:
            server.should_exit = True
