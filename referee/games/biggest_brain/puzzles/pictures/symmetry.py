"""Seven pairs that balance about a hidden point, and three discs that do not."""

from collections import Counter
from itertools import combinations
from random import Random

from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.puzzles.pictures.paper import Paper, block


def strays(random: Random) -> Puzzle:
    field = block(8, 8)
    while True:
        across, down = random.sample(range(5, 10), 2)
        opposite = {(x, y): (across - x, down - y) for x, y in field}
        pairs = [pair for pair in opposite.items() if pair[0] < pair[1] and pair[1] in opposite]
        paired = [cell for pair in random.sample(pairs, 7) for cell in pair]
        odd = random.sample([c for c in field if c not in paired and c != opposite[c]], 3)
        middles = Counter((a + c, b + d) for (a, b), (c, d) in combinations(paired + odd, 2))
        if [count for count in middles.values() if count >= 7] == [7]:
            break
    numbers = dict(zip(sorted(paired + odd), random.sample(range(1, 100), 17), strict=True))
    paper = Paper(field)
    paper.tiles(field)
    for cell, number in numbers.items():
        paper.disc(cell, number)
    return paper.puzzle(
        "Take away three of these discs, and the pattern made by the other fourteen looks the "
        "same after a half turn about its own centre, which need not be the centre of the board. "
        "Only the discs' places matter to the pattern. What is the total of the numbers on the "
        "three discs taken away?",
        sum(numbers[cell] for cell in odd),
    )
