"""Whole matches of random lines, under every rule set."""

from random import Random

import pytest
from attrs import evolve

from referee.api.posts import Role
from referee.format import snapshot
from referee.games.mystery_sign.settings import RULE_SETS
from tests.bench import Bench, opened

RIGHT = "the right answer"


def lines(random, bench):
    """Mostly what is asked for, so that matches get to their end."""
    while bench.view["status"] != "finished":
        asked = bench.view["asked"] if random.random() < 0.8 else ()
        who, n = random.choice(asked or ["ann", "bob"]), random.randrange(-1, 30)
        yield random.choices(
            *zip(
                (f"{who}: {n}", 40),
                (f"{who}: Answer: {n}", 6),
                (f"{who}: Answer: {RIGHT}", 3),
                (f"{who}: pass", 8),
                (f"{who}: !ready", 3),
                (f"{who}{random.choice(':>')} !{random.choice(['status', 'rules', 'help'])}", 5),
                (f"{who}: 1.5", 1),
                (random.choice(["1", "2.5", "59", "61", "130", "700"]), 15),
                ("host: !pause", 1),
                ("host: !resume", 8),
                ("host: !start", 4),
                ("host: !winner ann", 0.02),
                strict=True,
            )
        )[0]


def play(bench, line):
    return bench.do(line.replace(RIGHT, str(bench.match.game.round(bench.match.state).answer)))


def short_match(rules, seed):
    return opened(rules=rules, seed=seed, chat=seed % 2, rounds=3, clues=4, hints="2,3")


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seed", range(12))
def test_every_state_survives_storage_and_the_journal_replays(rules, seed):
    bench = Bench(short_match(rules, seed))
    for line in lines(Random(seed), bench):
        play(bench, line)
        assert bench.last.kind != "fault"
        assert snapshot.load(bench.record()) == bench.match
    exported = snapshot.parse(snapshot.export(bench.record()).encode())
    assert exported == bench.record()
    assert snapshot.replay(exported) == bench.match
    assert not any(outgoing.post.kind == "fault" for outgoing in bench.draft.posts)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seed", range(12))
def test_no_secret_reaches_a_player_early(rules, seed):
    """The secrets are made unmistakable, and each is looked for in every post."""
    event = short_match(rules, seed)
    rounds = tuple(
        evolve(r, answer=777_000_111 + n, rule=f"<rule {n}>", hints=(f"<{n}a>", f"<{n}b>"))
        for n, r in enumerate(event.setup.game.rounds)
    )
    game = evolve(event.setup.game, rounds=rounds)
    bench = Bench(evolve(event, setup=event.setup.mended(game)))
    for line in lines(Random(seed), bench):
        play(bench, line.replace(RIGHT, "0") if bench.view["phase"] != "buzz" else line)

    current, clues, closed = -1, 0, 0
    for post in (o.post for o in bench.draft.posts if o.post.to is not Role.HOST):
        if post.kind == "round":
            current, clues, closed = current + 1, 0, 0
        clues += post.kind == "clue"
        closed = clues if post.kind in ("closed", "wrong", "pass") else closed
        opens_up = post.kind == "right" or (post.kind == "unsolved" and rules != "garnet")
        text = bench.text(post)
        for n, round_ in enumerate(rounds):
            assert round_.formula not in text
            for secret in (round_.rule, f"{round_.answer:,}", str(round_.answer)):
                assert secret not in text or (n == current and opens_up)
            for hint, due in zip(round_.hints, (2, 3), strict=True):
                assert hint not in text or (n == current and closed >= due)
    assert current >= 0 or bench.view["winner"] == "ann"
