"""History outlives the code: every phrase is reworded, and commands, posts and more are added."""

import json
import os
import re

import pytest

from tests import released
from tests.command import SIGN, Referee
from tests.history import future
from tests.released import DATA, EXPECTED, REVEALED

BRAIN = "play biggest-brain --pack puzzles.csv --board board.csv --id m"
NOISE = "ann: !forfeit\nbob: !help\nbob: I make it 46 🎉\nann: !log\n"
TODAY = {
    "sign": (SIGN, f"ann: 5\nbob: 7\n{NOISE}host> !fix rule Add\nann: 46\n{NOISE}", "bob: !resign"),
    "brain": (BRAIN, f"ann: 5 A+B\n/wait 60\n{NOISE}", "host: !winner draw"),
    "jumble": ("play jumble-sale --id m", f"ann> 3\nbob> 1\n{NOISE}", "/wait 999"),
}


@pytest.fixture(scope="session")
def later_source(tmp_path_factory):
    future.build(folder := tmp_path_factory.mktemp("future"))
    return folder


@pytest.fixture
def today(referee, example_package):
    referee.env["PYTHONPATH"] = str(example_package)
    return referee


@pytest.fixture
def later(referee, later_source, example_package):
    """The same database, under the altered code."""
    later = Referee(referee.db, popen=referee.popen)
    later.env["PYTHONPATH"] = os.pathsep.join(map(str, (later_source, example_package)))
    return later


def verify(referee, path, *values):
    done = referee.run(f"verify {path} {' '.join(values)}")
    assert (done.returncode, "\nConfirmed" in done.stdout) == (0, True), done.stderr
    return done.stdout


def test_the_code_really_has_changed(today, later):
    script = "bob: !help\nann: make mine 5\nann: !forfeit\n/state"
    *old, before = today.records(SIGN, script)
    *new, after = later.records(f"{SIGN}2", script)
    assert not {post["text"] for post in old} & {post["text"] for post in new}
    assert [(s["phase"], s["winner"]) for s in (before, after)] == [("x", None), ("y", "bob")]
    assert "!forfeit" in next(post["text"] for post in new if post["kind"] == "help")


@pytest.mark.parametrize("match_id", REVEALED)
def test_a_record_of_the_release_verifies_and_names_the_same_winner(later, match_id):
    given, *values = released.record(match_id)
    verdict = verify(later, DATA / f"records/{match_id}.json", *values)
    assert verdict.splitlines()[0].endswith(f": {given['result']}.")
    assert "Today the referee would say" in verdict
    assert "does NOT cover the words" in verdict.splitlines()[-1]

    released.database(later.db)
    again = json.loads(later.run(f"record {match_id} --json").stdout)
    assert (again["result"], again["fingerprint"], again["head"]) == (given["result"], *values)
    listed = [step["entry"] for step in again["steps"] if step["intervention"]]
    assert listed == EXPECTED[match_id]["interventions"]


@pytest.mark.parametrize("match_id", [key for key in EXPECTED if "goes_on" in EXPECTED[key]])
def test_a_match_of_the_release_is_undone_fixed_and_played_on(later, match_id):
    released.database(later.db)
    goes_on = EXPECTED[match_id]["goes_on"]
    printed = later.records(f"resume {match_id}", goes_on["script"])
    states = [line for line in printed if line["type"] == "state"]
    assert states == [state | {"mood": "calm"} for state in goes_on["states"]]


@pytest.mark.parametrize("game", TODAY)
def test_a_record_of_today_verifies_and_keeps_its_words(today, later, game, tmp_path):
    command, script, ending = TODAY[game]
    posts = today.records(command, f"{script}{ending}\nhost: !reveal")
    values = [
        re.search("[0-9a-f]{64}", p["text"])[0]
        for p in posts
        if p["kind"] in ("fingerprint", "head")
    ]
    (path := tmp_path / "record.json").write_text(today.run("record m --json").stdout)
    verdict = verify(later, path, *values)
    assert verdict.splitlines()[0] == verify(today, path, *values).splitlines()[0]
    assert "typed '!forfeit', read as an unknown command" in verdict
    assert "would say" not in verdict
    assert "CHECK" not in verdict

    given, again = json.loads(path.read_text()), json.loads(later.run("record m --json").stdout)
    for step in again["steps"]:
        del step["state"]["mood"]
    assert again == given
    room = [post["text"] for post in posts if post["channel"] in ("public", "puzzles")]
    assert [post["text"] for step in again["steps"] for post in step["posts"]] == room[:-1]


@pytest.mark.parametrize("game", TODAY)
def test_a_match_of_today_is_undone_alike(today, later, game, tmp_path):
    command, script, _ = TODAY[game]
    before = today.state(command, script)
    today.run(f"backup {tmp_path}/twin.db")
    undone = today.state(f"resume m --db {tmp_path}/twin.db", "host: !undo")
    assert (undone["status"], before["status"]) == ("paused", "running")
    assert later.state("resume m", "host: !undo") == undone | {"mood": "calm"}
