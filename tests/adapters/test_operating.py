"""Failover, metrics and upkeep, with real processes."""

import json
import re
import signal
import subprocess
import urllib.request
from contextlib import contextmanager
from types import SimpleNamespace

import psycopg
import pytest

from adapters.cli.monitor import LATELY, Monitor
from tests.adapters.test_serve import Room, fake, fakes, stored  # noqa: F401 (fixtures)
from tests.command import PROGRAM, SIGN, Referee
from tests.fakes.telegram import FakeTelegram

# ruff: noqa: F811


class Server:
    def __init__(self, process):
        self.process, self.log = process, ""

    def until(self, text):
        line = ""
        while text not in line:
            self.log += (line := self.process.stderr.readline())
            assert line, self.log
        return line


@contextmanager
def server(referee, env, until="is connected"):
    command, env = [PROGRAM, "serve"], referee.env | env
    with referee.popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            (running := Server(process)).until(until)
            yield running
            assert "hunter2" not in running.log
        finally:
            process.kill()


def begin(room):
    room.new("mystery-sign", "first=1")
    room.say(room.host, "!start", "give X")
    room.say(room.ann, "5", "give Y")
    room.say(room.ann, "!log", "as I read them")


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_standby_takes_over(postgres, tmp_path, popen, fake, blow):
    referee, room = Referee(postgres, tmp_path, popen), Room(fake)
    with server(referee, fake.env) as old, server(referee, fake.env, "standing by") as standby:
        begin(room)
        old.process.send_signal(blow)
        room.say(room.bob, "1", "Clue 1")
        standby.until("is connected")
        if blow is signal.SIGSTOP:
            old.process.send_signal(signal.SIGCONT)
            old.until("standing by")
        room.say(room.ann, "999999999", "sits out")
    assert [(clue.x, clue.y) for clue in stored(referee)[0].state.clues] == [(5, 1)]
    assert fake.transcript(room.address).count("Clue 1:") == 1


def test_a_server_that_loses_its_connection_starts_again(postgres, tmp_path, popen, fakes):
    room = Room(fakes["telegram"])
    with server(Referee(postgres, tmp_path, popen), room.fake.env) as active:
        begin(room)
        with psycopg.connect(postgres) as db:
            db.execute(
                """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                   WHERE datname = current_database() AND application_name LIKE 'referee %'"""
            )
        active.until("lost its hold")
        room.say(room.bob, "1", "Clue 1")


def test_two_bots_share_a_database(postgres, tmp_path, popen):
    referee = Referee(postgres, tmp_path, popen)
    with FakeTelegram() as one, FakeTelegram() as other:
        other.token = "999" + other.token
        with server(referee, one.env), server(referee, other.env):
            rooms = Room(one), Room(other)
            assert rooms[0].address == rooms[1].address
            for room in rooms:
                begin(room)
    assert referee.run("list").stdout.count("running") == 2


def test_health_and_metrics_are_on_loopback(referee, fakes):
    room = Room(fakes["telegram"])
    with server(referee, room.fake.env | {"REFEREE_METRICS": "0"}) as active:
        url = re.search(r"http://127\.0\.0\.1:\d+", active.log)[0]
        begin(room)
        get = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        assert get(f"{url}/health").read() == b"serving\n"
        metrics = get(f"{url}/metrics").read().decode()
    for line in ("matches 1.0", 'connected{platform="telegram"} 1.0', "events_total 4.0"):
        assert f"referee_{line}" in metrics


def test_health_remarks_on_a_post_that_was_given_up_in_the_last_hour():
    runner = SimpleNamespace(last_given_up=None, clock=SimpleNamespace(now=lambda: 2 * LATELY))
    monitor = Monitor([SimpleNamespace(runner=runner, is_well=True)])
    for runner.last_given_up, remarked in (None, False), (LATELY, False), (LATELY + 1, True):
        assert ("given up" in monitor.remarks, monitor.is_well) == (remarked, True)


def test_the_operator_looks_at_a_match_that_a_server_runs_and_reveals_it(referee, fakes):
    room = Room(fakes["telegram"])
    with server(referee, room.fake.env):
        begin(room)
        match = stored(referee)[0]
        assert f"Ann against Bob ({match.id})" in referee.run(f"status {match.id}").stdout
        assert "Ann: 5" in referee.run(f"log {match.id}").stdout
        assert "played" in referee.refuses(f"reveal {match.id}")
        assert "no match" in referee.refuses("status other")
        room.say(room.bob, "!resign", "wins")
    unsent = stored(referee)[1].outbox
    assert "is over" in referee.run(f"resume {match.id}", "ann: 5\n").stderr
    assert match.game.round(match.state).rule in referee.run(f"reveal {match.id}").stdout
    assert json.loads(referee.run(f"record {match.id} --json").stdout)["proof"]
    assert stored(referee)[1].outbox == unsent


def test_a_backup_of_a_running_match_goes_through_postgres_and_back(referee, postgres, tmp_path):
    copy = Referee(tmp_path / "copy.db", popen=referee.popen)
    with referee.live(f"{SIGN} --clock virtual") as live:
        before = live.state("ann: 1\nbob: 2\n/wait 9")
        assert referee.run(f"backup {postgres}").returncode == 0
    assert Referee(postgres, tmp_path, referee.popen).run(f"backup {copy.db}").returncode == 0
    assert copy.state("resume m") == before
    assert "already" in referee.refuses(f"backup {copy.db}")
    assert "hunter2" not in referee.run(f"resume m --db {postgres}").stderr


def test_prune_removes_only_old_finished_matches(referee):
    referee.state(SIGN, "ann: !resign")
    referee.state(SIGN.replace("--id m", "--id other"))
    assert referee.run("prune --days 1").stdout.endswith(": 0\n")
    assert referee.run("prune --days 0").stdout.endswith(": 1\n")
    assert "other" in referee.run("list").stdout
