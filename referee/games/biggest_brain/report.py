"""What `referee check` tells the host: how and when each spot can be reached."""

from referee.game import Report
from referee.games.biggest_brain import board
from referee.games.biggest_brain.model import Script
from referee.games.biggest_brain.settings import LETTERS, Item
from referee.games.biggest_brain.solver import Found, Solver
from referee.posts import Seat, Table


def report(script: Script) -> Report:
    settings = script.settings
    numbers = [*script.numbers, *[settings.vary_number] * (Item.VARY in settings.dealt)]
    found = Solver(script.answers).earliest(numbers)
    rows = tuple((str(number), *_cells(found.get(number))) for number in numbers)
    warnings = [
        f"Spot {number} cannot be reached, as far as my search goes."
        for number in numbers
        if number not in found
    ]
    last = LETTERS[settings.opening_puzzles - 1]
    early = [s for s, n in enumerate(script.numbers) if n in found and found[n].letter <= last]
    for seat, colour in zip(Seat, ("Red", "Blue"), strict=True):
        if path := board.winning_path(seat, early):
            spots = ", ".join(str(script.numbers[spot]) for spot in path)
            warnings.append(f"{colour} can win from A to {last} alone, through {spots}.")
    return Report(Table(("Spot", "Earliest", "Expression"), rows).text, warnings)


def _cells(found: Found | None) -> tuple[str, str]:
    if found is None:
        return "unknown", "none found"
    return found.letter if found.is_earliest else f"by {found.letter}", found.expression
