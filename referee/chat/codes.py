"""A one-time code is posted: `!claim`, `!join` or `!puzzles`."""

from referee import snapshot
from referee.channels import Incoming
from referee.chat import voice
from referee.chat.office import Decision, Decline, Office
from referee.match import seating
from referee.match.events import Redeemed
from referee.match.model import Match, Venue, Voucher
from referee.posts import Need, Post, Role, Seat


async def redeem(office: Office, message: Incoming, code: str) -> Decision:
    match, voucher = await _voucher(office, code)
    here = Venue(office.platform.name, message.chat, since=message.sent)
    redeemed = match.id, Redeemed(code, message.sender, here)
    if message.private and not isinstance(voucher.grants, Seat):
        raise Decline(voice.ROOMS_ONLY)
    if message.sender is None and voucher.grants is not Role.PUZZLES:
        raise Decline(voice.ANONYMOUS)
    if voucher.grants is Role.HOST:
        return [*_make_way(office, message, match), redeemed]
    early = isinstance(voucher.grants, Seat) and seating.awaits_claim(match)
    if not early and match.venue.platform != office.platform.name:
        raise Decline(voice.OTHER_PLATFORM)
    seated = [newcomer.person for newcomer in match.newcomers] if early else match.players
    if isinstance(voucher.grants, Seat) and message.sender in seated:
        raise Decline(voice.SEATED_ALREADY)
    if early:
        office.answer(message, voice.EARLY)
    return [redeemed]


async def _voucher(office: Office, code: str) -> tuple[Match, Voucher]:
    runner = office.runner
    if match_id := await runner.on_disk(runner.store.with_code, code):
        # An imported match is only read until its code proves good, so the command line keeps it.
        stored = None if match_id in runner else await runner.on_disk(runner.store.read, match_id)
        match = snapshot.load(stored).match if stored else runner.match(match_id)
        for voucher in match.vouchers:
            if voucher.code == code and runner.clock.wall() < voucher.expires:
                return (await runner.load(match_id) if stored else match), voucher
    raise Decline(voice.BAD_CODE)


def _make_way(office: Office, message: Incoming, match: Match) -> Decision:
    resident = office.match_in(message.chat)
    if resident and resident.id == match.id:
        return ()
    if resident and not resident.finished:
        raise Decline(voice.room_is_busy(resident))
    news = Post("moved", voice.moved_away(match, office.platform.title), need=Need.ASIDE)
    office.runner.courier.say(match.venue.platform, match.venue.room, news)
    office.runner.reconnect(match.id)
    return office.vacate(resident)
