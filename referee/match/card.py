"""A match's card: where it stands, in one message that is kept up to date. No record holds it."""

from collections.abc import Iterator

from attrs import frozen

from referee.api.posts import (
    Bold,
    Countdown,
    Millis,
    Person,
    Seat,
    Shown,
    Text,
    duration,
    flatten,
    lines,
)
from referee.api.reserve import clock_of
from referee.api.showing import Presents
from referee.match import reserves, voice
from referee.match.model import Match, Paused
from referee.match.naming import filled_in

MARK = "📌"


@frozen
class Deadline:
    what: str
    left: Millis
    asked: tuple[Seat, ...]


def parts(match: Match, now: Millis, wall: Millis, *, brief: bool = False) -> tuple[Shown, ...]:
    """`now` is the match time, and `wall` the Unix time. It notifies nobody."""
    shown = *filled_in(match, flatten((_heading(match), "\n"))), *body(match, now, brief=brief)
    quiet = (Bold(part.name) if isinstance(part, Person) else part for part in shown)
    return *quiet, *_timers(match, now, wall)


def body(match: Match, now: Millis, *, brief: bool = False) -> tuple[Shown, ...]:
    game, state = match.game, match.state
    where = game.headline(state) if brief else match.part(Presents).card(state)
    where = game.position(state, now - match.lag) if where is None else where
    if clock := clock_of(state):
        where = lines(where, reserves.reserves(clock, match.now))
    return filled_in(match, flatten(voice.status(match, where)))


def moved(match: Match) -> tuple[Shown, ...]:
    return filled_in(match, flatten((_heading(match), "\nThis match has moved to another room.")))


def _heading(match: Match) -> Text:
    return f"{MARK} ", Bold(match.game.title), " · ", Seat.FIRST, " against ", Seat.SECOND


def deadlines(match: Match, now: Millis) -> Iterator[Deadline]:
    is_begun = match.running or isinstance(match.status, Paused)
    for timer in match.game.timers(match.state) if is_begun else ():
        if timer.label:
            left = max(0, timer.ends + match.lag - now)
            who = ", ".join(match.names[seat] for seat in timer.asked)
            what = f"{timer.label[0].upper()}{timer.label[1:]}{f' ({who})' * bool(who)}"
            if left > timer.reserve:
                left -= timer.reserve
            elif timer.reserve:
                what += ", on reserve"
            yield Deadline(what, left, timer.asked)


def _timers(match: Match, now: Millis, wall: Millis) -> Iterator[Shown]:
    for each in deadlines(match, now):
        if match.running:
            yield f"\n⏱ {each.what}: "
            yield Countdown(round(wall + each.left, -3), f"in {duration(each.left)}")
        else:
            yield f"\n⏸ {each.what}: {duration(each.left)} left"
