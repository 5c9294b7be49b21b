"""The ways in which a pattern can be turned or mirrored, and still run the same."""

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
    if not rule.is_uniform:
        soup = Pattern.of(random_from(0).integers(2, size=(64, 64)))
        return tuple(each for each in SQUARE if _runs_alike(soup, each, rule))
    if rule.weights is not None and not rule.has_transition:
        square, hexagonal = ([each for each in kind if _keeps(rule.weights, each)] for kind in (SQUARE, HEXAGONAL))
    else:
        results = _results(rule)
        plain = results(((1, 0), (0, 1)))
        square, hexagonal = ([each for each in kind if (results(each) == plain).all()] for kind in (SQUARE, HEXAGONAL))
    return tuple(hexagonal if len(hexagonal) > len(square) else square)


def image_of(cells: Pattern, orientation: Orientation, stride: int) -> Pattern:
    """Turned about the middle of the block of that side at the origin, so that blocks go onto blocks."""
    return cells.transformed(orientation).moved(tuple((stride - 1) * (1 - sum(row)) // 2 for row in orientation))


def _runs_alike(cells: Pattern, orientation: Orientation, rule: CellRule) -> bool:
    image = partial(image_of, orientation=orientation, stride=rule.stride)
    return all(image(rule.following(cells, step)) == rule.following(image(cells), step) for step in range(rule.cycle))


def _keeps(weights: Array, orientation: Orientation) -> bool:
    reach = len(weights) // 2
    values = weights[weights != 0]
    x, y = np.array(orientation) @ (np.argwhere(weights)[:, ::-1] - reach).T + reach
    return bool(np.array_equal(np.pad(weights, reach)[y + reach, x + reach], values))


def _results(rule: CellRule) -> Callable[[Orientation], Array]:
    """What some 3x3 blocks give, once they are turned."""
    order = [*(OFFSETS[weight] for weight in BRANCH_ORDER), (0, 0)]
    if rule.has_transition:
        samples = _neighbourhoods(rule.transition.branches, np.resize(rule.transition.branches.roots, SAMPLES))
    else:
        samples = list(random_from(0).integers(rule.states, size=(9, SAMPLES)))
    cells = dict(zip(order, samples, strict=True))

    def results(orientation: Orientation) -> Array:
        strip = np.zeros((3, 3 * SAMPLES), np.uint8)
        for x, y in order:
            strip[y + 1, x + 1 :: 3] = cells.get(turned((x, y), orientation), 0)
        return np.array([rule.follow(strip, step, (0, 0))[0, ::3] for step in range(rule.cycle)])

    return results


def _neighbourhoods(branches: Branches, nodes: Array) -> list[Array]:
    """Random ones. Each branch of the tree is as likely as the next, so that a table's rare lines are tried too."""
    rng = random_from(0)
    states = []
    for _ in range(9):
        children = branches.nodes[nodes]
        ranks = (children * rng.random((len(nodes), 1)) + rng.random((len(nodes), 1))) % 1
        states.append((ranks + 1e-9 * rng.random(children.shape)).argmin(axis=1))
        nodes = branches.nodes[nodes, states[-1]]
    return states
