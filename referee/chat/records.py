"""`!record`."""

import json

import anyio

from referee.channels import Attachment, Incoming
from referee.chat import voice
from referee.chat.office import Office
from referee.match.model import Match
from referee.record import proof, replay
from referee.store import Record


async def send(office: Office, message: Incoming, match: Match) -> None:
    record = await office.runner.on_disk(office.runner.store.read, match.id)
    files = await anyio.to_thread.run_sync(_files, record, match.revealed)
    office.answer(message, voice.REVEALED_RECORD if match.revealed else voice.RECORD, files=files)


def _files(record: Record, revealed: bool) -> list[Attachment]:
    from referee.record import page

    texts = {"html": page.render(replay.transcript(record))}
    if revealed:
        texts["json"] = json.dumps(proof.document(record), indent=1)
    name = f"match-{record.summary.id}"
    return [
        Attachment(f"{name}.{kind}", text.encode(errors="replace")) for kind, text in texts.items()
    ]
