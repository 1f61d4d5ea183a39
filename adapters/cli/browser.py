"""`referee play --web` and `referee resume --web`: a server for one room."""

import json
import subprocess
import sys
from argparse import Namespace
from contextlib import closing

import anyio
import segno
from attrs import evolve

from adapters.cli import config
from adapters.cli.tuning import tune
from adapters.console.session import signalled
from adapters.web.address import LOOPBACK, NOBODY, Address, Options, is_loopback
from adapters.web.links import SEATS, Links, new_room
from adapters.web.platform import NAME
from adapters.web.site import Site
from referee.api.computer import Computer
from referee.api.posts import Person
from referee.chat.server import Station, serving
from referee.errors import RefereeError, harmless
from referee.match import judge
from referee.match.events import Opened, Rehoused
from referee.match.manners import Manners, Start
from referee.match.model import Match, Venue
from referee.ports.scheduler import RealClock
from referee.ports.store import Served
from storage.store import SqlStore
from storage.web import Kind, Link


def run(store: SqlStore, start: Opened | Match, args: Namespace) -> Match:
    """Returns the room's match as it was left."""
    if args.clock == "virtual":
        raise RefereeError("A page follows the real clock. Leave out --clock virtual, or --web.")
    is_here = isinstance(start, Match) and store.web.links(start.venue.platform, start.venue.room)
    if isinstance(start, Match) and start.finished and not is_here:
        raise RefereeError(
            f"That match is over. `referee record {start.id} --format html` shows it."
        )
    if isinstance(start, Opened) and store.matches.among([start.id]):
        raise RefereeError(f"There is a match called {start.id} already. Choose another --id.")
    if is_here and start.venue.platform == NAME:  # All its other rooms' clocks would run too.
        raise RefereeError(
            "That match is one of a server's. Start `referee serve` with REFEREE_WEB as before, "
            "and it goes on at the same links."
        )
    # A name of its own lets any number of these share a database, with each other and a server.
    name = start.venue.platform if is_here else f"{NAME}:{start.id}"
    try:
        store.serve(name)
    except Served:
        raise RefereeError("Another referee has that match's page open. Stop it first.") from None
    return anyio.run(_serve, store, start, name, args)


async def _serve(store: SqlStore, start: Opened | Match, name: str, args: Namespace) -> Match:
    kept = store.web.address(name)
    address = Address.read(args.web or kept or LOOPBACK, "--web")
    if kept and not address.port:
        address = evolve(address, port=Address.read(kept, "--web").port)
    options = evolve(Options.read(address, config.from_environment()), hosts=NOBODY)
    with closing(Site(store.web, options, name)) as site:
        store.web.keep_address(name, str(site.address))
        async with (
            serving(store, RealClock(), [site.platform], gallery=site.platform) as (station,),
            site.open(station),
        ):
            match = await _bring(station, site.platform.links, start)
            _announce(site, match, await site.platform.links.of(match.venue.room), args)
            tune()
            await signalled()
            return station.context.match_in(match.venue.room) or match


async def _bring(station: Station, links: Links, start: Opened | Match) -> Match:
    """Open it in a room, or move it to one. One that has been here before gets its old links."""
    runner, name = station.runner, station.platform.name
    # By name, as a seat may have changed hands.
    had = {(link.kind is Kind.HOST, link.name): link for link in await links.of()}
    if isinstance(start, Match) and start.venue.platform == name and had:
        return station.context.match_in(start.venue.room) or start
    match = judge.blank(start) if isinstance(start, Opened) else await runner.load(start.id)
    room = next((link.room for link in had.values()), new_room())
    names = {Kind.HOST: match.host.name, Kind.WATCH: ""} | dict(
        zip(SEATS, match.names, strict=True)
    )
    hosts = (Kind.HOST, *SEATS) if match.computer else (Kind.HOST,)
    made = {
        kind: had.get((kind is Kind.HOST, called))
        or links.new(room, kind, called, organiser=kind in hosts)
        for kind, called in names.items()
    }
    await links.keep(*made.values())
    first, second = (
        player if isinstance(player, Computer) else made[kind].person
        for kind, player in zip(SEATS, match.players, strict=True)
    )
    venue, host = Venue(name, room, since=runner.clock.wall()), made[Kind.HOST].person
    if isinstance(start, Opened):
        manners = Manners(start=Start.READY)
        opened = evolve(start, venue=venue, host=host, players=(first, second), manners=manners)
        await runner.tell(match.id, opened)
    else:
        await runner.tell(match.id, Rehoused(venue, host, (first, second)))
    return runner.match(match.id)


def _announce(site: Site, match: Match, links: list[Link], args: Namespace) -> None:
    urls = {link.account: site.platform.links.url(link) for link in links}
    players = {p.name: urls[p.account] for p in match.players if isinstance(p, Person)}
    host, watch = urls[match.host.account], urls[""]
    if args.json:
        print(json.dumps({"type": "links", "host": host, "watch": watch, "players": players}))
    else:
        _print_links(match, players, host, watch)
        if is_loopback(site.address.host) and site.url == site.address.url():
            print("These work on this computer alone. For phones on your network: --web 0.0.0.0")
        print("Give each player their own link, and nobody else's. Ctrl-C saves and stops.")
    sys.stdout.flush()
    if match.computer:
        _open_browser(*players.values())


def _print_links(match: Match, players: dict[str, str], host: str, watch: str) -> None:
    print(harmless(f"{match.game.title}, {' against '.join(match.names)} ({match.id})"))
    for name, url in players.items():
        print(harmless(f"\n{name}: {url}"))
        segno.make_qr(url).terminal(compact=True, border=2)
    print(f"\nHost:       {host}\nSpectators: {watch}\n")


def _open_browser(url: str) -> None:
    """Apart, so that a browser can neither take the terminal nor write among the JSON."""
    nothing = subprocess.DEVNULL
    command = [sys.executable, "-m", "webbrowser", "-t", url]
    subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
