"""A revealed record carries its own proof: the journal, and the secrets that were used.

The fingerprint, posted at the start, ties down the content. The head, posted at the finish, ties
down every event and the words that the room saw. The facts follow from those, and are worked out
again.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from referee.errors import RefereeError
from referee.format import codec, history, journal, snapshot
from referee.format.codec import dumps
from referee.format.history import Judged
from referee.format.journal import Entry
from referee.format.stored import StoredMatch
from referee.match import judge
from referee.match.events import Expired, Faulted, Warned
from referee.match.model import Finished
from referee.match.sealing import seal_of
from referee.match.setup import Setup, disclosed
from referee.record import formats, replay
from referee.record.audit import Audit, Mismatch
from referee.record.transcript import Transcript


def document(stored: StoredMatch) -> dict[str, Any]:
    """The record as JSON values. Until the reveal it holds only what the room saw."""
    match = snapshot.check(stored)
    if not match.revealed or not isinstance(match.status, Finished):
        return formats.as_data(replay.transcript(stored))
    # The head does not vouch for what came after the finish, so that is left out.
    length = [entry.hash for entry in stored.journal].index(match.status.head) + 1
    entries = [entry.as_data() for entry in stored.journal[:length]]
    played = {seal for judged in snapshot.steps(stored) for seal in judged.ours.secrets}
    setups = []
    for name in _setups_named(entries):
        data = json.loads(stored.setups[name])
        places = [place for place, seal in enumerate(data["seals"]) if seal in played]
        setups.append(disclosed(data, stored.pictures, places))
    pictures = snapshot.dump_pictures(stored.pictures, codec.pictures_in(dumps(setups)))
    proof = json.loads(dumps({"setups": setups, "journal": entries, "pictures": pictures}))
    return {**formats.as_data(_rebuild(proof)), "proof": proof}


def _setups_named(entries: list[Any]) -> list[str]:
    return list(dict.fromkeys(e["event"]["setup"] for e in entries if e["event"].get("setup")))


def verify(data: bytes, fingerprint: str, head: str) -> tuple[Transcript, Audit]:
    """Returns the transcript that the record proves, or raises with the first difference."""
    with snapshot.reading(
        "The record", "Get it again, with !record or `referee record ID --json`."
    ):
        given = json.loads(data)
        if "checksum" in given:
            raise RefereeError(
                "This is a snapshot, not a record. Get the record with `referee record ID --json`."
            )
        if given["format"] not in range(1, formats.FORMAT + 1):
            raise RefereeError("The record is in another format. Check it with the newest referee.")
        if "proof" not in given:
            raise RefereeError(
                "This record was made before the reveal, so it holds no proof. Have the host say "
                "!reveal, then get the record again."
            )
        proof, audit = given["proof"], Audit(given)
        if ("pictures" in proof) != (given["format"] > 1):
            raise Mismatch("The proof is not in the format that the record names.")
        transcript = _rebuild({"pictures": {}} | proof, audit.check_step)
        if transcript.fingerprint != fingerprint:
            raise Mismatch("The settings or content are not those of that fingerprint.")
        if transcript.head != head:
            raise Mismatch(
                "The journal is not the one with that head. Use the last that was posted."
            )
        audit.check_the_rest(transcript)
    return transcript, audit


def _rebuild(proof: dict[str, Any], check: Callable[[Judged], None] = lambda _: None) -> Transcript:
    pictures = snapshot.load_pictures(proof["pictures"])
    named = codec.pictures_in(dumps(proof["setups"]))
    if named != pictures.keys() or snapshot.dump_pictures(pictures, named) != proof["pictures"]:
        raise Mismatch("The pictures are not those that the content names.")
    setups = {setup.digest: setup for setup in map(Setup.read, proof["setups"])}
    if list(setups) != _setups_named(proof["journal"]):
        raise Mismatch("The settings or content are not those that the journal names.")
    secrets = [secret for data in proof["setups"] for secret in data["secrets"]]
    opened = {seal_of(secret) for secret in secrets if secret.keys() == {"salt", "value"}}
    # One that is open in one setup and sealed in another would be replayed there as a blank.
    sound = all(
        s.keys() == ({"salt", "value"} if seal_of(s) in opened else {"seal"}) for s in secrets
    )
    if not sound or len(proof) != 3 or any(len(data) != 2 for data in proof["setups"]):
        raise Mismatch("Something has been added to the proof, or held back from it.")
    steps = history.replay(_chained(proof["journal"]), setups.__getitem__)
    transcript, match = replay.tell(_lawful(steps, opened, check), revealed=True)
    if match.head != transcript.head:
        raise Mismatch("The journal does not end with the finish.")
    return transcript


def _chained(given: list[Any]) -> list[Entry]:
    entries = [*map(Entry.from_data, given)]
    respelt = (n + 1 for n, e in enumerate(entries) if dumps(e.as_data()) != dumps(given[n]))
    if number := journal.first_break(entries) or next(respelt, None):
        raise Mismatch(f"Entry {number} of the journal has been changed, added or removed.")
    return entries


def _lawful(
    steps: Iterable[Judged], opened: set[str], check: Callable[[Judged], None]
) -> Iterator[Judged]:
    """A journal can be whole and still wrong, if the referee that wrote it was."""
    for judged in steps:
        entry, event, ours, kept = judged.entry, judged.event, judged.ours, judged.kept
        alarm = judge.next_alarm(judged.before)
        if isinstance(event, Expired | Warned):
            on_time = alarm == (entry.at, event)
        else:
            on_time = not alarm or entry.at < alarm[0] + isinstance(event, Faulted)
        if not on_time or entry.at < judged.before.clock:
            raise Mismatch(f"At entry {entry.number}, the timers do not follow the rules.")
        if (kept.refused, kept.result) != (ours.refused, ours.result):
            raise Mismatch(f"At entry {entry.number}, the verdict does not follow the rules.")
        if not opened.issuperset(ours.secrets):
            raise Mismatch(
                f"Entry {entry.number} depends on a secret that the record keeps sealed."
            )
        check(judged)
        yield judged
