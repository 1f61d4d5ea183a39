"""The stored format: a match as text for a store, and as one JSON document for export.

Whatever is read here is untrusted. Any failure to make sense of it becomes a `RefereeError`.
"""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from attrs import asdict, evolve, frozen
from cattrs.gen import make_dict_unstructure_fn, override

from referee.errors import RefereeError
from referee.format import journal
from referee.format.codec import converter, digest, dumps
from referee.format.journal import Entry
from referee.format.stored import Outgoing, StoredMatch, Summary
from referee.match import judge, voice
from referee.match.events import Event, Opened, Said
from referee.match.model import Match, Outcome
from referee.match.setup import Setup

FORMAT = 1
LARGEST = 200 * 2**20

converter.register_unstructure_hook(Setup, lambda setup: setup.digest)
converter.register_structure_hook(Setup, lambda setup, _: setup)
converter.register_unstructure_hook(
    Match, make_dict_unstructure_fn(Match, converter, past=override(omit=True))
)
converter.register_unstructure_hook(
    Said,
    make_dict_unstructure_fn(
        Said, converter, _cattrs_omit_if_default=True, unrecorded=override(omit=True)
    ),
)


def dump_match(match: Match) -> str:
    return dumps(converter.unstructure(match))


def dump_event(event: Event) -> str:
    return dumps(converter.unstructure(event, Event))


def dump_post(outgoing: Outgoing) -> str:
    return dumps(converter.unstructure(outgoing))


def summarise(match: Match) -> Summary:
    status = match.status_name
    if match.winner is not None:
        status += f": {match.names[match.winner]} won"
    return Summary(
        match.id,
        match.game.name,
        ", ".join(match.names),
        status,
        match.venue.platform,
        match.venue.room,
    )


def load_match(state: str, setups: Mapping[str, str]) -> Match:
    match = converter.structure(_with_setup(state, _stored(setups)), Match)
    return evolve(match, state=converter.structure(match.state, match.game.state_type))


def _stored(setups: Mapping[str, str]) -> Callable[[str], Setup]:
    return lambda digest: Setup.load(setups[digest])


def _with_setup(text: str, find: Callable[[str], Setup]) -> Any:
    data = json.loads(text)
    if digest := data.get("setup"):
        data["setup"] = find(digest)
        _expect(data["setup"].digest == digest)
    return data


@frozen
class Loaded:
    match: Match
    outbox: tuple[Outgoing, ...]


def load(record: StoredMatch, source: str = "The stored match") -> Loaded:
    with reading(source):
        _check_format(record.format, source)
        match = load_match(record.state, record.setups)
        judge.next_alarm(match), match.mind
        posts = (converter.loads(text, Outgoing) for _, text in sorted(record.outbox.items()))
        return Loaded(match, tuple(posts))


def check(record: StoredMatch, source: str = "The stored match") -> Match:
    """Load a whole record, and make sure that it is sound."""
    match = load(record, source).match
    with reading(source):
        _expect(journal.is_intact(record.journal))
        _expect(
            record.journal[-1].hash == match.head
            and record.journal[-1].at == match.clock <= record.clock < 2**53
        )
        _expect(all(0 <= at < 2**47 for at in (record.last_seen, record.journal[-1].wall)))
        _expect(match.id == record.summary.id and 0 <= match.posted < 2**53)
        _expect(all(0 < seq <= match.posted for seq in record.outbox))
        _expect(all(Setup.load(text).digest == key for key, text in record.setups.items()))
        _expect(all(map(Setup.is_sound, record.setups.values())))
        # A state that the game cannot show is no position at all.
        voice.position(match), match.view(match.clock)
    return match


def steps(
    entries: Iterable[Entry], find: Callable[[str], Setup]
) -> Iterator[tuple[Entry, Event, Outcome]]:
    """Judge a journal again from its first entry. Each match has its `past`."""
    match = None
    for entry in entries:
        event: Event = converter.structure(_with_setup(entry.event, find), Event)  # type: ignore[arg-type]
        if match is None:
            assert isinstance(event, Opened)
            match = evolve(judge.blank(event), past=())
        outcome = judge.judge(match, event, entry.at, entry.hash)
        match = outcome.match
        yield entry, event, outcome


def stored_steps(record: StoredMatch) -> Iterator[tuple[Entry, Event, Outcome]]:
    return steps(record.journal, _stored(record.setups))


def replay(record: StoredMatch) -> Match:
    """The match that the journal alone leads to."""
    return deque(stored_steps(record), maxlen=1)[0][2].match


def export(record: StoredMatch) -> str:
    check(record)
    document = {
        "format": record.format,
        "clock": record.clock,
        "last_seen": record.last_seen,
        "match": json.loads(record.state),
        "setups": [json.loads(text) for text in record.setups.values()],
        "journal": [{**asdict(e), "event": json.loads(e.event)} for e in record.journal],
        "outbox": [json.loads(text) for text in record.outbox.values()],
    }
    return json.dumps({**document, "checksum": digest(dumps(document))}, indent=1)


def parse(data: bytes) -> StoredMatch:
    source = "The snapshot"
    if len(data) > LARGEST:
        raise RefereeError(f"A snapshot may be up to {LARGEST // 2**20} MB, and this is larger.")
    with reading(source):
        document = json.loads(data)
        if "steps" in document:
            raise RefereeError(
                "This is a record, not a snapshot. Get the snapshot with `referee export ID`."
            )
        _check_format(document["format"], source)
        _expect(document.pop("checksum") == digest(dumps(document)))
        state = dumps(document["match"])
        setups = {Setup.load(text).digest: text for text in map(dumps, document["setups"])}
        entries = [{**entry, "event": dumps(entry["event"])} for entry in document["journal"]]
        record = StoredMatch(
            summary=summarise(load_match(state, setups)),
            format=document["format"],
            state=state,
            clock=int(document["clock"]),
            last_seen=int(document["last_seen"]),
            setups=setups,
            journal=converter.structure(entries, list[Entry]),
            outbox={int(post["seq"]): dumps(post) for post in document["outbox"]},
        )
    check(record, source)
    return record


def _check_format(version: int, source: str) -> None:
    _expect(type(version) is int and version > 0)
    if version > FORMAT:
        raise RefereeError(
            f"{source} was made by a newer referee (format {version}; this one reads up to "
            f"{FORMAT}). Upgrade referee to open it."
        )


def _expect(condition: bool) -> None:
    if not condition:
        raise ValueError


@contextmanager
def reading(source: str, cure: str = "Use a backup, or export the match again.") -> Iterator[None]:
    try:
        yield
    except RefereeError:
        raise
    except Exception:  # The cause is dropped because its message could quote a secret.
        raise RefereeError(
            f"{source} is damaged, cut short or not a referee match. Nothing was changed. {cure}"
        ) from None
