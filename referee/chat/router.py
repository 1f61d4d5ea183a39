"""Takes a message to its match, or to its command's errand. The table of commands says which."""

import logging
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pkgutil import resolve_name

from referee.chat import throttle, voice
from referee.chat.commands import codes
from referee.chat.context import Context, Decision, Decline
from referee.chat.inbox import Waiting
from referee.chat.packs import intake
from referee.chat.request import Request
from referee.errors import RefereeError, place_of
from referee.match import commands, reader, seating
from referee.match.command import Command, Trait, Where, Who
from referee.match.events import Opened, Said
from referee.match.model import Match
from referee.match.readings import Call, call_in
from referee.ports.channels import Incoming
from referee.ports.store import Deposed, StoreError

log = logging.getLogger(__name__)


class Router:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._throttle = throttle.Throttle()

    # Before it is stored

    def wants(self, message: Incoming) -> bool:
        """Whether it could matter. Talk in a room with no match is not even stored."""
        if message.sender:
            self._context.directory.meet(self._context.platform.name, message.sender)
        match = self._context.match_in(message.chat)
        in_play = match and (not match.finished or _is_overtaken(message, match))
        return bool(message.private or in_play or _call(message))

    def timed_by(self, message: Incoming) -> str | None:
        """The match whose timers must wait for this message, since it may be a move there."""
        match = self._awaiting_secret(message) or self._context.match_in(message.chat)
        return match.id if match else None

    # In its turn

    async def handle(self, waiting: Waiting) -> None:
        runner, message, call = self._context.runner, waiting.message, _call(waiting.message)
        command = commands.COMMANDS.get(call.name) if call else None
        # What looks at a match, or changes where messages go, needs all before it to be saved.
        weighty = command and (
            command.errand or {Trait.TAKES_CODE, Trait.RECALLS} & {*command.traits}
        )
        if weighty:
            await runner.flush()
        for match_id, event in await self._decide_safely(waiting, call, command):
            order = self._order_in_doubt(message, event) if isinstance(event, Said) else None
            at = waiting.at if waiting.stamp and waiting.stamp.match_id == match_id else None
            # While an errand was asking the platform, another room may have replaced the match.
            if match_id in runner or isinstance(event, Opened):
                runner.submit(match_id, event, at=at, order=order)
        runner.finish_with(waiting.stamp, waiting.receipt)
        if weighty:
            await runner.flush()

    def _order_in_doubt(self, message: Incoming, said: Said) -> int | None:
        """Its place in the room's order, if it may have been sent before the latest prompt.

        The room can see a move cross a prompt, but nobody would see it of a secret one.
        """
        if not said.private:
            return message.order if message.delayed or said.straggler else None
        if self._context.platform.orders_by_time:
            return message.order
        return 0 if message.delayed else sys.maxsize

    async def _decide_safely(
        self, waiting: Waiting, call: Call | None, command: Command | None
    ) -> Decision:
        answer = partial(self._context.answer, waiting.message)
        try:
            return await self._decide(waiting, call, command)
        except Decline as decline:
            answer(decline.reason)
        except (StoreError, Deposed) as error:
            log.error("a message could not be dealt with: %s", error)
            answer(voice.STORE_FAULT)
        except RefereeError as error:
            answer(("not accepted. ", str(error)))
        except Exception as error:
            log.error("fault in reading a message: %s", place_of(error))
            answer(voice.FAULT)
        return ()

    async def _decide(
        self, waiting: Waiting, call: Call | None, command: Command | None
    ) -> Decision:
        context, message, sender = self._context, waiting.message, waiting.message.sender
        traits = command.traits if command else ()
        if sender and (excess := self._throttle.excess(sender.account, message.sent)):
            if excess == 1:
                context.answer(message, voice.too_fast(throttle.MOST), rationed=False)
            return ()
        if call and Trait.TAKES_CODE in traits and (code := codes.code_in(call.argument)):
            return await codes.redeem(context, message, code)
        if sender and message.private and message.files:
            await intake.take(context, message, sender)
            return ()
        needs_match = call is not None and Trait.NO_MATCH not in traits
        match = await self._match_for(message, call, needs_match)
        if sender is None:
            if match and not match.finished and (call or reader.is_move(match, message.text)):
                raise Decline(voice.ANONYMOUS)
            return ()
        # The inbox forgets a room's latest message in a restart, but its match does not.
        overtaken = waiting.overtaken or bool(match and _is_overtaken(message, match))
        straggler = overtaken and context.platform.settle > 0  # else it can only be a repeat
        request = Request(context, message, sender, call, match, straggler)
        if command and self._admits(command, request) and command.errand:
            return await errand_of(command)(request) or ()
        if match:
            return request.tell()
        if command or message.private:
            request.reply(voice.help_card(commands.COMMANDS.values()))
        return ()

    def _admits(self, command: Command, request: Request) -> bool:
        """Whether its errand may run. What a match can refuse for itself is left to it."""
        match, private = request.found, request.message.private
        needs_match = Trait.NO_MATCH not in command.traits
        is_its_room = needs_match and match and match.venue.private
        if command.where is Where.ROOM and private and not is_its_room:
            raise Decline(voice.ROOMS_ONLY)
        if command.where is Where.PRIVATE and not private:
            raise Decline(voice.IN_PRIVATE)
        if command.who is Who.ORGANISER:
            self._context.must_allow_hosting(request.sender)
        if not needs_match:
            return True
        if match is None:
            raise Decline(voice.NO_MATCH)
        if command.step:
            return not commands.objection(match, command, request.sender)
        if reason := commands.objection(match, command, request.sender):
            raise Decline("not accepted. ", reason)
        return True

    # Which match. In a room that is plain, but a private chat serves many.

    async def _match_for(
        self, message: Incoming, call: Call | None, needs_match: bool
    ) -> Match | None:
        if call and not self._context.match_in(message.chat):
            await self._load_latest(message.chat)
        here = self._context.match_in(message.chat)
        if not (message.private and message.sender):
            return here
        theirs = self._context.matches_of(message.sender)
        real = [match for match in theirs if not match.computer]
        elsewhere = any(_is_for(m, call) for m in real) if call else self._awaiting_secret(message)
        if here and not here.finished and not elsewhere:
            return here  # The chat is the room of a practice.
        match real or theirs:
            case []:
                return here if needs_match else None
            case [only]:
                return only
        if needs_match:
            raise Decline(voice.SEVERAL_MATCHES)
        return self._awaiting_secret(message)

    async def _load_latest(self, room: str) -> None:
        """A finished match is not loaded at a restart, but a command may still be about it."""
        runner, platform = self._context.runner, self._context.platform.name
        if last := await runner.on_disk(runner.store.matches.latest_in, platform, room):
            try:
                await runner.load(last)
            except RefereeError as error:  # The room must stay usable.
                log.error("match %s cannot be loaded: %s", last, error)

    def _awaiting_secret(self, message: Incoming) -> Match | None:
        sender = message.sender
        theirs = self._context.matches_of(sender) if sender and message.private else []
        return next((match for match in theirs if match.awaits_secret(sender)), None)


def errand_of(command: Command) -> Callable[[Request], Awaitable[Decision | None]]:
    """The table only names it, since a match is pure and knows nothing of chat."""
    return resolve_name(f"referee.chat.commands.{command.errand}")  # type: ignore[no-any-return]


def _is_for(real: Match, call: Call) -> bool:
    """Nothing that may be meant for a practice, such as `!resign`, can harm a real match."""
    traits = command.traits if (command := commands.offered(real, call.name)) else ()
    return Trait.CONFIDENTIAL in traits or (Trait.QUESTION in traits and real.is_contest)


def _is_overtaken(message: Incoming, match: Match) -> bool:
    return not message.private and any(message.sent < heard.sent for heard in match.log)


def _call(message: Incoming) -> Call | None:
    text = message.text.strip().strip("`")
    return Call("claim", text) if seating.CODE.fullmatch(text) else call_in(message.text)
