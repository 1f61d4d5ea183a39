"""The console's input language."""

import re
from fractions import Fraction
from typing import TypeAlias

from attrs import frozen

from referee.errors import RefereeError, quoted
from referee.match.events import LONGEST_MESSAGE
from referee.posts import SECOND, Millis, Names, Person

HOST = Person("host", "host")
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


def players(names: str) -> tuple[Person, Person]:
    people = [person(name) for name in names.split(",")]
    if len(people) != 2 or people[0] == people[1] or HOST in people:
        raise RefereeError(
            "--players takes two different names other than host, as in --players ann,bob."
        )
    return people[0], people[1]


def renamed(names: Names) -> tuple[Person, Person]:
    """People from chat, under names that can start a line."""
    try:
        return players(",".join(re.sub(r"[:>,]", " ", name)[:LONGEST_NAME] for name in names))
    except RefereeError:
        return players("first,second")


def parse(line: str) -> Line | None:
    # A line that was cut for its length must stay too long, or its start could pass for a move.
    line = (line.strip() if len(line) <= LONGEST_MESSAGE else line).removeprefix("\ufeff")
    if not line or line.startswith("#"):
        return None
    if line.startswith("/"):
        return _instruction(line)
    if found := re.fullmatch(r"([^:>]*)([:>])(.*)", line, re.DOTALL):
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
