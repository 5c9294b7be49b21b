"""Wolfram's totalistic codes for one row of cells, in Golly's spelling.

    C777K3R1        code 777, with 3 colours and a range of 1

A cell adds up the colours within its range, its own included. Written in base 3, the code has a digit for each such
sum, from the lowest, and that digit is the cell's next colour.
"""

from dataclasses import dataclass

import numpy as np

from tca.errors import RuleError
from tca.sim.line.digital import LineTable
from tca.sim.notations.counts import scan_fields
from tca.sim.notations.mcell.lines import LineRule
from tca.sim.notations.mcell.parts import RulePart, parse_in_range

MAX_COLOURS = 16
MAX_RANGE = 10


@dataclass(frozen=True, kw_only=True)
class TotalisticCode(LineRule):
    """A 1D rule in which the sum of the colours in range picks a cell's next colour."""

    results: tuple[int, ...]
    """The next colour for each sum. These are the digits of the code, from the lowest."""
    description = "A totalistic code: the sum of the colours in range picks a cell's next colour."

    @property
    def spelling(self) -> str:
        code = sum(colour * self.states**total for total, colour in enumerate(self.results))
        return f"C{code}K{self.states}R{self.reach}"

    @property
    def parts(self) -> list[RulePart]:
        explain = "The colour when the sum is {}.".format
        return [RulePart("results", "next", "#", range(self.states), explain, first_mutable=1)]

    def line_table(self, values: object) -> LineTable:
        colours = np.arange(self.states, dtype=np.uint8)
        # Digits in base 1 are simply added up.
        return LineTable(np.array(self.results, np.uint8), self.reach, colours, base=1, own_weight=0)


def parse(text: str) -> TotalisticCode:
    code_field, colours_field, range_field = scan_fields(
        text,
        (r"C(\d{1,400})", "the code, as in C777"),
        (r"K(\d{1,9})", "the colours, as in K3"),
        (r"(?:R(\d{1,9}))?\Z", "the range, as in R1"),
    )
    states = parse_in_range(colours_field[1], 2, MAX_COLOURS, "the colours", colours_field.start(1))
    reach = parse_in_range(range_field[1] or "1", 1, MAX_RANGE, "the range", range_field.start() + 1)
    code = int(code_field[1])
    sum_count = (2 * reach + 1) * (states - 1) + 1
    if code >= states**sum_count:
        raise RuleError(1, f"with these colours and this range, a code is less than {states}^{sum_count}")
    results = tuple(code // states**total % states for total in range(sum_count))
    return TotalisticCode(reach=reach, states=states, results=results)
