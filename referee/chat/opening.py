"""`!new` and `!rematch`."""

import logging

import anyio
from attrs import evolve

from referee.channels import Incoming
from referee.chat import voice, wording
from referee.chat.office import Decision, Decline, Office
from referee.match.events import Opened
from referee.match.model import Match, Players, Ready, Vacancy, Venue, new_id
from referee.posts import SECOND, Millis, Person
from referee.setup import Setup

log = logging.getLogger(__name__)

ABANDONED: Millis = 30 * 60 * SECOND
"""A match that has not started after this long can be replaced by anyone."""


async def new(
    office: Office, message: Incoming, host: Person, argument: str, last: Match | None
) -> Decision:
    if office.hosts and not {host.account.lower(), f"@{host.handle.lower()}"} & {*office.hosts}:
        raise Decline(voice.NOT_A_HOST)
    if last and not _can_be_replaced(last, host, message.sent):
        raise Decline(voice.room_is_busy(last))
    if not argument:
        raise Decline(voice.WHICH_GAME)
    game, *rest = argument.split(maxsplit=1)
    asked = wording.request("".join(rest), message, office.by_handle)
    names = asked.players[0].name, asked.players[1].name
    setup = await anyio.to_thread.run_sync(
        lambda: Setup.prepare(
            game, names, rule_set=asked.rule_set, changes=asked.changes, chat=True
        )
    )
    return _open(office, message, setup, host, asked.players, last, puzzles=None)


async def rematch(office: Office, message: Incoming, sender: Person, last: Match) -> Decision:
    if not last.finished:
        raise Decline(voice.room_is_busy(last))
    if sender not in last.people:
        raise Decline(voice.NO_REMATCH)
    setup = await anyio.to_thread.run_sync(last.setup.redrawn, last.names, None, {})
    first, second = (
        evolve(p, by_code=False) if isinstance(p, Vacancy) else p for p in last.players
    )
    return _open(office, message, setup, last.host, (first, second), last, last.venue.puzzles)


def _open(
    office: Office,
    message: Incoming,
    setup: Setup,
    host: Person,
    players: Players,
    last: Match | None,
    puzzles: str | None,
) -> Decision:
    venue = Venue(office.platform.name, message.chat, puzzles, message.sent)
    opened = Opened(new_id(), setup, venue, host, players)
    log.info("match %s of %s is set up on %s", opened.id, setup.game.name, venue.platform)
    return [*office.vacate(last), (opened.id, opened)]


def _can_be_replaced(match: Match, by: Person, now: Millis) -> bool:
    unused = by == match.host or now - match.venue.since > ABANDONED
    return match.finished or (isinstance(match.status, Ready) and unused)
