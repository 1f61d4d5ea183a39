"""Chat messages until they are judged, and their receipts after that."""

from collections.abc import Collection, Mapping
from operator import attrgetter

from referee.api.posts import Millis
from referee.ports.store import SWEPT, Messages, Receipt
from storage.database import Connection, Database, Mode

RECEIPTS_KEPT: Millis = 48 * 60 * 60 * 1000
"""Counted back from a platform's latest receipt. No platform repeats a message that is older."""
_RECEIPT = attrgetter("platform", "chat", "sent", "order")


class SqlMessages(Messages):
    def __init__(self, database: Database) -> None:
        self._database = database

    def receive(self, messages: Mapping[Receipt, str]) -> Collection[Receipt]:
        insert = "INSERT INTO inbox VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        with self._database.transaction() as db:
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

    def sweep(self, platform: str) -> None:
        judged = "FROM inbox WHERE platform = ? AND body IS NULL"
        with self._database.transaction() as db:
            ((latest,),) = db.execute(f"SELECT coalesce(max(sent), 0) {judged}", (platform,))
            if (horizon := latest - RECEIPTS_KEPT) > 0:
                db.execute(f"DELETE {judged} AND sent < ?", (platform, horizon))
                mark_judged(db, [Receipt(platform, SWEPT, horizon, 0)])


def mark_judged(db: Connection, receipts: Collection[Receipt]) -> None:
    if receipts:
        db.executemany(
            """INSERT INTO inbox VALUES (?, ?, ?, ?, NULL)
               ON CONFLICT (platform, chat, sent, place) DO UPDATE SET body = NULL""",
            map(_RECEIPT, receipts),
        )
