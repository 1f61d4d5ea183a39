"""A shape that falls into two congruent pieces in just one way."""

from collections import Counter
from itertools import product
from random import Random

from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.puzzles.pictures.paper import Cell, Paper, beside, tucked

_UNLIKE = (1, 2, 4, 5, 6, 7)
"""Every turn and flip but two: no turn is too easy to see, and a half turn leaves rival cuts."""


def twins(random: Random) -> Puzzle:
    while True:
        piece = [(0, 0)]
        while len(piece) < 8:
            if (cell := random.choice(beside(random.choice(piece[-3:])))) not in piece:
                piece.append(cell)
        rim = [cell for part in piece for cell in beside(part) if cell not in piece]
        turned = random.choice([_turns(piece)[turn] for turn in _UNLIKE])
        edges, clashes = _shifts(turned, rim), _shifts(turned, piece)
        # The snuggest fit hides the seam best.
        shift = max((shift for shift in edges if shift not in clashes), key=edges.__getitem__)
        shape = tucked(piece + _moved(turned, shift))
        if edges[shift] >= 4 and _lopsided(shape) and _cuts(shape) == {frozenset(shape[:8])}:
            break
    numbers = random.sample(range(1, 30), 16)
    paper = Paper(shape)
    marked = random.choice(shape[:8])
    paper.tiles(sorted(shape), shaded=[marked])
    for cell, number in sorted(zip(shape, numbers, strict=True)):
        paper.write(cell, "X" if cell == marked else number, 0.46)
    return paper.puzzle(
        "Cut this shape along the edges of its squares into two pieces of the same size and "
        "shape. A piece may be turned or flipped over to match the other, and the numbers need "
        "not match. What is the total of the numbers on the piece with the X?",
        sum(numbers[:8]) - numbers[shape.index(marked)],
    )


def _lopsided(shape: list[Cell]) -> bool:
    """A quick way to rule out most shapes that have several cuts."""
    return all(set(tucked(turned)) != set(shape) for turned in _turns(shape)[1:])


def _turns(cells: list[Cell]) -> list[list[Cell]]:
    flips = [[(a * x, b * y) for x, y in cells] for a, b in product((1, -1), repeat=2)]
    return flips + [[(y, x) for x, y in flip] for flip in flips]


def _shifts(cells: list[Cell], targets: list[Cell]) -> Counter[Cell]:
    """How many of the targets each shift of the cells would cover."""
    return Counter((x - from_x, y - from_y) for from_x, from_y in cells for x, y in targets)


def _moved(cells: list[Cell], shift: Cell) -> list[Cell]:
    return [(x + shift[0], y + shift[1]) for x, y in cells]


def _cuts(shape: list[Cell]) -> set[frozenset[Cell]]:
    """For each motion that could carry half of the shape onto the rest, the squares it must move.

    Under a motion the squares form chains, whose links go to the two halves by turns. A closed
    chain could go either way and is left out, so a doubtful cut never passes for the planted one.
    """
    cuts = set()
    motions = [
        _moved(turned, shift)
        for turned in _turns(shape)
        for shift, overlap in _shifts(turned, shape).items()
        if overlap >= len(shape) // 2
    ]
    for moved in motions:
        if moved == shape:
            continue
        image = dict(zip(shape, moved, strict=True))
        half = list(image.keys() - image.values())
        for cell in half:
            if image[cell] not in image:
                break
            if image[image[cell]] in image:
                half.append(image[image[cell]])
        else:
            cuts.add(frozenset(half if shape[0] in half else image.keys() - half))
    return cuts
