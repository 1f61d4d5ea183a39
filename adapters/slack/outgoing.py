"""From letters to Slack's rich text, in which no character is markup."""

from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import Any, TypeAlias

from referee.api.posts import Block, Bold, Code, Person, Shown, Table, plain
from referee.ports.channels import Letter, message_parts

Element: TypeAlias = dict[str, Any]


def fallback(letters: Sequence[Letter]) -> str:
    """What notifications and screen readers show."""
    return "".join(
        f"<@{part.account}>" if isinstance(part, Person) else escape(plain(part), quote=False)
        for part in message_parts(letters)
    )


def blocks(letters: Sequence[Letter]) -> list[Element]:
    elements: list[Element] = []
    for boxed, run in groupby(message_parts(letters), lambda part: isinstance(part, Table | Block)):
        if boxed:
            elements += [{"type": "rich_text_preformatted", "elements": [_span(p)]} for p in run]
        elif spans := [_span(part) for part in _trimmed(list(run))]:
            elements.append({"type": "rich_text_section", "elements": spans})
    return [{"type": "rich_text", "elements": elements}] if elements else []


def _trimmed(run: list[Shown]) -> list[Shown]:
    """A box has lines of its own, so a line break beside one would show as a gap."""
    if isinstance(run[0], str):
        run[0] = run[0].removeprefix("\n")
    if isinstance(run[-1], str):
        run[-1] = run[-1].removesuffix("\n")
    return [part for part in run if part != ""]


def _span(part: Shown) -> Element:
    match part:
        case Person(account):
            return {"type": "user", "user_id": account}
        case Bold(text):
            return {"type": "text", "text": text, "style": {"bold": True}}
        case Code(text):
            return {"type": "text", "text": text, "style": {"code": True}}
    return {"type": "text", "text": plain(part)}
