"""Implementations of `referee.store`."""

import os
from pathlib import Path

from referee.errors import RefereeError
from referee.store import Store
from storage.sqlite import SqliteStore


def open_store(location: str | None, *, create: bool = True) -> Store:
    """Without `create`, a database that does not exist is read as empty and is not made."""
    return SqliteStore(database_path(location), create=create)


def database_path(location: str | None) -> Path:
    """The path that was given, or the one in the user's data folder."""
    if location and "://" in location:
        raise RefereeError("This referee keeps matches in SQLite. Give a file's path, not a URL.")
    if location:
        # Not Path.expanduser, which raises for an unknown user.
        return Path(os.path.expanduser(location)).absolute()  # noqa: PTH111
    from platformdirs import user_data_path

    return user_data_path("referee", appauthor=False) / "matches.db"
