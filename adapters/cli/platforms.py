"""The platforms whose tokens are set. An SDK is loaded only when its platform is used."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import anyio

from adapters.cli.config import TOKENS, WEB, Settings
from adapters.cli.parser import program
from referee.errors import RefereeError
from referee.ports.channels import ChatPlatform

if TYPE_CHECKING:
    from adapters.web.address import Options


def tokens(settings: Settings) -> list[str]:
    return [settings[name] for names in TOKENS.values() for name in names if name in settings]


def among(settings: Settings) -> list[str]:
    return [name for name, variables in TOKENS.items() if any(map(settings.get, variables))]


def configured(settings: Settings) -> list[str]:
    if not (names := among(settings)) and WEB not in settings:
        raise RefereeError(
            f"No token is set. Run `{program()} setup`, which shows where to get one and saves it. "
            "Or set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, TELEGRAM_BOT_TOKEN or DISCORD_BOT_TOKEN. "
            "For browsers alone, set REFEREE_WEB=8000."
        )
    return names


def web_options(settings: Settings) -> "Options | None":
    if WEB not in settings:
        return None
    from adapters.web.address import Address, Options

    if not re.search(r"(^|:)\d+/?$", settings[WEB].strip()):
        raise RefereeError(
            f"{WEB} needs a port, as in 8000 or 0.0.0.0:8000, so that links outlast a restart."
        )
    return Options.read(Address.read(settings[WEB], WEB), settings)


@asynccontextmanager
async def opened(name: str, settings: Settings) -> AsyncIterator[ChatPlatform]:
    platform: ChatPlatform = resolve_name(f"adapters.{name}:from_env")(settings)
    # Bots may share a database, so a match belongs to one bot. The token starts with its id.
    bot = re.match(r"xapp-\d+-(\w+)-|(\d+):|([\w-]+)\.", settings[TOKENS[name][-1]])
    platform.name = f"{name}:{bot[1] or bot[2] or bot[3]}" if bot else name
    try:
        yield platform
    finally:
        with anyio.move_on_after(3, shield=True):
            await platform.close()
