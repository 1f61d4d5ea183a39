"""A bound on all the work that one pack may take, where others are waiting for the server.

It counts a formula's steps and not seconds, so a pack gets the same answer on a busy day.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from referee.errors import RefereeError

STEPS = 10_000_000
_spent: ContextVar[Counter[str] | None] = ContextVar("spent", default=None)


class Spent(RefereeError):
    """Whoever knows which row the `costliest` thing is in should say so in its place."""

    def __init__(self, costliest: str) -> None:
        super().__init__("The pack takes too long to check. Simplify it, or split it.")
        self.costliest = costliest


@contextmanager
def limited() -> Iterator[None]:
    token = _spent.set(Counter())
    try:
        yield
    finally:
        _spent.reset(token)


def spend(steps: int, on: str) -> None:
    if (spent := _spent.get()) is not None:
        spent[on] += steps
        spent[""] += steps
        if spent[""] > STEPS:
            raise Spent(max(spent.keys() - {""}, key=lambda thing: (spent[thing], thing)))
