"""The `referee` command."""

import io
import logging
import os
import sys
from pkgutil import resolve_name

from adapters.cli import parser
from adapters.cli.tuning import collect_seldom
from referee.errors import RefereeError, first_of, harmless


def main() -> None:
    collect_seldom()
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        _run()
    except* RefereeError as errors:
        print(harmless(str(first_of(errors))), file=sys.stderr)
        raise SystemExit(1) from None
    except* KeyboardInterrupt:
        raise SystemExit(130) from None
    except* OSError as errors:
        if not errors.subgroup(BrokenPipeError):
            print(f"Stopped: {harmless(str(first_of(errors)))}. Nothing is lost.", file=sys.stderr)
        # Python would try to flush the output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None


def _run() -> None:
    commands = parser.build()
    arguments = commands.parse_args()
    if "run" in arguments:
        resolve_name(arguments.run)(arguments)
    else:
        commands.print_help()
    sys.stdout.flush()
