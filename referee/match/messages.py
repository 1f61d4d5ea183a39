"""What a message is: a move, a command or chat."""

from referee.game import Illegal, Played, Refusal, Unreadable
from referee.match import commands, flow, voice
from referee.match.commands import Call
from referee.match.events import LONGEST_MESSAGE, Said
from referee.match.model import Finished, Match, Paused, Ready, Ruling
from referee.posts import Seat


def concerns(match: Match, said: Said) -> bool:
    """Spectators' talk is neither judged nor kept."""
    if match.involves(said.sender):
        return True
    call = Call.read(said)
    return call is not None and call.name in commands.COMMANDS


def hear(match: Match, said: Said) -> Ruling:
    try:
        return _hear(match, said)
    except Refusal as refusal:
        return match.saying(voice.refused(said, refusal))


def _hear(match: Match, said: Said) -> Ruling:
    if len(said.text) > LONGEST_MESSAGE:
        raise Unreadable(f"I read messages of up to {LONGEST_MESSAGE:,} characters.")
    seat, call = match.seat_of(said.sender), Call.read(said)
    command = call and commands.known(match).get(call.name)
    # A running game may give a command a meaning of its own, as `!ready` ends a breather.
    readable = seat is not None and (match.running or not command)
    move = match.game.read(match.state, said.text, match.names) if readable else None
    if seat is not None and move is not None:
        return _move(match, said, seat, move)
    if call and command:
        return commands.obey(match, call, command)
    if call:
        raise Unreadable(voice.no_such_command(call.name, commands.known(match)))
    return Ruling(match)


def _move(match: Match, said: Said, seat: Seat, move: object) -> Ruling:
    if said.private:
        raise Illegal("Moves are made in the game room, where everyone can see them.")
    played = Played(seat, move, said.crossed)
    match match.status:
        case Ready():
            return flow.take(match, match.game.play_early(match.state, played))
        case Paused(cause):
            raise Illegal("The match is paused. ", voice.why_paused(match, cause))
        case Finished():
            raise Illegal(voice.OVER)
        case _:
            return flow.take(match, match.game.play(match.state, played, match.clock))
