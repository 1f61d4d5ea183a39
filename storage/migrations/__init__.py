"""Brings a database up to date, from nothing or from any released format.

Format N is `N.sql`, and then `to_N.py` if rows must change. Once released, neither is touched.
"""

import logging
from collections.abc import Iterable
from pathlib import Path

from referee.ports.store import StoreError
from storage.database import Connection, Database
from storage.migrations import to_2

VERSION = 2
_ROWS = {2: to_2.change_rows}


def is_due(database: Database, version: int) -> bool:
    if version > VERSION:
        raise StoreError(
            f"{database.name} was made by a newer referee (format {version}; this one reads up to "
            f"{VERSION}). Upgrade referee to open it."
        )
    return version < VERSION


def begin_upgrade(database: Database, db: Connection, owners: Iterable[str]) -> None:
    """It must be alone: whoever is at work on an old format is an old referee."""
    if any(database.is_another_alive(db, owner) for owner in owners):
        raise StoreError(
            f"An older referee is still running on {database.name}, which this one must upgrade. "
            "Nothing was changed. Stop that one, and any standby, and try again."
        )
    logging.getLogger(__name__).warning("Upgrading %s to format %d.", database.name, VERSION)


def migrate(database: Database, db: Connection, version: int) -> None:
    """In the caller's one transaction, which then writes the new version."""
    for number in range(version + 1, VERSION + 1):
        script = Path(__file__).with_name(f"{number}.sql").read_text(encoding="utf-8")
        for statement in database.in_dialect(script).split(";")[:-1]:
            db.execute(statement)
        if number in _ROWS:
            _ROWS[number](db)
