"""What a host is shown of a pack: the answers, how each spot can be reached, and trials."""

from referee.api.game import Refusal, Report
from referee.api.keyboard import tidy
from referee.api.posts import Code, Seat, Table
from referee.errors import RefereeError
from referee.games.biggest_brain import board, expression
from referee.games.biggest_brain.model import Script
from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.settings import LETTERS, Item
from referee.games.biggest_brain.solver import Found, Solver

OPENING = 24
"""How much of a puzzle fits beside its answer on a phone."""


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
    for seat, colour in zip(Seat, board.COLOURS, strict=True):
        if path := board.winning_path(seat, early):
            spots = ", ".join(str(script.numbers[spot]) for spot in path)
            warnings.append(f"{colour} can win from A to {last} alone, through {spots}.")
    key = tuple(
        (letter, str(puzzle.answer), _opening_words(puzzle))
        for letter, puzzle in zip(LETTERS, script.puzzles, strict=True)
    )
    tables = Table(("", "Answer", "Puzzle"), key), Table(("Spot", "Earliest", "Expression"), rows)
    return Report("\n\n".join(table.text for table in tables), warnings)


def trial(script: Script, argument: str) -> str:
    """What an expression comes to, and whether that is a spot."""
    if not argument.strip():
        raise RefereeError("Give an expression, as in !try A+B.")
    try:
        parsed = expression.parse(tidy(argument))
    except Refusal as refusal:
        words = (part.text if isinstance(part, Code) else str(part) for part in refusal.reason)
        raise RefereeError("".join(words)) from None
    value, shown = expression.value(parsed, script.answers), expression.show(parsed)
    if value is None:
        return f"{shown} divides by zero, so it claims no spot."
    return f"{shown} = {value}, which is {'' if value in script.numbers else 'not '}on the board."


def _opening_words(puzzle: Puzzle) -> str:
    words = " ".join(f"{'[picture]' if puzzle.image else ''} {puzzle.text}".split())
    return words if len(words) <= OPENING else f"{words[: OPENING - 1]}…"


def _cells(found: Found | None) -> tuple[str, str]:
    if found is None:
        return "unknown", "none found"
    return found.letter if found.is_earliest else f"by {found.letter}", found.expression
