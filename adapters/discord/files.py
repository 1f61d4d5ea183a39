"""Fetching a file that someone has sent."""

from collections.abc import AsyncGenerator
from contextlib import suppress

import aiohttp
from discord import NotFound

from adapters.discord.api import Api
from adapters.discord.errors import GONE, sorting
from adapters.discord.incoming import attachments
from referee.ports.channels import Never

TRANSFER = aiohttp.ClientTimeout(120, sock_connect=5, sock_read=20)


async def stream(api: Api, reference: str) -> AsyncGenerator[bytes, None]:
    """The SDK would read it all before its size could be checked. The request has no token."""
    url = await _fresh_url(api, reference)
    with sorting(patience=None):
        async with aiohttp.request("GET", url, timeout=TRANSFER) as reply:
            if reply.status in (403, 404):
                raise Never(GONE)
            reply.raise_for_status()
            async for chunk in reply.content.iter_any():
                yield chunk


async def _fresh_url(api: Api, reference: str) -> str:
    match reference.split("/"):
        case [channel, message, wanted]:
            async with api.call() as http:
                with suppress(NotFound):
                    for file in attachments(await http.get_message(channel, message)):
                        if file["id"] == wanted:
                            return str(file["url"])
    raise Never(GONE)
