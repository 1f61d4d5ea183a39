"""A match: a game, its people, its clock and the commands that steer it. All of it is pure."""
