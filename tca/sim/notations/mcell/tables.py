"""Rules tables, General binary and Neumann binary: MCell's three ways to list what every cell becomes."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from tca.errors import RuleError
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.lattice_steps import SideTableStep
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
    build_counting_trees,
    compile_life_tables,
)
from tca.sim.notations.counts import scan_fields
from tca.sim.notations.mcell.parts import STATES_PART, PartedRule, RulePart, parse_in_range

MAX_STATES = 256
COUNTS_PER_STATE = 10
"""A Rules table has a result for each count from 0 to 9, since a cell may count itself."""
MIN_SPELLED_RESULTS = 3
EIGHT_NEIGHBOURS = 1
"""The `shape` of a Rules table that counts the corners as well as the sides."""
MOORE_NEIGHBOURS = {"N": N, "NE": NE, "E": E, "SE": SE, "S": S, "SW": SW, "W": W, "NW": NW}
"""The eight neighbours, in the order of their bits in an arrangement, each with its bit in a 3x3 block."""
VON_NEUMANN_NEIGHBOURS = {"N": N, "E": E, "S": S, "W": W}
RUN_LETTERS = "ab"
"""The letters for 0 and 1 in the runs of a General binary rule."""


@dataclass(frozen=True, kw_only=True)
class RulesTable(PartedRule, CellRule):
    """A rule that lists the next state for each state and each count of neighbours, as in `1,0,0,0,0,0,1,…`."""

    shape: int
    """1 for eight neighbours, and 2 for four."""
    counts_itself: int
    """1 if a cell is among its own neighbours, and otherwise 0."""
    odd_states_count: int
    """1 if all odd states are counted, and 0 if only state 1 is."""
    results: tuple[int, ...]
    """The next states, with a row of `COUNTS_PER_STATE` for each state."""

    description = "A Rules table: the next state for each state and each count of neighbours."

    @property
    def spelling(self) -> str:
        """The canonical form. It leaves out trailing zeros, but always reaches the row of the last state."""
        last_nonzero = max((index for index, result in enumerate(self.results) if result), default=0)
        first_of_last_row = COUNTS_PER_STATE * (self.states - 1)
        length = max(MIN_SPELLED_RESULTS, last_nonzero + 1, first_of_last_row + 1)
        return ",".join(map(str, (self.shape, self.counts_itself, self.odd_states_count, *self.results[:length])))

    @property
    def parts(self) -> list[RulePart]:
        def option(field: str, heading: str, letter: str, values: tuple[int, int], explanation: str) -> RulePart:
            return RulePart(field, heading, letter, values, lambda _: explanation, columns=1, first_mutable=None)

        def explain(index: int) -> str:
            state, count = divmod(index, COUNTS_PER_STATE)
            return f"What state {state} becomes with a count of {count}."

        return [
            option("shape", "shape", "N", (1, 2), "1 for eight neighbours, and 2 for four."),
            option("counts_itself", "centre", "M", (0, 1), "Whether a cell counts itself."),
            option("odd_states_count", "odd", "O", (0, 1), "Whether all odd states count, or only 1."),
            RulePart("results", "next", "#", range(self.states), explain, columns=COUNTS_PER_STATE, first_mutable=1),
        ]

    @property
    def needs_edges(self) -> bool:
        return self.results[0] > 0

    @cached_property
    def transition(self) -> Branches:
        states = np.arange(self.states)
        is_counted = (states % 2 == 1) if self.odd_states_count else (states == 1)
        neighbours = (SIDES | CORNERS) if self.shape == EIGHT_NEIGHBOURS else SIDES
        # Both of these are indexed [the cell's state, its block]. A block is a 3x3 neighbourhood as a number, here with
        # a bit set for each neighbour whose state is counted.
        counts = np.bitwise_count(BLOCKS & neighbours) + self.counts_itself * is_counted[:, None]
        next_states = np.take_along_axis(np.reshape(self.results, (-1, COUNTS_PER_STATE)), counts, axis=1)
        return build_counting_trees([CountedStep(is_counted, is_counted, next_states)])


@dataclass(frozen=True, kw_only=True)
class GeneralBinary(PartedRule, CellRule):
    """A rule that lists births and survivals for every arrangement of live neighbours, as in `C0,NN,S3babb…,B7ab…`.

    An arrangement has a bit for each of four or eight neighbours, clockwise from the north in the lowest bit.
    """

    survivals: tuple[int, ...]
    """1 for each arrangement in which a live cell survives, and 0 for the rest."""
    births: tuple[int, ...]
    """1 for each arrangement in which a cell is born, and 0 for the rest."""

    description = "General binary: births and survivals for each arrangement of neighbours."

    @property
    def _has_corners(self) -> bool:
        arrangements_with_corners: int = 2 ** len(MOORE_NEIGHBOURS)
        return len(self.births) == arrangements_with_corners

    @property
    def _neighbours(self) -> dict[str, int]:
        return MOORE_NEIGHBOURS if self._has_corners else VON_NEUMANN_NEIGHBOURS

    @property
    def spelling(self) -> str:
        states = self.states if self.states > 2 else 0
        shape = "NM" if self._has_corners else "NN"
        return f"C{states},{shape},S{_spell_runs(self.survivals)},B{_spell_runs(self.births)}"

    @property
    def parts(self) -> list[RulePart]:
        def live_neighbours(arrangement: int) -> str:
            return ", ".join(name for bit, name in enumerate(self._neighbours) if (arrangement >> bit) & 1) or "none"

        def explain_birth(arrangement: int) -> str:
            return f"Whether a cell is born when {live_neighbours(arrangement)} live."

        def explain_survival(arrangement: int) -> str:
            return f"Whether a cell survives when {live_neighbours(arrangement)} live."

        return [
            STATES_PART,
            RulePart("births", "born", "B", (0, 1), explain_birth, columns=8, first_mutable=1),
            RulePart("survivals", "survive", "S", (0, 1), explain_survival, columns=8),
        ]

    @property
    def needs_edges(self) -> bool:
        return bool(self.births[0])

    @cached_property
    def transition(self) -> Tables | Branches:
        arrangements = np.zeros_like(BLOCKS)
        for bit, neighbour in enumerate(self._neighbours.values()):
            arrangements |= ((BLOCKS & neighbour) > 0) << bit
        lives = np.where(BLOCKS & CENTRE, np.take(self.survivals, arrangements), np.take(self.births, arrangements))
        return compile_life_tables([lives > 0], self.states)


@dataclass(frozen=True, kw_only=True)
class NeumannBinary(PartedRule, LatticeRule):
    """A rule of two or three states that lists the next state for every case of a cell and its four neighbours."""

    results: tuple[int, ...]
    """The next states. The digits of an index are the states of the cell and of its north, east, south and west."""

    description = "Neumann binary: the next state for each state of a cell and its four neighbours."
    starts_mixed = True

    @property
    def spelling(self) -> str:
        return "".join(map(str, (self.states, *self.results)))

    @property
    def parts(self) -> list[RulePart]:
        def explain(index: int) -> str:
            state, north, east, south, west = list(np.base_repr(index, self.states).zfill(5))
            return f"What state {state} becomes with N {north}, E {east}, S {south} and W {west}."

        columns = self.states**2 if self.states > 2 else 8
        return [RulePart("results", "next", "#", range(self.states), explain, columns=columns, first_mutable=1)]

    @property
    def needs_edges(self) -> bool:
        return self.results[0] > 0

    def describe_step(self) -> SideTableStep:
        return SideTableStep(states=self.states, results=self.results)


def parse(text: str) -> PartedRule:
    if text[0] in "Cc":
        return _parse_general_binary(text)
    if "," in text:
        return _parse_rules_table(text)
    return _parse_neumann_binary(text)


def _parse_rules_table(text: str) -> RulesTable:
    shape, counts_itself, odd_states_count, listed = scan_fields(
        text,
        ("([12])", "1 for eight neighbours, or 2 for four"),
        (",([01])", "1 to count the cell itself, or 0"),
        (",([01])", "1 to count all odd states, or 0 for only state 1"),
        (r"((?:,\d{1,9}){1,2560}),?\Z", "a list of up to 2,560 results, with commas between them"),
    )
    numbers = re.compile(r"\d+").finditer(text, listed.start())
    results = [parse_in_range(number[0], 0, MAX_STATES - 1, "a state", number.start()) for number in numbers]
    rows = math.ceil(len(results) / COUNTS_PER_STATE)
    states = max(2, max(results) + 1, rows)
    return RulesTable(
        states=states,
        shape=int(shape[1]),
        counts_itself=int(counts_itself[1]),
        odd_states_count=int(odd_states_count[1]),
        results=_padded_with_zeros(results, COUNTS_PER_STATE * states),
    )


def _parse_general_binary(text: str) -> GeneralBinary:
    states, shape, survival_runs, birth_runs = scan_fields(
        text,
        (r"C(\d{1,9})", "the states, as in C0"),
        (",N([MN])", ",NM for eight neighbours, or ,NN for four"),
        (r",S((?:\d{0,3}[AB])*)", "the survivals, as runs of a for 0 and b for 1"),
        (r",B((?:\d{0,3}[AB])*)\Z", "the births, as runs of a for 0 and b for 1"),
    )
    arrangement_count = 2 ** len(MOORE_NEIGHBOURS if shape[1] == "M" else VON_NEUMANN_NEIGHBOURS)
    survivals = _parse_runs(survival_runs, arrangement_count)
    births = _parse_runs(birth_runs, arrangement_count)
    state_count = parse_in_range(states[1], 0, MAX_STATES, "the states", states.start(1))
    return GeneralBinary(states=max(2, state_count), survivals=survivals, births=births)


def _parse_neumann_binary(text: str) -> NeumannBinary:
    if not re.fullmatch("2[01]{32}|3[012]{243}", text):
        raise RuleError(0, "a Neumann binary rule is 2 and then 32 digits of 0 or 1, or 3 and then 243 of 0 to 2")
    return NeumannBinary(states=int(text[0]), results=tuple(map(int, text[1:])))


def _spell_runs(bits: tuple[int, ...]) -> str:
    """Spell some bits in runs, so that 0, 0, 0, 1, 1 becomes `3abb`."""
    text = ""
    for bit, run in groupby(bits):
        length = len(list(run))
        letter = RUN_LETTERS[bit]
        text += f"{length}{letter}" if length > 2 else letter * length
    return text


def _parse_runs(runs: re.Match[str], length: int) -> tuple[int, ...]:
    """Read so many bits from runs such as `3ABB`. Any that are left out at the end are 0."""
    bits: list[int] = []
    for repeats, letter in re.findall(r"(\d*)([AB])", runs[1]):
        bits += [RUN_LETTERS.index(letter.lower())] * int(repeats or 1)
        if len(bits) > length:
            raise RuleError(runs.start(1), f"there are only {length} arrangements of these neighbours")
    return _padded_with_zeros(bits, length)


def _padded_with_zeros(numbers: list[int], length: int) -> tuple[int, ...]:
    return tuple(numbers) + (0,) * (length - len(numbers))
