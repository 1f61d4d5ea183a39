"""All that a game may import: its interface, posts, settings and the computer's seat."""
