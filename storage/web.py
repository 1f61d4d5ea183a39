"""The web's links, lines and files. On any other platform, the service keeps those itself."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import accumulate

from attrs import astuple, field, frozen

from referee.api.posts import Millis, Person
from referee.ports.channels import Attachment
from storage.database import Connection, Database, Mode

TABLES = "web_links", "web_lines", "web_files", "web_addresses"
MOST_LINES, MOST_BYTES = 2000, 32 * 2**20
"""In one chat. Beyond these, its oldest lines and files go."""


class Kind(StrEnum):
    HOST = "host"
    FIRST = "first"
    SECOND = "second"
    GUEST = "guest"
    """A player who came by a code or as a substitute. Only a host with no side sees the link."""
    RIVAL = "rival"
    """One who joined against a host who plays. Nobody else ever sees the link."""
    WATCH = "watch"
    MATCH = "match"
    SEASON = "season"


@frozen
class Link:
    key: str = field(repr=False)
    platform: str
    room: str
    kind: Kind = field(converter=Kind)
    account: str
    """Empty for spectators."""
    name: str
    made: Millis
    permit: str = field(default="", repr=False)
    """A hash of the setting that let its holder set matches up, if one did."""

    @property
    def person(self) -> Person:
        return Person(self.account, self.name)


class SqlWeb:
    def __init__(self, database: Database) -> None:
        self._database = database

    def link(self, platform: str, key: str) -> Link | None:
        return next(iter(self._links("platform = ? AND key = ?", platform, key)), None)

    def links(self, platform: str, room: str = "") -> list[Link]:
        """Those of one room, or else all."""
        if room:
            return self._links("platform = ? AND room = ?", platform, room)
        return self._links("platform = ?", platform)

    def _links(self, where: str, *values: str) -> list[Link]:
        with self._database.transaction(Mode.READ) as db:
            rows = db.execute(f"SELECT * FROM web_links WHERE {where} ORDER BY made", values)
            return sorted((Link(*row) for row in rows), key=lambda link: [*Kind].index(link.kind))

    def keep(self, links: Sequence[Link]) -> None:
        """Each in place of any that its account, or its room's spectators, had."""
        with self._database.transaction() as db:
            for link in links:
                theirs = link.platform, link.room, link.account
                db.execute(
                    "DELETE FROM web_links WHERE platform = ? AND room = ? AND account = ?", theirs
                )
                row = [value if isinstance(value, int) else str(value) for value in astuple(link)]
                db.execute("INSERT INTO web_links VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def add(
        self,
        chat: str,
        now: int,
        bodies: Mapping[str, str],
        files: Mapping[str, Attachment],
        beside: str = "",
    ) -> list[tuple[int, str]]:
        """Keep each line, unless this chat or the one `beside` it has a line of that name.

        Returns the place and the body that each name has.
        """
        added = []
        with self._database.transaction() as db:
            ((last,),) = db.execute("SELECT max(place) FROM web_lines WHERE chat = ?", (chat,))
            for place, (name, body) in enumerate(bodies.items(), max(now, (last or 0) + 1)):
                query = "SELECT place, body FROM web_lines WHERE chat IN (?, ?) AND name = ?"
                if not (old := db.execute(query, (chat, beside, name)).fetchone()):
                    db.execute(
                        "INSERT INTO web_lines VALUES (?, ?, ?, ?)", (chat, place, name, body)
                    )
                added.append(old or (place, body))
            db.execute(
                """DELETE FROM web_lines WHERE chat = ? AND place <= (SELECT place FROM web_lines
                   WHERE chat = ? ORDER BY place DESC LIMIT 1 OFFSET ?)""",
                (chat, chat, MOST_LINES),
            )
            for token, file in files.items():
                _keep_file(db, (token, chat, now, file.name, file.data))
        return added

    def lines(self, chat: str, most: int, since: int = 0) -> list[tuple[int, str, str]]:
        """The place, name and body of the latest, oldest first."""
        query = """SELECT place, name, body FROM web_lines WHERE chat = ? AND place >= ?
                   ORDER BY place DESC LIMIT ?"""
        with self._database.transaction(Mode.READ) as db:
            return [*db.execute(query, (chat, since, most))][::-1]

    def file(self, token: str) -> Attachment | None:
        with self._database.transaction(Mode.READ) as db:
            row = db.execute(
                "SELECT name, data FROM web_files WHERE token = ?", (token,)
            ).fetchone()
        return Attachment(row[0], bytes(row[1])) if row else None

    def address(self, platform: str) -> str | None:
        query = "SELECT address FROM web_addresses WHERE platform = ?"
        return self._database.first(query, platform)

    def keep_address(self, platform: str, address: str) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM web_addresses WHERE platform = ?", (platform,))
            db.execute("INSERT INTO web_addresses VALUES (?, ?)", (platform, address))

    def prune(self, before: Millis) -> None:
        """Remove the links that lead to no match, and all of theirs.

        A room made since this Unix time is spared, as it may yet get one.
        """
        with self._database.transaction() as db:
            db.execute(
                """DELETE FROM web_links WHERE (made < ? OR kind IN ('match', 'season'))
                   AND room NOT IN (SELECT room FROM matches UNION SELECT id FROM matches
                   UNION SELECT id FROM seasons)""",
                (before,),
            )
            chats = "SELECT room FROM web_links UNION SELECT account FROM web_links"
            for table in "web_lines", "web_files":
                db.execute(f"DELETE FROM {table} WHERE chat NOT IN ({chats})")
            db.execute(
                "DELETE FROM web_addresses WHERE platform NOT IN (SELECT platform FROM web_links)"
            )


def _keep_file(db: Connection, row: tuple[str, str, int, str, bytes]) -> None:
    token, chat, place, *_ = row
    if not db.execute("UPDATE web_files SET place = ? WHERE token = ?", (place, token)).rowcount:
        query = "SELECT token, length(data) FROM web_files WHERE chat = ? ORDER BY place DESC"
        kept = db.execute(query, (chat,)).fetchall()
        totals = accumulate(size for _, size in kept)
        spare = MOST_BYTES - len(row[-1])
        old = [(each,) for (each, _), total in zip(kept, totals, strict=True) if total > spare]
        db.executemany("DELETE FROM web_files WHERE token = ?", old)
        db.execute("INSERT INTO web_files VALUES (?, ?, ?, ?, ?)", row)
