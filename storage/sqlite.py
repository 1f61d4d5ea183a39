"""Matches and packs in an SQLite file."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection
from zlib import crc32

from attrs import astuple

from referee.content.files import Upload
from referee.errors import quoted
from referee.journal import Entry
from referee.posts import Millis
from referee.scheduler import Stopwatch
from referee.store import (
    Beat,
    Change,
    Host,
    Progress,
    Receipt,
    Record,
    Shelved,
    Store,
    StoreError,
    Summary,
)
from storage.database import Database
from storage.owners import Owners

NOBODY, RETIRED = "(nobody)", "(retired)"
RECEIPTS_KEPT: Millis = 48 * 60 * 60 * 1000
"""Counted back from a chat's latest message. No platform repeats a message that is older."""
_ONE_PACK = "platform = ? AND account = ? AND name = ?"


class SqliteStore(Store):
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self._database = Database(path, create=create)
        real = path.resolve()
        self._owners = Owners(real.with_name(f"{real.name}-owners"))

    def summaries(self) -> Sequence[tuple[Summary, Millis]]:
        with self._database.transaction(write=False) as db:
            rows = db.execute(
                "SELECT id, game, players, status, platform, room, changed FROM matches "
                "ORDER BY changed DESC"
            )
            return [(Summary(*row[:-1]), row[-1]) for row in rows]

    def read(self, match_id: str) -> Record:
        with self._database.transaction(write=False) as db:
            return self._record(db, match_id, entries=-1)

    def claim(self, match_id: str) -> Record:
        with self._database.transaction() as db:
            record = self._record(db, match_id, entries=1)
            self._must_be_free(db, match_id)
            if self._owner(db, match_id) == RETIRED:
                raise StoreError(
                    f"The match {quoted(match_id)} was handed over. Import it to have it back."
                )
            self._owners.enter()
            self._set_clock(db, self._me, _stopped(record, record.clock))
            return record

    def commit(
        self, beat: Beat, changes: Sequence[Change], judged: Collection[Receipt] = ()
    ) -> Mapping[str, StoreError]:
        refused = {}
        with self._database.transaction() as db:
            self._owners.enter()
            db.execute("REPLACE INTO owners VALUES (?, ?, ?)", (self._me, beat.now, beat.wall))
            for change in changes:
                if error := self._objection(db, change):
                    refused[change.id] = error
                    continue
                self._set_clock(db, self._me, change)
                if change.progress:
                    self._add(db, change.progress)
                db.executemany(
                    "DELETE FROM outbox WHERE match = ? AND seq = ?",
                    [(change.id, seq) for seq in change.delivered],
                )
            db.executemany("REPLACE INTO inbox VALUES (?, ?, ?, ?, NULL)", map(astuple, judged))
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
            self._set_clock(db, NOBODY, _stopped(record, clock))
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

    def retire(self, match_id: str) -> None:
        with self._database.transaction() as db:
            self._must_be_free(db, match_id)
            record = self._record(db, match_id, entries=1)
            self._set_clock(db, RETIRED, _stopped(record, record.clock))

    def serve(self, platform: str) -> Sequence[str]:
        with self._database.transaction() as db:
            for (owner,) in db.execute("SELECT owner FROM servers WHERE platform = ?", (platform,)):
                if owner != self._me and self._owners.is_alive(owner):
                    raise StoreError(
                        f"Another referee is serving {platform} from {self._database.path}. "
                        "Stop that one first."
                    )
            self._owners.enter()
            db.execute("REPLACE INTO servers VALUES (?, ?)", (platform, self._me))
            rows = db.execute(
                """SELECT id FROM matches WHERE platform = ?
                   AND (status NOT LIKE 'finished%' OR id IN (SELECT match FROM outbox))
                   ORDER BY changed""",
                (platform,),
            )
            return [match_id for (match_id,) in rows]

    def latest_in(self, platform: str, room: str) -> str | None:
        return self._one(
            "SELECT id FROM matches WHERE platform = ? AND room = ? ORDER BY changed DESC",
            platform,
            room,
        )

    def with_code(self, code: str) -> str | None:
        return self._one("SELECT match FROM codes WHERE code = ?", code)

    def receive(self, messages: Mapping[Receipt, str]) -> Collection[Receipt]:
        new = []
        with self._database.transaction() as db:
            for receipt, body in messages.items():
                row = (*astuple(receipt), body)
                if db.execute("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?, ?, ?)", row).rowcount:
                    new.append(receipt)
                db.execute(
                    """DELETE FROM inbox WHERE platform = ? AND chat = ? AND sent < ?
                       AND body IS NULL""",
                    (receipt.platform, receipt.chat, receipt.sent - RECEIPTS_KEPT),
                )
        return new

    def unjudged(self, platform: str) -> Mapping[Receipt, str]:
        with self._database.transaction(write=False) as db:
            rows = db.execute(
                "SELECT * FROM inbox WHERE platform = ? AND body IS NOT NULL", (platform,)
            )
            return {Receipt(*row[:-1]): row[-1] for row in rows}

    def last_received(self, platform: str, chat: str) -> Millis:
        latest = "SELECT max(sent) FROM inbox WHERE platform = ? AND chat = ?"
        return int(self._one(latest, platform, chat) or 0)

    def packs(self, host: Host) -> Sequence[Shelved]:
        sizes = f"SELECT label, length(data) FROM pictures WHERE {_ONE_PACK}"
        with self._database.transaction(write=False) as db:
            rows = db.execute(
                """SELECT name, game, length(data) FROM packs WHERE platform = ? AND account = ?
                   ORDER BY rowid DESC""",
                astuple(host),
            )
            return [
                Shelved(name, game, size, dict(db.execute(sizes, (*astuple(host), name))))
                for name, game, size in rows
            ]

    def pack(self, host: Host, name: str) -> Upload | None:
        key = (*astuple(host), name)
        with self._database.transaction(write=False) as db:
            row = db.execute(f"SELECT file, data FROM packs WHERE {_ONE_PACK}", key).fetchone()
            pictures = dict(db.execute(f"SELECT label, data FROM pictures WHERE {_ONE_PACK}", key))
        return Upload(row[0], row[1], pictures) if row else None

    def keep_pack(self, host: Host, name: str, game: str, upload: Upload) -> None:
        key = (*astuple(host), name)
        with self._database.transaction() as db:
            _forget(db, host, name)
            db.execute(
                "INSERT INTO packs VALUES (?, ?, ?, ?, ?, ?)",
                (*key, game, upload.name, upload.data),
            )
            db.executemany(
                "INSERT INTO pictures VALUES (?, ?, ?, ?, ?)",
                [(*key, *picture) for picture in upload.pictures.items()],
            )

    def keep_picture(self, host: Host, name: str, label: str, data: bytes) -> None:
        with self._database.transaction() as db:
            db.execute(
                "REPLACE INTO pictures VALUES (?, ?, ?, ?, ?)", (*astuple(host), name, label, data)
            )

    def forget_pack(self, host: Host, name: str) -> None:
        with self._database.transaction() as db:
            _forget(db, host, name)

    def shelf_size(self) -> int:
        sizes = (f"SELECT sum(length(data)) FROM {table}" for table in ("packs", "pictures"))
        return sum(int(self._one(query) or 0) for query in sizes)

    def close(self) -> None:
        self._database.close()
        self._owners.leave()

    @property
    def _me(self) -> str:
        return self._owners.me

    def _one(self, query: str, *values: str) -> str | None:
        with self._database.transaction(write=False) as db:
            row = db.execute(f"{query} LIMIT 1", values).fetchone()
        return row[0] if row else None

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

    def _set_clock(self, db: Connection, owner: str, change: Change) -> None:
        db.execute(
            "REPLACE INTO clocks VALUES (?, ?, ?, ?, ?)",
            (change.id, owner, change.watch.reading, change.watch.since, change.cut_off),
        )

    def _add(self, db: Connection, progress: Progress) -> None:
        match_id, state = progress.summary.id, progress.state
        changed = progress.entries[-1].wall
        db.execute(
            """INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET
               (players, status, platform, room, changed, format, crc, state) = (
                   excluded.players, excluded.status, excluded.platform, excluded.room,
                   excluded.changed, excluded.format, excluded.crc, excluded.state)""",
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
        db.execute("DELETE FROM codes WHERE match = ?", (match_id,))
        db.executemany("INSERT INTO codes VALUES (?, ?)", [(match_id, c) for c in progress.codes])
        db.executemany(
            "INSERT INTO outbox VALUES (?, ?, ?)",
            [(match_id, *post) for post in progress.posts.items()],
        )

    def _record(self, db: Connection, match_id: str, *, entries: int) -> Record:
        row = db.execute(
            """SELECT game, players, status, platform, room, format, crc, state,
                      reading, since, coalesce(now, 0), coalesce(cut_off, wall)
               FROM matches LEFT JOIN clocks ON match = matches.id
               LEFT JOIN owners ON owners.id = owner WHERE matches.id = ?""",
            (match_id,),
        ).fetchone()
        if row is None:
            raise StoreError(
                f"There is no match {quoted(match_id)} in {self._database.path}. "
                "`referee list` shows the matches there."
            )
        *summary, version, crc, state, reading, since, now, wall = row
        journal = db.execute(
            """SELECT number, at, wall, event, hash FROM journal WHERE match = ?
               ORDER BY number DESC LIMIT ?""",
            (match_id, entries),
        ).fetchall()
        if not journal or wall is None or crc != crc32(str(state).encode()):
            raise self._database.damaged()
        return Record(
            summary=Summary(match_id, *summary),
            format=version,
            state=state,
            clock=Stopwatch(reading, since).read(now),
            last_seen=wall,
            setups=dict(db.execute("SELECT digest, body FROM setups WHERE match = ?", (match_id,))),
            journal=[Entry(*entry) for entry in reversed(journal)],
            outbox=dict(db.execute("SELECT seq, body FROM outbox WHERE match = ?", (match_id,))),
        )


def _forget(db: Connection, host: Host, name: str) -> None:
    for table in ("packs", "pictures"):
        db.execute(f"DELETE FROM {table} WHERE {_ONE_PACK}", (*astuple(host), name))


def _stopped(record: Record, clock: Millis) -> Change:
    return Change(record.summary.id, Stopwatch(clock), cut_off=record.last_seen)
