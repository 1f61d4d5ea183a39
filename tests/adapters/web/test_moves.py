"""A move counts once, goes to the right chat, and is timed whether or not a page is open."""

import json
import re

import pytest

from adapters.web import saying
from referee.ports.store import StoreError
from tests.pages import PUZZLES, SIGNS, words

SIGN = "first=1 guard=0 rounds=1"


def test_a_move_that_is_sent_again_from_any_tab_counts_once(site):
    host, ann, bob, _ = site.match(settings=SIGN)
    host.press("Start")
    ann.sees("give X").say("5", "give Y for 5", name="12345678")
    for page in ann, site.open(ann.link):
        page.say("5", name="12345678")
    bob.sees("give Y").say("1", "Clue 1", name="12345678")
    assert sum('"text":"5"' in entry.event for entry in site.stored().journal) == 1
    assert ann.sees("Clue 1").log.count("Ann 5") == 1


def test_a_button_that_two_tabs_press_counts_once(site):
    host, ann, *_ = site.match("twelve-janggi", "first=1")
    host.press("Start")
    data = ann.until(lambda: next(iter(ann.reaches("running").buttons.values()), None))
    for page in ann, site.open(ann.link):
        page.say(data, act="press")
    host.say("!pause").reaches("paused")
    assert sum('"type":"Move"' in entry.event for entry in site.stored().journal) == 1


def test_a_move_that_cannot_be_stored_is_not_acknowledged(site, store, monkeypatch, caplog):
    def full(*arguments):
        raise StoreError("The disk is full.")

    host, ann, *_ = site.match(settings=SIGN)
    host.press("Start")
    ann.sees("give X")
    with monkeypatch.context() as patch:
        patch.setattr(store.web, "add", full)
        ann.socket.send(json.dumps({"id": "12345678", "act": "say", "text": "5"}))
        ann.farewell()
    assert not ann.answers
    caplog.clear()
    site.open(ann.link).say("5", "give Y for 5", name="12345678")


def test_a_message_that_meets_a_fault_blocks_no_other(site, monkeypatch, caplog):
    _, ann, *_ = site.match()
    with monkeypatch.context() as patch:
        patch.setattr(saying, "is_private", None)
        assert "an error of my own" in ann.send("hello")["refusal"]
    caplog.clear()
    ann.say("again", "again")


def test_a_move_from_a_phone_that_slept_through_a_prompt_is_not_taken_for_the_new_one(site):
    host, ann, *_ = site.match("twelve-janggi", "first=1")
    host.press("Start")
    ann.reaches("running").say("b2 b3", "before your turn was shown", seen=1)
    ann.say("b2 b3").until(lambda: "Bob" in ann["timers"])


def test_closing_the_page_does_not_stop_the_clock(site):
    host, ann, bob, watch = site.match("black-and-white", "first=1 turn_time=1 reserve=0 grace=0")
    for page in ann, bob:
        page.socket.close()
    host.press("Start")
    watch.sees("Bob wins the match")


@pytest.mark.parametrize("text", ["7", "play 7", "seven", "7?", "77", "plya 7", "!status", "!7"])
def test_what_may_be_a_secret_move_never_reaches_the_room(site, text):
    host, ann, _, watch = site.match("black-and-white", "first=1")
    host.press("Start")
    ann.reaches("running").say(text, f"Ann, in private {text}")
    ann.say("good luck", aloud=True)
    assert not re.search(rf"Ann\S* {re.escape(text)}", watch.sees("Ann good luck").log)


def test_a_secret_move_stays_secret_when_it_comes_again_or_late(site):
    host, ann, _, watch = site.match("black-and-white", "first=1")
    host.press("Start")
    ann.reaches("running").say("seven", name="12345678")
    host.say("!abort")
    ann.reaches("finished").say("seven", name="12345678").say("eight", aloud=False).say("bye")
    assert not re.search("seven|eight", watch.sees("Ann bye").log)


def test_a_note_or_a_fix_that_is_badly_written_does_not_reach_the_room(site):
    host, ann, bob, _ = site.match("biggest-brain", pack=PUZZLES)
    host.press("Start").say("/fix B answer 7707", "Hal, in private !fix B")
    host.say("\uff0ffix C answer 7707", "Hal, in private !fix C")
    for start in "fix", "Fix:", "/fix:", "!fix:", " /fix", "\uff46\uff49\uff58":
        assert "start it with !fix" in words(host.send(f"{start} B answer 7708")["refusal"])
    for text in (
        "A 7701, B 7702",
        "b is 7702",
        "C: 7703?",
        "note D = -7704",
        "A7705",
        "a 7706 maybe",
        *(f"C{gap}7709" for gap in ("  ", "\xa0", ") ", ". ", " -> ", " ~", ", ", "'s ")),
        "**C** 7709",
        "!C = 7709",
        "\uff23 \uff17709",
    ):
        assert "For a note, write it as in" in ann.reaches("running").send(text)["refusal"]
    ann.say("A good puzzle")
    assert not re.search(r"\b770\d\b", bob.sees("A good puzzle").log)


@pytest.mark.parametrize("text", ["!season knockout gyul-hap", "!puzzles", "!rooms"])
def test_a_command_that_needs_channels_says_so(site, text):
    host, *_ = site.match("biggest-brain", pack=PUZZLES)
    assert "needs the channels of" in host.send(text)["refusal"]


def test_a_puzzle_that_is_viewed_early_has_its_key(site):
    host, ann, *_ = site.match("biggest-brain", "items=1:view", PUZZLES)
    ann.say("view Q", "View")
    host.press("Start")
    assert ann.until(lambda: ann["keys"]).startswith("ABCDQ +")


def test_a_note_is_shown_to_its_owner_on_every_page_and_is_in_no_chat(site):
    host, ann, bob, _ = site.match("biggest-brain", pack=PUZZLES)
    host.press("Start")
    ann.reaches("running").say("A = 8217")
    for page in ann, site.open(ann.link):
        page.until(lambda: "A 8217" in page["tabs"])  # noqa: B023
    ann.say("done")
    assert not any("8217" in page.sees("done").log + page["tabs"] for page in (host, bob))
    assert not any("= 8217" in entry.event for entry in site.stored().journal)


def test_at_the_finish_there_is_a_record_and_a_rematch_on_the_same_links(site):
    host, ann, bob, watch = site.match(settings=SIGN, pack=SIGNS)
    host.press("Start")
    ann.reaches("running").say("!resign")

    def files():
        return re.findall(r'href="(files/\w+)"', watch.regions.get("buttons", ""))

    (record,) = watch.until(files)
    assert "Bob wins" in (page := words(watch.fetch(record).text))
    assert "add the two" not in page
    host.reaches("finished").press("Reveal")
    watch.until(lambda: len(files()) == 2)
    assert watch.fetch(files()[1]).json()
    bob.reaches("finished").press("Rematch")
    for each in host, ann, watch:
        each.reaches("ready")
    assert any("Bob wins the match!</bdi>" in frame for frame in watch.frames)
    host.say("!set pack=signs", "Set: ").say("!matches", "Bob won")
    old = re.findall(r"(\w{8}) \d+ \w+ \d{4},", host.log)[-1]
    host.say(f"!record {old}", f"{old}.html")


def test_a_players_rematch_tells_the_host_how_to_reach_the_last_match(site):
    host, ann, *_ = site.match(settings=SIGN)
    host.press("Start")
    ann.reaches("running").say("/resign").reaches("finished").press("Rematch")
    undo = re.search(r"!undo \w{8}", host.sees("the host can still say").reaches("ready").log)[0]
    host.say(undo).reaches("paused")
