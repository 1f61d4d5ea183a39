"""Implementations of `referee.store`."""

import os
from pathlib import Path

from referee.errors import RefereeError
from storage.sqlite import SqliteStore
from storage.store import SqlStore


def open_store(location: str | None, *, create: bool = True) -> SqlStore:
    """Open a path, a PostgreSQL URL, or else the file in the user's data folder.

    Without `create`, a file that does not exist is read as empty and is not made.
    """
    if location and location.startswith(("postgresql://", "postgres://")):
        from storage.postgres import PostgresStore

        return PostgresStore(location)
    if location and "://" in location:
        raise RefereeError("A database is a file's path, or a URL that starts with postgresql://.")
    return SqliteStore(database_path(location), create=create)


def database_path(location: str | None) -> Path:
    if location:
        # Not Path.expanduser, which raises for an unknown user.
        return Path(os.path.expanduser(location)).absolute()  # noqa: PTH111
    from platformdirs import user_data_path

    return user_data_path("referee", appauthor=False) / "matches.db"
