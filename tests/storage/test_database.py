import sqlite3
from contextlib import closing

import pytest

from referee.ports.store import StoreError
from storage import open_store
from storage.database import Mode
from storage.sqlite import Sqlite
from tests.bench import Bench, sign


@pytest.fixture
def path(tmp_path):
    with open_store(tmp_path / "m.db") as store:
        store.matches.restore(Bench(sign()).record())
    return tmp_path / "m.db"


def execute(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(sql)


def test_it_is_durable_and_private(path):
    with closing(Sqlite(path, create=True)) as database, database.transaction(Mode.READ) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)
        assert {file.stat().st_mode & 0o077 for file in path.parent.glob("m.db*")} == {0}


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda p: p.write_bytes(p.read_bytes()[:9000]), "damaged"),
        (lambda p: p.write_bytes(p.read_bytes()[:-1000]), "damaged"),
        (lambda p: p.write_bytes(p.read_bytes()[:50]), "damaged"),
        (lambda p: p.write_bytes(b"S"), "damaged"),
        (lambda p: p.write_bytes(p.read_bytes()[:4096].ljust(p.stat().st_size, b"x")), "damaged"),
        (lambda p: p.write_bytes(p.read_bytes().replace(b'"round":1', b'"round":2')), "damaged"),
        (lambda p: p.write_text("not a database at all " * 100), "not a referee database"),
        (lambda p: execute(p, "DROP TABLE journal"), "damaged"),
        (lambda p: execute(p, "PRAGMA user_version = 99"), "Upgrade"),
        (lambda p: execute(p, "PRAGMA application_id = 7"), "another program's"),
    ],
    ids=range(10),
)
def test_a_bad_file_gets_a_plain_message_and_is_left_alone(path, harm, message):
    harm(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message), open_store(path) as store:
        store.matches.claim("m")
    assert path.read_bytes() == before


def test_looking_does_not_create_a_database(tmp_path):
    with open_store(tmp_path / "none.db", create=False) as store:
        assert store.matches.summaries() == []
    assert list(tmp_path.iterdir()) == []


def test_a_folder_is_no_database(tmp_path):
    with pytest.raises(StoreError, match="cannot be opened"):
        open_store(tmp_path)
