"""A running row of digital cells, stepped by a lookup table."""

from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from tca.sim.arrays import Array, Random, random_from
from tca.sim.generators import GENERATORS, X, carried, swing, table_of
from tca.sim.geometry.edges import ABSORB, EDGE, EDGES, FREE, WRAP
from tca.sim.geometry.region import Region
from tca.sim.geometry.shapes import letters
from tca.sim.jit.kernels import kernel
from tca.sim.line.rows import history_extent, new_history, rows_in
from tca.sim.parameters import Choice, Parameters, Settings
from tca.sim.protocols import Discrete, Driven, Reversible, Spacetime
from tca.sim.recipe import Recipe
from tca.sim.saved import ArrayWorld, SavedGrid, SavedState

STARTS = ("random", "one", "wave", "ding", "letters", "half-max", "zero", "fourier")


LINE: Parameters = {
    "start": Choice("random", STARTS, restarts=True, help="The pattern it begins with"),
    "edge": EDGE,
    **GENERATORS,
}


class LineTable(NamedTuple):
    """The cells in range are the digits of an index, to which the cell's own state is added so many times."""

    results: Array
    radius: int
    digits: Array
    """One for each state."""
    base: int
    own_weight: int

    @classmethod
    def of_digits(cls, results: Array, radius: int, states: int) -> "LineTable":
        return cls(results, radius, np.arange(states, dtype=np.uint8), states, 0)


class HasLineTable(Protocol):
    def line_table(self, values: Settings) -> LineTable: ...


def table_from(digits: str) -> Array:
    """A table is written as one hexadecimal digit per entry."""
    return np.frombuffer(bytes.fromhex("0" + "0".join(digits)), np.uint8).copy()


def table_digits(table: Array) -> str:
    return table.astype(np.uint8).tobytes().hex()[1::2]


def _start(kind: str, width: int, states: int, rng: Random) -> Array:
    """One row or, where the two levels differ, two."""
    x = np.arange(width)
    match kind:
        case "random" | "fourier":
            return rng.integers(states, size=(2, width))
        case "one":
            return np.asarray(x == width // 2)
        case "ding":
            return np.asarray(x == rng.integers(width))
        case "wave":
            return np.asarray(np.minimum(states - 1, states / 2 * (1 + np.sin(4 * np.pi * x / width)) // 1))
        case "letters":
            return letters((width,)) * (states // 2)
    return np.full(width, states // 2 if kind == "half-max" else 0)


class DigitalLine(ArrayWorld, Discrete, Spacetime, Driven, Reversible):
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.generation = 0
        self.clocks = np.zeros(0)
        self.retune(recipe)
        self._history = new_history(recipe.size, 1, np.uint8)[0]
        self.memory = len(self._history)
        self.levels = np.zeros((2, recipe.size.width), np.uint8)
        """The present row, then the previous one."""
        if isinstance(recipe.origin, SavedGrid):
            self.levels[:] = np.array([recipe.origin.present[0, 0], recipe.origin.previous[0, 0]]) % self.states
        else:
            self.levels[:] = _start(recipe.values["start"], recipe.size.width, self.states, random_from(recipe.seed))
        self._record()
        if isinstance(recipe.origin, SavedState):
            self._restore(recipe.origin.state)

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        self.clocks = carried(self.clocks, self.recipe.values, recipe.values)
        self.recipe, self._generators = recipe, table_of(recipe.values, recipe.size.width, 1)
        self._table = cast(HasLineTable, recipe.rule).line_table(recipe.values)
        self.states, self.reach = len(self._table.digits), self._table.radius

    def _record(self) -> None:
        self._history[self.generation % len(self._history)] = self.levels[0]

    def step(self, steps: int = 1) -> None:
        values = self.recipe.values
        _advance(
            self.levels,
            steps,
            *self._table,
            self.recipe.rule.reversible,
            EDGES.index(values["edge"]),
            self._history,
            self.generation,
            self._generators,
            self.clocks,
            (
                np.zeros(self.levels.shape[1] + 2 * self.reach, np.uint8),
                np.zeros(self.levels.shape[1], np.uint16),
            ),
        )
        self.generation += steps

    def touch(self, x: int, y: int, up: bool) -> None:
        x %= self.levels.shape[1]
        self.levels[0, x] = (int(self.levels[0, x]) + (1 if up else -1)) % self.states
        self._record()

    def draw(self, x: int, y: int, state: int) -> None:
        self.levels[0, x % self.levels.shape[1]] = min(state, self.states - 1)
        self._record()

    def reverse(self) -> None:
        self.levels = self.levels[::-1].copy()
        self._record()

    @property
    def extent(self) -> Region:
        return history_extent(self._history, self.generation)

    def window(self, box: Region, quantity: int = 0) -> Array:
        return rows_in(self._history, self.generation, box)

    def state(self) -> dict[str, Any]:
        return {"generation": self.generation, "levels": self.levels, "history": self._history, "clocks": self.clocks}

    def cells(self) -> Array:
        return np.array(self.levels[0])

    def statistics(self) -> dict[str, Any]:
        live = np.flatnonzero(self.levels[0])
        return {"size": [int(np.ptp(live)) + 1 if len(live) else 0], "population": len(live)}


@kernel
def _advance(
    levels: Array,
    steps: int,
    table: Array,
    radius: int,
    digits: Array,
    base: int,
    own_weight: int,
    reversible: bool,
    edge: int,
    history: Array,
    generation: int,
    generators: Array,
    clocks: Array,
    scratch: tuple[Array, Array],
) -> None:
    width = levels.shape[1]
    states = len(digits)
    padded, index = scratch
    for step in range(steps):
        for x in range(width):
            padded[x + radius] = digits[levels[0, x]]
        for i in range(radius):
            if edge == WRAP:
                padded[i] = padded[radius + (i - radius) % width]
                padded[width + radius + i] = padded[radius + i % width]
            elif edge in (FREE, ABSORB):
                padded[i] = padded[radius] if edge == FREE else 0
                padded[width + radius + i] = padded[radius + width - 1]
        index[:] = 0
        for offset in range(2 * radius + 1):
            for x in range(width):
                index[x] = index[x] * np.uint16(base) + padded[x + offset]
        row = (generation + step + 1) % len(history)
        for x in range(width):
            state = np.int64(table[np.uint32(index[x] + own_weight * levels[0, x])])
            if reversible:
                state = (state - levels[1, x]) & states - 1
            levels[1, x] = levels[0, x]
            levels[0, x] = history[row, x] = state
        for i in range(len(generators)):
            x = int(generators[i, X])
            levels[0, x] = history[row, x] = min(states - 1, int(states * abs(swing(generators, clocks, i))))
