"""Makes a message into an event. A match is pure, so what a command needs must come with it."""

from collections.abc import Sequence

from attrs import evolve

from referee.api.posts import Person, Role, Seat, Text
from referee.chat import checks, parsing, voice
from referee.chat.commands import opening
from referee.chat.context import Context
from referee.chat.inbox import Waiting
from referee.match import seating
from referee.match.calls import Call
from referee.match.events import Said
from referee.match.model import Match, Paused, Ready
from referee.ports.channels import Incoming


async def said(
    context: Context, waiting: Waiting, sender: Person, call: Call | None, match: Match
) -> Said:
    message = waiting.message
    names_someone = call and call.name in ("sub", "cohost")
    mentions = parsing.mentioned(message, context.by_handle) if names_someone else ()
    # The inbox forgets a room's latest message in a restart, but its match does not.
    overtaken = waiting.overtaken or is_overtaken(message, match)
    event = Said(
        sender,
        parsing.spoken(message, match, mentions),
        private=message.private and message.chat != match.venue.room,
        threaded=message.threaded,
        sent=message.sent,
        straggler=overtaken and context.platform.settle > 0,  # else it can only be a repeat
        mentions=mentions,
    )
    if call is None or match.finished:
        return event
    if _would_start_the_clock(match, sender, call):
        unfit = _busy_elsewhere(context, match) or await checks.before_play(match, context.platform)
        return evolve(event, obstacles=unfit)
    match call if sender in match.hosts else None:
        case Call("set", argument) if isinstance(match.status, Ready):
            setup = await opening.reset(context, message, sender, argument, match)
            return evolve(event, setup=setup)
        case Call("move"):
            movers = seating.movers(match)
            return await _with_codes(context, event, match, movers, to=movers)
        case Call("puzzles", argument) if argument.lower() != "off":
            return await _with_codes(context, event, match, (Role.PUZZLES,), to=(Role.HOST,))
    return event


def is_overtaken(message: Incoming, match: Match) -> bool:
    return not message.private and any(message.sent < heard.sent for heard in match.log)


async def _with_codes(
    context: Context,
    event: Said,
    match: Match,
    grants: tuple[Role | Seat, ...],
    to: Sequence[Role | Seat],
) -> Said:
    vouchers = seating.issue(grants, context.runner.clock.wall())
    obstacles = await checks.obstacles(match, context.platform, to)
    return evolve(event, obstacles=obstacles, vouchers=vouchers)


def _busy_elsewhere(context: Context, match: Match) -> Text:
    """A private move names no match, so each player may have only one that takes such moves."""
    for seat, player in zip(Seat, match.players, strict=True):
        theirs = context.matches_of(player) if isinstance(player, Person) else ()
        if match.game.secret_moves and any(other.awaits_secret(player) for other in theirs):
            return voice.moving_secretly_elsewhere(seat)
    return ()


def _would_start_the_clock(match: Match, sender: Person, call: Call) -> bool:
    match call.name, match.status:
        case ("start", Ready()) | ("resume", Paused()):
            return sender in match.hosts and not match.vacancies
        case "ready", Ready() | Paused() if match.computer:
            return sender in match.players
        case "ready", Paused(ready=ready):
            return (seat := match.seat_of(sender)) is not None and seat.other in ready
    return False
