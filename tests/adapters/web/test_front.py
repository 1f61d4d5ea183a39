"""The front page: who may host, and what they can set up."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from adapters.web import front, routes
from adapters.web.address import Address, Options
from referee.errors import RefereeError
from storage import open_store
from tests.pages import PUZZLES, SIGNS, visiting, words

PASSWORD = "correct horse battery"


def refusal(response):
    return response.status_code, words(response.json()["refusal"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("8000", "127.0.0.1:8000"),
        (" :8000 ", "127.0.0.1:8000"),
        ("0.0.0.0", "0.0.0.0:0"),
        ("http://LocalHost:80/", "localhost:80"),
        ("[::1]:8000", "[::1]:8000"),
    ],
)
def test_an_address_is_read_as_it_is_typed(typed, meant):
    assert str(Address.read(typed, "--web")) == meant


@pytest.mark.parametrize("typed", ["70000", "a b", "https://example.org", "1.2.3", "x:y"])
def test_a_bad_address_is_refused_with_an_example(typed):
    with pytest.raises(RefereeError, match=r"--web takes a port, as in 8000"):
        Address.read(typed, "--web")


@pytest.mark.parametrize(
    ("name", "value"), [("REFEREE_WEB_HOSTS", "yes"), ("REFEREE_WEB_URL", "example.org")]
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(RefereeError, match=name):
        Options.read(Address("127.0.0.1", 0), {name: value})


@pytest.mark.parametrize(
    ("settings", "headers", "is_open"),
    [
        ({}, {}, True),
        ({"on": "0.0.0.0"}, {}, False),
        ({}, {"X-Forwarded-For": "203.0.113.9"}, False),
        ({}, {"Host": "rebound.example"}, False),
        ({"REFEREE_WEB_URL": "https://play.example.org"}, {}, False),
        ({"REFEREE_WEB_HOSTS": "Nobody"}, {}, False),
        ({"REFEREE_WEB_HOSTS": "anyone"}, {"X-Forwarded-For": "203.0.113.9"}, True),
    ],
)
def test_by_default_only_someone_at_this_machine_may_host(store, settings, headers, is_open):
    with visiting(store, **settings) as site:
        assert site.post("rooms", {}, **headers).status_code == (200 if is_open else 403)
        assert ('data-door="nobody"' in site.get(**headers).text) is not is_open


def test_a_password_opens_the_door_and_cannot_be_guessed_at_speed(store):
    with visiting(store, REFEREE_WEB_HOSTS=PASSWORD) as site:
        assert PASSWORD not in site.get().text
        assert site.room(password=f"{PASSWORD} ").reaches("empty").facts["organiser"]
        tries = [site.post("rooms", {"password": "é"}) for _ in range(routes.MOST_TRIES)]
    assert refusal(tries[0]) == (403, "That is not this server's password.")
    assert refusal(tries[-1]) == (429, "That is too many tries. Wait half a minute.")


@pytest.mark.parametrize(
    ("hosts", "stays"),
    [(PASSWORD, True), ("anyone", True), ("nobody", False), ("another long password", False)],
)
def test_the_right_to_host_goes_with_the_setting_that_gave_it(tmp_path, hosts, stays):
    with (
        open_store(tmp_path / "m.db") as store,
        visiting(store, REFEREE_WEB_HOSTS=PASSWORD) as site,
    ):
        key = site.room(password=PASSWORD).key
    with open_store(tmp_path / "m.db") as store, visiting(store, REFEREE_WEB_HOSTS=hosts) as site:
        host = site.open(key).reaches("empty")
        assert host.facts["organiser"] is stays
        assert bool(site.upload(host, *SIGNS).json()["pack"]) is stays
        assert site.post("setup", {"game": "gyul-hap"}, key).is_success is stays


def test_a_practice_waits_for_its_player_and_the_computer_then_plays(site):
    me = site.room()
    form = {"game": "twelve-janggi", "against": "easy", "name": "Ann", "settings": "first=2"}
    site.post("setup", form, me.key)
    assert [*me.reaches("ready").buttons] == ["Start"]
    assert [*me.links] == ["Yours", "Spectators"]
    me.press("Start").sees("Computer moves")


def test_a_friend_takes_the_open_seat_by_typing_a_name(site):
    ann = site.room()
    site.post("setup", {"game": "mystery-sign", "plays": True, "name": "Ann"}, ann.key)
    friend = site.open(ann.reaches("ready").links["An open seat"]).reaches("ready")
    assert friend.facts["nameless"]
    for text in "!abort", "how does this work?":
        assert "First type the name" in friend.send(text)["refusal"]
    assert "up to 32 characters" in friend.send("x" * 33)["refusal"]
    for name in "ann", "host":
        assert f"called {name} already" in words(friend.send(name)["refusal"])
    friend.say("Bob", "has seat 2").press("Ready")
    ann.press("Ready").reaches("running")
    assert ann["head"].endswith("Ann against Bob You are Ann")
    assert not ann["secrets"]


@pytest.mark.parametrize(("game", "pack"), [("mystery-sign", SIGNS), ("biggest-brain", PUZZLES)])
def test_a_match_is_set_up_on_the_pack_that_was_sent_with_the_form(site, game, pack):
    host, ann, *_ = site.match(game, pack=pack)
    assert "!new" not in host.sees("takes it with !set pack=").log
    host.press("Start").reaches("running")
    host.say("!status").until(lambda: "For the host alone" in host["secrets"])
    if pack is SIGNS:
        assert "X+Y" in host["secrets"].replace(" ", "")
    else:
        ann.until(lambda: "Stand-in puzzle alfa" in ann["handouts"])


def test_a_pack_whose_photos_are_converted_is_known_to_be_kept_each_time(site):
    Image.new("RGB", (300, 200), "red").save(photo := BytesIO(), "WEBP")
    with ZipFile(file := BytesIO(PUZZLES[1]), "a") as archive:
        archive.writestr("A.webp", photo.getvalue())
    host = site.room()
    for _ in range(2):
        assert site.upload(host, "brain.zip", file.getvalue()).json() == {"pack": "brain"}


def test_a_mistake_in_the_form_or_the_pack_is_explained_and_the_room_is_kept(site):
    host = site.room()
    for form, reason in [
        ({"settings": "round=0"}, "says why below"),
        ({"second": "Bob"}, "Name the first player too"),
        ({"first": "Bob", "second": "BOB"}, "called BOB already"),
    ]:
        assert reason in refusal(site.post("setup", {"game": "mystery-sign"} | form, host.key))[1]
    host.sees("Did you mean 'rounds'")
    assert site.upload(host, *SIGNS).json() == {"pack": "signs"}
    assert site.upload(host, "signs.csv", b"x,y,formula\n1,2,X+\n").json() == {"pack": ""}
    host.sees("ow 2")
    site.post("setup", {"game": "gyul-hap"}, host.key)
    host.reaches("ready")
    again = site.post("setup", {"game": "mystery-sign"}, host.key)
    assert refusal(again) == (400, "This page has its match already: Gyul! Hap!.")


def test_a_fault_of_the_servers_is_not_blamed_on_the_form(site, monkeypatch, caplog):
    monkeypatch.setattr(front, "new_room", None)
    status, reason = refusal(site.post("rooms", {}))
    assert (status, reason) == (500, "I hit an error of my own. Try again. The log says where.")
    assert "front.py" in caplog.text
    caplog.clear()


def test_only_a_host_sets_up_or_sends_a_file(site):
    _, ann, _, watch = site.match()
    assert refusal(site.upload(ann, *SIGNS)) == (400, "Only a host can send a file.")
    assert site.upload(watch, *SIGNS).status_code == 403
    assert site.post("setup", {"game": "gyul-hap"}, ann.key).status_code == 400


def test_sizes_and_numbers_are_limited(site, monkeypatch):
    monkeypatch.setattr(front, "LARGEST", 2**20)
    monkeypatch.setattr(front, "MOST_ROOMS", 1)
    host = site.room()
    assert "1 MB" in refusal(site.upload(host, "big.zip", bytes(2**20 + 1)))[1]
    assert site.post("setup", {"game": "x" * 9000}, host.key).status_code == 413
    assert site.post("setup", [1], host.key).status_code == 400
    assert "Try again tomorrow" in refusal(site.post("rooms", {}))[1]
