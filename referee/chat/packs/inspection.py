"""Finds out what a pack is, and whether it can be played. All of it is slow, so it runs `aside`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import BytesIO
from itertools import islice
from string import ascii_uppercase
from typing import Any, TypeVar

import anyio
from anyio.lowlevel import RunVar
from attrs import evolve, frozen

from referee import games
from referee.api.game import Files, Game, Report
from referee.api.posts import Part, Picture, Post, Role
from referee.content.files import Upload
from referee.errors import RefereeError
from referee.match.setup import Setup

T = TypeVar("T")

NAMES = ("Red", "Blue")
LABELS = (*ascii_uppercase, "EXAMPLE")
MOST_POSTS = 100

_turn: RunVar[anyio.CapacityLimiter] = RunVar("inspection")


async def aside(work: Callable[..., T], *arguments: object) -> T:
    """One at a time, since each busy thread takes a share of the interpreter from the matches."""
    if _turn.get(None) is None:
        _turn.set(anyio.CapacityLimiter(1))
    return await anyio.to_thread.run_sync(work, *arguments, limiter=_turn.get())


@frozen
class Rehearsal:
    """A pack made into a game, as `!new` would make it."""

    game: Game[Any, Any]
    words: Sequence[str]
    """The rule set and the settings, as `!new` takes them."""
    warnings: Sequence[str]

    def report(self) -> Report:
        report = self.game.report()
        return evolve(report, warnings=[*self.warnings, *report.warnings])

    def sights(self) -> list[Sequence[Part]]:
        """The pictures of the position, and then the puzzles, that come out if nobody moves."""
        posts = [*islice(self._idle_match(), MOST_POSTS)]
        public = (part for post in posts if post.to is Role.PUBLIC for part in post.parts)
        return [
            *((part,) for part in public if isinstance(part, Picture)),
            *(post.parts for post in posts if post.to is Role.PUZZLES),
        ]

    def _idle_match(self) -> Iterator[Post]:
        step = self.game.start(self.game.opening(), 0)
        yield from step.posts
        while step.winner is None and not step.abandoned and (due := self.game.timers(step.state)):
            timer = min(due, key=lambda timer: timer.due)
            step = self.game.expire(step.state, timer.name, timer.due)
            yield from step.posts


@frozen
class Gaps:
    """What stands in the way of a pack that only lacks pictures."""

    labels: Sequence[str]
    faults: str


def game_of(upload: Upload) -> str:
    if found := next((g for g in games.BUNDLED if games.find(g).fitting(upload) is not None), None):
        return found
    why = (f"For {games.find(game).title}: {_faults(game, upload)}" for game in games.BUNDLED)
    raise RefereeError("\n".join(["It fits no game. Say !template for a file that does.", *why]))


def rehearse(
    game: str, upload: Upload, rule_set: str | None = None, changes: Mapping[str, str] = {}
) -> Rehearsal:
    """The seed is fixed, so that `!preview` and `!try` agree on what the pack leaves to chance."""
    warnings: list[str] = []
    changes = {**(games.find(game).fitting(upload) or {}), **changes}
    files = Files(upload, warn=warnings.append)
    setup = Setup.prepare(
        game, NAMES, rule_set=rule_set, changes=changes, files=files, seed=0, chat=True
    )
    pairs = (f'{k}="{v}"' if " " in v else f"{k}={v}" for k, v in changes.items())
    return Rehearsal(setup.game, [*filter(None, [rule_set]), *pairs], warnings)


def check(game: str, upload: Upload) -> Rehearsal | Gaps:
    """Raises `RefereeError` with every fault that no picture can mend."""
    try:
        return rehearse(game, upload)
    except RefereeError as error:
        rehearse(game, evolve(upload, pictures=_stand_ins()))
        return Gaps(re.findall(r"captioned (\w+)\.$", str(error), re.MULTILINE), str(error))


def has_place_for(game: str, upload: Upload, label: str) -> bool:
    """A pack objects to an empty picture only where it would show one."""
    return bool(_faults(game, evolve(upload, pictures=_stand_ins() | {label: b""})))


def _faults(game: str, upload: Upload) -> str:
    try:
        rehearse(game, upload)
    except RefereeError as error:
        return str(error)
    return ""


def _stand_ins() -> dict[str, bytes]:
    from PIL import Image

    Image.new("1", (1, 1)).save(dot := BytesIO(), "PNG")
    return dict.fromkeys(LABELS, dot.getvalue())
