"""The ways in which a pattern can be turned or mirrored, and still run the same."""

from functools import lru_cache
from itertools import product
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array, random_from
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BRANCH_ORDER, OFFSETS, Branches

Orientation: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""A matrix that acts on (x, y)."""
SAMPLES = 8192


def _permuting(offsets: set[tuple[int, int]]) -> list[Orientation]:
    matrices = (((a, b), (c, d)) for a, b, c, d in product((1, 0, -1), repeat=4))
    return [each for each in matrices if {turned(offset, each) for offset in offsets} == offsets]


def turned(way: tuple[int, ...], orientation: Orientation) -> tuple[int, int]:
    (a, b), (c, d) = orientation
    return a * way[0] + b * way[1], c * way[0] + d * way[1]


SQUARE = _permuting(set(OFFSETS.values()))
HEXAGONAL = _permuting(set(OFFSETS.values()) - {(1, -1), (-1, 1)})


@lru_cache(maxsize=64)
def orientations_of(rule: CellRule) -> tuple[Orientation, ...]:
    """Of the eight of a square and the twelve of a hexagon, those that make no difference to a 2D rule."""
    if not rule.has_transition:
        return tuple(SQUARE)
    branches, order = rule.transition.branches, [*(OFFSETS[weight] for weight in BRANCH_ORDER), (0, 0)]
    roots = np.resize(branches.roots, SAMPLES)
    cells = dict(zip(order, _neighbourhoods(branches, roots), strict=True))

    def results(orientation: Orientation) -> Array:
        nodes = roots
        for offset in order:
            nodes = branches.nodes[nodes, cells.get(turned(offset, orientation), 0)]
        return nodes

    plain = results(((1, 0), (0, 1)))
    square, hexagonal = ([each for each in kind if (results(each) == plain).all()] for kind in (SQUARE, HEXAGONAL))
    return tuple(hexagonal if len(hexagonal) > len(square) else square)


def _neighbourhoods(branches: Branches, nodes: Array) -> list[Array]:
    """Random ones. Each branch of the tree is as likely as the next, so that a table's rare lines are tried too."""
    rng, states = random_from(0), []
    for _ in range(9):
        children = branches.nodes[nodes]
        ranks = (children * rng.random((len(nodes), 1)) + rng.random((len(nodes), 1))) % 1
        states.append((ranks + 1e-9 * rng.random(children.shape)).argmin(axis=1))
        nodes = branches.nodes[nodes, states[-1]]
    return states
