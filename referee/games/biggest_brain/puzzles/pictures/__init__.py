"""Picture puzzles on squared paper.

Each family plants an answer, and then draws again or adds clues until no other answer fits.
"""

from referee.games.biggest_brain.puzzles.pictures import beams, cube, glass, halves, symmetry, walks

FAMILIES = (glass.panes, beams.mirrors, halves.twins, cube.prints, symmetry.strays, walks.patrol)
