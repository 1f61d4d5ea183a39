"""Discord as a platform, and the settings that make one."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from functools import lru_cache
from typing import NoReturn

from discord import ApplicationFlags
from discord.utils import oauth_url

from adapters.discord import files
from adapters.discord.api import Api
from adapters.discord.conversations import PERMISSIONS, Direct, Room
from adapters.discord.errors import NO_INTENT, TOKEN_CURE
from adapters.discord.gateway import Gateway
from adapters.reconnecting import stay_connected
from referee.api.posts import SECOND, Person
from referee.errors import RefereeError
from referee.ports import channels
from referee.ports.channels import ChatPlatform, Listener, Never, RemoteFile

API_URL = "https://discord.com/api/v10"
_HEARING = ApplicationFlags(gateway_message_content=True, gateway_message_content_limited=True)


def from_env(environ: Mapping[str, str]) -> ChatPlatform:
    """Call it inside the running event loop. Nothing is sent until `connect`."""
    token = environ.get("DISCORD_BOT_TOKEN", "").strip()
    if not re.fullmatch(r"[\w-]+\.[\w-]+\.[\w-]+", token, re.ASCII):
        raise RefereeError(
            f"DISCORD_BOT_TOKEN should be three rows of letters with dots between. {TOKEN_CURE}"
        )
    url = environ.get("REFEREE_DISCORD_API_URL", "").strip().rstrip("/") or API_URL
    if not re.fullmatch(r"https?://[^\s{}]+", url):
        raise RefereeError(f"REFEREE_DISCORD_API_URL should be an address like {API_URL}.")
    return Discord(Api(url, token))


class Discord(ChatPlatform):
    name = "discord"
    title = "Discord"
    orders_by_time = renames_mentions = True
    settle = 500
    spacing = SECOND // 40
    """Of the 50 calls allowed in a second, some are left for reading."""

    def __init__(self, api: Api) -> None:
        self._api = api
        # Each remembers its conversation's id, as Discord blocks a bot that opens many.
        self._direct = lru_cache(1000)(lambda account: Direct(account, api))

    @property
    def me(self) -> Person | None:
        api = self._api
        return Person(api.account, api.name, api.name) if api.account else None

    def public(self, address: str) -> channels.PublicChannel:
        return Room(address, self._api)

    def private(self, account: str) -> channels.PrivateChannel:
        return self._direct(account)

    async def connect(self) -> str:
        async with self._api.call() as http:
            app = await http.application_info()
        if not app.get("flags", 0) & _HEARING.value:
            raise Never(NO_INTENT)
        return f"@{self._api.name}"

    async def advice(self) -> Sequence[str]:
        async with self._api.call() as http:
            if await http.get_guilds(limit=1):
                return ()
            app = await http.application_info()
        link = oauth_url(app["id"], permissions=PERMISSIONS, scopes=["bot"])
        return [f"@{self._api.name} is in no server yet. Add it to yours: {link}"]

    async def listen(self, listener: Listener) -> NoReturn:
        await stay_connected(Gateway(self._api, listener).connection)

    def _stream(self, file: RemoteFile) -> AsyncGenerator[bytes, None]:
        return files.stream(self._api, file.reference)

    async def close(self) -> None:
        await self._api.client.http.close()
