"""Sets a match up: `!new`, `!set`, `!rematch`, and `!next` in a series."""

import logging
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import anyio
from attrs import evolve, fields_dict

from referee import games
from referee.channels import Incoming
from referee.chat import voice, wording, workshop
from referee.chat.office import Decision, Decline, Office
from referee.chat.wording import Request
from referee.errors import RefereeError, unknown
from referee.game import Files
from referee.match.events import Opened
from referee.match.model import Match, Ready, Series, Vacancy, Venue, new_id
from referee.posts import SECOND, Millis, Need, Person, Post
from referee.settings import change
from referee.setup import FROM_A_FILE, Setup

log = logging.getLogger(__name__)

UNUSED: Millis = 30 * 60 * SECOND
ABANDONED: Millis = 7 * 24 * 60 * 60 * SECOND
"""How long its people must be silent before anyone may replace a waiting or a paused match."""
LONGEST_SERIES = 15
MOST_MATCHES = 50
"""Unfinished, for one host."""
MOST_OPENINGS = 5
"""For one person in half a minute."""


async def new(
    office: Office, message: Incoming, host: Person, argument: str, last: Match | None
) -> Decision:
    if not office.may_host(host):
        raise Decline(voice.NOT_A_HOST)
    if last:
        _must_give_way(last, host, message.sent)
    theirs = map(
        office.runner.match, office.directory.of_account(office.platform.name, host.account)
    )
    if sum(match.host == host and match is not last for match in theirs) >= MOST_MATCHES:
        raise Decline(voice.too_many_matches(MOST_MATCHES))
    if not office.openings.allows(host.account, 0, office.runner.clock.now(), MOST_OPENINGS):
        raise Decline(voice.TOO_OFTEN)
    if not argument:
        raise Decline(voice.WHICH_GAME)
    game, _, rest = argument.replace("\n", " ").partition(" ")
    if game.lower() == "series":
        series, asked = _series(office, message, rest)
        setup = await _series_game(office, host, series, asked)
    else:
        series, asked = None, wording.request(rest, message, office.by_handle)
        setup = await _prepare(office, host, game, asked)
    venue = Venue(office.platform.name, message.chat, since=message.sent)
    return _open(office, Opened(new_id(), setup, venue, host, asked.players, series), last)


async def reset(
    office: Office, message: Incoming, host: Person, argument: str, match: Match
) -> Setup:
    setup = match.setup
    if not argument or setup.pack == FROM_A_FILE:
        raise Decline(voice.FIXED_CONTENT if argument else voice.WHICH_SETTING)
    asked = wording.request(argument, message, office.by_handle, match.players)
    changes = {"pack": setup.pack or "none"} | asked.changes
    asked = Request(match.players, asked.rule_set or setup.rule_set, changes)
    return await _prepare(office, host, match.game.name, asked, setup.kept)


async def rematch(office: Office, message: Incoming, sender: Person, last: Match) -> Decision:
    """On bundled content, since a pack that has been played is no longer secret."""
    _must_be_theirs_and_over(last, sender)
    if last.series_so_far and last.series_so_far.winner is None:
        raise Decline(voice.SERIES_GOES_ON)
    if last.series:
        return await _go_on(office, message, last, evolve(last.series, wins=(0, 0)))
    asked = Request(last.players, last.setup.rule_set, {})
    setup = await _prepare(office, last.host, last.game.name, asked, last.setup.kept)
    return _follow(office, message, last, setup, None)


async def next_game(office: Office, message: Incoming, sender: Person, last: Match) -> Decision:
    series = last.series_so_far
    if not last.finished or series is None or series.winner is not None:
        raise Decline(voice.NO_SERIES)
    _must_be_theirs_and_over(last, sender)
    return await _go_on(office, message, last, series)


async def _go_on(office: Office, message: Incoming, last: Match, series: Series) -> Decision:
    setup = await _series_game(office, last.host, series, Request(last.players, None, {}))
    return _follow(office, message, last, setup, series)


