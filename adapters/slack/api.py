"""The Web API client, and who the bot is."""

import logging

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.allowance import Allowance
from adapters.slack.errors import REINSTALL, SOCKET_CURES, sorting
from referee.api.posts import Person
from referee.ports.channels import Never

EVENTS = {
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
}
SCOPES = {*EVENTS.values(), "chat:write", "files:read", "files:write", "im:write", "users:read"}
TRANSFER = aiohttp.ClientTimeout(120, sock_connect=5, sock_read=20)
"""A file gets longer than a call."""

SILENT = logging.getLogger(f"{__name__}.sdk")
"""For the SDK, which would log private messages and the socket's secret address."""
SILENT.disabled = True


class Api:
    def __init__(self, url: str, bot_token: str, app_token: str) -> None:
        self.app_token = app_token
        self.session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(20, sock_connect=5))
        # By default the SDK resends after a dropped connection, and so posts twice.
        self.web = AsyncWebClient(
            bot_token, url, session=self.session, logger=SILENT, retry_handlers=[]
        )
        self.account = ""
        self.name = "Referee"
        self.workspace = ""
        # Each kind calls a method of 50 a minute, most of which is kept for catching up.
        self.room_checks, self.direct_checks = Allowance(15), Allowance(15)
        # Each upload is then looked for with `files.info`, which has the same 100 a minute.
        self.uploads = Allowance(90)

    @property
    def me(self) -> Person:
        return Person(self.account, self.name)

    async def identify(self) -> None:
        with sorting({}):
            reply = await self.web.auth_test()
        granted = reply.headers.get("x-oauth-scopes")
        if granted is not None and (missing := SCOPES - set(granted.replace(",", " ").split())):
            raise Never(f"The Slack app lacks {', '.join(sorted(missing))}. {REINSTALL}")
        self.account = reply["user_id"]
        self.name = reply.get("user", self.name)
        self.workspace = reply.get("team", "Slack")

    async def socket_url(self) -> str:
        """Each is good for one connection."""
        with sorting(SOCKET_CURES):
            return str((await self.web.apps_connections_open(app_token=self.app_token))["url"])
