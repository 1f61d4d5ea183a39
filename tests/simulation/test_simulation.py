import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.simulation import rights
from tests.simulation.bugs import BUGS
from tests.simulation.kills import kill
from tests.simulation.simulate import simulate

pytestmark = pytest.mark.timeout(300)
LIKELY = {
    "the_time_since_the_last_move_is_forgotten": 30,
    "a_running_clock_in_an_outage": 9,
    "a_button_has_no_occasion": 6,
    "a_host_who_plays_is_neutral_after_a_move": 4,
    "a_host_who_plays_is_neutral_under_a_new_account": 5,
    "anyone_takes_the_room_just_after_a_finish": 3,
    "sending_before_the_commit": 3,
}
"""Seeds to try first, since a search for them is slow."""


def command(*arguments, hash_seed="random"):
    return subprocess.run(
        [sys.executable, "-m", "tests.simulation", *arguments],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        capture_output=True,
        text=True,
    )


def test_the_promises_hold_and_a_seed_replays_exactly():
    whole = command("--matches", "40")
    assert (whole.returncode, whole.stderr) == (0, ""), whole.stdout
    for fault in ("crashes", "429s", "late messages", "repeated messages", "timers run out"):
        assert fault in whole.stdout
    for total in (
        "moves by the computer",
        "matches among hostile people",
        "presses that counted",
        "versions of cards",
    ):
        assert re.search(rf"[1-9]\d* {total}", whole.stdout)
    alone = command("--seed", "1", hash_seed="7")
    assert alone.stdout.split()[-1] == whole.stdout.split()[-1]


def failed_checks(seed, among_hostile_people):
    parties = {"calm": 0, "hostile": 3} if among_hostile_people else {"calm": 6, "hostile": 0}
    frailty = 1 if among_hostile_people else 10
    return {check for check, _ in simulate(seed, **parties, frailty=frailty).failures}


without_a_bug = cache(failed_checks)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(bug):
    check, plant = BUGS[bug]
    hostile = check in (one.__name__ for one in rights.CHECKS)
    with pytest.MonkeyPatch.context() as patch:
        plant(patch)
        seeds = dict.fromkeys((LIKELY.get(bug, 0), *range(100)))
        seed = next((seed for seed in seeds if check in failed_checks(seed, hostile)), None)
    assert seed is not None
    assert check not in without_a_bug(seed, hostile)


def test_real_servers_are_killed():
    totals, failures = kill(3)
    assert (totals["matches"], failures) == (4, [])
