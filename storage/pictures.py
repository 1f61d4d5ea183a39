"""Each picture once, under its SHA-256, however many packs and matches show it.

Change them only in a `CLAIM`, or a sweep could take one just as it gains a user.
"""

from collections.abc import Mapping

from storage.database import Connection


def keep(db: Connection, pictures: Mapping[str, bytes]) -> None:
    for digest, data in pictures.items():
        if not db.execute("SELECT 1 FROM pictures WHERE digest = ?", (digest,)).fetchone():
            db.execute("INSERT INTO pictures VALUES (?, ?)", (digest, data))


def one(db: Connection, digest: str) -> bytes:
    row = db.execute("SELECT data FROM pictures WHERE digest = ?", (digest,)).fetchone()
    return bytes(row[0]) if row else b""


def keep_for(db: Connection, match_id: str, pictures: Mapping[str, bytes]) -> None:
    keep(db, pictures)
    rows = [(match_id, digest) for digest in pictures]
    db.executemany("INSERT INTO match_pictures VALUES (?, ?) ON CONFLICT DO NOTHING", rows)


def of_match(db: Connection, match_id: str) -> dict[str, bytes]:
    query = "SELECT digest, data FROM match_pictures JOIN pictures USING (digest) WHERE match = ?"
    return dict(db.execute(query, (match_id,)).fetchall())


def sweep(db: Connection) -> None:
    """Remove those that nothing shows any more."""
    db.execute(
        """DELETE FROM pictures WHERE digest IN (SELECT digest FROM pictures
           EXCEPT SELECT digest FROM match_pictures EXCEPT SELECT digest FROM pack_pictures)"""
    )
