"""Sorts cells into groups, so that cells of different groups are more than some distance apart along an axis."""

from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.kernels import kernel


class Groups(NamedTuple):
    labels: Array
    """For each cell, its group, from 0."""
    anchors: Array
    """For each group, its first live cell in reading order."""
    hashes: Array
    """For each group, a number that depends on its live cells, and not on where they are."""


@cache
def _layout(distances: tuple[int, ...]) -> tuple[Array, Array]:
    """A place is packed into one key. This gives the weight of each axis, and the keys of the earlier rows nearby."""
    weights = 1 << 62 // len(distances) * np.arange(len(distances))
    rows = np.array([(0, *row) for row in product(*(range(-far, far + 1) for far in distances[1:]))]) @ weights
    return weights, rows[rows <= 0]


def groups_of(places: Array, states: Array, distances: tuple[int, ...]) -> Groups:
    """There is a distance for each axis. Cells of state 0 only serve to join others."""
    weights, rows = _layout(distances)
    keys = places @ weights
    labels, anchors, hashes = np.empty((3, len(places)), np.int64)
    count = _group(keys, keys.argsort(), states, rows, distances[0], labels, anchors, hashes)
    return Groups(labels, anchors[:count], hashes[:count])


def _root(parents: Array, cell: Any) -> Any:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@kernel
def _group(
    keys: Array, order: Array, states: Array, rows: Array, distance: int, labels: Array, anchors: Array, hashes: Array
) -> int:
    parents, count = hashes, 0  # The hashes are not needed until the parents are finished with.
    for cell in range(len(keys)):
        parents[cell] = cell
        labels[cell] = -1
        anchors[cell] = -1
    for row in rows:
        first = joined = 0
        for rank in range(len(keys)):
            above = keys[order[rank]] + row
            while keys[order[first]] < above - distance:
                first += 1
            # Those that the cell before this one joined are one group already, so the last of them will do.
            near = max(first, joined - 1)
            while near < rank and keys[order[near]] <= above + distance:
                parents[_root(parents, order[rank])] = _root(parents, order[near])
                near += 1
            joined = near
    for cell in order:
        root = _root(parents, cell)
        if labels[root] < 0:
            labels[root] = count
            count = count + 1
        labels[cell] = labels[root]
    hashes[:count] = 0
    for cell in order:
        group = labels[cell]
        if states[cell]:
            anchors[group] = cell if anchors[group] < 0 else anchors[group]
            mixed = (hashes[group] ^ keys[cell] - keys[anchors[group]]) * 0x1E3779B97F4A7C15 + states[cell]
            hashes[group] = (mixed ^ (mixed >> 32 & 0xFFFFFFFF)) * 0x56E8FEB86659FD93
    return count
