"""How one fingerprint commits to a match's content, and yet lets it be opened piece by piece.

Each secret, a round or a puzzle, is sealed as SHA-256(salt + its JSON). The fingerprint is the
SHA-256 of the *frame* (the settings and all else, with a salt of its own) and of every seal. The
salts all come from one key, and giving one away tells nothing about the others.
"""

import hmac
from collections.abc import Collection, Sequence
from typing import Any

from referee.format.codec import digest, dumps


def salt(key: str, place: int | str) -> str:
    return hmac.digest(key.encode(), str(place).encode(), "sha256").hex()


def fingerprint(frame: Any, seals: Sequence[str]) -> str:
    return digest(dumps({"frame": frame, "seals": seals}))


def seal_of(secret: dict[str, Any]) -> str:
    """A secret is `{"salt", "value"}` when it is open, and `{"seal"}` when it is not."""
    if "value" in secret:
        return digest(secret["salt"] + dumps(secret["value"]))
    return str(secret["seal"])


def opened(key: str, values: Sequence[Any], places: Collection[int]) -> list[dict[str, Any]]:
    secrets = [{"salt": salt(key, n), "value": value} for n, value in enumerate(values)]
    return [s if n in places else {"seal": seal_of(s)} for n, s in enumerate(secrets)]
