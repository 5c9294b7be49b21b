"""Cuts, turns and joins 2D trees. The work follows their distinct nodes, and not their cells."""

from collections.abc import Callable

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.builders import grouped, parts_of, tree_of
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.geometry.region import Region

LEAF_LEVEL, LEAF = 3, 8


def _grown(tree: Tree, to_hold: Region, least_level: int = 0) -> tuple[Array, list[Array], tuple[int, ...]]:
    """Its parts, each with an empty node 0, under a root that is large enough."""
    leaves, levels = parts_of(tree, LEAF_LEVEL)
    origin = tree.origin
    while True:
        side = LEAF << len(levels)
        root = Region(origin, (side, side))
        if root | to_hold == root and LEAF_LEVEL + len(levels) >= least_level:
            break
        x, y = (bool(to_hold.volume) and wanted < start for wanted, start in zip(to_hold.origin, origin, strict=True))
        levels.append(np.eye(4, dtype=np.int64)[[x + 2 * y]] * min(1, len([leaves, *levels][-1])))
        origin = origin[0] - x * side, origin[1] - y * side
    leaves, *levels = (np.concatenate([np.zeros((1, *each.shape[1:]), each.dtype), each]) for each in (leaves, *levels))
    return leaves, levels, origin


def _distinct(rows: Array) -> tuple[Array, Array]:
    """The rows that differ, with one of zeros first, and the number of each row among them."""
    distinct, numbers = grouped(np.concatenate([np.zeros((1, rows.shape[1]), rows.dtype), rows]))
    return distinct, numbers[1:]


def combined(tree: Tree, other: Tree, merge: Callable[[Array, Array], Array], grows: bool = True) -> Tree:
    """`merge` gives the new states from those of both. Without `grows`, it must leave the empty cells of `tree` so."""
    own_leaves, own_levels, origin = _grown(tree, other.bounds if grows else Region.empty(2), other.level)
    leaves, levels, corner = _grown(other, Region.empty(2), LEAF_LEVEL + len(own_levels))
    # A node of the one lies across up to four of the other. Each row holds the numbers of those five.
    x, y = (start - first for start, first in zip(origin, corner, strict=True))
    level, own_root, root = (
        LEAF_LEVEL + len(levels),
        *(min(1, len(each[-1]) - 1) for each in ([own_leaves, *own_levels], [leaves, *levels])),
    )
    overlaps = [
        root if ((x >> level) + across, (y >> level) + down) == (0, 0) else 0 for down, across in np.ndindex(2, 2)
    ]
    rows = np.array([[own_root, *overlaps]])
    parts = []
    for own, theirs in zip(reversed(own_levels), reversed(levels), strict=True):
        level -= 1
        below = theirs[rows[:, 1:]].reshape(-1, 2, 2, 2, 2).transpose(0, 1, 3, 2, 4).reshape(-1, 4, 4)
        below = below[:, y >> level & 1 :, x >> level & 1 :]
        quarters = [below[:, down : down + 2, across : across + 2].reshape(-1, 4) for down, across in np.ndindex(2, 2)]
        children = np.concatenate([own[rows[:, 0], :, None], np.stack(quarters, axis=1)], axis=2)
        if not grows:
            children[children[..., 0] == 0] = 0
        rows, numbers = _distinct(children.reshape(-1, 5))
        parts.append(numbers.reshape(-1, 4))
    around = leaves[rows[:, 1:]].reshape(-1, 2, 2, LEAF, LEAF).transpose(0, 1, 3, 2, 4).reshape(-1, 2 * LEAF, 2 * LEAF)
    cells = merge(own_leaves[rows[:, 0]], around[:, y % LEAF :, x % LEAF :][:, :LEAF, :LEAF])
    new_leaves, numbers = _distinct(np.array(cells, np.uint8, order="C").reshape(-1, LEAF**2).view(np.uint64))
    new_levels = []
    for children in reversed(parts):
        nodes, numbers = _distinct(numbers[children])
        new_levels.append(nodes[1:])
    return tree_of(new_leaves[1:].view(np.uint8).reshape(-1, LEAF, LEAF), new_levels, origin)


def rectangle(region: Region, state: int) -> Tree:
    """It is where two full squares overlap."""
    depth = max(0, (max(region.size) - 1).bit_length() - LEAF_LEVEL)
    square = tree_of(np.full((1, LEAF, LEAF), state, np.uint8), [np.ones((1, 4), np.int64)] * depth, region.origin)
    other = square.moved(tuple(side - (LEAF << depth) for side in region.size))
    return combined(square, other, np.minimum, grows=False)


def flipped(tree: Tree) -> Tree:
    """Left to right, within its root."""
    leaves, levels = parts_of(tree, LEAF_LEVEL)
    return tree_of(leaves[:, :, ::-1], [level[:, [1, 0, 3, 2]] for level in levels], tree.origin)


def transposed(tree: Tree) -> Tree:
    """With x and y swapped, within its root."""
    leaves, levels = parts_of(tree, LEAF_LEVEL)
    return tree_of(leaves.transpose(0, 2, 1), [level[:, [0, 2, 1, 3]] for level in levels], tree.origin)
