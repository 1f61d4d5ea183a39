"""Arguments and flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.games import GAMES


class ClockKind(StrEnum):
    REAL = "real"
    VIRTUAL = "virtual"


Game = Annotated[str, Argument(metavar="GAME", help=" or ".join(GAMES))]
MatchId = Annotated[str, Argument(metavar="ID", help="As `referee list` shows it.")]
Rules = Annotated[str | None, Option(metavar="NAME", help="The rule set to start from.")]
Players = Annotated[str, Option(metavar="A,B", help="The players' names.")]
Changes = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")
]
Board = Annotated[Path | None, Option(metavar="FILE", help="The 41 numbers of the board.")]
Seed = Annotated[int | None, Option(metavar="N", help="Makes every draw repeatable.")]
Database = Annotated[
    str | None,
    Option(
        metavar="PATH", envvar="REFEREE_DB", help="The database. By default, in your data folder."
    ),
]
Clock = Annotated[ClockKind, Option(help="A virtual clock moves only by /wait.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
