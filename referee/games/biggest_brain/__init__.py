"""The Biggest Brain: a race across a Bridg-It board, paid for with the answers to puzzles."""

from referee.games.biggest_brain.game import BiggestBrain

__all__ = ["BiggestBrain"]
