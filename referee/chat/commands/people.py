"""Errands about who someone is."""

from referee.chat import parsing, voice
from referee.chat.context import Decision
from referee.chat.request import Request


async def hello(request: Request) -> None:
    request.reply(voice.HELLO)


async def look_up(request: Request) -> Decision:
    """The accounts of those who are mentioned."""
    return request.tell(parsing.mentioned(request.message, request.context.by_handle))
