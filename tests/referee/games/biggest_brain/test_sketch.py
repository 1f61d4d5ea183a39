import subprocess
import sys
from io import BytesIO

import pytest
from PIL import Image

from referee.games.biggest_brain.sketch import Kind, Sketch, draw


def test_a_sketch_is_a_short_string_that_reads_back():
    sketch = Sketch(4, 3)
    sketch.polygon((0, 0), (1, 0), (1, 1))
    sketch.line((0, 0), (4, 0), kind=Kind.WALL)
    sketch.circle((1, 1.5), 0.4)
    sketch.label((1, 1.5), "x = 7", 0.5)
    assert str(sketch) == "4 3;tile 0 0 1 0 1 1;wall 0 0 4 0;circle 1 1.5 0.4;label 1 1.5 0.5=x = 7"
    assert Sketch.read(str(sketch)) == sketch


@pytest.mark.parametrize("kind", Kind)
def test_every_kind_of_shape_is_drawn_where_it_is_put(kind):
    place = "3 1 0.5=8" if kind in (Kind.CIRCLE, Kind.LABEL) else "2.5 0.5 3.5 0.5 3 1.5"
    image = Image.open(BytesIO(draw(f"4 2;{kind} {place}")))
    assert (image.format, image.size) == ("PNG", (720, 407))
    assert len(image.crop((0, 0, 360, 407)).getcolors()) == 1
    assert len(image.getcolors(10_000)) > 2, "smooth edges need more than two colours"


@pytest.mark.parametrize(
    "written",
    [
        "",
        "4",
        "4 0",
        "4 100000",
        "4 4;",
        "4 4;blob 1 1 2 2",
        "4 4;line 1 1",
        "4 4;line 1 1 2 2 1",
        "4 4;line 1 1 2 x",
        "4 4;line 1 1 2 nan",
        "4 4;line 1 1 2 1e99",
        "4 4;line -1 1 2 2",
        "4 4;line" + " 1 1" * 9,
        "4 4;circle 1 1",
        "4 4;circle 1 1 nan",
        "4 4;label 1 1 900=8",
        "4 4;label 1 1 0.5=123456789",
        "4 4;label 1 1 0.5=山",
        "4 4;label 1 1 0.5=a\nb",
        pytest.param("4 4" + ";line 1 1 2 2" * 201, id="too many shapes"),
        pytest.param("4 4" + " " * 10_000, id="too long"),
    ],
)
def test_a_damaged_sketch_is_refused(written):
    with pytest.raises(ValueError, match=r"\w"):
        draw(written)


def test_making_a_picture_puzzle_does_not_load_pillow():
    code = (
        "import random, sys; from referee.games.biggest_brain.puzzles.pictures import FAMILIES;"
        "[family(random.Random(0)) for family in FAMILIES]; sys.exit('PIL' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
