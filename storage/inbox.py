"""Chat messages until they are judged, and their receipts after that."""

from collections.abc import Collection, Mapping
from operator import attrgetter

from referee.api.posts import Millis
from referee.ports.store import Messages, Receipt
from storage.database import Connection, Database, Mode

RECEIPTS_KEPT: Millis = 48 * 60 * 60 * 1000
"""Counted back from a chat's latest receipt. No platform repeats a message that is older."""
_RECEIPT = attrgetter("platform", "chat", "sent", "order")


class SqlMessages(Messages):
    def __init__(self, database: Database) -> None:
        self._database = database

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


def mark_judged(db: Connection, receipts: Collection[Receipt]) -> None:
    if receipts:
        db.executemany(
            """INSERT INTO inbox VALUES (?, ?, ?, ?, NULL)
               ON CONFLICT (platform, chat, sent, place) DO UPDATE SET body = NULL""",
            map(_RECEIPT, receipts),
        )
