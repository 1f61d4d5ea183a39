"""`referee list`, `referee export` and `referee import`."""

import json
import os
import stat
import sys
from argparse import Namespace
from contextlib import suppress
from datetime import UTC, datetime

from attrs import asdict, astuple

from adapters.cli.matches import resume_command
from referee import snapshot
from referee.content.files import read_bytes
from referee.errors import harmless
from referee.match.model import check_id
from referee.posts import Table
from storage import open_store


def list_matches(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        found = [(s, datetime.fromtimestamp(wall // 1000, UTC)) for s, wall in store.summaries()]
    if args.json:
        for summary, when in found:
            print(json.dumps({**asdict(summary), "changed": when.isoformat()}))
    elif found:
        rows = tuple((*astuple(s), f"{when.astimezone():%Y-%m-%d %H:%M}") for s, when in found)
        print(harmless(Table(("ID", "Game", "Players", "Status", "Changed"), rows).text))
    else:
        print(harmless(f"No matches in {args.db or 'the database'} yet. Try: referee play --help"))


def export(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        document = snapshot.export(store.read(check_id(args.id)))
    _make_output_private()
    print(document)


def import_match(args: Namespace) -> None:
    if str(args.snapshot) == "-":
        record = snapshot.parse(sys.stdin.buffer.read(snapshot.LARGEST + 1))
    else:
        record = snapshot.parse(read_bytes(args.snapshot, snapshot.LARGEST))
    with open_store(args.db) as store:
        store.restore(record)
    print(harmless(f"Imported. To carry on: {resume_command(record.summary.id, args.db)}"))


def _make_output_private() -> None:
    """If the shell sent standard output to a file, only its owner may read that file."""
    with suppress(OSError, AttributeError):
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), 0o600)
