"""What the front page asks for: a room, a pack, a match, or the way in for one that is moving.

Each becomes a slash command, which the room does not see, and the core answers it as in chat.
"""

import secrets
from collections.abc import AsyncIterator
from math import inf
from typing import Any

import anyio
from attrs import evolve, frozen
from cachetools import TTLCache

from adapters.web.lines import Spoken
from adapters.web.links import SEATS, is_a_hosts, new_room
from adapters.web.platform import Upload, WebPlatform
from referee import games
from referee.api.game import Illegal
from referee.api.posts import Bold, Person, Role, Seat
from referee.api.settings import DAY
from referee.chat import finding, parsing, voice
from referee.chat.commands import codes
from referee.chat.packs import inspection
from referee.chat.packs.keeping import HostPacks
from referee.chat.packs.voice import too_large
from referee.chat.server import Station
from referee.content.bundle import LARGEST
from referee.format.codec import digest
from referee.match import seating
from referee.match.model import new_id
from referee.ports.channels import RemoteFile, Way
from storage.web import Kind, Link

MOST_ROOMS = 1000
"""In a day."""
MOST_UPLOADS = 16
"""At once, and one for each host."""
CLOSED = "Matches cannot be set up here. Whoever runs this server can set REFEREE_WEB_HOSTS."


@frozen
class Form:
    game: str
    rules: str = ""
    against: str = ""
    """The computer's strength, if it plays."""
    plays: bool = False
    """The host has the first seat."""
    name: str = ""
    first: str = ""
    second: str = ""
    settings: str = ""
    pack: str = ""


def must_differ(name: str, *others: str) -> None:
    if name and name.casefold() in (other.casefold() for other in (*others, "Host", "Referee")):
        raise Illegal("Someone here is called ", Bold(name), " already. Choose another name.")


class Front:
    def __init__(self, platform: WebPlatform, station: Station) -> None:
        self._platform, self._links = platform, platform.links
        self._station, self._context = station, station.context
        self._opened: TTLCache[str, None] = TTLCache(inf, DAY, station.runner.clock.now)
        self._uploading: set[str] = set()

    async def open_room(self) -> Link:
        if len(self._opened) >= MOST_ROOMS:
            raise Illegal("This server has opened all its rooms for today. Try again tomorrow.")
        self._opened[room := new_room()] = None
        host = self._links.new(room, Kind.HOST, "Host", organiser=True)
        await self._links.keep(host, *(self._links.new(room, k) for k in (*SEATS, Kind.WATCH)))
        return host

    async def set_up(self, host: Link, form: Form) -> None:
        context = self._context
        if not context.may_host(host.person):
            raise Illegal(CLOSED)
        if match := await finding.resident(context, host.room):
            raise Illegal("This page has its match already: ", match.game.title, ".")
        plays = form.plays or bool(form.against)
        host = evolve(host, name=parsing.shown_name(form.name) or ("Player 1" if plays else "Host"))
        first, second = ("", "") if plays else map(parsing.shown_name, (form.first, form.second))
        if second and not first:
            raise Illegal("Name the first player too, or neither.")
        must_differ(first, host.name)
        must_differ(second, host.name, first)
        seats = [link for link in await self._links.of(host.room) if link.kind in SEATS]
        seats = [evolve(seat, name=n) for seat, n in zip(seats, (first, second), strict=False)]
        await self._links.keep(host, *seats)
        game, rules, pack = form.game, form.rules, list[str]()
        if form.pack and not form.against:
            game, pack = await self._pack_of(host.person, form.pack)
            rules = rules if game == form.game else ""
        people = [link.person for link in (*[host] * plays, *seats) if link.name]
        who = [form.against] if form.against else [f"<@{person.account}>" for person in people]
        verb = "!practice" if form.against else "!new"
        words = verb, game, rules, *who, "start=ready", *pack, form.settings
        await self._say(host, " ".join(filter(None, words)), mentions=tuple(people))
        if not context.match_in(host.room):
            raise Illegal("That was not set up. The referee says why below.")

    async def _pack_of(self, host: Person, name: str) -> tuple[str, list[str]]:
        """Its game, and the settings that it needs."""
        self._context.must_ration_work(host)
        packs = await HostPacks.of(self._context, host)
        pack = packs.find(name)
        async with packs.turn() as run:
            fitting = games.with_packs(pack.game).fitting
            changes = await run(inspection.limited, fitting, await packs.load(pack))
        return pack.game, [f"pack={pack.name}", *(f'{k}="{v}"' for k, v in changes.items())]

    async def upload(
        self, host: Link, name: str, caption: str, chunks: AsyncIterator[bytes]
    ) -> str:
        """Returns the name of the pack, if it has become one. It is held only until it is read."""
        if not is_a_hosts(host, await finding.resident(self._context, host.room)):
            raise Illegal("Only a host can send a file.")
        if host.account in self._uploading or len(self._uploading) >= MOST_UPLOADS:
            raise Illegal("Another file is on its way. Send this one after it.")
        self._uploading.add(host.account)
        reference, size = secrets.token_hex(8), 0
        try:
            async with anyio.TemporaryFile("w+b") as file:
                async for chunk in chunks:
                    if (size := size + await file.write(chunk)) > LARGEST:
                        raise Illegal(too_large(LARGEST))
                self._platform.uploads[reference] = upload = Upload(file)
                sent = RemoteFile(
                    parsing.shown_name(name[-parsing.LONGEST_NAME :]), size, reference
                )
                await self._say(host, caption, private=True, files=(sent,))
        finally:
            self._uploading.remove(host.account)
            self._platform.uploads.pop(reference, None)
        return upload.pack

    async def claim(self, typed: str, *, may_host: bool) -> Link:
        """The codes of one move lead to one room, whoever comes first."""
        context, found = self._context, seating.CODE.search(typed)
        if not (found and self._platform.url):
            raise Illegal(voice.BAD_CODE)
        match, voucher = await codes.voucher_for(context, code := found[0].upper())
        if voucher.is_for_a_channel:
            raise Illegal("That code is for a channel in chat. To move a match, say !move there.")
        if match.computer and not may_host:
            raise Illegal("A practice can come here only with someone who may host here.")
        room = digest(f"{match.id} {match.setup.key} {voucher.expires}")[:16]
        if not seating.awaits_claim(match):
            if match.venue.platform != self._platform.name:
                raise Illegal(voice.OTHER_PLATFORM)
            room = match.venue.room
        if isinstance(voucher.grants, Seat):
            kind = Kind.GUEST if match.neutral_host else Kind.RIVAL
            link = self._links.new(room, kind, match.names[voucher.grants])
            await self._links.keep(link)
            await self._say(link, f"!join {code}", private=True)
        else:
            name = (match.practiser or match.person(Role.HOST)).name
            link = self._links.new(room, Kind.HOST, name, organiser=may_host)
            await self._links.keep(link, self._links.new(room, Kind.WATCH))
            await self._say(link, f"!claim {code}")
        return link

    async def _say(self, link: Link, text: str, **more: Any) -> None:
        message = Spoken(link.person, text, way=Way.SLASH, **more)
        await self._platform.hear(message, new_id())
        await self._station.judged(message.chat)
