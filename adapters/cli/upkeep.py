"""`referee list`, `referee backup` and `referee prune`."""

import json
import time
from argparse import Namespace
from datetime import UTC, datetime

from attrs import asdict

from referee.api.posts import SECOND, Millis, Table
from referee.errors import RefereeError, harmless
from referee.format.stored import Result
from storage import open_store

DAY = 24 * 60 * 60
COLUMNS = ("id", "game", "players", "status", "platform")


def list_matches(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        summaries = store.matches.summaries()
    found = [({c: getattr(s, c) for c in COLUMNS}, _time(wall), s.result) for s, wall in summaries]
    if args.json:
        for cells, when, end in found:
            print(
                json.dumps({**cells, "changed": when.isoformat(), "result": end and _result(end)})
            )
    elif found:
        rows = ((*row.values(), f"{when.astimezone():%Y-%m-%d %H:%M}") for row, when, _ in found)
        print(harmless(Table((*COLUMNS, "changed"), tuple(rows)).text))
    else:
        print(harmless(f"No matches in {store.name} yet. Try: referee play --help"))


def _time(wall: Millis) -> datetime:
    return datetime.fromtimestamp(wall // SECOND, UTC)


def _result(result: Result) -> dict[str, object]:
    return {**asdict(result), "draw": result.drawn, "time": _time(result.time).isoformat()}


def backup(args: Namespace) -> None:
    with open_store(args.db, create=False) as source:
        if source.is_empty:
            raise RefereeError(f"There is nothing in {source.name} to back up. Check --db.")
        with open_store(args.target) as target:
            if target.name == source.name and "://" not in args.target:
                raise RefereeError("That is the database itself. Choose a new file.")
            print(harmless(f"Matches copied to {target.name}: {source.copy_to(target)}"))


def prune(args: Namespace) -> None:
    if not 0 <= args.days <= 36_500:
        raise RefereeError("--days takes a number from 0 to 36,500.")
    with open_store(args.db, create=False) as store:
        before = round((time.time() - args.days * DAY) * SECOND)
        seasons = 0 if store.is_empty else store.seasons.prune(before)
        removed = 0 if store.is_empty else store.matches.prune(before)
        store.web.prune(before)
        print(f"Finished matches removed: {removed}")
        if seasons:
            print(f"Finished seasons removed: {seasons}")
