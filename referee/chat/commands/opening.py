"""Sets a match up and finds its people: `!new`, `!set`, `!rematch`, `!next` and `!sub`."""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from referee import games
from referee.api import settings
from referee.api.computer import Computer
from referee.api.packs import Files
from referee.api.posts import Need, Person, Post
from referee.api.sealed import SealsContent
from referee.chat import parsing, voice
from referee.chat.commands import guiding, rooms
from referee.chat.context import Context, Decision, Decline
from referee.chat.packs import inspection
from referee.chat.packs.keeping import HostPacks
from referee.chat.parsing import Terms
from referee.chat.request import Request
from referee.errors import RefereeError, unknown
from referee.match.events import Opened
from referee.match.manners import Manners
from referee.match.model import Match, Player, Players, Ready, Series, Vacancy, new_id
from referee.match.setup import FROM_A_FILE, Setup
from referee.ports.channels import Incoming
from referee.ports.store import StoreError
from referee.runtime import study
from referee.runtime.vetting import must_be_able_to_open
from referee.runtime.workers import Queue, Run

log = logging.getLogger(__name__)

LONGEST_SERIES = 15
MOST_MATCHES = 50
"""Unfinished, for one host."""


async def new(request: Request) -> Decision:
    context, message, host = request.context, request.message, request.sender
    argument, last = parsing.spelt(request.argument), request.found
    if not argument or argument.endswith("?"):
        rooms.must_give_way(last, host, message.sent)
        raise guiding.question(request, argument.rstrip("?").lower().split())
    must_be_free(context, message, host, last)
    game, _, rest = argument.partition(" ")
    if game.lower() == "series":
        series, asked, manners = await _series(context, message, host, rest)
        setup = await _series_game(context, host, series, asked)
    else:
        series, asked = None, parsing.terms(rest, message, context.by_handle)
        asked, manners = asked.manners(Manners(), settings_of(game))
        setup = await prepare(context, host, game, asked)
    venue = context.venue(message)
    opened = Opened(new_id(), setup, venue, host, asked.players, series, manners=manners)
    return await open_match(context, opened, last)


def must_be_free(context: Context, message: Incoming, host: Person, last: Match | None) -> None:
    """The room must have place for a new match, and its host be within the limits."""
    rooms.must_give_way(last, host, message.sent)
    if context.directory.has_submissions(context.platform.name, message.chat):
        raise Decline(voice.IS_FOR_SUBMISSIONS)
    theirs = context.matches_of(host)
    if sum(m.host == host and m is not last and not m.billing for m in theirs) >= MOST_MATCHES:
        raise Decline(voice.too_many_matches(MOST_MATCHES))
    context.must_ration_work(host)


async def change_settings(request: Request) -> Decision:
    context, match, setup = request.context, request.match, request.match.setup
    if not request.argument:
        raise Decline(voice.WHICH_SETTING)
    asked = parsing.terms(request.argument, request.message, context.by_handle, match.players)
    asked, manners = asked.manners(match.manners, settings_of(match.game.name))
    if not (asked.changes or asked.rule_set):
        return request.tell(manners=manners)
    if not isinstance(match.status, Ready):
        return request.tell()
    if setup.pack == FROM_A_FILE:
        raise Decline(voice.FIXED_CONTENT)
    changes = {"pack": setup.pack or "none"} | asked.changes
    asked = Terms(match.players, asked.rule_set or setup.rule_set, changes)
    context.must_ration_work(request.sender)
    changed = await prepare(context, request.sender, match.game.name, asked, setup.kept)
    return request.tell(setup=changed, manners=manners)


async def look_up(request: Request) -> Decision:
    """The accounts of those who are mentioned."""
    # A platform may say nothing of someone who has left it.
    message = evolve(request.message, mentions=(*request.message.mentions, *request.match.people))
    request.context.must_not_be_me(people := parsing.mentioned(message, request.context.by_handle))
    return request.tell(people)


