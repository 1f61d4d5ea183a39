"""Pictures and records that are made when a page first asks for them."""

import hmac
import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias
from weakref import WeakValueDictionary

import anyio
from attrs import Factory, define
from cachetools import LRUCache

from adapters.web.platform import WebPlatform
from referee.chat.commands.records import files_of
from referee.match.model import Match
from referee.ports.channels import Attachment
from referee.runtime.runner import Runner
from referee.runtime.workers import Queue

MOST_KEPT = 64 * 2**20
Make: TypeAlias = Callable[[], Awaitable[Attachment | None]]


@define(eq=False)
class Offer:
    """It can be fetched for as long as some page holds it."""

    token: str
    make: Make
    making: anyio.Lock = Factory(anyio.Lock)


class Files:
    def __init__(self, platform: WebPlatform, runner: Runner) -> None:
        self._platform = platform
        self._runner = runner
        self._secret = secrets.token_bytes()
        self._offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()
        self._made: LRUCache[str, Attachment] = LRUCache(MOST_KEPT, lambda file: len(file.data))

    def picture(self, match: Match, source: str) -> Offer:
        named = match.id, match.setup.digest, match.names, source
        return self._offer(named, partial(self._draw, match, source))

    def record(self, match: Match, kind: str) -> Offer:
        named = match.id, match.status, match.revealed, kind
        return self._offer(named, partial(self._write, match, kind))

    def _offer(self, named: object, make: Make) -> Offer:
        token = hmac.digest(self._secret, ascii(named).encode(), "sha256").hex()
        return self._offers.setdefault(token, Offer(token, make))

    async def get(self, token: str) -> Attachment | None:
        stored = partial(self._platform.for_anyone, self._platform.store.file, token)
        offer = self._offers.get(token) or Offer(token, stored)
        async with offer.making:  # A crowd that asks at once has it made once.
            file = self._made.get(token) or await offer.make()
            if file and len(file.data) <= MOST_KEPT:
                self._made[token] = file
        return file

    async def _draw(self, match: Match, source: str) -> Attachment:
        return Attachment.picture(await self._runner.draw(match, source))

    async def _write(self, match: Match, kind: str) -> Attachment | None:
        runner = self._runner
        async with runner.workers.turn(Queue.PREPARATION, match.id) as run:
            stored = await runner.on_disk(runner.store.matches.read, match.id)
            files = await run(files_of, stored, match.revealed)
        return next((file for file in files if file.name.endswith(kind)), None)
