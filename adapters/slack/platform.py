"""Slack as a platform, and the settings that make one."""

from collections.abc import AsyncGenerator, Mapping
from functools import lru_cache
from typing import NoReturn

from adapters.slack import events, files
from adapters.slack.api import Api
from adapters.slack.conversations import Direct, Room
from adapters.slack.errors import APP_TOKEN, BOT_TOKEN, Token
from adapters.slack.incoming import Reader
from referee.api.posts import Person
from referee.errors import RefereeError
from referee.ports.channels import ChatPlatform, Listener, PrivateChannel, PublicChannel, RemoteFile


def from_env(environ: Mapping[str, str]) -> ChatPlatform:
    """Call it inside the running event loop. Nothing is sent until `connect`."""
    bot, app = _read(BOT_TOKEN, environ), _read(APP_TOKEN, environ)
    if bot.startswith(APP_TOKEN.prefix) and app.startswith(BOT_TOKEN.prefix):
        raise RefereeError(
            f"{BOT_TOKEN.variable} and {APP_TOKEN.variable} are swapped. The first must start "
            f"with {BOT_TOKEN.prefix} and the second with {APP_TOKEN.prefix}."
        )
    if bot.startswith((APP_TOKEN.prefix, "xoxp-")):
        raise RefereeError(f"{BOT_TOKEN.variable} holds the wrong kind of token. {BOT_TOKEN.cure}")
    if app.startswith("xox"):
        raise RefereeError(f"{APP_TOKEN.variable} holds the wrong kind of token. {APP_TOKEN.cure}")
    url = environ.get("REFEREE_SLACK_API_URL") or "https://slack.com/api/"
    if not url.startswith(("http://", "https://")):
        raise RefereeError("REFEREE_SLACK_API_URL must look like https://slack.com/api/.")
    return Slack(Api(url, bot, app))


def _read(token: Token, environ: Mapping[str, str]) -> str:
    value = environ.get(token.variable, "").strip()
    if not value:
        raise RefereeError(f"Slack needs {token.variable} too. {token.cure}")
    if not all("!" <= character <= "~" for character in value):
        raise RefereeError(f"{token.variable} has a stray character in it. {token.cure}")
    return value


class Slack(ChatPlatform):
    name = "slack"
    title = "Slack"
    orders_by_time = renames_mentions = True
    settle = 500

    def __init__(self, api: Api) -> None:
        self._api = api
        self._reader = Reader(api)
        # Each remembers its conversation's id, which Slack gives out only 50 times a minute.
        self._direct = lru_cache(1000)(lambda account: Direct(account, api, self._reader))

    @property
    def me(self) -> Person | None:
        return self._api.me if self._api.account else None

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
