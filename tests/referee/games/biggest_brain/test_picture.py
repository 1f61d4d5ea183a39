from concurrent.futures import ThreadPoolExecutor
from functools import cache
from io import BytesIO

import pytest
from attrs import evolve
from PIL import Image, ImageChops

from referee.games.biggest_brain import picture
from referee.games.biggest_brain.board import BLUE, POINTS, RED, SPOTS, Position

EMPTY = Position(tuple(str(spot + 10) for spot in SPOTS), (None,) * len(SPOTS))
draw = cache(picture.draw)


def taken(seat, *spots):
    return evolve(EMPTY, owners=tuple(seat if spot in spots else None for spot in SPOTS))


def seen(position, names=("Ann", "Bob")):
    return Image.open(BytesIO(draw(position, names)))


def change(before, after):
    """The left, top, right and bottom of what differs in greyscale, in steps of the lattice."""
    grey = [seen(position).convert("L") for position in (before, after)]
    return [edge / grey[0].width * 12.1 - 1.05 for edge in ImageChops.difference(*grey).getbbox()]


def test_the_board_is_a_small_png():
    assert seen(EMPTY).format == "PNG"
    assert len(draw(EMPTY, ("Ann", "Bob"))) < 150_000


@pytest.mark.parametrize(
    ("seat", "spot", "level"), [(RED, 20, True), (BLUE, 20, False), (RED, 6, False)]
)
def test_a_line_runs_between_its_players_dots(seat, spot, level):
    left, top, right, bottom = change(EMPTY, taken(seat, spot))
    assert ((top + bottom) / 2, (left + right) / 2) == pytest.approx(POINTS[spot], abs=0.1)
    assert (right - left > 2, bottom - top > 2) == (level, not level)


def test_the_newest_line_is_marked_where_it_is():
    left, top, right, bottom = change(taken(RED, 20), evolve(taken(RED, 20), newest=20))
    assert ((top + bottom) / 2, (left + right) / 2) == pytest.approx(POINTS[20], abs=0.1)


def test_the_winning_path_is_lit_from_side_to_side():
    row = taken(RED, *range(5))
    left, _, right, _ = change(row, evolve(row, path=tuple(range(5))))
    assert left < 0 < 10 < right


def test_the_longest_label_stays_between_its_dots():
    labels = (*EMPTY.labels[:20], "-888888", *EMPTY.labels[21:])
    other = tuple(label.replace("-888888", "-000000") for label in labels)
    left, _, right, _ = change(evolve(EMPTY, labels=labels), evolve(EMPTY, labels=other))
    assert 4.25 < left < right < 5.75


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (("山田 Taro", "🎉"), ("Red", "Blue")),
        (("", "محمد"), ("Red", "Blue")),
        (("🎉 Ann\u200d\ufe0f", "\n𝓑𝓸𝓫\x00\ud800"), ("Ann", "Bob")),
        (("W" * 5000, "Bob"), ("W" * 40, "Bob")),
    ],
)
def test_an_awkward_name_is_shown_as_well_as_the_font_allows(typed, shown):
    assert draw(EMPTY, typed) == draw(EMPTY, shown)


@pytest.mark.parametrize("names", [("Nguyễn", "Blue"), ("Red", "Дмитрий")])
def test_a_name_in_a_script_that_the_font_has_is_kept(names):
    assert draw(EMPTY, names) != draw(EMPTY, ("Red", "Blue"))


def test_threads_draw_the_same_picture():
    with ThreadPoolExecutor(3) as pool:
        drawn = set(pool.map(picture.draw, [EMPTY] * 3, [("Ann", "Bob")] * 3))
    assert drawn == {draw(EMPTY, ("Ann", "Bob"))}
