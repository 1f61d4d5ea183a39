"""The fixed part of a match: its game, with settings and content."""

import json
import secrets
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from attrs import frozen

from referee import codec, games, settings
from referee.errors import RefereeError, unknown
from referee.game import Files, Game
from referee.posts import Names


@frozen
class Setup:
    """Stored once. The journal and the state refer to it by its digest."""

    game: Game[Any, Any]
    rule_set: str
    chosen: tuple[str, ...]
    """The settings that the host changed."""

    @classmethod
    def prepare(
        cls,
        game: str,
        names: Names,
        *,
        rule_set: str | None = None,
        changes: Mapping[str, str] = {},
        files: Files = Files(),  # noqa: B008 (frozen)
        seed: int | None = None,
        chat: bool = False,
    ) -> Self:
        kind = games.find(game)
        rule_set = (rule_set or next(iter(kind.rule_sets))).lower()
        if rule_set not in kind.rule_sets:
            raise unknown("rule set", rule_set, kind.rule_sets)
        chosen = settings.change(kind.rule_sets[rule_set], changes, names)
        suited = settings.suit(chosen, chat=chat, keep=changes)
        seed = secrets.randbits(128) if seed is None else seed
        return cls(kind.prepare(suited, seed, files), rule_set, tuple(changes))

    @classmethod
    def load(cls, text: str) -> Self:
        data = json.loads(text)
        kind = games.find(data["name"])
        if data["rules_version"] > kind.rules_version:
            raise RefereeError(
                f"This match uses newer rules for {kind.title}. Upgrade referee to open it."
            )
        game = codec.converter.structure(data["game"], kind)
        return cls(game, str(data["rule_set"]), tuple(map(str, data["chosen"])))

    def dump(self) -> str:
        return codec.dumps(
            {
                "name": self.game.name,
                "rules_version": self.game.rules_version,
                "rule_set": self.rule_set,
                "chosen": self.chosen,
                "game": codec.converter.unstructure(self.game),
            }
        )

    @cached_property
    def digest(self) -> str:
        return codec.digest(self.dump())
