"""The `referee` command."""

import io
import logging
import os
import sys

import typer

from adapters.cli import matches, packs, records
from adapters.console.streams import harmless
from referee.errors import RefereeError

app = typer.Typer(
    help="A referee for timed two-player matches. Start with: referee play mystery-sign",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(matches.play)
app.command()(matches.resume)
app.command("list")(records.list_matches)
app.command()(packs.check)
app.command()(records.export)
app.command("import")(records.import_match)


def main() -> None:
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="referee")
    except* RefereeError as errors:
        print(harmless(str(_first(errors))), file=sys.stderr)
        raise SystemExit(1) from None
    except* BrokenPipeError:
        # Nobody is reading any more. Python would complain of that again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
