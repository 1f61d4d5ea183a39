"""How each finished match ended, as data."""

from collections.abc import Mapping

from referee.api.posts import Seat
from referee.format.stored import Result
from referee.match.model import Reason
from storage.database import Connection


def read(db: Connection, match_id: str | None = None) -> dict[str, Result]:
    """One match's, or else all."""
    where, values = ("WHERE match = ?", [match_id]) if match_id else ("", [])
    rows = db.execute(f"SELECT * FROM results {where}", values)
    return {
        match: Result(None if seat is None else Seat(seat), Reason(reason), (first, second), time)
        for match, seat, reason, first, second, time in rows
    }


def write(db: Connection, results: Mapping[str, Result | None]) -> None:
    """None takes a result back, as when a match is reopened."""
    if results:
        db.executemany("DELETE FROM results WHERE match = ?", [(match,) for match in results])
        rows = [(match, *_row(result)) for match, result in results.items() if result]
        db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)", rows)


def _row(result: Result) -> tuple[object, ...]:
    seat = None if result.winner is None else int(result.winner)
    return seat, result.reason.value, *result.accounts, result.time
