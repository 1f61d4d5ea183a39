"""A database of the release, in SQLite and in PostgreSQL, meets today's code."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from referee.errors import RefereeError
from referee.format import snapshot
from referee.ports.store import Account, StoreError
from storage import open_store
from storage.owners import Owners
from tests import released
from tests.command import Referee
from tests.released import EXPECTED

pytestmark = pytest.mark.usefixtures("released_game")
REASONS = {
    "sign-forfeit": "play",
    "sign-mended": "ruling",
    "sign-agreed": "ruling",
    "sign-moved": "resignation",
    "brain-photos": "play",
    "brain-spot": "ruling",
    "jumble": "play",
    "aborted": "aborted",
    "superseded": "abandoned",
}
KILLED_AFTER = """
import os, pkgutil, signal, sys
from storage import open_store
place, name = sys.argv[2].rsplit(".", 1)
owner = pkgutil.resolve_name(place)
real = getattr(owner, name)
setattr(owner, name, lambda *a: (real(*a), os.kill(os.getpid(), signal.SIGKILL)))
open_store(sys.argv[1])
"""


@pytest.fixture(params=["sqlite", "postgres"])
def old(request, tmp_path):
    postgres = request.param == "postgres"
    return released.database(request.getfixturevalue("postgres") if postgres else tmp_path / "m.db")


def query(location, sql):
    if "://" in location:
        with psycopg.connect(location, options="-c search_path=referee") as db:
            return (found := db.execute(sql)).description and found.fetchall()
    with closing(sqlite3.connect(location)) as db, db:
        return db.execute(sql).fetchall()


def contents(location):
    version = "SELECT * FROM version" if "://" in location else "PRAGMA user_version"
    tables = ("matches", "states", "setups", "journal", "outbox", "packs", "pictures", "inbox")
    rows = (sorted(query(location, f"SELECT * FROM {table}"), key=repr) for table in tables)
    return [query(location, version), *rows]


def test_every_match_is_whole_and_has_its_result(old):
    with open_store(old) as store:
        results = {s.id: s.result for s, _ in store.matches.summaries()}
        for match_id, expected in EXPECTED.items():
            stored = store.matches.read(match_id)
            match = snapshot.check(stored)
            assert released.replayed(stored) == match
            assert match.view(stored.clock) == expected["state"]
            assert stored == released.stored(match_id)
            if result := results[match_id]:
                winner = None if result.winner is None else match.names[result.winner]
                assert (winner, result.drawn) == (expected["winner"], False)
                assert [*result.accounts] == expected["accounts"]
            assert (result and result.time) == expected["finished_at"]
    assert {match_id: results[match_id].reason for match_id in REASONS} == REASONS


@pytest.mark.parametrize("match_id", [key for key in EXPECTED if "goes_on" in EXPECTED[key]])
def test_a_match_plays_on_as_it_would_have(old, match_id, tmp_path, example_package, popen):
    referee, goes_on = Referee(old, tmp_path, popen), EXPECTED[match_id]["goes_on"]
    referee.env["PYTHONPATH"] = str(example_package)
    printed = referee.records(f"resume {match_id}", goes_on["script"] + "host: !reveal\n")
    assert [line for line in printed if line["type"] == "state"] == goes_on["states"]

    (tmp_path / "r.json").write_text(referee.run(f"record {match_id} --json").stdout)
    head = next(line["text"].split()[4] for line in printed if line.get("kind") == "head")
    done = referee.run(f"verify {tmp_path}/r.json {EXPECTED[match_id]['fingerprint']} {head}")
    assert f"{goes_on['states'][-1]['winner']} won" in done.stdout, done.stderr


def test_each_picture_is_there_once(old):
    before = query(old, "SELECT data FROM pictures")
    with open_store(old) as store:
        (photo,) = store.packs.load(Account("slack", "host"), "photos").pictures.values()
        games = (
            snapshot.check(store.matches.read(key)).game for key in ("brain-photos", "brain-open")
        )
        shown = [
            store.matches.picture(p.image.digest)
            for game in games
            for p in (game.sample, *game.puzzles)
            if p.image
        ]
    assert before == [(photo,)]
    assert len(shown) > len({*shown})
    assert sorted(query(old, "SELECT data FROM pictures")) == sorted({(data,) for data in shown})
    assert not query(old, """SELECT 1 FROM setups WHERE body LIKE '%"image":"iB%'""")


@pytest.mark.parametrize("step", ["to_2._change_setup", "to_2._change_state", "migrate"])
def test_a_kill_leaves_it_as_it_was_and_the_next_start_succeeds(old, step):
    before = contents(old)
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER, old, f"storage.migrations.{step}"])
    assert (killed.returncode, contents(old)) == (-signal.SIGKILL, before)
    with open_store(old) as store:
        assert store.matches.read("brain-photos") == released.stored("brain-photos")


def test_a_private_copy_of_the_file_is_left_as_it_was(tmp_path, caplog):
    path = released.database(tmp_path / "m.db")
    (tmp_path / "m.db.format-1-partial").write_text("cut short by a kill")
    open_store(path).close()
    open_store(path).close()
    copy = tmp_path / "m.db.format-1"
    assert sorted(tmp_path.glob("m.db*")) == [Path(path), copy]
    assert (copy.stat().st_mode & 0o077, caplog.text.count(str(copy))) == (0, 1)
    assert contents(str(copy)) == contents(released.database(tmp_path / "again.db"))


@contextmanager
def an_older_server(location):
    """It shows that it is alive just as the release does."""
    if "://" in location:
        with psycopg.connect(location, autocommit=True, application_name="referee old") as db:
            db.execute("INSERT INTO referee.leases VALUES ('old', now() + '1h')")
            yield
            db.execute("SET application_name = ''")
    else:
        owners = Owners(Path(f"{location}-owners"))
        owners.enter()
        yield
        owners._mine.release()  # as by a kill, which leaves the file


def test_it_is_refused_while_an_older_server_runs(old):
    before = contents(old)
    with an_older_server(old), pytest.raises(StoreError, match="older referee is still running"):
        open_store(old)
    assert contents(old) == before
    open_store(old).close()
    with pytest.raises((sqlite3.Error, psycopg.Error)):
        query(old, "INSERT INTO servers VALUES ('slack', 'an older one that comes late')")


def test_several_may_start_at_once(old):
    def count(_):
        with open_store(old) as store:
            store.serve(f"platform {_}")
            return len(store.matches.summaries())

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(count, range(4))] == [len(EXPECTED)] * 4


def test_a_damaged_match_does_not_stop_the_others(old):
    query(old, "UPDATE states SET state = 'x' WHERE match = 'aborted'")
    query(old, "UPDATE setups SET body = 'x' WHERE match = 'brain-open'")
    query(old, "DELETE FROM journal WHERE match = 'jumble' AND number > 3")
    with open_store(old) as store:
        for match_id in ("aborted", "brain-open", "jumble"):
            with pytest.raises(RefereeError, match="damaged"):
                snapshot.check(store.matches.read(match_id))
        assert store.matches.read("brain-photos") == released.stored("brain-photos")


def test_it_needs_no_game_from_another_package(tmp_path):
    referee = Referee(Path(released.database(tmp_path / "m.db")))
    assert '"reason": "play"' in next(
        line for line in referee.run("list --json").stdout.splitlines() if '"jumble"' in line
    )
