"""Matches in PostgreSQL, where a standby can take over.

An owner is alive while it has a row in `leases` that it keeps renewing. Every write begins by
locking that row against deletion. To depose an owner is to end its sessions, which rolls back any
transaction that it froze in, and to delete the row. After that it can commit nothing.

A lost connection is never mended, because the outcome of its last commit may be unknown. The owner
counts as deposed, and starts again from what is stored.
"""

import secrets
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from referee.ports.store import Deposed, StoreError
from storage import migrations
from storage.database import Connection, Database, Mode

LEASE, RENEWAL = 5, 1
"""Seconds."""
_CLAIMS = int.from_bytes(b"REFE")
"""The advisory lock for changes of ownership."""
_SESSION = f"""
    SET search_path = referee;
    SET idle_in_transaction_session_timeout = '{LEASE}s';
    SET lock_timeout = '{2 * LEASE}s';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""


@lru_cache(200)
def _translated(query: str) -> str:
    return query.replace("%", "%%").replace("?", "%s")


class _Session:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection

    def execute(self, query: str, values: Sequence[Any] = (), /) -> Any:
        return self._connection.execute(_translated(query), values)

    def executemany(self, query: str, rows: Iterable[Sequence[Any]], /) -> None:
        if batch := list(rows):
            self._connection.cursor().executemany(_translated(query), batch)


class Postgres(Database):
    has_leases = True

    def __init__(self, url: str) -> None:
        self.me = secrets.token_hex(8)
        self._url = url
        self._good_until: float | None = None
        self._closed = threading.Event()
        try:
            parts = conninfo_to_dict(url)
        except psycopg.Error:
            raise StoreError("Write the URL as postgresql://USER:PASSWORD@HOST/DATABASE.") from None
        self.name = f"the database {parts.get('dbname', '')} at {parts.get('host', 'localhost')}"
        self._password = str(parts.get("password", ""))
        self._connection = self._connect()
        try:
            with self._errors(), self._connection.transaction():
                self._set_up()
        except BaseException:
            self._connection.close()
            raise

    def _connect(self) -> psycopg.Connection[Any]:
        try:
            connection = psycopg.connect(
                self._url,
                autocommit=True,
                client_encoding="UTF8",  # or a database in SQL_ASCII returns its text as bytes
                application_name=f"referee {self.me}",
                connect_timeout=LEASE,
                tcp_user_timeout=2000 * LEASE,
                keepalives_idle=LEASE,
            )
            connection.execute(_SESSION)
        except psycopg.Error as error:
            why = str(error).splitlines()[0].rpartition("failed: ")[2]
            why = why.replace(self._password, "…") if self._password else why
            raise StoreError(f"Cannot connect to {self.name}: {why}. Check REFEREE_DB.") from None
        return connection

    def _set_up(self) -> None:
        db = _Session(self._connection)
        db.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        if not migrations.is_due(self, self._version(db)):
            return
        # An upgrade takes as long as it takes, and so does the wait for someone else's.
        db.execute("SET LOCAL lock_timeout = 0")
        db.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        db.execute("SELECT pg_advisory_xact_lock(?)", (_CLAIMS,))
        if version := self._version(db):
            owners = db.execute("SELECT owner FROM leases").fetchall()
            if migrations.is_due(self, version):
                migrations.begin_upgrade(self, db, (owner for (owner,) in owners))
        else:
            self._check_encoding()
            db.execute("CREATE SCHEMA IF NOT EXISTS referee")
            db.execute("CREATE TABLE leases (owner TEXT PRIMARY KEY, ends TIMESTAMPTZ NOT NULL)")
            db.execute("CREATE TABLE version AS SELECT 0 AS number")
        migrations.migrate(self, db, version)
        db.execute("UPDATE version SET number = ?", (migrations.VERSION,))

    def _check_encoding(self) -> None:
        """SQL_ASCII keeps any bytes. Another encoding would fail in mid-match, on a name."""
        encoding = self._connection.info.parameter_status("server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(
                f"Cannot use {self.name}: its encoding, {encoding}, cannot hold every name. "
                "Make one with: createdb --encoding UTF8 --locale C --template template0 NAME"
            )

    def _version(self, db: Connection) -> int:
        """0 for a database that is still empty."""
        if not db.execute("SELECT 1 FROM pg_tables WHERE schemaname = 'referee'").fetchone():
            return 0
        return int(db.execute("SELECT number FROM version").fetchone()[0])

    def in_dialect(self, schema: str) -> str:
        return schema.replace(" WITHOUT ROWID", "").replace("BLOB", "BYTEA")

    @contextmanager
    def transaction(self, mode: Mode = Mode.WRITE) -> Iterator[Connection]:
        db = self._connection
        with self._errors():
            if mode is not Mode.READ and self._good_until is None:
                self._take_lease()
            with db.transaction():
                if mode is Mode.READ:
                    db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                else:
                    db.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                    if mode is Mode.CLAIM:
                        db.execute("SELECT pg_advisory_xact_lock(%s)", (_CLAIMS,))
                    fence = "SELECT 1 FROM leases WHERE owner = %s FOR KEY SHARE"
                    if not db.execute(fence, (self.me,)).fetchone():
                        raise self._deposed()
                yield _Session(db)

    def is_alive(self, db: Connection, owner: str) -> bool:
        sessions = "FROM pg_stat_activity WHERE application_name = ?"
        db.execute("SELECT pg_stat_clear_snapshot()")
        # An owner with no session left has died, so its lease need not run out first.
        query = f"SELECT ends > clock_timestamp() AND EXISTS (SELECT 1 {sessions}) FROM leases"
        lease = db.execute(f"{query} WHERE owner = ?", (f"referee {owner}", owner)).fetchone()
        if lease == (False,):
            db.execute(f"SELECT pg_terminate_backend(pid) {sessions}", (f"referee {owner}",))
            db.execute("DELETE FROM leases WHERE owner = ?", (owner,))
        return bool(lease and lease[0])

    def check_lease(self) -> None:
        if self._good_until is not None and time.monotonic() > self._good_until:
            raise self._deposed()

    def _take_lease(self) -> None:
        began, keeper = time.monotonic(), self._connect()
        keeper.execute("DELETE FROM leases WHERE ends < now() - interval '1 day'")
        keeper.execute(f"INSERT INTO leases VALUES (%s, now() + '{LEASE}s')", (self.me,))
        self._good_until = began + LEASE
        threading.Thread(target=self._keep_lease, args=(keeper,), daemon=True).start()

    def _keep_lease(self, keeper: psycopg.Connection[Any]) -> None:
        renew = f"UPDATE leases SET ends = now() + '{LEASE}s' WHERE owner = %s AND ends > now()"
        with suppress(psycopg.Error), keeper:
            while not self._closed.wait(RENEWAL):
                began = time.monotonic()
                if not keeper.execute(renew, (self.me,)).rowcount:
                    break
                self._good_until = began + LEASE
        self._good_until = 0

    def close(self) -> None:
        self._closed.set()
        with suppress(psycopg.Error):
            self._connection.execute("DELETE FROM leases WHERE owner = %s", (self.me,))
        self._connection.close()

    def _deposed(self) -> Deposed:
        return Deposed(f"This referee has lost its hold on {self.name}. All that it said is saved.")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            if self._connection.closed or self._connection.broken:
                self._good_until = 0
                raise self._deposed() from None
            # Only the error's name is passed on, since its details quote the row.
            raise StoreError(f"Cannot use {self.name}: {type(error).__name__}.") from None
