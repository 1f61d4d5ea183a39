"""The web's side of a test: a site in this process or another, and pages with no browser."""

import html
import json
import re
import secrets
import socket
import time
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from io import BytesIO
from zipfile import ZipFile

import httpx
from anyio.from_thread import start_blocking_portal
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.uri import parse_uri

from adapters.web.address import LOOPBACK, Address, Options
from adapters.web.site import Site
from referee.chat.server import serving
from referee.ports.scheduler import RealClock
from tests.command import SCENARIOS

PATIENCE = 60
CODE = r"\w{4}-\w{4}-\w{4}"
SIGNS = "signs.csv", (SCENARIOS / "signs.csv").read_bytes()


def puzzles(*changes):
    """The stand-in puzzles, with a board that reads 1 to 41."""
    text = (SCENARIOS / "puzzles.csv").read_text()
    for old, new in changes:
        text = text.replace(old, new)
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("puzzles.csv", text)
        archive.write(SCENARIOS / "board.csv", "board.csv")
    return "brain.zip", file.getvalue()


PUZZLES = puzzles()


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


class Page:
    """Speaks as the page's script does, and keeps all that it is sent."""

    def __init__(self, link, keeper, **options):
        self.link = link
        self.base, self.key = link.split("#")
        self.regions, self.lines, self.frames, self.answers = {}, [], [], {}
        address = f"ws{self.base.removeprefix('http')}socket"
        self.socket = keeper.enter_context(connect(address, proxy=None, max_queue=None, **options))
        self.socket.send(self.key)

    def __getitem__(self, region):
        return words(self.regions.get(region, ""))

    @property
    def log(self):
        return "\n".join(words(line) for _, line in self.lines)

    @property
    def facts(self):
        return self.regions.get("facts", {})

    @property
    def links(self):
        """Those that it shows, by whose they are."""
        pattern = r'aria-label="([^"]*)".*?data-copy="([^"]*)"'
        return dict(re.findall(pattern, html.unescape(self.regions["links"]), re.S))

    @property
    def buttons(self):
        found = re.findall(r'data-press="(\w+)">([^<]*)', self.regions.get("buttons", ""))
        return {html.unescape(label): data for data, label in found}

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            try:
                self.frames.append(self.socket.recv(deadline - time.monotonic()))
            except TimeoutError:
                raise AssertionError(self.log) from None
            frame = json.loads(self.frames[-1])
            if "done" in frame:
                self.answers[frame["done"]] = frame
            else:
                self.regions |= frame["regions"]
                self.lines += frame["lines"]
        return result

    def sees(self, text, times=1):
        self.until(lambda: self.log.count(text) >= times)
        return self

    def reaches(self, state):
        self.until(lambda: self.facts.get("state") == state)
        return self

    def send(self, text, act="say", name=None, **more):
        """Returns the answer."""
        self.until(lambda: self.regions)
        name, seen = name or secrets.token_hex(8), max((n for n, _ in self.lines), default=0)
        self.answers.pop(name, None)
        self.socket.send(json.dumps({"id": name, "act": act, "text": text, "seen": seen} | more))
        return self.until(lambda: self.answers.get(name))

    def say(self, text, then="", **more):
        """Speak, and wait for the next line that has `then` in it."""
        self.until(lambda: self.regions)
        times = self.log.count(then) + 1
        assert "refusal" not in (answer := self.send(text, **more)), answer
        return self.sees(then, times) if then else self

    def press(self, label, then=""):
        return self.say(self.until(lambda: self.buttons.get(label)), then, act="press")

    def farewell(self):
        """The code with which the server closes it."""
        with suppress(ConnectionClosed):
            self.until(lambda: False)
        return self.socket.close_code

    def fetch(self, address):
        return httpx.get(self.base + address, trust_env=False)


def stop_reading(link):
    """Opens a page's socket by hand, as the library would go on reading in a thread of its own."""
    base, key = link.split("#")
    protocol = ClientProtocol(uri := parse_uri(f"ws{base.removeprefix('http')}socket"))
    idle = socket.socket()
    idle.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    idle.connect((uri.host, uri.port))
    protocol.send_request(protocol.connect())
    idle.sendall(b"".join(protocol.data_to_send()))
    protocol.receive_data(idle.recv(4096))
    protocol.send_text(key.encode())
    idle.sendall(b"".join(protocol.data_to_send()))
    idle.recv(1)
    return idle


class Visitor(ExitStack):
    """Opens pages and sends the front page's forms, at one address."""

    def __init__(self, base=""):
        super().__init__()
        self.base, self._http = base, self.enter_context(httpx.Client(trust_env=False, timeout=60))

    def open(self, link, **options):
        return Page(link if "#" in link else f"{self.base}#{link}", self, **options)

    def stored(self):
        """The latest match of a server in this process, read in its turn."""
        matches = self.runner.store.matches
        return self.call(self.runner.on_disk, lambda: matches.read(matches.summaries()[0][0].id))

    def get(self, path="", **headers):
        return self._http.get(self.base + path, headers=headers)

    def post(self, path, form=None, key="", content=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        return self._http.post(self.base + path, json=form, content=content, headers=headers)

    def room(self, **form):
        return self.open(self.post("rooms", form).json()["key"])

    def claim(self, code):
        answer = self.post("claim", {"code": code}).json()
        assert "key" in answer, answer
        return self.open(answer["key"])

    def upload(self, host, name, data):
        return self.post("upload", key=host.key, content=data, x_name=name)

    def match(self, game="mystery-sign", settings="", pack=None, names=("Ann", "Bob"), **form):
        """The host's page, the players' and a spectator's, waiting to start."""
        host = self.room()
        pack = self.upload(host, *pack).json()["pack"] if pack else ""
        form |= {"name": "Hal", "first": names[0], "second": names[1], "pack": pack}
        self.post("setup", {"game": game, "settings": settings, **form}, host.key)
        *_, first, second, watch = host.reaches("ready").links.values()
        return host, *(self.open(link).reaches("ready") for link in (first, second, watch))


@asynccontextmanager
async def open_site(store, clock=None, **settings):
    with closing(
        Site(store.web, Options.read(Address(settings.get("on", LOOPBACK), 0), settings))
    ) as site:
        platforms = [site.platform]
        async with (
            serving(
                store, clock or RealClock(), platforms, linger=0, gallery=site.platform
            ) as stations,
            site.open(stations[-1]),
        ):
            yield site, stations[-1]


@contextmanager
def visiting(store, clock=None, **settings):
    """A server in a thread of this process, with a `Visitor` who also has its parts."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(open_site(store, clock, **settings)) as (
            site,
            station,
        ),
        Visitor(Address(LOOPBACK, site.address.port).url()) as visitor,
    ):
        visitor.call, visitor.site, visitor.runner = portal.call, site, station.runner
        yield visitor
