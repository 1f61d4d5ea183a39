"""Builds a board from the answers, for a match that brings none."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random

from referee.errors import RefereeError
from referee.games.biggest_brain.board import SPOTS
from referee.games.biggest_brain.settings import LARGEST_SPOT, LETTERS
from referee.games.biggest_brain.solver import Solver

EARLY = LETTERS[:4]
EARLY_SPOTS = 4
"""One short of the shortest win, so a win always needs a later puzzle."""
SMALL = 999

# How many letters a spot's expression has, how large its number may be, and how often to try.
_EFFORTS = ((3, SMALL, 120), (3, LARGEST_SPOT, 200), (4, LARGEST_SPOT, 40))


def build(answers: Mapping[str, Fraction], barred: int, random: Random) -> tuple[int, ...]:
    solver = Solver(answers)
    early = solver.within(EARLY)
    easy = solver.within(EARLY[:3]) | solver.within(EARLY[1:])
    openers = sorted(n for n in early - {barred} if n <= LARGEST_SPOT)
    random.shuffle(openers)
    openers.sort(key=lambda n: (not 1 < n <= SMALL, n not in easy))
    numbers = openers[:EARLY_SPOTS]
    for letters, largest, tries in _EFFORTS:
        for turn in range(tries):
            # Each later puzzle in turn opens a spot, together with puzzles that came before it.
            newest = len(EARLY) + turn % (len(LETTERS) - len(EARLY))
            group = "".join(sorted(random.sample(LETTERS[:newest], letters - 1))) + LETTERS[newest]
            fresh = solver.wholes(group) - early - {barred, *numbers}
            fitting = sorted(n for n in fresh if n <= largest)
            numbers += random.sample(fitting, min(len(fitting), 1 if largest == SMALL else 3))
            if len(numbers) >= len(SPOTS):
                return tuple(random.sample(numbers[: len(SPOTS)], len(SPOTS)))
    raise RefereeError(
        "These answers make too few whole numbers of up to six digits to fill a board. "
        "Use answers that differ more, or give a board with --board."
    )
