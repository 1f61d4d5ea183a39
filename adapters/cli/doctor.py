"""`referee doctor`."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

import anyio

from adapters.cli import platforms
from referee.errors import RefereeError, harmless
from referee.format import snapshot
from referee.ports.channels import Trouble
from storage import open_store


def doctor(args: Namespace) -> None:
    sound = [_report("Database", _database, args.db)]
    try:
        names = platforms.configured()
    except RefereeError as error:
        raise RefereeError(f"problem  {error}") from None
    sound += [_report(name.capitalize(), _platform, name) for name in names]
    if not all(sound):
        raise RefereeError("Mend the problems above, then run `referee doctor` again.")
    print("All is well. Start the server with: referee serve")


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


def _platform(name: str) -> list[str]:
    async def examine() -> list[str]:
        async with platforms.opened(name) as platform:
            return [await platform.connect(), *await platform.advice()]

    return anyio.run(examine)
