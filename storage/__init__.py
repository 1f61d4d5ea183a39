"""Implementations of `referee.store`."""

import os
from pathlib import Path

from referee.errors import RefereeError
from referee.store import Store
from storage.sqlite import SqliteStore


def open_store(location: str | None, *, create: bool = True) -> Store:
    """Open the database at a path, or the one in the user's data folder.

    Without `create`, a database that does not exist is read as empty and is not made.
    """
    if location and "://" in location:
        raise RefereeError("This referee keeps matches in SQLite. Give a file's path, not a URL.")
    if location:
        return SqliteStore(Path(os.path.expanduser(location)).absolute(), create=create)  # noqa: PTH111
    from platformdirs import user_data_path

    return SqliteStore(user_data_path("referee", appauthor=False) / "matches.db", create=create)
