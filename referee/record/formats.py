"""A transcript as plain text, and as JSON values."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from referee.api.posts import Shown, clock_face, plain
from referee.format.kept import Notice
from referee.match.model import Match
from referee.ports.channels import drawn
from referee.record.transcript import Scene, Transcript

FORMAT = 2


def result(match: Match) -> str:
    """Programs read it and `verify` compares it, so unlike the voice this is never reworded."""
    if match.winner is not None:
        return f"{match.names[match.winner]} won"
    return "Draw" if match.drawn else "No winner" if match.finished else "Not finished"


def corrections(versions: Iterable[tuple[Shown, ...]]) -> tuple[Shown, ...]:
    """A secret, and what each fix made of it. These words are part of the format too."""
    return tuple(p for parts in versions for p in ("\nThe host corrected that to:\n", *parts))[1:]


def as_data(transcript: Transcript) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "id": transcript.id,
        "game": transcript.title,
        "rules": transcript.rule_set,
        "players": list(transcript.players),
        "host": transcript.host,
        "result": transcript.result,
        "fingerprint": transcript.fingerprint or None,
        "head": transcript.head or None,
        "steps": [as_step(scene) for scene in transcript.scenes],
        "secrets": [words(secret) for secret in transcript.secrets],
    }


def as_step(scene: Scene) -> dict[str, Any]:
    return {
        "entry": scene.entry,
        "at": scene.at / 1000,
        "time": datetime.fromtimestamp(scene.wall / 1000, UTC).isoformat(timespec="milliseconds"),
        "said": scene.said and {"name": scene.said.name, "text": scene.said.text},
        "intervention": scene.intervention,
        "posts": [as_post(notice) for notice in scene.notices],
        "state": scene.view,
    }


def as_post(notice: Notice) -> dict[str, str]:
    return {"channel": notice.channel, "kind": notice.kind, "text": words(notice.parts)}


def words(parts: Iterable[Shown]) -> str:
    return "".join(map(plain, parts))


def as_text(transcript: Transcript) -> str:
    return "\n".join(_lines(transcript))


def _lines(transcript: Transcript) -> Iterator[str]:
    yield f"{transcript.title} ({transcript.rule_set}), match {transcript.id}"
    yield f"{' against '.join(transcript.players)}, hosted by {transcript.host}"
    yield f"{transcript.result}\n"
    for scene in transcript.scenes:
        if scene.said:
            yield _entry(scene, f"{scene.said.name}:", scene.said.text)
        for notice in scene.notices:
            yield _entry(scene, "»", drawn(notice.parts))
    if transcript.secrets:
        yield "\nRevealed:"
        yield from map(drawn, transcript.secrets)


def _entry(scene: Scene, who: str, text: str) -> str:
    """Later lines are indented, so that nobody can type something that passes for an entry."""
    return f"{clock_face(scene.at):>6} {who} " + "\n           ".join(text.splitlines())
