"""Before the clock runs, proves that the referee can hear the room and reach whoever it must."""

from collections.abc import Iterable

from referee.api.posts import Person, Role, Seat, Text, lines
from referee.chat import voice
from referee.chat.context import Decision
from referee.chat.request import Request
from referee.match.model import Match, Paused, Ready
from referee.match.voice import cannot_reach
from referee.ports.channels import ChatPlatform, Never, Trouble
from referee.runtime.delivery.courier import channel_for


async def hello(request: Request) -> None:
    request.reply(voice.HELLO)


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
    return request.tell(obstacles=await before_play(match, context.platform))


async def before_play(match: Match, platform: ChatPlatform) -> Text:
    puzzles = [Role.PUZZLES] if match.venue.puzzles else []
    return await obstacles(match, platform, [Role.PUBLIC, *puzzles, *match.game.private_roles()])


async def obstacles(match: Match, platform: ChatPlatform, roles: Iterable[Role | Seat]) -> Text:
    found = []
    for role in roles:
        try:
            if role is Role.PUBLIC and not match.venue.private:
                await platform.public(match.venue.room).check_hearing()
            if channel := channel_for(match, platform, role):
                await channel.check()
        except Never as cure:
            found.append(cannot_reach(role, str(cure)))
        except Trouble:
            return voice.cannot_check(platform.title)
    return lines(*found)
