"""All that format 1 knew and did not write down. This describes the past: never change it.

Its journals hold what was typed, and no reading. So its commands and its way of reading are kept
here, apart from today's. Of a game it asks only the strict notation, `Game.read`.
"""

import json
import re
from base64 import b64encode, b85decode
from collections.abc import Callable
from typing import Any

from referee.api.game import Refusal
from referee.content.images import Photo
from referee.format import codec
from referee.match import seating
from referee.match.events import Computed, Event, Expired, Opened, Said, Warned
from referee.match.model import Match
from referee.match.readings import Call, Move, Reading, Talk, TooLong, UnknownCall

_COMMANDS = {
    *("help", "rules", "status", "recap", "log", "join", "ready", "resign", "challenge", "agree"),
    *("start", "set", "puzzles", "move", "pause", "resume", "undo", "sub", "cohost", "winner"),
    *("abort", "fix", "reveal"),
}
_CHAT_ONLY = {"join", "set", "puzzles", "move"}
_NOT_IN_PRACTICE = {"join", "challenge", "agree", "sub", "cohost"}
_OF_GAME = {
    "mystery-sign": ("score", "time", "skip", "result", "repick"),
    "biggest-brain": ("spot", "time"),
}
_STATE_KEYS = {
    "mystery-sign": ("round", "phase", "asked", "clues", "hints", "scores"),
    "biggest-brain": ("board", "claimed", "released", "waiting", "items"),
}
_RULINGS = ("winner", "agree", "score", "spot")
"""Those that could end a match."""


def read(match: Match, said: Said) -> Reading:
    call, seated = _call(said.text), seating.greeted(match, said.sender)
    if call and call.name == "join" and seated is not match:
        return call
    if len(said.text) > 4000:
        return TooLong()
    known = call is not None and _knows(match, call.name)
    if said.sender in seated.players and (match.running or not known):
        try:
            if match.game.read(match.state, said.text, seated.names) is not None:
                return Move(said.text)
        except Refusal:
            return Move(said.text)
    return Talk() if call is None else call if known else UnknownCall(call.name)


def _call(text: str) -> Call | None:
    text = text.strip()
    text = text.strip("`*").strip() if text.startswith(("`", "*")) else text
    found = re.fullmatch(r"!([a-z]+)(?:[.!]*|`?\s+(.*))", text, re.I | re.S)
    return Call(found[1].lower(), found[2] or "") if found else None


def _knows(match: Match, name: str) -> bool:
    here = name not in _CHAT_ONLY or match.venue.is_chat
    fits = name not in _NOT_IN_PRACTICE or not match.computer
    return here and fits and (name in _COMMANDS or name in _OF_GAME.get(match.game.name, ()))


def always_posted(match: Match, event: Event) -> bool:
    """Whether the room was sure to hear of this, so that a record must have a step for it."""
    bundled = match.game.name in _OF_GAME
    if isinstance(event, Computed):
        return bool(event.text)
    return isinstance(event, Opened | Warned) or (bundled and isinstance(event, Expired))


def state_keys(match: Match) -> tuple[str, ...]:
    """Those of the public state. Of a game from another package, only today's are known."""
    own = _STATE_KEYS.get(match.game.name) or match.game.view(
        match.state, match.names, running=False
    )
    return "status", "winner", "clock", *own


# To format 2. This needs no game, since one from another package may not be installed.


def upgrade_state(state: dict[str, Any], entry: Callable[[str], tuple[int, str]]) -> None:
    """A finish gains its reason and its time. `entry` finds the time and the event of a hash."""
    if (status := state["status"])["type"] != "Finished":
        return
    status["time"], event = entry(status["head"])
    ending = json.loads(event)
    call = _call(ending["text"]) if ending["type"] == "Said" else None
    if status["winner"] is None:
        status["reason"] = "abandoned" if ending["type"] == "Superseded" else "aborted"
    elif call and call.name in ("resign", *_RULINGS):
        status["reason"] = "ruling" if call.name in _RULINGS else "resignation"
    else:
        status["reason"] = "play"


def upgrade_setup(setup: dict[str, Any], pictures: dict[str, bytes]) -> None:
    """Its pictures are taken out, and added to the others."""
    if setup["frame"]["name"] == "biggest-brain":
        for puzzle in (setup["frame"]["game"]["sample"], *setup["secrets"]):
            puzzle["image"] = codec.named(Photo.of(b85decode(puzzle["image"])), pictures)


def upgrade_snapshot(document: dict[str, Any]) -> None:
    entries = {e["hash"]: (e["wall"], codec.dumps(e["event"])) for e in document["journal"]}
    upgrade_state(document["match"], entries.__getitem__)
    pictures: dict[str, bytes] = {}
    for setup in document["setups"]:
        upgrade_setup(setup, pictures)
    document["pictures"] = {name: b64encode(data).decode() for name, data in pictures.items()}
