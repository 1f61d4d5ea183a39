"""A link is the only key. Its secret follows the `#`, which no request and no referrer carries."""

import re
import time
from collections.abc import Callable
from hashlib import pbkdf2_hmac
from typing import TYPE_CHECKING

import anyio
from attrs import evolve

from adapters.web.address import ANYONE
from referee.match.model import Match, new_id
from referee.season.model import Season
from storage.web import Kind, Link

if TYPE_CHECKING:
    from adapters.web.platform import WebPlatform

KEY_LENGTH = 27
"""128 bits."""
KEY = f"[a-z0-9]{{{KEY_LENGTH}}}"
SEATS = Kind.FIRST, Kind.SECOND


def room_of(chat: str) -> str:
    """An account belongs to one room, and begins with its address."""
    return chat.partition("-")[0]


def new_room() -> str:
    return new_id(16)


class Links:
    def __init__(self, platform: "WebPlatform", base: str, hosts: str) -> None:
        """`hosts` is the setting. A right to host lasts while the one that gave it is in force."""
        self._platform = platform
        self._base = base
        self._permit = pbkdf2_hmac("sha256", ascii(hosts).encode(), b"permit", 20_000).hex()
        self.organisers = {
            link.account
            for link in platform.store.links(platform.name)
            if link.permit == self._permit or (link.permit and hosts == ANYONE)
        }
        """The accounts that may set matches up and send packs."""
        self._making = anyio.Lock()
        self.on_kept: Callable[[Link], None] = lambda link: None

    def url(self, link: Link) -> str:
        return f"{self._base}#{link.key}"

    def new(self, room: str, kind: Kind, name: str = "", *, organiser: bool = False) -> Link:
        is_a_person = kind in (Kind.HOST, *SEATS, Kind.GUEST, Kind.RIVAL)
        account = f"{room}-{new_id(12)}" * is_a_person
        key, made = new_id(KEY_LENGTH), time.time_ns() // 1_000_000
        permit = self._permit if organiser else ""
        return Link(key, self._platform.name, room, kind, account, name, made, permit)

    async def keep(self, *links: Link) -> None:
        await self._platform.on_disk(self._platform.store.keep, links)
        self.organisers |= {link.account for link in links if link.permit == self._permit}
        for link in links:
            self.on_kept(link)

    async def replace(self, link: Link, key: str = "") -> None:
        await self.keep(evolve(link, key=key or new_id(KEY_LENGTH)))

    async def find(self, key: str) -> Link | None:
        if not re.fullmatch(KEY, key):
            return None
        platform = self._platform
        return await platform.for_anyone(platform.store.link, platform.name, key)

    async def of(self, room: str = "") -> list[Link]:
        """Those of one room, or else all."""
        return await self._platform.on_disk(self._platform.store.links, self._platform.name, room)

    async def to_watch(self, subject: Match | Season, *, afresh: bool = False) -> Link:
        if isinstance(subject, Season):
            room, kind = subject.id, Kind.SEASON
        elif subject.venue.platform == self._platform.name:
            room, kind = subject.venue.room, Kind.WATCH
        else:
            room, kind = subject.id, Kind.MATCH
        async with self._making:
            for from_chat in await self.of(subject.id) if afresh and room != subject.id else ():
                await self.replace(from_chat)
            link = next((each for each in await self.of(room) if each.kind is kind), None)
            if afresh or not link:
                await self.keep(link := self.new(room, kind))
        return link


def handed_out_by(holder: Link, links: list[Link], match: Match | None) -> list[Link]:
    """The links that someone may see. A host may replace these too.

    With a side, the host sees only the room's own two seats, and a co-host no player's link.
    """
    if not (match and holder.person in match.hosts):
        return [link for link in links if link.kind is Kind.WATCH]
    is_neutral, is_chief = match.side_of(holder.person) is None, holder.person == match.host
    others = [link for link in links if link.kind is not Kind.RIVAL and link.person != match.host]
    seats = [link for link in others if link.kind in SEATS and (is_neutral or is_chief)]
    unused = [link for link in seats if link.person not in match.people]
    open_seats = sum(not vacancy.by_code for vacancy in match.vacancies.values())
    theirs = [holder, *(link for link in seats if link.person in match.players)]
    theirs += sorted(unused, key=lambda link: bool(link.name))[:open_seats]
    if is_neutral:
        theirs += (link for link in others if match.side_of(link.person) is not None)
    if is_neutral and is_chief:
        theirs += (link for link in others if link.name)  # Those from earlier matches too.
    return [link for link in links if link in theirs or link.kind is Kind.WATCH]


def is_a_hosts(link: Link, match: Match | None) -> bool:
    """Anyone may be made a co-host, whatever their link was made for."""
    return link.kind is Kind.HOST or (match is not None and link.person in match.hosts)
