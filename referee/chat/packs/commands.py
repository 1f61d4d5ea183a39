"""What a host can ask of the workshop."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from referee import games
from referee.api.posts import Need, Part, Picture, Post, joined
from referee.chat import parsing
from referee.chat.context import Context, Decline
from referee.chat.packs import inspection, voice
from referee.chat.packs.inspection import NAMES, aside
from referee.chat.packs.keeping import HostPacks
from referee.match.model import Vacancy
from referee.ports.channels import Attachment, Incoming


async def _template(context: Context, message: Incoming, packs: HostPacks, argument: str) -> None:
    if not argument:
        raise Decline(voice.WHICH_TEMPLATE)
    kind = games.find("-".join(argument.split()))
    workbook = Attachment(f"{kind.name}.xlsx", await aside(kind.template))
    context.answer(message, voice.template(kind.title), named=False, files=[workbook])


async def _preview(context: Context, message: Incoming, packs: HostPacks, argument: str) -> None:
    first, rest = _first_word(argument)
    rule_sets = games.find(packs.latest.game).rule_sets
    if packs.get(first) or (first and "=" not in first and first.lower() not in rule_sets):
        pack, argument = packs.find(first), rest
    else:
        pack = packs.latest
    seated = Vacancy(NAMES[0]), Vacancy(NAMES[1])
    asked = parsing.request(argument, message, context.by_handle, seated)
    upload = await packs.load(pack)
    rehearsal = await aside(inspection.rehearse, pack.game, upload, asked.rule_set, asked.changes)
    report, sights = await aside(rehearsal.report), await aside(rehearsal.sights)
    text = voice.preview(pack.name, pack.game, rehearsal.words, report, more=bool(sights))
    assert message.sender
    context.runner.courier.say(
        context.platform.name,
        message.chat,
        Post("reply", text, message.sender, Need.REPLY),
        message.sender,
        more=[*_gathered(sights)],
        draw=lambda source: rehearsal.game.draw(source, NAMES),
    )


async def _try(context: Context, message: Incoming, packs: HostPacks, argument: str) -> None:
    first, rest = _first_word(argument)
    named = packs.get(first)
    pack = named or packs.latest
    rehearsal = await aside(inspection.rehearse, pack.game, await packs.load(pack))
    answer = await aside(rehearsal.game.trial, rest if named else argument)
    context.answer(message, voice.trial(pack.name, answer), named=False)


async def _packs(context: Context, message: Incoming, packs: HostPacks, argument: str) -> None:
    context.answer(message, voice.listing(packs.packs), named=False)


async def _forget(context: Context, message: Incoming, packs: HostPacks, argument: str) -> None:
    if not argument:
        raise Decline(voice.WHICH_TO_FORGET)
    name = packs.find(argument).name
    await packs.forget(name)
    context.answer(message, voice.forgotten(name), named=False)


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
