"""One match's share of a commit: events are judged on a draft, which counts only once saved."""

import logging

from attrs import Factory, define, frozen

from referee import snapshot
from referee.channels import Outgoing
from referee.errors import place_of
from referee.journal import Entry, Head
from referee.match import judge, messages
from referee.match.events import Event, Faulted, Said
from referee.match.model import Match
from referee.posts import Millis
from referee.scheduler import Stopwatch
from referee.store import Change, Progress

log = logging.getLogger(__name__)

MOST_ALARMS = 1000
"""More than this at a stretch means that a game's timers will never stop."""


@frozen
class Saved:
    """A match as the store has it."""

    match: Match
    head: Head = Head()
    watch: Stopwatch = Stopwatch()
    outbox: tuple[Outgoing, ...] = ()


@define
class Draft:
    base: Saved
    wall: Millis
    match: Match = Factory(lambda self: self.base.match, takes_self=True)
    entries: list[Entry] = Factory(list)
    posts: list[Outgoing] = Factory(list)
    setups: dict[str, str] = Factory(dict)

    def hear(self, event: Event, at: Millis) -> None:
        """Judge an event that arrived at match time `at`, after any alarm that was due by then."""
        if isinstance(event, Said) and not messages.concerns(self.match, event):
            return
        self.ring(at, wait_for_posts=False)
        self._judge(event, max(at, self.match.clock) if self.match.running else self.match.clock)

    def ring(self, until: Millis, *, wait_for_posts: bool) -> None:
        """Let the alarms go off. With `wait_for_posts`, time stops at a post that players need."""
        for _ in range(MOST_ALARMS):
            if wait_for_posts and any(p.post.need.holds_clock for p in self.posts):
                until = self.match.clock
            alarm = judge.next_alarm(self.match)
            if alarm is None or alarm[0] > until:
                return
            self._judge(alarm[1], alarm[0])
        self._judge(Faulted(), self.match.clock)

    def _judge(self, event: Event, at: Millis) -> None:
        try:
            ruling = judge.judge(self.match, event, at)
            judge.next_alarm(ruling.match)
        except Exception as error:
            log.error("fault in match %s: %s", self.match.id, place_of(error))
            event = Faulted()
            ruling = judge.judge(self.match, event, at)
        if self.head.length == 0 or ruling.match.setup is not self.match.setup:
            self.setups[ruling.match.setup.digest] = ruling.match.setup.dump()
        numbered = enumerate(ruling.posts, start=self.match.posted + 1)
        self.posts += (Outgoing(seq, at, post) for seq, post in numbered)
        self.entries.append(self.head.extend(at, self.wall, snapshot.dump_event(event)))
        self.match = ruling.match

    @property
    def head(self) -> Head:
        return Head.of(self.entries) if self.entries else self.base.head

    def seal(self, now: Millis, delivered: frozenset[int]) -> tuple[Change, Saved]:
        """What to commit, and what the match will be once that has succeeded."""
        outbox = (*(p for p in self.base.outbox if p.seq not in delivered), *self.posts)
        runs = self.match.running and not any(p.post.need.holds_clock for p in outbox)
        watch = self._watch(now, runs=runs)
        change = Change(self.match.id, watch, delivered, self._progress())
        return change, Saved(self.match, self.head, watch, outbox)

    def _watch(self, now: Millis, *, runs: bool) -> Stopwatch:
        watch = self.base.watch
        if watch.since is None:
            return Stopwatch(max(watch.reading, self.match.clock), now if runs else None)
        # It stops at the event that stopped it, so the time taken to judge that is given back.
        return watch if runs else Stopwatch(self.match.clock)

    def _progress(self) -> Progress | None:
        if not self.entries:
            return None
        return Progress(
            summary=snapshot.summarise(self.match),
            format=snapshot.FORMAT,
            state=snapshot.dump_match(self.match),
            entries=self.entries,
            setups=self.setups,
            posts={post.seq: snapshot.dump_post(post) for post in self.posts},
        )
