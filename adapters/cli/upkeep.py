"""`referee list`, `referee backup` and `referee prune`."""

import json
import time
from argparse import Namespace
from datetime import UTC, datetime

from referee.api.posts import SECOND, Table
from referee.errors import RefereeError, harmless
from storage import open_store

DAY = 24 * 60 * 60
COLUMNS = ("id", "game", "players", "status", "platform")


def list_matches(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        summaries = store.summaries()
    found = [
        ({c: getattr(summary, c) for c in COLUMNS}, datetime.fromtimestamp(wall // SECOND, UTC))
        for summary, wall in summaries
    ]
    if args.json:
        for cells, when in found:
            print(json.dumps({**cells, "changed": when.isoformat()}))
    elif found:
        rows = ((*cells.values(), f"{when.astimezone():%Y-%m-%d %H:%M}") for cells, when in found)
        print(harmless(Table((*COLUMNS, "changed"), tuple(rows)).text))
    else:
        print(harmless(f"No matches in {store.name} yet. Try: referee play --help"))


def backup(args: Namespace) -> None:
    with open_store(args.db, create=False) as source:
        if not source.summaries() and not source.shelf_size():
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
        print(f"Finished matches removed: {store.prune(before) if store.summaries() else 0}")
