"""Rules tables, General binary and Neumann binary: three ways to list what every cell becomes."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from tca.errors import RuleError
from tca.sim.discrete.engines.lattice.step import NO_STATE, VECTOR, Step, StepWriter
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import (
    BLOCKS,
    CENTRE,
    CORNERS,
    NE,
    NW,
    SE,
    SIDES,
    SW,
    Branches,
    CountedStep,
    E,
    N,
    S,
    Tables,
    W,
    branches_by_count,
    life_cycle,
)
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.parts import STATES, PartedRule, RulePart, within

ROW = 10
RINGS = {
    8: {"N": N, "NE": NE, "E": E, "SE": SE, "S": S, "SW": SW, "W": W, "NW": NW},
    4: {"N": N, "E": E, "S": S, "W": W},
}


@dataclass(frozen=True, kw_only=True)
class RulesTable(PartedRule, CellRule):
    shape: int
    """1 for eight neighbours, and 2 for four."""
    counts_itself: int
    odd_states_count: int
    results: tuple[int, ...]
    """For each state, one for each count from 0 to 9."""
    description = "A Rules table: the next state for each state and each count of neighbours."

    @property
    def spelling(self) -> str:
        used = max(3, *(place + 1 for place, result in enumerate(self.results) if result), ROW * self.states - 9)
        return ",".join(map(str, (self.shape, self.counts_itself, self.odd_states_count, *self.results[:used])))

    @property
    def parts(self) -> list[RulePart]:
        def about(entry: int) -> str:
            return "What state {} becomes with a count of {}.".format(*divmod(entry, ROW))

        return [
            RulePart("shape", "shape", "N", (1, 2), lambda _: "1 for eight neighbours, and 2 for four.", 1, None),
            RulePart("counts_itself", "centre", "M", (0, 1), lambda _: "Whether a cell counts itself.", 1, None),
            RulePart(
                "odd_states_count", "odd", "O", (0, 1), lambda _: "Whether all odd states count, or only 1.", 1, None
            ),
            RulePart("results", "next", "#", range(self.states), about, ROW, 1),
        ]

    @property
    def needs_edges(self) -> bool:
        return self.results[0] > 0

    @cached_property
    def transition(self) -> Branches:
        states = np.arange(self.states)
        table = np.reshape(self.results, (-1, ROW))
        counts = states % 2 == 1 if self.odd_states_count else states == 1
        totals = np.bitwise_count(BLOCKS & (SIDES | CORNERS * (self.shape == 1))) + self.counts_itself * counts[:, None]
        return branches_by_count([CountedStep(counts, counts, np.take_along_axis(table, totals, axis=1))])


@dataclass(frozen=True, kw_only=True)
class GeneralBinary(PartedRule, CellRule):
    survivals: tuple[int, ...]
    births: tuple[int, ...]
    """For each arrangement of live neighbours, clockwise from the north in the lowest bit."""
    description = "General binary: births and survivals for each arrangement of neighbours."

    @property
    def _ring(self) -> dict[str, int]:
        return RINGS[len(self.births).bit_length() - 1]

    @property
    def spelling(self) -> str:
        def runs(bits: tuple[int, ...]) -> str:
            lengths = (("ab"[bit], len(list(run))) for bit, run in groupby(bits))
            return "".join(f"{length}{letter}" if length > 2 else letter * length for letter, length in lengths)

        shape = "NM" if len(self._ring) == 8 else "NN"
        return f"C{self.states if self.states > 2 else 0},{shape},S{runs(self.survivals)},B{runs(self.births)}"

    @property
    def parts(self) -> list[RulePart]:
        def alive(entry: int) -> str:
            return ", ".join(name for bit, name in enumerate(self._ring) if entry >> bit & 1) or "none"

        return [
            STATES,
            RulePart("births", "born", "B", (0, 1), lambda i: f"Whether a cell is born when {alive(i)} live.", 8, 1),
            RulePart(
                "survivals", "survive", "S", (0, 1), lambda i: f"Whether a cell survives when {alive(i)} live.", 8
            ),
        ]

    @property
    def needs_edges(self) -> bool:
        return bool(self.births[0])

    @cached_property
    def transition(self) -> Tables | Branches:
        entries = sum((BLOCKS & weight > 0) << bit for bit, weight in enumerate(self._ring.values()))
        table = np.where(BLOCKS & CENTRE, np.take(self.survivals, entries), np.take(self.births, entries))
        return life_cycle([table > 0], self.states)


@dataclass(frozen=True, kw_only=True)
class NeumannBinary(PartedRule, LatticeRule):
    results: tuple[int, ...]
    """The index has the states of the cell and of its north, east, south and west as its digits."""
    description = "Neumann binary: the next state for each state of a cell and its four neighbours."
    starts_mixed = True

    @property
    def spelling(self) -> str:
        return "".join(map(str, (self.states, *self.results)))

    @property
    def parts(self) -> list[RulePart]:
        def about(entry: int) -> str:
            return "What state {} becomes with N {}, E {}, S {} and W {}.".format(
                *np.base_repr(entry, self.states).zfill(5)
            )

        return [
            RulePart("results", "next", "#", range(self.states), about, self.states**2 if self.states > 2 else 8, 1)
        ]

    @property
    def needs_edges(self) -> bool:
        return self.results[0] > 0

    def new_step(self) -> Step:
        """Past an edge, a cell sees its own state."""
        writer = StepWriter(2, 1)
        sides = [writer.distance(offset) for offset in ((0, -1), (1, 0), (0, 1), (-1, 0))]
        for place in writer.places(VECTOR):
            entries = own = writer.cells.at(place).load(VECTOR)
            for distance in sides:
                side = writer.cells.at(place + distance).load(VECTOR)
                entries = entries * self.states + side.equals(NO_STATE).choose(own, side)
            writer.results.at(place).store(entries)
        table = writer.code.table(bytes(self.results).ljust(256))
        for place in writer.places(8):
            for cell in (writer.results.at(place).at(index) for index in range(8)):
                cell.store(table[cell.load().cast("zext", "i64")])
        return writer.finish(outside=NO_STATE)


def parse(text: str) -> PartedRule:
    return _general(text) if text[0] in "Cc" else _rules_table(text) if "," in text else _neumann(text)


def _rules_table(text: str) -> RulesTable:
    *flags, _ = scanned(
        text,
        ("([12])", "1 for eight neighbours, or 2 for four"),
        (",([01])", "1 to count the cell itself, or 0"),
        (",([01])", "1 to count all odd states, or 0 for only state 1"),
        (r"((?:,\d{1,9}){1,2560}),?\Z", "a list of up to 2,560 results, with commas between them"),
    )
    results = [within(each[0], 0, 255, "a state", each.start()) for each in re.compile(r"\d+").finditer(text, 5)]
    states = max(2, max(results) + 1, -(-len(results) // ROW))
    shape, counts_itself, odd = (int(flag[1]) for flag in flags)
    results += [0] * (ROW * states - len(results))
    return RulesTable(
        states=states, shape=shape, counts_itself=counts_itself, odd_states_count=odd, results=tuple(results)
    )


def _general(text: str) -> GeneralBinary:
    count, shape, *lists = scanned(
        text,
        (r"C(\d{1,9})", "the states, as in C0"),
        (",N([MN])", ",NM for eight neighbours, or ,NN for four"),
        (r",S((?:\d{0,3}[AB])*)", "the survivals, as runs of a for 0 and b for 1"),
        (r",B((?:\d{0,3}[AB])*)\Z", "the births, as runs of a for 0 and b for 1"),
    )

    def bits(found: re.Match[str], length: int) -> tuple[int, ...]:
        runs = [(int(run[:-1] or 1), int(run[-1] == "B")) for run in re.findall(r"\d*[AB]", found[1])]
        if sum(times for times, _ in runs) > length:
            raise RuleError(found.start(1), f"there are only {length} arrangements of these neighbours")
        return (*(bit for times, bit in runs for _ in range(times)), *[0] * length)[:length]

    survivals, births = (bits(found, 256 if shape[1] == "M" else 16) for found in lists)
    return GeneralBinary(states=max(2, within(count[1], 0, 256, "the states", 1)), survivals=survivals, births=births)


def _neumann(text: str) -> NeumannBinary:
    if not re.fullmatch("2[01]{32}|3[012]{243}", text):
        raise RuleError(0, "a Neumann binary rule is 2 and then 32 digits of 0 or 1, or 3 and then 243 of 0 to 2")
    return NeumannBinary(states=int(text[0]), results=tuple(map(int, text[1:])))
