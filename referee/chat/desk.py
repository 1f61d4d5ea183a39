"""Decides what a message is for: a match, a new match, a code, or a word of help."""

import logging
from collections.abc import Collection, Sequence
from functools import partial
from typing import TypeAlias

import anyio
from attrs import evolve, frozen

from referee.channels import ChatPlatform, Incoming
from referee.chat import checks, voice, wording
from referee.chat.directory import Directory
from referee.chat.inbox import Waiting
from referee.errors import RefereeError, place_of
from referee.game import Refusal
from referee.match import commands, seating
from referee.match.commands import Call
from referee.match.events import Event, Opened, Redeemed, Said, Superseded
from referee.match.model import Match, Paused, Players, Ready, Vacancy, Venue, Voucher, new_id
from referee.posts import SECOND, Mention, Millis, Need, Person, Post, Role, Seat, Text
from referee.runner import Runner
from referee.setup import Setup

log = logging.getLogger(__name__)

Decision: TypeAlias = Sequence[tuple[str, Event]]
"""Events, each with the id of its match."""

ABANDONED: Millis = 30 * 60 * SECOND
"""A match that has not started after this long can be replaced by anyone."""
WEIGHTY = {"new", "rematch", "claim", "join", "puzzles", "set", "start", "resume", "ready", "move"}
"""Commands that look at a match, or change where messages go, so all before them must be saved."""


class Decline(Refusal):
    """The desk's own refusal. Its reason follows the sender's name."""


