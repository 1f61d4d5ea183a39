"""Matches in an SQLite file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection
from zlib import crc32

from attrs import astuple

from referee.errors import quoted
from referee.journal import Entry
from referee.posts import Millis
from referee.scheduler import Stopwatch
from referee.store import Beat, Change, Progress, Record, Store, StoreError, Summary
from storage.database import Database
from storage.owners import Owners


class SqliteStore(Store):
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._database = Database(path, create=create)
        real = path.resolve()
        self._owners = Owners(real.with_name(f"{real.name}-owners"))

    def summaries(self) -> Sequence[tuple[Summary, Millis]]:
        with self._database.transaction(write=False) as db:
            rows = db.execute(
                "SELECT id, game, players, status, changed FROM matches ORDER BY changed DESC"
            )
            return [(Summary(*row[:4]), row[4]) for row in rows]

    def read(self, match_id: str) -> Record:
        with self._database.transaction(write=False) as db:
            return self._record(db, match_id, entries=-1)

    def claim(self, match_id: str) -> Record:
        with self._database.transaction() as db:
            record = self._record(db, match_id, entries=1)
            self._must_be_free(db, match_id)
            self._owners.enter()
            db.execute(
                "INSERT OR IGNORE INTO owners VALUES (?, 0, ?)", (self._me, record.last_seen)
            )
            self._set_clock(db, match_id, self._me, Stopwatch(record.clock))
            return record

    def commit(self, beat: Beat, changes: Sequence[Change]) -> Mapping[str, StoreError]:
        refused = {}
        with self._database.transaction() as db:
            self._owners.enter()
            db.execute("REPLACE INTO owners VALUES (?, ?, ?)", (self._me, beat.now, beat.wall))
            for change in changes:
                if error := self._objection(db, change):
                    refused[change.id] = error
                    continue
                self._set_clock(db, change.id, self._me, change.watch)
                if change.progress:
                    self._add(db, change.progress)
                db.executemany(
                    "DELETE FROM outbox WHERE match = ? AND seq = ?",
                    [(change.id, seq) for seq in change.delivered],
                )
        return refused

    def restore(self, record: Record) -> None:
        match_id = record.summary.id
        with self._database.transaction() as db:
            self._must_be_free(db, match_id)
            clock = record.clock
            if self._owner(db, match_id):
                stored = self._record(db, match_id, entries=1)
                last = stored.journal[-1]
                if last not in record.journal[last.number - 1 : last.number]:
                    raise StoreError(
                        f"The database has a match {quoted(match_id)} with events that the "
                        "snapshot lacks. Nothing was changed. Import it into another database."
                    )
                clock = max(clock, stored.clock) if last == record.journal[-1] else clock
            for table in ("journal", "outbox"):
                db.execute(f"DELETE FROM {table} WHERE match = ?", (match_id,))
            nobody = f"import:{match_id}"
            db.execute("REPLACE INTO owners VALUES (?, 0, ?)", (nobody, record.last_seen))
            self._set_clock(db, match_id, nobody, Stopwatch(clock))
            self._add(
                db,
                Progress(
                    record.summary,
                    record.format,
                    record.state,
                    record.journal,
                    record.setups,
                    record.outbox,
                ),
            )

    def close(self) -> None:
        self._database.close()
        self._owners.leave()

    @property
    def _me(self) -> str:
        return self._owners.me

    def _owner(self, db: Connection, match_id: str) -> str | None:
        row = db.execute("SELECT owner FROM clocks WHERE match = ?", (match_id,)).fetchone()
        return str(row[0]) if row else None

    def _must_be_free(self, db: Connection, match_id: str) -> None:
        owner = self._owner(db, match_id)
        if owner and owner != self._me and self._owners.is_alive(owner):
            raise StoreError(
                f"Another referee is running the match {quoted(match_id)}. Stop that one first."
            )

    def _objection(self, db: Connection, change: Change) -> StoreError | None:
        owner = self._owner(db, change.id)
        if change.progress and change.progress.entries[0].number == 1:
            if owner is None:
                return None
            return StoreError(
                f"There is already a match {quoted(change.id)}. Resume it, or choose another id."
            )
        if owner == self._me:
            return None
        return StoreError(f"Another referee has taken over the match {quoted(change.id)}.")

    def _set_clock(self, db: Connection, match_id: str, owner: str, watch: Stopwatch) -> None:
        db.execute(
            "REPLACE INTO clocks VALUES (?, ?, ?, ?)", (match_id, owner, watch.reading, watch.since)
        )

    def _add(self, db: Connection, progress: Progress) -> None:
        match_id, state = progress.summary.id, progress.state
        changed = progress.entries[-1].wall
        db.execute(
            """INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
               (players, status, changed, format, crc, state) = (?3, ?4, ?5, ?6, ?7, ?8)""",
            (*astuple(progress.summary), changed, progress.format, crc32(state.encode()), state),
        )
        db.executemany(
            "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?)",
            [(match_id, *astuple(entry)) for entry in progress.entries],
        )
        db.executemany(
            "INSERT OR IGNORE INTO setups VALUES (?, ?, ?)",
            [(match_id, *setup) for setup in progress.setups.items()],
        )
        db.executemany(
            "INSERT INTO outbox VALUES (?, ?, ?)",
            [(match_id, *post) for post in progress.posts.items()],
        )

    def _record(self, db: Connection, match_id: str, *, entries: int) -> Record:
        row = db.execute(
            """SELECT game, players, status, format, crc, state, reading, since, now, wall
               FROM matches LEFT JOIN clocks ON match = matches.id
               LEFT JOIN owners ON owners.id = owner WHERE matches.id = ?""",
            (match_id,),
        ).fetchone()
        if row is None:
            raise StoreError(
                f"There is no match {quoted(match_id)} in {self._database.path}. "
                "`referee list` shows the matches there."
            )
        game, players, status, version, crc, state, reading, since, now, wall = row
        journal = db.execute(
            """SELECT number, at, wall, event, hash FROM journal WHERE match = ?
               ORDER BY number DESC LIMIT ?""",
            (match_id, entries),
        ).fetchall()
        if not journal or now is None or crc != crc32(str(state).encode()):
            raise self._database.damaged()
        return Record(
            summary=Summary(match_id, game, players, status),
            format=version,
            state=state,
            clock=Stopwatch(reading, since).read(now),
            last_seen=wall,
            setups=dict(db.execute("SELECT digest, body FROM setups WHERE match = ?", (match_id,))),
            journal=[Entry(*entry) for entry in reversed(journal)],
            outbox=dict(db.execute("SELECT seq, body FROM outbox WHERE match = ?", (match_id,))),
        )
