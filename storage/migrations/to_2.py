"""Takes the pictures out of setups and packs, and lists each match's people and result.

A row that is damaged is left as it is, so it spoils its own match and not the upgrade.
"""

import json
from hashlib import sha256
from zlib import crc32

from referee.format import format_1
from referee.format.codec import dumps
from storage.database import Connection

_KEEP = "INSERT INTO pictures VALUES (?, ?) ON CONFLICT DO NOTHING"


def change_rows(db: Connection) -> None:
    # A row at a time, since they can be large.
    for key in db.execute("SELECT platform, account, name, label FROM old_pictures").fetchall():
        where = "platform = ? AND account = ? AND name = ? AND label = ?"
        (data,) = db.execute(f"SELECT data FROM old_pictures WHERE {where}", key).fetchone()
        db.execute(_KEEP, (digest := sha256(data).hexdigest(), data))
        db.execute("INSERT INTO pack_pictures VALUES (?, ?, ?, ?, ?)", (*key, digest))
    db.execute("DROP TABLE old_pictures")
    pictured = "SELECT match, digest FROM setups JOIN matches ON id = match WHERE game = ?"
    for match_id, digest in db.execute(pictured, ("biggest-brain",)).fetchall():
        _change_setup(db, match_id, digest)
    for (match_id,) in db.execute("SELECT match FROM states").fetchall():
        _change_state(db, match_id)
    db.execute("UPDATE states SET format = 2")


def _change_setup(db: Connection, match_id: str, digest: str) -> None:
    where, key = "WHERE match = ? AND digest = ?", (match_id, digest)
    crc, body = db.execute(f"SELECT crc, body FROM setups {where}", key).fetchone()
    if crc != crc32(str(body).encode()):
        return
    pictures: dict[str, bytes] = {}
    format_1.upgrade_setup(setup := json.loads(body), pictures)
    if pictures:
        body = dumps(setup)
        db.execute(
            f"UPDATE setups SET crc = ?, body = ? {where}", (crc32(body.encode()), body, *key)
        )
        db.executemany(_KEEP, pictures.items())
        rows = [(match_id, name) for name in pictures]
        db.executemany("INSERT INTO match_pictures VALUES (?, ?) ON CONFLICT DO NOTHING", rows)


def _change_state(db: Connection, match_id: str) -> None:
    def entry(head: str) -> tuple[int, str]:
        query = "SELECT wall, event FROM journal WHERE match = ? AND hash = ?"
        ((wall, event),) = db.execute(query, (match_id, head))
        return wall, event

    try:
        ((crc, text),) = db.execute("SELECT crc, state FROM states WHERE match = ?", (match_id,))
        if crc != crc32(str(text).encode()):
            return
        format_1.upgrade_state(state := json.loads(text), entry)
    except (ValueError, KeyError):
        return
    venue, people = state["venue"], (state["host"], *state["cohosts"], *state["players"])
    db.execute("UPDATE matches SET arrived = ? WHERE id = ?", (venue["since"], match_id))
    rows = {(venue["platform"], p["account"], match_id) for p in people if "account" in p}
    db.executemany("INSERT INTO people VALUES (?, ?, ?)", rows)
    text, end = dumps(state), state["status"]
    if end["type"] != "Finished":
        return
    update = "UPDATE states SET crc = ?, state = ? WHERE match = ?"
    db.execute(update, (crc32(text.encode()), text, match_id))
    accounts = (player.get("account") for player in state["players"])
    result = match_id, end["winner"], end["reason"], *accounts, end["time"]
    db.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)", result)
