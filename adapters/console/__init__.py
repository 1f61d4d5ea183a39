"""A match on standard input and output: for people in a terminal, and for scripts."""
