"""Eight mirrors, whose tilts follow from where four beams come out."""

from collections.abc import Iterator
from math import dist
from random import Random
from typing import TypeAlias

from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.puzzles.pictures.paper import STEPS, Cell, Paper, block

_Tilts: TypeAlias = dict[Cell, int]
_RISING, _FALLING = -1, 1
_BOX = [(x + 1, y + 1) for x, y in block(4, 4)]
_PORTS = {
    (x - dx, y - dy): (dx, dy) for x, y in _BOX for dx, dy in STEPS if (x - dx, y - dy) not in _BOX
}


def mirrors(random: Random) -> Puzzle:
    while True:
        discs = random.sample(_BOX, 8)
        rising = discs[: random.randint(3, 5)]
        tilts = {disc: _RISING if disc in rising else _FALLING for disc in discs}
        ends = {port: next(_shine(port, _PORTS[port], discs, tilts))[0] for port in _PORTS}
        beams = [(start, end) for start, end in ends.items() if start < end]
        # Beams that come out far from where they went in tend to say more.
        beams = sorted(beams, key=lambda beam: dist(*beam) * random.random())[-4:]
        fits: list[_Tilts] = [{}]
        for start, end in beams:
            ways = (way for fit in fits for way in _shine(start, _PORTS[start], discs, fit))
            fits = [fit for port, fit in ways if port == end]
        if fits == [tilts]:
            break
    numbers = dict(zip(discs, random.sample(range(1, 50), 8), strict=True))
    paper = Paper(_PORTS)
    paper.tiles(_BOX)
    for disc, number in sorted(numbers.items()):
        paper.disc(disc, number)
    for letter, beam in zip("WXYZ", beams, strict=True):
        for port in beam:
            paper.write(port, letter)
    return paper.puzzle(
        "Each circled number hides a two-sided diagonal mirror, which turns light through a right "
        "angle. A beam shone straight into the box at any letter comes out at the matching "
        "letter. What is the total of the numbers whose mirrors rise to the right (/) "
        "rather than fall (\\)?",
        sum(numbers[disc] for disc in rising),
    )


def _shine(at: Cell, step: Cell, discs: list[Cell], tilts: _Tilts) -> Iterator[tuple[Cell, _Tilts]]:
    """Everywhere that a beam could come out, each with the tilts that would send it there."""
    at = at[0] + step[0], at[1] + step[1]
    if at in _PORTS:
        yield at, tilts
    elif at not in discs:
        yield from _shine(at, step, discs, tilts)
    else:
        for tilt in [tilts[at]] if at in tilts else [_RISING, _FALLING]:
            yield from _shine(at, (tilt * step[1], tilt * step[0]), discs, tilts | {at: tilt})
