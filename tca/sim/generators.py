"""Generators: cells that are driven up and down by a sine, as in Rudy Rucker's program Capow.

A recipe holds its generators as text, such as "10,20,0.8,1.0,0.0; 30,20". A world turns that into a table with one row
for each generator, and keeps a clock for each.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array
from tca.sim.parameters import Flag, Integer, Parameters, Real, Settings, Text

MAX_GENERATORS = 40

# The columns of the table. TICK is the time by which the generator's clock advances in one step.
X, Y, AMPLITUDE, FREQUENCY, PHASE, TICK = range(6)
COLUMNS = 6

DEFAULT_TICK = 0.1
"""The tick under a rule that has no time step of its own."""

FIELDS: Parameters = {
    "x": Integer(0, 0, 65_535, help="Its column"),
    "y": Integer(0, 0, 65_535, help="Its row"),
    "amplitude": Real(0.8, 0, 1, help="As a share of the maximum"),
    "frequency": Real(1, 0, 100, log=True, help="Radians per unit of time"),
    "phase": Real(0, -2 * math.pi, 2 * math.pi, help="Radians"),
}
"""The range of each field of a `Generator`. The order must be that of its fields, and of the table's columns."""


class Generator(NamedTuple):
    """One driven cell: its place, and its sine."""

    x: int = 0
    y: int = 0
    amplitude: float = 0.8
    frequency: float = 1.0
    phase: float = 0.0


def read_generators(text: str) -> list[Generator]:
    """Parse a list of generators. Each may leave out its last fields, which then have their defaults."""
    rows = [row.split(",") for row in text.split(";") if row.strip()]
    if len(rows) > MAX_GENERATORS or any(len(row) > len(FIELDS) for row in rows):
        raise TcaError(f"{excerpt(text)} is not up to {MAX_GENERATORS} of x,y,amplitude,frequency,phase with ; between")
    generators = []
    for row in rows:
        values = [field.parse(typed) for field, typed in zip(FIELDS.values(), row, strict=False)]
        generators.append(Generator(*values))
    return generators


def spell_generators(generators: list[Generator]) -> str:
    return "; ".join(",".join(map(str, generator)) for generator in generators)


def moved_generators(text: str, old: tuple[int, int], new: tuple[int, int]) -> str:
    """Move generators from a world of the old size to the same places round the middle of one of the new size."""
    old_width, old_height = old
    width, height = new
    right = (width - old_width) // 2
    down = (height - old_height) // 2
    moved = [
        generator._replace(x=(generator.x + right) % width, y=(generator.y + down) % height)
        for generator in read_generators(text)
    ]
    return spell_generators(moved)


@dataclass(frozen=True)
class GeneratorList(Text):
    """The parameter that holds a world's generators, as text."""

    def parse(self, value: object) -> str:
        return spell_generators(read_generators(super().parse(value)))

    def describe(self) -> str:
        return "x,y,amplitude,frequency,phase; and so on"


GENERATORS: Parameters = {
    "generator": Flag(False, help="Drive the first cell, besides any placed ones. Switching it on clears the cells"),
    "generators": GeneratorList("", when=lambda values: False, help="Driven cells"),
}


def generators_of(values: Settings) -> list[Generator]:
    """Return all of a world's generators: the first cell's, if that is switched on, and then the placed ones."""
    placed = read_generators(values.get("generators", ""))
    if values.get("generator"):
        return [Generator(), *placed]
    return placed


def apply_generator_changes(values: Settings, changes: Settings) -> Settings:
    """Apply changes to the values. Switching on the first cell's generator also clears the cells.

    That is done by choosing the zero start, unless the changes choose a start themselves.
    """
    if changes.get("generator") and not values["generator"]:
        return {**values, "start": "zero", **changes}
    return {**values, **changes}


def generator_table(values: Settings, width: int, height: int) -> Array:
    """Make the table of generators for a world of this size."""
    tick = values.get("dt", DEFAULT_TICK)
    rows = [
        (x % width, y % height, amplitude, frequency, phase, tick)
        for x, y, amplitude, frequency, phase in generators_of(values)
    ]
    return np.array(rows, float).reshape(-1, COLUMNS)


def carry_clocks_over(clocks: Array, before: Settings, after: Settings) -> Array:
    """Return the clocks after a change of settings. A generator that stays put keeps its clock, and a new one has 0."""
    clock_at = {(old.x, old.y): clock for old, clock in zip(generators_of(before), clocks, strict=False)}
    return np.array([clock_at.get((new.x, new.y), 0) for new in generators_of(after)], float)


def advance_generator(table: Array, clocks: Array, i: int) -> float:
    """Advance the clock of generator `i` by one step, and return its sine, from -1 to 1.

    Numba compiles this into the `@kernel` functions that call it, so it must keep to what numba supports.
    """
    clocks[i] += table[i, TICK]
    return math.sin(table[i, FREQUENCY] * clocks[i] + table[i, PHASE])


def generator_values(table: Array, clocks: Array) -> Array:
    """Return each generator's value, as a share of the maximum, for each row of clocks."""
    return np.asarray(table[:, AMPLITUDE] * np.sin(table[:, FREQUENCY] * clocks + table[:, PHASE]))
