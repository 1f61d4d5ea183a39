"""What a host can ask about their packs."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from referee import games
from referee.api.posts import Need, Part, Picture, Post, joined
from referee.chat import parsing
from referee.chat.context import Decline
from referee.chat.packs import inspection, voice
from referee.chat.packs.inspection import NAMES
from referee.chat.packs.keeping import HostPacks
from referee.chat.request import Request
from referee.match.model import Vacancy
from referee.ports.channels import Attachment
from referee.runtime.workers import Queue


async def template(request: Request) -> None:
    if not request.argument:
        raise Decline(voice.which_template())
    kind = games.find("-".join(parsing.spelt(request.argument).split()))
    make = games.with_packs(kind.name).template
    request.context.must_ration_work(request.sender)
    made = request.context.runner.workers.run(Queue.PREPARATION, request.sender.account, make)
    workbook = Attachment(f"{kind.name}.xlsx", await made)
    request.reply(voice.template(kind.title), files=[workbook])


async def preview(request: Request) -> None:
    packs = await HostPacks.of(request.context, request.sender)
    context, message, argument = request.context, request.message, request.argument
    first, rest = _first_word(argument)
    rule_sets = games.find(packs.latest.game).rule_sets
    if packs.get(first) or (first and "=" not in first and first.lower() not in rule_sets):
        pack, argument = packs.find(first), rest
    else:
        pack = packs.latest
    seated = Vacancy(NAMES[0]), Vacancy(NAMES[1])
    asked = parsing.terms(argument, message, context.by_handle, seated)
    context.must_ration_work(request.sender)
    async with context.bulk:
        async with packs.turn() as run:
            terms = pack.game, await packs.load(pack), asked.rule_set, asked.changes
            fit, sights, pictures = await run(inspection.preview, *terms)
        how = voice.to_play(request.context.platform, pack.name, pack.game, fit.words)
        text = voice.preview(pack.name, pack.game, how, fit.report, more=bool(sights))
        posts = [Post("reply", text, request.sender, Need.REPLY), *_gathered(sights)]
        say, sender = context.runner.courier.say, request.sender
        await context.until_sent(
            say(context.platform.name, message.chat, posts, sender, pictures=pictures)
        )


async def trial(request: Request) -> None:
    packs = await HostPacks.of(request.context, request.sender)
    first, rest = _first_word(request.argument)
    named = packs.get(first)
    pack = named or packs.latest
    request.context.must_ration_work(request.sender)
    async with packs.turn() as run:
        asked = rest if named else request.argument
        answer = await run(inspection.trial, pack.game, await packs.load(pack), asked)
    request.reply(voice.trial(pack.name, answer))


async def listing(request: Request) -> None:
    packs = await HostPacks.of(request.context, request.sender)
    request.reply(voice.listing(packs.packs))


async def forget(request: Request) -> None:
    packs = await HostPacks.of(request.context, request.sender)
    if not request.argument:
        raise Decline(voice.WHICH_TO_FORGET)
    name = packs.find(request.argument).name
    await packs.forget(name)
    request.reply(voice.forgotten(name))


def _first_word(argument: str) -> tuple[str, str]:
    first, _, rest = " ".join(argument.split()).partition(" ")
    return first, rest


def _gathered(texts: Sequence[Sequence[Part]]) -> Iterator[Post]:
    """Neighbours in plain text share a post."""
    for pictured, run in groupby(texts, lambda text: any(isinstance(p, Picture) for p in text)):
        yield from (Post("reply", text) for text in (run if pictured else [joined("\n\n", run)]))
