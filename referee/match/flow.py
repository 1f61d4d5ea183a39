"""How a match passes from one status to the next."""

from typing import Any

from attrs import evolve

from referee.game import Step
from referee.match import voice
from referee.match.model import Cause, Finished, Match, Paused, Ruling, Running
from referee.posts import Role, Seat, Text


def take(match: Match, step: Step[Any]) -> Ruling:
    """Adopt a step of the game, and whatever it means for the match."""
    match = evolve(match, state=step.state)
    if step.winner is not None:
        ruling = finish(match, step.winner)
    elif match.game.needs_host(step.state):
        ruling = pause(match, Cause.GAME)
    elif step.abandoned:
        ruling = pause(match, Cause.IDLE)
    elif match.status == Paused(Cause.GAME):
        ruling = pause(match, Cause.MOVED) if match.vacancies else Ruling(_running(match))
    else:
        ruling = Ruling(match)
    return ruling.after(*step.posts)


def start(match: Match) -> Ruling:
    return take(_running(match), match.game.start(match.state, match.clock))


def _running(match: Match) -> Match:
    """Playing on calls off a move."""
    vouchers = tuple(voucher for voucher in match.vouchers if voucher.grants is Role.PUZZLES)
    return evolve(match, status=Running(), vouchers=vouchers, newcomers=())


def pause(match: Match, cause: Cause) -> Ruling:
    return match.saying(voice.paused(match, cause), status=Paused(cause))


def resume(match: Match) -> Ruling:
    match = _running(match)
    return match.saying(voice.position(match, "The clock is running again."))


def finish(match: Match, winner: Seat | None, how: Text = ()) -> Ruling:
    return match.saying(voice.finished(match, winner, how), status=Finished(winner), vouchers=())
