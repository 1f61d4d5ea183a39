"""A host's puzzles, from a table with one row a puzzle, and a host's board."""

from collections import Counter
from collections.abc import Callable

from referee.content import images
from referee.content.files import Source
from referee.content.table import Faults, Row, has_header, read_grid, read_rows
from referee.errors import RefereeError, quoted
from referee.games.biggest_brain.board import SPOTS
from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.settings import LARGEST_SPOT, LETTERS, Item, Settings

COLUMNS = ("letter", "puzzle", "image", "answer")
EXAMPLE = "EXAMPLE"


def recognises(source: Source) -> bool:
    return any(has_header(source, ("answer", column)) for column in ("puzzle", "image", "letter"))


def own_board(
    source: Source, settings: Settings, warn: Callable[[str], None]
) -> tuple[int, ...] | None:
    """The board that came with the puzzles, if one did."""
    return None


def load_puzzles(
    source: Source, warn: Callable[[str], None]
) -> tuple[tuple[Puzzle, ...], Puzzle | None]:
    """A to T, and the example if there is one."""
    faults = Faults(source.name, warn)
    rows = read_rows(source, COLUMNS, ("answer",), faults)
    puzzles: dict[str, Puzzle] = {}
    for row in rows:
        in_order = len(puzzles.keys() - {EXAMPLE})
        letter = row.text("letter").upper().rstrip(".):") or LETTERS[in_order : in_order + 1]
        if not letter:
            row.fault("letter", f"this is one puzzle too many. A pack has {len(LETTERS)}.")
        elif letter not in (*LETTERS, EXAMPLE):
            row.fault("letter", f"{quoted(letter)} is not a letter from A to T, or example.")
        elif letter in puzzles:
            row.fault("letter", f"an earlier row is {letter} too. Give each letter one row.")
        else:
            puzzles[letter] = _puzzle(row, source, letter)
    if missing := [letter for letter in LETTERS if letter not in puzzles]:
        faults.add(f"a pack needs puzzles A to T. Add {', '.join(missing)}.")
    faults.raise_any()
    return tuple(puzzles[letter] for letter in LETTERS), puzzles.get(EXAMPLE)


def _puzzle(row: Row, source: Source, letter: str) -> Puzzle:
    text, answer, image = row.text("puzzle"), row.exact("answer"), b""
    if letter == EXAMPLE:
        text += "" if answer is None else f"\n(The answer is {answer}.)"
    elif not row.cells.get("answer"):
        row.fault("answer", "a puzzle needs a number for its answer.")
    try:
        image = images.load(source, row.text("image"), letter)
        if not row.cells.get("puzzle") and not image:
            row.fault("puzzle", "a puzzle needs a text, an image or both.")
    except RefereeError as error:
        row.fault("image", str(error))
    return Puzzle(text, answer or 0, image=image)


def load_board(source: Source, settings: Settings, warn: Callable[[str], None]) -> tuple[int, ...]:
    faults = Faults(source.name, warn)
    cells = [(row, column) for row in read_grid(source, len(SPOTS), faults) for column in row.cells]
    numbers = [row.whole(column) for row, column in cells]
    seen: Counter[int] = Counter()
    for (row, column), number in zip(cells, numbers, strict=True):
        if number is None:
            continue
        seen[number] += 1
        if seen[number] == 2:
            row.fault(column, f"{number} is on the board twice. Each spot needs its own number.")
        if abs(number) > LARGEST_SPOT:
            row.fault(column, "a spot's number may have up to six digits.")
        if number == settings.vary_number and Item.VARY in settings.dealt:
            row.fault(column, f"{number} may not be on the board while Vary is in play.")
    if len(numbers) != len(SPOTS):
        faults.add(f"it has {len(numbers)} numbers. A board needs {len(SPOTS)}, in reading order.")
    faults.raise_any()
    return tuple(number for number in numbers if number is not None)
