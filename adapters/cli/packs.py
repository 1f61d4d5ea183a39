"""`referee check`."""

import secrets
from argparse import Namespace

from adapters.cli.matches import set_up
from referee.errors import harmless


def check(args: Namespace) -> None:
    drawn = args.seed is None
    args.seed = secrets.randbelow(10**12) if drawn else args.seed
    setup = set_up(args)
    report = setup.game.report()
    warnings = (f"Warning: {warning}" for warning in report.warnings)
    verdict = f"{args.pack.name} is fit to play under the {setup.rule_set} rules."
    print(harmless("\n".join([report.text, *warnings, verdict])))
    if drawn:
        print(f"To play with the same draws, such as a built board, add --seed {args.seed}")
