"""The way back to a match: `!matches`, `!match` and `!record`."""

import json

from referee.chat import voice
from referee.chat.context import Decline
from referee.chat.request import Request
from referee.format.stored import StoredMatch
from referee.ports.channels import Attachment
from referee.record import proof, replay
from referee.runtime.workers import Queue

MOST_LISTED = 15


async def listing(request: Request) -> None:
    runner, account = request.context.runner, request.context.account(request.sender)
    found = await runner.on_disk(runner.store.matches.of_person, account, MOST_LISTED)
    request.reply(voice.matches(found))


async def choose(request: Request) -> None:
    context, sender = request.context, request.sender
    if request.match.id not in (theirs := [match.id for match in context.matches_naming(sender)]):
        raise Decline(voice.NOT_IN_PLAY)
    context.choices.make(sender.account, request.match.id, theirs)
    request.reply(voice.chosen(request.match))


async def send(request: Request) -> None:
    """It is made on the side, so that the room's moves do not wait for it."""
    context, account = request.context, request.sender.account
    if account in context.recording:
        raise Decline(voice.RECORDING)
    context.must_ration_work(request.sender)
    context.recording.add(account)
    context.tasks.start_soon(context.safely, request.message, _send, request)


async def _send(request: Request) -> None:
    context, runner, match = request.context, request.context.runner, request.match
    try:
        async with context.bulk:
            turn = runner.workers.turn(Queue.PREPARATION, request.sender.account)
            async with context.at_length(request.message), turn as run:
                stored = await runner.on_disk(runner.store.matches.read, match.id)
                files = await run(files_of, stored, match.revealed)
            del stored
            text = voice.REVEALED_RECORD if match.revealed else voice.RECORD
            # It was rationed as work. Refusals of its repeats may have used up their answers.
            sent = context.answer(request.message, text, rationed=False, files=files)
            await context.until_sent(sent)
    finally:
        context.recording.discard(request.sender.account)


def files_of(stored: StoredMatch, revealed: bool) -> list[Attachment]:
    from referee.record import page

    texts = {"html": page.render(replay.transcript(stored))}
    if revealed:
        texts["json"] = json.dumps(proof.document(stored), indent=1)
    name = f"match-{stored.summary.id}"
    return [
        Attachment(f"{name}.{kind}", text.encode(errors="replace")) for kind, text in texts.items()
    ]
