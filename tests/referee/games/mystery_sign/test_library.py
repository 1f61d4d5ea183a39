import pytest

from referee.content.formula import evaluate
from referee.errors import RefereeError
from referee.games.mystery_sign.library import operations
from referee.games.mystery_sign.settings import RULE_SETS
from tests.bench import opened

LEVELS = {operation["formula"]: int(operation["level"]) for operation in operations()}


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("seed", range(5))
def test_a_drawn_match_climbs_and_has_spares(rules, seed):
    game = opened(rules=rules, seed=seed).setup.game
    levels = [LEVELS[round_.formula] for round_ in game.rounds[: game.settings.rounds]]
    assert levels == sorted(levels)
    assert set(levels) == {1, 2, 3, 4, 5}
    assert len({round_.formula for round_ in game.rounds}) == game.settings.rounds + 5
    for round_ in game.rounds:
        assert round_.answer == evaluate(round_.formula, round_.x, round_.y)
        assert game.settings.is_legal_guess(round_.answer)
        assert len(round_.examples) == game.settings.opening


def test_the_seed_decides_the_match():
    setups = [opened(seed=seed).setup for seed in (1, 1, 2, None, None)]
    assert setups[0].game == setups[1].game
    assert len({setup.game for setup in setups}) == 4
    assert setups[0].digest != setups[1].digest


def test_more_rounds_than_operations():
    with pytest.raises(RefereeError, match="Play fewer rounds"):
        opened(rounds=500)
