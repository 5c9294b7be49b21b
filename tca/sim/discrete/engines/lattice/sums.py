"""Plans how to add up a weighted neighbourhood with few additions, whatever its shape and range.

A square is a sum along each axis in turn. Any shape can be had from running sums, by a few differences: four for a
square, eight for a diamond, and two for each row of a circle.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import LEADING_ROWS, Offset

REGISTER = 16
"""Bytes. A running sum is worked out so many at a time."""
RUNNING_COSTS: dict[Offset, int] = {(0, 1): 5, (1, 1): 5, (-1, 1): 5, (1, 0): 9}
"""A running sum in each direction takes about as long as so many terms."""
MOST_RUNNING = LEADING_ROWS - 1


class Terms(NamedTuple):
    """Each place gets a weighted sum of the numbers at some offsets from it."""

    by_weight: dict[int, list[Offset]]
    margin: Offset
    """The places that are nearer than this to the window's edge are not needed."""

    @classmethod
    def of(cls, weights: Array, margin: Offset) -> "Terms":
        offsets = (np.argwhere(weights) - np.array(weights.shape) // 2)[:, ::-1].tolist()
        by_weight: dict[int, list[Offset]] = {}
        for weight, offset in zip(weights[weights != 0].tolist(), offsets, strict=True):
            by_weight.setdefault(weight, []).append(tuple(offset))
        return cls(by_weight, margin)


class Running(NamedTuple):
    """Each place gets its own number, added to the sum at the place before it in some direction."""

    direction: Offset


Stage: TypeAlias = Terms | Running


def plan_for(weights: Array, bits: int) -> list[Stage]:
    """The stages that turn each cell's number into its neighbourhood's total. The last is `Terms`."""
    plans = [_running(weights, bits), *filter(None, [_axis_by_axis(weights)])]
    return min(plans, key=lambda plan: sum(map(_cost, plan)))


def _cost(stage: Stage) -> int:
    if isinstance(stage, Running):
        return RUNNING_COSTS[stage.direction]
    return 2 + sum(2 + len(offsets) for offsets in stage.by_weight.values())


def _axis_by_axis(weights: Array) -> list[Stage]:
    """Empty, unless the weights are the product of their first row along every axis."""
    ndim, reach = weights.ndim, len(weights) // 2
    row = weights[(0,) * (ndim - 1)]
    rows = [row.reshape(-1, *(1,) * axis)[(None,) * (ndim - 1 - axis)] for axis in range(ndim)]
    if not np.array_equal(np.prod(np.broadcast_arrays(*rows), axis=0), weights):
        return []
    return [Terms.of(rows[axis], (0,) * axis + (reach,) * (ndim - axis)) for axis in reversed(range(ndim))]


def _running(weights: Array, bits: int) -> list[Stage]:
    """With each running sum that saves more terms than it costs."""
    reach = len(weights) // 2
    stages: list[Stage] = []
    # A register's worth of sums must not depend on each other, unless they are along a row.
    can_run = weights.ndim == 2 and 2 * reach * bits >= 8 * REGISTER
    weights = np.pad(weights, MOST_RUNNING * can_run)
    for _ in range(MOST_RUNNING * can_run):
        differences = {way: weights - np.roll(weights, (-way[1], -way[0]), (0, 1)) for way in RUNNING_COSTS}
        costs = {way: RUNNING_COSTS[way] + np.count_nonzero(each) for way, each in differences.items()}
        if costs[way := min(costs, key=costs.__getitem__)] >= np.count_nonzero(weights):
            break
        stages.append(Running(way))
        weights = differences[way]
    return [*stages, Terms.of(weights, (reach,) * weights.ndim)]
