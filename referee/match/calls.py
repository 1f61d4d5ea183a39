"""What a command is."""

import re
from collections.abc import Callable
from enum import Enum

from attrs import frozen

from referee.api.posts import Person
from referee.match.events import Said
from referee.match.model import Match, Outcome


@frozen
class Call:
    """A command as someone gave it."""

    name: str
    argument: str

    @classmethod
    def read(cls, text: str) -> "Call | None":
        if "!" not in text:
            return None
        text = text.strip()
        text = text.strip("`*").strip() if text.startswith(("`", "*")) else text  # pasted as shown
        found = re.fullmatch(r"!([a-z]+)(?:[.!]*|`?\s+(.*))", text, re.I | re.S)
        return cls(found[1].lower(), found[2] or "") if found else None


class Who(Enum):
    ANYONE = "Anyone"
    PLAYER = "Players"
    HOST = "Host"

    def includes(self, match: Match, person: Person) -> bool:
        if self is Who.HOST:
            return person in match.hosts
        return self is Who.ANYONE or person in match.players


@frozen
class Command:
    who: Who
    run: Callable[[Match, Said, Call], Outcome]
    chat_only: bool = False
    needs_people: bool = False
    """It has no use against the computer."""
    is_ruling: bool = False
    """From a host who plays, it needs the opponent's `!agree`."""
    after_finish: bool = False