async def rematch(request: Request) -> Decision:
    """On bundled content, since a pack that has been played is no longer secret."""
    context, last = request.context, request.match
    if not last.finished:
        raise Decline(voice.room_is_busy(last))
    if last.billing:
        raise Decline(voice.NO_REMATCH)
    if last.series_goes_on and not last.successor:
        raise Decline(voice.SERIES_GOES_ON)
    if last.computer:
        context.must_allow_practice(request.sender, request.message)
    context.must_ration_work(request.sender)
    if last.series:
        return await _go_on(request, evolve(last.series, wins=(0, 0), packs=()))
    asked = Terms(last.players, last.setup.rule_set, {})
    setup = await prepare(context, last.host, last.game.name, asked, last.setup.kept)
    return await _follow(request, setup, None)


async def next_game(request: Request) -> Decision:
    series = request.match.series_so_far
    if not request.match.finished or series is None or series.winner is not None:
        raise Decline(voice.NO_SERIES)
    if request.match.successor:
        raise Decline(voice.series_has_moved(request.match.successor))
    request.context.must_ration_work(request.sender)
    if series.pack and request.match.fingerprint and request.match.winner is None:
        number = sum(series.wins)  # The game is played again, and its pack has been seen.
        series = evolve(series, packs=(*series.packs[:number], "", *series.packs[number + 1 :]))
    return await _go_on(request, series)


async def _go_on(request: Request, series: Series) -> Decision:
    last = request.match
    setup = await _series_game(request.context, last.host, series, Terms(last.players, None, {}))
    return await _follow(request, setup, series)


async def _series(
    context: Context, message: Incoming, host: Person, argument: str
) -> tuple[Series, Terms, Manners]:
    found = re.fullmatch(
        r"\s*(?:best of |bo)?(\d\d?)((?:\s+[a-z][\w/-]*(?=\s|$))*)(.*)", argument, re.I
    )
    if not found or int(found[1]) % 2 == 0 or int(found[1]) > LONGEST_SERIES:
        raise Decline(voice.WHICH_SERIES)
    played = tuple(found[2].lower().split()) or games.SERIES
    asked = parsing.terms(found[3], message, context.by_handle)
    if asked.rule_set:
        raise Decline(voice.WHICH_SERIES)
    packs = asked.changes.pop("pack", "none").lower()
    known: set[str] = set()
    for entry in played:
        name, _, rule_set = entry.partition("/")
        _, standard = games.rule_set(name, rule_set)
        own = {key: value for key, value in asked.changes.items() if key in settings_of(name)}
        known |= settings_of(name)
        settings.change(standard, own, asked.names)
    asked, manners = asked.manners(Manners(), known)
    if stray := asked.changes.keys() - known:
        raise unknown("setting", min(stray), sorted(known))
    series = Series(int(found[1]), played, tuple(asked.changes.items()))
    if packs != "none":
        series = await _with_packs(context, host, series, asked, packs.split(","))
    return series, asked, manners


async def _with_packs(
    context: Context, host: Person, series: Series, asked: Terms, names: list[str]
) -> Series:
    """Each goes to the first game that it fits, and is tried now and not in mid-series."""
    theirs, plan = await HostPacks.of(context, host), [""] * series.best_of
    played = [series.games[n % len(series.games)].partition("/")[0] for n in range(len(plan))]
    for pack in map(theirs.find, names):
        free = [n for n, game in enumerate(played) if game == pack.game and not plan[n]]
        if not free or pack.name in plan:
            raise Decline(voice.unfit_for_series(pack.name))
        plan[free[0]] = pack.name
    series = evolve(series, packs=tuple(plan))
    for number in (n for n, name in enumerate(plan) if name and n):
        await _series_game(context, host, evolve(series, wins=(number, 0)), asked)
    return series


def settings_of(game: str) -> set[str]:
    return settings.keys(games.rule_set(game)[1])


async def _series_game(context: Context, host: Person, series: Series, asked: Terms) -> Setup:
    game, _, rule_set = series.game.partition("/")
    changes = {key: value for key, value in series.changes if key in settings_of(game)}
    if series.pack:
        if not (await HostPacks.of(context, host)).get(series.pack):
            raise Decline(voice.pack_is_gone(series.pack))
        changes["pack"] = series.pack
    return await prepare(context, host, game, Terms(asked.players, rule_set or None, changes))


