"""`referee check`."""

from argparse import Namespace

from adapters.cli.matches import set_up
from referee.errors import harmless


def check(args: Namespace) -> None:
    setup = set_up(args)
    report = setup.game.report()
    warnings = (f"Warning: {warning}" for warning in report.warnings)
    verdict = f"{args.pack.name} is fit to play under the {setup.rule_set} rules."
    print(harmless("\n".join([report.text, *warnings, verdict])))
