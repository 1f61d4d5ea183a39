"""`!watch`."""

from referee.chat import voice
from referee.chat.context import Decline
from referee.chat.request import Request
from referee.match.command import without_please


async def link(request: Request) -> None:
    """A lobby's season comes before a match that has finished there."""
    context, message, match = request.context, request.message, request.found
    if not context.gallery:
        raise Decline(voice.NO_PAGES)
    season = context.lobby_of(message)
    if not (season or match or message.private):
        season = await context.seasons.latest_in(context.platform.name, message.chat)
    if not (subject := season or match):
        raise Decline(voice.NO_MATCH)
    if (afresh := bool(without_please(request.argument))) and request.sender not in subject.hosts:
        raise Decline(voice.NOT_YOUR_LINK)
    request.reply(voice.watch_at(await context.gallery.link_to(subject, afresh=afresh)))
