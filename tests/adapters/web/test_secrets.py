"""Two matches that differ only in their secrets send the same bytes to whoever may not know them.

A page may skip a state that passes quickly, so the clock is virtual and each step waits for every
page. Every version of every region, every line and every picture that a page was sent is compared.
"""

import json
import re

import pytest

from referee.ports.scheduler import VirtualClock
from tests.pages import PUZZLES, SIGNS, puzzles, visiting

OTHER_SIGNS = b"""x,y,formula,rule,hint 1,hint 2,min,max,examples
12,34,X*Y+1,one more than the product,it ends one past,look at the last digit,,,1 2; 10 3
""" + SIGNS[1].split(b"\n", 2)[2]
OTHER_PUZZLES = puzzles(("bravo,3", "bravo,300"), ("puzzle tango,492", "something else,9"))
VARYING = {
    r"\b[0-9a-f]{64}\b|(?<=data-press=.)\w+": "HASH",
    r"http://127[^#]*#\w+": "LINK",
    r"<svg.*?</svg>": "THE LINK'S CODE",
}


def sent_to(page):
    regions, lines = {}, []
    for frame in map(json.loads, page.frames):
        assert frame.keys() in ({"done"}, {"regions", "lines", "edition", "now", "held"})
        lines += [line for _, line in frame.get("lines", ())]
        for name, markup in frame.get("regions", {}).items():
            regions.setdefault(name, []).append(str(markup))
    plain = {name: [*dict.fromkeys(map(_plain, all_))] for name, all_ in regions.items()}
    return plain, sorted(map(_plain, lines)), page.pictures  # Two chats are posted to at once.


def _plain(markup):
    for pattern, name in VARYING.items():
        markup = re.sub(pattern, name, markup)
    return markup


def play(site, game, settings, pack, script):
    host, ann, bob, watch = site.match(game, settings, pack)
    pages = {"host": host, "ann": ann, "bob": bob, "watch": watch}
    for page in pages.values():
        page.sees("against Bob").pictures = {}
    for step, (who, text, then) in enumerate([("host", "!start", "Fingerprint"), *script]):
        if who == "clock":
            site.call(site.runner.clock.advance, text)
            host.sees(then)
        else:
            pages[who].say(text, then)
        site.call(site.runner.settle)
        host.say(f"step {step}.")
        for page in pages.values():
            shown = str((page.sees(f"step {step}.").regions, page.lines))
            page.pictures[step] = {page.fetch(a).content for a in re.findall(r"files/\w+", shown)}
    return {who: sent_to(page) for who, page in pages.items()}


CASES = {
    # 1 ? 7 is 8 under both operations, and 999 is wrong under both.
    "mystery-sign": (
        "first=1 guard=0 rounds=1",
        [
            (pack, [("host", "!status", "Only you"), ("ann", "1", "give Y"), ("bob", "7", "Clue 1"),
                    ("ann", "999", "sits out"), ("ann", "!status", "Only you")])
            for pack in (SIGNS, ("signs.csv", OTHER_SIGNS))
        ],
        {"host"},
    ),
    # Ann alone is told what Bob's A + B comes to, and she keeps another note.
    "biggest-brain": (
        "wait_time=2",
        [
            (pack, [("host", "!status", "Only you"), ("bob", "1 = A+B", "tries"),
                    ("clock", 2000, "does not match"), ("ann", f"B = {note}", "")])
            for pack, note in ((PUZZLES, 1), (OTHER_PUZZLES, 2))
        ],
        {"host", "ann"},
    ),
    "black-and-white": (
        "first=1",
        [
            (None, [("ann", tile, "played black"), ("bob", "1", "Round 2"),
                    ("host", "!status", "Only you")])
            for tile in "26"
        ],
        {"host", "ann"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("game", CASES)
def test_only_those_who_may_know_a_secret_are_sent_anything_that_depends_on_it(store, game):
    settings, pair, may_know = CASES[game]
    with visiting(store, VirtualClock()) as site:
        one, other = (play(site, game, settings, *each) for each in pair)
    for who in one:
        if who in may_know:
            assert one[who] != other[who], who
        else:
            assert one[who] == other[who], who
