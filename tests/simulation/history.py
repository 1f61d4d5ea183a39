"""A stored match, step by step, set beside what was seen of it."""

from collections import defaultdict

from attrs import frozen

from referee.api.posts import Person, Role
from referee.format import snapshot
from referee.match.events import Said
from referee.match.model import Match


@frozen(eq=False)
class Step:
    time: int
    """When it was judged, in true milliseconds."""
    at: int
    event: object
    before: Match
    match: Match
    posts: tuple

    @property
    def platform(self):
        return self.match.venue.platform.partition(":")[0]


class History:
    def __init__(self, record, evidence, when):
        """`when` turns the wall time of a journal entry into true time."""
        self.record, self.id, self.steps = record, record.summary.id, []
        for judged in snapshot.steps(record):
            entry, event, outcome = judged.entry, judged.event, judged.outcome
            before = self.steps[-1].match if self.steps else outcome.match
            step = Step(when(entry.wall), entry.at, event, before, outcome.match, outcome.posts)
            self.steps.append(step)
        self.final = self.steps[-1].match
        self.chats = defaultdict(set)
        """By role or seat, every chat that has stood for it."""
        for match in (step.match for step in self.steps):
            self.chats[Role.PUBLIC].add(match.venue.room)
            self.chats[Role.PUZZLES].add(match.venue.room)
            self.chats[Role.HOST].add(match.host.account)
            for seat, player in enumerate(match.players):
                if isinstance(player, Person):
                    self.chats[seat].add(player.account)
        self.accounts = {person.account for step in self.steps for person in step.match.people}
        host = self.final.host.account
        self.circle = next((circle for circle in evidence.circles if host in circle.people), None)
        """Its party, if that is a hostile one."""
        own = sorted(set().union(*self.chats.values()))
        self.everywhere = self.circle.chats if self.circle else own
        said = {(m.account, m.sent): m for chat in self.everywhere for m in evidence.said[chat]}
        self.heard = {
            step: said.get((step.event.sender.account, step.event.sent))
            for step in self.steps
            if isinstance(step.event, Said)
        }
        """By step, the message that it judged, or None if nobody sent it."""
        self.sightings = defaultdict(list)
        """By the number of the post."""

    def posts(self):
        """Each with its number and its step."""
        posts = ((post, step) for step in self.steps for post in step.posts)
        return [(number, *pair) for number, pair in enumerate(posts, start=1)]
