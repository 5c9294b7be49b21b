"""The ways in which a pattern can be turned or mirrored, and still run the same.

A rule does not say which symmetries it has, so each is tested: on the rule's weights if it only sums its neighbours,
on a random soup if it works in blocks, and otherwise on a large sample of 3x3 neighbourhoods.

*Block* has two senses here. A rule that works in blocks, as Margolus rules do, cuts the plane into squares of side
`stride`. The 3x3 blocks of the sample are each just a cell and its neighbours.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import product
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array, random_from
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BRANCH_ORDER, OFFSETS, Branches

Orientation: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""A turn or a reflection, as the rows of a matrix that acts on (x, y)."""
UNTURNED: Orientation = ((1, 0), (0, 1))
SAMPLE_COUNT = 8192
"""The number of 3x3 neighbourhoods on which a rule is tested for a symmetry."""
TEST_SOUP_SIDE = 64
TIE_BREAK = 1e-9
"""The size of a random nudge that chooses among the states that lead to the same node of a decision tree."""


def turned(vector: tuple[int, ...], orientation: Orientation) -> tuple[int, int]:
    """Apply an orientation to a vector (x, y)."""
    (xx, xy), (yx, yy) = orientation
    return xx * vector[0] + xy * vector[1], yx * vector[0] + yy * vector[1]


def composed(first: Orientation, second: Orientation) -> Orientation:
    """Return the orientation that has the effect of `first` and then `second`."""
    xx, yx = turned(turned((1, 0), first), second)
    xy, yy = turned(turned((0, 1), first), second)
    return (xx, xy), (yx, yy)


def _symmetries_of(offsets: set[tuple[int, int]]) -> list[Orientation]:
    """List the orientations that map a neighbourhood onto itself."""
    matrices = [((xx, xy), (yx, yy)) for xx, xy, yx, yy in product((1, 0, -1), repeat=4)]
    return [matrix for matrix in matrices if {turned(offset, matrix) for offset in offsets} == offsets]


SQUARE = _symmetries_of(set(OFFSETS.values()))
"""The eight symmetries of a square."""
HEXAGONAL = _symmetries_of(set(OFFSETS.values()) - {(1, -1), (-1, 1)})
"""The twelve symmetries of a hexagon, on a square grid whose cells ignore their north-east and south-west."""


@lru_cache(maxsize=64)
def orientations_of(rule: CellRule) -> tuple[Orientation, ...]:
    """Find the orientations that make no difference to a 2D rule: a square's, or a hexagon's if it has more of them."""
    if not rule.is_uniform:
        soup = Pattern.of(random_from(0).integers(2, size=(TEST_SOUP_SIDE, TEST_SOUP_SIDE)))
        return tuple(orientation for orientation in SQUARE if _runs_alike(soup, orientation, rule))
    is_symmetry: Callable[[Orientation], bool]
    if rule.weights is not None and not rule.has_transition:
        is_symmetry = partial(_preserves_weights, rule.weights)
    else:
        is_symmetry = _SampledBlocks(rule).is_symmetry
    square = tuple(filter(is_symmetry, SQUARE))
    hexagonal = tuple(filter(is_symmetry, HEXAGONAL))
    return hexagonal if len(hexagonal) > len(square) else square


def image_of(cells: Pattern, orientation: Orientation, stride: int) -> Pattern:
    """Turn a pattern about the middle of the block of side `stride` at the origin, so that blocks go onto blocks."""
    # The middle is (stride - 1) / 2 along each axis. Turning about the origin multiplies that by the row's sum.
    correction = tuple((stride - 1) * (1 - sum(row)) // 2 for row in orientation)
    return cells.transformed(orientation).moved(correction)


def _runs_alike(cells: Pattern, orientation: Orientation, rule: CellRule) -> bool:
    """Test whether stepping and then turning gives the same as turning and then stepping."""
    turn = partial(image_of, orientation=orientation, stride=rule.stride)
    return all(
        turn(rule.step_pattern(cells, step)) == rule.step_pattern(turn(cells), step)
        for step in range(rule.steps_in_cycle)
    )


def _preserves_weights(weights: Array, orientation: Orientation) -> bool:
    reach = len(weights) // 2
    offsets = np.argwhere(weights)[:, ::-1] - reach
    x, y = np.array(orientation) @ offsets.T
    padded = np.pad(weights, reach)  # A hexagon's turn can take an offset out to twice the reach.
    middle = 2 * reach
    return bool(np.array_equal(padded[middle + y, middle + x], weights[weights != 0]))


class _SampledBlocks:
    """A fixed random sample of 3x3 blocks, on which a rule is tested for symmetry."""

    def __init__(self, rule: CellRule) -> None:
        self._rule = rule
        offsets = [*(OFFSETS[neighbour] for neighbour in BRANCH_ORDER), (0, 0)]
        if rule.has_transition:
            samples = _random_paths(rule.transition.branches, len(offsets))
        else:
            samples = list(random_from(0).integers(rule.states, size=(len(offsets), SAMPLE_COUNT)))
        self._states_by_offset = dict(zip(offsets, samples, strict=True))
        self._unturned_results = self._results(UNTURNED)

    def is_symmetry(self, orientation: Orientation) -> bool:
        return bool((self._results(orientation) == self._unturned_results).all())

    def _results(self, orientation: Orientation) -> Array:
        """Turn each block, and return the next state of its centre at each step of the rule's cycle."""
        strip = np.zeros((3, 3 * SAMPLE_COUNT), np.uint8)  # The blocks lie side by side.
        for x, y in self._states_by_offset:
            strip[y + 1, x + 1 :: 3] = self._states_by_offset.get(turned((x, y), orientation), 0)
        return np.array(
            [self._rule.step_array(strip, step, (0, 0))[0, ::3] for step in range(self._rule.steps_in_cycle)]
        )


def _random_paths(branches: Branches, depth: int) -> list[Array]:
    """Walk down a decision tree at random many times, and return the states that were chosen at each level.

    Each distinct branch is as likely as the next, however few states lead to it, so that a table's rare lines are
    tried too.
    """
    rng = random_from(0)
    nodes = np.resize(branches.roots, SAMPLE_COUNT)
    states_by_level = []
    for _ in range(depth):
        children = branches.nodes[nodes]
        # A random hash of each child, which is equal for equal children. The state with the least is chosen.
        ranks = (children * rng.random((SAMPLE_COUNT, 1)) + rng.random((SAMPLE_COUNT, 1))) % 1
        states = (ranks + TIE_BREAK * rng.random(children.shape)).argmin(axis=1)
        states_by_level.append(states)
        nodes = branches.nodes[nodes, states]
    return states_by_level
