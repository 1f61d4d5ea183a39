"""The fixed part of a match: its game, with settings and content."""

import json
import secrets
from collections.abc import Collection, Mapping
from typing import Any, Self

from attrs import evolve, field, frozen

from referee import games
from referee.api import settings
from referee.api.game import Files, Game
from referee.api.posts import Names
from referee.errors import RefereeError
from referee.format import codec
from referee.match import sealing

FROM_A_FILE = "a file"


@frozen
class Setup:
    """Stored once. The journal and the state name it by its digest, its fingerprint."""

    game: Game[Any, Any]
    rule_set: str
    chosen: tuple[str, ...]
    """The settings that the host changed."""
    pack: str
    """Where the content came from. Empty for what is bundled."""
    key: str = field(repr=False)
    """Of the salts. Empty in a setup that was read from a record."""
    salt: str = ""
    seals: tuple[str, ...] = ()
    digest: str = ""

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
        rule_set, standard = kind.rule_set(rule_set)
        chosen = tuple({**keeping, **changes})
        changed = settings.change(evolve(standard, **keeping), changes, names)
        suited = settings.suit(changed, chat=chat, keep=chosen)
        prepared = kind.prepare(suited, secrets.randbits(128) if seed is None else seed, files)
        pack = files.name or (FROM_A_FILE if files.pack or files.board else "")
        key = secrets.token_hex(32)  # never from the seed, which a host may have made guessable
        return cls(prepared, rule_set, chosen, pack, key, sealing.salt(key, "frame")).mended(
            prepared
        )

    @property
    def kept(self) -> dict[str, Any]:
        """The host's own settings, to carry into another setup."""
        return {key: getattr(self.game.settings, key) for key in self.chosen}

    def mended(self, game: Game[Any, Any]) -> Self:
        """With other content under the same salts, so that a seal changes only with its secret."""
        setup = evolve(self, game=game)
        frame, values = setup._taken_apart()
        seals = tuple(secret["seal"] for secret in sealing.opened(self.key, values, ()))
        return evolve(setup, seals=seals, digest=sealing.fingerprint(frame, seals))

    def suited(self, *, chat: bool) -> Self:
        """For a match that moves between the console and chat."""
        suited = settings.suit(self.game.settings, chat=chat, keep=self.chosen)
        if suited == self.game.settings:
            return self
        setup = evolve(self, game=evolve(self.game, settings=suited))  # type: ignore[misc]
        return evolve(setup, digest=sealing.fingerprint(setup.frame, self.seals))

    @property
    def frame(self) -> dict[str, Any]:
        return self._taken_apart()[0]

    def _taken_apart(self) -> tuple[dict[str, Any], list[Any]]:
        game = json.loads(codec.converter.dumps(self.game))
        values = game.pop(self.game.secret_field, [])
        return {
            "name": self.game.name,
            "rules_version": self.game.rules_version,
            "rule_set": self.rule_set,
            "chosen": self.chosen,
            "pack": self.pack,
            "salt": self.salt,
            "game": game,
        }, values

    def dump(self) -> str:
        frame, values = self._taken_apart()
        return codec.dumps(
            {"frame": frame, "key": self.key, "seals": self.seals, "secrets": values}
        )

    @classmethod
    def load(cls, text: str) -> Self:
        """This takes the stored seals on trust, since working them out would slow a restart."""
        data = json.loads(text)
        return cls._assemble(data["frame"], data["secrets"], tuple(data["seals"]), data["key"])

    @classmethod
    def is_sound(cls, text: str) -> bool:
        data = json.loads(text)
        return [secret["seal"] for secret in disclosed(data, ())["secrets"]] == list(data["seals"])

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        """From the form that `disclosed` gives. A secret that is sealed becomes a blank one."""
        blank = codec.converter.unstructure(games.find(data["frame"]["name"]).blank_secret)
        values = [secret.get("value", blank) for secret in data["secrets"]]
        return cls._assemble(
            data["frame"], values, tuple(map(sealing.seal_of, data["secrets"])), ""
        )

    @classmethod
    def _assemble(cls, frame: Any, values: Any, seals: tuple[str, ...], key: str) -> Self:
        kind = games.find(frame["name"])
        if frame["rules_version"] > kind.rules_version:
            raise RefereeError(
                f"This match uses newer rules for {kind.title}. Upgrade referee to open it."
            )
        game = codec.converter.structure({**frame["game"], kind.secret_field: values}, kind)
        chosen = tuple(map(str, frame["chosen"]))
        rule_set, pack, salt = (str(frame[name]) for name in ("rule_set", "pack", "salt"))
        return cls(
            game, rule_set, chosen, pack, key, salt, seals, sealing.fingerprint(frame, seals)
        )


def disclosed(stored: dict[str, Any], places: Collection[int]) -> dict[str, Any]:
    """A stored setup, with only these secrets open and without the key to the rest."""
    secrets = sealing.opened(stored["key"], stored["secrets"], places)
    return {"frame": stored["frame"], "secrets": secrets}
