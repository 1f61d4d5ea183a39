"""Before a command lets the clock run, the referee makes sure that the match can be played."""

from referee.api.posts import Person, Seat
from referee.chat import checks, voice
from referee.chat.context import Decision
from referee.chat.request import Request
from referee.match.model import Paused, Ready


async def start(request: Request) -> Decision:
    return await _checked(request, isinstance(request.match.status, Ready))


async def resume(request: Request) -> Decision:
    return await _checked(request, isinstance(request.match.status, Paused))


async def ready(request: Request) -> Decision:
    match = request.match
    waiting = match.status.ready if isinstance(match.status, Paused) else ()
    is_second = any(match.players[seat] != request.sender for seat in waiting)
    return await _checked(request, not match.running if match.computer else is_second)


async def _checked(request: Request, would_run: bool) -> Decision:
    context, match = request.context, request.match
    if not would_run or match.vacancies:
        return request.tell()
    # A private move names no match, so each player may have only one that takes such moves.
    for seat, player in zip(Seat, match.players, strict=True):
        theirs = context.matches_of(player) if isinstance(player, Person) else ()
        if match.game.secret_moves and any(other.awaits_secret(player) for other in theirs):
            return request.tell(obstacles=voice.moving_secretly_elsewhere(seat))
    return request.tell(obstacles=await checks.before_play(match, context.platform))
