"""One-time codes: `!move` and `!puzzles` issue them, and any of three commands brings one back."""

from attrs import evolve

from referee.api.posts import Need, Person, Post, Role, Seat, Text
from referee.chat import finding, voice
from referee.chat.commands import channels, rooms, starting
from referee.chat.context import Context, Decision, Decline
from referee.chat.packs.keeping import HostPacks
from referee.chat.request import Request
from referee.errors import RefereeError
from referee.format import snapshot
from referee.match import seating
from referee.match.events import Redeemed
from referee.match.model import Match, Voucher
from referee.ports.channels import Incoming
from referee.ports.store import Account


async def move(request: Request) -> Decision:
    movers, gallery = seating.movers(request.match), request.context.gallery
    if gallery and gallery.url and gallery.name != request.context.platform.name:
        request.reply(voice.or_in_a_browser(gallery.url))
    return await _issue(request, movers, to=movers)


async def puzzles(request: Request) -> Decision:
    if request.argument.lower() == "off":
        return request.tell()
    return await _issue(request, (Role.PUZZLES,), to=(Role.HOST,))


async def submissions(request: Request) -> Decision:
    """Its code is bound to their account, so it needs no private chat, which they may lack."""
    (voucher,) = seating.issue((Role.ASKER,), request.context.runner.clock.wall())
    return request.tell(vouchers=(evolve(voucher, owner=request.sender),))


async def claim(request: Request) -> None:
    """With a code, it would have been redeemed."""
    raise Decline(voice.NEEDS_CODE)


async def _issue(
    request: Request, grants: tuple[Role | Seat, ...], to: tuple[Role | Seat, ...]
) -> Decision:
    vouchers = seating.issue(grants, request.context.runner.clock.wall())
    obstacles = await starting.obstacles(request.match, request.context.platform, to)
    return request.tell(obstacles=obstacles, vouchers=vouchers)


def code_in(argument: str) -> str | None:
    """The code says what it is for, so it does not matter which command brings it."""
    if not argument or argument.isalpha():  # as in `!puzzles off` and `!join please`
        return None
    found = seating.CODE.search(argument)
    return found[0].upper() if found else "?"


async def redeem(context: Context, message: Incoming, code: str) -> Decision:
    if message.via:  # A code is about the channel that it is posted in.
        message = evolve(message, chat=message.via, private=False, via="")
    match, voucher = await voucher_for(context, code)
    if reason := _objection(context, message, match, voucher):
        raise Decline(reason, () if message.private or voucher.owner else voice.EXPOSED)
    if not voucher.owner and context.directory.has_submissions(context.platform.name, message.chat):
        raise Decline(voice.IS_FOR_SUBMISSIONS)
    if voucher.owner:
        warning = await channels.vetted(context, match, voucher.owner, message.chat)
        context.answer(message, warning, named=False, rationed=False)
    if match.computer and voucher.grants is Role.HOST and message.sender:
        context.must_allow_practice(message.sender, message)
    here = context.venue(message)
    redeemed = match.id, Redeemed(code, message.sender, here)
    if voucher.grants is Role.HOST:
        assert message.sender
        await _bring_packs(context, message, message.sender, match)
        await context.runner.load(match.id)
        await rooms.at_rest(context, await finding.resident(context, message.chat))
        resident = await finding.resident(context, message.chat)
        if resident and resident.id != match.id and message.sender:
            rooms.must_give_way(resident, message.sender, message.sent)
        return [*_make_way(context, resident, match), redeemed]
    if isinstance(voucher.grants, Seat) and seating.awaits_claim(match):
        context.answer(message, voice.EARLY)
    return [redeemed]


async def _bring_packs(context: Context, message: Incoming, host: Person, match: Match) -> None:
    """The one that the match is on, and those that its series has yet to play."""
    owner = Account(match.venue.platform, match.host.account)
    names = {match.setup.pack, *(match.series.packs if match.series else ())} - {""}
    for name in sorted(names):
        try:
            await (await HostPacks.of(context, host)).bring(owner, name)
        except RefereeError as error:
            context.answer(message, voice.pack_left_behind(name, str(error)))


async def voucher_for(context: Context, code: str) -> tuple[Match, Voucher]:
    runner = context.runner
    if match_id := await runner.on_disk(runner.store.matches.with_code, code):
        if match_id in runner:
            match = runner.match(match_id)
        else:  # An imported match is only read until it is claimed, so the command line has it.
            match = snapshot.load(await runner.on_disk(runner.store.matches.peek, match_id))
        for voucher in match.vouchers:
            if voucher.code == code and runner.clock.wall() < voucher.expires:
                return match, voucher
    raise Decline(voice.BAD_CODE)


def _objection(context: Context, message: Incoming, match: Match, voucher: Voucher) -> Text:
    for_seat, resident = isinstance(voucher.grants, Seat), context.match_in(message.chat)
    early = for_seat and seating.awaits_claim(match)
    seated = [newcomer.person for newcomer in match.newcomers] if early else match.players
    if message.private and not (for_seat or (match.computer and voucher.grants is Role.HOST)):
        return voice.ROOMS_ONLY
    if message.sender is None and voucher.grants is not Role.PUZZLES:
        return voice.ANONYMOUS
    if voucher.owner not in (None, message.sender):
        return voice.NOT_YOUR_CODE
    if voucher.grants is Role.HOST:
        busy = resident and resident.id != match.id and not resident.finished
        return voice.room_is_busy(resident) if resident and busy else ()
    if not early and match.venue.platform != context.platform.name:
        return voice.OTHER_PLATFORM
    if match.id not in context.runner:
        return voice.HOST_FIRST
    if not (isinstance(voucher.grants, Seat) and message.sender):
        return ()
    if message.sender in seated:
        return voice.SEATED_ALREADY
    bar = seating.bar_to_seat(match, message.sender, voucher.grants)
    return ("not accepted. ", bar) if bar else ()


def _make_way(context: Context, resident: Match | None, match: Match) -> Decision:
    if resident and resident.id == match.id:
        return ()
    to = match.host if match.venue.private else Role.PUBLIC
    news = Post("moved", voice.moved_away(match, context.platform.title), to, Need.ASIDE)
    context.runner.courier.say(match.venue.platform, match.venue.room, [news])
    context.runner.reconnect(match.id)
    return rooms.vacate(resident, match.id)
