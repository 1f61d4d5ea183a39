"""The console's input language."""

import re
from fractions import Fraction
from typing import TypeAlias

from attrs import frozen

from referee.api.computer import Computer, Strength
from referee.api.posts import SECOND, Millis, Person, Seat, replaced
from referee.errors import RefereeError, quoted
from referee.match import seating
from referee.match.events import LONGEST_MESSAGE
from referee.match.model import Match, Players

HOST = Person("host", "host")
COMPUTER = Person(Computer.name.casefold(), Computer.name)
LONGEST_NAME = 32
LONGEST_WAIT = 10**9


@frozen
class Say:
    speaker: Person
    text: str
    private: bool


@frozen
class Wait:
    span: Millis


@frozen
class ShowState:
    pass


Line: TypeAlias = Say | Wait | ShowState


def person(name: str) -> Person:
    name = name.strip().removeprefix("@")
    if not (name.isprintable() and re.fullmatch(rf"[^:>,/#!][^:>,]{{,{LONGEST_NAME - 1}}}", name)):
        raise RefereeError(
            f"{quoted(name)} cannot be a name. Use 1 to {LONGEST_NAME} printable characters, "
            "starting with a letter and without : > or a comma."
        )
    return Person(name.casefold(), name)


def players(names: str | None) -> Players:
    people = [person(name) for name in ("ann,bob" if names is None else names).split(",")]
    if len(people) != 2 or people[0] == people[1] or HOST in people:
        raise RefereeError(
            "--players takes two different names other than host, as in --players ann,bob. "
            "To play the computer, add --against easy."
        )
    return people[0], people[1]


def against(strength: Strength, names: str, seed: int | None) -> Players:
    """The computer has the second seat, unless it is named first."""
    people = [person(name) for name in names.split(",")]
    human = [one for one in people if one != COMPUTER]
    if len(people) > 2 or len(human) != 1 or HOST in human:
        raise RefereeError(
            "With --against, --players takes your name alone, as in --players ann. "
            "For the second seat, write --players computer,ann."
        )
    seat = Seat.FIRST if people[0] == COMPUTER else Seat.SECOND
    return seating.against(Computer.seated(seat, strength, seed), human[0])


def renamed(match: Match) -> Players:
    """People from chat, under names that can start a line."""
    try:
        people = players(",".join(re.sub(r"[:>,]", " ", n)[:LONGEST_NAME] for n in match.names))
    except RefereeError:
        people = players("first,second")
    return replaced(people, match.computer.seat, match.computer) if match.computer else people


def parse(line: str, alone: Person | None = None) -> Line | None:
    """Someone who is `alone` with the computer need not give their name."""
    # A line that was cut for its length must stay too long, or its start could pass for a move.
    line = (line.strip() if len(line) <= LONGEST_MESSAGE else line).removeprefix("\ufeff")
    if not line or line.startswith("#"):
        return None
    if line.startswith("/"):
        return _instruction(line)
    found = re.fullmatch(r"([^:>]*)([:>])(.*)", line, re.DOTALL)
    speaker = found and found[1].strip().removeprefix("@").casefold()
    if alone and speaker == COMPUTER.account:
        raise RefereeError("The computer makes its own moves.")
    if alone and speaker not in (alone.account, HOST.account):
        return Say(alone, line, private=False)
    if found:
        return Say(person(found[1]), found[3].removeprefix(" "), private=found[2] == ">")
    if line.lower() in ("!help", "!rules", "!status"):
        return Say(HOST, line, private=False)
    raise RefereeError("Start the line with who is speaking and a colon: a player's name, or host.")


def _instruction(line: str) -> Line:
    word, *rest = line.lower().split(maxsplit=1)
    if word == "/state" and not rest:
        return ShowState()
    if word != "/wait":
        raise RefereeError(f"{quoted(line)} is not /state or /wait SECONDS. Try !help.")
    if rest and re.fullmatch(r"\d{1,9}(\.\d{,20})?|\.\d{1,20}", rest[0]):
        return Wait(round(Fraction(rest[0]) * SECOND))
    raise RefereeError(f"/wait takes seconds below {LONGEST_WAIT:,}, as in /wait 60 or /wait 0.5.")
