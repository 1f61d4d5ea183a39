"""What every request passes through: who may send one, and the headers of every answer."""

from collections import Counter
from contextlib import suppress
from ipaddress import ip_address, ip_network

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from yarl import URL

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
NEARBY = ["127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1", "fc00::/7"]
"""A peer there may be a proxy, so it is believed when it says whom it speaks for."""
_NEARBY = [*map(ip_network, NEARBY)]
MOST_EACH = 200
"""Connections from one address that is not nearby."""
OTHER_ORIGIN = "That came from another site. Behind a proxy, set REFEREE_WEB_URL."


def visitor(client: tuple[str, int] | None) -> str:
    """Whom a limit is counted against. In IPv6, one household has a whole network."""
    host = client[0] if client else ""
    with suppress(ValueError):
        return str(ip_network((host, 64), strict=False)) if ":" in host else host
    return host


def is_nearby(client: tuple[str, int] | None) -> bool:
    with suppress(ValueError):
        address = ip_address(client[0] if client else "")
        return any(address in network for network in _NEARBY)
    return False


class Guard:
    def __init__(self, app: ASGIApp, url: str) -> None:
        self._app = app
        self._origin = str(URL(url).origin())
        self._open: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        request, app = HTTPConnection(scope), self._app
        who, is_a_socket = visitor(request.client), scope["type"] == "websocket"
        if scope.get("method") not in ("GET", "HEAD") and not self._is_ours(request):
            app = WebSocketClose() if is_a_socket else PlainTextResponse(OTHER_ORIGIN, 403)
        elif self._open[who] >= MOST_EACH and not is_nearby(request.client):
            busy = PlainTextResponse("Too many pages are open from your address.", 429)
            app = WebSocketClose() if is_a_socket else busy
        self._open[who] += 1
        try:
            await app(scope, receive, send if is_a_socket else with_headers)
        finally:
            self._open[who] -= 1
            if not self._open[who]:
                del self._open[who]

    def _is_ours(self, request: HTTPConnection) -> bool:
        """A browser always names the origin of a post or a socket."""
        origin, host = request.headers.get("origin"), request.headers.get("host")
        return origin in (None, self._origin, f"http://{host}", f"https://{host}")