async def prepare(
    context: Context,
    host: Person,
    game: str,
    asked: Terms,
    keeping: Mapping[str, Any] = {},
    avoid: Sequence[str] = (),
) -> Setup:
    changes, runner = dict(asked.changes), context.runner
    name = changes.pop("pack", "none").lower()
    if name != "none" and any(isinstance(player, Computer) for player in asked.players):
        raise Decline(voice.NO_PACK_IN_PRACTICE)
    make = partial(
        Setup.prepare, rule_set=asked.rule_set, changes=changes, keeping=keeping, chat=True
    )
    if name != "none":
        games.with_packs(game)
    packs = await HostPacks.of(context, host)
    pack = None if name == "none" else packs.find(name)
    try:
        async with packs.turn() as run:
            if pack:
                files = Files(await packs.load(pack), name=name)
            else:
                files = Files(met=(*await met(context, run, game, asked.players), *avoid))
            setup: Setup = await run(
                inspection.limited, partial(make, game, asked.names, files=files)
            )
    except RefereeError as error:
        if not pack or isinstance(error, StoreError):
            raise
        # What is wrong with a pack may give its answers away.
        why = Post("reply", str(error), host, Need.REPLY)
        runner.courier.say(context.platform.name, host.account, [why], host)
        raise Decline(voice.UNFIT_PACK) from None
    await packs.charge(setup.pictures, setup)
    return setup


async def met(context: Context, run: Run, game: str, players: Players) -> tuple[str, ...]:
    people = [context.account(player) for player in players if isinstance(player, Person)]
    runner, kind = context.runner, games.find(game)
    if not issubclass(kind, SealsContent) or kind.known_as is SealsContent.known_as:
        return ()
    matches = await runner.on_disk(study.recent, runner.store, kind.name, people)
    return await run(study.met, matches) if matches else ()


async def redrawn(context: Context, match: Match) -> Setup | None:
    """For players who took their seats after the draw. What a host has looked at stays."""
    setup, game = match.setup, match.game
    drawn = {*setup.known_as()}
    if not drawn or match.informed or match.billing:
        return None
    async with context.runner.workers.turn(Queue.PREPARATION, match.host.account) as run:
        if drawn.isdisjoint(await met(context, run, game.name, match.players)):
            return None
    asked = Terms(match.players, setup.rule_set, {})
    return await prepare(context, match.host, game.name, asked, setup.kept)


async def _follow(request: Request, setup: Setup, series: Series | None) -> Decision:
    context, message, last = request.context, request.message, request.match
    first, second = map(_afresh, last.players)
    venue = evolve(last.venue, since=message.sent)
    opened = Opened(new_id(), setup, venue, last.host, (first, second), series, last.cohosts)
    sided = tuple(former for former in last.former if former.person in last.hosts)
    opened = evolve(opened, former=sided, by=request.sender, manners=last.manners)
    decision = await open_match(context, opened, last)
    if last.fingerprint and not last.revealed and request.sender not in last.hosts:
        request.reply(voice.left_behind(last))
    return decision


def _afresh(player: Player) -> Player:
    if isinstance(player, Computer):
        return Computer.seated(player.seat, player.strength)
    return evolve(player, by_code=False) if isinstance(player, Vacancy) else player


async def open_match(context: Context, opened: Opened, last: Match | None) -> Decision:
    context.must_not_be_me(opened.players)
    must_be_able_to_open(opened)
    # While the content was being prepared, the room may have been taken, or its match reopened.
    await rooms.at_rest(context, last)
    now = context.match_in(opened.venue.room)
    if now and not (last and (now.id, now.status) == (last.id, last.status)):
        raise Decline(voice.room_is_busy(now))
    log.info(
        "match %s of %s is set up on %s", opened.id, opened.setup.game.name, context.platform.name
    )
    return [*rooms.vacate(last, opened.id), (opened.id, opened)]
