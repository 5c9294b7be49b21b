"""The world of discrete cells in one row, which is stepped by a lookup table.

Rudy Rucker's program Capow calls such cells digital. A *level* is the row at one time, the present or the one before.
A *generator* is a cell that is driven by a sine.
"""

from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from tca.sim.arrays import Array, Random, random_from
from tca.sim.generators import GENERATORS, X, advance_generator, carry_clocks_over, generator_table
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
"""The settings of a row's world."""

# The rows of `DigitalLine.levels`.
PRESENT = 0
PREVIOUS = 1


class LineTable(NamedTuple):
    """A rule for a row, as a table of each cell's next state.

    The cells within `radius` are read from left to right as the digits of a number in `base`. The cell's own state,
    times `own_weight`, is added, and the sum is the index into `results`. With a base of 1 the digits are simply
    added up, which makes the rule totalistic.
    """

    results: Array
    radius: int
    digits: Array
    """The digit that each state counts as."""
    base: int
    own_weight: int

    @classmethod
    def of_digits(cls, results: Array, radius: int, states: int) -> "LineTable":
        """Make a table with an entry for every arrangement of states, as Wolfram numbers them."""
        return cls(results, radius, digits=np.arange(states, dtype=np.uint8), base=states, own_weight=0)


class HasLineTable(Protocol):
    """A rule that a `DigitalLine` can run."""

    def line_table(self, values: Settings) -> LineTable: ...


def table_from(digits: str) -> Array:
    """Read a table that is written with one hexadecimal digit for each entry."""
    two_digits_each = "0" + "0".join(digits)
    return np.frombuffer(bytes.fromhex(two_digits_each), np.uint8).copy()


def table_digits(table: Array) -> str:
    """Write a table with one hexadecimal digit for each entry."""
    two_digits_each = table.astype(np.uint8).tobytes().hex()
    return two_digits_each[1::2]


