"""Telegram as a platform, and the settings that make one."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import NoReturn

from adapters.telegram.chats import PrivateChat, Room
from adapters.telegram.client import Client
from adapters.telegram.errors import TOKEN_CURE, WEBHOOK, sorting
from adapters.telegram.incoming import person
from adapters.telegram.polling import Poller
from referee.api.posts import SECOND, Person
from referee.errors import RefereeError
from referee.ports.channels import (
    ChatPlatform,
    Listener,
    Never,
    PrivateChannel,
    PublicChannel,
    RemoteFile,
)

API_URL = "https://api.telegram.org"


def from_env(environ: Mapping[str, str]) -> ChatPlatform:
    token = environ.get("TELEGRAM_BOT_TOKEN", "").strip()
    if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise RefereeError(
            f"TELEGRAM_BOT_TOKEN should be digits, a colon and a row of letters. {TOKEN_CURE}"
        )
    url = environ.get("REFEREE_TELEGRAM_API_URL", "").strip().rstrip("/") or API_URL
    if not re.fullmatch(r"https?://\S+", url):
        raise RefereeError(f"REFEREE_TELEGRAM_API_URL should be an address like {API_URL}.")
    return Telegram(Client(token, url))


class Telegram(ChatPlatform):
    name = "telegram"
    title = "Telegram"
    has_handles = True
    spacing = SECOND // 30 + 1

    def __init__(self, client: Client) -> None:
        self._client = client

    @property
    def me(self) -> Person | None:
        return person(self._client.user) if self._client.user else None

    def public(self, address: str) -> PublicChannel:
        return Room(address, self._client)

    def private(self, account: str) -> PrivateChannel:
        return PrivateChat(account, self._client)

    async def connect(self) -> str:
        return (await self._client.me(fresh=True)).name

    async def advice(self) -> Sequence[str]:
        """A webhook is found here, as `connect` failing would stop the other platforms too."""
        with sorting():
            webhook = await self._client.bot.get_webhook_info()
        if webhook.url:
            raise Never(WEBHOOK)
        me = await self._client.me()
        advice = []
        if not me.can_join_groups:
            advice.append(
                f"{me.name} cannot be added to groups. "
                "Send /setjoingroups to @BotFather and choose Enable."
            )
        if not me.can_read_all_group_messages:
            advice.append(
                f"{me.name} is in privacy mode, so it hears moves only where it is an admin. "
                "Make it an admin of your group, or send /setprivacy to @BotFather and choose "
                "Disable before you add it."
            )
        return advice

    async def listen(self, listener: Listener) -> NoReturn:
        self._client.listener = listener
        await Poller(self._client, listener).run()

    def _stream(self, file: RemoteFile) -> AsyncGenerator[bytes, None]:
        return self._client.stream(file.reference)

    async def close(self) -> None:
        await self._client.close()
