"""How a formula fails."""

_LONGEST_QUOTE = 30


class FormulaError(Exception):
    """A formula cannot be read or worked out. The message may quote it, so it is for the host."""


def quote(piece: str) -> str:
    piece = piece.strip().replace("**", "^")
    if len(piece) > _LONGEST_QUOTE:
        piece = piece[:_LONGEST_QUOTE] + "…"
    return f"`{piece}`"