def _first_cells(start: str, width: int, states: int, rng: Random) -> Array:
    """Make the cells of a start: one row, or two if the present and the previous row differ.

    "one" is a live cell in the middle, and "ding" is one at a random place. "fourier" is the same as "random" here.
    """
    x = np.arange(width)
    match start:
        case "random" | "fourier":
            return rng.integers(states, size=(2, width))
        case "one":
            return np.asarray(x == width // 2)
        case "ding":
            return np.asarray(x == rng.integers(width))
        case "wave":
            two_sine_waves = states / 2 * (1 + np.sin(4 * np.pi * x / width))
            return np.asarray(np.minimum(states - 1, np.floor(two_sine_waves)))
        case "letters":
            return letters((width,)) * (states // 2)
        case "half-max":
            return np.full(width, states // 2)
    return np.full(width, 0)


class DigitalLine(ArrayWorld, Discrete, Spacetime, Driven, Reversible):
    """A row of discrete cells, with a history of its recent generations."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.generation = 0
        self.clocks = np.zeros(0)
        self.retune(recipe)
        (self._history,) = new_history(recipe.size, quantities=1, dtype=np.uint8)
        self.memory = len(self._history)
        self.levels = np.zeros((2, recipe.size.width), np.uint8)
        """The present row, and then the previous one, which reversible rules use."""

        origin = recipe.origin
        if isinstance(origin, SavedGrid):
            self.levels[:] = np.array([origin.present[0, 0], origin.previous[0, 0]]) % self.states
        else:
            rng = random_from(recipe.seed)
            self.levels[:] = _first_cells(recipe.values["start"], recipe.size.width, self.states, rng)
        self._record_present_row()
        if isinstance(origin, SavedState):
            self._restore(origin.state)

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        self.clocks = carry_clocks_over(self.clocks, self.recipe.values, recipe.values)
        self.recipe = recipe
        self._generators = generator_table(recipe.values, recipe.size.width, 1)
        self._table = cast(HasLineTable, recipe.rule).line_table(recipe.values)
        self.states = len(self._table.digits)
        self.reach = self._table.radius

    @property
    def _width(self) -> int:
        return int(self.levels.shape[1])

    def _record_present_row(self) -> None:
        self._history[self.generation % len(self._history)] = self.levels[PRESENT]

    def step(self, steps: int = 1) -> None:
        padded_digits = np.zeros(self._width + 2 * self.reach, np.uint8)
        indices = np.zeros(self._width, np.uint16)
        _advance(
            self.levels,
            steps,
            *self._table,
            self.recipe.rule.reversible,
            EDGES.index(self.recipe.values["edge"]),
            self._history,
            self.generation,
            self._generators,
            self.clocks,
            (padded_digits, indices),
        )
        self.generation += steps

    def touch(self, x: int, y: int, up: bool) -> None:
        x %= self._width
        change = 1 if up else -1
        self.levels[PRESENT, x] = (int(self.levels[PRESENT, x]) + change) % self.states
        self._record_present_row()

    def draw(self, x: int, y: int, state: int) -> None:
        self.levels[PRESENT, x % self._width] = min(state, self.states - 1)
        self._record_present_row()

    def reverse(self) -> None:
        self.levels = self.levels[::-1].copy()
        self._record_present_row()

    @property
    def extent(self) -> Region:
        return history_extent(self._history, self.generation)

    def window(self, box: Region, quantity: int = 0) -> Array:
        return rows_in(self._history, self.generation, box)

    def state(self) -> dict[str, Any]:
        return {"generation": self.generation, "levels": self.levels, "history": self._history, "clocks": self.clocks}

    def cells(self) -> Array:
        return np.array(self.levels[PRESENT])

    def statistics(self) -> dict[str, Any]:
        live = np.flatnonzero(self.levels[PRESENT])
        span = int(live[-1] - live[0]) + 1 if len(live) else 0
        return {"size": [span], "population": len(live)}


def _fill_margins(padded: Array, radius: int, edge: int) -> None:
    """Fill the `radius` places at each end of a row of digits with what lies past the edge.

    Zero and fixed edges leave both margins at 0. An absorbing edge is zero on the left, and free on the right.
    Numba compiles this along with `_advance`, so it must keep to what numba supports, and make no arrays.
    """
    width = len(padded) - 2 * radius
    for i in range(radius):
        if edge == WRAP:
            padded[i] = padded[radius + (i - radius) % width]
            padded[width + radius + i] = padded[radius + i % width]
        elif edge in (FREE, ABSORB):
            padded[i] = padded[radius] if edge == FREE else 0
            padded[width + radius + i] = padded[radius + width - 1]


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
    """Take some steps, and write each new row into the history.

    The five arguments after `steps` are the fields of a `LineTable`, and must stay in their order. A kernel may not
    make arrays, so `scratch` brings two: one for the row's digits with their margins, and one for each cell's index.
    """
    width = levels.shape[1]
    states = len(digits)
    padded, indices = scratch
    for step in range(steps):
        for x in range(width):
            padded[x + radius] = digits[levels[PRESENT, x]]
        _fill_margins(padded, radius, edge)

        # One digit at a time for the whole row, since the compiler can then work on many cells at once.
        indices[:] = 0
        for offset in range(2 * radius + 1):
            for x in range(width):
                indices[x] = indices[x] * np.uint16(base) + padded[x + offset]

        row = (generation + step + 1) % len(history)
        for x in range(width):
            state = np.int64(table[np.uint32(indices[x] + own_weight * levels[PRESENT, x])])
            if reversible:
                # Fredkin's construction: subtract the previous state, modulo the number of states. That is a power of
                # two, so a mask gives the remainder.
                state = (state - levels[PREVIOUS, x]) & (states - 1)
            levels[PREVIOUS, x] = levels[PRESENT, x]
            levels[PRESENT, x] = state
            history[row, x] = state

        for i in range(len(generators)):
            x = int(generators[i, X])
            driven_state = min(states - 1, int(states * abs(advance_generator(generators, clocks, i))))
            levels[PRESENT, x] = driven_state
            history[row, x] = driven_state
