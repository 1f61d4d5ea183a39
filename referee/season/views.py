"""A season at a glance: its bracket or its table, a page at a time, as a picture and as text."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil

from attrs import evolve

from referee.api.game import Illegal
from referee.api.posts import Block, Bold, Code, Person, Picture, Seat, Table, Text, count, lines
from referee.format.codec import as_text
from referee.season import standing, voice
from referee.season.model import Fixture, How, Key, Season
from referee.season.picture import Box, Bracket, Ladder, Side
from referee.season.table import Line

PAGE = 16
"""Players. More cannot be read on a phone."""
DEPTH = 4
"""The rounds that so many play."""
LONGEST_NAME = 14


def entrants(season: Season) -> Text:
    names = [entrant.person.name for entrant in season.entrants]
    more = f", and {len(names) - PAGE} more" * (len(names) > PAGE)
    listed = f"{count(len(names), 'player')}: {', '.join(names[:PAGE])}{more}."
    how = "To play, say ", Code("!enter"), "."
    return lines(voice.terms(season.plan), listed if names else "Nobody has entered yet.", how)


def overview(season: Season) -> Text:
    if not season.rounds:
        return "It was called off." if season.is_cancelled else entrants(season)
    return lines((bracket if season.is_knockout else standings)(season)[0], headline(season))


def headline(season: Season) -> Text:
    if season.is_cancelled:
        return "It was called off."
    if not season.rounds:
        return f"{count(len(season.entrants), 'player')} so far."
    if not season.is_over:
        name = voice.round_name(season, season.open[0][0])
        return f"{name}. {count(len(season.open), 'fixture')} to play."
    if (winner := standing.champion(season)[0]) is None:
        return "It is over, with no champion."
    return "🏆 ", Bold(season.entrants[winner].person.name), " is the champion."


def bracket(season: Season, page: int = 0, asker: Person | None = None) -> tuple[Picture, Text]:
    """The last page has the last four rounds. Each other has the first four of one section."""
    sections = 2 ** (season.rounds - DEPTH) if season.rounds > DEPTH else 0
    if (
        not page
        and sections
        and not any(r >= season.rounds - DEPTH + 1 for r, _ in season.fixtures)
    ):
        player = season.number_of(asker) if asker else None
        firsts = (f for f in season.fixtures.values() if f.round == 0 and player in f.players)
        page = 1 if player is None else next(firsts).place // (PAGE // 2) + 1
    page = _within(page or sections + 1, sections + 1)
    root = (season.rounds - 1, 0) if page > sections else (DEPTH - 1, page - 1)
    boxes = tuple(_boxes(season, root, min(DEPTH, season.rounds) - 1))
    rounds = (
        lines(Bold(name), *(_with_seeds(box) for box in boxes if box.label == name))
        for name in dict.fromkeys(box.label for box in sorted(boxes, key=lambda box: box.depth))
    )
    text = lines(*rounds, _pages("!bracket", page, sections + 1))
    diagram = "\n".join("  " * box.depth + _in_words(box, LONGEST_NAME - 3) for box in boxes)
    spoken = "; ".join(f"{box.label}: {_in_words(box)}" for box in boxes)
    return Picture(as_text(Bracket(boxes), Bracket | Ladder), spoken, diagram), text


def whole_bracket(season: Season) -> Iterator[Box]:
    return _boxes(season, (season.rounds - 1, 0), season.rounds - 1)


def _boxes(season: Season, key: Key, depth: int) -> Iterator[Box]:
    """From top to bottom, each between the two that feed it."""
    round_, place = key
    feeders = [(round_ - 1, 2 * place + n) for n in Seat]
    fixture = season.fixtures.get(key)
    known = (season.fixtures.get(each) for each in feeders)
    players = fixture.players if fixture else [each and each.winner for each in known]
    first, second = (_side(season, fixture, seat, players[seat]) for seat in Seat)  # type: ignore[arg-type]
    yield from _boxes(season, feeders[0], depth - 1) if depth else ()
    yield Box(depth, voice.round_name(season, round_), (first, second))
    yield from _boxes(season, feeders[1], depth - 1) if depth else ()


def _side(season: Season, fixture: Fixture | None, seat: Seat, player: int | None) -> Side:
    if player is None:
        return Side("(bye)" if fixture else "…")
    outcome = fixture.outcome if fixture else None
    won = outcome is not None and outcome.winner is seat
    score = str(fixture.wins(seat)) if fixture and fixture.has_begun else ""
    if outcome and outcome.how in (How.WALKOVER, How.RULING):
        score = ("w/o" if outcome.how is How.WALKOVER else "ruled") * won
    return Side(
        season.entrants[player].person.name, player + 1, score, won, bool(outcome) and not won
    )


def _in_words(box: Box, longest: int = 99) -> str:
    return " v ".join(cut(side.name, longest) + " ✓" * side.has_won for side in box.sides)


def _with_seeds(box: Box) -> str:
    """The picture has only the seed of a name that its font cannot write."""
    first, second = (evolve(s, name=f"{s.name} ({s.seed})") if s.seed else s for s in box.sides)
    return _in_words(evolve(box, sides=(first, second)))


def whole_table(season: Season) -> Table:
    return _ladder(season, standing.standings(season))


def _ladder(season: Season, table: Sequence[Line]) -> Table:
    rows = tuple(
        (
            "out" if season.entrants[line.player].out else str(line.place),
            season.entrants[line.player].person.name,
            f"{line.won}-{line.drawn}-{line.lost}",
            _decimal(line.points),
            _decimal(line.sonneborn_berger),
        )
        for line in table
    )
    return Table(("#", "Player", "W-D-L", "Pts", "SB"), rows)


def standings(season: Season, page: int = 0, asker: Person | None = None) -> tuple[Picture, Text]:
    table, pages = standing.standings(season), ceil(len(season.entrants) / PAGE)
    player = season.number_of(asker) if asker else None
    theirs = next((n // PAGE + 1 for n, line in enumerate(table) if line.player == player), 1)
    page = _within(page or theirs, pages)
    shown = _ladder(season, table[(page - 1) * PAGE : page * PAGE])
    header, rows = shown.header, shown.rows
    narrow = Table(
        header, tuple((n, cut(name, LONGEST_NAME), *rest) for n, name, *rest in rows)
    ).text
    spoken = "; ".join(f"{n} {name}, points {points}" for n, name, _, points, _ in rows)
    picture = Picture(as_text(Ladder(header, rows), Bracket | Ladder), spoken, narrow)
    return picture, lines(Block(narrow), _pages("!standings", page, pages))


def fixtures(season: Season, page: int = 0) -> Text:
    """Of a round robin's latest round, and any that has been reopened."""
    latest = max(round_ for round_, _ in season.fixtures)
    listed = [
        f for key, f in sorted(season.fixtures.items()) if f.round == latest or key in season.open
    ]
    page = _within(page or 1, pages := ceil(len(listed) / PAGE))
    told = (
        voice.result(season, f) if f.outcome else voice.versus(season, f)
        for f in listed[(page - 1) * PAGE : page * PAGE]
    )
    return lines(
        Bold(f"Round {latest + 1} of {season.rounds}"), *told, _pages("!bracket", page, pages)
    )


def _within(page: int, pages: int) -> int:
    if page > pages:
        raise Illegal(f"It has {count(pages, 'page')}.")
    return page


def _pages(command: str, page: int, pages: int) -> Text:
    more = Code(f"{command} {page % pages + 1}")
    return (f"Page {page} of {pages}. ", more, " shows another.") * (pages > 1)


def cut(name: str, longest: int) -> str:
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


def _decimal(points: Fraction) -> str:
    return f"{float(points):.2f}".rstrip("0").rstrip(".")
