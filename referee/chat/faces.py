"""What a card shows, of a match or of a season."""

from collections.abc import Awaitable, Callable
from functools import partial

from attrs import frozen

from referee.api.posts import Bold, Seat, Shown, flatten
from referee.errors import RefereeError
from referee.format import snapshot
from referee.match import card
from referee.match.model import Match, Venue
from referee.match.naming import filled_in
from referee.ports.channels import Button
from referee.runtime.delivery.addressing import buttons_for
from referee.runtime.runner import Runner
from referee.runtime.workers import Queue
from referee.season import buttons, news, picture, views, voice
from referee.season.model import Fixture, Season


@frozen
class Face:
    venue: Venue
    is_over: bool
    parts: Callable[..., tuple[Shown, ...]]
    """With `brief`, as few as will do."""
    buttons: tuple[Button, ...]
    draw: Callable[[str], Awaitable[bytes]]
    moved: tuple[Shown, ...] = ()
    """For a card that it has left behind."""
    in_play: bool = False
    is_held: bool = False


async def of_match(runner: Runner, match_id: str) -> Face | None:
    """One that is not loaded is over, as far as this server's card goes."""
    if is_loaded := match_id in runner:
        match = runner.match(match_id)
    else:
        try:
            match = snapshot.load(await runner.on_disk(runner.store.matches.peek, match_id))
        except RefereeError:  # It has been pruned, or cannot be read.
            return None
    return Face(
        match.venue,
        match.finished or not is_loaded,
        partial(_parts_now, runner, match),
        buttons_for(match, card=True),
        partial(runner.draw, match),
        card.moved(match),
        in_play=is_loaded and match.running,
        is_held=is_loaded and runner.is_held(match_id),
    )


def _parts_now(runner: Runner, match: Match, *, brief: bool) -> tuple[Shown, ...]:
    return card.parts(match, runner.time_of(match), runner.clock.wall(), brief=brief)


def of_season(runner: Runner, season: Season) -> Face:
    def parts(*, brief: bool) -> tuple[Shown, ...]:
        body = (views.headline if brief else views.overview)(season)
        return filled_in(None, flatten((f"{card.MARK} ", Bold(voice.title(season)), "\n", body)))

    draw = partial(draw_season, runner, season.hosts[0].account)
    return Face(
        season.lobby, season.is_over, parts, season_buttons(season), draw, parts(brief=True)
    )


def may_differ(before: Season, after: Season) -> bool:
    """Most changes, such as a check-in, do not show on a season's card."""

    def shown(season: Season, fixtures: list[Fixture | None]) -> object:
        scores = [f and (f.players, f.outcome, f.has_begun, *map(f.wins, Seat)) for f in fixtures]
        people = [(entrant.person.name, entrant.out) for entrant in season.entrants]
        return season.lobby, season.plan, season.is_over, season.open, people, scores

    keys = [fixture.key for fixture in news.changed(before, after)]
    old, new = (shown(s, [*map(s.fixtures.get, keys)]) for s in (before, after))
    return old != new or before is after or not before.last_heard


def season_buttons(season: Season, fixture: Fixture | None = None) -> tuple[Button, ...]:
    return tuple(
        Button(label, data) for data, (label, _) in buttons.offers(season, fixture).items()
    )


async def draw_season(runner: Runner, account: str, source: str) -> bytes:
    """Not among the pictures, or a board in play would wait for it."""
    return await runner.workers.run(Queue.PREPARATION, account, partial(picture.draw, source))
