"""The packs that hosts have sent, and the photos that go with them."""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from attrs import astuple

from referee.api.posts import Millis
from referee.content.files import Upload
from referee.ports.store import Account, Packs, PackSummary
from storage import pictures
from storage.database import Connection, Database, Mode

_HOSTS = "platform = ? AND account = ?"
_ONE_PACK = f"{_HOSTS} AND name = ?"
_PICTURES = "pack_pictures JOIN pictures USING (digest)"


class SqlPacks(Packs):
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, host: Account) -> Sequence[PackSummary]:
        key = astuple(host)
        packs = f"SELECT name, game, length(data) FROM packs WHERE {_HOSTS} ORDER BY place DESC"
        sizes = f"SELECT label, length(data) FROM {_PICTURES} WHERE {_ONE_PACK} ORDER BY label"
        with self._database.transaction(Mode.READ) as db:
            return [
                PackSummary(name, game, size, dict(db.execute(sizes, (*key, name)).fetchall()))
                for name, game, size in db.execute(packs, key).fetchall()
            ]

    def load(self, host: Account, name: str) -> Upload | None:
        key = (*astuple(host), name)
        with self._database.transaction(Mode.READ) as db:
            row = db.execute(f"SELECT file, data FROM packs WHERE {_ONE_PACK}", key).fetchone()
            photos = db.execute(f"SELECT label, data FROM {_PICTURES} WHERE {_ONE_PACK}", key)
            return Upload(row[0], row[1], dict(photos.fetchall())) if row else None

    def keep(self, host: Account, name: str, game: str, upload: Upload) -> None:
        key = (*astuple(host), name)
        with self._database.transaction(Mode.CLAIM) as db:
            _forget(db, host, name)
            place = f"(SELECT coalesce(max(place), 0) + 1 FROM packs WHERE {_HOSTS})"
            db.execute(
                f"INSERT INTO packs VALUES (?, ?, ?, {place}, ?, ?, ?)",
                (*key, *astuple(host), game, upload.name, upload.data),
            )
            _show(db, key, upload.pictures)

    def keep_picture(self, host: Account, name: str, label: str, data: bytes) -> None:
        with self._database.transaction(Mode.CLAIM) as db:
            _show(db, (*astuple(host), name), {label: data})

    def forget(self, host: Account, name: str) -> None:
        with self._database.transaction(Mode.CLAIM) as db:
            _forget(db, host, name)
            pictures.sweep(db)

    def charge(
        self, host: Account, sizes: Mapping[str, int], at: Millis, since: Millis, most: int
    ) -> bool:
        key = astuple(host)
        with self._database.transaction() as db:
            db.execute("DELETE FROM charges WHERE at < ?", (since,))
            charged = dict(
                db.execute(f"SELECT digest, size FROM charges WHERE {_HOSTS}", key).fetchall()
            )
            if sum({**charged, **sizes}.values()) > most:
                return False
            rows = [(*key, digest, size, at) for digest, size in sizes.items()]
            db.executemany(
                "INSERT INTO charges VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", rows
            )
        return True

    def keep_loose(self, digest: str, data: bytes) -> None:
        with self._database.transaction(Mode.CLAIM) as db:
            pictures.keep(db, {digest: data})

    def size(self) -> int:
        sizes = (f"SELECT sum(length(data)) FROM {table}" for table in ("packs", "pictures"))
        return sum(int(self._database.first(query) or 0) for query in sizes)


def _show(db: Connection, pack: tuple[str, ...], photos: Mapping[str, bytes]) -> None:
    digests = {label: sha256(data).hexdigest() for label, data in photos.items()}
    pictures.keep(db, {digests[label]: data for label, data in photos.items()})
    db.executemany(
        """INSERT INTO pack_pictures VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (platform, account, name, label) DO UPDATE SET digest = excluded.digest""",
        [(*pack, *pair) for pair in digests.items()],
    )
    pictures.sweep(db)


def _forget(db: Connection, host: Account, name: str) -> None:
    for table in ("packs", "pack_pictures"):
        db.execute(f"DELETE FROM {table} WHERE {_ONE_PACK}", (*astuple(host), name))
