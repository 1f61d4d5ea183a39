"""A link is the only key."""

import json
import logging
import re
import socket
from contextlib import suppress

import pytest
from attrs import astuple
from websockets.exceptions import InvalidStatus

from adapters.web import guard, hall, server
from adapters.web.stage import Farewell
from referee.chat import throttle
from tests.pages import CODE, PATIENCE, SIGNS, words


def test_each_page_shows_only_the_links_that_are_its_to_hand_out(site):
    host, ann, bob, watch = pages = site.match()
    assert [*host.links] == ["Yours", "Ann", "Bob", "Spectators"]
    for page in ann, bob, watch:
        sent = "".join(page.frames)
        assert [each for each in pages if each.key in sent] == [watch]


@pytest.mark.parametrize("key", ["", "a" * 27, "' OR 1=1 --", "\0"])
def test_a_wrong_key_is_sent_nothing(site, key):
    page = site.open(f"{site.base}#{key}")
    assert (page.farewell(), page.frames) == (Farewell.NO_SUCH_LINK, [])


def test_a_spectator_cannot_speak(site):
    host, *_, watch = site.match()
    watch.socket.send('{"id": "12345678", "act": "say", "text": "!abort"}')
    assert watch.farewell() == Farewell.TRY_AGAIN
    assert "!abort" not in host.say("hello", "hello").log


def test_a_replaced_link_is_shut_out_at_once_and_the_new_one_has_the_seat(site):
    host, ann, bob, watch = site.match(settings="first=1")
    host.press("Start")
    assert "not yours" in bob.send(ann.key, "replace")["refusal"]
    for old, whose in (ann, "Ann"), (watch, "Spectators"):
        host.send(old.key, "replace")
        assert "replaced already" in host.send(old.key, "replace")["refusal"]
        assert old.farewell() == site.open(old.link).farewell() == Farewell.NO_SUCH_LINK
        host.until(lambda: host.links[whose] != old.link)  # noqa: B023
    bob.sees("Hal has replaced Ann's link.")
    site.open(host.links["Ann"]).say("5", "give Y for 5")


def test_a_host_brings_in_a_substitute_and_a_cohost_by_name(site):
    host, ann, _, watch = site.match(settings="first=1")
    host.press("Start").say("!sub @Ann @Cat Lee").say("!cohost @Dan")
    host.until(lambda: "Dan" in host.links)
    assert {*host.links} == {"Yours", "Dan", "Ann", "Bob", "Cat Lee", "Spectators"}
    dan, cat = (site.open(host.links[name]) for name in ("Dan", "Cat Lee"))
    dan.press("Resume")
    cat.reaches("running").say("5", "give Y for 5")
    assert (dan.facts["role"], host.link in dan.links.values()) == ("host", False)
    ann.say("!cohost @Eve", "Ann, ")
    assert [link.name for link in site.call(site.site.platform.links.of)].count("Eve") == 0
    assert cat.key not in "".join(ann.frames + watch.sees("give Y").frames)


def test_only_a_newcomer_who_is_taken_gets_a_link(site):
    host, *_ = site.match()
    for text, cure in {
        "!sub @Cat": "Name a player",
        "!sub @Anne @Cat": "Name a player",
        "!sub @Cat for Bob": "Name a player",
        f"!cohost @{'x' * 33}": "up to 32",
        "!cohost @Gus  Lee": "a plain name",
        "!cohost @Referee": "Choose another name",
        "!cohost @Dan please": "Write it as",
    }.items():
        assert cure in host.send(text)["refusal"]
    host.say("!cohost @Fay.", "Fay is now a host")
    names = [link.name for link in site.call(site.site.platform.links.of)]
    assert names == ["Hal", "Fay", "Ann", "Bob", ""]


def test_a_link_from_before_a_rematch_can_still_be_replaced(site):
    host, ann, *_ = site.match()
    host.say("!sub @Ann @Cat").say("!abort").reaches("finished").press("Rematch").reaches("ready")
    assert host.links["Ann"] == ann.link
    host.send(ann.key, "replace")
    assert ann.farewell() == Farewell.NO_SUCH_LINK


