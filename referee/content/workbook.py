"""The sheets of an xlsx or ods workbook, with each cell as the host would have typed it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from io import BytesIO
from xml.etree.ElementTree import ParseError

from attrs import evolve
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from referee.content import archive
from referee.content.files import normalised
from referee.content.numbers import KEPT_DIGITS, RETYPE
from referee.content.sheet import Cell, Line, Sheet
from referee.content.survey import Mark, Survey, Surveyor
from referee.errors import RefereeError, harmless

LARGEST_XML = 4 * 2**20
_EMPTY = Cell()


def sheets(name: str, files: Mapping[str, bytes]) -> list[Sheet]:
    if any(b"encryption-data" in files[path] for path in files if path.endswith("manifest.xml")):
        raise RefereeError(f"{name} has a password. Save it without one.")
    # Pictures are not read, but their names show that there are some.
    parts = {
        path: data if path.endswith((".xml", ".rels", "mimetype")) else b""
        for path, data in files.items()
    }
    if sum(map(len, parts.values())) > LARGEST_XML:
        raise RefereeError(
            f"{name} has over {LARGEST_XML // 2**20} MB of cells once unpacked. "
            "Copy the pack to a new workbook."
        )
    try:
        surveys = Surveyor(name, parts).sheets()
        # Calamine gets the very bytes that were surveyed, whatever else the zip may hide.
        book = CalamineWorkbook.from_filelike(BytesIO(archive.pack(parts)))
        found = []
        for tab in book.sheets_metadata:
            if tab.typ == SheetTypeEnum.WorkSheet:
                survey = surveys[tab.name]
                cells = book.get_sheet_by_name(tab.name, load_merged_cells=False)
                lines = list(_lines(cells.to_python(skip_empty_area=False), survey))
                hidden = tab.visible != SheetVisibleEnum.Visible
                sheet = Sheet(name, lines, harmless(tab.name[:40]), hidden)
                found.append(evolve(sheet, warnings=list(_warnings(sheet.name, lines, survey))))
    except (CalamineError, ParseError, ValueError, LookupError, OverflowError):
        raise RefereeError(f"{name} is damaged or no spreadsheet. Save it as xlsx.") from None
    return [sheet for sheet in found if sheet.content]


def _lines(values: Sequence[Sequence[object]], survey: Survey) -> Iterator[Line]:
    grid = {
        (row, column): value
        for row, cells in enumerate(values, start=1)
        for column, value in enumerate(cells, start=1)
        if value != ""
    }
    rows: dict[int, dict[int, Cell]] = {}
    for row, column in sorted(grid.keys() | survey.marks.keys()):
        cell = _cell(grid.get((row, column), ""), survey.marks.get((row, column), Mark.NONE))
        if cell.text:
            rows.setdefault(row, {})[column] = cell
    # Every row is as wide as the sheet, so that a note beside the table is an extra column.
    columns = range(1, max(map(max, rows.values()), default=0) + 1)
    for row, filled in rows.items():
        yield row, [filled.get(column, _EMPTY) for column in columns]


def _cell(value: object, mark: Mark) -> Cell:
    text, fault = normalised(str(value)).strip(), ""
    match value:
        case _ if Mark.FAILED in mark:
            text, fault = "#", f"the spreadsheet shows an error here. {RETYPE}"
        case _ if Mark.NO_RESULT in mark:
            text, fault = "#", "this was saved without its result. Type the value itself."
        case bool():
            text = text.upper()
        case date():
            fault = f"the spreadsheet has made this a date, {text}. {RETYPE}"
        case time() | timedelta():
            fault = f"the spreadsheet has made this a time, {text}. {RETYPE}"
        case float() | int() if Mark.PERCENTAGE in mark:
            text = f"{_digits(value * 100)}%"
        case float() | int():
            text = _digits(value)
            if abs(value) >= 10**KEPT_DIGITS:
                fault = f"a spreadsheet keeps only {KEPT_DIGITS} digits of a number. {RETYPE}"
    is_number = type(value) in (float, int)
    return Cell(text, not is_number, is_number, Mark.COMPUTED in mark, fault)


def _digits(value: float) -> str:
    return f"{Decimal(f'{value:.{KEPT_DIGITS}g}'):f}"


def _warnings(name: str, lines: Sequence[Line], survey: Survey) -> Iterator[str]:
    if survey.has_pictures:
        yield (
            f"{name} has pictures in it, which I do not read. Save each as a file, "
            "and name it in the image column."
        )
    if hidden := [str(row) for row, _ in lines if row in survey.hidden_rows]:
        yield f"{name} has hidden rows, which count like any other: {', '.join(hidden[:20])}."
    if survey.has_merged_rows:
        yield f"{name} has cells merged across rows. Only the top row gets what they hold."
