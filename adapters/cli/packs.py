"""`referee check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from adapters.cli import options
from adapters.console import lines
from adapters.console.streams import harmless
from referee import settings
from referee.game import Files
from referee.setup import Setup


def check(
    game: options.Game,
    file: Annotated[Path, Argument(metavar="FILE", help="The pack.")],
    rules: options.Rules = None,
    changes: options.Changes = None,
    board: options.Board = None,
    players: options.Players = "ann,bob",
    seed: options.Seed = None,
) -> None:
    """Check that a pack is fit to play. This shows its answers."""
    first, second = lines.players(players)
    setup = Setup.prepare(
        game,
        (first.name, second.name),
        rule_set=rules,
        changes=settings.pairs(changes or ()),
        files=Files(file, board),
        seed=seed,
    )
    report = setup.game.report()
    print(harmless(report.text))
    for warning in report.warnings:
        print(harmless(f"Warning: {warning}"))
    print(harmless(f"{file.name} is fit to play under the {setup.rule_set} rules."))
