"""`referee record` and `referee verify`."""

import json
import re
import sys
from argparse import Namespace
from textwrap import shorten

from referee.api.posts import Picture, Table, clock_face, count, plain
from referee.content.files import read_bytes
from referee.errors import RefereeError, harmless, quoted
from referee.format import snapshot
from referee.match.model import check_id
from referee.record import formats, proof, replay
from storage import open_store


def record(args: Namespace) -> None:
    with open_store(args.db, create=False) as store:
        stored = store.matches.read(check_id(args.id))
    if args.json or args.format == "json":
        print(json.dumps(proof.document(stored), indent=1))
    elif args.format == "html":
        from referee.record import page

        sys.stdout.buffer.write(page.render(replay.transcript(stored)).encode(errors="replace"))
    else:
        print(harmless(formats.as_text(replay.transcript(stored))))


def verify(args: Namespace) -> None:
    for value in (args.fingerprint, args.head):
        if not re.fullmatch(r"[0-9a-fA-F]{64}", value):
            raise RefereeError(
                f"{quoted(value)} is not 64 hex digits. Copy the value from the room."
            )
    data = read_bytes(args.record, snapshot.LARGEST)
    transcript, audit = proof.verify(data, args.fingerprint.lower(), args.head.lower())
    interventions = [scene for scene in transcript.scenes if scene.intervention]
    players = " against ".join(transcript.players)
    print(harmless(f"{transcript.title}, {players}: {transcript.result}."))
    print(f"The host made {count(len(interventions), 'intervention')}.")
    for scene in interventions:
        parts = (part for notice in scene.notices[:2] for part in (*notice.parts, " "))
        said = "".join(plain(part) for part in parts if not isinstance(part, Picture | Table))
        typed = f"{scene.said.name}: {scene.said.text} → " if scene.said else ""
        print(harmless(f"  {clock_face(scene.at)} {shorten(typed + said, 160, placeholder=' …')}"))
    for heading, notes in {
        "These were not read as they were typed, or as they would be today:": audit.readings,
        "No hash covers these words of format 1. Today the referee would say:": audit.wordings,
        "CHECK THESE. The record's numbers or verdicts → what the rules give:": audit.doubts,
    }.items():
        if notes:
            print(heading)
            print(harmless("\n".join(f"  {' '.join(note.split())}" for note in notes)))
    print("Confirmed: the content is that of the fingerprint, and every ruling follows the rules.")
    if audit.wordings or audit.doubts:
        print("That does NOT cover the words listed above. Compare them with the room's history.")
