import subprocess
import sys

import pytest
from attrs import evolve

from referee.games.biggest_brain.board import BLUE, RED, SPOTS, Position
from referee.games.biggest_brain.diagram import INKS, alt, text

EMPTY = Position(tuple(str(spot + 1) for spot in SPOTS), (None,) * len(SPOTS))
OWNERS = dict.fromkeys([0, 1, 2, 3, 4, 5, 18], RED) | dict.fromkeys([7, 20], BLUE)
PLAYED = evolve(EMPTY, owners=tuple(map(OWNERS.get, SPOTS)), newest=4, path=(0, 1, 2, 3, 4))
LONG = tuple(str(-999_999 + spot) for spot in SPOTS)


def test_a_won_board():
    assert text(PLAYED).splitlines() == [
        "    □       □       □       □       □",
        "●███████●███████●███████●███████●██>█<██●",
        "    □   ┃   □  [7]  □═══════□  [9]  □",
        "●  10   ●  11   ●  12   ●  13   ●  14   ●",
        "    □ [15]  □ [16]  □ [17]  □ [18]  □",
        "●━━━━━━━●  20   ●   ║   ●  22   ●  23   ●",
        "    □ [24]  □ [25]  □ [26]  □ [27]  □",
        "●  28   ●  29   ●  30   ●  31   ●  32   ●",
        "    □ [33]  □ [34]  □ [35]  □ [36]  □",
        "●  37   ●  38   ●  39   ●  40   ●  41   ●",
        "    □       □       □       □       □",
        "",
        "● Red: left-right  □ Blue: top-bottom",
        "[ ] sideways  > < newest  █ winning path",
    ]


def test_the_longest_labels_fit_a_terminal():
    drawn = text(evolve(EMPTY, labels=LONG))
    assert max(map(len, drawn.splitlines())) <= 80
    assert [word.strip("[]") for word in drawn.split() if "-9" in word] == list(LONG)


@pytest.mark.parametrize("seat", [RED, BLUE])
def test_a_players_lines_use_only_their_own_ink(seat):
    full = text(evolve(EMPTY, owners=(seat,) * len(SPOTS), path=(0,)))
    assert set(full) - set(text(EMPTY)) - set("winning path") == set(INKS[seat][1:])
    assert not set(INKS[seat]) & set(INKS[seat.other])


def test_the_alt_text_says_what_is_open_sideways_and_held():
    assert "Red has won. Newest line: 5." in alt(PLAYED)
    assert "Row 2, sideways: 6 (Red), 7, 8 (Blue), 9. Row 3: 10, 11, 12, 13, 14." in alt(PLAYED)


def test_the_longest_alt_text_is_short_enough():
    assert len(alt(Position(LONG, (BLUE,) * len(SPOTS), 0, (0,)))) < 900


def test_a_terminal_does_not_wait_for_pillow():
    code = "import sys, referee.games.biggest_brain.diagram; sys.exit('PIL' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
