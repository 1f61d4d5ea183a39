"""Mystery Sign behind the game interface."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Self

from attrs import astuple, evolve, frozen

from referee import (
    Choice,
    Computer,
    Forgives,
    Game,
    HasComputer,
    Illegal,
    KeepsSecrets,
    Meant,
    Millis,
    Mind,
    Names,
    OffersChoices,
    OffersKeys,
    Played,
    Presents,
    RefereeError,
    Role,
    Seat,
    Step,
    TakesCommands,
    Text,
    Timer,
)
from referee.games.mystery_sign import (
    forgiving,
    library,
    notation,
    pack,
    report,
    rulebook,
    rules,
    rulings,
    standings,
    upholding,
)
from referee.games.mystery_sign.computer.mind import seeing
from referee.games.mystery_sign.model import AwaitingX, AwaitingY, Round, Script, State, Window
from referee.games.mystery_sign.notation import Move
from referee.games.mystery_sign.rules import Rules
from referee.games.mystery_sign.settings import RULE_SETS, Order, Settings
from referee.games.mystery_sign.voice import TONES, Voice
from referee.packs import Earlier, Files, Photo, Report, SealsContent, TakesPacks, Upload


@frozen
class MysterySign(
    Script,
    Game[State, Move],
    Forgives[State],
    HasComputer[State],
    KeepsSecrets[State],
    OffersChoices[State],
    OffersKeys[State],
    Presents[State],
    SealsContent[State],
    TakesCommands[State],
    TakesPacks,
):
    """A race to work out a secret operation on two numbers."""

    name = "mystery-sign"
    title = "Mystery Sign"
    state_type = State
    rule_sets = RULE_SETS
    commands = rulings.COMMANDS
    tones = TONES
    pack_layout = pack.LAYOUT
    how_to_fix = rulings.HOW_TO_FIX
    secret_field = "rounds"
    blank_secret = Round(0, 0, 0, "")

    @classmethod
    def prepare(cls, settings: Settings, random: Random, files: Files) -> Self:
        if files.board:
            raise RefereeError("Mystery Sign has no board. Leave out --board.")
        coin, drawn = random.choices(list(Seat), k=2)
        richer = standings.ahead(settings.garnets) if settings.order is Order.SOLVER else None
        starter = next(seat for seat in (richer, settings.first, drawn) if seat is not None)
        if files.pack:
            return cls(settings, pack.load(files.pack, settings, random, files.warn), coin, starter)
        return cls(settings, library.draw(settings, random, files.met), coin, starter)

    def opening(self) -> State:
        return State(self.starter, (self.settings.extensions, self.settings.extensions))

    def start(self, state: State, now: Millis) -> Step[State]:
        return Rules(self, now).open_round(state)

    def read(self, state: State, text: str, names: Names) -> Move | None:
        round_ = self.round(state)
        return notation.read(
            text,
            in_window=isinstance(state.phase, Window),
            target=(round_.x, round_.y),
            sign=self.settings.sign,
        )

    def meant(self, state: State, seat: Seat, text: str, names: Names) -> Meant | None:
        return forgiving.meant(self, state, seat, text)

    def choices(self, state: State) -> Sequence[Choice]:
        return rules.choices(state)

    def keys(self, state: State) -> Sequence[str]:
        return "12345-", "67890"

    def play(self, state: State, played: Played[Move], now: Millis) -> Step[State]:
        return Rules(self, now).play(state, played)

    def timers(self, state: State) -> Sequence[Timer]:
        return rules.timers(self, state)

    def expire(self, state: State, timer: str, now: Millis) -> Step[State]:
        return Rules(self, now).expire(state)

    def mind(self, state: State, computer: Computer, now: Millis) -> Mind | None:
        return seeing(self, state, computer)

    def needs_host(self, state: State) -> Text:
        return Voice(self).needs_host(state)

    def host_says(
        self, state: State, command: str, argument: str, names: Names, now: Millis
    ) -> Step[State]:
        return rulings.rule(Rules(self, now), state, command, argument, names)

    def secrets_used(self, state: State) -> Iterable[int]:
        return (state.row,) if state.at_opening else ()

    def secret_name(self, state: State, place: int) -> str:
        current = state.at_opening and place == state.row
        return f"round {state.round}" if current else rulings.row_name(self, place).lower()

    def known_as(self, place: int) -> Sequence[str]:
        round_ = self.rounds[place]
        return (round_.family, round_.formula) if round_.family else ()

    def disclose(self, place: int) -> Text:
        return rulings.disclose(self, place)

    def host_view(self, state: State) -> Text:
        return rulings.disclose(self, state.row)

    def fixed(self, state: State, argument: str, photo: Photo) -> tuple[Self, Text]:
        if photo:
            raise Illegal("This game has no pictures to replace.")
        rounds = rulings.fixed(self, state, argument)
        return evolve(self, rounds=rounds), [*map(rulings.left_stale, self.rounds, rounds)]

    def refit(self, state: State) -> State:
        return rulings.refit(self, state)

    def uphold(
        self, state: State, past: Sequence[Earlier[State]], now: Millis
    ) -> Step[State] | None:
        return upholding.uphold(Rules(self, now), state, past)

    @classmethod
    def template(cls) -> bytes:
        from referee.games.mystery_sign import template

        return template.workbook()

    @classmethod
    def fitting(cls, upload: Upload) -> Mapping[str, str]:
        return {"rounds": str(max(1, min(pack.count_rounds(upload), Settings().rounds)))}

    def trial(self, argument: str) -> str:
        return report.trial(self, argument)

    def view(self, state: State, names: Names, *, running: bool) -> dict[str, Any]:
        phases = {AwaitingX: "x", AwaitingY: "y", Window: "buzz"}
        return {
            "round": state.round,
            "phase": phases.get(type(state.phase), "break"),
            "asked": [names[seat] for seat in self.asked(state) if running],
            "clues": [list(astuple(clue)) for clue in state.clues],
            "hints": len(self.hints(state)),
            "scores": dict(zip(names, state.scores, strict=True)),
        }

    def position(self, state: State, now: Millis) -> Text:
        return Voice(self, now).position(state)

    def card(self, state: State) -> Text:
        return Voice(self, None).position(state)

    def headline(self, state: State) -> Text:
        return Voice(self).headline(state)

    def rules(self) -> Text:
        return rulebook.rules(self.settings)

    def how_to_play(self) -> Text:
        return rulebook.how_to_play(self.settings)

    def private_roles(self) -> Sequence[Role]:
        return () if all(round_.formula for round_ in self.rounds) else (Role.HOST,)

    def report(self) -> Report:
        return report.report(self)
