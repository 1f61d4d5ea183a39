"""Which match a message is for. In a room that is plain, but a private chat serves many."""

import logging

from referee.chat import voice
from referee.chat.context import Context, Decline
from referee.errors import RefereeError
from referee.match.calls import Call
from referee.match.model import Match
from referee.ports.channels import Incoming

log = logging.getLogger(__name__)

FOR_THE_HOST = ("fix", "result", "repick")
QUESTIONS = ("status", "recap", "rules", "log")


def timed_by(context: Context, message: Incoming) -> str | None:
    """The match whose timers must wait for this message, since it may be a move there."""
    if message.private and (awaiting := _awaiting_secret(context, message)):
        return awaiting[0].id
    return context.directory.in_room(context.platform.name, message.chat)


async def match_for(context: Context, message: Incoming, call: Call | None) -> Match | None:
    if call and not context.match_in(message.chat):
        await _load_latest(context, message.chat)
    here = context.match_in(message.chat)
    if not (message.private and message.sender):
        return here
    theirs = context.matches_of(message.sender)
    if here and not here.finished and not _is_for_another(context, message, call, theirs):
        return here  # The chat is the room of a practice.
    match [match for match in theirs if not match.computer] or theirs:
        case []:
            return here if call and call.name != "help" else None
        case [only]:
            return only
    if call and call.name not in ("hello", "help", "practice"):
        raise Decline(voice.SEVERAL_MATCHES)
    return next(iter(_awaiting_secret(context, message)), None)


def _is_for_another(
    context: Context, message: Incoming, call: Call | None, theirs: list[Match]
) -> bool:
    """Nothing that may be meant for a practice, such as `!resign`, can harm a real match."""
    if call is None:
        return bool(_awaiting_secret(context, message))
    if call.name in FOR_THE_HOST:
        return any(not match.computer for match in theirs)
    return call.name in QUESTIONS and any(match.is_contest for match in theirs)


async def _load_latest(context: Context, room: str) -> None:
    """A finished match is not loaded at a restart, but a command may still be about it."""
    runner = context.runner
    if last := await runner.on_disk(runner.store.latest_in, context.platform.name, room):
        try:
            await runner.load(last)
        except RefereeError as error:  # The room must stay usable.
            log.error("match %s cannot be loaded: %s", last, error)


def _awaiting_secret(context: Context, message: Incoming) -> list[Match]:
    theirs = context.matches_of(message.sender) if message.sender else []
    return [match for match in theirs if match.awaits_secret(message.sender)]
