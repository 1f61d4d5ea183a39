"""The Biggest Brain behind the game interface."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Self

from attrs import evolve, frozen

from referee import (
    CarriesOver,
    Computer,
    DrawsPictures,
    Forgives,
    Game,
    HasComputer,
    Hotspot,
    KeepsSecrets,
    Meant,
    Millis,
    Mind,
    Names,
    OffersKeys,
    Played,
    PlaysEarly,
    Post,
    Presents,
    Seat,
    Step,
    TakesCommands,
    Text,
    Timer,
    extra_time,
)
from referee.games.biggest_brain import (
    aids,
    builder,
    debrief,
    forgiving,
    items,
    notation,
    pack,
    picture,
    report,
    rulebook,
    rules,
    rulings,
    upholding,
    voice,
)
from referee.games.biggest_brain.board import Position
from referee.games.biggest_brain.computer.mind import seeing
from referee.games.biggest_brain.item_notation import Use
from referee.games.biggest_brain.model import Script, State
from referee.games.biggest_brain.notation import Move
from referee.games.biggest_brain.puzzle import Puzzle
from referee.games.biggest_brain.settings import LETTERS, RULE_SETS, Settings
from referee.packs import Earlier, Files, Photo, Report, SealsContent, TakesPacks

SAMPLE = Puzzle(
    "A shelf holds three books, and each has pages numbered 1 to 120. "
    "How many of all those page numbers contain the digit 7?\n(The answer is 63.)",
    63,
)


@frozen
class BiggestBrain(
    Script,
    Game[State, Move],
    CarriesOver[State],
    DrawsPictures,
    Forgives[State],
    HasComputer[State],
    KeepsSecrets[State],
    OffersKeys[State],
    PlaysEarly[State, Move],
    Presents[State],
    SealsContent[State],
    TakesCommands[State],
    TakesPacks,
):
    """A race across a board, paid for with the answers to puzzles."""

    name = "biggest-brain"
    title = "The Biggest Brain"
    state_type = State
    rule_sets = RULE_SETS
    commands = aids.QUESTIONS + rulings.COMMANDS + aids.COMMANDS
    tones = voice.TONES
    pack_layout = pack.LAYOUT
    how_to_fix = rulings.HOW_TO_FIX
    notes = tuple(LETTERS)
    secret_field = "puzzles"
    blank_secret = Puzzle("", 0)

    @classmethod
    def prepare(cls, settings: Settings, random: Random, files: Files) -> Self:
        if files.pack:
            puzzles, sample = pack.load_puzzles(files.pack, files.warn)
        else:
            from referee.games.biggest_brain import library

            puzzles, sample = library.draw(random, files.met), None
        if files.board:
            numbers = pack.load_board(files.board, settings, files.warn)
        elif files.pack and (own := pack.own_board(files.pack, settings, files.warn)):
            numbers = own
        else:
            answers = {letter: p.answer for letter, p in zip(LETTERS, puzzles, strict=True)}
            numbers = builder.build(answers, settings, random)
        return cls(settings, puzzles, sample or SAMPLE, numbers)

    def opening(self) -> State:
        return State(self.settings.items)

    def start(self, state: State, now: Millis) -> Step[State]:
        return rules.start(self, state, now)

    def read(self, state: State, text: str, names: Names) -> Move | None:
        return notation.read(text, names, state.hands[0] + state.hands[1])

    def meant(self, state: State, seat: Seat, text: str, names: Names) -> Meant | None:
        return forgiving.meant(self, state, seat, text, names)

    def keys(self, state: State) -> Sequence[str]:
        return "".join(sorted({*LETTERS[: state.released], *"".join(state.views)})), "+−×÷%()"

    def hotspots(self, state: State) -> Sequence[Hotspot]:
        return picture.hotspots(self.layout(state))

    def play_early(self, state: State, played: Played[Move]) -> Step[State]:
        if isinstance(played.move, Use):
            return items.use(self, state, played.seat, played.move, now=0)
        return super().play_early(state, played)

    def play(self, state: State, played: Played[Move], now: Millis) -> Step[State]:
        if isinstance(played.move, Use):
            return items.use(self, state, played.seat, played.move, now)
        return rules.attempt(self, state, played.seat, played.move, now)

    def timers(self, state: State) -> Sequence[Timer]:
        return rules.timers(state)

    def expire(self, state: State, timer: str, now: Millis) -> Step[State]:
        return (rules.next_puzzle if timer == "puzzle" else rules.resolve)(self, state, now)

    def mind(self, state: State, computer: Computer, now: Millis) -> Mind:
        return seeing(self, state, computer, now)

    def awaits(self, timer: Timer, seat: Seat) -> bool:
        return False

    def lost_at_start(self, state: State) -> Text:
        return voice.lost_at_start(state)

    def carried(self, state: State, seat: Seat) -> Mapping[str, str]:
        return {"items": "+".join(state.hands[seat]) or "none"}

    def handouts(self, state: State) -> Sequence[Post]:
        return rules.handouts(self, state)

    def host_says(
        self, state: State, command: str, argument: str, names: Names, now: Millis
    ) -> Step[State]:
        if command == "spot":
            return rulings.spot(self, state, argument, names, now)
        if command == "hint":
            return Step(state, [aids.hint(self, state)])
        if command == "giveup":
            return Step(state, [aids.give_up(self, state, argument)])
        return rulings.more_time(state, extra_time(argument), now)

    def debrief(self, state: State, used: Sequence[int]) -> Text:
        return debrief.debrief(self, state)

    def answer(self, state: State, question: str, argument: str, seat: Seat | None) -> Text:
        return aids.answer(self, state, question, argument, seat)

    def secrets_used(self, state: State) -> Iterable[int]:
        """A letter may be used before its puzzle is out, and then the verdict depends on it."""
        viewed = "".join(state.views) if state.released else ""
        letters = LETTERS[: state.released] + viewed + "".join(w.expression for w in state.waiting)
        return (place for place, letter in enumerate(LETTERS) if letter in letters)

    def secret_name(self, state: State, place: int) -> str:
        return f"puzzle {LETTERS[place]}"

    def known_as(self, place: int) -> Sequence[str]:
        return (self.puzzles[place].mark,)

    def disclose(self, place: int) -> Text:
        return rulings.disclose(self, place)

    def host_view(self, state: State) -> Text:
        return rulings.for_host(self, state)

    def fixed(self, state: State, argument: str, photo: Photo) -> tuple[Self, Text]:
        puzzles = (
            rulings.pictured(self, argument, photo) if photo else rulings.fixed(self, argument)
        )
        return evolve(self, puzzles=puzzles), ()

    def uphold(
        self, state: State, past: Sequence[Earlier[State]], now: Millis
    ) -> Step[State] | None:
        return upholding.uphold(self, state, past, now)

    @classmethod
    def template(cls) -> bytes:
        from referee.games.biggest_brain import template

        return template.workbook()

    def trial(self, argument: str) -> str:
        return report.trial(self, argument)

    def view(self, state: State, names: Names, *, running: bool) -> dict[str, Any]:
        labels = self.labels(state)
        return {
            "board": labels,
            "claimed": {labels[line.spot]: names[line.seat] for line in state.lines},
            "released": LETTERS[: state.released],
            "waiting": [names[seat] for seat in sorted(move.seat for move in state.waiting)],
            "items": {names[seat]: sorted(map(str, state.hands[seat])) for seat in Seat},
        }

    def position(self, state: State, now: Millis) -> Text:
        return voice.position(self, state, now)

    def card(self, state: State) -> Text:
        return voice.position(self, state, None)

    def headline(self, state: State) -> Text:
        return voice.headline(state)

    def rules(self) -> Text:
        return rulebook.rules(self)

    def how_to_play(self) -> Text:
        return rulebook.how_to_play(self.settings)

    def draw(self, source: str, names: Names) -> bytes | Photo:
        """The source starts with a puzzle's letter or `sample`, or is a `Position` as JSON."""
        from referee.games.biggest_brain import sketch

        if source[0].isalpha():
            puzzle = self.puzzle(source.split()[0])
            return puzzle.image or sketch.draw(puzzle.sketch)
        return picture.draw(Position.load(source), names)

    def report(self) -> Report:
        return report.report(self)
