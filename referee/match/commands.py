"""The commands that start with `!`."""

from collections.abc import Callable

from attrs import evolve

from referee.api.game import Illegal, Refusal, Unreadable
from referee.api.posts import Code, Need, Role, Seat, lines
from referee.match import flow, ruling_voice, rulings, seating, voice
from referee.match.calls import Call, Command, Who
from referee.match.events import Said
from referee.match.model import Cause, Match, Outcome, Paused, Proposal, Ready, Running


def obey(match: Match, said: Said, call: Call, command: Command) -> Outcome:
    if not command.who.includes(match, said.sender):
        only = "the host" if command.who is Who.HOST else "a player"
        raise Illegal(f"Only {only} can say ", Code(f"!{call.name}"), ".")
    if command.who is not Who.ANYONE and match.finished and not command.after_finish:
        reopen = (" ", Code("!undo"), " reopens it.") * (
            command.who is Who.HOST and not match.revealed
        )
        raise Illegal(voice.OVER, reopen)
    if said.obstacles:
        raise Illegal(said.obstacles)
    outcome = command.run(match, said, call)
    seat = match.seat_of(said.sender)
    if command.is_ruling and seat is not None and match.fingerprint and not match.computer:
        # It was run only to see that it would be allowed.
        text = f"!{call.name} {call.argument}".strip()
        proposal = Proposal(seat, text, said.mentions)
        return match.saying(ruling_voice.proposed(seat, text), proposal=proposal)
    return outcome


def needs_past(said: Said) -> bool:
    call = Call.read(said.text)
    return call is not None and call.name in ("undo", "fix", "agree")


def known(match: Match) -> dict[str, Command]:
    here = {name: c for name, c in COMMANDS.items() if match.venue.is_chat or not c.chat_only}
    here = {name: c for name, c in here.items() if not c.needs_people} if match.computer else here
    return here | dict.fromkeys(match.game.host_commands, _ruling(rulings.tell_game))


def why_unknown(match: Match, name: str) -> Refusal:
    command = COMMANDS.get(name)
    if command and command.needs_people and match.computer:
        return Illegal(Code(f"!{name}"), " has no use against the computer.")
    if not match.venue.is_chat and (command or name in ("new", "practice", "record", "rematch")):
        return Illegal(Code(f"!{name}"), " works only in chat. ", voice.AT_THE_CONSOLE)
    return Unreadable(voice.no_such_command(name, known(match)))


def _help(match: Match, said: Said, call: Call) -> Outcome:
    names = {who.value: [name for name, c in known(match).items() if c.who is who] for who in Who}
    return match.saying(voice.reply(said, "help", voice.help_card(match, names)))


def _rules(match: Match, said: Said, call: Call) -> Outcome:
    return match.saying(voice.reply(said, "rules", (voice.title(match), match.game.rules())))


def _status(match: Match, said: Said, call: Call) -> Outcome:
    entitled = said.private and said.sender in match.hosts and said.sender not in match.players
    secrets = match.game.for_host(match.state) if entitled else ()
    match = match.informing(said.sender) if secrets else match
    return match.saying(voice.reply(said, "status", lines(voice.status(match), secrets)))


def _recap(match: Match, said: Said, call: Call) -> Outcome:
    """What is public goes where it was asked for. What is private goes only to its owner."""
    seat = match.seat_of(said.sender)
    posts = [
        evolve(post, need=Need.REPLY)
        if post.to is seat
        else voice.reply(said, post.kind, post.parts)
        for post in match.game.handouts(match.state)
        if post.to is seat or post.to in (Role.PUBLIC, Role.PUZZLES)
    ]
    return _status(match, said, call).after(*posts)


def _log(match: Match, said: Said, call: Call) -> Outcome:
    return match.saying(voice.reply(said, "log", voice.log(match)))


def _join(match: Match, said: Said, call: Call) -> Outcome:
    if match.finished:
        raise Illegal(voice.OVER)
    return seating.take_open_seat(match, said.sender)


def _set(match: Match, said: Said, call: Call) -> Outcome:
    if not isinstance(match.status, Ready) or said.setup is None:
        raise Illegal("Settings can be changed only before the start.")
    match = evolve(match.forgetting(), setup=said.setup, state=said.setup.game.opening())
    match = evolve(match, status=Ready())
    return match.saying(voice.position(match, (voice.title(match), "Set: ", Code(call.argument))))


def _puzzles(match: Match, said: Said, call: Call) -> Outcome:
    if call.argument.lower() == "off":
        return seating.move_puzzles(match, None)
    others = (voucher for voucher in match.vouchers if voucher.grants is not Role.PUZZLES)
    posts = voice.puzzles_code(said.vouchers[0], seating.CODE_LIFE)
    return match.saying(*posts, vouchers=(*others, *said.vouchers))


