"""A rolling cube, where every print asked for is far from the one that gives it away."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist
from random import Random

from attrs import evolve

from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.puzzles.pictures.paper import Cell, Paper, beside, block, tucked


def prints(random: Random) -> Puzzle:
    while True:
        track = _track(random, 18)
        faces = list(_faces_down(track))
        visits = [[at for at, down in enumerate(faces) if down == face] for face in range(6)]
        far = [steps for steps in visits if steps and steps[-1] - steps[0] > 6]
        if all(visits) and len(far) >= 3:
            break
    pairs = [random.sample([steps[0], steps[-1]], 2) for steps in random.sample(far, 3)]
    shown = {faces[steps[0]]: random.choice(steps) for steps in visits}
    shown |= {faces[clue]: clue for clue, _ in pairs}
    numbers = random.sample(range(2, 60), 6)
    paper = Paper(track)
    paper.tiles(track, shaded=[track[asked] for _, asked in pairs])
    for cell in track:
        paper.type(cell, "::")
    for face, step in shown.items():
        paper.write(track[step], numbers[face])
    for _, asked in pairs:
        paper.write(track[asked], "?")
    puzzle = paper.puzzle(
        "A cube with a number on each face was rolled from one end of this track to the other, "
        "tipping over an edge from each square to the next. Every square was printed with the "
        "number on the face that lay on it, but most prints have faded. What is the total of the "
        "three prints marked with a question mark?",
        sum(numbers[faces[asked]] for _, asked in pairs),
    )
    return evolve(puzzle, diagram=f"{puzzle.diagram}\n:: is a faded square")


def _track(random: Random, length: int) -> list[Cell]:
    """A winding path that never runs alongside itself."""
    field, track = set(block(7, 7)), [(3, 3)]
    while len(track) < length:
        ways = [
            cell
            for cell in beside(track[-1])
            if cell in field
            and cell not in track[-2:]
            and all(dist(cell, earlier) > 1.5 for earlier in track[:-2])
        ]
        track = [*track, random.choice(ways)] if ways else track[: len(track) // 2]
    return tucked(track)


def _faces_down(track: list[Cell]) -> Iterator[int]:
    """Faces are 0 to 5, and opposite ones add up to 5."""
    down, facing = 0, {(1, 0): 1, (0, 1): 2, (-1, 0): 4, (0, -1): 3}
    yield down
    for (x, y), (to_x, to_y) in pairwise(track):
        ahead, behind = (to_x - x, to_y - y), (x - to_x, y - to_y)
        down, facing[ahead], facing[behind] = facing[ahead], 5 - down, down
        yield down
