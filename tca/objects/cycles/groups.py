"""Sorts cells into groups, so that cells of different groups are more than some distance apart along an axis.

Each cell's place is packed into one integer key, with x in the lowest bits, so that sorting the keys puts the cells in
reading order. A cell's neighbours in any one row then have consecutive ranks. For each row that is near enough, one
pass over the sorted cells slides a window along that row, and joins each cell to those in its window. The joins are
recorded in a union-find forest.
"""

from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.kernels import kernel

KEY_BITS = 62
"""The bits of a key, which the axes share equally. They leave room in an int64 for negative places."""
FIRST_MULTIPLIER = 0x1E3779B97F4A7C15
SECOND_MULTIPLIER = 0x56E8FEB86659FD93
"""The two multipliers are odd numbers with well-mixed bits, which spread each cell over the whole hash."""


class Groups(NamedTuple):
    """Some cells sorted into groups, which are numbered from 0 in reading order."""

    labels: Array
    """The number of each cell's group."""
    anchors: Array
    """The index of each group's first live cell in reading order, or -1 if it has none."""
    hashes: Array
    """A hash of each group's live cells, which does not depend on where the group is."""


@cache
def _key_layout(distances: tuple[int, ...]) -> tuple[Array, Array]:
    """Return the weight of each axis in a key, and what to add to a key to reach each row that is to be searched.

    Those are a cell's own row and the nearby rows before it. A cell of a later row makes the join from its own side.
    """
    bits_per_axis = KEY_BITS // len(distances)
    weights = 1 << (bits_per_axis * np.arange(len(distances)))
    row_ranges = [range(-distance, distance + 1) for distance in distances[1:]]
    row_offsets = np.array([(0, *row) for row in product(*row_ranges)]) @ weights
    return weights, row_offsets[row_offsets <= 0]


def groups_of(places: Array, states: Array, distances: tuple[int, ...]) -> Groups:
    """Group cells that are within `distances` of each other, which has one distance for each axis.

    Cells of state 0 only serve to join others.
    """
    weights, row_offsets = _key_layout(distances)
    keys = places @ weights
    labels, anchors, hashes = np.empty((3, len(places)), np.int64)
    count = _find_groups(keys, keys.argsort(), states, row_offsets, distances[0], labels, anchors, hashes)
    return Groups(labels, anchors[:count], hashes[:count])


@kernel
def _find_groups(
    keys: Array,
    order: Array,
    states: Array,
    row_offsets: Array,
    x_distance: int,
    labels: Array,
    anchors: Array,
    hashes: Array,
) -> int:
    """Fill `labels`, `anchors` and `hashes`, and return the number of groups. `order` sorts the keys."""
    parents = hashes  # A kernel cannot allocate, and the hashes are not needed until the parents are finished with.
    for cell in range(len(keys)):
        parents[cell] = cell
        labels[cell] = -1
        anchors[cell] = -1
    for row_offset in row_offsets:
        _join_to_row(keys, order, row_offset, x_distance, parents)

    count = 0
    for cell in order:
        root = _root(parents, cell)
        if labels[root] < 0:
            labels[root] = count
            count = count + 1
        labels[cell] = labels[root]

    hashes[:count] = 0
    for cell in order:
        if states[cell]:
            group = labels[cell]
            if anchors[group] < 0:
                anchors[group] = cell
            offset = keys[cell] - keys[anchors[group]]
            mixed = (hashes[group] ^ offset) * FIRST_MULTIPLIER + states[cell]
            high_half = (mixed >> 32) & 0xFFFFFFFF
            hashes[group] = (mixed ^ high_half) * SECOND_MULTIPLIER
    return count


# The functions below have no decorator, but numba compiles them into the kernel above.


def _join_to_row(keys: Array, order: Array, row_offset: Any, x_distance: int, parents: Array) -> None:
    """Join each cell to the earlier cells that are within `x_distance` of it, in the row that is `row_offset` away."""
    window_start = 0
    window_end = 0
    for rank in range(len(keys)):
        window_middle = keys[order[rank]] + row_offset
        while keys[order[window_start]] < window_middle - x_distance:
            window_start += 1
        # The cells in the previous cell's window are one group already, so joining the last of them will do.
        near = max(window_start, window_end - 1)
        while near < rank and keys[order[near]] <= window_middle + x_distance:
            parents[_root(parents, order[rank])] = _root(parents, order[near])
            near += 1
        window_end = near


def _root(parents: Array, cell: Any) -> Any:
    """Return the cell that stands for this one's group, and halve the path to it on the way."""
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell
