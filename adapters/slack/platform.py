"""A Slack workspace, as the core sees it."""

from collections.abc import AsyncGenerator
from functools import lru_cache
from typing import NoReturn

from adapters.slack import events, files
from adapters.slack.api import Api
from adapters.slack.conversations import Direct, Room
from adapters.slack.incoming import Reader
from referee.channels import ChatPlatform, Listener, PrivateChannel, PublicChannel, RemoteFile


class Slack(ChatPlatform):
    name = "slack"
    title = "Slack"
    settle = 500

    def __init__(self, api: Api) -> None:
        self._api = api
        self._reader = Reader(api)
        # Each remembers its conversation's id, which Slack gives out only 50 times a minute.
        self._direct = lru_cache(1000)(lambda account: Direct(account, api, self._reader))

    def public(self, address: str) -> PublicChannel:
        return Room(address, self._api, self._reader)

    def private(self, account: str) -> PrivateChannel:
        return self._direct(account)

    async def connect(self) -> str:
        await self._api.identify()
        await self._api.socket_url()
        return f"@{self._api.name} in {self._api.workspace}"

    async def listen(self, listener: Listener) -> NoReturn:
        await events.listen(self._api, self._reader, listener)

    def _stream(self, file: RemoteFile) -> AsyncGenerator[bytes, None]:
        return files.stream(self._api, file.reference)

    async def close(self) -> None:
        await self._reader.names.close()
        await self._api.session.close()
