"""Tables as spreadsheets save them: any separator, encoding, column order or title above."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from fractions import Fraction

from attrs import Factory, define, frozen

from referee.content import numbers
from referee.content.files import Source, read_text
from referee.errors import RefereeError, quoted

MOST_ROWS = 1000
LONGEST_CELL = 2000
MOST_FAULTS_SHOWN = 50
SEPARATORS = ",;\t|"


@define
class Faults:
    """Gathers all that is wrong with a file, so that the host can mend it in one go."""

    file: str
    warn: Callable[[str], None]
    """Takes what is no fault, but may not be what the host meant."""
    found: list[tuple[int, str]] = Factory(list)

    def add(self, message: str, row: int = 0, column: str = "") -> None:
        place = f"row {row}, column {column}: " if column else f"row {row}: " if row else ""
        self.found.append((row, place + message))

    def raise_any(self) -> None:
        messages = [message for _, message in sorted(self.found, key=lambda fault: fault[0])]
        if len(messages) > MOST_FAULTS_SHOWN:
            messages[MOST_FAULTS_SHOWN:] = [f"and {len(messages) - MOST_FAULTS_SHOWN} more."]
        if messages:
            raise RefereeError("\n  ".join([f"{self.file} is not fit to play:", *messages]))


@frozen
class Row:
    """A cell that cannot be read is reported to `faults`, and comes back empty."""

    number: int
    cells: Mapping[str, str]
    faults: Faults
    decimal_comma: bool

    def fault(self, column: str, message: str) -> None:
        self.faults.add(message, self.number, column)

    @property
    def is_sound(self) -> bool:
        return all(row != self.number for row, _ in self.faults.found)

    def text(self, column: str) -> str:
        cell = self.cells.get(column, "")
        if len(cell) > LONGEST_CELL:
            self.fault(column, f"a cell may hold up to {LONGEST_CELL:,} characters.")
        elif re.fullmatch(r"#(NAME\?|VALUE!|REF!|DIV/0!|ERROR!|N/A|NUM!)|Err:\d+", cell):
            self.fault(
                column, f"the spreadsheet left {cell} here. Format the cell as text and retype it."
            )
        else:
            return cell
        return ""

    def exact(self, column: str, *, whole: bool = False) -> Fraction | None:
        if not (cell := self.text(column)):
            return None
        try:
            return numbers.read(cell, whole=whole, decimal_comma=self.decimal_comma)
        except ValueError as error:
            self.fault(column, str(error))
            return None

    def whole(self, column: str) -> int | None:
        value = self.exact(column, whole=True)
        return None if value is None else int(value)


def read_rows(
    path: Source, columns: Sequence[str], needed: Sequence[str], faults: Faults
) -> list[Row]:
    """The rows under the header, which is the first row to name every `needed` column."""
    text = read_text(path, faults.warn)
    for separator in SEPARATORS:
        for number, cells in _grid(text, separator, path):
            header = [_column(cell, columns) for cell in cells]
            if set(needed) <= set(header):
                _check_header(number, cells, header, columns, faults)
                body = (row for row in _grid(text, separator, path, strict=True) if row[0] > number)
                return _rows(body, header, faults, decimal_comma=separator != ",")
    raise RefereeError(
        f"{path.name} has no header row. It needs one that names the columns "
        f"{', '.join(needed)}; the others are {', '.join(c for c in columns if c not in needed)}."
    )


def has_header(path: Source, needed: Sequence[str]) -> bool:
    text = read_text(path, lambda warning: None)
    rows = (cells for separator in SEPARATORS for _, cells in _grid(text, separator, path))
    return any(set(needed) <= {_column(cell, needed) for cell in cells} for cells in rows)


def read_grid(path: Source, expected: int, faults: Faults) -> list[Row]:
    """The rows of a table of numbers, with columns named 1, 2, 3. A title is left out."""
    text = read_text(path, faults.warn)

    def rows(separator: str) -> list[Row]:
        source = text.replace("\t", " ") if separator == " " else text
        return [
            Row(number, {str(n): c for n, c in enumerate(cells, 1) if c}, faults, separator == ";")
            for number, cells in _grid(source, separator, path)
            if any(re.fullmatch(r"[\W\d_]*\d", cell) for cell in cells)
        ]

    readings = map(rows, [s for s in ";\t|," if s in text] + [" "])
    return min(readings, key=lambda found: abs(sum(len(row.cells) for row in found) - expected))


def _rows(
    grid: Iterator[tuple[int, list[str]]], header: list[str], faults: Faults, *, decimal_comma: bool
) -> list[Row]:
    rows: list[Row] = []
    for number, cells in grid:
        named = {column: cell for column, cell in zip(header, cells, strict=False) if column}
        if any(cells[len(header) :]):
            faults.add(
                "it has more cells than columns. Put quotes round a cell with a separator in it.",
                number,
            )
        elif any(named.values()) and any(_key(c) != _key(k) for k, c in named.items()):
            rows.append(Row(number, named, faults, decimal_comma))
        if len(rows) > MOST_ROWS:
            raise RefereeError(f"{faults.file} has more than {MOST_ROWS:,} rows. Split it up.")
    return rows


def _check_header(
    number: int, cells: list[str], header: list[str], columns: Sequence[str], faults: Faults
) -> None:
    for column in columns:
        if header.count(column) > 1:
            faults.add(f"two columns are called {column}. Remove or rename one.", number)
    missing = [column for column in columns if column not in header]
    ignored = [cell for cell, column in zip(cells, header, strict=True) if cell and not column]
    if ignored and missing:
        faults.warn(
            f"These columns are ignored: {', '.join(map(quoted, ignored[:20]))}. "
            f"The ones that I would read are: {', '.join(missing)}."
        )
    for cell in ignored:
        if meant := get_close_matches(cell[:40].lower(), missing, 1, cutoff=0.83):
            faults.add(
                f"the column {quoted(cell)} would be ignored. Call it {meant[0]}, or something "
                "less like that.",
                number,
            )


def _column(cell: str, columns: Sequence[str]) -> str:
    return next((column for column in columns if _key(column) == _key(cell)), "")


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell[:100]).casefold()


def _grid(
    text: str, separator: str, path: Source, *, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, numbered as a spreadsheet numbers them."""
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            if any(cells := [cell.strip() for cell in cells]):
                yield number, cells
    except csv.Error:
        raise RefereeError(
            f"{path.name}, row {number + 1}: a cell opens with a quote and does not end with one. "
            "Close the quote, or take it out."
        ) from None
