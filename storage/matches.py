"""Matches: their states, journals, setups and unsent posts, and who owns each."""

from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from zlib import crc32

from attrs import astuple, evolve

from referee.api.posts import Millis
from referee.errors import quoted
from referee.format.journal import Entry
from referee.format.snapshot import FORMAT
from referee.format.stored import StoredMatch, Summary
from referee.ports.scheduler import Stopwatch
from referee.ports.store import Account, Beat, Change, Matches, Owned, Progress, Receipt, StoreError
from storage import inbox, pictures, players, results
from storage.database import Connection, Database, Mode

NOBODY, RETIRED = "(nobody)", "(retired)"
TABLES = (
    "journal",
    "outbox",
    "setups",
    "match_pictures",
    "codes",
    "results",
    "people",
    "cards",
    "notes",
    "states",
)
"""Those with a column that names a match."""
_UNFINISHED = "(status NOT LIKE 'finished%' OR id IN (SELECT match FROM outbox))"
_IN_A_SEASON = "EXISTS (SELECT 1 FROM seasons s WHERE s.id = matches.season AND is_over = 0)"
_SUMMARIES = """SELECT id, game, players, status, platform, room, arrived, season, changed
                FROM matches JOIN states ON match = id"""
_THEIRS = "SELECT match FROM people WHERE platform = ? AND account = ?"
_WHOLE = 2**62
AT_ONCE = 500
"""So that a restart never has the text of every match in memory."""


