"""What the record's page shares with the live pages: posts as HTML, in which text stays text."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from referee.api.posts import Block, Picture, Shown, Table

_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
"""Controls, direction marks and halves of characters. A mark in a name could reverse a score."""


def environment(*packages: str) -> Environment:
    """It finds templates in these packages, and in this one."""
    made = Environment(
        loader=ChoiceLoader([PackageLoader(name, "") for name in (*packages, __package__)]),
        auto_reload=False,
        autoescape=True,
        finalize=_spelled_out,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(
        form=lambda part: type(part).__name__, numeric=_numeric, paragraphs=_paragraphs
    )
    return made


def read(name: str, package: str = __package__) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


def _spelled_out(value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return _UNSEEN.sub(lambda found: f"[U+{ord(found[0]):04X}]", value)


def _numeric(table: Table) -> list[bool]:
    return [
        not any(character.isalpha() for cell in cells for character in cell)
        for _, *cells in zip(table.header, *table.rows, strict=True)
    ]


def _paragraphs(parts: Sequence[Shown]) -> Iterator[Table | Block | Picture | list[Shown]]:
    """Parts that stand alone, and the runs of text between them."""
    run: list[Shown] = []
    for part in parts:
        if isinstance(part, Table | Block | Picture):
            yield from (run, part) if run else (part,)
            run = []
        elif run or part != "\n":
            run.append(part)
    if run:
        yield run
