"""The platforms whose tokens are set. An SDK is loaded only when its platform is used."""

import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pkgutil import resolve_name

import anyio

from referee.errors import RefereeError
from referee.ports.channels import ChatPlatform

TOKENS = {
    "slack": ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"),
    "telegram": ("TELEGRAM_BOT_TOKEN",),
    "discord": ("DISCORD_BOT_TOKEN",),
}


def tokens() -> list[str]:
    values = (os.environ.get(name, "").strip() for names in TOKENS.values() for name in names)
    return [value for value in values if value]


def configured() -> list[str]:
    names = [p for p, variables in TOKENS.items() if any(map(os.environ.get, variables))]
    if not names:
        raise RefereeError(
            "No token is set. For Slack, set SLACK_BOT_TOKEN and SLACK_APP_TOKEN. For Telegram, "
            "set TELEGRAM_BOT_TOKEN. For Discord, set DISCORD_BOT_TOKEN. docs/slack.md, "
            "docs/telegram.md and docs/discord.md say where to get them."
        )
    return names


@asynccontextmanager
async def opened(name: str) -> AsyncIterator[ChatPlatform]:
    platform: ChatPlatform = resolve_name(f"adapters.{name}:from_env")(os.environ)
    # Bots may share a database, so a match belongs to one bot. The token starts with its id.
    bot = re.match(r"xapp-\d+-(\w+)-|(\d+):|([\w-]+)\.", os.environ[TOKENS[name][-1]].strip())
    platform.name = f"{name}:{bot[1] or bot[2] or bot[3]}" if bot else name
    try:
        yield platform
    finally:
        with anyio.move_on_after(3, shield=True):
            await platform.close()
