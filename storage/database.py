"""What the store needs from a database: transactions, and to know which owners are alive."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import Any, Protocol

from referee.ports.store import StoreError


class Mode(Enum):
    READ = auto()
    WRITE = auto()
    CLAIM = auto()
    """A write that changes who owns what, or which pictures are in use. Only one runs at a time."""


class Connection(Protocol):
    """It takes SQL that SQLite and PostgreSQL share, with `?` for a value."""

    def execute(self, query: str, values: Sequence[Any] = ..., /) -> Any: ...

    def executemany(self, query: str, rows: Iterable[Sequence[Any]], /) -> Any: ...


class Database(ABC):
    name: str
    """Fit to show: it holds no password."""
    me: str
    """This owner's id. It is never used again, so it also serves as the lease's epoch."""
    has_leases = False

    @abstractmethod
    def transaction(self, mode: Mode = Mode.WRITE) -> AbstractContextManager[Connection]:
        """Writing makes this process an owner, and fails if it has been deposed."""

    def first(self, query: str, *values: str) -> str | None:
        """The first column of the first row, if there is one."""
        with self.transaction(Mode.READ) as db:
            row = db.execute(f"{query} LIMIT 1", values).fetchone()
        return row[0] if row else None

    @abstractmethod
    def is_alive(self, db: Connection, owner: str) -> bool:
        """In a `CLAIM`. Once this is false, that owner can never write again."""

    def is_another_alive(self, db: Connection, owner: str) -> bool:
        return owner != self.me and self.is_alive(db, owner)

    def in_dialect(self, schema: str) -> str:
        """From SQLite's."""
        return schema

    def check_lease(self) -> None:  # noqa: B027 (optional)
        """See `Store.check_lease`."""

    @abstractmethod
    def close(self) -> None: ...

    def damaged(self) -> StoreError:
        return StoreError(
            f"{self.name} is damaged, cut short or not a referee database. Nothing was changed. "
            "Restore a backup, or import a snapshot into a new database."
        )
