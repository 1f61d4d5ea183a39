"""The commands that start with `!`."""

import re
from collections.abc import Callable
from enum import Enum

from attrs import evolve, frozen

from referee import settings
from referee.errors import quoted
from referee.game import Illegal, Unreadable
from referee.match import flow, voice
from referee.match.events import Said
from referee.match.model import Cause, Finished, Match, Paused, Ready, Ruling, Running
from referee.posts import Code, Need, Person, Role, Seat


@frozen
class Call:
    """A command as someone gave it."""

    name: str
    argument: str
    said: Said

    @classmethod
    def read(cls, said: Said) -> "Call | None":
        found = re.fullmatch(r"!([a-z]+)(?:[.!]*|\s+(.*))", said.text.strip(), re.I | re.S)
        return cls(found[1].lower(), found[2] or "", said) if found else None


class Who(Enum):
    ANYONE = "Anyone"
    PLAYER = "Players"
    HOST = "Host"

    def includes(self, match: Match, person: Person) -> bool:
        if self is Who.HOST:
            return person == match.host
        return self is Who.ANYONE or person in match.players


@frozen
class Command:
    who: Who
    run: Callable[[Match, Call], Ruling]


def obey(match: Match, call: Call, command: Command) -> Ruling:
    if not command.who.includes(match, call.said.sender):
        only = "the host" if command.who is Who.HOST else "a player"
        raise Illegal(f"Only {only} can say ", Code(f"!{call.name}"), ".")
    if command.who is not Who.ANYONE and isinstance(match.status, Finished):
        raise Illegal(voice.OVER)
    return command.run(match, call)


def known(match: Match) -> dict[str, Command]:
    return COMMANDS | dict.fromkeys(match.game.host_commands, Command(Who.HOST, _tell_game))


def _help(match: Match, call: Call) -> Ruling:
    names = {who.value: [name for name, c in known(match).items() if c.who is who] for who in Who}
    return match.saying(voice.reply(call.said, "help", voice.help_card(match, names)))


def _rules(match: Match, call: Call) -> Ruling:
    return match.saying(voice.reply(call.said, "rules", (voice.title(match), match.game.rules())))


def _status(match: Match, call: Call) -> Ruling:
    return match.saying(voice.reply(call.said, "status", voice.status(match)))


def _recap(match: Match, call: Call) -> Ruling:
    """What is public goes where it was asked for. What is private goes only to its owner."""
    seat = match.seat_of(call.said.sender)
    posts = [
        evolve(post, need=Need.REPLY)
        if post.to is seat
        else voice.reply(call.said, post.kind, post.parts)
        for post in match.game.handouts(match.state)
        if post.to is seat or post.to in (Role.PUBLIC, Role.PUZZLES)
    ]
    return _status(match, call).after(*posts)


def _start(match: Match, call: Call) -> Ruling:
    if not isinstance(match.status, Ready):
        raise Illegal("The match has already started.")
    lost = match.game.lost_at_start(match.state)
    if lost and match.venue.is_chat and not match.status.warned:
        return match.saying(voice.start_warning(lost), status=Ready(warned=True))
    return flow.start(match)


def _ready(match: Match, call: Call) -> Ruling:
    seat = _seat(match, call)
    match match.status:
        case Ready():
            return match.saying(voice.ready_to_start(seat))
        case Paused(cause, ready) if cause.players_may_resume:
            if seat.other in ready:
                return flow.resume(match)
            return match.saying(voice.ready_to_resume(seat), status=Paused(cause, (seat,)))
        case Paused(cause):
            raise Illegal(voice.why_paused(match, cause))
        case _:
            raise Illegal("The match is running, and nothing is waiting for that.")


def _pause(match: Match, call: Call) -> Ruling:
    match match.status:
        case Running():
            return flow.pause(match, Cause.HOST)
        case Paused(cause) if cause.players_may_resume:
            return flow.pause(match, Cause.HOST)
        case Paused():
            raise Illegal("The match is already paused.")
        case _:
            raise Illegal(voice.NOT_STARTED)


def _resume(match: Match, call: Call) -> Ruling:
    if not isinstance(match.status, Paused):
        raise Illegal("The match is not paused." if match.running else voice.NOT_STARTED)
    if reason := match.game.needs_host(match.state):
        raise Illegal(reason)
    return flow.resume(match)


def _winner(match: Match, call: Call) -> Ruling:
    try:
        seat = settings.player(call.argument, match.names)
    except ValueError:
        choices = [Code(f"!winner {name}") for name in match.names]
        raise Unreadable("Name a player: ", choices[0], " or ", choices[1], ".") from None
    return flow.finish(match, seat, "The host has ruled.")


def _resign(match: Match, call: Call) -> Ruling:
    _must_stand_alone(call)
    seat = _seat(match, call)
    return flow.finish(match, seat.other, (seat, " resigns."))


def _abort(match: Match, call: Call) -> Ruling:
    _must_stand_alone(call)
    return flow.finish(match, None, "The host has called the match off.")


def _tell_game(match: Match, call: Call) -> Ruling:
    step = match.game.host_says(match.state, call.name, call.argument, match.clock)
    return flow.take(match, step)


def _must_stand_alone(call: Call) -> None:
    if call.argument:
        raise Unreadable(
            f"That would end the match, and I don't know what {quoted(call.argument)} adds. Say ",
            Code(f"!{call.name}"),
            " by itself if you mean it.",
        )


def _seat(match: Match, call: Call) -> Seat:
    return Seat(match.players.index(call.said.sender))


COMMANDS = {
    "help": Command(Who.ANYONE, _help),
    "rules": Command(Who.ANYONE, _rules),
    "status": Command(Who.ANYONE, _status),
    "recap": Command(Who.ANYONE, _recap),
    "ready": Command(Who.PLAYER, _ready),
    "resign": Command(Who.PLAYER, _resign),
    "start": Command(Who.HOST, _start),
    "pause": Command(Who.HOST, _pause),
    "resume": Command(Who.HOST, _resume),
    "winner": Command(Who.HOST, _winner),
    "abort": Command(Who.HOST, _abort),
}
