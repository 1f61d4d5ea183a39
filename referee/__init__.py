"""A referee for timed two-player matches.

The command line and its JSON are stable. Of the Python code, only the names in `__all__` are
public: here, and in `packs`, `formulas` and `testing`. They are what it takes to write a game, and
the bundled games use no other.
"""

from referee.api.canvas import Canvas
from referee.api.carrying import CarriesOver
from referee.api.choices import Choice, OffersChoices
from referee.api.commands import HostCommand, Question, TakesCommands
from referee.api.computer import Computer, HasComputer, Intent, Mind, Strength
from referee.api.dice import Dice
from referee.api.game import Ambiguous, Game, Illegal, Played, Refusal, Step, Timer, Unreadable
from referee.api.keyboard import tidy, unwrap
from referee.api.keys import Hotspot, OffersKeys
from referee.api.posts import (
    SECOND,
    Block,
    Bold,
    Code,
    Mention,
    Millis,
    Names,
    Need,
    Picture,
    Post,
    Role,
    Seat,
    Table,
    Text,
    clock_face,
    count,
    duration,
    joined,
    lines,
    number,
    replaced,
)
from referee.api.private import KeepsSecrets
from referee.api.reading import Forgives, Meant, PlaysEarly
from referee.api.reserve import ReserveClock, TurnGame, TurnSettings
from referee.api.search import ListsMoves
from referee.api.settings import (
    extra_time,
    for_each_player,
    one_of,
    or_none,
    player,
    seconds,
    setting,
    several,
    who_starts,
    whole,
    words,
    yes_or_no,
)
from referee.api.showing import DrawsPictures, Presents, Tone
from referee.errors import RefereeError, quoted

__all__ = [
    "SECOND",
    "Ambiguous",
    "Block",
    "Bold",
    "Canvas",
    "CarriesOver",
    "Choice",
    "Code",
    "Computer",
    "Dice",
    "DrawsPictures",
    "Forgives",
    "Game",
    "HasComputer",
    "HostCommand",
    "Hotspot",
    "Illegal",
    "Intent",
    "KeepsSecrets",
    "ListsMoves",
    "Meant",
    "Mention",
    "Millis",
    "Mind",
    "Names",
    "Need",
    "OffersChoices",
    "OffersKeys",
    "Picture",
    "Played",
    "PlaysEarly",
    "Post",
    "Presents",
    "Question",
    "RefereeError",
    "Refusal",
    "ReserveClock",
    "Role",
    "Seat",
    "Step",
    "Strength",
    "Table",
    "TakesCommands",
    "Text",
    "Timer",
    "Tone",
    "TurnGame",
    "TurnSettings",
    "Unreadable",
    "clock_face",
    "count",
    "duration",
    "extra_time",
    "for_each_player",
    "joined",
    "lines",
    "number",
    "one_of",
    "or_none",
    "player",
    "quoted",
    "replaced",
    "seconds",
    "setting",
    "several",
    "tidy",
    "unwrap",
    "who_starts",
    "whole",
    "words",
    "yes_or_no",
]
