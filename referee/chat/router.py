"""Takes a message to its match, or to its command's errand. The table of commands says which."""

import sys

from referee.chat import finding, throttle, understanding, voice
from referee.chat.commands import codes
from referee.chat.context import Context, Decision, Decline
from referee.chat.inbox import Waiting
from referee.chat.packs import intake
from referee.chat.request import Request, errand_of
from referee.chat.understanding import call_of, placed
from referee.match import commands, forgiving, seating
from referee.match.command import Command, Trait, Where, Who, without_please
from referee.match.events import Opened, Said
from referee.match.model import Match
from referee.match.readings import Call
from referee.match.voice import stray_words
from referee.ports.channels import Incoming, Way


class Router:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._throttle = throttle.Throttle()

    # Before it is stored

    def wants(self, message: Incoming) -> bool:
        """Whether it could matter. Talk in a room with no match is not even stored."""
        context, message = self._context, placed(self._context, message)
        if message.sender:
            context.directory.meet(context.platform.name, message.sender)
        if message.way is Way.EDITED:
            return understanding.is_an_edited_move(context, message)
        match = context.match_in(message.chat)
        # A finished match's own people may be talking as an `!undo` reopens it.
        in_play = match and (not match.finished or message.sender in match.people)
        in_play = in_play or (match and _is_overtaken(message, match))
        # Talk from before the match was set up or reopened may be delivered again, and is no move.
        in_play = in_play and match and message.sent >= match.venue.since
        if message.private or in_play or message.way is Way.PRESSED:
            return True
        return bool(call_of(message)) or context.choices.is_answered_by(message)

    def timed_by(self, message: Incoming) -> str | None:
        """The match whose timers must wait for this message, since it may be a move there."""
        context, sender, message = self._context, message.sender, placed(self._context, message)
        if sender and message.private and (among := finding.awaiting_secret(context, sender)):
            return (context.choices.made(message.chat, among) or among[0]).id
        return context.directory.in_room(context.platform.name, message.chat)

    # In its turn

    async def handle(self, waiting: Waiting) -> None:
        context, runner = self._context, self._context.runner
        if not (message := await context.safely(waiting.message, self._let_in, waiting.message)):
            return runner.finish_with(waiting.stamp, waiting.receipt)
        command = commands.COMMANDS.get(call.name) if (call := call_of(message)) else None
        # What looks at a match, or changes where messages go, needs all before it to be saved.
        weighty = command and (command.errand or Trait.TAKES_CODE in command.traits)
        if weighty:
            await runner.flush(*filter(None, [self.timed_by(message)]))
        decided = await context.safely(message, self._decide, waiting, message, call, command)
        told = []
        for match_id, event in decided or ():
            order = self._order_in_doubt(message, event) if isinstance(event, Said) else None
            # While an errand was asking the platform, another room may have replaced the match.
            if match_id in runner or isinstance(event, Opened):
                runner.submit(match_id, event, stamp=waiting.counts_as, order=order)
                told.append(match_id)
        runner.finish_with(waiting.stamp, waiting.receipt, *told[-1:])
        if weighty and told:
            await runner.flush(*told)
        return None

    async def _let_in(self, message: Incoming) -> Incoming | None:
        context, sender = self._context, message.sender
        if sender and (excess := self._throttle.excess(sender.account, message.sent)):
            if excess == 1:
                context.answer(message, voice.too_fast(throttle.MOST), rationed=False)
            return None
        return await understanding.understood(context, message)

    def _order_in_doubt(self, message: Incoming, said: Said) -> int | None:
        """Its place in the room's order, if it may have been sent before the latest prompt.

        The room can see a move cross a prompt, but nobody would see it of a secret one.
        """
        if message.way is not Way.TYPED:
            return None  # A button belongs to its prompt.
        if message.crossed is not None:
            return -1 if message.crossed else sys.maxsize
        if not said.private:
            return message.order if message.delayed or said.straggler else None
        if self._context.platform.orders_by_time:
            return message.order
        return 0 if message.delayed else sys.maxsize

    async def _decide(
        self, waiting: Waiting, message: Incoming, call: Call | None, command: Command | None
    ) -> Decision:
        context, sender = self._context, message.sender
        traits = command.traits if command else ()
        if call and Trait.TAKES_CODE in traits and (code := codes.code_in(call.argument)):
            return await codes.redeem(context, message, code)
        if sender and message.private and message.files and not (command and command.confide):
            await intake.take(context, message, sender)
            return ()
        words = without_please(call.argument).split() if call else []
        is_general = Trait.GENERAL in traits and bool(words)
        keyword = command.keyword if command else ""
        ids = [word for word in words if word.lower() != keyword]
        if sender and call and Trait.TAKES_ID in traits and len(ids) == 1:
            match: Match | None = await finding.by_id(context, message, sender, ids[0])
            call = Call(call.name, keyword if ids != words else "")
        else:
            needs_match = call is not None and Trait.NO_MATCH not in traits and not is_general
            match = await finding.match_for(context, message, call, needs_match)
        if command and (own := self._game_that_takes(message, command, match)):
            match, command = own, None
        if sender is None:
            if match and not match.finished and (call or forgiving.is_move(match, message.text)):
                raise Decline(voice.ANONYMOUS)
            return ()
        # The inbox forgets a room's latest message in a restart, but its match does not.
        overtaken = waiting.overtaken and not (match and match.finished and not call)
        overtaken = overtaken or bool(match and _is_overtaken(message, match))
        straggler = overtaken and context.platform.settle > 0  # else it can only be a repeat
        request = Request(context, message, sender, call, match, straggler, waiting.receipt)
        if command and Trait.GENERAL in traits:
            if is_general or not match or (command.name == "help" and context.lobby_of(message)):
                return await self._run_errand(command, request)
        elif command and self._admits(command, request) and command.errand:
            return await self._run_errand(command, request)
        if match:
            return request.tell() if self._concerns(request, command) else request.answer_aside()
        if command or message.private:
            request.reply(voice.help_card(commands.COMMANDS.values()), alone=True)
        return ()

    def _game_that_takes(
        self, message: Incoming, command: Command, found: Match | None
    ) -> Match | None:
        """A game keeps its own commands and moves, though a later release may take their names."""
        sender = message.sender
        secret = (
            finding.awaiting_secret(self._context, sender) if sender and message.private else []
        )
        for match in [found] if found else secret[:1]:
            may_be_a_move = not command.step and match.running and sender in match.players
            if command.name in commands.of_game(type(match.game)) or (
                may_be_a_move and forgiving.is_move(match, message.text)
            ):
                return match
        return None

    async def _run_errand(self, command: Command, request: Request) -> Decision:
        runner, match = self._context.runner, request.found
        # A finished match must stay loaded for as long as this takes.
        pin = runner.stamp(match.id) if match and match.finished and match.id in runner else None
        try:
            async with self._context.at_length(request.message):
                return await errand_of(command)(request) or ()
        finally:
            runner.finish_with(pin)

    def _admits(self, command: Command, request: Request) -> bool:
        """Whether its errand may run. What a match can refuse for itself is left to it."""
        match, private = request.found, request.message.private
        needs_match = Trait.NO_MATCH not in command.traits
        if (
            command.where is Where.ROOM
            and private
            and not (needs_match and match and request.is_in_its_room)
        ):
            raise Decline(voice.ROOMS_ONLY)
        if command.where is Where.PRIVATE and not private:
            raise Decline(voice.IN_PRIVATE)
        if command.who is Who.ORGANISER:
            self._context.must_allow_hosting(request.sender)
        if needs_match and match is None:
            raise Decline(voice.NO_MATCH)
        reason = match and needs_match and commands.objection(match, command, request.sender)
        if request.call and not reason and not command.understands(request.argument):
            reason = stray_words(request.call)
        if command.step:
            return not reason and bool(match) and self._is_served(request.match)
        if reason:
            raise Decline("not accepted. ", reason)
        return True

    def _concerns(self, request: Request, command: Command | None) -> bool:
        """Whether it is the match's business, to be judged and journalled."""
        match, sender = request.match, request.sender
        if request.call and not command:
            command = commands.offered(match, request.call.name)
        is_question = command is not None and Trait.QUESTION in command.traits
        if not self._is_served(match):
            if not is_question:
                raise Decline(voice.ELSEWHERE)
            return False
        if is_question and not (request.is_in_its_room or request.message.private):
            return False
        return sender in match.people or seating.kept_for(match, sender) is not None

    def _is_served(self, match: Match) -> bool:
        context = self._context
        return match.id in context.runner and match.venue.platform == context.platform.name


def _is_overtaken(message: Incoming, match: Match) -> bool:
    is_ordered = not message.private and message.way is Way.TYPED
    return is_ordered and any(message.sent < heard.sent for heard in match.log)
