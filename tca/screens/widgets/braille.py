"""Braille characters, used as small grids of dots."""

DOTS_ACROSS = 2
DOTS_DOWN = 4
FIRST_CODE_POINT = 0x2800
"""The braille character that has no dots. Each dot adds one bit to this."""


def braille_character(dot_bits: int) -> str:
    """Return the character that has these dots, or a plain space if there are none."""
    return chr(FIRST_CODE_POINT + dot_bits) if dot_bits else " "
