"""All that differs between the strengths."""

from attrs import frozen

from referee.api.computer import Strength


@frozen
class Skill:
    solving: tuple[int, int]
    """The least and most seconds from a puzzle's release until it is handed the answer."""
    backlog: int
    """Seconds more for each puzzle after D, as a player falls further and further behind."""
    letters: int
    """The most that it combines, until it has every answer."""
    thinking: tuple[int, int]
    """The least and most seconds that it takes over a move."""
    misjudging: float
    """The most by which it underrates a spot, from 0 to 1."""
    blocks: bool
    """Whether it always sees that the opponent is one line from winning."""


SKILLS = {
    Strength.EASY: Skill((60, 300), 240, 3, (60, 150), 0.9, blocks=False),
    Strength.MEDIUM: Skill((60, 270), 120, 4, (40, 90), 0.4, blocks=True),
    Strength.HARD: Skill((45, 210), 40, 5, (15, 45), 0.0, blocks=True),
}