class SqlMatches(Matches):
    def __init__(self, database: Database) -> None:
        self._database = database

    # Looking

    def summaries(self) -> Sequence[tuple[Summary, Millis]]:
        with self._database.transaction(Mode.READ) as db:
            ended, rows = results.read(db), db.execute(f"{_SUMMARIES} ORDER BY changed DESC")
            return [(evolve(Summary(*row), result=ended.get(row[0])), at) for *row, at in rows]

    def among(self, match_ids: Sequence[str]) -> Mapping[str, Summary]:
        found = {}
        with self._database.transaction(Mode.READ) as db:
            for match_id in match_ids:
                for *row, _ in db.execute(f"{_SUMMARIES} WHERE id = ?", (match_id,)).fetchall():
                    result = results.read(db, match_id).get(match_id)
                    found[match_id] = evolve(Summary(*row), result=result)
        return found

    def of_person(self, person: Account, most: int) -> Sequence[tuple[Summary, Millis]]:
        query = f"{_SUMMARIES} WHERE id IN ({_THEIRS}) ORDER BY arrived DESC, changed DESC LIMIT ?"
        with self._database.transaction(Mode.READ) as db:
            return [(Summary(*row), at) for *row, at in db.execute(query, (*astuple(person), most))]

    def is_known_to(self, match_id: str, person: Account, room: str) -> bool:
        query = f"""SELECT id FROM matches WHERE id = ?
                    AND (id IN ({_THEIRS}) OR (platform = ? AND room = ?))"""
        return bool(self._database.first(query, match_id, *astuple(person), person.platform, room))

    def read(self, match_id: str) -> StoredMatch:
        with self._database.transaction(Mode.READ) as db:
            stored, found = (
                self._read(db, match_id, entries=_WHOLE),
                pictures.of_match(db, match_id),
            )
        return evolve(
            stored, pictures={digest: self._sound(digest, found[digest]) for digest in found}
        )

    def peek(self, match_id: str) -> StoredMatch:
        with self._database.transaction(Mode.READ) as db:
            return self._read(db, match_id, entries=1)

    def entries(self, match_id: str, most: int, after: int) -> list[Entry]:
        with self._database.transaction(Mode.READ) as db:
            return _journal(db, match_id, most, after)

    def picture(self, digest: str) -> bytes:
        with self._database.transaction(Mode.READ) as db:
            return self._sound(digest, pictures.one(db, digest))

    def _sound(self, digest: str, data: bytes) -> bytes:
        if sha256(data).hexdigest() != digest:
            raise self._database.damaged()
        return data

    def latest_in(self, platform: str, room: str) -> str | None:
        query = """SELECT id FROM matches JOIN states ON match = id WHERE platform = ? AND room = ?
                   ORDER BY status LIKE 'finished%', arrived DESC, changed DESC"""
        return self._database.first(query, platform, room)

    def with_code(self, code: str) -> str | None:
        return self._database.first("SELECT match FROM codes WHERE code = ?", code)

    def _read(self, db: Connection, match_id: str, *, entries: int) -> StoredMatch:
        row = db.execute(
            """SELECT game, players, status, platform, room, arrived, season, format, crc, state,
                      reading, since, coalesce(now, 0), coalesce(cut_off, wall)
               FROM matches LEFT JOIN states ON match = matches.id
               LEFT JOIN owners ON owners.id = owner WHERE matches.id = ?""",
            (match_id,),
        ).fetchone()
        if row is None:
            raise StoreError(
                f"There is no match {quoted(match_id)} in {self._database.name}. "
                "`referee list` shows the matches there."
            )
        *summary, version, crc, state, reading, since, now, wall = row
        journal = _journal(db, match_id, entries)
        if not journal or wall is None or crc != crc32(str(state).encode()):
            raise self._database.damaged()
        query = "SELECT digest, crc, body FROM setups WHERE match = ? ORDER BY 1"
        setups = db.execute(query, (match_id,)).fetchall()
        if any(crc != crc32(str(body).encode()) for _, crc, body in setups):
            raise self._database.damaged()
        result = results.read(db, match_id).get(match_id) if "finished" in summary[2] else None
        outbox = db.execute("SELECT seq, body FROM outbox WHERE match = ? ORDER BY 1", (match_id,))
        return StoredMatch(
            summary=evolve(Summary(match_id, *summary), result=result),
            format=version,
            state=state,
            clock=Stopwatch(reading, since).read(now),
            last_seen=wall,
            setups={digest: body for digest, _, body in setups},
            journal=journal,
            outbox=dict(outbox.fetchall()),
        )

    # Owning

    def claim(self, match_id: str) -> StoredMatch:
        with self._database.transaction(Mode.CLAIM) as db:
            return self._claim(db, match_id)

    def claim_some(self, platform: str, after: str) -> Mapping[str, StoredMatch | StoreError]:
        with self._database.transaction(Mode.CLAIM) as db:
            query = f"""SELECT id FROM matches WHERE platform = ? AND id > ? AND {_UNFINISHED}
                        ORDER BY id LIMIT {AT_ONCE}"""
            claimed: dict[str, StoredMatch | StoreError] = {}
            dead: set[str] = set()
            for (match_id,) in db.execute(query, (platform, after)).fetchall():
                try:
                    claimed[match_id] = self._claim(db, match_id, dead)
                except StoreError as error:
                    claimed[match_id] = error
            return claimed

    def release(self, match_id: str) -> None:
        with self._database.transaction() as db:
            query = "UPDATE states SET owner = ?, cut_off = changed WHERE match = ? AND owner = ?"
            db.execute(query, (NOBODY, match_id, self._database.me))

    def retire(self, match_id: str) -> None:
        with self._database.transaction(Mode.CLAIM) as db:
            self._must_be_free(db, match_id)
            self._hand_to(db, RETIRED, self._read(db, match_id, entries=1))

    def _claim(self, db: Connection, match_id: str, dead: set[str] | None = None) -> StoredMatch:
        if self._must_be_free(db, match_id, dead) == RETIRED:
            raise StoreError(
                f"The match {quoted(match_id)} was handed over. Import it to have it back."
            )
        stored = self._read(db, match_id, entries=1)
        self._hand_to(db, self._database.me, stored)
        return stored

    def _must_be_free(self, db: Connection, match_id: str, dead: set[str] | None = None) -> str:
        """Returns the last owner, who can no longer write. `dead` saves asking twice."""
        row = db.execute("SELECT owner FROM states WHERE match = ?", (match_id,)).fetchone()
        owner = str(row[0]) if row else ""
        dead = set() if dead is None else dead
        if owner and owner not in dead and self._database.is_another_alive(db, owner):
            raise Owned(
                f"Another referee is running the match {quoted(match_id)}. Stop that one first."
            )
        dead.add(owner)
        return owner

    def _hand_to(self, db: Connection, owner: str, stored: StoredMatch) -> None:
        db.execute(
            "UPDATE states SET owner = ?, reading = ?, since = NULL, cut_off = ? WHERE match = ?",
            (owner, stored.clock, stored.last_seen, stored.summary.id),
        )

    # Changing

    def commit(
        self, beat: Beat, changes: Sequence[Change], judged: Collection[Receipt] = ()
    ) -> Mapping[str, StoreError]:
        pictured = any(change.progress and change.progress.pictures for change in changes)
        with self._database.transaction(Mode.CLAIM if pictured else Mode.WRITE) as db:
            db.execute(
                """INSERT INTO owners VALUES (?, ?, ?) ON CONFLICT (id)
                   DO UPDATE SET now = excluded.now, wall = excluded.wall""",
                (self._database.me, beat.now, beat.wall),
            )
            refused = {
                c.id: error for c in changes if (error := _write_state(db, self._database.me, c))
            }
            _append(db, [change for change in changes if change.id not in refused])
            inbox.mark_judged(db, judged)
        return refused

    def restore(self, stored: StoredMatch) -> None:
        match_id, clock = stored.summary.id, stored.clock
        with self._database.transaction(Mode.CLAIM) as db:
            if self._must_be_free(db, match_id):
                ours = self._read(db, match_id, entries=1)
                last = ours.journal[-1]
                if last not in stored.journal[last.number - 1 : last.number]:
                    raise StoreError(
                        f"The database has a match {quoted(match_id)} with events that the "
                        "snapshot lacks. Nothing was changed. Import it into another database."
                    )
                clock = max(clock, ours.clock) if last == stored.journal[-1] else clock
            known = db.execute("SELECT * FROM people WHERE match = ?", (match_id,)).fetchall()
            _remove(db, [match_id])
            db.executemany("INSERT INTO people VALUES (?, ?, ?)", known)
            texts = stored.state, stored.journal, stored.setups, stored.outbox
            progress = Progress(stored.summary, *texts, pictures=stored.pictures)
            change = Change(match_id, Stopwatch(clock), (), progress, stored.last_seen)
            _write_state(db, NOBODY, change)
            _append(db, [change])
            pictures.sweep(db)

    def prune(self, before: Millis) -> int:
        removed = 0
        while True:  # in small transactions, so that a running server does not wait
            with self._database.transaction(Mode.CLAIM) as db:
                query = f"""SELECT id FROM matches JOIN states ON match = id
                            WHERE changed < ? AND NOT {_UNFINISHED} AND NOT {_IN_A_SEASON}
                            LIMIT 100"""
                ids = [match_id for (match_id,) in db.execute(query, (before,))]
                _remove(db, ids)
                if not ids:
                    db.execute("DELETE FROM owners WHERE id NOT IN (SELECT owner FROM states)")
                    pictures.sweep(db)
                    return removed
            removed += len(ids)


