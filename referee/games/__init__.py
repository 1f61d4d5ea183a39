"""Finds a game by name: one that is bundled, or one that another package offers.

A game is loaded only when it is played, and other packages are searched only when they must be.
"""

from functools import cache, lru_cache
from pkgutil import resolve_name
from typing import Any

from attrs import fields_dict

from referee.api.game import Game
from referee.errors import RefereeError, place_of, unknown

GROUP = "referee.games"
PUBLIC = {
    *("secret_moves", "create", "opening", "start", "read", "play", "timers", "expire"),
    *("view", "position", "how_to_play", "rules", "headline"),
}
"""What a game from another package may override."""
BUNDLED = {
    "mystery-sign": "referee.games.mystery_sign:MysterySign",
    "biggest-brain": "referee.games.biggest_brain:BiggestBrain",
}


@cache
def installed() -> dict[str, str]:
    """Where each game's class is. No package can take the name of a bundled game."""
    from importlib.metadata import entry_points

    offered = {point.name.lower(): point.value for point in entry_points(group=GROUP)}
    return BUNDLED | {name: offered[name] for name in sorted(offered.keys() - BUNDLED.keys())}


@lru_cache(64)
def find(name: str) -> type[Game[Any, Any]]:
    place = BUNDLED.get(name.lower()) or installed().get(name.lower())
    if place is None:
        hint = "A game from another package must be installed beside referee."
        raise RefereeError(f"{unknown('game', name, installed())} {hint}")
    try:
        game: type[Game[Any, Any]] = resolve_name(place)
    except Exception as error:
        fault = f"{place} cannot be imported: {error} ({place_of(error)})"
    else:
        if not (fault := _fault(name.lower(), game)):
            return game
    raise RefereeError(f"The game {name} is installed but broken. {fault}. Mend it or remove it.")


def _fault(name: str, game: Any) -> str:
    if Game not in getattr(game, "__mro__", ()) or not hasattr(game, "__attrs_attrs__"):
        return "Its entry point must name a subclass of referee.Game, made with attrs.frozen"
    own = {n for kind in game.__mro__ if kind is not Game for n in vars(kind)}
    taken = sorted(n for n in own & vars(Game).keys() - PUBLIC if not n.startswith("_"))
    if taken and name not in BUNDLED:
        return f"Rename {', '.join(taken)}, which referee.Game uses for itself"
    lacking = [n for n in ("title", "state_type", "rule_sets") if not getattr(game, n, None)]
    lacking += sorted(game.__abstractmethods__)
    lacking += [] if "settings" in fields_dict(game) else ["a field called settings"]
    lacking += [] if getattr(game, "name", "") == name else [f"name = {name!r}"]
    return f"It lacks {', '.join(lacking)}" if lacking else ""
