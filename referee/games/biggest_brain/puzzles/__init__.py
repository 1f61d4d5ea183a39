"""The bundled puzzles. A family is a function that draws one `Puzzle` from a `Random`."""
