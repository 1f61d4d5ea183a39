from random import Random

import pytest
from attrs import evolve

from referee.api.posts import Bold, Role, Seat
from referee.format import snapshot
from referee.games.biggest_brain.settings import LETTERS
from tests.bench import Bench, brain

SECRET = "PQRST"


def script(random):
    """Right moves use A to O. Moves with the SECRET letters never match, whatever those are."""
    answers = brain().setup.game.answers
    sums = {answers[a] + answers[b]: f"{a}+{b}" for a in "ABCDEHIKLMNO" for b in "ABCDEF" if a != b}
    for n in range(150):
        who, spot = random.choice(["ann", "bob"]), random.choice([*range(1, 43), 492])
        secret = f"{random.choice(SECRET)}{random.choice('+-x/')}{random.choice('ABCEZ')}"
        item = random.choice([f"vary {spot}", "veto", "view Q", "copy vary", "delete veto"])
        yield (
            "host: !start"
            if n == 8
            else random.choice(
                [
                    *[f"{who}: {spot} {sums.get(spot, 'A+B')}", "60"] * 3,
                    f"{who}: {spot} {secret}",
                    f"{who}: {item}",
                    f"{who}{random.choice(':>')} !{random.choice(['status', 'recap', 'rules'])}",
                    "17.5",
                ]
            )
        )


@pytest.mark.parametrize("seed", range(6))
def test_every_state_survives_storage_and_the_journal_replays(seed):
    bench = Bench(brain(rules="final"))
    for line in script(Random(seed)):
        bench.do(line)
        assert snapshot.load(bench.record()) == bench.match
    assert snapshot.replay(snapshot.parse(snapshot.export(bench.record()).encode())) == bench.match
    assert bench.view["claimed"]
    assert not any(outgoing.post.kind == "fault" for outgoing in bench.draft.posts)


def posts_when(base, seed):
    event = brain(rules="final")
    puzzles = tuple(
        evolve(puzzle, answer=base + n) if LETTERS[n] in SECRET else puzzle
        for n, puzzle in enumerate(event.setup.game.puzzles)
    )
    setup = event.setup.mended(evolve(event.setup.game, puzzles=puzzles))
    bench = Bench(evolve(event, setup=setup))
    for line in script(Random(seed)):
        bench.do(line)
    return [o.post for o in bench.draft.posts if o.post.kind not in ("fingerprint", "head")]


@pytest.mark.parametrize("seed", range(6))
def test_other_answers_change_nothing_but_the_values_that_the_rules_grant(seed):
    pairs = list(zip(posts_when(10_007, seed), posts_when(-77_777, seed), strict=True))
    different = [(one, other) for one, other in pairs if one != other]
    assert different
    for one, other in different:
        assert (one.kind, one.to, one.parts[:-1]) == ("value", other.to, other.parts[:-1])
        assert isinstance(one.parts[-1], Bold)
        assert one.to is Seat(one.parts[1]).other


@pytest.mark.parametrize("seed", range(3))
def test_a_puzzle_is_seen_early_only_through_view(seed):
    bench = Bench(brain(rules="final"))
    texts = {p.text: letter for letter, p in zip(LETTERS, bench.match.game.puzzles, strict=True)}
    for line in script(Random(seed)):
        before = len(bench.draft.posts)
        bench.do(line)
        for post in (outgoing.post for outgoing in bench.draft.posts[before:]):
            for letter in filter(None, map(texts.get, post.parts)):
                viewed = not isinstance(post.to, Role) and post.to is Seat.SECOND and letter == "Q"
                assert viewed or letter in bench.view["released"]
