"""A grid of cells, whether it came from a text file or from a workbook."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from attrs import frozen

from referee.errors import RefereeError


@frozen
class Cell:
    text: str = ""
    decimal_comma: bool = False
    """It may have been written in a place that writes 2,5 and 1.000."""
    is_number: bool = False
    """A workbook keeps it as a number, so the way it was typed is lost."""
    is_computed: bool = False
    fault: str = ""
    """Why it cannot be trusted. That matters only if its column is read."""


Line: TypeAlias = tuple[int, Sequence[Cell]]
"""A row that is not empty, numbered as a spreadsheet numbers it."""


@frozen
class Sheet:
    file: str
    content: str | Sequence[Line]
    """Text whose separator is not yet known, or a workbook's rows."""
    tab: str = ""
    hidden: bool = False
    warnings: Sequence[str] = ()
    """For the host, if this sheet turns out to be the one that is read."""

    @property
    def name(self) -> str:
        return f"{self.file} (sheet {self.tab})" if self.tab else self.file

    @property
    def separators(self) -> str:
        """Those that occur in it. A workbook has none."""
        return "".join(s for s in ";\t|," if isinstance(self.content, str) and s in self.content)

    def lines(self, separator: str, *, strict: bool = False) -> Iterator[Line]:
        if not isinstance(self.content, str):
            yield from self.content
            return
        text = self.content.replace("\t", " ") if separator == " " else self.content
        source = io.StringIO(text, newline=None)
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
        number = 0
        try:
            for number, cells in enumerate(reader, start=1):
                if any(cells := [cell.strip() for cell in cells]):
                    yield number, [Cell(cell, separator != ",") for cell in cells]
        except csv.Error:
            raise RefereeError(
                f"{self.name}, row {number + 1}: a cell opens with a quote and does not end with "
                "one. Close the quote, or take it out."
            ) from None