def _move(match: Match, said: Said, call: Call) -> Outcome:
    match = seating.offer(match, said.vouchers)
    return match.saying(*voice.moving(match, seating.CODE_LIFE))


def _start(match: Match, said: Said, call: Call) -> Outcome:
    if not isinstance(match.status, Ready):
        raise Illegal("The match has already started.")
    _must_be_seated(match)
    lost = match.game.lost_at_start(match.state)
    if lost and match.venue.is_chat and not match.status.warned:
        return match.saying(voice.start_warning(lost), status=Ready(warned=True))
    return flow.start(match)


def _ready(match: Match, said: Said, call: Call) -> Outcome:
    seat = _seat(match, said)
    match match.status:
        case Ready() if match.computer:
            return _start(match, said, call)
        case Paused() if match.computer:
            return _resume(match, said, call)
        case Ready():
            return match.saying(voice.ready_to_start(seat))
        case Paused(cause, ready) if cause.players_may_resume:
            if seat.other in ready and not match.vacancies:
                return flow.resume(match)
            return match.saying(voice.ready_to_resume(seat), status=Paused(cause, (seat,)))
        case Paused(cause):
            raise Illegal(voice.why_paused(match, cause))
        case _:
            raise Illegal("The match is running, and nothing is waiting for that.")


def _pause(match: Match, said: Said, call: Call) -> Outcome:
    match match.status:
        case Running():
            return flow.pause(match, Cause.HOST)
        case Paused(cause) if cause.players_may_resume:
            return flow.pause(match, Cause.HOST)
        case Paused():
            raise Illegal("The match is already paused.")
        case _:
            raise Illegal(voice.NOT_STARTED)


def _resume(match: Match, said: Said, call: Call) -> Outcome:
    if not isinstance(match.status, Paused):
        raise Illegal("The match is not paused." if match.running else voice.NOT_STARTED)
    if reason := match.game.needs_host(match.state):
        raise Illegal(reason)
    _must_be_seated(match)
    return flow.resume(match)


def _resign(match: Match, said: Said, call: Call) -> Outcome:
    rulings.must_stand_alone(call)
    seat = _seat(match, said)
    return flow.end(match, seat.other, (seat, " resigns."), (seat, "'s resignation"))


def _agree(match: Match, said: Said, call: Call) -> Outcome:
    seat, proposal = _seat(match, said), match.proposal
    asked = proposal and Call.read(proposal.text)
    if not proposal or not asked or proposal.by is seat:
        raise Illegal("Your opponent has no proposal open.")
    agreed = evolve(said, mentions=proposal.mentions)
    outcome = known(match)[asked.name].run(evolve(match, proposal=None), agreed, asked)
    return outcome.after(ruling_voice.agreed(seat))


def _ruling(run: Callable[[Match, Said, Call], Outcome], **traits: bool) -> Command:
    return Command(Who.HOST, run, is_ruling=True, **traits)


def _must_be_seated(match: Match) -> None:
    if match.vacancies:
        raise Illegal("A seat is still empty.\n", voice.vacancies(match))


def _seat(match: Match, said: Said) -> Seat:
    return Seat(match.players.index(said.sender))


COMMANDS = {
    "help": Command(Who.ANYONE, _help),
    "rules": Command(Who.ANYONE, _rules),
    "status": Command(Who.ANYONE, _status),
    "recap": Command(Who.ANYONE, _recap),
    "log": Command(Who.ANYONE, _log),
    "join": Command(Who.ANYONE, _join, chat_only=True, needs_people=True),
    "ready": Command(Who.PLAYER, _ready),
    "resign": Command(Who.PLAYER, _resign),
    "challenge": Command(Who.PLAYER, rulings.challenge, needs_people=True),
    "agree": Command(Who.PLAYER, _agree, needs_people=True, after_finish=True),
    "start": Command(Who.HOST, _start),
    "set": Command(Who.HOST, _set, chat_only=True),
    "puzzles": Command(Who.HOST, _puzzles, chat_only=True),
    "move": Command(Who.HOST, _move, chat_only=True),
    "pause": Command(Who.HOST, _pause),
    "resume": Command(Who.HOST, _resume),
    "undo": _ruling(rulings.undo, after_finish=True),
    "sub": _ruling(rulings.sub, needs_people=True),
    "cohost": _ruling(rulings.cohost, needs_people=True),
    "winner": _ruling(rulings.winner),
    "abort": _ruling(rulings.abort),
    "fix": Command(Who.HOST, rulings.fix),
    "reveal": _ruling(rulings.reveal, after_finish=True),
}