def _series(office: Office, message: Incoming, argument: str) -> tuple[Series, Request]:
    found = re.fullmatch(
        r"\s*(?:best of |bo)?(\d\d?)((?:\s+[a-z][\w/-]*(?=\s|$))*)(.*)", argument, re.I
    )
    if not found or int(found[1]) % 2 == 0 or int(found[1]) > LONGEST_SERIES:
        raise Decline(voice.WHICH_SERIES)
    played = tuple(found[2].lower().split()) or tuple(games.GAMES)
    asked = wording.request(found[3], message, office.by_handle)
    if asked.rule_set or "pack" in asked.changes:
        raise Decline(voice.WHICH_SERIES)
    known: set[str] = set()
    for entry in played:
        name, _, rule_set = entry.partition("/")
        kind = games.find(name)
        if rule_set and rule_set not in kind.rule_sets:
            raise unknown("rule set", rule_set, kind.rule_sets)
        own = {key: value for key, value in asked.changes.items() if key in _settings_of(name)}
        known |= _settings_of(name)
        change(next(iter(kind.rule_sets.values())), own, asked.names)
    if stray := asked.changes.keys() - known:
        raise unknown("setting", min(stray), sorted(known))
    return Series(int(found[1]), played, tuple(asked.changes.items())), asked


def _settings_of(game: str) -> set[str]:
    return {*fields_dict(type(next(iter(games.find(game).rule_sets.values()))))}


async def _series_game(office: Office, host: Person, series: Series, asked: Request) -> Setup:
    game, _, rule_set = series.game.partition("/")
    changes = {key: value for key, value in series.changes if key in _settings_of(game)}
    return await _prepare(office, host, game, Request(asked.players, rule_set or None, changes))


async def _prepare(
    office: Office, host: Person, game: str, asked: Request, keeping: Mapping[str, Any] = {}
) -> Setup:
    changes = dict(asked.changes)
    name = changes.pop("pack", "none").lower()
    files = Files() if name == "none" else Files(await workshop.pack(office, host, name), name=name)
    prepare = partial(Setup.prepare, rule_set=asked.rule_set, changes=changes, keeping=keeping)
    try:
        return await anyio.to_thread.run_sync(
            partial(prepare, game, asked.names, files=files, chat=True)
        )
    except RefereeError as error:
        if not files.pack:
            raise
        # What is wrong with a pack may give its answers away.
        why = Post("reply", str(error), host, Need.REPLY)
        office.runner.courier.say(office.platform.name, host.account, why, host)
        raise Decline(voice.UNFIT_PACK) from None


def _follow(
    office: Office, message: Incoming, last: Match, setup: Setup, series: Series | None
) -> Decision:
    first, second = (
        evolve(p, by_code=False) if isinstance(p, Vacancy) else p for p in last.players
    )
    venue = evolve(last.venue, since=message.sent)
    opened = Opened(new_id(), setup, venue, last.host, (first, second), series, last.cohosts)
    return _open(office, opened, last)


def _open(office: Office, opened: Opened, last: Match | None) -> Decision:
    log.info(
        "match %s of %s is set up on %s", opened.id, opened.setup.game.name, office.platform.name
    )
    return [*office.vacate(last), (opened.id, opened)]


def _must_be_theirs_and_over(last: Match, sender: Person) -> None:
    if not last.finished:
        raise Decline(voice.room_is_busy(last))
    if sender not in last.people:
        raise Decline(voice.NO_REMATCH)


def _must_give_way(last: Match, to: Person, now: Millis) -> None:
    quiet = now - max([last.venue.since, *(heard.sent for heard in last.log)])
    unused = isinstance(last.status, Ready) and (to == last.host or quiet > UNUSED)
    if not (last.finished or unused or (not last.running and quiet > ABANDONED)):
        raise Decline(voice.room_is_busy(last))
