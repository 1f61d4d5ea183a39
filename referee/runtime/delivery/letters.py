"""Measures letters, and splits what is too long."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from referee.api.posts import Block, Person, Picture, Shown, Table, plain
from referee.ports.channels import Letter, Limits, units

SEPARATOR = 1
"""The line break between letters that share a message."""


def picture_of(letter: Letter) -> Picture | None:
    return next((part for part in letter.parts if isinstance(part, Picture)), None)


def length(parts: Sequence[Shown]) -> int:
    return units("".join(plain(part) for part in parts if not isinstance(part, Picture)))


def split(letter: Letter, limits: Limits) -> list[Letter]:
    """Breaks come between lines where they can. A picture with too much text follows it alone."""
    picture = picture_of(letter)
    text = _without_picture(letter.parts)
    pieces: list[list[Shown]] = [[]]
    for atom in _atoms(text, limits.longest):
        if length([*pieces[-1], atom]) > limits.longest:
            pieces.append([])
        pieces[-1].append(atom)
    if picture:
        if length(pieces[-1]) > limits.caption:
            pieces.append([])
        pieces[-1].append(picture)
    # A line break between two long parts can be left on its own, and no platform takes that.
    pieces = [parts for parts in pieces if not all(map(_is_blank, parts))] or pieces
    return [
        evolve(letter, key=f"{letter.key}-{n}", parts=tuple(parts))
        for n, parts in enumerate(pieces)
    ]


def _is_blank(part: Shown) -> bool:
    return not isinstance(part, Picture) and not plain(part).strip()


def _without_picture(parts: Sequence[Shown]) -> list[Shown]:
    """The picture's line goes with it."""
    kept: list[Shown] = []
    for part in parts:
        if not isinstance(part, Picture):
            kept.append(part)
        elif kept[-1:] == ["\n"]:
            kept.pop()
    return kept[1:] if kept[:1] == ["\n"] else kept


def _atoms(parts: Sequence[Shown], longest: int) -> Iterator[Shown]:
    """Parts, each short enough for a message."""
    for part in parts:
        if length([part]) <= longest or isinstance(part, Person | Picture):
            yield part
        else:
            kind = Block if isinstance(part, Table) else type(part)
            yield from map(kind, _chunks(plain(part), longest // 2))  # a character is up to 2 units


def _chunks(text: str, size: int) -> Iterator[str]:
    while len(text) > size:
        cut = text.rfind("\n", 1, size) + 1 or text.rfind(" ", 1, size) + 1 or size
        yield text[:cut]
        text = text[cut:]
    yield text
