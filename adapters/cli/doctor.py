"""`referee doctor`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import anyio

from adapters.cli import config, platforms
from adapters.cli.parser import program
from adapters.cli.rehearsal import rehearse
from referee.errors import RefereeError, harmless
from referee.format import snapshot
from referee.ports.channels import Trouble
from storage import open_store


def doctor(args: Namespace) -> None:
    if args.rehearse is None:
        _examine(args.db)
    else:
        rehearse(args)


def _examine(db: str | None) -> None:
    sound = [_report("Database", _database, db)]
    try:
        names = platforms.configured(settings := config.current())
    except RefereeError as error:
        raise RefereeError(f"problem  {error}") from None
    for note in _notes():
        print(harmless(f"note     {note}"))
    sound += [_report(name.capitalize(), partial(_platform, settings), name) for name in names]
    if config.WEB in settings:
        sound.append(_report("Web", _web, settings))
    if not all(sound):
        raise RefereeError(f"Mend the problems above, then run `{program()} doctor` again.")
    print(f"All is well. Start the server with: {program()} serve")


def _notes() -> list[str]:
    if not (kept := config.saved()):
        return []
    notes = [f"Settings are read from {config.path()}"]
    if sys.platform != "win32" and config.path().stat().st_mode & 0o077:
        notes.append("Other users may be able to read that file. Make it private with chmod 600.")
    given = config.from_environment()
    beaten = (name for name in kept if given.get(name, kept[name]) != kept[name])
    return [*notes, *(f"{name} is also set in the environment, which wins." for name in beaten)]


def _report(what: str, check: Callable[[Any], Sequence[str]], subject: object) -> bool:
    try:
        found, *advice = check(subject)
    except (RefereeError, Trouble) as error:
        print(harmless(f"problem  {what}: {error}"))
        return False
    print(harmless("\n".join([f"ok       {what}: {found}", *(f"note     {a}" for a in advice)])))
    return True


def _database(location: str | None) -> list[str]:
    with open_store(location) as store:
        summaries = [summary for summary, _ in store.matches.summaries()]
        unfinished = [s.id for s in summaries if not s.status.startswith("finished")]
        for match_id in unfinished:
            snapshot.check(store.matches.read(match_id), f"The match {match_id}")
    return [f"{store.name}, {len(summaries)} saved, {len(unfinished)} unfinished"]


def _web(settings: config.Settings) -> list[str]:
    options = platforms.web_options(settings)
    assert options
    return [f"the front page will be {options.url or options.address.url()}"]


def _platform(settings: config.Settings, name: str) -> list[str]:
    async def examine() -> list[str]:
        async with platforms.opened(name, settings) as platform:
            return [await platform.connect(), *await platform.advice()]

    return anyio.run(examine)
