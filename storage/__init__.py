"""Implementations of `referee.ports.store`."""

import os
from pathlib import Path

from referee.errors import RefereeError
from storage.sqlite import Sqlite
from storage.store import SqlStore


def open_store(location: str | Path | None, *, create: bool = True) -> SqlStore:
    """Open a path, a PostgreSQL URL, or else the file in the user's data folder.

    Without `create`, a file that does not exist is read as empty and is not made.
    """
    if isinstance(location, str) and location.startswith(("postgresql://", "postgres://")):
        from storage.postgres import Postgres

        return SqlStore(Postgres(location))
    if isinstance(location, str) and "://" in location:
        raise RefereeError("A database is a file's path, or a URL that starts with postgresql://.")
    return SqlStore(Sqlite(database_path(location), create=create))


def database_path(location: str | Path | None) -> Path:
    if location:
        # Not Path.expanduser, which raises for an unknown user.
        return Path(os.path.expanduser(location)).absolute()  # noqa: PTH111
    from platformdirs import user_data_path

    return user_data_path("referee", appauthor=False) / "matches.db"