def test_a_former_player_who_is_made_a_cohost_has_a_hosts_page(site):
    host, ann, *_ = site.match()
    host.say("!sub @Ann @Cat").say("!cohost @Ann")
    ann.until(lambda: ann.facts["role"] == "host")
    assert ann.facts["uploads"]
    assert "Only a host" not in site.upload(ann, *SIGNS).text


def test_an_open_seats_link_stays_on_offer_when_the_other_changes_hands(site):
    host = site.room()
    site.post("setup", {"game": "mystery-sign"}, host.key)
    last = host.reaches("ready").links["An open seat"]
    site.open(last).say("Bob", "has seat")
    host.sees("has seat").say("!sub @Bob @Cat").until(lambda: "Cat" in host.links)
    assert [*host.links] == ["Yours", "An open seat", "Bob", "Cat", "Spectators"]


def test_a_cohost_is_not_shown_the_link_of_a_host_who_plays(site):
    host, *_ = site.match()
    host.say("!cohost @Dan").until(lambda: "Dan" in host.links)
    dan = site.open(host.links["Dan"])
    host.say("!sub @Ann @Hal")
    dan.until(lambda: "Hal against Bob" in words(dan.regions.get("head", "")))
    assert [*dan.links] == ["Yours", "Bob", "Spectators"]


def test_a_host_who_leaves_their_seat_is_still_not_shown_the_friends_link(site):
    ann, heir = site.room(), "b" * 27
    site.post("setup", {"game": "black-and-white", "plays": True, "name": "Ann"}, ann.key)
    friend = site.open(ann.reaches("ready").links["An open seat"]).reaches("ready")
    friend.socket.send(json.dumps({"id": "12345678", "act": "say", "text": "Bob", "heir": heir}))
    friend.farewell()
    ann.sees("has seat 2").say("!abort").reaches("finished")
    ann.say("!new black-and-white @Bob").reaches("ready").say("!cohost @Me")
    ann.until(lambda: "Me" in ann.links)
    me = site.open(ann.links["Me"]).reaches("ready")
    assert site.open(heir).reaches("ready")["head"].endswith("You are Bob")
    assert heir not in "".join(ann.frames + me.frames)
    assert "not yours" in ann.send(heir, "replace")["refusal"]


@pytest.mark.parametrize("plays", [False, True])
def test_after_a_move_only_a_host_who_was_neutral_sees_a_players_link(site, plays):
    host, _, bob, _ = site.match()
    if plays:
        host.say("!sub @Ann @Hal")
    host.say("!move")
    codes = [re.findall(CODE, page.sees("ithin 30 min").log) for page in (bob, host)]
    key = bob.send(f"!join {codes[0][-1]}")["key"]
    code = re.search(f"!claim ({CODE})", host.log)[1]
    host = site.open(host.send(f"!claim {code}")["key"]).reaches("ready")
    host.say("!abort").reaches("finished").say("!new gyul-hap @Bob").reaches("ready")
    assert (key in "".join(host.frames)) is not plays


def test_a_player_who_is_made_a_cohost_is_not_shown_the_opponents_link(site):
    host, ann, *_ = site.match()
    host.say("!cohost @Ann")
    ann.until(lambda: "Yours" in ann.links)
    assert [*ann.links] == ["Yours", "Spectators"]


def test_a_host_who_plays_cannot_make_a_cohost_whose_link_they_would_hold(site):
    ann = site.room()
    site.post("setup", {"game": "mystery-sign", "plays": True, "name": "Ann"}, ann.key)
    assert "a host who does not play" in ann.reaches("ready").send("!cohost @Me")["refusal"]


def test_a_code_that_is_typed_on_the_old_page_leads_to_the_new_one(site):
    host, ann, bob, watch = site.match(settings="first=1")
    host.press("Start").say("!move")
    new = []
    for page, verb in (bob, "!join"), (host, "!claim"), (ann, "!join"):
        code = re.findall(CODE, page.sees("ithin 30 min").log)[-1]
        page.say(f"mine is {code}")
        assert code not in watch.sees("is ••••-••••-••••", len(new) + 1).log
        new.append(site.open(page.send(f"{verb} {code}")["key"]))
    new[1].press("Resume")
    new[2].reaches("running").say("5", "give Y for 5")


