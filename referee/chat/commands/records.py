"""`!record`."""

import json

import anyio

from referee.chat import voice
from referee.chat.request import Request
from referee.format.stored import StoredMatch
from referee.ports.channels import Attachment
from referee.record import proof, replay


async def send(request: Request) -> None:
    context, message, match = request.context, request.message, request.match
    stored = await context.runner.on_disk(context.runner.store.matches.read, match.id)
    files = await anyio.to_thread.run_sync(_files, stored, match.revealed)
    context.answer(message, voice.REVEALED_RECORD if match.revealed else voice.RECORD, files=files)


def _files(stored: StoredMatch, revealed: bool) -> list[Attachment]:
    from referee.record import page

    texts = {"html": page.render(replay.transcript(stored))}
    if revealed:
        texts["json"] = json.dumps(proof.document(stored), indent=1)
    name = f"match-{stored.summary.id}"
    return [
        Attachment(f"{name}.{kind}", text.encode(errors="replace")) for kind, text in texts.items()
    ]
