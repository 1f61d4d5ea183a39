"""The fixed part of a match: its game, with settings and content."""

import json
import secrets
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from attrs import evolve, frozen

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
    bundled: bool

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
        keeping: Mapping[str, Any] = {},
    ) -> Self:
        """`changes` are settings as a host types them, and `keeping` ones that are already read."""
        kind = games.find(game)
        rule_set = (rule_set or next(iter(kind.rule_sets))).lower()
        if rule_set not in kind.rule_sets:
            raise unknown("rule set", rule_set, kind.rule_sets)
        chosen = tuple({**keeping, **changes})
        changed = settings.change(evolve(kind.rule_sets[rule_set], **keeping), changes, names)
        suited = settings.suit(changed, chat=chat, keep=chosen)
        seed = secrets.randbits(128) if seed is None else seed
        return cls(
            kind.prepare(suited, seed, files), rule_set, chosen, not (files.pack or files.board)
        )

    def redrawn(self, names: Names, rule_set: str | None, changes: Mapping[str, str]) -> Self:
        """For chat: the same game with fresh bundled content, and any further changes."""
        return self.prepare(
            self.game.name,
            names,
            rule_set=rule_set or self.rule_set,
            changes=changes,
            chat=True,
            keeping={key: getattr(self.game.settings, key) for key in self.chosen},
        )

    def suited(self, *, chat: bool) -> Self:
        """For a match that moves between the console and chat."""
        suited = settings.suit(self.game.settings, chat=chat, keep=self.chosen)
        if suited == self.game.settings:
            return self
        return evolve(self, game=evolve(self.game, settings=suited))  # type: ignore[misc]

    @classmethod
    def load(cls, text: str) -> Self:
        data = json.loads(text)
        kind = games.find(data["name"])
        if data["rules_version"] > kind.rules_version:
            raise RefereeError(
                f"This match uses newer rules for {kind.title}. Upgrade referee to open it."
            )
        game = codec.converter.structure(data["game"], kind)
        return cls(
            game, str(data["rule_set"]), tuple(map(str, data["chosen"])), bool(data["bundled"])
        )

    def dump(self) -> str:
        return codec.dumps(
            {
                "name": self.game.name,
                "rules_version": self.game.rules_version,
                "rule_set": self.rule_set,
                "chosen": self.chosen,
                "bundled": self.bundled,
                "game": codec.converter.unstructure(self.game),
            }
        )

    @cached_property
    def digest(self) -> str:
        return codec.digest(self.dump())
