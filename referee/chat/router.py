"""Decides what a message is for: a match, a new match, a code, or a word of help."""

import logging
import sys

from referee.chat import briefing, packs, routing, throttle, voice
from referee.chat.commands import codes, opening, practice, records
from referee.chat.context import Context, Decision, Decline
from referee.chat.inbox import Waiting
from referee.errors import RefereeError, place_of
from referee.match import commands, messages, seating
from referee.match.calls import Call
from referee.match.events import Opened, Said
from referee.match.model import Match
from referee.ports.channels import Incoming
from referee.ports.store import Deposed, StoreError

log = logging.getLogger(__name__)

WEIGHTY = {
    *("new", "practice", "rematch", "next", "claim", "join", "puzzles", "move", "undo", "agree"),
    *("set", "start", "resume", "ready", "record"),
}
"""Commands that look at a match, or change where messages go, so all before them must be saved."""


class Router(Context):
    def wants(self, message: Incoming) -> bool:
        """Whether it could matter. Talk in a room with no match is not even stored."""
        if message.sender:
            self.directory.meet(self.platform.name, message.sender)
        match = self.match_in(message.chat)
        in_play = match and (not match.finished or briefing.is_overtaken(message, match))
        return message.private or _call(message) is not None or bool(in_play)

    async def handle(self, waiting: Waiting) -> None:
        message, call = waiting.message, _call(waiting.message)
        weighty = call is not None and call.name in WEIGHTY
        if weighty:
            await self.runner.flush()
        for match_id, event in await self._decide_safely(waiting, call):
            order = self._order_in_doubt(message, event) if isinstance(event, Said) else None
            at = waiting.at if waiting.stamp and waiting.stamp.match_id == match_id else None
            # While the router was asking the platform, another room may have replaced the match.
            if match_id in self.runner or isinstance(event, Opened):
                self.runner.submit(match_id, event, at=at, order=order)
        self.runner.finish_with(waiting.stamp, waiting.receipt)
        if weighty:
            await self.runner.flush()

    def _order_in_doubt(self, message: Incoming, said: Said) -> int | None:
        """Its place in the room's order, if it may have been sent before the latest prompt.

        The room can see a move cross a prompt, but nobody would see it of a secret one.
        """
        if not said.private:
            return message.order if message.delayed or said.straggler else None
        if self.platform.orders_by_time:
            return message.order
        return 0 if message.delayed else sys.maxsize

    async def _decide_safely(self, waiting: Waiting, call: Call | None) -> Decision:
        try:
            try:
                return await self._decide(waiting, call)
            except Decline as decline:
                self.answer(waiting.message, decline.reason)
        except (StoreError, Deposed) as error:
            log.error("a message could not be dealt with: %s", error)
            self.answer(waiting.message, voice.STORE_FAULT)
        except RefereeError as error:
            self.answer(waiting.message, ("not accepted. ", str(error)))
        except Exception as error:
            log.error("fault in reading a message: %s", place_of(error))
            self.answer(waiting.message, voice.FAULT)
        return ()

    async def _decide(self, waiting: Waiting, call: Call | None) -> Decision:
        message, sender = waiting.message, waiting.message.sender
        if sender and (excess := self.throttle.excess(sender.account, message.sent)):
            if excess == 1:
                self.answer(message, voice.too_fast(throttle.MOST), rationed=False)
            return ()
        if call and (code := _code(call)):
            return await codes.redeem(self, message, code)
        if message.private and sender and await packs.handle(self, message, call):
            return ()
        match = await routing.match_for(self, message, call)
        if sender is None:
            if match and not match.finished and (call or messages.is_move(match, message.text)):
                raise Decline(voice.ANONYMOUS)
            return ()
        match call, match:
            case Call("new"), _ if message.private:
                raise Decline(voice.ROOMS_ONLY)
            case Call("rematch"), _ if message.private and not (match and match.venue.private):
                raise Decline(voice.ROOMS_ONLY)
            case Call("hello"), _ if message.private:
                self.answer(message, voice.HELLO, named=False)
            case Call("new", argument), _:
                return await opening.new(self, message, sender, argument, match)
            case Call("practice", argument), _:
                last = self.match_in(message.chat)
                return await practice.begin(self, message, sender, argument, last)
            case Call("rematch"), Match() as last:
                return await opening.rematch(self, message, sender, last)
            case Call("next"), Match() as last:
                return await opening.next_game(self, message, sender, last)
            case Call("record"), Match() as current:
                await records.send(self, message, current)
            case Call(name), _ if name in packs.COMMANDS:
                raise Decline(voice.IN_PRIVATE)
            case Call("claim"), _:
                raise Decline(voice.NEEDS_CODE)
            case _, Match() as current:
                return [(current.id, await briefing.said(self, waiting, sender, call, current))]
            case Call(name), None if name != "help" and name in {*commands.COMMANDS, *WEIGHTY}:
                raise Decline(voice.NO_MATCH)
            case _ if message.private or (call and call.name == "help"):
                self.answer(message, voice.help_card(), named=False)
        return ()


def _call(message: Incoming) -> Call | None:
    text = message.text.strip().strip("`")
    return Call("claim", text) if seating.CODE.fullmatch(text) else Call.read(message.text)


def _code(call: Call) -> str | None:
    """The code says what it is for, so it does not matter which of these commands brings it."""
    if call.name not in ("claim", "join", "puzzles"):
        return None
    if not call.argument or call.argument.isalpha():  # as in `!puzzles off` and `!join please`
        return None
    found = seating.CODE.search(call.argument)
    return found[0].upper() if found else "?"
