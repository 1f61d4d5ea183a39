"""`referee play` and `referee resume`."""

import shlex
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import anyio
from typer import Option

from adapters.cli import options
from adapters.cli.options import ClockKind
from adapters.console import lines, session
from adapters.console.platform import VENUE
from referee import settings, snapshot
from referee.game import Files
from referee.match.events import Opened
from referee.match.model import Finished, Match, check_id, new_id
from referee.setup import Setup
from referee.store import Store
from storage import open_store


def play(
    game: options.Game,
    rules: options.Rules = None,
    players: options.Players = "ann,bob",
    first: Annotated[str | None, Option(metavar="NAME", help="Who gives the first X.")] = None,
    pack: Annotated[Path | None, Option(metavar="FILE", help="Your own content.")] = None,
    board: options.Board = None,
    changes: options.Changes = None,
    seed: options.Seed = None,
    match_id: Annotated[str | None, Option("--id", metavar="ID", help="Names the match.")] = None,
    db: options.Database = None,
    clock: options.Clock = ClockKind.REAL,
    json: options.Json = False,
) -> None:
    """Referee a match at the console."""
    people = lines.players(players)
    setup = Setup.prepare(
        game,
        (people[0].name, people[1].name),
        rule_set=rules,
        changes=({"first": first} if first else {}) | settings.pairs(changes or ()),
        files=Files(pack, board),
        seed=seed,
    )
    match_id = new_id() if match_id is None else check_id(match_id)
    with open_store(db) as store:
        _run(store, Opened(match_id, setup, VENUE, lines.HOST, people), db, clock, json)


def resume(
    match_id: options.MatchId,
    db: options.Database = None,
    clock: options.Clock = ClockKind.REAL,
    json: options.Json = False,
) -> None:
    """Carry on with a saved match, with the time that was left."""
    with open_store(db, create=False) as store:
        _run(store, snapshot.check(store.read(check_id(match_id))), db, clock, json)


def resume_command(match_id: str, db: str | None) -> str:
    return shlex.join([_program(), "resume", match_id, *(["--db", db] if db else [])])


def _program() -> str:
    """The command as it was typed, since an environment's own `referee` may not be on the PATH."""
    found = shutil.which("referee")
    on_path = found and Path(found).resolve() == Path(sys.argv[0]).resolve()
    return "referee" if on_path else sys.argv[0]


def _run(store: Store, start: Opened | Match, db: str | None, clock: ClockKind, json: bool) -> None:
    screen = session.choose_screen(json=json)
    match = anyio.run(
        partial(session.run, store, screen, start, virtual=clock is ClockKind.VIRTUAL)
    )
    if isinstance(match.status, Finished):
        screen.note(f"The match is over, and saved as {match.id}.")
    else:
        screen.note(f"Saved. To carry on: {resume_command(match.id, db)}")
