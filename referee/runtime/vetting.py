"""Meets a game's faults while it is being judged, where they stop one match and not the server."""

import logging
from typing import Any

from referee import games
from referee.api.posts import Post, Seat
from referee.errors import RefereeError, place_of
from referee.format.codec import converter, named
from referee.match import judge
from referee.match.events import Opened
from referee.match.model import Outcome
from referee.match.naming import written

log = logging.getLogger(__name__)


class Flaw(AssertionError):
    """A game has handed over a value of the wrong type. Only `what` is fit for a log."""

    def __init__(self, what: str, value: object) -> None:
        super().__init__(f"{what[0].upper()}{what[1:]}: {value!r}")
        self.what = what


def whereabouts(error: Exception) -> str:
    return error.what if isinstance(error, Flaw) else place_of(error)


def must_be_able_to_open(opened: Opened) -> None:
    """A fault in the first event would leave a match with no beginning, so that is tried first."""
    try:
        if (game := opened.setup.game).name not in games.BUNDLED:
            must_be_storable("the game", game, type(game))
        vet(judge.judge(judge.blank(opened), opened, 0))
    except Exception as error:
        log.error("fault in opening a match: %s", whereabouts(error))
        title = opened.setup.game.title
        raise RefereeError(f"{title} has a fault, and cannot begin. The log says where.") from None


def vet(outcome: Outcome) -> None:
    outcome.match.mind  # noqa: B018 (it may raise)
    if outcome.match.game.name not in games.BUNDLED:  # This is slow, and their tests have done it.
        vet_values(outcome)


def vet_values(outcome: Outcome) -> None:
    match = outcome.match
    if not isinstance(match.winner, Seat | None):
        raise Flaw("the winner must be a Seat", match.winner)
    must_be_storable("the state", match.state, match.game.state_type)
    for post in outcome.posts:
        must_be_storable("a post", post, Post)
        written(match, post.parts)
    for timer in match.timers:
        if {type(timer.due), type(timer.warning)} != {int} or type(timer.name) is not str:
            raise Flaw("a timer needs a name, and its times in whole milliseconds", timer)


def must_be_storable(what: str, value: object, kind: type[Any]) -> None:
    try:
        back = converter.loads(converter.dumps(value, default=lambda p: named(p, {})), kind)
    except Exception as error:
        raise Flaw(f"{what} cannot be stored as JSON", value) from error
    if repr(back) != repr(value):  # Not ==, by which a Seat and a plain number are the same.
        raise Flaw(f"{what} holds a value that is not of its declared type", value)
