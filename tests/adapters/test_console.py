import json

import pytest

from tests.command import SIGN


def test_bad_lines_are_refused_or_ignored_and_play_goes_on(referee):
    bad = [
        b"ann: " + b"7" * 10_000_000,
        b"\xff" * 10_000_000,
        b"ann: " + b"7" * 5000,
        b"ann: " + b"7" * 3000,
        b"ann: 5" + b" " * 70_000 + b"is not my move",
        b"ann: \xff\xfe5",
        b"\x1b[2Jann: 5",
        b"\x1b]0;x\x07> !status",
        b"/wait -1",
        b"/wait nan",
        b"/wait 1e999",
        b"/jump",
        b"no speaker",
    ]
    done = referee.run(f"{SIGN} --json", b"\n".join([*bad, b"ann: 5\r", b"/state"]))
    *posts, state = map(json.loads, done.stdout.splitlines())
    assert [post["kind"] for post in posts[-5:]] == ["refused"] * 4 + ["prompt"]
    assert (done.returncode, state["phase"]) == (0, "y")
    assert "\x1b" not in done.stderr
    assert len(done.stderr.splitlines()) == 10


def test_channels_and_the_shape_of_a_post(referee):
    script = "ANN> !status\nhost> !status\ncat> !status\n/wait 1.5\nann: 5\nbob: 7"
    posts = referee.records(SIGN.replace("--first ann", "--first ann --players Ann,bob"), script)
    assert [p["channel"] for p in posts if p["kind"] == "status"] == ["@Ann", "host", "@cat"]
    assert posts[-2] == {
        "type": "post",
        "seq": 9,
        "at": 1.5,
        "channel": "public",
        "kind": "clue",
        "text": "Clue 1: 5 $ 7 = 12",
    }


def test_a_packs_text_cannot_drive_the_terminal(referee, tmp_path):
    (tmp_path / "p.csv").write_text("x,y,formula,rule\n1,2,X+Y,\x1b[31mred\u202e")
    play = f"play mystery-sign --first ann --pack {tmp_path / 'p.csv'} --set rounds=1"
    output = referee.run(play, "ann: 5\nbob: 5\nann: 3").stdout
    assert "The rule: �[31mred�\n" in output


def test_the_real_clock_fires_timers_by_itself(referee):
    with referee.live(f"{SIGN} --set number_time=0.01") as live:
        assert live.until(kind="overdue")["at"] == 0.01


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("play mistery-sign", "Did you mean 'mystery-sign'"),
        ("play mystery-sign --set round=3", "Did you mean 'rounds'"),
        ("play mystery-sign --players ann", "two different names"),
        ("play mystery-sign --players ann,ANN", "two different names"),
        ("play mystery-sign --players '\x1b[2Jann,bob'", r"'\x1b[2Jann' cannot be a name"),
        ("play mystery-sign --first cat", "ann or bob"),
        ("play mystery-sign --seed x", "--seed"),
        ("play mystery-sign --id ../m", "cannot be a match id"),
        ("play mystery-sign --pack nowhere.csv", "Cannot read nowhere.csv"),
        ("check mystery-sign signs.csv", "--set rounds=4"),
        ("resume m", "no match 'm'"),
    ],
)
def test_a_mistake_gets_a_plain_message_and_creates_nothing(referee, command, message):
    assert message in referee.refuses(command)
    assert not referee.db.exists()


def test_check_shows_the_answers(referee):
    done = referee.run("check mystery-sign signs.csv --set rounds=3")
    assert done.returncode == 0
    assert "6 $ 7 = 78" in done.stdout


def test_list_and_a_taken_id(referee):
    assert "No matches in" in referee.run("list").stdout
    referee.state(SIGN, "ann: !resign")
    assert "already a match" in referee.refuses(SIGN)
    assert "finished: bob won" in referee.run("list").stdout
    assert json.loads(referee.run("list --json").stdout)["id"] == "m"


def test_a_match_on_the_bundled_library_can_be_played_to_its_winner(referee):
    with referee.live("play mystery-sign --id m") as live:
        state = live.state()
        rounds = json.loads(referee.run("export m").stdout)["setups"][0]["secrets"]
        while state["status"] == "running":
            answer = rounds[state["round"] - 1]["answer"]
            guess = state["phase"] == "buzz"
            state = live.state(f"ann: {answer}" if guess else f"{state['asked'][0]}: 1")
    assert (state["winner"], state["scores"]) == ("ann", {"ann": 8, "bob": 0})


def test_the_biggest_brain_needs_no_other_argument(referee):
    state = referee.state("play biggest-brain", "/wait 1920")
    assert (len(set(state["board"])), len(state["released"])) == (41, 20)


def test_undo_after_a_resume_and_the_record_in_each_form(referee):
    referee.state(SIGN, "ann: 5\nbob: 7\n/wait 20\nann: 46\n/wait 9")
    state = referee.state("resume m", "host: !undo\nhost: !resume\n/wait 39")
    assert (state["phase"], state["clock"], state["scores"]["ann"]) == ("buzz", 68, 0)
    assert "  0:20 ann: 46" in referee.run("record m").stdout
    assert json.loads(referee.run("record m --json").stdout)["result"] == "Not finished"
    assert "Clue 1" in referee.run("record m --format html").stdout
