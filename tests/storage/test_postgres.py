import signal
import subprocess
import sys

import psycopg
import pytest

from referee.format import snapshot
from referee.ports.store import Beat, Deposed, StoreError
from storage import open_store
from tests.bench import Bench, sign
from tests.postgres import new_database

FREEZES_IN_A_TRANSACTION = """
import os, signal, sys
from storage import open_store
store = open_store(sys.argv[1])
store.matches.claim("m")
with store._database.transaction() as db:
    db.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
    db.execute("UPDATE states SET reading = 666")
    print(flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
"""


def sql(url, query):
    with psycopg.connect(url) as db:
        db.execute(query)


@pytest.fixture
def heir(postgres):
    with open_store(postgres) as store:
        store.matches.restore(Bench(sign()).record())
        yield store


def test_an_owner_that_froze_inside_a_transaction_commits_nothing_when_it_thaws(postgres, heir):
    command = [sys.executable, "-c", FREEZES_IN_A_TRANSACTION, postgres]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as old:
        try:
            old.stdout.readline()
            with pytest.raises(StoreError, match="Another referee"):
                heir.matches.claim("m")
            sql(postgres, "UPDATE referee.leases SET ends = now()")  # in place of waiting
            assert heir.matches.claim("m").clock == 0
        finally:
            old.send_signal(signal.SIGCONT)
        assert b"Deposed" in old.stderr.read()
    assert heir.matches.read("m").clock == 0


def test_an_owner_without_its_lease_cannot_write(postgres, heir):
    sql(postgres, "DELETE FROM referee.leases")
    with pytest.raises(Deposed):
        heir.matches.commit(Beat(0, 0), [])


def test_a_newer_database_and_a_wrong_url_get_a_plain_message(postgres, heir):
    sql(postgres, "UPDATE referee.version SET number = 99")
    for url, message in [
        (postgres, "Upgrade"),
        (postgres + "x", "does not exist"),
        (postgres + "?hunter2", "Write the URL"),
    ]:
        with pytest.raises(StoreError, match=message) as error:
            open_store(url)
        assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(("database", "client"), [("SQL_ASCII", None), ("UTF8", "LATIN1")])
def test_any_name_is_kept_whatever_encoding_is_the_default(cluster, referee, database, client):
    referee.env["REFEREE_DB"] = new_database(cluster, database)
    referee.env |= {"PGCLIENTENCODING": client} if client else {}
    referee.records("play mystery-sign --id m --players Zoë,李😀")
    assert referee.run("resume m").returncode == 0
    assert "李😀" in referee.run("list").stdout
    with open_store(referee.env["REFEREE_DB"]) as store:
        assert snapshot.check(store.matches.read("m")).names == ("Zoë", "李😀")


def test_a_database_that_cannot_hold_every_name_is_refused_before_its_first_match(cluster):
    with pytest.raises(StoreError, match=r"LATIN1.*createdb"):
        open_store(new_database(cluster, "LATIN1"))
