"""Hearing Discord. Nothing is acknowledged: what a gap hides is replayed, or read from history.

The SDK speaks the protocol, one connection at a time. Its own loop around that can wait a quarter
of an hour between attempts, and takes a minute to notice a dead link while the clocks run.
"""

from contextlib import suppress
from math import inf
from typing import Any

import aiohttp
import anyio
from anyio.abc import TaskGroup
from anyio.lowlevel import checkpoint
from discord import ConnectionClosed
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.http import Route
from yarl import URL

from adapters.discord import errors, incoming
from adapters.discord.api import Api
from referee.ports.channels import Listener, Never, TryLater

PING = 4.0
"""Seconds between extra heartbeats. Discord answers each, so silence means a dead link."""
RESUMABLE = 60.0
"""Seconds for which a lost session is worth asking for. Its server may be gone for good."""
BETWEEN_SESSIONS = 5.0
SPARE_SESSIONS = 5
"""Discord resets the token of a bot that uses up its thousand sessions a day."""

_CURES = {4004: errors.BAD_TOKEN, 4014: errors.NO_INTENT}
_SESSION_IS_OVER = (4003, 4007, 4009)


class Gateway:
    def __init__(self, api: Api, listener: Listener) -> None:
        self._api = api
        self._listener = listener
        self._last: DiscordWebSocket | None = None
        self._resumable_until = self._next_session = -inf
        self._awaited: set[str] | None = None
        """The servers that are yet to send their events here. None until there is a session."""

    async def connection(self, tasks: TaskGroup) -> None:
        try:
            await self._stay(await self._connect(), tasks)
        except ReconnectWebSocket:
            pass
        except ConnectionClosed as closed:
            if closed.code == 1000:
                return
            unforeseen = f"Discord turned the bot away (code {closed.code})."
            raise Never(_CURES.get(closed.code, unforeseen)) from None

    async def _connect(self) -> DiscordWebSocket:
        last = self._last
        if last and last.session_id and anyio.current_time() < self._resumable_until:
            where: dict[str, Any] = {"gateway": last.gateway, "resume": True}
            where |= {"session": last.session_id, "sequence": last.sequence}
        else:
            await anyio.sleep_until(self._next_session)
            async with self._api.call() as http:
                offer = await http.request(Route("GET", "/gateway/bot"))
            if (limit := offer["session_start_limit"])["remaining"] <= SPARE_SESSIONS:
                raise TryLater("The bot has connected too often today.", limit["reset_after"])
            where = {"gateway": URL(offer["url"]), "initial": True}
        with errors.sorting():
            self._last = await DiscordWebSocket.from_client(self._api.client, **where)
        if "initial" in where:
            self._next_session = anyio.current_time() + BETWEEN_SESSIONS
        return self._last

    async def _stay(self, socket: DiscordWebSocket, tasks: TaskGroup) -> None:
        # Taken raw, events need no cache of every server, and keep the order in which they came.
        socket._discord_parsers = {
            "READY": lambda ready: self._await({server["id"] for server in ready["guilds"]}),
            "GUILD_CREATE": lambda server: self._arrived(server["id"]),
            "RESUMED": lambda _: self._await(set()),
            "MESSAGE_CREATE": lambda message: self._hear(message, tasks),
        }
        pinging, farewell = anyio.CancelScope(), 4000
        tasks.start_soon(self._ping, socket, pinging)
        try:
            with errors.sorting(patience=None):
                while True:
                    await socket.poll_event()
                    await checkpoint()  # so that a message is stamped before the next is read
        except anyio.get_cancelled_exc_class():
            farewell = 1000  # This one ends the session, and shows the bot as offline.
            raise
        finally:
            pinging.cancel()
            self._listener.offline()
            if socket.socket.close_code in _SESSION_IS_OVER:
                self._resumable_until = -inf
            elif self._awaited is not None:
                self._resumable_until = anyio.current_time() + RESUMABLE
            self._awaited = None
            with anyio.move_on_after(1, shield=True):
                await socket.close(farewell)

    async def _ping(self, socket: DiscordWebSocket, scope: anyio.CancelScope) -> None:
        with scope, suppress(aiohttp.ClientError, OSError, ConnectionClosed):
            while True:
                await anyio.sleep(PING)
                if self._awaited:  # A server that is down must not keep the others waiting.
                    self._await(set())
                await socket.send_heartbeat({"op": socket.HEARTBEAT, "d": socket.sequence})

    def _await(self, servers: set[str]) -> None:
        self._awaited = servers
        if not servers:
            self._listener.online()

    def _arrived(self, server: str) -> None:
        if self._awaited:
            self._await(self._awaited - {server})

    def _hear(self, message: incoming.Message, tasks: TaskGroup) -> None:
        private, replayed = "guild_id" not in message, self._awaited is None
        if heard := incoming.read(message, self._api.account, private=private, delayed=replayed):
            tasks.start_soon(self._listener.receive, [heard])
