"""MCell's two kinds of rule for one row of cells."""

import re
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tca.errors import RuleError
from tca.sim.geometry.grid import Grid
from tca.sim.line.digital import LINE, DigitalLine, LineTable
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.parts import PartedRule, RulePart, life_cycle_parts, within
from tca.sim.rule import Rule

OLDEST = 7
"""Without decay, a cell's state is its age, up to this."""


@dataclass(frozen=True, kw_only=True)
class LineRule(PartedRule):
    reach: int = 1
    ndim = 1
    look = {"view": "top", "palette": "aurora", "pace": 30}
    world_parameters = LINE

    @property
    def world_type(self) -> type[DigitalLine]:
        return DigitalLine

    def on(self, grid: Grid | None) -> Self:
        if grid:
            raise RuleError(len(self.spelling), "a row takes no grid; its width and its edge are settings")
        return self

    def carries_on(self, other: Rule) -> bool:
        return isinstance(other, LineRule) and other.states == self.states

    @abstractmethod
    def line_table(self, values: object) -> LineTable: ...


@dataclass(frozen=True, kw_only=True)
class BinaryLine(LineRule):
    results: tuple[int, ...]
    description = "1-D binary: a Wolfram number, in hexadecimal, for a range of up to four."

    @property
    def spelling(self) -> str:
        return f"R{self.reach},W{sum(bit << place for place, bit in enumerate(self.results)):X}"

    @property
    def parts(self) -> list[RulePart]:
        def about(entry: int) -> str:
            return f"The cell below {entry:0{2 * self.reach + 1}b}.".replace("0", "·").replace("1", "█")

        return [RulePart("results", "next", "#", (0, 1), about, 8, 1)]

    def line_table(self, values: object) -> LineTable:
        return LineTable.of_digits(np.array(self.results, np.uint8), self.reach, 2)


@dataclass(frozen=True, kw_only=True)
class TotalisticLine(LineRule):
    decay: int
    """The states that a cell goes through, or 0 if it dies at once."""
    counts_itself: int
    survivals: frozenset[int]
    births: frozenset[int]
    description = "1-D totalistic: cells are born and survive by how many are alive within a range."

    @property
    def spelling(self) -> str:
        totals = (
            f",{mark}{total}" for mark, each in (("S", self.survivals), ("B", self.births)) for total in sorted(each)
        )
        return f"R{self.reach},C{self.decay},M{self.counts_itself}{''.join(totals)}"

    @property
    def parts(self) -> list[RulePart]:
        return [
            RulePart("reach", "range", "R", range(1, 11), lambda _: "How far a cell sees on each side.", 1, None),
            RulePart("counts_itself", "centre", "M", (0, 1), lambda _: "Whether a cell counts itself.", 1, None),
            *life_cycle_parts(range(2 * self.reach + self.counts_itself + 1), "the count is", 0),
        ]

    @cached_property
    def _table(self) -> LineTable:
        states, totals = np.indices((self.states, 2 * self.reach + 2))
        is_alive = states == 1 if self.decay else states > 0
        totals -= is_alive * (1 - self.counts_itself)
        is_born, survives = (np.isin(totals, list(each)) for each in (self.births, self.survivals))
        if self.decay:
            results = np.select([states == 0, is_alive & survives], [is_born, 1], (states + 1) % self.states)
        else:
            results = np.where(is_alive, survives * np.minimum(states + 1, OLDEST), is_born)
        counts = is_alive[:, 0].astype(np.uint8)
        return LineTable(results.astype(np.uint8).ravel(), self.reach, counts, 1, totals.shape[1])

    def line_table(self, values: object) -> LineTable:
        return self._table


def parse(text: str) -> LineRule:
    start = (r"R(\d{1,9})", "the range, as in R2")
    if ",W" in text.upper():
        found, number = scanned(text, start, (r",W([0-9A-F]{1,128})\Z", "a hexadecimal number, as in ,W6E"))
        reach = within(found[1], 1, 4, "the range", 1)
        bits = int(number[1], 16)
        if bits >> (entries := 2 ** (2 * reach + 1)):
            raise RuleError(number.start(1), f"at this range the number has at most {entries // 4} digits")
        return BinaryLine(reach=reach, results=tuple(bits >> place & 1 for place in range(entries)))
    found, count, middle, totals = scanned(
        text,
        start,
        (r",C(\d{1,9})", "the states, as in ,C0"),
        (",M([01])", ",M1 to count the cell itself, or ,M0"),
        (r"((?:,[SB]\d{1,9})*),?\Z", "each survival and birth, as in ,S0,S1,B3"),
    )
    decay = within(count[1], 0, 256, "the states", count.start(1)) if int(count[1]) > 2 else 0
    survivals, births = (frozenset(map(int, re.findall(rf"{mark}(\d+)", totals[1]))) for mark in "SB")
    return TotalisticLine(
        reach=within(found[1], 1, 10, "the range", 1),
        states=decay or OLDEST + 1,
        decay=decay,
        counts_itself=int(middle[1]),
        survivals=survivals,
        births=births,
    )
