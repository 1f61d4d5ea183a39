"""What a message is: a move, a command or chat."""

import re
from typing import Any

from attrs import evolve

from referee.api.game import Illegal, Played, Refusal, Unreadable
from referee.api.posts import Code, Seat, Text
from referee.match import commands, flow, rulings, seating, voice
from referee.match.calls import Call
from referee.match.events import LONGEST_MESSAGE, Said
from referee.match.model import Finished, Heard, Match, Outcome, Paused, Ready

LOGGED, LOGGED_TEXT = 8, 40


def _concerns(match: Match, said: Said) -> bool:
    """Spectators' talk is neither judged nor kept, and nor is a room's after the finish."""
    involved = said.sender in match.people or seating.kept_for(match, said.sender) is not None
    if involved and (said.straggler or not (match.finished and match.venue.is_chat)):
        return True
    call = Call.read(said.text)
    return call is not None and call.name in commands.known(match)


def screened(match: Match, said: Said) -> Said | None:
    """What of a message is judged and journalled, if any.

    A revealed record holds the journal, so nothing private stays in it without need.
    """
    call = Call.read(said.text)
    if not _concerns(match, said):
        return None
    if said.private and call and re.search(r"(?:^|\s)`?![a-z]", call.argument, re.IGNORECASE):
        return evolve(said, text=f"!{call.name}", obstacles="Send one command at a time.")
    if call and call.name == "fix":
        return rulings.prepare_fix(match, said, call)
    if not said.private or (call and call.name in commands.known(match)):
        return said
    if said.sender in match.players and is_move(match, said.text):
        return said
    return evolve(said, text=f"!{call.name}") if call else None


def is_move(match: Match, text: str) -> bool:
    try:
        return match.game.read(match.state, text, match.names) is not None
    except Refusal:
        return True


def hear(match: Match, said: Said) -> Outcome:
    if match.unanswered and said.sender in match.hosts:
        match = evolve(match, unanswered=0)
    if (seat := seating.kept_for(match, said.sender)) is not None:
        seated = seating.sit(match, seat, said.sender)
        call = Call.read(said.text)
        return (
            seated
            if call and call.name == "join"
            else hear(seated.match, said).after(*seated.posts)
        )
    try:
        outcome, reading = _hear(match, said)
    except Refusal as refusal:
        outcome, reading = match.saying(voice.refused(said, refusal)), "refused"
    if said.private or said.sender not in match.people:
        return outcome
    heard = Heard(said.sent, said.sender.name, " ".join(said.text.split())[:LOGGED_TEXT], reading)
    late = [voice.straggler(heard)] if said.straggler and reading != "chat" else []
    return logged(Outcome(outcome.match, (*outcome.posts, *late)), heard)


def logged(outcome: Outcome, heard: Heard) -> Outcome:
    return outcome.match.saying(*outcome.posts, log=(*outcome.match.log, heard)[-LOGGED:])


def _hear(match: Match, said: Said) -> tuple[Outcome, str]:
    """The ruling, and how the message was read."""
    if len(said.text) > LONGEST_MESSAGE:
        raise Unreadable(f"I read messages of up to {LONGEST_MESSAGE:,} characters.")
    seat, call = match.seat_of(said.sender), Call.read(said.text)
    command = call and commands.known(match).get(call.name)
    # A running game may give a command a meaning of its own, as `!ready` ends a breather.
    readable = seat is not None and (match.running or not command)
    move = match.game.read(match.state, said.text, match.names) if readable else None
    if seat is not None and move is not None:
        return _move(match, said, seat, move), str(move)[: 2 * LOGGED_TEXT]
    if call and command:
        return commands.obey(match, said, call, command), "a command"
    if call:
        raise commands.why_unknown(match, call.name)
    return Outcome(match), "chat"


def _move(match: Match, said: Said, seat: Seat, move: object) -> Outcome:
    secret = isinstance(move, match.game.secret_moves)
    if secret and not said.private:
        raise Illegal("That is a secret move, so it does not count here. Send it to me privately.")
    if not secret and (said.private or said.threaded):
        raise Illegal("Moves are made in the game room itself, where everyone can see them.")
    what = (seat, "'s secret move") if secret else (seat, "'s move, ", Code(str(move)))
    return play(match, Played(seat, move, said.crossed), what)


def play(match: Match, played: Played[Any], what: Text = ()) -> Outcome:
    match match.status:
        case Ready():
            return flow.take(match, lambda game: game.play_early(match.state, played), what)
        case Paused(cause):
            raise Illegal("The match is paused. ", voice.why_paused(match, cause))
        case Finished():
            raise Illegal(voice.OVER)
        case _:
            return flow.take(match, lambda game: game.play(match.state, played, match.now), what)
