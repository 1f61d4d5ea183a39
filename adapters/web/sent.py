"""What a page sends on its socket."""

from enum import StrEnum

from attrs import field, frozen, validators

from adapters.web.links import KEY


class Act(StrEnum):
    SAY = "say"
    PRESS = "press"
    REPLACE = "replace"


@frozen
class Sent:
    id: str = field(validator=validators.matches_re("[a-z0-9]{8,32}"))
    """The page's own name for it, which is the same each time that it is sent."""
    act: Act
    text: str
    seen: int = 0
    """The order of the last line that the page had."""
    aloud: bool | None = None
    heir: str = field(default="", validator=validators.matches_re(f"({KEY})?"), repr=False)
    """The key to take the place of its own, if one must. So a lost answer locks nobody out."""
