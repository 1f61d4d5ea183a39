"""Judges a ruling that needs a match's past, which is not stored but found by replaying it.

The cost grows with the match and its formulas, so this runs in a worker.
"""

from operator import attrgetter

from attrs import evolve

from referee.api.posts import Millis
from referee.errors import Fault
from referee.format import snapshot
from referee.format.stored import StoredMatch
from referee.match import judge, reader
from referee.match.events import Said
from referee.match.model import Outcome

_position = attrgetter("state", "status", "now")
"""What a replay must arrive at. It may differ in how many posts were made, and in their words."""


def judged(stored: StoredMatch, said: Said, at: Millis) -> tuple[Said, Outcome]:
    """The message as it was read, and its outcome."""
    match, replayed = snapshot.load(stored), snapshot.replay(stored)
    if _position(replayed) != _position(match):
        raise Fault("its journal no longer leads to its state, as if the rules had changed")
    match = evolve(match, past=replayed.past)
    read = reader.read(match, said)
    assert read
    outcome = judge.judge(match, read, at)
    return read, outcome.match.saying(*outcome.posts, past=None)
