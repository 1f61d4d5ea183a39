"""`referee export`, `referee import` and `referee move`."""

import os
import stat
import sys
from argparse import Namespace
from contextlib import suppress
from functools import partial

import anyio

from adapters.cli.matches import resume_command
from referee.api.posts import duration
from referee.content.files import read_bytes
from referee.errors import RefereeError, harmless
from referee.format import snapshot
from referee.match import seating
from referee.match.events import Released
from referee.match.model import Match, check_id
from referee.ports.scheduler import RealClock
from referee.ports.store import Store
from referee.runtime.runner import Runner
from storage import open_store


def export(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        if args.handover:
            anyio.run(partial(_release, store, check_id(args.id), codes=False))
        document = snapshot.export(store.matches.read(check_id(args.id)))
        _make_output_private()
        print(document, flush=True)
        if args.handover:
            store.matches.retire(args.id)


def import_match(args: Namespace) -> None:
    if str(args.snapshot) == "-":
        stored = snapshot.parse(sys.stdin.buffer.read(snapshot.LARGEST + 1))
    else:
        stored = snapshot.parse(read_bytes(args.snapshot, snapshot.LARGEST))
    with open_store(args.db) as store:
        store.matches.restore(stored)
        match = snapshot.load(stored)
        print(harmless(f"Imported. To carry on here: {resume_command(match.id, args.db)}"))
        if match.venue.is_chat and not match.finished:
            _print_codes(store, match.id)


def move(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        _print_codes(store, check_id(args.id))


def _print_codes(store: Store, match_id: str) -> None:
    match = anyio.run(partial(_release, store, match_id, codes=True))
    host, *players = (voucher.code for voucher in match.vouchers)
    print(f"To carry on in chat, within {duration(seating.CODE_LIFE)}, say in the new room:")
    print(f"  the host: !claim {host}")
    for name, code in zip(match.names, players, strict=False):
        print(harmless(f"  {name}: !join {code}"))


async def _release(store: Store, match_id: str, *, codes: bool) -> Match:
    """Pause a match and take it out of its room."""
    async with Runner.running(store, RealClock(), ()) as runner:
        if (match := await runner.load(match_id)).finished:
            raise RefereeError("That match is over, so there is nothing to move. Just export it.")
        grants = seating.movers(match) if codes else ()
        await runner.tell(match_id, Released(seating.issue(grants, runner.clock.wall())))
    return runner.match(match_id)


def _make_output_private() -> None:
    """If the shell sent standard output to a file, only its owner may read that file."""
    with suppress(OSError, AttributeError):
        if sys.platform != "win32" and stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), 0o600)
