"""Proves, before it matters, that the referee can hear the room and reach whoever it must."""

from collections.abc import Iterable

from referee.api.posts import Role, Seat, Text, lines
from referee.chat.voice import cannot_check
from referee.match.model import Match
from referee.match.voice import cannot_reach
from referee.ports.channels import ChatPlatform, Never, Trouble
from referee.runtime.delivery.courier import channel_for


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
            return cannot_check(platform.title)
    return lines(*found)