def _write_state(db: Connection, owner: str, change: Change) -> StoreError | None:
    """One statement, which changes nothing unless the match is this owner's, or is new."""
    columns = "reading = ?, since = ?, cut_off = ?"
    values: list[object] = [change.watch.reading, change.watch.since, change.cut_off]
    if progress := change.progress:
        state = progress.state
        columns += ", changed = ?, format = ?, crc = ?, state = ?"
        values += progress.entries[-1].wall, FORMAT, crc32(state.encode()), state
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
        """INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
           players = excluded.players, status = excluded.status,
           platform = excluded.platform, room = excluded.room, arrived = excluded.arrived""": [
            astuple(p.summary, recurse=False)[:-1] for _, p in news if p.summary
        ],
        "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?)": [
            (i, e.number, e.at, e.wall, e.event, e.hash, e.behaviour, e.kept)
            for i, p in news
            for e in p.entries
        ],
        "INSERT INTO setups VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING": [
            (i, digest, crc32(body.encode()), body)
            for i, p in news
            for digest, body in p.setups.items()
        ],
        "INSERT INTO people VALUES (?, ?, ?) ON CONFLICT DO NOTHING": [
            (p.summary.platform, account, i) for i, p in news if p.summary for account in p.people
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
    results.write(db, {i: p.summary.result for i, p in news if p.summary})
    players.write_bouts(db, news)
    for match_id, progress in news:
        if progress.pictures:
            pictures.keep_for(db, match_id, progress.pictures)


def _remove(db: Connection, ids: Sequence[str]) -> None:
    keys = [(match_id,) for match_id in ids]
    for table in TABLES:
        db.executemany(f"DELETE FROM {table} WHERE match = ?", keys)
    db.executemany("DELETE FROM matches WHERE id = ?", keys)


def _journal(db: Connection, match_id: str, most: int, after: int = 0) -> list[Entry]:
    query = """SELECT number, at, wall, event, hash, behaviour, kept FROM journal
               WHERE match = ? AND number > ? ORDER BY number DESC LIMIT ?"""
    return [Entry(*row) for row in db.execute(query, (match_id, after, most))][::-1]
