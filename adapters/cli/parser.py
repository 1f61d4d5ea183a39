"""Every command and flag.

This is argparse, and a command's code loads only when it runs, so that a match starts quickly.
"""

import os
import shlex
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, NoReturn

from referee.api.computer import Strength
from referee.errors import RefereeError
from referee.games import EXAMPLE

_ARGUMENTS: dict[str, dict[str, Any]] = {
    "game": {"metavar": "GAME", "help": f"such as {EXAMPLE}; `referee games` lists them"},
    "id": {"metavar": "ID", "help": "as `referee list` shows it"},
    "pack": {"metavar": "FILE", "type": Path, "help": "the pack"},
    "snapshot": {"metavar": "FILE", "type": Path, "help": "a snapshot, or - for standard input"},
    "file": {"metavar": "FILE", "type": Path, "nargs": "?", "help": "default: GAME.xlsx"},
    "record": {"metavar": "RECORD", "type": Path, "help": "a revealed record, as JSON"},
    "fingerprint": {"metavar": "FINGERPRINT", "help": "as the room got it at the start"},
    "head": {"metavar": "HEAD", "help": "as the room got it at the finish"},
    "--format": {"choices": ("text", "json", "html"), "default": "text", "help": "default: text"},
    "--rules": {
        "metavar": "NAME",
        "help": "one of the game's rule sets (default: its first)",
    },
    "--players": {"metavar": "A,B", "help": "their names (default: ann,bob)"},
    "--against": {"choices": [*map(str, Strength)], "help": "play the computer, at this strength"},
    "--first": {"metavar": "NAME", "help": "who starts (default: drawn)"},
    "--pack": {"metavar": "FILE", "type": Path, "help": "your own content (default: bundled)"},
    "--board": {
        "metavar": "FILE",
        "type": Path,
        "help": "your own board, for a game that takes one",
    },
    "--set": {
        "metavar": "KEY=VALUE",
        "action": "append",
        "default": [],
        "help": "change a setting, as in rounds=5; repeatable",
    },
    "--seed": {"metavar": "N", "type": int, "help": "make every draw repeatable"},
    "--id": {"help": "name the match"},
    "--db": {
        "metavar": "PATH_OR_URL",
        "default": os.environ.get("REFEREE_DB"),
        "help": "the database (default: REFEREE_DB, else a file in your data folder)",
    },
    "--clock": {
        "choices": ("real", "virtual"),
        "default": "real",
        "help": "a virtual clock moves only by /wait",
    },
    "target": {"metavar": "TARGET", "help": "a new file, or the URL of an empty database"},
    "--days": {"type": float, "required": True, "help": "keep those that are newer than this"},
    "--handover": {"action": "store_true", "help": "also retire the match in this database"},
    "--rehearse": {
        "metavar": "ROOM",
        "nargs": "?",
        "const": "",
        "help": "try everything in a real room: its link or id, or leave that out to be asked",
    },
    "--wait": {
        "metavar": "SECONDS",
        "type": float,
        "default": 60,
        "help": "how long a rehearsal waits for someone to answer (default: 60)",
    },
    "--web": {
        "metavar": "ADDRESS",
        "nargs": "?",
        "const": "",
        "help": "play in a browser: 0.0.0.0:8000 for your network (default: this computer)",
    },
    "--json": {"action": "store_true", "help": "print one JSON object a line"},
}

_SET_UP = "--rules --players --board --set --seed"
_RUN = "--web --db --clock --json"
_COMMANDS = {
    "play": (
        "matches:play",
        f"game --against --first --pack {_SET_UP} --id {_RUN}",
        "referee a match at the console, or in a browser",
    ),
    "games": ("packs:list_games", "--json", "list the games that are installed"),
    "resume": ("matches:resume", f"id {_RUN}", "carry on with a saved match"),
    "setup": ("setup:setup", "", "set up a bot for Slack, Telegram or Discord, step by step"),
    "serve": ("server:serve", "--db", "run matches on every platform that is set up"),
    "doctor": (
        "doctor:doctor",
        "--rehearse --wait --db",
        "check the tokens, their scopes and the database",
    ),
    "health": ("monitor:health", "--db", "succeed if a server is running and connected"),
    "backup": ("upkeep:backup", "target --db", "copy the database, even while it is in use"),
    "prune": ("upkeep:prune", "--days --db", "remove old finished matches and seasons"),
    "move": (
        "transfer:move",
        "id --db",
        "print the codes that take a saved match into a chat room",
    ),
    "list": ("upkeep:list_matches", "--db --json", "show the saved matches, newest first"),
    "check": ("packs:check", f"game pack {_SET_UP}", "check a pack, and show its answers"),
    "template": ("packs:template", "game file", "write a workbook to start a pack from"),
    "record": ("records:record", "id --db --format --json", "print a match as the room saw it"),
    "status": ("looking:status", "id --db", "show a match's position, as the room would see it"),
    "log": ("looking:log", "id --db", "show a match's last messages, and how each was read"),
    "reveal": ("looking:reveal", "id --db", "open the secrets that a finished match used"),
    "verify": ("records:verify", "record fingerprint head", "check that a match was fair"),
    "export": (
        "transfer:export",
        "id --db --handover",
        "print a match's snapshot, secrets included",
    ),
    "import": ("transfer:import_match", "snapshot --db", "add an exported match to the database"),
}


def program() -> str:
    """The command as it was typed, since an environment's own may not be on the PATH."""
    found, typed = shutil.which("referee"), sys.argv[0]
    if found and Path(found).resolve().with_suffix("") == Path(typed).resolve().with_suffix(""):
        return "referee"
    if sys.platform == "win32":  # PowerShell runs a quoted path only after an ampersand.
        return f'& "{typed}"' if " " in typed else typed
    return shlex.quote(typed)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RefereeError(f"{self.prog}: {message}. See `{self.prog} --help`.")


def build() -> ArgumentParser:
    parser = _Parser(
        prog="referee",
        description="A referee for timed two-player matches.",
        epilog=f"Start with: referee play {EXAMPLE} --against easy. For a bot: referee setup",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (function, arguments, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(run=f"adapters.cli.{function}")
        for argument in arguments.split():
            command.add_argument(argument, **_ARGUMENTS[argument])
    return parser
