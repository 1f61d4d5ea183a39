"""Where the server listens, what its links say, and who may host there."""

import errno
import re
import socket
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import Self

from attrs import field, frozen
from yarl import URL

from referee.errors import RefereeError, quoted

LOOPBACK = "127.0.0.1"
ANYONE, NOBODY = "anyone", "nobody"
SHORTEST_PASSWORD = 12


@frozen
class Address:
    host: str
    port: int

    @classmethod
    def read(cls, text: str, what: str) -> Self:
        found = re.fullmatch(
            r"(\d{1,5})|(?:http://)?(?:\[([\da-f:]+)\]|([a-z][\w.-]*|\d+(?:\.\d+){3}))?(?::(\d{1,5}))?/?",
            text.strip().lower(),
        )
        if not found or (port := int(found[1] or found[4] or 0)) > 65535:
            raise RefereeError(
                f"{what} takes a port, as in 8000, or an address and a port, as in 0.0.0.0:8000 "
                f"for the whole network. It cannot be {quoted(text)}."
            )
        return cls(found[2] or found[3] or LOOPBACK, port)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def bind(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cure = "Choose an address of this machine, and a port above 1023."
            if error.errno == errno.EADDRINUSE:
                cure = "Stop the program that has that port, or choose another."
            raise RefereeError(f"Cannot listen on {self}. {cure}") from None

    def url(self) -> str:
        """To listen everywhere is no address, so that becomes this machine's on its network."""
        host = _on_the_network() if self.host in ("0.0.0.0", "::") else self.host
        return f"http://{Address(host, self.port)}/"


def _on_the_network() -> str:
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # This only picks a route, and sends nothing.
        return str(probe.getsockname()[0])
    return LOOPBACK


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


@frozen
class Options:
    address: Address
    url: str = ""
    """The front page as visitors reach it, if that is through a proxy."""
    hosts: str = field(default="", repr=False)
    """`ANYONE`, `NOBODY` or a password. With none, it is whoever is at this machine."""

    @classmethod
    def read(cls, address: Address, settings: Mapping[str, str]) -> Self:
        hosts = settings.get("REFEREE_WEB_HOSTS", "")
        if hosts.lower() in (ANYONE, NOBODY):
            hosts = hosts.lower()
        elif 0 < len(hosts) < SHORTEST_PASSWORD:
            raise RefereeError(
                f"REFEREE_WEB_HOSTS is {ANYONE}, {NOBODY}, or a password of at least "
                f"{SHORTEST_PASSWORD} characters."
            )
        return cls(address, _front_page(settings.get("REFEREE_WEB_URL", "")), hosts)


def _front_page(text: str) -> str:
    with suppress(ValueError):
        if not text:
            return ""
        url = URL(text)
        is_plain = not (url.user or url.query_string or url.fragment)
        if url.scheme in ("http", "https") and url.host and is_plain:
            return str(url).rstrip("/") + "/"
    raise RefereeError(
        "REFEREE_WEB_URL is the front page's address, as in https://play.example.org."
    )
