"""Generators: cells that are driven up and down by a sine."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array
from tca.sim.parameters import Flag, Integer, Parameters, Real, Settings, Text

MOST = 40
X, Y, AMPLITUDE, FREQUENCY, PHASE, TICK = range(6)
"""The columns of the table that kernels read."""

FIELDS: Parameters = {
    "x": Integer(0, 0, 65_535, help="Its column"),
    "y": Integer(0, 0, 65_535, help="Its row"),
    "amplitude": Real(0.8, 0, 1, help="As a share of the maximum"),
    "frequency": Real(1, 0, 100, log=True, help="Radians per unit of time"),
    "phase": Real(0, -2 * math.pi, 2 * math.pi, help="Radians"),
}


class Generator(NamedTuple):
    x: int = 0
    y: int = 0
    amplitude: float = 0.8
    frequency: float = 1.0
    phase: float = 0.0


def read_generators(text: str) -> list[Generator]:
    rows = [row.split(",") for row in text.split(";") if row.strip()]
    if len(rows) > MOST or any(len(row) > len(FIELDS) for row in rows):
        raise TcaError(f"{excerpt(text)} is not up to {MOST} of x,y,amplitude,frequency,phase with ; between")
    return [Generator(*(field.parse(part) for field, part in zip(FIELDS.values(), row, strict=False))) for row in rows]


def spell_generators(generators: list[Generator]) -> str:
    return "; ".join(",".join(map(str, generator)) for generator in generators)


def moved_generators(text: str, old: tuple[int, int], new: tuple[int, int]) -> str:
    """From a world of one width and height to the same places round the middle of another."""
    right, down = ((after - before) // 2 for before, after in zip(old, new, strict=True))
    return spell_generators(
        [g._replace(x=(g.x + right) % new[0], y=(g.y + down) % new[1]) for g in read_generators(text)]
    )


@dataclass(frozen=True)
class GeneratorList(Text):
    def parse(self, value: object) -> str:
        return spell_generators(read_generators(super().parse(value)))

    def describe(self) -> str:
        return "x,y,amplitude,frequency,phase; and so on"


GENERATORS: Parameters = {
    "generator": Flag(False, help="Drive the first cell, besides any placed ones. Switching it on clears the cells"),
    "generators": GeneratorList("", when=lambda values: False, help="Driven cells"),
}


def generators_of(values: Settings) -> list[Generator]:
    return ([Generator()] if values.get("generator") else []) + read_generators(values.get("generators", ""))


def settled(values: Settings, changes: Settings) -> Settings:
    """Switching the first cell's generator on applies the zero start, unless another is asked for too."""
    clears = changes.get("generator") and not values["generator"]
    return {**values, **({"start": "zero"} if clears else {}), **changes}


def table_of(values: Settings, width: int, height: int) -> Array:
    rows = [(g.x % width, g.y % height, *g[2:], values.get("dt", 0.1)) for g in generators_of(values)]
    return np.array(rows, float).reshape(-1, 6)


def carried(clocks: Array, before: Settings, after: Settings) -> Array:
    """A generator that stays where it is keeps its clock. A new one starts from 0."""
    running = {generator[:2]: clock for generator, clock in zip(generators_of(before), clocks, strict=False)}
    return np.array([running.get(generator[:2], 0) for generator in generators_of(after)], float)


def swing(table: Array, clocks: Array, i: int) -> float:
    """Advance one generator, and give its sine."""
    clocks[i] += table[i, TICK]
    return math.sin(table[i, FREQUENCY] * clocks[i] + table[i, PHASE])


def swings(table: Array, clocks: Array) -> Array:
    """Each generator's value, as a share of the maximum, for each row of clocks."""
    return np.asarray(table[:, AMPLITUDE] * np.sin(table[:, FREQUENCY] * clocks + table[:, PHASE]))
