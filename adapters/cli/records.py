"""`referee list`, `referee export` and `referee import`."""

import json
import os
import stat
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from attrs import asdict, astuple
from typer import Argument

from adapters.cli import options
from adapters.cli.matches import resume_command
from adapters.console.streams import harmless
from referee import snapshot
from referee.content.table import read_bytes
from referee.match.model import check_id
from referee.posts import Table
from storage import open_store


def list_matches(db: options.Database = None, as_json: options.Json = False) -> None:
    """Show the saved matches, newest first."""
    with open_store(db, create=False) as store:
        found = [(s, datetime.fromtimestamp(wall // 1000, UTC)) for s, wall in store.summaries()]
    if as_json:
        for summary, when in found:
            print(json.dumps({**asdict(summary), "changed": when.isoformat()}))
    elif found:
        rows = tuple((*astuple(s), f"{when.astimezone():%Y-%m-%d %H:%M}") for s, when in found)
        print(harmless(Table(("ID", "Game", "Players", "Status", "Changed"), rows).text))
    else:
        print("No matches yet. Start one with: referee play mystery-sign")


def export(match_id: options.MatchId, db: options.Database = None) -> None:
    """Print a match's snapshot. It holds the secrets, so keep it from the players."""
    with open_store(db, create=False) as store:
        document = snapshot.export(store.read(check_id(match_id)))
    _make_output_private()
    print(document)


def import_match(
    file: Annotated[Path, Argument(metavar="FILE", help="A snapshot, or - for standard input.")],
    db: options.Database = None,
) -> None:
    """Add an exported match to the database, under the id it had."""
    piped = str(file) == "-"
    data = (
        sys.stdin.buffer.read(snapshot.LARGEST + 1) if piped else read_bytes(file, snapshot.LARGEST)
    )
    record = snapshot.parse(data)
    with open_store(db) as store:
        store.restore(record)
    print(harmless(f"Imported. To carry on: {resume_command(record.summary.id, db)}"))


def _make_output_private() -> None:
    """If the shell sent standard output to a file, only its owner may read that file."""
    with suppress(OSError, AttributeError):
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), 0o600)
