"""When the computer is handed each answer, and what it can make of those that it has."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from attrs import frozen

from referee.api.computer import Computer
from referee.api.posts import SECOND, Millis
from referee.games.biggest_brain.computer.skill import SKILLS
from referee.games.biggest_brain.model import State
from referee.games.biggest_brain.settings import LETTERS
from referee.games.biggest_brain.solver import Solver

FRESH = LETTERS.index("D")
"""The last puzzle that it meets with no backlog."""
LONG, MOST_LONG = 10**20, 4
"""It works with only a few answers of so many digits, or a search would take too long."""


@frozen
class Answer:
    letter: str
    value: Fraction
    handed: Millis


def hand_overs(state: State, computer: Computer) -> dict[str, Millis]:
    """For every puzzle that its seat has been shown. No answer has any bearing on the times."""
    skill = SKILLS[computer.strength]
    dice = computer.random("solving")
    solving = {letter: dice.randint(*skill.solving) * SECOND for letter in LETTERS}
    times = {
        letter: release + solving[letter] + max(0, place - FRESH) * skill.backlog * SECOND
        for place, (letter, release) in enumerate(zip(LETTERS, state.releases, strict=False))
    }
    viewed = state.views[computer.seat] if state.released else ""
    return times | {letter: state.releases[0] + solving[letter] for letter in viewed}


@lru_cache(256)
def expressions(
    answers: tuple[Answer, ...], numbers: tuple[int, ...], most: int
) -> Mapping[int, str]:
    """The search is slow, and comes out the same until the next answer or Vary."""
    long = [a for a in answers if abs(a.value.numerator) * a.value.denominator > LONG]
    values = {a.letter: a.value for a in answers if a not in long[MOST_LONG:]}
    return Solver(values).quick(numbers, most)
