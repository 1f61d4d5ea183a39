"""What a host can ask of the workshop."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from referee import games
from referee.channels import Attachment, Incoming
from referee.chat import wording
from referee.chat.office import Decline, Office
from referee.chat.workshop import inspection, voice
from referee.chat.workshop.inspection import NAMES, aside
from referee.chat.workshop.shelf import Shelf
from referee.match.model import Vacancy
from referee.posts import Need, Part, Picture, Post, joined


async def _template(office: Office, message: Incoming, shelf: Shelf, argument: str) -> None:
    if not argument:
        raise Decline(voice.WHICH_TEMPLATE)
    kind = games.find("-".join(argument.split()))
    workbook = Attachment(f"{kind.name}.xlsx", await aside(kind.template))
    office.answer(message, voice.template(kind.title), named=False, files=[workbook])


async def _preview(office: Office, message: Incoming, shelf: Shelf, argument: str) -> None:
    first, rest = _first_word(argument)
    rule_sets = games.find(shelf.latest.game).rule_sets
    if shelf.get(first) or (first and "=" not in first and first.lower() not in rule_sets):
        pack, argument = shelf.find(first), rest
    else:
        pack = shelf.latest
    seated = Vacancy(NAMES[0]), Vacancy(NAMES[1])
    asked = wording.request(argument, message, office.by_handle, seated)
    upload = await shelf.load(pack)
    rehearsal = await aside(inspection.rehearse, pack.game, upload, asked.rule_set, asked.changes)
    report, sights = await aside(rehearsal.report), await aside(rehearsal.sights)
    text = voice.preview(pack.name, pack.game, rehearsal.words, report, more=bool(sights))
    assert message.sender
    office.runner.courier.say(
        office.platform.name,
        message.chat,
        Post("reply", text, message.sender, Need.REPLY),
        message.sender,
        more=[*_gathered(sights)],
        draw=lambda source: rehearsal.game.draw(source, NAMES),
    )


async def _try(office: Office, message: Incoming, shelf: Shelf, argument: str) -> None:
    first, rest = _first_word(argument)
    named = shelf.get(first)
    pack = named or shelf.latest
    rehearsal = await aside(inspection.rehearse, pack.game, await shelf.load(pack))
    answer = await aside(rehearsal.game.trial, rest if named else argument)
    office.answer(message, voice.trial(pack.name, answer), named=False)


async def _packs(office: Office, message: Incoming, shelf: Shelf, argument: str) -> None:
    office.answer(message, voice.listing(shelf.packs), named=False)


async def _forget(office: Office, message: Incoming, shelf: Shelf, argument: str) -> None:
    if not argument:
        raise Decline(voice.WHICH_TO_FORGET)
    name = shelf.find(argument).name
    await shelf.forget(name)
    office.answer(message, voice.forgotten(name), named=False)


COMMANDS = {
    "template": _template,
    "preview": _preview,
    "try": _try,
    "packs": _packs,
    "forget": _forget,
}


def _first_word(argument: str) -> tuple[str, str]:
    first, _, rest = " ".join(argument.split()).partition(" ")
    return first, rest


def _gathered(texts: Sequence[Sequence[Part]]) -> Iterator[Post]:
    """Neighbours in plain text share a post."""
    for pictured, run in groupby(texts, lambda text: any(isinstance(p, Picture) for p in text)):
        yield from (Post("reply", text) for text in (run if pictured else [joined("\n\n", run)]))
