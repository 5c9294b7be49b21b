"""MCell's two families of rules for one row of cells.

R1,W6E                  1-D binary: a range, and a Wolfram number in hexadecimal
R2,C0,M1,S0,S1,B3       1-D totalistic: a range, the states, whether a cell counts itself, survivals and births
"""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tca.errors import RuleError
from tca.sim.geometry.grid import Grid
from tca.sim.line.digital import LINE, DigitalLine, LineTable
from tca.sim.notations.counts import scan_fields
from tca.sim.notations.mcell.parts import PartedRule, RulePart, life_cycle_parts, parse_in_range
from tca.sim.rule import Rule

MAX_AGE = 7
"""In a totalistic rule without decay, a live cell's state is its age, up to this."""
MAX_BINARY_RANGE = 4
MAX_TOTALISTIC_RANGE = 10
MAX_STATES = 256
RANGE_FIELD = (r"R(\d{1,9})", "the range, as in R2")


@dataclass(frozen=True, kw_only=True)
class LineRule(PartedRule):
    """A rule for one row of cells, which runs as a lookup table."""

    reach: int = 1
    """How many cells a cell sees on each side."""
    ndim = 1
    look = {"view": "top", "palette": "aurora", "pace": 30}
    world_parameters = LINE

    @property
    def world_type(self) -> type[DigitalLine]:
        return DigitalLine

    def with_grid(self, grid: Grid | None) -> Self:
        if grid:
            raise RuleError(len(self.spelling), "a row takes no grid; its width and its edge are settings")
        return self

    def can_change_to(self, other: Rule) -> bool:
        return isinstance(other, LineRule) and other.states == self.states

    @abstractmethod
    def line_table(self, values: object) -> LineTable:
        """Return the table that the world steps by. The spelling says it all, so the recipe's values are not used."""


@dataclass(frozen=True, kw_only=True)
class BinaryLine(LineRule):
    """A 1D rule of two states, with a result for every arrangement of the cells in range."""

    results: tuple[int, ...]
    """The next state for each arrangement, read as a binary number. These are the bits of the Wolfram number."""
    description = "1-D binary: a Wolfram number, in hexadecimal, for a range of up to four."

    @property
    def spelling(self) -> str:
        number = sum(result << arrangement for arrangement, result in enumerate(self.results))
        return f"R{self.reach},W{number:X}"

    @property
    def parts(self) -> list[RulePart]:
        def explain(arrangement: int) -> str:
            cells = f"{arrangement:0{2 * self.reach + 1}b}".replace("0", "·").replace("1", "█")
            return f"The cell below {cells}."

        return [RulePart("results", "next", "#", (0, 1), explain, columns=8, first_mutable=1)]

    def line_table(self, values: object) -> LineTable:
        return LineTable.of_digits(np.array(self.results, np.uint8), self.reach, 2)


@dataclass(frozen=True, kw_only=True)
class TotalisticLine(LineRule):
    """A 1D rule in which cells are born and survive by the count of live cells in range."""

    decay: int
    """The number of states if a dying cell fades through them, or 0 if it dies at once."""
    counts_itself: int
    """1 if a cell is included in its own count, and otherwise 0."""
    survivals: frozenset[int]
    births: frozenset[int]
    description = "1-D totalistic: cells are born and survive by how many are alive within a range."

    @property
    def spelling(self) -> str:
        survivals = "".join(f",S{count}" for count in sorted(self.survivals))
        births = "".join(f",B{count}" for count in sorted(self.births))
        return f"R{self.reach},C{self.decay},M{self.counts_itself}{survivals}{births}"

    @property
    def parts(self) -> list[RulePart]:
        def setting(field: str, heading: str, letter: str, values: Sequence[int], about: str) -> RulePart:
            return RulePart(field, heading, letter, values, lambda _: about, columns=1, first_mutable=None)

        counts = range(2 * self.reach + self.counts_itself + 1)
        return [
            setting("reach", "range", "R", range(1, MAX_TOTALISTIC_RANGE + 1), "How far a cell sees on each side."),
            setting("counts_itself", "centre", "M", (0, 1), "Whether a cell counts itself."),
            *life_cycle_parts(counts, "the count is", first_birth=0),
        ]

    @cached_property
    def _table(self) -> LineTable:
        # The table is indexed [state, total], where the total of live cells in range always includes the cell itself.
        total_count = 2 * self.reach + 2
        states, totals = np.indices((self.states, total_count))
        is_alive = states == 1 if self.decay else states > 0
        counts = totals if self.counts_itself else totals - is_alive
        is_born = np.isin(counts, list(self.births))
        survives = np.isin(counts, list(self.survivals))
        if self.decay:
            faded = (states + 1) % self.states
            results = np.select([states == 0, is_alive & survives], [is_born, 1], faded)
        else:
            aged = np.minimum(states + 1, MAX_AGE)
            results = np.where(is_alive, np.where(survives, aged, 0), is_born)
        weight_of_state = is_alive[:, 0].astype(np.uint8)
        # Digits in base 1 are simply added up, so the index into the flattened table is state * total_count + total.
        return LineTable(results.astype(np.uint8).ravel(), self.reach, weight_of_state, base=1, own_weight=total_count)

    def line_table(self, values: object) -> LineTable:
        return self._table


def parse(text: str) -> LineRule:
    return _parse_binary(text) if ",W" in text.upper() else _parse_totalistic(text)


def _parse_binary(text: str) -> BinaryLine:
    range_field, number_field = scan_fields(
        text, RANGE_FIELD, (r",W([0-9A-F]{1,128})\Z", "a hexadecimal number, as in ,W6E")
    )
    reach = parse_in_range(range_field[1], 1, MAX_BINARY_RANGE, "the range", range_field.start(1))
    number = int(number_field[1], 16)
    arrangement_count = 2 ** (2 * reach + 1)
    if number.bit_length() > arrangement_count:
        raise RuleError(number_field.start(1), f"at this range the number has at most {arrangement_count // 4} digits")
    results = tuple((number >> arrangement) & 1 for arrangement in range(arrangement_count))
    return BinaryLine(reach=reach, results=results)


def _parse_totalistic(text: str) -> TotalisticLine:
    range_field, states_field, middle_field, counts_field = scan_fields(
        text,
        RANGE_FIELD,
        (r",C(\d{1,9})", "the states, as in ,C0"),
        (",M([01])", ",M1 to count the cell itself, or ,M0"),
        (r"((?:,[SB]\d{1,9})*),?\Z", "each survival and birth, as in ,S0,S1,B3"),
    )
    states = parse_in_range(states_field[1], 0, MAX_STATES, "the states", states_field.start(1))
    decay = states if states > 2 else 0
    return TotalisticLine(
        reach=parse_in_range(range_field[1], 1, MAX_TOTALISTIC_RANGE, "the range", range_field.start(1)),
        states=decay or MAX_AGE + 1,
        decay=decay,
        counts_itself=int(middle_field[1]),
        survivals=frozenset(map(int, re.findall(r"S(\d+)", counts_field[1]))),
        births=frozenset(map(int, re.findall(r"B(\d+)", counts_field[1]))),
    )
