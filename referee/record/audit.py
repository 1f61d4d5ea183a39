"""Holds what a record says against what its proof leads to.

A fact must be the same, and so must any word that the journal kept. What no hash covers, or no
rule can settle, is noted for whoever reads the verdict.
"""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from referee.api.posts import clock_face, plain
from referee.errors import RefereeError, quoted
from referee.format import format_1
from referee.format.codec import dumps
from referee.format.history import Judged
from referee.format.kept import Notice
from referee.match import reader
from referee.match.events import Said
from referee.match.readings import Call, Move, Talk, TooLong, UnknownCall
from referee.record import formats, replay
from referee.record.transcript import Transcript

_TAKEN_AS = {Talk: "talk", UnknownCall: "an unknown command", TooLong: "too long"}


class Mismatch(RefereeError):
    def __init__(self, difference: str) -> None:
        super().__init__(f"NOT CONFIRMED. {difference}")


class Audit:
    def __init__(self, given: dict[str, Any]) -> None:
        self.readings: list[str] = []
        """Each message that was not read as it was typed, or as it would be today."""
        self.wordings: list[str] = []
        """Today's words, where the record's are unvouched and differ, or give other numbers."""
        self._given = given
        self._steps = deque(given["steps"])
        # A key that no step has is one that the state has gained since.
        self._state_keys = {"status", "winner", "draw", "clock"}.union(
            *(step["state"] for step in self._steps)
        )
        self._secrets_kept = True

    def check_step(self, judged: Judged) -> None:
        entry, scene = judged.entry, replay.scene(judged)
        is_next = self._steps and self._steps[0]["entry"] == entry.number
        theirs = self._steps.popleft() if is_next else None
        ours = json.loads(json.dumps(formats.as_step(scene)))
        ours["state"] = {k: v for k, v in ours["state"].items() if k in self._state_keys}
        if entry.kept:
            due = scene.is_seen
            reworded = not _gist(judged.kept.notices) <= _gist(judged.ours.notices)
        else:
            posts = theirs["posts"] if theirs else []
            sure = format_1.always_posted(judged.before, judged.event)
            due = bool(posts or scene.said or scene.intervention or sure)
            if (reworded := posts != ours["posts"]) and _refuses(posts) == _refuses(ours["posts"]):
                ours["posts"] = posts
            self._secrets_kept &= not judged.ours.secrets
        _must_agree(entry.number, theirs, ours if due else None)
        if reworded:
            words = " / ".join(_words(notice) for notice in judged.ours.notices) or "(nothing)"
            self.wordings.append(f"{clock_face(entry.at)} entry {entry.number}: {words}")
        if isinstance(judged.event, Said) and (reading := _odd_reading(judged, judged.event)):
            self.readings.append(f"{clock_face(entry.at)} entry {entry.number}: {reading}")

    def check_the_rest(self, transcript: Transcript) -> None:
        if self._steps:
            _must_agree(self._steps[0]["entry"], self._steps[0], None)
        given, true = self._given, formats.as_data(transcript)
        true |= {key: given[key] for key in ("steps", "proof")} | {"format": int(given["format"])}
        if not self._secrets_kept and len(given["secrets"]) == len(true["secrets"]):
            pairs = zip(given["secrets"], true["secrets"], strict=True)
            self.wordings += (f"revealed: {ours}" for theirs, ours in pairs if theirs != ours)
            true["secrets"] = given["secrets"]
        for key in {**true, **given}:
            if any(_differences(given.get(key), true.get(key))):
                raise Mismatch(f"The record's {key[:30]} should be {dumps(true.get(key))[:300]}.")


def _words(notice: Notice) -> str:
    return "".join(map(plain, notice.parts))


def _gist(notices: Iterable[Notice]) -> set[str]:
    """What no rewording should change, and a referee that lied to the room would."""
    return {fact for n in notices for fact in (n.kind, *re.findall(r"-?\d+", _words(n)))}


def _refuses(posts: list[Any]) -> bool:
    return any(post["kind"] == "refused" for post in posts)


def _odd_reading(judged: Judged, said: Said) -> str:
    match said.reading:
        case Move(strict):
            odd, taken_as = strict != said.text, quoted(strict, 80)
        case Call() as call:
            odd, taken_as = str(call) != said.text.strip(), quoted(str(call), 80)
        case other:
            today = reader.read(judged.before, Said(said.sender, said.text, said.private))
            odd, taken_as = today is not None and today.reading != other, _TAKEN_AS[type(other)]
    return f"{said.sender.name} typed {quoted(said.text, 80)}, read as {taken_as}" if odd else ""


def _must_agree(number: int, theirs: Any, ours: Any) -> None:
    if difference := next(_differences(theirs, ours), None):
        found, expected = (dumps(value)[:400] for value in difference)
        raise Mismatch(
            f"At entry {number}, the record has {found if theirs else 'no step'} "
            f"where the proof gives {expected if ours else 'no step'}."
        )


def _differences(theirs: Any, ours: Any) -> Iterator[tuple[Any, Any]]:
    """The innermost pairs that differ. jq and browsers save 2.0 as 2, so those do not."""
    match theirs, ours:
        case dict(), dict() if theirs.keys() == ours.keys():
            for key in ours:
                yield from _differences(theirs[key], ours[key])
        case dict(), dict():
            yield _beyond(theirs, ours), _beyond(ours, theirs)
        case list(), list() if len(theirs) == len(ours):
            for pair in zip(theirs, ours, strict=True):
                yield from _differences(*pair)
        case _ if theirs != ours or isinstance(theirs, bool) != isinstance(ours, bool):
            yield theirs, ours


def _beyond(these: dict[str, Any], those: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in these.items() if key not in those}
