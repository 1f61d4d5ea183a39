"""Mystery Sign: two players race to work out a secret operation on two whole numbers."""

from referee.games.mystery_sign.game import MysterySign

__all__ = ["MysterySign"]
