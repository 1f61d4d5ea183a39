"""A match in the runner's hands: what is saved, and what has happened since."""

import logging
from operator import attrgetter

from attrs import Factory, define, evolve, frozen

from referee.api.posts import Millis, Need
from referee.errors import place_of
from referee.format import snapshot
from referee.format.stored import StoredMatch
from referee.match import commands
from referee.match.command import Trait
from referee.match.events import Event, Said
from referee.match.model import Match
from referee.match.readings import Call
from referee.ports.scheduler import Stopwatch
from referee.ports.store import Beat
from referee.runtime.draft import Alarm, Draft, Saved, holds_clock, soonest
from referee.runtime.workers import Plan

log = logging.getLogger(__name__)


@frozen(eq=False)
class Stamp:
    """A message has arrived and will be judged soon. Until then, no later timer fires."""

    match_id: str
    at: Millis


@frozen
class Arrival:
    event: Event
    at: Millis
    order: int | None
    """The platform's order of a message that may have been sent before the latest prompt."""


@define
class Live:
    saved: Saved
    cut_off: Millis | None = None
    arrivals: list[Arrival] = Factory(list)
    stamps: set[Stamp] = Factory(set)
    delivered: set[int] = Factory(set)
    prompted: int = 0
    """The platform's order of the latest prompt."""
    unwanted: bool = False
    plan: Plan | None = None
    watch: Stopwatch = Factory(lambda self: self.saved.watch, takes_self=True)
    """As it will be once the commit under way is done, so that a slow one skews no stamp."""

    @property
    def alarm(self) -> Alarm:
        return soonest(self.saved.alarm, self.plan, self.saved.match)

    def horizon(self, reading: Millis) -> Millis:
        return min((reading, *(stamp.at for stamp in self.stamps)))

    def draft(self, beat: Beat) -> Draft:
        draft = Draft(self.saved, beat.wall, self.delivered, self.plan)
        for arrival in self.arrivals:
            event = arrival.event
            if isinstance(event, Said) and arrival.order is not None:
                unseen = any(p.post.need is Need.PROMPT for p in draft.outbox)
                event = evolve(event, crossed=unseen or arrival.order < self.prompted)
            # It may have been stamped before a post that it follows had stopped the clock.
            draft.hear(event, draft.match.clock if holds_clock(draft.outbox) else arrival.at)
        draft.ring(self.horizon(self.saved.watch.read(beat.now)), wait_for_posts=True)
        self.arrivals, self.delivered, self.plan = [], set(), draft.plan
        return draft

    @property
    def lacks_past(self) -> bool:
        match = self.saved.match
        return match.past is None and any(_recalls(match, a.event) for a in self.arrivals)

    def recall(self, stored: StoredMatch) -> None:
        """The past is empty if the journal no longer leads here, as after a change to the rules."""
        match, past = self.saved.match, None
        try:
            replayed = snapshot.replay(stored)
            if _position(replayed) == _position(match):
                past = replayed.past
            else:
                log.error("match %s cannot be undone: its game's rules have changed", match.id)
        except Exception as error:
            log.error("match %s cannot be replayed: %s", match.id, place_of(error))
        self.saved = evolve(self.saved, match=evolve(match, past=past or ()))


_position = attrgetter("state", "status", "now")
"""What a replay must arrive at. It may differ in how many posts were made, and in their words."""


def _recalls(match: Match, event: Event) -> bool:
    call = event.reading if isinstance(event, Said) else None
    command = commands.offered(match, call.name) if isinstance(call, Call) else None
    return command is not None and Trait.RECALLS in command.traits
