"""The site's addresses. None of them holds a link's key."""

import json
import mimetypes
import re
from collections.abc import Awaitable, Callable
from functools import partial
from hashlib import sha256
from secrets import compare_digest
from typing import TypeVar
from urllib.parse import quote, unquote

import cattrs
from attrs import frozen
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp

from adapters.web import assets, guard, regions
from adapters.web.address import ANYONE, NOBODY, Options, is_loopback
from adapters.web.files import Files
from adapters.web.front import CLOSED, Form, Front
from adapters.web.platform import WebPlatform
from adapters.web.visit import Visits
from referee.api.game import Illegal
from referee.api.posts import Text
from referee.ports.scheduler import RealClock
from referee.runtime.delivery.pacing import Ration
from storage.web import Link

T = TypeVar("T")

LARGEST_FORM = 8192
MOST_TRIES = 10
"""Rooms, passwords and codes, from one address in half a minute."""
_PROXIED = "x-forwarded-for", "x-real-ip", "forwarded", "via"
_RECORD_POLICY = "sandbox allow-scripts; frame-ancestors 'none'"
"""A record has a strict policy of its own within it."""


@frozen
class _Entry:
    password: str = ""
    code: str = ""


class _Refused(Illegal):
    def __init__(self, status: int, *reason: Text) -> None:
        super().__init__(*reason)
        self.status = status


@frozen
class Routes:
    options: Options
    platform: WebPlatform
    front: Front
    files: Files
    tries: Ration

    def app(self, visits: Visits, base: str) -> ASGIApp:
        posts = {
            "rooms": self._room,
            "claim": self._claim,
            "setup": self._set_up,
            "upload": self._upload,
        }
        assets.page(NOBODY, bool(self.platform.url))  # Loading the games must not stall a match.
        routes = [
            Route("/", self._front_page),
            *(Route(f"/{name}", partial(_asset, name)) for name in assets.files()),
            Route("/files/{token}", partial(_answered, self._file)),
            *(Route(f"/{n}", partial(_answered, f), methods=["POST"]) for n, f in posts.items()),
            WebSocketRoute("/socket", visits.serve),
        ]
        return guard.Guard(Starlette(routes=routes), base)

    def _door(self, request: Request) -> str:
        """`ANYONE`, `NOBODY`, or `password`. A proxy, or another name for us, is no loopback."""
        options = self.options
        if options.hosts:
            return options.hosts if options.hosts in (ANYONE, NOBODY) else "password"
        is_direct = not (options.url or any(name in request.headers for name in _PROXIED))
        hosts = options.address.host, request.url.hostname or ""
        return ANYONE if is_direct and all(map(is_loopback, hosts)) else NOBODY

    async def _front_page(self, request: Request) -> Response:
        return HTMLResponse(assets.page(self._door(request), bool(self.platform.url)))

    async def _entry(self, request: Request) -> tuple[_Entry, bool]:
        """What a visitor with no link has sent, and whether they may host."""
        if not self.tries.allows(guard.visitor(request.client), 0, RealClock().now(), MOST_TRIES):
            raise _Refused(429, "That is too many tries. Wait half a minute.")
        entry, door = await _read(request, _Entry), self._door(request)
        if door != "password":
            return entry, door == ANYONE
        pair = entry.password.strip(), self.options.hosts
        return entry, compare_digest(*(sha256(ascii(each).encode()).digest() for each in pair))

    async def _room(self, request: Request) -> Response:
        if not (await self._entry(request))[1]:
            is_locked = self._door(request) == "password"
            raise _Refused(403, "That is not this server's password." if is_locked else CLOSED)
        return JSONResponse({"key": (await self.front.open_room()).key})

    async def _claim(self, request: Request) -> Response:
        entry, may_host = await self._entry(request)
        return JSONResponse({"key": (await self.front.claim(entry.code, may_host=may_host)).key})

    async def _holder(self, request: Request) -> Link:
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not ((link := await self.platform.links.find(key)) and link.account):
            raise _Refused(403, "This link does not work. Ask the host for a new one.")
        if not self.tries.allows(link.account, 0, RealClock().now(), 3 * MOST_TRIES):
            raise _Refused(429, "That is too many at once. Wait half a minute.")
        return link

    async def _set_up(self, request: Request) -> Response:
        await self.front.set_up(await self._holder(request), await _read(request, Form))
        return JSONResponse({})

    async def _upload(self, request: Request) -> Response:
        """A caption may be a secret, so it is not in the address."""
        name, caption = (unquote(request.headers.get(h, "")) for h in ("x-name", "x-caption"))
        pack = await self.front.upload(await self._holder(request), name, caption, request.stream())
        return JSONResponse({"pack": pack})

    async def _file(self, request: Request) -> Response:
        token = request.path_params["token"]
        if not (re.fullmatch("[0-9a-f]{64}", token) and (file := await self.files.get(token))):
            return PlainTextResponse("That file has gone. Reload its page, or ask again.", 404)
        kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
        headers = {
            "Cache-Control": "private, max-age=3600",
            "Content-Disposition": f"inline; filename*=UTF-8''{quote(file.name)}",
            "Content-Security-Policy": _RECORD_POLICY,
        }
        return Response(file.data, media_type=kind, headers=headers)


async def _asset(name: str, request: Request) -> Response:
    text, kind = assets.files()[name]
    return Response(text, media_type=kind)


async def _read(request: Request, kind: type[T]) -> T:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_FORM:
            raise _Refused(413, "That is too long.")
    try:
        return cattrs.structure(json.loads(body), kind)
    except Exception:
        raise _Refused(400, "I cannot read that. Reload the page, and try again.") from None


async def _answered(work: Callable[[Request], Awaitable[Response]], request: Request) -> Response:
    try:
        return await work(request)
    except ClientDisconnect:
        return Response(status_code=400)
    except Exception as error:
        status = 500 if regions.is_a_fault(error) else getattr(error, "status", 400)
        return JSONResponse({"refusal": regions.of_refusal(error)}, status)
