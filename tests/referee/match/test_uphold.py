import json

import pytest

from referee.record import proof
from tests.bench import Bench, brain, sign
from tests.referee.record.test_proof import revealed

CLUE, FIX = "ann: 5; bob: 7", "host> !fix round 1 answer 408"


def scores(bench):
    return list(bench.view["scores"].values())


def test_the_rightful_player_scores_and_the_record_verifies():
    bench = Bench(sign())
    assert "!uphold" in bench.do(f"{CLUE}; ann: 408; bob: 1; {FIX}")
    assert "Round 1: ann was first to be right, with 408" in bench.do("host: !uphold")
    assert (scores(bench), bench.view["round"]) == ([1, 0], 2)
    assert "No fix has changed" in bench.refuses("host: !uphold")
    bench.do("bob: !resign")
    document, *values = revealed(bench)
    transcript, audit = proof.verify(json.dumps(document).encode(), *values)
    assert [s.said.text for s in transcript.scenes if s.intervention and s.said] == ["!uphold"]
    assert audit.doubts == []


@pytest.mark.parametrize("steal", [f"bob: 46; {FIX}", f"{FIX}; bob: 408"])
def test_a_point_that_was_taken_meanwhile_comes_back_and_later_play_stays(steal):
    bench = Bench(sign())
    bench.do(f"{CLUE}; ann: 408; bob: 1; bob: 2; {steal}; bob: 3; ann: 4")
    assert scores(bench) == [0, 1]
    bench.do("host: !uphold")
    assert (scores(bench), bench.view["round"], len(bench.view["clues"])) == ([1, 0], 2, 1)
    bench.do("host: !skip")
    assert scores(bench) == [1, 0]
    bench.do("host: !undo; host: !undo")
    assert scores(bench) == [0, 1]
    bench.do("host: !uphold")
    assert scores(bench) == [1, 0]


def test_penalties_are_given_back_and_a_point_for_the_wrong_key_is_taken():
    bench = Bench(sign(penalty=1, sit_out="no", early_end="no"))
    bench.do(f"{CLUE}; ann: 408; bob: 9; {FIX}; host: !uphold")
    assert scores(bench) == [1, 0]
    assert "no guess was right" in bench.do("host> !fix round 1 answer 1; host: !uphold")
    assert scores(bench) == [-1, -1]


def test_a_voided_round_stays_void_and_the_last_round_ends_the_match():
    bench = Bench(sign(rounds=1))
    bench.do(f"{CLUE}; ann: 408; host: !skip; {FIX}")
    assert "No fix has changed" in bench.refuses("host: !uphold")
    bench.do(f"{CLUE}; bob: 9; host> !fix answer 9; host: !uphold")
    assert bench.view["winner"] == "bob"


def test_a_spot_goes_to_the_first_try_that_matches():
    bench = Bench(brain())
    bench.do("ann: 6 A+B; bob: 5 D-A; 60; bob: 6 AxB; 60; ann: 12 C+D; 60")
    assert bench.view["claimed"] == {"5": "bob", "6": "bob", "12": "ann"}
    said = bench.do("host> !fix A answer 3; host: !uphold")
    assert ("Spot 5 is open again" in said, "Spot 6 goes to ann" in said) == (True, True)
    assert bench.view["claimed"] == {"6": "ann", "12": "ann"}
    assert "No fix has changed" in bench.refuses("host: !uphold")
    bench.do("bob: !resign")
    document, *values = revealed(bench)
    assert proof.verify(json.dumps(document).encode(), *values)[0].result == "ann won"
