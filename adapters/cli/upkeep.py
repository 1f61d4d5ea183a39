"""`referee backup` and `referee prune`."""

import time
from argparse import Namespace

from referee.errors import RefereeError, harmless
from referee.posts import SECOND
from storage import open_store

DAY = 24 * 60 * 60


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
