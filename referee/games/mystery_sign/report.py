"""What `referee check` tells the host about a pack that is fit to play."""

from collections.abc import Iterator

from referee.game import Report
from referee.games.mystery_sign.model import Round, Script
from referee.games.mystery_sign.pack import failure
from referee.games.mystery_sign.settings import Settings, Tie
from referee.games.mystery_sign.voice import operation
from referee.posts import Table, count


def report(script: Script) -> Report:
    settings, spares = script.settings, len(script.rounds) - script.settings.rounds
    rows = tuple(
        (
            str(n) if n <= settings.rounds else f"{n} (spare)",
            operation(settings, round_.x, round_.y, round_.answer),
            round_.formula or "worked out by the host",
        )
        for n, round_ in enumerate(script.rounds, start=1)
    )
    warnings = [
        f"Round {n}: {trap}"
        for n, round_ in enumerate(script.rounds, start=1)
        for trap in _traps(round_, settings)
    ]
    if not spares and settings.tie is not Tie.FIRST:
        warnings.append("There is no spare round, so you would have to settle a tie yourself.")
    total = f"{count(settings.rounds, 'round')} and {count(spares, 'spare')}."
    table = Table(("Round", "Target", "Formula"), rows)
    return Report(f"{table.text}\n{total}", warnings)


def _traps(round_: Round, settings: Settings) -> Iterator[str]:
    least, most = round_.bounds(settings)
    edges = sorted({n for n in (least, least + 1, 0, 1, 7, 1000, most) if least <= n <= most})
    failures = (failure(round_.formula, x, y) for x in edges for y in edges)
    if why := next(filter(None, failures), None):
        yield f"{why} If the players pick such a pair, I will ask you for the result."
    if not settings.allow_repeats and (most - least + 1) ** 2 <= settings.clues:
        yield "its range has fewer pairs than a round has clues, so it may end early."
    for n, (clue, hint) in enumerate(zip(settings.hints, round_.hints, strict=False), start=1):
        if not hint and clue < settings.clues:
            yield f"hint {n} is empty, so the players will get none after clue {clue}."
    if not round_.rule and round_.formula:
        yield "it has no rule in words, so the players will be shown its formula."
