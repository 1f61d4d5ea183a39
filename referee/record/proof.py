"""A revealed record carries its own proof: the journal, and the secrets that were used.

The fingerprint, posted at the start, ties down the content. The head, posted at the finish, ties
down every event. All the rest of the record follows from those two, and is worked out again.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from attrs import asdict

from referee.errors import RefereeError
from referee.format import snapshot
from referee.format.codec import converter, dumps
from referee.format.journal import Entry, Head
from referee.format.stored import StoredMatch
from referee.match import judge
from referee.match.events import Event, Expired, Faulted, Warned
from referee.match.model import Finished, Match, Outcome
from referee.match.sealing import seal_of
from referee.match.setup import Setup, disclosed
from referee.record import formats, replay
from referee.record.transcript import Transcript


class Mismatch(RefereeError):
    def __init__(self, difference: str) -> None:
        super().__init__(f"NOT CONFIRMED. {difference}")


def document(record: StoredMatch) -> dict[str, Any]:
    """The record as JSON values. Until the reveal it holds only what the room saw."""
    match = snapshot.check(record)
    if not match.revealed or not isinstance(match.status, Finished):
        return formats.as_data(replay.transcript(record))
    # The head does not vouch for what came after the finish, so that is left out.
    length = [entry.hash for entry in record.journal].index(match.status.head) + 1
    journal = [{**asdict(e), "event": json.loads(e.event)} for e in record.journal[:length]]
    played = _seals_in_play(snapshot.stored_steps(record))
    setups = []
    for digest in _setups_named(journal):
        seals = Setup.load(record.setups[digest]).seals
        places = [place for place, seal in enumerate(seals) if seal in played]
        setups.append(disclosed(json.loads(record.setups[digest]), places))
    proof = json.loads(dumps({"setups": setups, "journal": journal}))
    return {**formats.as_data(_rebuild(proof)), "proof": proof}


def _seals_in_play(steps: Iterable[tuple[Entry, Event, Outcome]]) -> set[str]:
    matches = (outcome.match for *_, outcome in steps)
    return {match.setup.seals[place] for match in matches for place in match.used}


def _setups_named(journal: list[Any]) -> list[str]:
    return list(dict.fromkeys(e["event"]["setup"] for e in journal if e["event"].get("setup")))


def verify(data: bytes, fingerprint: str, head: str) -> Transcript:
    """Returns the transcript that the record proves, or raises with the first difference."""
    with snapshot.reading(
        "The record", "Get it again, with !record or `referee record ID --json`."
    ):
        given = json.loads(data)
        if "checksum" in given:
            raise RefereeError(
                "This is a snapshot, not a record. Get the record with `referee record ID --json`."
            )
        if given["format"] != formats.FORMAT:
            raise RefereeError("The record is in another format. Check it with the newest referee.")
        if "proof" not in given:
            raise RefereeError(
                "This record was made before the reveal, so it holds no proof. Have the host say "
                "!reveal, then get the record again."
            )
        transcript = _rebuild(given["proof"])
        if transcript.fingerprint != fingerprint:
            raise Mismatch("The settings or content are not those of that fingerprint.")
        if transcript.head != head:
            raise Mismatch(
                "The journal is not the one with that head. Use the last that was posted."
            )
        true = json.loads(json.dumps(formats.as_data(transcript)))
        _compare(given, {**true, "proof": given["proof"]})
    return transcript


def _rebuild(proof: dict[str, Any]) -> Transcript:
    setups = {setup.digest: setup for setup in map(Setup.read, proof["setups"])}
    if list(setups) != _setups_named(proof["journal"]):
        raise Mismatch("The settings or content are not those that the journal names.")
    secrets = [secret for data in proof["setups"] for secret in data["secrets"]]
    opened = {seal_of(secret) for secret in secrets if secret.keys() == {"salt", "value"}}
    # One that is open in one setup and sealed in another would be replayed there as a blank.
    sound = all(
        s.keys() == ({"salt", "value"} if seal_of(s) in opened else {"seal"}) for s in secrets
    )
    if not sound or len(proof) != 2 or any(len(data) != 2 for data in proof["setups"]):
        raise Mismatch("Something has been added to the proof, or held back from it.")
    steps = snapshot.steps(_chained(proof["journal"]), setups.__getitem__)
    transcript, match = replay.tell(_lawful(steps, opened), revealed=True)
    if match.head != transcript.head:
        raise Mismatch("The journal does not end with the finish.")
    return transcript


def _chained(journal: list[Any]) -> Iterator[Entry]:
    head = Head()
    for data in journal:
        entry = head.extend(data["at"], data["wall"], dumps(data["event"]))
        if dumps(data) != dumps({**asdict(entry), "event": data["event"]}):
            raise Mismatch(
                f"Entry {entry.number} of the journal has been changed, added or removed."
            )
        head = Head(entry.number, entry.hash)
        yield converter.structure(asdict(entry), Entry)


def _lawful(
    steps: Iterable[tuple[Entry, Event, Outcome]], opened: set[str]
) -> Iterator[tuple[Entry, Event, Outcome]]:
    """A journal can be whole and still wrong, if a timer in it fired early, late or not at all."""
    before: Match | None = None
    for entry, event, outcome in steps:
        alarm = before and judge.next_alarm(before)
        if isinstance(event, Expired | Warned):
            on_time = alarm == (entry.at, event)
        else:
            on_time = not alarm or entry.at < alarm[0] + isinstance(event, Faulted)
        if not on_time or (before and entry.at < before.clock):
            raise Mismatch(f"At entry {entry.number}, the timers do not follow the rules.")
        before = outcome.match
        if any(before.setup.seals[place] not in opened for place in before.used):
            raise Mismatch(
                f"Entry {entry.number} depends on a secret that the record keeps sealed."
            )
        yield entry, event, outcome


def _compare(given: dict[str, Any], true: dict[str, Any]) -> None:
    for theirs, ours in zip_longest(given["steps"], true["steps"]):
        if difference := next(_differences(theirs, ours), None):
            found, expected = (dumps(value)[:400] for value in difference)
            raise Mismatch(
                f"At entry {(ours or theirs)['entry']}, the record has "
                f"{found if theirs else 'no step'} where the rules give "
                f"{expected if ours else 'no step'}."
            )
    for key in {**true, **given}:
        if any(_differences(given.get(key), true.get(key))):
            raise Mismatch(f"The record's {key[:30]} should be {dumps(true.get(key))[:300]}.")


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
