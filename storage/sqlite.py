"""An SQLite file that is durable, private to its user, and known to be ours and sound."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from referee.ports.store import StoreError
from storage import migrations
from storage.database import Connection, Database, Mode
from storage.owners import Owners

log = logging.getLogger(__name__)

APPLICATION_ID = int.from_bytes(b"REFE")
CHECKED_UP_TO = 32 * 2**20
"""Every page of a file up to this size is checked on opening. A larger one is checked as read."""


class Sqlite(Database):
    def __init__(self, path: Path, *, create: bool) -> None:
        self._path = real = path.resolve()
        self._owners = Owners(real.with_name(f"{real.name}-owners"))
        self.name, self.me = str(path), self._owners.me
        with self._errors():
            if create and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            if create and path.is_file() and not path.stat().st_size:
                path.chmod(0o600)
            size = path.stat().st_size if path.exists() else 0
            self._connection = sqlite3.connect(
                path if create or size else ":memory:",
                timeout=10,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                self._set_up(size)
            except BaseException:
                self._connection.close()
                raise

    def _set_up(self, size: int) -> None:
        with self._begin("BEGIN") as db:
            due = migrations.is_due(self, self._version(db))
            if size <= CHECKED_UP_TO and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self.damaged()
            # SQLite reads a torn last page as zeros, and a file of one byte as an empty one.
            if size % db.execute("PRAGMA page_size").fetchone()[0]:
                raise self.damaged()
        self._use_wal()
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # macOS needs this to reach the disk
        if due:
            with self._begin("BEGIN IMMEDIATE") as db:
                self._migrate(db, self._version(db))

    def _migrate(self, db: sqlite3.Connection, version: int) -> None:
        if not migrations.is_due(self, version):  # Another process came first.
            return
        if version:
            migrations.begin_upgrade(self, db, self._owners.listed())
            self._copy_to(copy := self._path.with_name(f"{self._path.name}.format-{version}"))
            log.warning("A copy of the database as it was is at %s.", copy)
        migrations.migrate(self, db, version)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {migrations.VERSION}")

    def _copy_to(self, path: Path) -> None:
        """Whole or not at all. The connection that holds the lock cannot be the one to read."""
        partial = path.with_name(f"{path.name}-partial")
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(self._path)) as old, closing(sqlite3.connect(partial)) as copy:
            old.backup(copy)
        partial.replace(path)

    def _use_wal(self) -> None:
        # When two processes switch at once, SQLite fails one of them without waiting.
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                with self._begin("BEGIN IMMEDIATE"):
                    pass

    def _version(self, db: sqlite3.Connection) -> int:
        """0 for a file that is still empty."""
        ((application,),) = db.execute("PRAGMA application_id")
        ((version,),) = db.execute("PRAGMA user_version")
        if not application and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return 0
        if application != APPLICATION_ID:
            raise StoreError(f"{self.name} is another program's database. Choose another file.")
        return int(version)

    @contextmanager
    def _begin(self, how: str) -> Iterator[sqlite3.Connection]:
        with self._errors(), self._connection as db:
            db.execute(how)
            yield db

    def transaction(self, mode: Mode = Mode.WRITE) -> AbstractContextManager[Connection]:
        if mode is Mode.READ:
            return self._begin("BEGIN")
        with self._errors():
            self._owners.enter()
        return self._begin("BEGIN IMMEDIATE")

    def is_alive(self, db: Connection, owner: str) -> bool:
        return self._owners.is_alive(owner)

    def close(self) -> None:
        self._connection.close()
        self._owners.leave()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot use {self.name}: {error.strerror}.") from None
        except (sqlite3.Error, UnicodeDecodeError) as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if cause is None:
                raise self.damaged() from None
            raise StoreError(f"Cannot use {self.name}: {cause}.") from None


_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Nothing is lost: close it and resume",
    sqlite3.SQLITE_FULL: "the disk is full. Nothing is lost: make room and resume",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. Check it and try again",
    sqlite3.SQLITE_READONLY: "it is read-only. Check its permissions and those of its folder",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it is a file that you may write",
}
