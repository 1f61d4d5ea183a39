"""Spectators."""

import socket
import threading

import pytest

from adapters.web import server, visit
from adapters.web.stage import Stage
from tests.pages import PATIENCE, stop_reading, visiting


@pytest.mark.parametrize("limit", [(server, "PING"), (visit, "PATIENCE")], ids=["ping", "buffer"])
def test_one_who_stops_reading_is_dropped_while_play_goes_on(store, monkeypatch, limit):
    monkeypatch.setattr(*limit, 3.0)
    left, leave = threading.Event(), Stage.leave
    monkeypatch.setattr(Stage, "leave", lambda *both: (leave(*both), left.set()))
    with visiting(store) as site:
        site.site._listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        host, ann, _, watch = site.match()

        with stop_reading(watch.link):
            for n in range(8):
                ann.say(f"{n}{'&' * 3900}")
                watch.sees(f"{n}&")
            assert left.wait(PATIENCE)
            host.say("still here")
            watch.sees("still here")


def test_a_flood_of_talk_does_not_make_a_new_page_heavy(site):
    _, ann, _, watch = site.match()
    for n in range(20):
        ann.say(f"{n}{'&' * 3900}")
    assert len(site.open(watch.link).sees("19&").frames[0]) < 200_000
