"""The store, in SQL that SQLite and PostgreSQL share."""

from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter
from zlib import crc32

from attrs import astuple

from referee.api.posts import Millis
from referee.errors import quoted
from referee.format.journal import Entry
from referee.format.stored import StoredMatch, Summary
from referee.ports.scheduler import Stopwatch
from referee.ports.store import Beat, Change, Progress, Receipt, Served, StoreError
from storage.database import Connection, Mode
from storage.shelf import SqlShelf

NOBODY, RETIRED = "(nobody)", "(retired)"
RECEIPTS_KEPT: Millis = 48 * 60 * 60 * 1000
"""Counted back from a chat's latest receipt. No platform repeats a message that is older."""
TABLES_OF_A_MATCH = ("journal", "outbox", "setups", "codes", "states")
TABLES = (*TABLES_OF_A_MATCH, "matches", "owners", "inbox", "packs", "pictures")
_UNFINISHED = "(status NOT LIKE 'finished%' OR id IN (SELECT match FROM outbox))"
_WHOLE = 2**62
_RECEIPT = attrgetter("platform", "chat", "sent", "order")


class SqlStore(SqlShelf):
    @property
    def name(self) -> str:
        return self._database.name

    @property
    def allows_standby(self) -> bool:
        return self._database.has_leases

    def check_lease(self) -> None:
        self._database.check_lease()

    def close(self) -> None:
        self._database.close()

    # Looking

    def summaries(self) -> Sequence[tuple[Summary, Millis]]:
        with self._database.transaction(Mode.READ) as db:
            rows = db.execute(
                """SELECT id, game, players, status, platform, room, changed
                   FROM matches JOIN states ON match = id ORDER BY changed DESC"""
            )
            return [(Summary(*row[:-1]), row[-1]) for row in rows]

    def read(self, match_id: str) -> StoredMatch:
        with self._database.transaction(Mode.READ) as db:
            return self._record(db, match_id, entries=_WHOLE)

    def latest_in(self, platform: str, room: str) -> str | None:
        query = """SELECT id FROM matches JOIN states ON match = id WHERE platform = ? AND room = ?
                   ORDER BY status LIKE 'finished%', changed DESC"""
        return self._database.first(query, platform, room)

    def with_code(self, code: str) -> str | None:
        return self._database.first("SELECT match FROM codes WHERE code = ?", code)

    def _record(self, db: Connection, match_id: str, *, entries: int) -> StoredMatch:
        row = db.execute(
            """SELECT game, players, status, platform, room, format, crc, state,
                      reading, since, coalesce(now, 0), coalesce(cut_off, wall)
               FROM matches LEFT JOIN states ON match = matches.id
               LEFT JOIN owners ON owners.id = owner WHERE matches.id = ?""",
            (match_id,),
        ).fetchone()
        if row is None:
            raise StoreError(
                f"There is no match {quoted(match_id)} in {self.name}. "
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
        query = "SELECT digest, crc, body FROM setups WHERE match = ? ORDER BY 1"
        setups = db.execute(query, (match_id,)).fetchall()
        if any(crc != crc32(str(body).encode()) for _, crc, body in setups):
            raise self._database.damaged()
        outbox = db.execute("SELECT seq, body FROM outbox WHERE match = ? ORDER BY 1", (match_id,))
        return StoredMatch(
            summary=Summary(match_id, *summary),
            format=version,
            state=state,
            clock=Stopwatch(reading, since).read(now),
            last_seen=wall,
            setups={digest: body for digest, _, body in setups},
            journal=[Entry(*entry) for entry in reversed(journal)],
            outbox=dict(outbox.fetchall()),
        )

    # Owning

    def claim(self, match_id: str) -> StoredMatch:
        with self._database.transaction(Mode.CLAIM) as db:
            return self._claim(db, match_id)

    def serve(self, platform: str) -> None:
        with self._database.transaction(Mode.CLAIM) as db:
            row = db.execute("SELECT owner FROM servers WHERE platform = ?", (platform,)).fetchone()
            if row and self._is_another_alive(db, row[0]):
                raise Served(f"Another referee is serving {platform} from {self.name}.")
            db.execute("DELETE FROM servers WHERE platform = ?", (platform,))
            db.execute("INSERT INTO servers VALUES (?, ?)", (platform, self._me))

    def claim_all(self, platform: str) -> Mapping[str, StoredMatch | StoreError]:
        with self._database.transaction(Mode.CLAIM) as db:
            query = f"SELECT id FROM matches WHERE platform = ? AND {_UNFINISHED} ORDER BY id"
            claimed: dict[str, StoredMatch | StoreError] = {}
            dead: set[str] = set()
            for (match_id,) in db.execute(query, (platform,)).fetchall():
                try:
                    claimed[match_id] = self._claim(db, match_id, dead)
                except StoreError as error:
                    claimed[match_id] = error
            return claimed

    def retire(self, match_id: str) -> None:
        with self._database.transaction(Mode.CLAIM) as db:
            self._must_be_free(db, match_id)
            self._hand_to(db, RETIRED, self._record(db, match_id, entries=1))

    def _claim(self, db: Connection, match_id: str, dead: set[str] | None = None) -> StoredMatch:
        if self._must_be_free(db, match_id, dead) == RETIRED:
            raise StoreError(
                f"The match {quoted(match_id)} was handed over. Import it to have it back."
            )
        record = self._record(db, match_id, entries=1)
        self._hand_to(db, self._me, record)
        return record

    def _must_be_free(self, db: Connection, match_id: str, dead: set[str] | None = None) -> str:
        """Returns the last owner, who can no longer write. `dead` saves asking twice."""
        row = db.execute("SELECT owner FROM states WHERE match = ?", (match_id,)).fetchone()
        owner = str(row[0]) if row else ""
        dead = set() if dead is None else dead
        if owner and owner not in dead and self._is_another_alive(db, owner):
            raise StoreError(
                f"Another referee is running the match {quoted(match_id)}. Stop that one first."
            )
        dead.add(owner)
        return owner

    def _is_another_alive(self, db: Connection, owner: str) -> bool:
        return owner != self._me and self._database.is_alive(db, owner)

    def _hand_to(self, db: Connection, owner: str, record: StoredMatch) -> None:
        db.execute(
            "UPDATE states SET owner = ?, reading = ?, since = NULL, cut_off = ? WHERE match = ?",
            (owner, record.clock, record.last_seen, record.summary.id),
        )

    @property
    def _me(self) -> str:
        return self._database.me

    # Changing

    def commit(
        self, beat: Beat, changes: Sequence[Change], judged: Collection[Receipt] = ()
    ) -> Mapping[str, StoreError]:
        with self._database.transaction() as db:
            db.execute(
                """INSERT INTO owners VALUES (?, ?, ?) ON CONFLICT (id)
                   DO UPDATE SET now = excluded.now, wall = excluded.wall""",
                (self._me, beat.now, beat.wall),
            )
            refused = {c.id: error for c in changes if (error := _write_state(db, self._me, c))}
            _append(db, [change for change in changes if change.id not in refused])
            if judged:
                db.executemany(
                    """INSERT INTO inbox VALUES (?, ?, ?, ?, NULL)
                       ON CONFLICT (platform, chat, sent, place) DO UPDATE SET body = NULL""",
                    map(_RECEIPT, judged),
                )
        return refused

    def restore(self, record: StoredMatch) -> None:
        match_id, clock = record.summary.id, record.clock
        with self._database.transaction(Mode.CLAIM) as db:
            if self._must_be_free(db, match_id):
                stored = self._record(db, match_id, entries=1)
                last = stored.journal[-1]
                if last not in record.journal[last.number - 1 : last.number]:
                    raise StoreError(
                        f"The database has a match {quoted(match_id)} with events that the "
                        "snapshot lacks. Nothing was changed. Import it into another database."
                    )
                clock = max(clock, stored.clock) if last == record.journal[-1] else clock
            _remove(db, [match_id])
            progress = Progress(
                record.summary,
                record.format,
                record.state,
                record.journal,
                record.setups,
                record.outbox,
            )
            change = Change(match_id, Stopwatch(clock), (), progress, record.last_seen)
            _write_state(db, NOBODY, change)
            _append(db, [change])

    def prune(self, before: Millis) -> int:
        removed = 0
        while True:  # in small transactions, so that a running server does not wait
            with self._database.transaction(Mode.CLAIM) as db:
                query = f"""SELECT id FROM matches JOIN states ON match = id
                            WHERE changed < ? AND NOT {_UNFINISHED} LIMIT 100"""
                ids = [match_id for (match_id,) in db.execute(query, (before,))]
                _remove(db, ids)
                if not ids:
                    db.execute("DELETE FROM owners WHERE id NOT IN (SELECT owner FROM states)")
                    return removed
            removed += len(ids)

    def copy_to(self, target: "SqlStore") -> int:
        """Everything, as of one instant, into an empty store. Returns the number of matches."""
        with self._database.transaction(Mode.READ) as db, target._database.transaction() as copy:
            if any(copy.execute(f"SELECT 1 FROM {table}").fetchone() for table in TABLES):
                raise StoreError(f"There is data in {target.name} already. Choose a new one.")
            for table in TABLES:
                cursor = db.execute(f"SELECT * FROM {table}")
                while rows := cursor.fetchmany(500):
                    marks = ", ".join("?" * len(rows[0]))
                    copy.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
                    db.execute("SELECT 1")  # PostgreSQL ends a transaction that sits idle
            return int(copy.execute("SELECT count(*) FROM matches").fetchone()[0])

    # The inbox

    def receive(self, messages: Mapping[Receipt, str]) -> Collection[Receipt]:
        insert = "INSERT INTO inbox VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        with self._database.transaction() as db:
            # Counted from what was judged before, so that a long outage wipes out no receipt.
            # One message in 32 is often enough.
            for platform, chat in {(r.platform, r.chat) for r in messages if r.order % 32 == 0}:
                here = "FROM inbox WHERE platform = ? AND chat = ? AND body IS NULL"
                latest = f"SELECT sent {here} ORDER BY sent DESC LIMIT 1"
                db.execute(
                    f"DELETE {here} AND sent < ({latest}) - ?",
                    (platform, chat, platform, chat, RECEIPTS_KEPT),
                )
            return [
                receipt
                for receipt, body in messages.items()
                if db.execute(insert, (*_RECEIPT(receipt), body)).rowcount
            ]

    def unjudged(self, platform: str) -> Mapping[Receipt, str]:
        with self._database.transaction(Mode.READ) as db:
            query = "SELECT * FROM inbox WHERE platform = ? AND body IS NOT NULL"
            return {Receipt(*row[:-1]): row[-1] for row in db.execute(query, (platform,))}

    def last_received(self, platform: str) -> Mapping[str, Millis]:
        with self._database.transaction(Mode.READ) as db:
            query = "SELECT chat, max(sent) FROM inbox WHERE platform = ? GROUP BY chat"
            return dict(db.execute(query, (platform,)).fetchall())


def _write_state(db: Connection, owner: str, change: Change) -> StoreError | None:
    """One statement, which changes nothing unless the match is this owner's, or is new."""
    columns = "reading = ?, since = ?, cut_off = ?"
    values: list[object] = [change.watch.reading, change.watch.since, change.cut_off]
    if progress := change.progress:
        state = progress.state
        columns += ", changed = ?, format = ?, crc = ?, state = ?"
        values += progress.entries[-1].wall, progress.format, crc32(state.encode()), state
    if progress and progress.entries[0].number == 1:
        insert = "INSERT INTO states VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        if db.execute(insert, (change.id, owner, *values)).rowcount:
            return None
        return StoreError(
            f"There is already a match {quoted(change.id)}. Resume it, or use another id."
        )
    update = f"UPDATE states SET {columns} WHERE match = ? AND owner = ?"
    if db.execute(update, (*values, change.id, owner)).rowcount:
        return None
    return StoreError(f"The match {quoted(change.id)} has been taken over or removed.")


def _append(db: Connection, changes: Sequence[Change]) -> None:
    news = [(change.id, change.progress) for change in changes if change.progress]
    batches: dict[str, list[tuple[object, ...]]] = {
        """INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
           players = excluded.players, status = excluded.status,
           platform = excluded.platform, room = excluded.room""": [
            astuple(p.summary) for _, p in news if p.summary
        ],
        "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?)": [
            (i, e.number, e.at, e.wall, e.event, e.hash) for i, p in news for e in p.entries
        ],
        "INSERT INTO setups VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING": [
            (i, digest, crc32(body.encode()), body)
            for i, p in news
            for digest, body in p.setups.items()
        ],
        "DELETE FROM codes WHERE match = ?": [(i,) for i, p in news if p.codes is not None],
        "INSERT INTO codes VALUES (?, ?)": [(i, code) for i, p in news for code in p.codes or ()],
        "INSERT INTO outbox VALUES (?, ?, ?)": [
            (i, *post) for i, p in news for post in p.posts.items()
        ],
        "DELETE FROM outbox WHERE match = ? AND seq = ?": [
            (change.id, seq) for change in changes for seq in change.delivered
        ],
    }
    for query, rows in batches.items():
        if rows:
            db.executemany(query, rows)


def _remove(db: Connection, ids: Sequence[str]) -> None:
    keys = [(match_id,) for match_id in ids]
    for table in TABLES_OF_A_MATCH:
        db.executemany(f"DELETE FROM {table} WHERE match = ?", keys)
    db.executemany("DELETE FROM matches WHERE id = ?", keys)
