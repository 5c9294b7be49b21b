"""Plain descriptions of the kinds of step that the lattice engine can take.

A notation describes its rule with one of these, and knows nothing of machine code. The engine compiles the
description, in `engines/lattice/compiler.py`. An array of weights is indexed like the cells, with x last, and has the
cell itself in its middle.
"""

from dataclasses import dataclass
from typing import TypeAlias

from tca.sim.arrays import Array

WALL = 2
"""The state that stops a block of a `BlockStep` from changing. Every cell past an edge has it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightedCountStep:
    """A step in which a cell lives or dies by a weighted count of its neighbours.

    State 1 is alive. A live cell that does not survive fades through any further states, and then becomes 0.
    """

    weights: Array
    """The weight of each place, in a square or cube with odd sides."""
    turns: tuple[Array, ...]
    """A table that says whether a cell is alive next, or two tables for even and odd generations.

    Each is indexed [0 for a dead cell or 1 for a live one, the count minus `first_count`].
    """
    states: int
    state_weights: tuple[int, ...] = ()
    """A factor for each state, by which a neighbour's weight is multiplied. Without these, only state 1 counts."""
    first_count: int = 0
    is_triangular: bool = False
    """Whether the cells are triangles, so that every other one has the weights upside down."""


@dataclass(frozen=True, eq=False, kw_only=True)
class CyclicStep:
    """A step in which a cell moves on to the next state, in a circle, if enough of its neighbours have that state."""

    neighbours: Array
    """A square with odd sides, which is not 0 at the places of the neighbours."""
    states: int
    threshold: int
    """The fewest neighbours that are enough."""
    is_excitable: bool
    """Whether every state but 0 moves on, whatever its neighbours are."""


@dataclass(frozen=True, kw_only=True)
class BlockStep:
    """A step that replaces each 2x2 block of cells. The blocks lie one cell further along at each generation."""

    turns: tuple[tuple[int, ...], ...]
    """A table of what each of the 16 blocks becomes, or two tables for even and odd generations.

    In a block's number the top left cell is worth 1, top right 2, bottom left 4 and bottom right 8.
    """
    phase: int
    """1 if the blocks of even generations begin one cell in, and otherwise 0."""


@dataclass(frozen=True, kw_only=True)
class SideTableStep:
    """A step that looks up a cell and its four side neighbours in a table. Past an edge, a cell sees its own state."""

    states: int
    results: tuple[int, ...]
    """The next state for each of at most 256 cases.

    The digits of an index, in base `states`, are the states of the cell and of its north, east, south and west.
    """


StepDescription: TypeAlias = WeightedCountStep | CyclicStep | BlockStep | SideTableStep


def count_extremes(weights: Array, state_weights: tuple[int, ...]) -> tuple[int, int]:
    """Return the lowest and the highest count that a `WeightedCountStep` with these weights can come to."""
    lightest = min(state_weights, default=0)
    heaviest = max(state_weights, default=1)
    positive_total = int(weights.clip(0, None).sum())
    negative_total = int(weights.clip(None, 0).sum())
    lowest = positive_total * lightest + negative_total * heaviest
    highest = positive_total * heaviest + negative_total * lightest
    return lowest, highest
