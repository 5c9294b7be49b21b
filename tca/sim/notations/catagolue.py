"""Catagolue's names for rules of a longer range: r5b34t45s34t58, or with a bit for each count, r2b000060s000078."""

import re

from tca.errors import RuleError
from tca.sim.notations import ranged
from tca.sim.notations.counts import scanned, spell_counts


def parse(text: str) -> ranged.RangedRule:
    start = (r"(?:G(\d{1,9}))?R(\d{1,9})", "the range, as in r5")
    if re.search(r"(?i)\dt", text):
        first, births, survivals = scanned(
            text,
            start,
            (r"B(\d{1,9})T(\d{1,9})", "the births, as in b34t45"),
            (r"S(\d{1,9})T(\d{1,9})\Z", "the survivals, as in s34t58"),
        )
        counts = f"M1,S{survivals[1]}..{survivals[2]},B{births[1]}..{births[2]},NM"
    else:
        first = scanned(text, start)[0]
        digits = int(first[2]) * (int(first[2]) + 1)
        bits = rf"([0-9A-F]{{{min(digits, len(text))}}})"
        _, births, survivals = scanned(
            text,
            start,
            (f"B{bits}", f"b and {digits} hexadecimal digits, or births as in b34t45"),
            (rf"S{bits}(Z?)\Z", f"s and {digits} hexadecimal digits, and perhaps z"),
        )
        alone = {0} if survivals[2] else set()
        counts = f"S{spell_counts(_counts(survivals[1]) | alone, '-', 2)},B{spell_counts(_counts(births[1]), '-', 2)}"
    try:
        return ranged.parse(f"R{first[2]},C{first[1] or 0},{counts}")
    except RuleError as error:
        raise RuleError(0, error.cause) from None


def _counts(digits: str) -> set[int]:
    """The lowest bit stands for a count of 1."""
    bits = f"{int(digits or '0', 16):b}"
    return {count for count, bit in enumerate(reversed(bits), 1) if bit == "1"}
