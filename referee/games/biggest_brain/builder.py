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
KNOWN = 9
"""A later spot avoids what any three of this many first puzzles make, since players find that."""

# The letters in a spot's expression, the largest number, whether to avoid those, and the tries.
_EFFORTS = ((3, 9999, True, 120), (3, LARGEST_SPOT, False, 200), (4, LARGEST_SPOT, False, 40))


def build(answers: Mapping[str, Fraction], barred: int, random: Random) -> tuple[int, ...]:
    solver = Solver(answers)
    early = solver.within(EARLY, 4)
    plain = {count: solver.within(LETTERS[:count], 3) for count in range(len(EARLY), KNOWN + 1)}
    openers = sorted(n for n in early - {barred} if n <= LARGEST_SPOT)
    random.shuffle(openers)
    openers.sort(key=lambda n: (not 1 < n < 1000, n not in plain[len(EARLY)]))
    numbers = openers[:EARLY_SPOTS]
    for letters, largest, choosy, tries in _EFFORTS:
        for turn in range(tries):
            # Each later puzzle in turn opens a spot, together with puzzles that came before it.
            newest = len(EARLY) + turn % (len(LETTERS) - len(EARLY))
            group = "".join(sorted(random.sample(LETTERS[:newest], letters - 1))) + LETTERS[newest]
            fresh = solver.wholes(group) - early - {barred, *numbers}
            fresh -= plain[min(newest, KNOWN)] if choosy else set()
            fitting = sorted(n for n in fresh if n <= largest)
            numbers += random.sample(fitting, min(len(fitting), 1 if choosy else 3))
            if len(numbers) >= len(SPOTS):
                return tuple(random.sample(numbers[: len(SPOTS)], len(SPOTS)))
    raise RefereeError(
        "These answers make too few whole numbers of up to six digits to fill a board. "
        "Use answers that differ more, or give a board with --board."
    )