@frozen
class Desk:
    platform: ChatPlatform
    runner: Runner
    directory: Directory
    hosts: Collection[str]
    """Accounts and `@handles`, in lower case. With none, anyone may host."""

    def wants(self, message: Incoming) -> bool:
        """Whether it could matter. Talk in a room with no match is not even stored."""
        if message.sender:
            self.directory.meet(self.platform.name, message.sender)
        match = self._match_in(message.chat)
        return message.private or _call(message) is not None or bool(match and not match.finished)

    async def handle(self, waiting: Waiting) -> None:
        message, call = waiting.message, _call(waiting.message)
        weighty = call is not None and call.name in WEIGHTY
        if weighty:
            await self.runner.flush()
        delayed = message.order if message.delayed or waiting.straggler else None
        for match_id, event in await self._decide_safely(waiting, call):
            at = waiting.at if waiting.stamp and waiting.stamp.match_id == match_id else None
            self.runner.submit(match_id, event, at=at, delayed=delayed)
        self.runner.finish_with(waiting.stamp, waiting.receipt)
        if weighty:
            await self.runner.flush()

    async def _decide_safely(self, waiting: Waiting, call: Call | None) -> Decision:
        try:
            return await self._decide(waiting, call)
        except Decline as decline:
            self._answer(waiting.message, decline.reason)
        except RefereeError as error:
            self._answer(waiting.message, ("not taken. ", str(error)))
        except Exception as error:
            log.error("fault in reading a message: %s", place_of(error))
            self._answer(waiting.message, voice.FAULT)
        return ()

    async def _decide(self, waiting: Waiting, call: Call | None) -> Decision:
        message, sender = waiting.message, waiting.message.sender
        if call and (code := _code(call)):
            return await self._redeem(message, code)
        match = await self._match_for(message, call)
        if sender is None:
            if match and not match.finished and (call or _is_move(match, message.text)):
                raise Decline(voice.ANONYMOUS)
            return ()
        if call and call.name in ("new", "rematch", "claim") and message.private:
            raise Decline(voice.ROOMS_ONLY)
        match call, match:
            case Call("hello"), _ if message.private:
                self._answer(message, voice.HELLO, named=False)
            case Call("new", argument), _:
                return await self._new(message, sender, argument, match)
            case Call("rematch"), Match() as last:
                return await self._rematch(message, sender, last)
            case Call("claim"), _:
                raise Decline(voice.NEEDS_CODE)
            case _, Match() as current:
                return [(current.id, await self._said(waiting, sender, call, current))]
            case Call(name), None if name != "help" and name in {*commands.COMMANDS, *WEIGHTY}:
                raise Decline(voice.NO_MATCH)
            case _ if message.private or (call and call.name == "help"):
                self._answer(message, voice.HELP, named=False)
        return ()

    def _match_in(self, room: str) -> Match | None:
        match_id = self.directory.in_room(self.platform.name, room)
        return self.runner.match(match_id) if match_id else None

    async def _match_for(self, message: Incoming, call: Call | None) -> Match | None:
        if message.private:
            ids = self.directory.of_account(self.platform.name, message.chat)
            if len(ids) > 1 and call and call.name not in ("hello", "help"):
                raise Decline(voice.SEVERAL_MATCHES)
            return self.runner.match(*ids) if len(ids) == 1 else None
        if call and not self._match_in(message.chat):
            store, name = self.runner.store, self.platform.name
            if last := await self.runner.on_disk(store.latest_in, name, message.chat):
                await self.runner.load(last)
        return self._match_in(message.chat)

    # A message for a match

    async def _said(
        self, waiting: Waiting, sender: Person, call: Call | None, match: Match
    ) -> Said:
        message = waiting.message
        text = wording.spoken(message, match)
        said = Said(sender, text, message.private, message.threaded, message.sent)
        said = evolve(said, straggler=waiting.straggler)
        if call is None or match.finished:
            return said
        if _would_start_the_clock(match, sender, call):
            return evolve(said, obstacles=await self._check(match, checks.needed_for_play(match)))
        match call if sender == match.host else None:
            case Call("set", argument) if isinstance(match.status, Ready):
                return await self._with_settings(said, message, argument, match)
            case Call("move"):
                return await self._with_codes(said, match, seating.MOVERS, seating.MOVERS)
            case Call("puzzles", argument) if argument.lower() != "off":
                return await self._with_codes(said, match, (Role.PUZZLES,), (Role.HOST,))
        return said

    async def _check(self, match: Match, roles: Sequence[Role | Seat]) -> Text:
        return await checks.obstacles(match, self.platform, roles)

    async def _with_codes(
        self, said: Said, match: Match, grants: tuple[Role | Seat, ...], to: Sequence[Role | Seat]
    ) -> Said:
        vouchers = seating.issue(grants, self.runner.clock.wall())
        return evolve(said, obstacles=await self._check(match, to), vouchers=vouchers)

    async def _with_settings(
        self, said: Said, message: Incoming, argument: str, match: Match
    ) -> Said:
        if not argument or not match.setup.bundled:
            return evolve(said, obstacles=voice.FIXED_CONTENT if argument else voice.WHICH_SETTING)
        asked = wording.request(argument, message, self._by_handle, match.players)
        redraw = partial(match.setup.redrawn, match.names, asked.rule_set, asked.changes)
        return evolve(said, setup=await anyio.to_thread.run_sync(redraw))

    # A new match

    async def _new(
        self, message: Incoming, host: Person, argument: str, last: Match | None
    ) -> Decision:
        if self.hosts and not {host.account.lower(), f"@{host.handle.lower()}"} & {*self.hosts}:
            raise Decline(voice.NOT_A_HOST)
        if last and not _can_be_replaced(last, host, message.sent):
            raise Decline(voice.room_is_busy(last))
        if not argument:
            raise Decline(voice.WHICH_GAME)
        game, *rest = argument.split(maxsplit=1)
        asked = wording.request("".join(rest), message, self._by_handle)
        names = asked.players[0].name, asked.players[1].name
        setup = await anyio.to_thread.run_sync(
            lambda: Setup.prepare(
                game, names, rule_set=asked.rule_set, changes=asked.changes, chat=True
            )
        )
        return self._open(message, setup, host, asked.players, last, puzzles=None)

    async def _rematch(self, message: Incoming, sender: Person, last: Match) -> Decision:
        if not last.finished:
            raise Decline(voice.room_is_busy(last))
        if sender not in last.people:
            raise Decline(voice.NO_REMATCH)
        setup = await anyio.to_thread.run_sync(last.setup.redrawn, last.names, None, {})
        first, second = (
            evolve(p, by_code=False) if isinstance(p, Vacancy) else p for p in last.players
        )
        return self._open(message, setup, last.host, (first, second), last, last.venue.puzzles)

    def _open(
        self,
        message: Incoming,
        setup: Setup,
        host: Person,
        players: Players,
        last: Match | None,
        puzzles: str | None,
    ) -> Decision:
        venue = Venue(self.platform.name, message.chat, puzzles, message.sent)
        opened = Opened(new_id(), setup, venue, host, players)
        log.info("match %s of %s is set up on %s", opened.id, setup.game.name, venue.platform)
        return [*self._vacate(last), (opened.id, opened)]

    def _vacate(self, last: Match | None) -> Decision:
        if last is None:
            return ()
        self.directory.remove(last.id)
        self.runner.unload(last.id)
        return () if last.finished else [(last.id, Superseded())]

    def _by_handle(self, handle: str) -> Person | Vacancy:
        if not self.platform.has_handles:
            raise RefereeError(f"Pick @{handle} from the list that pops up, or let them say !join.")
        return self.directory.by_handle(self.platform.name, handle) or Vacancy(handle, handle)

    # A code

    async def _redeem(self, message: Incoming, code: str) -> Decision:
        match, voucher = await self._voucher(code)
        here = Venue(self.platform.name, message.chat, since=message.sent)
        redeemed = match.id, Redeemed(code, message.sender, here)
        if message.private and not isinstance(voucher.grants, Seat):
            raise Decline(voice.ROOMS_ONLY)
        if message.sender is None and voucher.grants is not Role.PUZZLES:
            raise Decline(voice.ANONYMOUS)
        if voucher.grants is Role.HOST:
            return [*await self._make_way(message, match), redeemed]
        early = isinstance(voucher.grants, Seat) and seating.awaits_claim(match)
        if not early and match.venue.platform != self.platform.name:
            raise Decline(voice.OTHER_PLATFORM)
        seated = [newcomer.person for newcomer in match.newcomers] if early else match.players
        if isinstance(voucher.grants, Seat) and message.sender in seated:
            raise Decline(voice.SEATED_ALREADY)
        if early:
            self._answer(message, voice.EARLY)
        return [redeemed]

    async def _voucher(self, code: str) -> tuple[Match, Voucher]:
        if match_id := await self.runner.on_disk(self.runner.store.with_code, code):
            live = match_id in self.runner
            match = self.runner.match(match_id) if live else await self.runner.load(match_id)
            for voucher in match.vouchers:
                if voucher.code == code and self.runner.clock.wall() < voucher.expires:
                    return match, voucher
        raise Decline(voice.BAD_CODE)

    async def _make_way(self, message: Incoming, match: Match) -> Decision:
        resident = self._match_in(message.chat)
        if resident and resident.id == match.id:
            return ()
        if resident and not resident.finished:
            raise Decline(voice.room_is_busy(resident))
        news = Post("moved", voice.moved_away(match, self.platform.title), need=Need.ASIDE)
        self.runner.courier.say(match.venue.platform, match.venue.room, news)
        self.runner.reconnect(match.id)
        return self._vacate(resident)

    def _answer(self, message: Incoming, text: Text, *, named: bool = True) -> None:
        sender = message.sender
        if named:
            text = (Mention(sender) if sender else "Sorry"), ", ", text
        post = Post(
            "reply", text, sender if sender and message.private else Role.PUBLIC, Need.REPLY
        )
        self.runner.courier.say(self.platform.name, message.chat, post, sender)


def _call(message: Incoming) -> Call | None:
    text = message.text.strip().strip("`")
    return Call("claim", text) if seating.CODE.fullmatch(text) else Call.read(text)


def _code(call: Call) -> str | None:
    """The code says what it is for, so it does not matter which of these commands brings it."""
    if call.name not in ("claim", "join", "puzzles") or call.argument.lower() in ("", "off"):
        return None
    found = seating.CODE.search(call.argument)
    return found[0].upper() if found else "?"


def _is_move(match: Match, text: str) -> bool:
    try:
        return match.game.read(match.state, text, match.names) is not None
    except Refusal:
        return True


def _would_start_the_clock(match: Match, sender: Person, call: Call) -> bool:
    match call.name, match.status:
        case ("start", Ready()) | ("resume", Paused()):
            return sender == match.host and not match.vacancies
        case "ready", Paused(ready=ready):
            return (seat := match.seat_of(sender)) is not None and seat.other in ready
    return False


def _can_be_replaced(match: Match, by: Person, now: Millis) -> bool:
    unused = by == match.host or now - match.venue.since > ABANDONED
    return match.finished or (isinstance(match.status, Ready) and unused)
