"""`referee play` and `referee resume`."""

import os
import shlex
import sys
from argparse import Namespace
from contextlib import suppress
from functools import partial

import anyio

from adapters.cli.parser import program
from adapters.console import lines, session
from adapters.console.platform import VENUE
from referee import games
from referee.api import settings
from referee.api.computer import Strength
from referee.api.packs import Files
from referee.api.posts import Person
from referee.errors import RefereeError, harmless, quoted
from referee.format import snapshot
from referee.match.events import Opened
from referee.match.model import Finished, Match, Players, check_id, new_id
from referee.match.setup import Setup
from referee.ports.store import Account, StoreError
from referee.runtime import study
from referee.runtime.vetting import must_be_able_to_open
from storage import open_store
from storage.store import SqlStore


def play(args: Namespace) -> None:
    game = games.find(args.game)
    match_id = new_id() if args.id is None else check_id(args.id)
    if args.against:
        games.with_computer(game.name)
        players = lines.against(Strength(args.against), args.players or "ann", args.seed)
    else:
        players = lines.players(args.players)
    if args.first and "first" in settings.keys(games.rule_set(game.name)[1]):
        args.set = [f"first={args.first}", *args.set]
    elif args.first:
        _must_play(args.first, players)
        _warn(f"{game.title} has no setting for who starts, so --first has no effect.")
    met = () if args.pack or args.seed is not None else _met(args, players)
    opened = Opened(match_id, set_up(args, players, met), VENUE, lines.HOST, players)
    must_be_able_to_open(opened)
    with open_store(args.db) as store:
        _run(store, opened, args)


def _must_play(name: str, players: Players) -> None:
    try:
        settings.player(name, (players[0].name, players[1].name))
    except ValueError as wanted:
        raise RefereeError(f"--first takes {wanted}, not {quoted(name)}.") from None


def resume(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        _run(store, snapshot.check(store.matches.read(check_id(args.id))), args)


def _met(args: Namespace, players: Players) -> tuple[str, ...]:
    """At the console, a name is an account."""
    people = [Account(VENUE.platform, p.account) for p in players if isinstance(p, Person)]
    with suppress(StoreError), open_store(args.db, create=False) as store:
        return study.met(study.recent(store, args.game.lower(), people))
    return ()


def set_up(args: Namespace, players: Players, met: tuple[str, ...] = ()) -> Setup:
    return Setup.prepare(
        args.game,
        (players[0].name, players[1].name),
        rule_set=args.rules,
        changes=settings.pairs(args.set),
        files=Files(args.pack, args.board, _warn, met=met),
        seed=args.seed,
        chat=getattr(args, "web", None) is not None,
    )


def _warn(warning: str) -> None:
    _note(f"Warning: {warning}")


def _note(text: str) -> None:
    print(harmless(text), file=sys.stderr)


def resume_command(match_id: str, db: str | None) -> str:
    db = None if db == os.environ.get("REFEREE_DB") else db
    db = "URL" if db and "://" in db else db  # It may hold a password.
    return f"{program()} " + shlex.join(["resume", match_id, *(["--db", db] if db else [])])


def _run(store: SqlStore, start: Opened | Match, args: Namespace) -> None:
    if args.web is None:
        screen, virtual = session.choose_screen(json=args.json), args.clock == "virtual"
        match = anyio.run(partial(session.run, store, screen, start, virtual=virtual))
        note, how = screen.note, " --clock virtual" * virtual
    else:
        from adapters.cli import browser

        match = browser.run(store, start, args)
        note, how = _note, " --web"
    if isinstance(match.status, Finished):
        note(f"Saved as {match.id} ({snapshot.summarise(match).status}).")
    else:
        note(f"Saved. To carry on: {resume_command(match.id, args.db)}{how}")
