"""Who sits where, and where the match is played."""

import re

from attrs import evolve

from referee.api.computer import Computer
from referee.api.game import Illegal
from referee.api.posts import SECOND, Code, Millis, Person, Role, Seat, Text, replaced
from referee.match import model, privacy, voice
from referee.match.events import Redeemed, Rehoused
from referee.match.model import Cause, Match, Outcome, Paused, Players, Vacancy, Venue, Voucher

CODE = re.compile("-".join([f"[{model.ALPHABET}]{{4}}"] * 3), re.IGNORECASE)
CODE_LIFE: Millis = 30 * 60 * SECOND


def movers(match: Match) -> tuple[Role | Seat, ...]:
    """Who needs a code to move it. Whoever practises is both its host and its player."""
    return (Role.HOST,) if match.computer else (Role.HOST, *Seat)


def issue(grants: tuple[Role | Seat, ...], wall: Millis) -> tuple[Voucher, ...]:
    """This draws the codes, so it is called outside a match and they are handed in."""
    return tuple(
        Voucher("-".join(model.new_id(4) for _ in range(3)).upper(), role, wall + CODE_LIFE)
        for role in grants
    )


def kept_for(match: Match, person: Person) -> Seat | None:
    """The seat that was named for this person before their account was known."""
    if not (handle := person.handle.casefold()):
        return None
    kept = (seat for seat, v in match.vacancies.items() if v.handle.casefold() == handle)
    return None if person in (*match.players, *match.informed) else next(kept, None)


def greeted(match: Match, person: Person) -> Match:
    """With this person in the seat that was kept for them, if any. Format 1's reading needs it."""
    seat = kept_for(match, person)
    return match if seat is None else sit(match, seat, person).match


def met(match: Match, person: Person) -> Match:
    """They have spoken. A player whose name the platform could not give at first now has it."""
    seat = match.seat_of(person) if match.is_strict and match.venue.is_chat else None
    if seat is not None and match.names[seat] == person.account != person.name:
        match = sit(match, seat, person).match
    return match.meeting(person)


def leaving(match: Match, *seats: Seat) -> Match:
    """Remember whose these seats were."""
    gone = (model.Former(p, s) for s in seats if isinstance(p := match.players[s], Person))
    former = tuple(dict.fromkeys((*match.former, *gone)))
    return evolve(match, former=former) if match.is_strict else match


def bar_to_seat(match: Match, person: Person, seat: Seat) -> Text:
    """Why a code cannot put this person in this seat."""
    if person in match.informed:
        return voice.knows_secrets(person.name)
    return voice.OTHER_SIDE if match.side_of(person) is seat.other else ()


def take_open_seat(match: Match, person: Person) -> Outcome:
    if person in match.players:
        return match.saying(voice.seated(match, Seat(match.players.index(person))))
    must_not_know_secrets(match, person)
    for seat, vacancy in match.vacancies.items():
        if not vacancy.handle and not vacancy.by_code:
            return sit(match, seat, person)
    if any(vacancy.by_code for vacancy in match.vacancies.values()):
        raise Illegal("Use the code that you were sent: ", Code("!join CODE"), ".")
    raise Illegal(
        "The seats are for ", Seat.FIRST, " and ", Seat.SECOND, ". The host can ", Code("!sub"), "."
    )


def must_be_seated(match: Match) -> None:
    if match.vacancies:
        raise Illegal("A seat is still empty.\n", voice.vacancies(match))


def must_not_know_secrets(match: Match, person: Person | Vacancy) -> None:
    if person in match.informed:
        raise Illegal(voice.knows_secrets(person.name))


def sit(match: Match, seat: Seat, person: Person) -> Outcome:
    if person.name.casefold() == match.names[seat.other].casefold():
        person = evolve(person, name=f"{person.name} {seat + 1}")
    match = evolve(match, players=replaced(match.players, seat, person))
    return match.saying(voice.seated(match, seat))


def against(computer: Computer, person: Person) -> Players:
    if person.name.casefold() == computer.name.casefold():
        person = evolve(person, name=f"{person.name} (human)")
    return (computer, person) if computer.seat is Seat.FIRST else (person, computer)


def offer(match: Match, vouchers: tuple[Voucher, ...]) -> Match:
    """Stop the match for a move. Any earlier codes die."""
    status = Paused(Cause.MOVING) if match.running else match.status
    host = match.person(Role.HOST)
    if match.is_strict and isinstance(host, Person):
        side = match.side_of(host)
        vouchers = tuple(evolve(v, side=side) if v.grants is Role.HOST else v for v in vouchers)
    return evolve(match, status=status, vouchers=vouchers, newcomers=())


