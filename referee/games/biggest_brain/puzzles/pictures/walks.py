"""Walls are put in the way of other walks through every room, until only one is left."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from random import Random

from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.puzzles.pictures.paper import Cell, Paper, beside, block

_ROOMS = block(6, 5)


def patrol(random: Random) -> Puzzle:
    walk = [(x, 4 - y if x % 2 else y) for x, y in _ROOMS]
    doors = {room: [other for other in beside(room) if other in _ROOMS] for room in _ROOMS}
    for _ in range(300):
        # Joining an end to a neighbour, and undoing the loop, leaves a walk through every room.
        turn = walk.index(random.choice(doors[walk[0]]))
        walk = (walk[:turn][::-1] + walk[turn:])[:: random.choice([1, -1])]
    asked = random.sample(range(6, 26), 2)
    paper = Paper(_ROOMS)
    paper.tiles(_ROOMS, shaded=[walk[step - 1] for step in asked])

    def wall_off(steps: Iterable[tuple[Cell, Cell]]) -> None:
        detours = [(a, b) for a, b in steps if abs(walk.index(a) - walk.index(b)) > 1]
        a, b = random.choice(detours)
        doors[a].remove(b)
        doors[b].remove(a)
        paper.wall(a, b)

    # A few walls at the outset keep the search short.
    for _ in range(4):
        wall_off([(room, other) for room in _ROOMS for other in doors[room]])
    while len(found := list(islice(_walks(doors, walk[:1], walk[-1]), 2))) > 1:
        wall_off(pairwise(next(route for route in found if route != walk)))
    for step in 1, 30, *sorted(asked):
        paper.write(walk[step - 1], "?" if step in asked else step)
    return paper.puzzle(
        "A guard walks through all 30 squares, once each, moving up, down, left or right and "
        "never through a wall. She numbers them as she goes, from 1 to 30. What do you get by "
        "multiplying the numbers of the two squares with a question mark?",
        asked[0] * asked[1],
    )


def _walks(doors: dict[Cell, list[Cell]], walk: list[Cell], end: Cell) -> Iterator[list[Cell]]:
    if walk[-1] == end:
        if len(walk) == len(doors):
            yield walk
        return
    seen = set(walk)
    ways = [room for room in doors[walk[-1]] if room not in seen]
    exits = {room: sum(door not in seen for door in doors[room]) for room in ways}
    # A room with one other door would be a dead end if it were left for later.
    urgent = [room for room in ways if room != end and exits[room] < 2]
    if len(urgent) < 2:
        for room in urgent or sorted(ways, key=exits.__getitem__):
            yield from _walks(doors, [*walk, room], end)
