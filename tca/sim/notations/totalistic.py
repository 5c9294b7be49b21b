"""Wolfram's totalistic codes for one row of cells in k colours, in Golly's spelling: C777K3R1."""

from dataclasses import dataclass

import numpy as np

from tca.errors import RuleError
from tca.sim.line.digital import LineTable
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.lines import LineRule
from tca.sim.notations.mcell.parts import RulePart, within

MOST_COLOURS, FARTHEST = 16, 10


@dataclass(frozen=True, kw_only=True)
class TotalisticCode(LineRule):
    results: tuple[int, ...]
    """For each sum. They are the digits of the code, from the lowest."""
    description = "A totalistic code: the sum of the colours in range picks a cell's next colour."

    @property
    def spelling(self) -> str:
        code = sum(colour * self.states**total for total, colour in enumerate(self.results))
        return f"C{code}K{self.states}R{self.reach}"

    @property
    def parts(self) -> list[RulePart]:
        return [RulePart("results", "next", "#", range(self.states), "The colour when the sum is {}.".format, 9, 1)]

    def line_table(self, values: object) -> LineTable:
        return LineTable(np.array(self.results, np.uint8), self.reach, np.arange(self.states, dtype=np.uint8), 1, 0)


def parse(text: str) -> TotalisticCode:
    code, colours, far = scanned(
        text,
        (r"C(\d{1,400})", "the code, as in C777"),
        (r"K(\d{1,9})", "the colours, as in K3"),
        (r"(?:R(\d{1,9}))?\Z", "the range, as in R1"),
    )
    states = within(colours[1], 2, MOST_COLOURS, "the colours", colours.start(1))
    reach = within(far[1] or "1", 1, FARTHEST, "the range", far.start() + 1)
    sums = (2 * reach + 1) * (states - 1) + 1
    if int(code[1]) >= states**sums:
        raise RuleError(1, f"with these colours and this range, a code is less than {states}^{sums}")
    results = tuple(int(code[1]) // states**total % states for total in range(sums))
    return TotalisticCode(reach=reach, states=states, results=results)
