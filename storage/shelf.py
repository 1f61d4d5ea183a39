"""The part of the store that keeps hosts' packs."""

from collections.abc import Sequence

from attrs import astuple

from referee.content.files import Upload
from referee.ports.store import Host, PackSummary, Store
from storage.database import Connection, Database, Mode

_HOSTS = "platform = ? AND account = ?"
_ONE_PACK = f"{_HOSTS} AND name = ?"
_KEEP_PICTURE = """INSERT INTO pictures VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (platform, account, name, label) DO UPDATE SET data = excluded.data"""


class SqlShelf(Store):
    def __init__(self, database: Database) -> None:
        self._database = database

    def packs(self, host: Host) -> Sequence[PackSummary]:
        packs = f"SELECT name, game, length(data) FROM packs WHERE {_HOSTS} ORDER BY place DESC"
        sizes = f"SELECT label, length(data) FROM pictures WHERE {_ONE_PACK} ORDER BY label"
        with self._database.transaction(Mode.READ) as db:
            return [
                PackSummary(
                    name, game, size, dict(db.execute(sizes, (*astuple(host), name)).fetchall())
                )
                for name, game, size in db.execute(packs, astuple(host)).fetchall()
            ]

    def pack(self, host: Host, name: str) -> Upload | None:
        key = (*astuple(host), name)
        with self._database.transaction(Mode.READ) as db:
            row = db.execute(f"SELECT file, data FROM packs WHERE {_ONE_PACK}", key).fetchone()
            pictures = db.execute(f"SELECT label, data FROM pictures WHERE {_ONE_PACK}", key)
            return Upload(row[0], row[1], dict(pictures.fetchall())) if row else None

    def keep_pack(self, host: Host, name: str, game: str, upload: Upload) -> None:
        key = (*astuple(host), name)
        with self._database.transaction() as db:
            _forget(db, host, name)
            place = f"(SELECT coalesce(max(place), 0) + 1 FROM packs WHERE {_HOSTS})"
            db.execute(
                f"INSERT INTO packs VALUES (?, ?, ?, {place}, ?, ?, ?)",
                (*key, *astuple(host), game, upload.name, upload.data),
            )
            db.executemany(_KEEP_PICTURE, [(*key, *picture) for picture in upload.pictures.items()])

    def keep_picture(self, host: Host, name: str, label: str, data: bytes) -> None:
        with self._database.transaction() as db:
            db.execute(_KEEP_PICTURE, (*astuple(host), name, label, data))

    def forget_pack(self, host: Host, name: str) -> None:
        with self._database.transaction() as db:
            _forget(db, host, name)

    def shelf_size(self) -> int:
        sizes = (f"SELECT sum(length(data)) FROM {table}" for table in ("packs", "pictures"))
        return sum(int(self._database.first(query) or 0) for query in sizes)


def _forget(db: Connection, host: Host, name: str) -> None:
    for table in ("packs", "pictures"):
        db.execute(f"DELETE FROM {table} WHERE {_ONE_PACK}", (*astuple(host), name))
