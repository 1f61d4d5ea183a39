"""The board as a picture, measured in steps of the lattice.

Colour is never the only cue. Red is round and plain, blue is square and pinstriped, a sideways
spot has pointed ends, two arrowheads mark the newest line, and all but the winning path fades.
"""

from typing import TypeAlias

from attrs import frozen

from referee import Canvas, Hotspot, Names, Seat
from referee.games.biggest_brain import board
from referee.games.biggest_brain.board import BLUE, RED, SIZE, Point, Position

XY: TypeAlias = tuple[float, float]
INK, PAPER, WHITE = Canvas.INK, Canvas.PAPER, "white"


@frozen
class _Look:
    colour: str
    faded: str
    tint: str
    roundness: float


_LOOKS = {
    RED: _Look("#d2483c", "#e2a097", "#ffe6e0", roundness=1),
    BLUE: _Look("#1f4e96", "#8fa6c8", "#c9dbf7", roundness=0.15),
}
_RIM, _YELLOW, _YELLOW_RIM, _GLOW = "#cdc7b8", "#ffdf70", "#c99a1a", "#ffc629"
_FADED_INK = "#474c59"
_MARGIN, _TOUCH = 1.05, 1.0
_LABEL_SIZE, _LABEL_ROOM = 0.54, 1.32
_NAME_SIZE, _NAME_ROOM = 0.48, 7.6


def draw(position: Position, names: Names) -> bytes:
    canvas = Canvas((SIZE, SIZE), unit=72, margin=_MARGIN)
    for seat in Seat:
        name = canvas.fitted(names[seat], _NAME_SIZE, _NAME_ROOM)
        _sides(canvas, seat, name or board.COLOURS[seat])
        for dot in {dot for spot in board.SPOTS for dot in _ends(spot, seat)}:
            _bar(canvas, seat, dot, dot, 0.17, _LOOKS[seat].colour)
    labels = [label.replace("-", "−") for label in position.labels]
    room = min(_LABEL_ROOM, max(0.7, *(canvas.measure(label, _LABEL_SIZE) for label in labels)))
    for spot in board.SPOTS:
        if position.owners[spot] is None:
            _open_spot(canvas, spot, labels[spot], room)
    lines = {spot: seat for spot, seat in enumerate(position.owners) if seat is not None}
    for spot, seat in lines.items():
        if spot not in position.path:
            _line(canvas, spot, seat, labels[spot], faded=bool(position.path))
    for spot in position.path:
        _bar(canvas, lines[spot], *_ends(spot, lines[spot]), 0.36, _GLOW)
    for spot in position.path:
        _line(canvas, spot, lines[spot], labels[spot], faded=False)
    if position.newest in lines:
        _pointers(canvas, position.newest, lines[position.newest])
    return canvas.png()


def hotspots(position: Position) -> list[Hotspot]:
    side = SIZE + 2 * _MARGIN

    def at(spot: int, label: str) -> Hotspot:
        left, top = ((n + _MARGIN - _TOUCH / 2) / side for n in _xy(board.POINTS[spot]))
        name = f"Spot {label}{', sideways' * board.is_sideways(spot)}"
        return Hotspot(name, f"{label} = ", (left, top, _TOUCH / side, _TOUCH / side))

    return [at(n, label) for n, label in enumerate(position.labels) if position.owners[n] is None]


def _sides(canvas: Canvas, seat: Seat, name: str) -> None:
    look = _LOOKS[seat]
    for middle, turn in (-0.5, 90), (SIZE + 0.5, -90):
        points = [(middle, along) for along in (0.9, SIZE / 2, SIZE - 0.9)]
        start, centre, end = points if seat is RED else map(_xy, points)
        _bar(canvas, seat, start, end, 0.39, look.colour)
        canvas.write(centre, name, _NAME_SIZE, WHITE, turn if seat is RED else 0)


def _open_spot(canvas: Canvas, spot: int, label: str, room: float) -> None:
    x, y = _xy(board.POINTS[spot])
    if board.is_sideways(spot):
        for inset, colour in (0, _YELLOW_RIM), (0.03, _YELLOW):
            tip, shoulder, height = min(0.8, room / 2 + 0.24) - inset, room / 2, 0.37 - inset
            half = (shoulder, -height), (tip, 0), (shoulder, height)
            corners = [(x + side * dx, y + side * dy) for side in (1, -1) for dx, dy in half]
            canvas.polygon(corners, colour)
    else:
        for inset, colour in (0, _RIM), (0.03, WHITE):
            stretch = min(0.37, room / 2 - 0.23)
            canvas.box((x - stretch, y), (x + stretch, y), 0.37 - inset, colour, 0.16 - inset)
    size = min(_LABEL_SIZE, room / canvas.measure(label, 1))
    canvas.write((x, y), label, size, INK)


def _line(canvas: Canvas, spot: int, seat: Seat, label: str, faded: bool) -> None:
    look = _LOOKS[seat]
    colour = look.faded if faded else look.colour
    start, end = _ends(spot, seat)
    _bar(canvas, seat, start, end, 0.26, colour)
    if seat is BLUE:
        _bar(canvas, seat, start, end, 0.215, look.tint)
        _bar(canvas, seat, start, end, 0.185, colour)
    for dot in start, end:
        _bar(canvas, seat, dot, dot, 0.26, colour)
        _bar(canvas, seat, dot, dot, 0.11, PAPER)
    turn = 90 if start[0] == end[0] else 0
    canvas.write(_xy(board.POINTS[spot]), label, 0.37, _FADED_INK if faded else look.tint, turn)


def _pointers(canvas: Canvas, spot: int, seat: Seat) -> None:
    x, y = _xy(board.POINTS[spot])
    start, end = _ends(spot, seat)
    for side in -1, 1:
        arrowhead = [(0.3 * side, 0.0), (0.68 * side, -0.27), (0.68 * side, 0.27)]
        offsets = arrowhead if start[0] == end[0] else map(_xy, arrowhead)
        canvas.polygon([(x + dx, y + dy) for dx, dy in offsets], INK)


def _bar(canvas: Canvas, seat: Seat, start: XY, end: XY, reach: float, colour: str) -> None:
    canvas.box(start, end, reach, colour, reach * _LOOKS[seat].roundness)


def _ends(spot: int, seat: Seat) -> tuple[XY, XY]:
    start, end = board.ends(spot, seat)
    return _xy(start), _xy(end)


def _xy(point: Point | XY) -> XY:
    return point[1], point[0]
