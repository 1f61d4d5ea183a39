"""The one function through which a match changes: `judge(match, event, at)`."""

from collections.abc import Iterator
from typing import assert_never

from attrs import evolve

from referee.api.game import Timer
from referee.api.posts import SECOND, Millis, Need, Post, Role
from referee.api.reading import PlaysEarly
from referee.api.reserve import clock_of
from referee.match import events, flow, messages, model, practice, privacy, seating, voice
from referee.match.events import Event
from referee.match.manners import Start
from referee.match.model import Behaviour, Cause, Finished, Match, Outcome, Paused, Ready, Reason

LONGEST_OUTAGE: Millis = 60 * SECOND
"""After a longer one, the players may have left."""


def blank(first: events.Opened) -> Match:
    """The match to which its first event happens."""
    given = first.id, first.setup, first.venue, first.host, first.players
    state = first.setup.game.opening()
    match = Match(*given, state, first.series, manners=first.manners)
    return evolve(match, cohosts=first.cohosts, former=first.former, billing=first.billing)


def judge(match: Match, event: Event, at: Millis, behaviour: int = model.LATEST) -> Outcome:
    """`at` is a match time, no earlier than `match.clock` and no later than the next alarm.

    A message must have been read already.
    """
    outcome = _rule(evolve(match, clock=at, behaviour=behaviour), event)
    if match.venue.submissions and not {*outcome.match.players} <= {*match.players}:
        outcome = seating.closing_submissions(outcome)
    if match.running and match.manners.start is Start.READY:
        outcome = _telling_the_host(outcome, event)
    if computer := match.computer:  # It reads no posts: its `Mind` tells it what it may know.
        return outcome.match.saying(*(p for p in outcome.posts if p.to is not computer.seat))
    return outcome


def _telling_the_host(outcome: Outcome, event: Event) -> Outcome:
    """A host who let the players start may not be in the room."""
    match = outcome.match
    by_a_host = isinstance(event, events.Said) and event.sender in match.hosts
    if by_a_host or not isinstance(match.status, Paused):
        return outcome
    return match.saying(*outcome.posts, voice.paused_unattended(match, match.status.cause))


def next_alarm(match: Match) -> tuple[Millis, Event] | None:
    """What happens next if nobody speaks, and when."""
    return min(_alarms(match), key=lambda alarm: alarm[0], default=None)


def _alarms(match: Match) -> Iterator[tuple[Millis, Event]]:
    for timer in match.timers:
        yield max(timer.due, match.clock), events.Expired(timer.name)
        yield from ((at, events.Warned(timer.name)) for at in _warnings(timer) if at > match.clock)


def _warnings(timer: Timer) -> list[Millis]:
    return [timer.ends - span for span in (timer.reserve, timer.warning) if span]


def _expire(match: Match, name: str) -> Outcome:
    outcome = flow.take(match, lambda game: game.expire(match.state, name, match.now), event=name)
    clock = clock_of(match.state)
    if clock and any(s.name == name and outcome.match.winner is s.other for s in clock.running):
        late = [Post("timeout", voice.LOST_ON_TIME, clock.out_of_time(name), Need.ASIDE)]
        late *= bool(match.game.secret_moves)  # They may be watching their private chat alone.
        return outcome.match.saying(*outcome.posts, *late, voice.TIMEOUT_CAN_BE_UNDONE)
    return outcome


def _rule(match: Match, event: Event) -> Outcome:
    match event:
        case events.Opened():
            gathering = match.venue.is_chat and not match.computer
            if gathering and match.is_strict:
                there = () if match.billing else (match.host,)  # A season's host may be asleep.
                match = evolve(match, present=there).meeting(event.by or match.host)
            is_early = match.part(PlaysEarly).lost_at_start(match.state)
            is_told = match.manners.start is Start.READY and match.behaviour >= Behaviour.PAGES
            waits = gathering or is_early or is_told
            outcome = match.saying(voice.position(match)) if waits else flow.start(match)
            return outcome.after(voice.welcome(match))
        case events.Said():
            return messages.hear(match, event)
        case events.Computed(text):
            return practice.move(match, text)
        case events.Engaged():
            return flow.pause(match, Cause.ENGAGED) if match.running else Outcome(match)
        case events.Expired(name):
            return _expire(match, name)
        case events.Warned():
            due = (timer for timer in match.timers if match.clock in _warnings(timer))
            return match.saying(*(voice.warning(timer, match.clock) for timer in due))
        case events.Recovered(away):
            if match.running and away > LONGEST_OUTAGE:
                match = evolve(match, status=Paused(Cause.OUTAGE))
            return privacy.with_views(match.saying(voice.position(match, "The referee is back.")))
        case events.Undeliverable(to, cure):
            if match.status == Paused(Cause.UNREACHABLE) and to is Role.PUBLIC:
                return Outcome(match)
            outcome = flow.pause(match, Cause.UNREACHABLE) if match.running else Outcome(match)
            return outcome.after(voice.undeliverable(to, cure))
        case events.GivenUp(to, cure):
            outcome = flow.pause(match, Cause.UNREACHABLE) if match.running else Outcome(match)
            return outcome.after(*voice.given_up(to, cure))
        case events.Followed(by):
            return match.saying(successor=by)
        case events.Revealed():
            return match.saying(revealed=match.finished and bool(match.fingerprint))
        case events.Redeemed():
            return seating.redeem(match, event)
        case events.Released(vouchers):
            return seating.offer(match, vouchers).saying(venue=model.NOWHERE)
        case events.Rehoused():
            return seating.rehouse(match, event)
        case events.Superseded():
            return match.saying(status=Finished(None, Reason.ABANDONED), vouchers=())
        case events.Dismissed():
            ended = Finished(None, Reason.ABANDONED)
            return (
                match.saying()
                if match.finished
                else match.saying(voice.DISMISSED, status=ended, vouchers=())
            )
        case events.Faulted():
            if isinstance(match.status, Ready | Finished):
                return match.saying(voice.FAULT)
            return flow.pause(match, Cause.FAULT).after(voice.FAULT)
        case _:
            assert_never(event)