def test_another_origin_can_neither_post_nor_open_a_socket(site):
    host = site.room()
    for origin in "https://evil.example", "null":
        assert site.post("setup", {"game": "gyul-hap"}, host.key, Origin=origin).status_code == 403
        with pytest.raises(InvalidStatus):
            site.open(host.link, origin=origin)
    assert site.open(host.link, origin=site.base.rstrip("/")).reaches("empty")


def test_every_answer_has_the_policy_and_no_key_is_logged(site, caplog):
    caplog.set_level(logging.ERROR, "websockets.client")  # It is the test's own.
    caplog.set_level(logging.DEBUG)
    pages = site.match()
    for path in "", "page.js", "nothing", f"files/{'0' * 64}", "rooms":
        assert (
            guard.HEADERS.items() <= {n: site.get(path).headers[n] for n in guard.HEADERS}.items()
        )
    assert caplog.text
    assert not any(page.key in caplog.text for page in pages)


@pytest.mark.parametrize("frame", ["{", "[]", '{"id": "x", "act": "say", "text": ""}', b"x"])
def test_what_no_page_would_send_closes_that_socket_alone(site, frame):
    host, ann, *_ = site.match()
    ann.socket.send(frame)
    assert ann.farewell() == Farewell.TRY_AGAIN
    host.say("hello", "hello")


def test_length_and_rate_are_limited_with_a_reason(site, monkeypatch):
    monkeypatch.setattr(throttle, "SPAN", 10**15)
    _, ann, *_ = site.match()
    assert "up to 4,000 characters" in ann.send("x" * 5000)["refusal"]
    monkeypatch.setattr(throttle, "MOST", 1)
    assert "That was not sent" in ann.send("hello")["refusal"]
    ann.socket.send("x" * 40_000)
    assert ann.farewell() == 1009


def test_pages_are_limited_and_a_crowd_cannot_keep_a_player_out(site, monkeypatch):
    monkeypatch.setattr(hall, "MOST_PAGES", 1)
    monkeypatch.setattr(hall, "MOST_SPECTATORS", 1)
    _, ann, _, watch = site.match()
    assert site.open(watch.link).farewell() == Farewell.FULL
    site.open(ann.link).say("hello", "hello")
    assert ann.farewell() == Farewell.ELSEWHERE


def test_one_address_has_only_so_many_connections(site, monkeypatch):
    monkeypatch.setattr(guard, "MOST_EACH", 1)
    one, other = ({"X-Forwarded-For": f"2001:db8:{n}::1"} for n in (1, 2))
    site.open(site.room().link, additional_headers=one).reaches("empty")
    assert site.get(**{"X-Forwarded-For": "2001:db8:1::2"}).status_code == 429
    assert site.get(**other).status_code == 200


def test_a_connection_that_asks_nothing_is_closed_in_time_and_a_page_is_not(site, monkeypatch):
    key = site.room().key
    monkeypatch.setattr(server, "LONGEST_REQUEST", 2)
    host = site.open(key).reaches("empty")
    assert is_closed(connection(site))
    host.say("!games", "Mystery Sign")


@pytest.mark.parametrize("limit", [(server._Http, "most"), (guard, "MOST_EACH")])
def test_connections_count_before_they_ask_anything(site, monkeypatch, limit):
    monkeypatch.setattr(guard, "is_nearby", lambda client: False)
    monkeypatch.setattr(*limit, 1)
    with connection(site) as first:
        assert is_closed(connection(site))
        first.sendall(b"GET /icon.svg HTTP/1.0\r\n\r\n")
        assert first.recv(12) == b"HTTP/1.1 200"


def connection(site):
    return socket.create_connection(astuple(site.site.address), PATIENCE)


def is_closed(line):
    with line, suppress(ConnectionResetError):
        return line.recv(1) == b""
    return True
