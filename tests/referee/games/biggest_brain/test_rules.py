"""The rules that the scenarios leave out."""

from random import Random

import pytest
from attrs import evolve

from referee.api.posts import Role, Seat
from referee.games.biggest_brain import board
from referee.games.biggest_brain.model import Line
from tests.bench import Bench, brain


def started(items):
    bench = Bench(brain(items=items))
    if bench.view["status"] == "ready":
        bench.do("host: !start")
    return bench


def test_a_full_board_has_exactly_one_winner():
    random = Random(1)
    for _ in range(1000):
        red = set(random.sample(board.SPOTS, random.randrange(42)))
        paths = (
            board.winning_path(board.RED, red),
            board.winning_path(board.BLUE, {*board.SPOTS} - red),
        )
        assert sorted(map(bool, paths)) == [False, True]
        assert len(max(paths)) >= 5


def test_the_board_has_its_shape():
    rows = [
        [board.is_sideways(s) for s in board.SPOTS if board.POINTS[s][0] == r] for r in range(1, 10)
    ]
    assert rows == [[False] * 5, [True] * 4] * 4 + [[False] * 5]
    assert board.winning_path(board.RED, range(5)) == (0, 1, 2, 3, 4)
    assert board.winning_path(board.BLUE, range(0, 41, 9)) == (0, 9, 18, 27, 36)


def test_moves_at_one_instant_resolve_in_the_order_they_were_made():
    bench = Bench(brain())
    bench.do("bob: 5 A+B; ann: 5 D-A")
    assert bench.view["waiting"] == ["ann", "bob"]
    assert "matches, but the spot has been taken" in bench.do("60")
    assert bench.view["claimed"] == {"5": "bob"}


def test_a_win_drops_the_move_that_is_waiting():
    bench = Bench(brain())
    bench.do(
        "ann: 1 B-A; 60; ann: 2 A+E; 60; ann: 3 B+E; 60; ann: 4 D-B; 60; ann: 5 A+B; bob: 6 AxB"
    )
    assert "A×B" not in bench.do("600")
    assert (bench.view["winner"], bench.view["waiting"], bench.view["released"]) == (
        "ann",
        [],
        "ABCDEF",
    )


def test_the_room_sees_the_time_of_a_move_and_its_verdict():
    bench = Bench(brain(wait_time=45))
    assert bench.do("70; ann: 9 A+B") == "1:10 ann tries 9 = A+B. Verdict at 1:55."
    assert bench.do("45").startswith("1:55 ann, 9 = A+B does not match")


def test_two_vetoes_cover_two_moves():
    bench = Bench(brain(items="bob:veto+copy"))
    bench.refuses("bob: veto")
    bench.do("bob: copy veto; host: !start; bob: veto; bob: veto; ann: 1 A+B; 60")
    assert "Veto" in bench.refuses("ann: 6 AxB")
    assert "tries" in bench.do("ann: 1 A+B; 60; ann: 6 AxB")


def test_a_veto_lapses_when_no_forward_spot_is_open():
    bench = started("bob:veto+veto")
    forward = [spot for spot in board.SPOTS if not board.is_sideways(spot)]
    lines = tuple(Line(spot, Seat(n % 2)) for n, spot in enumerate(forward))[1:]
    bench.draft.match = evolve(bench.match, state=evolve(bench.match.state, lines=lines))
    assert "lapses" in bench.do("bob: veto; bob: 1 B-A; 60")
    assert "tries" in bench.do("ann: 6 AxB")
    bench.refuses("bob: veto")


def test_two_varied_spots():
    bench = started("ann:vary,bob:vary")
    assert "always makes a spot 492" in bench.refuses("ann: vary 7 to 500")
    bench.do("ann: vary 7")
    assert "has become 492" in bench.refuses("ann: 7 A+C")
    assert "492 already" in bench.refuses("bob: vary 492")
    bench.do("bob: vary 6")
    assert bench.view["board"][5:7] == ["492z", "492y"]
    assert "492y or 492z" in bench.refuses("ann: 492 T+E")
    bench.do("ann: 492y T+E; 60; bob: 492 T+E; 60")
    assert bench.view["claimed"] == {"492y": "ann", "492z": "bob"}


def test_a_named_view_can_still_be_copied_and_deleted():
    bench = Bench(brain(items="ann:copy+delete,bob:view"))
    bench.do("bob: view Q")
    bench.refuses("bob: view R")
    bench.do("ann: copy view; ann: delete view; ann: view S")
    said = bench.do("host: !start")
    assert "sierra" in said
    assert "quebec" not in said
    assert bench.view["items"] == {"ann": [], "bob": []}


@pytest.mark.parametrize(
    "line",
    [
        "ann: delete vary",
        "ann: delete my veto",
        "ann: delete ann's veto",
        "bob: copy ann's view",
        "ann: delete copy",
        "bob: copy delete",
        "bob: view Z",
        "ann: veto",
        "ann: vary 6",
    ],
)
def test_a_refused_use_keeps_the_item(line):
    assert "not accepted" in Bench(brain(rules="final")).refuses(line)


def test_in_chat_the_first_start_warns_of_items_about_to_be_lost():
    bench = Bench(brain(rules="final", chat=True))
    assert "ann's Delete, and bob's Copy." in bench.do("bob: view Q; host: !start")
    assert bench.view["status"] == "ready"
    bench.do("host: !start")
    assert bench.view["items"] == {"ann": ["vary"], "bob": ["veto"]}


def test_recap_gives_a_viewed_puzzle_to_its_owner_alone():
    bench = Bench(brain(rules="final"))
    bench.do("bob: view Q; host: !start")
    for asker in ("ann>", "host>", "cat:"):
        said = bench.do(f"{asker} !recap")
        assert ("delta" in said, "quebec" in said) == (True, False)
    bench.do("bob: !recap")
    assert {o.post.to for o in bench.draft.posts if "quebec" in bench.text(o.post)} == {Seat.SECOND}
    assert bench.last.to is Role.PUBLIC


def test_the_rules_card_has_the_hosts_conduct_and_a_sample():
    card = Bench(brain(rules="final", conduct="Pencil only.", wait_time=30)).do("ann: !rules")
    for fact in ("Pencil only.", "wait 30 s", "into 492", "A sample puzzle"):
        assert fact in card
    assert "calculator" not in card
