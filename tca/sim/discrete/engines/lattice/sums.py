"""Plans how to add up a weighted neighbourhood with few additions, whatever its shape and range.

A square is a sum along each axis in turn. Any shape can be had from running sums, by a few differences: four for a
square, eight for a diamond, and two for each row of a circle.
"""

import math
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import Offset

REGISTER = 16
"""Bytes. Running sums are worked out so many at a time."""
ALONG_ROWS = (1, 0)
RUNNING_COSTS: dict[Offset, int] = {ALONG_ROWS: 9, (0, 1): 5, (1, 1): 5, (-1, 1): 5}
STAGE_COST = 3
"""A running sum in each direction, or a further stage, takes about as long as so many terms."""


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


class Plan(NamedTuple):
    """Turns each cell's number into its neighbourhood's total: by running sums in some directions, then by stages."""

    directions: tuple[Offset, ...]
    stages: list[Terms]


def plan_for(weights: Array, bits: int) -> Plan:
    ndim, reach = weights.ndim, len(weights) // 2
    # A register's worth of running sums must not reach into the next row.
    can_run = ndim == 2 and 2 * reach * bits >= 8 * REGISTER
    choices = _differences(np.pad(weights, len(RUNNING_COSTS)), tuple(RUNNING_COSTS)) if can_run else [((), weights)]
    cost, directions, fewest = min(
        ((sum(map(RUNNING_COSTS.__getitem__, ways)) + np.count_nonzero(terms), ways, terms) for ways, terms in choices),
        key=itemgetter(0),
    )
    row = weights[(0,) * (ndim - 1)]
    rows = [row.reshape(-1, *(1,) * axis)[(None,) * (ndim - 1 - axis)] for axis in range(ndim)]
    if ndim * len(row) + STAGE_COST * (ndim - 1) < cost and np.array_equal(math.prod(rows), weights):
        stages = (Terms.of(rows[axis], (0,) * axis + (reach,) * (ndim - axis)) for axis in reversed(range(ndim)))
        return Plan((), list(stages))
    return Plan(directions, [Terms.of(fewest, (reach,) * ndim)])


def _differences(weights: Array, directions: tuple[Offset, ...]) -> Iterator[tuple[tuple[Offset, ...], Array]]:
    """Each choice among some directions, with the weights that its running sums would need."""
    yield (), weights
    for index, (x, y) in enumerate(directions):
        for later, terms in _differences(weights - np.roll(weights, (-y, -x), (0, 1)), directions[index + 1 :]):
            yield ((x, y), *later), terms
