"""The store, in SQL that SQLite and PostgreSQL share."""

from referee.ports.store import Served, Store, StoreError
from storage import matches, seasons, web
from storage.cards import SqlCards
from storage.database import Database, Mode
from storage.inbox import SqlMessages
from storage.migrations import VERSION
from storage.notes import SqlNotes
from storage.packs import SqlPacks
from storage.players import SqlPlayers

TABLES = (
    *matches.TABLES,
    "matches",
    "owners",
    "inbox",
    "packs",
    "pack_pictures",
    "charges",
    "pictures",
    *seasons.TABLES,
    "seasons",
    "zones",
    "bouts",
    *web.TABLES,
)
"""All that a copy needs."""
_WORTH_KEEPING = ("matches", "packs", "seasons", "bouts", "zones")


class SqlStore(Store):
    def __init__(self, database: Database) -> None:
        self._database = database
        self.matches = matches.SqlMatches(database)
        self.inbox = SqlMessages(database)
        self.cards = SqlCards(database)
        self.notes = SqlNotes(database)
        self.seasons = seasons.SqlSeasons(database)
        self.players = SqlPlayers(database)
        self.packs = SqlPacks(database)
        self.web = web.SqlWeb(database)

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

    def serve(self, platform: str) -> None:
        with self._database.transaction(Mode.CLAIM) as db:
            row = db.execute("SELECT owner FROM servers WHERE platform = ?", (platform,)).fetchone()
            if row and self._database.is_another_alive(db, row[0]):
                raise Served(f"Another referee is serving {platform} from {self.name}.")
            db.execute("DELETE FROM servers WHERE platform = ?", (platform,))
            db.execute(
                "INSERT INTO servers VALUES (?, ?, ?)", (platform, self._database.me, VERSION)
            )

    @property
    def is_empty(self) -> bool:
        with self._database.transaction(Mode.READ) as db:
            return not any(
                db.execute(f"SELECT 1 FROM {t} LIMIT 1").fetchone() for t in _WORTH_KEEPING
            )

    def copy_to(self, target: "SqlStore") -> int:
        """Everything, as of one instant, into an empty store. Returns the number of matches."""
        with self._database.transaction(Mode.READ) as db, target._database.transaction() as copy:
            if any(copy.execute(f"SELECT 1 FROM {table}").fetchone() for table in TABLES):
                raise StoreError(f"There is data in {target.name} already. Choose a new one.")
            for table in TABLES:
                cursor = db.execute(f"SELECT * FROM {table}")
                while rows := cursor.fetchmany(1 if table in ("pictures", "web_files") else 500):
                    marks = ", ".join("?" * len(rows[0]))
                    copy.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
                    db.execute("SELECT 1")  # PostgreSQL ends a transaction that sits idle
            return int(copy.execute("SELECT count(*) FROM matches").fetchone()[0])
