"""Plans how to add up a weighted neighbourhood with few additions, whatever its shape and range.

There are two ways to do better than adding up every neighbour, and the plan takes whichever costs least:

- A square or a cube is *separable*: it can be summed along one axis after another, in a stage for each.
- In two dimensions, any shape can be had from *running sums*. After a running sum along the rows, any run of cells in
  a row is the difference of two numbers. After more running sums, down the columns or the diagonals, straight edges
  cancel too. That leaves four terms for a square, eight for a diamond, and two for each row of a circle.

Costs are counted in terms: a cost of 1 is the time that it takes to add one neighbour to each cell's total.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import Offset

REGISTER_BITS = 128
"""The width of the vectors in which running sums are worked out."""
ALONG_ROWS = (1, 0)
RUNNING_SUM_COSTS: dict[Offset, int] = {ALONG_ROWS: 9, (0, 1): 5, (1, 1): 5, (-1, 1): 5}
"""The directions in which a running sum can be taken, each with its cost."""
STAGE_COST = 3
"""The cost of storing one stage's sums for the next to read."""


class SumStage(NamedTuple):
    """One pass, which gives each place a weighted sum of the numbers at some offsets from it."""

    offsets_by_weight: dict[int, list[Offset]]
    margin: Offset
    """Along each axis, the places that are nearer than this to the window's edge are not needed."""

    @classmethod
    def from_weights(cls, weights: Array, margin: Offset) -> "SumStage":
        middle = np.array(weights.shape) // 2
        offsets = (np.argwhere(weights) - middle)[:, ::-1].tolist()  # An offset has x first, and an array has it last.
        offsets_by_weight: dict[int, list[Offset]] = {}
        for weight, offset in zip(weights[weights != 0].tolist(), offsets, strict=True):
            offsets_by_weight.setdefault(weight, []).append(tuple(offset))
        return cls(offsets_by_weight, margin)


class SumPlan(NamedTuple):
    """A way to turn each cell's number into its neighbourhood's total: by running sums, if any, and then by stages."""

    running_directions: tuple[Offset, ...]
    stages: list[SumStage]


class _RunningSums(NamedTuple):
    """Some directions for running sums, and the weights that turn those sums into the neighbourhood's total."""

    directions: tuple[Offset, ...]
    weights: Array

    @property
    def cost(self) -> int:
        return sum(RUNNING_SUM_COSTS[direction] for direction in self.directions) + int(np.count_nonzero(self.weights))


def plan_sum(weights: Array, bits: int) -> SumPlan:
    """Choose the cheapest way to add up a neighbourhood, in integers of so many bits."""
    ndim = weights.ndim
    side = len(weights)
    reach = side // 2

    best = _RunningSums((), weights)
    # A vector of running sums must not reach into the next row, and a row is at least as long as its two margins.
    if ndim == 2 and 2 * reach * bits >= REGISTER_BITS:
        padded = np.pad(weights, len(RUNNING_SUM_COSTS))  # Each direction spreads the weights by one cell.
        best = min(_all_running_sums(padded, tuple(RUNNING_SUM_COSTS)), key=lambda choice: choice.cost)

    separable_cost = ndim * side + STAGE_COST * (ndim - 1)
    if separable_cost < best.cost and (stages := _separable_stages(weights)):
        return SumPlan((), stages)
    return SumPlan(best.directions, [SumStage.from_weights(best.weights, margin=(reach,) * ndim)])


def _separable_stages(weights: Array) -> list[SumStage] | None:
    """Return a stage for each axis, if the weights are the product of their first row laid along every axis."""
    ndim = weights.ndim
    side = len(weights)
    first_row = weights[(0,) * (ndim - 1)]
    factors = []
    for axis in range(ndim):  # Counted as in an offset, with x first.
        shape = [1] * ndim
        shape[-1 - axis] = side
        factors.append(first_row.reshape(shape))
    if not np.array_equal(math.prod(factors), weights):
        return None
    # A stage must keep the margins of the axes that later stages will sum along.
    return [
        SumStage.from_weights(factors[axis], margin=(0,) * axis + (side // 2,) * (ndim - axis))
        for axis in reversed(range(ndim))
    ]


def _all_running_sums(weights: Array, directions: tuple[Offset, ...]) -> Iterator[_RunningSums]:
    """Yield every choice of some of the directions, beginning with none of them."""
    yield _RunningSums((), weights)
    for index, (x, y) in enumerate(directions):
        # Taking differences of the weights in a direction undoes a running sum in that direction.
        differences = weights - np.roll(weights, (-y, -x), axis=(0, 1))
        for later in _all_running_sums(differences, directions[index + 1 :]):
            yield _RunningSums(((x, y), *later.directions), later.weights)
