"""The web, for the adapters' contract. It has no service to stand in for, so this is the people."""

import html
import re
import secrets
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio

from adapters.web import regions
from adapters.web.lines import Line, Posted
from adapters.web.links import new_room
from referee.api.posts import Table
from storage import open_store
from storage.web import Kind, Link
from tests.fakes.platform import PATIENCE, Seen
from tests.pages import Visitor, open_site


class FakeWeb(ExitStack):
    name = "web"

    def __enter__(self):
        self.violations, self.env, self.unacknowledged = [], {}, 0
        self._room, self._links, self._pages = new_room(), {}, {}
        folder = self.enter_context(TemporaryDirectory())
        self._store = self.enter_context(open_store(Path(folder, "matches.db")))
        self._visitor = self.enter_context(Visitor())
        self._people = self.enter_context(ThreadPoolExecutor(1))  # The site has this thread.
        self._changed = threading.Condition()
        return self

    @asynccontextmanager
    async def connected(self):
        async with open_site(self._store) as (site, station):
            station.judged = lambda chat: done.wait()  # An upload is kept until it is judged.
            self._visitor.base, done = site.url, anyio.Event()
            await site.platform.is_open.wait()
            yield site.platform
            done.set()

    def room(self):
        return self._room

    def user(self, name):
        account = f"{self._room}-{len(self._links)}"
        link = Link(f"{len(self._links):027}", "web", self._room, Kind.HOST, account, name, 0)
        self._store.web.keep([self._links.setdefault(account, link)])
        return account

    def mention(self, account):
        return f"@{self._links[account].name}"

    def say(self, account, chat, text):
        """The referee decides which chat it is for."""
        self.deliver(message := (account, text, secrets.token_hex(8)))
        return message

    def deliver(self, message):
        def send(account, text, name):
            if account not in self._pages:
                self._pages[account] = self._visitor.open(self._links[account].key)
            self._pages[account].send(text, name=name)
            with self._changed:
                self.unacknowledged -= 1
                self._changed.notify_all()

        with self._changed:
            self.unacknowledged += 1
        self._people.submit(send, *message)

    def bot_says(self, chat, text):
        """There are no others."""

    def upload(self, account, name, data, caption="", photo=False):
        headers = {"x_name": name, "x_caption": caption}
        key = self._links[account].key
        self._people.submit(self._visitor.post, "upload", key=key, content=data, **headers)

    def wait_until(self, condition):
        with self._changed:
            assert self._changed.wait_for(condition, PATIENCE)

    @property
    def seen(self):
        """What a page would be sent, read back from its HTML."""
        seen = defaultdict(list)
        for chat in self._room, *self._links:
            for order, _, body in self._store.web.lines(chat, 100):
                if isinstance((line := Line.load(order, body)).content, Posted):
                    seen[chat].append(self._read(regions.of_line(line, None, is_private=False)))
        return seen

    def _read(self, markup):
        def table(found):
            rows = [
                tuple(map(html.unescape, re.findall(r"<t[hd][^>]*>([^<]*)", row)))
                for row in found[0].split("<tr>")[1:]
            ]
            return html.escape(Table(rows[0], tuple(rows[1:])).text)

        def files(pattern):
            return [self._store.web.file(token) for token in re.findall(pattern, markup)]

        named = re.findall(r'"mention">([^<]*)', markup)
        text = re.sub(r"<a .*?</a>", "", re.sub(r"<table>.*?</table>", table, markup, flags=re.S))
        return Seen(
            html.unescape(re.sub(r"<[^>]*>", "", text)).strip(),
            tuple(account for account, link in self._links.items() if link.name in named),
            b"".join(file.data for file in files(r'src="files/(\w+)')),
            {file.name: file.data for file in files(r'href="files/(\w+)')},
        )