def redeem(match: Match, event: Redeemed) -> Outcome:
    voucher = next((v for v in match.vouchers if v.code == event.code), None)
    if voucher is None or _is_barred(match, event.sender, voucher):
        return Outcome(match)
    match = evolve(match, vouchers=tuple(v for v in match.vouchers if v != voucher))
    if voucher.grants is Role.PUZZLES:
        return move_puzzles(match, event.where.room)
    if voucher.owner:
        return move_submissions(match, voucher.owner, event.where.room)
    assert event.sender is not None
    if not isinstance(voucher.grants, Seat):
        return _claim(_inheriting(match, event.sender, voucher), event.sender, event.where)
    if awaits_claim(match):
        newcomer = model.Newcomer(voucher.grants, voucher, event.where.platform, event.sender)
        return match.saying(newcomers=(*match.newcomers, newcomer))
    seated = sit(match, voucher.grants, event.sender)
    return seated.match.meeting(event.sender).saying(*seated.posts)


def _is_barred(match: Match, person: Person | None, voucher: Voucher) -> bool:
    if not (match.is_strict and person and isinstance(voucher.grants, Seat)):
        return False
    return bool(bar_to_seat(match, person, voucher.grants))


def _inheriting(match: Match, host: Person, voucher: Voucher) -> Match:
    """On another platform the host has another account, so their history comes with the code."""
    if not match.is_strict or match.computer:
        return match
    match = leaving(match, *Seat)
    if match.side_of(host) is not None:
        return match
    if voucher.side is not None:
        return evolve(match, former=(*match.former, model.Former(host, voucher.side)))
    return match.informing(host) if match.informed else match


def awaits_claim(match: Match) -> bool:
    return any(voucher.grants is Role.HOST for voucher in match.vouchers)


def move_puzzles(match: Match, address: str | None) -> Outcome:
    address = None if address == match.venue.room else address
    match = evolve(match, venue=evolve(match.venue, puzzles=address))
    puzzles = (post for post in privacy.handouts(match) if post.to is Role.PUZZLES)
    return match.saying(*voice.puzzles_moved(match), *puzzles)


def move_submissions(match: Match, owner: Person, address: str | None) -> Outcome:
    others = (each for each in match.venue.submissions if each.owner != owner)
    theirs = [model.Submissions(owner, address)] if address else []
    match = evolve(match, venue=evolve(match.venue, submissions=(*others, *theirs)))
    handouts = (p for p in privacy.handouts(match) if p.to is match.seat_of(owner))
    return match.saying(voice.submissions_moved(owner, address), *handouts)


def closing_submissions(outcome: Outcome) -> Outcome:
    """Someone new has a seat, and may be able to read a channel that was safe until now."""
    match = outcome.match
    if not match.venue.submissions:
        return outcome
    venue = evolve(match.venue, submissions=())
    return match.saying(*outcome.posts, voice.SUBMISSIONS_CLOSED, venue=venue)


def _claim(match: Match, host: Person, venue: Venue) -> Outcome:
    players: Players = Vacancy(match.names[0], by_code=True), Vacancy(match.names[1], by_code=True)
    if computer := match.computer:
        players = against(computer, host)
    here = (newcomer for newcomer in match.newcomers if newcomer.platform == venue.platform)
    arrived = [n for n in here if not _is_barred(match, n.person, n.voucher)]
    # Whoever used their code on another platform, such as the old one, gets to use it again.
    returned = (newcomer.voucher for newcomer in match.newcomers if newcomer not in arrived)
    match = evolve(match, vouchers=(*match.vouchers, *returned))
    match = evolve(_arrive(match, venue), host=host, players=players, newcomers=()).meeting(host)
    if match.status == Paused(Cause.MOVING):
        match = evolve(match, status=Paused(Cause.MOVED))
    for newcomer in arrived:
        match = sit(match, newcomer.seat, newcomer.person).match.meeting(newcomer.person)
    return _show(match)


def rehouse(match: Match, event: Rehoused) -> Outcome:
    if event.venue.platform == match.venue.platform:
        return match.saying(venue=event.venue)
    moved = evolve(_arrive(match, event.venue), host=event.host, players=event.players)
    status = model.Running() if match.status == Paused(Cause.MOVING) else match.status
    if event.venue.is_chat and isinstance(status, model.Running):  # Nobody is there yet.
        status = Paused(Cause.MOVED)
    return _show(evolve(moved, status=status, vouchers=(), newcomers=(), present=None))


def _arrive(match: Match, venue: Venue) -> Match:
    cohosts = match.cohosts if venue.platform == match.venue.platform else ()
    setup = match.setup.suited(chat=venue.is_chat)
    return evolve(match, venue=venue, setup=setup, cohosts=cohosts, proposal=None)


def _show(match: Match) -> Outcome:
    handouts = privacy.handouts(match)
    return match.saying(voice.arrival(match), *handouts, voice.position(match))
