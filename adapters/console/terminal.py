"""The console for people: colour, tables, a live countdown, and a prompt that stays whole."""

import json
from collections.abc import AsyncIterator, Iterable
from itertools import groupby
from typing import Any

import rich.box
import rich.console
import rich.table
import rich.text
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style

from adapters.console.platform import Glance, Screen
from adapters.console.streams import harmless
from referee.channels import Letter, Shown, plain
from referee.courier import shown
from referee.match.commands import COMMANDS
from referee.match.model import Match
from referee.posts import SECOND, Bold, Code, Millis, Person, Table, clock_face, flatten

HURRY: Millis = 10 * SECOND
_KINDS = {
    "refused": "yellow",
    "warning": "yellow",
    "overdue": "yellow",
    "reminder": "yellow",
    "paused": "yellow",
    "wrong": "red",
    "right": "green",
    "finished": "green",
    "hint": "magenta",
}
_SET_APART = {"round", "position", "finished", "welcome"}
_TOOLBAR = Style.from_dict(
    {
        "bottom-toolbar": "noreverse bg:ansiblue fg:ansiwhite",
        "clock": "bold",
        "hurry": "bold bg:ansired",
    }
)


class Terminal(Screen):
    def __init__(self) -> None:
        self._out = rich.console.Console(markup=False, emoji=False, highlight=False)
        self._colours: dict[Person, str] = {}

    def greet(self, match: Match) -> None:
        self._colours = dict(zip(match.players, ("bright_red", "bright_blue"), strict=True))
        first, second = match.names
        guide = rich.table.Table(box=rich.box.ROUNDED, show_header=False, border_style="dim")
        guide.add_column(style="cyan")
        guide.add_row(harmless(f"{first}: 12"), "Start a line with who is speaking. Tab completes.")
        guide.add_row(harmless(f"{second}> !status"), "With > it is private.")
        guide.add_row("host: !pause", "You are the host too. !help lists the commands.")
        guide.add_row("Ctrl-C", "Save and leave.")
        self._out.print(guide)

    async def lines(self, glance: Glance) -> AsyncIterator[str]:
        speakers = [f"{name}: " for name in (*glance()[0].names, "host")]
        session: PromptSession[str] = PromptSession(
            "› ",
            bottom_toolbar=lambda: toolbar(*glance()),
            refresh_interval=0.2,
            style=_TOOLBAR,
            completer=WordCompleter([*speakers, *(f"!{name}" for name in COMMANDS)], WORD=True),
            complete_while_typing=False,
            reserve_space_for_menu=0,
        )
        while True:
            try:
                with patch_stdout(raw=True):
                    line = await session.prompt_async(handle_sigint=False)
            except (EOFError, KeyboardInterrupt):
                return
            for pasted in line.encode(errors="replace").decode().splitlines():
                yield pasted

    def post(self, channel: str, letter: Letter) -> None:
        if letter.kind in _SET_APART:
            self._out.print()
        label = () if channel == "public" else (Bold(f"[{channel}] "),)
        for is_table, parts in groupby((*label, *letter.parts), lambda p: isinstance(p, Table)):
            if is_table:
                self._out.print(*(_table(part) for part in parts if isinstance(part, Table)))
            else:
                self._out.print(self._prose(parts), style=_KINDS.get(letter.kind))

    def state(self, view: dict[str, Any]) -> None:
        self._out.print_json(json.dumps(view), indent=None, ensure_ascii=True)

    def note(self, text: str) -> None:
        self._out.print(harmless(text), style="cyan", soft_wrap=True)

    def _prose(self, parts: Iterable[Shown]) -> rich.text.Text:
        pieces = [(harmless(plain(part)), self._style(part)) for part in parts]
        pieces[0] = pieces[0][0].lstrip("\n"), pieces[0][1]
        pieces[-1] = pieces[-1][0].rstrip("\n"), pieces[-1][1]
        return rich.text.Text.assemble(*pieces)

    def _style(self, part: Shown) -> str:
        if isinstance(part, Person):
            return f"bold {self._colours.get(part, '')}"
        return {Bold: "bold", Code: "cyan"}.get(type(part), "")


def _table(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.ROUNDED, border_style="dim")
    for heading in table.header:
        drawn.add_column(harmless(heading), justify="right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(harmless, row))
    return drawn


def toolbar(match: Match, now: Millis) -> StyleAndTextTuples:
    cells: StyleAndTextTuples = []
    if not match.running:
        cells.append(("class:clock", f" {match.status_name.capitalize()} │"))
    for timer in match.timers:
        if timer.label:
            left = max(0, timer.ends - now)
            who = ", ".join(match.names[seat] for seat in timer.asked)
            face = clock_face(left + SECOND - 1)
            style = "class:hurry" if left <= HURRY else "class:clock"
            cells += [(style, f" {face} "), ("", f"{timer.label}{f' ({who})' * bool(who)} │")]
    headline = (plain(shown(match, part)) for part in flatten(match.game.headline(match.state)))
    cells.append(("", f" {''.join(headline)}"))
    return [(cell[0], harmless(cell[1])) for cell in cells]
