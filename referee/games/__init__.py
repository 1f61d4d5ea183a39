"""The games, each loaded only when it is played."""

from functools import lru_cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from referee.errors import unknown

if TYPE_CHECKING:
    from referee.game import Game

GAMES = {
    "mystery-sign": "referee.games.mystery_sign:MysterySign",
    "biggest-brain": "referee.games.biggest_brain:BiggestBrain",
}


@lru_cache(64)
def find(name: str) -> "type[Game[Any, Any]]":
    if name.lower() not in GAMES:
        raise unknown("game", name, GAMES)
    game: type[Game[Any, Any]] = resolve_name(GAMES[name.lower()])
    return game
