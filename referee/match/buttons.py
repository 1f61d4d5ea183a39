"""What can be pressed in a match as it stands.

A button carries only a digest of its match, its text and its occasion. So a press counts only while
the very same button would be offered, and one that is stale, repeated or forged matches nothing.
"""

from collections.abc import Collection, Iterator
from hashlib import sha256

from attrs import evolve, frozen

from referee.api.choices import OffersChoices
from referee.api.commands import HostCommand, TakesCommands
from referee.api.posts import Person, Role, Seat
from referee.match import commands, steering
from referee.match.manners import Start
from referee.match.model import Finished, Match, Paused, Player, Ready

MOST_CHOICES = 15


@frozen
class Offer:
    label: str
    text: str
    people: Collection[Player] | None
    """Whose it is. With None, anyone's."""
    occasion: object = ""
    barred: Collection[Player] = ()
    on_card_only: bool = False
    """It would otherwise be on every post."""
    to: Role | Seat = Role.PUBLIC
    """Where it is shown. The buttons for a secret move would give away what is left."""

    def data(self, match: Match) -> str:
        """With the key in it, nobody can work back to a secret in the occasion."""
        named = match.id, match.setup.key, self.to, self.text, self.occasion
        return sha256(repr(named).encode()).hexdigest()[:20]

    def is_for(self, person: Person) -> bool:
        return person not in self.barred and (self.people is None or person in self.people)


def offers(match: Match) -> list[Offer]:
    found = () if match.successor else (*_agreeing(match), *_by_status(match))
    return [offer for offer in found if offer.people is None or offer.people]


def _by_status(match: Match) -> Iterator[Offer]:
    hosts = match.hosts
    if match.has_open_seat:
        yield Offer("Join", "!join", None, barred=match.players)
    match match.status:
        case Ready(warned, ready) if not match.vacancies:
            occasion = match.setup.digest, match.names, warned
            if match.manners.start is Start.READY and not match.computer:
                yield Offer("Ready", "!ready", _seated(match, {*Seat} - {*ready}), occasion)
            yield Offer("Start", "!start", hosts, occasion)
        case Paused(cause, ready) if not match.vacancies:
            if cause.players_may_resume and not match.computer:
                yield Offer("Ready", "!ready", _seated(match, {*Seat} - {*ready}), match.clock)
            if not match.needs_host:
                yield Offer("Resume", "!resume", hosts, match.clock)
            yield Offer("Undo", "!undo", hosts, _position(match))
            yield from _more_time(match)
        case Finished(head=head):
            again = ("Next game", "!next") if match.series_goes_on else ("Rematch", "!rematch")
            if match.series_goes_on or not match.billing:
                yield Offer(*again, match.people, head)
            if match.fingerprint and not match.revealed:
                yield Offer("Undo", "!undo", hosts, _position(match))
                yield Offer("Reveal", "!reveal", hosts, _position(match))
            if match.fingerprint and match.has_debrief and (match.computer or match.revealed):
                yield Offer("Debrief", "!debrief", None)
            if match.fingerprint:
                yield Offer("Record", "!record", None)
        case _ if match.running:
            yield from _of_game(match)
            yield from _aids(match)
            yield Offer("Pause", "!pause", hosts, on_card_only=True)
            yield from _more_time(match)


def _of_game(match: Match) -> Iterator[Offer]:
    game = match.game
    choices = game.choices(match.state) if isinstance(game, OffersChoices) else ()
    for choice in choices[:MOST_CHOICES]:
        offer = Offer(choice.label, choice.text, _seated(match, choice.seats), choice.occasion)
        if is_secret(match, choice.text):
            yield from (evolve(offer, people=_seated(match, [s]), to=s) for s in choice.seats)
        else:
            yield offer


def is_secret(match: Match, text: str) -> bool:
    game = match.game
    if match.computer or not game.secret_moves:
        return False
    return isinstance(game.read(match.state, text, match.names), game.secret_moves)


def _aids(match: Match) -> Iterator[Offer]:
    for own in match.part(TakesCommands).commands:
        if isinstance(own, HostCommand) and own.button and (match.computer or not own.practice):
            yield Offer(own.button, own.example, match.hosts, _position(match))
    computer = match.computer
    if (
        computer
        and steering.can_hurry(match)
        and not steering.is_awaited(match, computer.seat.other)
    ):
        yield Offer("Skip the wait", "!now", match.hosts, _position(match))


def _agreeing(match: Match) -> Iterator[Offer]:
    if (proposal := match.proposal) and not match.revealed:
        occasion = proposal.text, proposal.replaces, _position(match)
        yield Offer("Agree", "!agree", _seated(match, [proposal.by.other]), occasion)


def _more_time(match: Match) -> Iterator[Offer]:
    ends = [timer.ends for timer in match.game.timers(match.state) if timer.label]
    if ends and (time := commands.offered(match, "time")) and time.suits(match):
        occasion = ends, match.proposal is None
        yield Offer("+30 s", "!time +30", match.hosts, occasion, on_card_only=match.running)


def _position(match: Match) -> object:
    return match.state, match.status, match.lag, match.proposal is None


def _seated(match: Match, seats: Collection[Seat]) -> list[Player]:
    return [match.players[s] for s in sorted(seats) if isinstance(match.players[s], Person)]
