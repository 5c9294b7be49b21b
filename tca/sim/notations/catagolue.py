"""Parses Catagolue's names for rules of a longer range, by respelling them for `ranged.py`.

r5b34t45s34t58          range 5, with births from 34 to 45 and survivals from 34 to 58, the cell itself included
r2b000060s000078        range 2, with a bit for each count of neighbours, in hexadecimal
r2b000060s000078z       the same, and a cell with no neighbours survives
g4r5b34t45s34t58        four states, through which a dying cell fades
"""

import re

from tca.errors import RuleError
from tca.sim.notations import ranged
from tca.sim.notations.counts import scan_fields, spell_counts

STATES_AND_RANGE = (r"(?:G(?P<states>\d{1,9}))?R(?P<range>\d{1,9})", "the range, as in r5")


def parse(text: str) -> ranged.RangedRule:
    (start,) = scan_fields(text, STATES_AND_RANGE)
    has_intervals = re.search(r"\dt", text, re.IGNORECASE)
    counts = _respell_intervals(text) if has_intervals else _respell_bits(text, int(start["range"]))
    try:
        return ranged.parse(f"R{start['range']},C{start['states'] or 0},{counts}")
    except RuleError as error:
        raise RuleError(0, error.cause) from None  # The error's offset is in the respelled text.


def _respell_intervals(text: str) -> str:
    _, births, survivals = scan_fields(
        text,
        STATES_AND_RANGE,
        (r"B(?P<low>\d{1,9})T(?P<high>\d{1,9})", "the births, as in b34t45"),
        (r"S(?P<low>\d{1,9})T(?P<high>\d{1,9})\Z", "the survivals, as in s34t58"),
    )
    return f"M1,S{survivals['low']}..{survivals['high']},B{births['low']}..{births['high']},NM"


def _respell_bits(text: str, reach: int) -> str:
    digit_count = reach * (reach + 1)  # There are four times as many neighbours, and four bits to a digit.
    repeats = min(digit_count, len(text))  # `re` refuses a huge number of repeats, and no more could match.
    bits = rf"(?P<bits>[0-9A-F]{{{repeats}}})"
    _, births, survivals = scan_fields(
        text,
        STATES_AND_RANGE,
        (f"B{bits}", f"b and {digit_count} hexadecimal digits, or births as in b34t45"),
        (rf"S{bits}(?P<zero>Z?)\Z", f"s and {digit_count} hexadecimal digits, and perhaps z"),
    )
    birth_counts = _counts_in(births["bits"])
    survival_counts = _counts_in(survivals["bits"])
    if survivals["zero"]:
        survival_counts.add(0)
    return f"S{spell_counts(survival_counts, '-', 2)},B{spell_counts(birth_counts, '-', 2)}"


def _counts_in(hex_digits: str) -> set[int]:
    """Return the counts whose bits are set. The lowest bit stands for a count of 1."""
    bits = f"{int(hex_digits or '0', 16):b}"
    return {count for count, bit in enumerate(reversed(bits), 1) if bit == "1"}
