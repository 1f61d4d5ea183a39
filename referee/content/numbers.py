"""Numbers as spreadsheets write them. What could mean two things is an error, never a guess."""

import re
from fractions import Fraction

from referee.errors import quoted

MOST_DIGITS = 200
KEPT_DIGITS = 15
"""All that a spreadsheet keeps of a number. Any more in a file are noise, as in 0.1 + 0.2."""
RETYPE = "Format the cell as text and retype it."
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d+([-/.])\d\d?\1\d+(?:[ T].*)?|\d+[-/ .]+{_MONTH}.*|{_MONTH}[-/ .]+\d.*", re.IGNORECASE
)


def read(cell: str, *, whole: bool, decimal_comma: bool) -> Fraction:
    """`decimal_comma` says that the file may come from a place that writes 2,5 and 1.000."""
    text = re.sub(r'^=?"(.*)"$', r"\1", cell).removeprefix("'").replace("−", "-")
    if sum(map(str.isdigit, text)) > MOST_DIGITS:
        raise ValueError(f"a number may have up to {MOST_DIGITS} digits.")
    if re.fullmatch(r"[+-]?[\d.,]+e[+-]?\d+", text, re.IGNORECASE):
        raise ValueError(f"the spreadsheet may have rounded this to {quoted(cell)}. {RETYPE}")
    if _DATE.fullmatch(text):
        raise ValueError(f"the spreadsheet has made this a date, {quoted(cell)}. {RETYPE}")
    if re.fullmatch(r"\d+:\d\d(?::[\d.]+)?(?: ?[ap]m)?", text, re.IGNORECASE):
        raise ValueError(f"the spreadsheet has made this a time, {quoted(cell)}. {RETYPE}")
    if text.endswith("%"):
        raise ValueError(f"{quoted(cell)} is a percentage. Write the plain number that you mean.")
    if re.fullmatch(r"[+-]?(?=[\d.,]{11})\d+[.,]\d{4,}[1-9]", text):
        raise ValueError(
            f"{quoted(cell)} looks rounded. Format the cell as text and write it like 1/3."
        )
    sign = -1 if text.startswith("-") else 1
    readings = _readings(re.sub(r"^[+-] ?", "", text), whole, decimal_comma)
    if not readings:
        wanted = "a whole number" if whole else "a number such as 42, -3, 2.5 or 1/3"
        raise ValueError(f"{quoted(cell)} is not {wanted}.")
    if len(readings) > 1:
        raise ValueError(
            f"in {quoted(cell)} the mark could be a decimal point or a thousands separator. "
            "Write it with no thousands separator, and not with exactly three decimals."
        )
    return sign * readings.pop()


def looks_cut_short(value: Fraction) -> bool:
    """A spreadsheet turns 12345678901234567 into 12345678901234500, and may save it so."""
    digits = str(abs(value.numerator))
    return KEPT_DIGITS - 3 < len(digits.rstrip("0")) <= KEPT_DIGITS < len(digits)


def _readings(text: str, whole: bool, decimal_comma: bool) -> set[Fraction]:
    if fraction := re.fullmatch(r"(\d+) ?/ ?(0*[1-9]\d*)", text):
        found = [Fraction(int(fraction[1]), int(fraction[2]))]
    else:
        by_point, by_comma = _decimal(text, ",", "."), _decimal(text, ".", ",")
        found = [value for value in (by_point, by_comma) if value is not None]
        if whole:  # 12,000 is twelve thousand everywhere, but 12.000 could be twelve
            settled = "," in text or (not decimal_comma and any(v.denominator > 1 for v in found))
        else:
            settled = not decimal_comma
        found = found[:1] if settled else found
    return {value for value in found if value.denominator == 1 or not whole}


def _decimal(text: str, thousands: str, point: str) -> Fraction | None:
    mark = rf"[{thousands}\s_'’]"
    grouped = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:{mark}\d\d)+{mark}\d{{3}}"
    found = re.fullmatch(rf"({grouped}|\d*)(?:[{point}](\d+))?", text)
    if not found or not text:
        return None
    decimals = found[2] or ""
    return Fraction(int(re.sub(mark, "", found[1]) + decimals), 10 ** len(decimals))
