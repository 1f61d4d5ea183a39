"""The web beside a chat platform: a real `referee serve`, and the stand-in for Telegram."""

import re
from contextlib import contextmanager

import pytest

from tests.adapters.test_serve import Room, answer, serving, stored
from tests.fakes.telegram import FakeTelegram
from tests.pages import CODE, Visitor


@pytest.fixture
def telegram():
    with FakeTelegram() as fake:
        yield fake
        assert fake.violations == []


@contextmanager
def beside(referee, telegram):
    referee.env["REFEREE_WEB"] = "0"
    with serving(referee, telegram), Visitor() as visitor:
        yield visitor


def link_in(post):
    return re.search(r"http://\S+", post.text)[0]


def test_from_telegram_to_the_web_and_back_in_mid_round(referee, telegram):
    first, last = Room(telegram), Room(telegram, ("H", "A", "B"))
    with beside(referee, telegram) as web:
        first.new("mystery-sign", "rounds=1 first=1 guard=0")
        first.say(first.host, "!start", "give X")
        watch = web.open(link_in(first.say(first.bob, "!watch", "can watch")))
        first.say(first.ann, "5", "give Y")
        assert watch.sees("give Y for 5").facts["role"] == "spectator"

        web.base = link_in(first.say(first.host, "!move", "in a browser"))
        ann, host, bob = (web.claim(first.code(who)) for who in (first.ann, first.host, first.bob))
        assert "does nothing" in web.post("claim", {"code": first.code(first.ann)}).text
        host.press("Resume")
        bob.reaches("running").say("1", "Clue 1")
        telegram.wait_for(first.address, "has moved")

        host.say("!watch new", "can watch")
        watch.farewell()
        assert not re.search(CODE, "".join(watch.frames))
        watch = web.open(re.findall(r"http\S+", host.log)[-1])

        host.say("!move")
        last.arrive([re.findall(CODE, p.sees("ithin 30 min").log)[-1] for p in (host, ann, bob)])
        last.say(last.host, "!resume", "running again")
        last.say(last.bob, str(answer(referee)), "B wins the match!")
        ann.sees("has moved")
        assert not re.search(CODE, watch.sees("has moved").log)
    assert [(clue.x, clue.y) for clue in stored(referee)[0].state.clues] == [(5, 1)]


def test_a_season_has_a_page_that_follows_it_and_its_host_can_replace_the_link(referee, telegram):
    lobby = Room(telegram)
    with beside(referee, telegram) as web:
        lobby.say(lobby.host, "!season knockout mystery-sign", "!enter")
        page = web.open(link_in(lobby.say(lobby.ann, "!watch", "can watch")))
        page.until(lambda: "Nobody has entered" in page["position"])
        for player in lobby.ann, lobby.bob:
            lobby.say(player, "!enter")
        lobby.say(lobby.host, "!season start")
        assert re.fullmatch(
            r"Final \d (Ann \d Bob|Bob \d Ann)", page.reaches("running")["position"]
        )
        lobby.say(lobby.ann, "!watch new", "only the host")
        assert link_in(lobby.say(lobby.host, "!watch new", "can watch")) != page.link
        page.farewell()


def test_without_the_web_watch_names_the_setting(referee, telegram):
    room = Room(telegram)
    with serving(referee, telegram):
        room.say(room.ann, "!watch", "REFEREE_WEB")
