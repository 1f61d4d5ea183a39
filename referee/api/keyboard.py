"""Undoes what keyboards and chat clients do to a message, and nothing that could change a value."""

import unicodedata

# Not NFKC, which would turn 4² into 42. Nor the long dash, which phones make of two minus signs.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    map(ord, "−–‐‑"), ord("-")
)


def tidy(text: str) -> str:
    """Full-width forms and dashes become ASCII, invisible marks go, and spaces are single."""
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf").translate(_PLAIN)
    return " ".join(text.split())


def unwrap(text: str) -> str:
    """Take off bold, italics and code marks, and a closing full stop or exclamation mark."""
    return text.lstrip("*_` ").rstrip("*_` .!")
