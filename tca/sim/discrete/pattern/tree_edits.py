"""Makes edited copies of trees. The work goes by their distinct nodes, and not by their cells.

Trees are edited in layered form, which the package's docstring explains. `with_cell` and `in_dimensions` work in any
number of dimensions, and the rest only in two.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.builders import from_layers, from_list, to_layers, unique_rows
from tca.sim.discrete.pattern.tree import Tree, difference, leaf_level_for
from tca.sim.geometry.region import Region

LEAF_LEVEL_2D = leaf_level_for(2)
LEAF_SIDE_2D = 1 << LEAF_LEVEL_2D
QUARTERS = ((0, 0), (1, 0), (0, 1), (1, 1))
"""The x and y of the four children of a 2D node, in their order."""


class _Layers(NamedTuple):
    """A tree in layered form."""

    leaves: Array
    levels: list[Array]
    origin: tuple[int, ...]

    @property
    def region(self) -> Region:
        """The square that the root covers."""
        side = self.leaves.shape[1] << len(self.levels)
        return Region(self.origin, (side,) * len(self.origin))

    @property
    def root(self) -> int:
        """The position of the root in its level, which is 1, or 0 if the tree is empty."""
        top = self.levels[-1] if self.levels else self.leaves
        return min(1, len(top))

    def doubled_toward(self, place: tuple[int, ...]) -> "_Layers":
        """Put the root under a new one of twice the side, which grows toward `place`.

        Along each axis it grows toward lower coordinates if `place` is below the origin, and otherwise toward higher.
        """
        side = self.region.size[0]
        halves = [int(coordinate < start) for coordinate, start in zip(place, self.origin, strict=True)]
        new_root = np.zeros((1, 2 ** len(halves)), np.int64)
        new_root[0, _child_index(halves)] = self.root
        origin = tuple(start - half * side for start, half in zip(self.origin, halves, strict=True))
        return _Layers(self.leaves, [*self.levels, new_root], origin)


def _child_index(halves: list[int]) -> int:
    """Return the index of the child that is in these halves, 0 or 1, along each axis."""
    return sum(half << axis for axis, half in enumerate(halves))


def _layers_holding(tree: Tree, region: Region, leaf_level: int, min_level: int = 0) -> _Layers:
    """Put a tree in layered form, under a root that holds `region` too, and that is of at least some level."""
    layers = _Layers(*to_layers(tree, leaf_level), tree.origin)
    while layers.region | region != layers.region or leaf_level + len(layers.levels) < min_level:
        layers = layers.doubled_toward(region.origin if region.volume else layers.origin)
    return layers


def with_cell(tree: Tree, place: tuple[int, ...], state: int) -> Tree:
    """Return a tree in which one cell, which may be outside the old root, has a new state."""
    leaf_level = max(tree.leaf_level, leaf_level_for(tree.ndim))
    layers = _layers_holding(tree, Region(place, (1,) * tree.ndim), leaf_level)
    offsets = difference(place, layers.origin)

    # Nodes may be shared, so each node on the path down to the cell is copied, and the copy is added to its level.
    arrays = [layers.leaves, *layers.levels]
    position = layers.root
    for height in reversed(range(len(arrays))):
        nodes = arrays[height]
        node = nodes[position - 1].copy() if position else np.zeros(nodes.shape[1:], nodes.dtype)
        if height:
            child_level = leaf_level + height - 1
            child = _child_index([(offset >> child_level) & 1 for offset in offsets])
            position = node[child]
            node[child] = len(arrays[height - 1]) + 1  # Where the child's copy is about to go.
        else:
            node[tuple(offset % (1 << leaf_level) for offset in reversed(offsets))] = state
        arrays[height] = np.concatenate([nodes, node[None]])
    arrays[-1] = arrays[-1][-1:]  # The new root must be the first of its level.
    return from_layers(arrays[0], arrays[1:], layers.origin)


def in_dimensions(tree: Tree, ndim: int) -> Tree:
    """Return the same cells with axes added, or with the last axes taken away, along which they must be flat."""
    places, states = tree.live_cells()
    kept_axes = min(ndim, tree.ndim)
    new_places = np.zeros((len(places), ndim), np.int64)
    new_places[:, :kept_axes] = places[:, :kept_axes]
    origin = tree.bounds.origin[:kept_axes] + (0,) * (ndim - kept_axes)
    return from_list(new_places, states, origin)


def combined(base: Tree, other: Tree, merge: Callable[[Array, Array], Array], may_grow: bool = True) -> Tree:
    """Combine two trees cell by cell. `merge` takes the states of `base` and of `other`, and gives the new ones.

    Unless `may_grow`, `merge` must leave the empty cells of `base` empty, and the work on those is skipped.

    The result keeps to the grid of `base`. The two grids need not line up, so a node of `base` lies across a square of
    up to four nodes of `other`. Those five nodes, an *overlap*, decide one node of the result:

        +-------+-------+
        |   +---|---+   |     Going down, each distinct overlap is split into the four overlaps of its children.
        +---| base  |---+     At the bottom, the cells of each are merged. Coming back up, nodes of the result
        |   +---|---+   |     that have turned out equal are made into one.
        +-------+-------+
    """
    nowhere = Region.empty(2)
    base_layers = _layers_holding(base, other.bounds if may_grow else nowhere, LEAF_LEVEL_2D, other.level)
    level = LEAF_LEVEL_2D + len(base_layers.levels)
    other_layers = _layers_holding(other, nowhere, LEAF_LEVEL_2D, level)
    x, y = difference(base_layers.origin, other_layers.origin)

    # An overlap is a row of five positions: that of the node of `base`, and then those of the four of `other`.
    other_roots = [
        other_layers.root if (x >> level) + across == 0 and (y >> level) + down == 0 else 0 for across, down in QUARTERS
    ]
    overlaps = np.array([[base_layers.root, *other_roots]])
    children_top_down = []
    for base_nodes, other_nodes in zip(reversed(base_layers.levels), reversed(other_layers.levels), strict=True):
        level -= 1
        child_overlaps = _split_overlaps(overlaps, base_nodes, other_nodes, (x >> level) & 1, (y >> level) & 1)
        if not may_grow:
            child_overlaps[child_overlaps[:, 0] == 0] = 0
        overlaps, positions = _distinct_rows(child_overlaps)
        children_top_down.append(positions.reshape(-1, 4))

    side = LEAF_SIDE_2D
    base_cells = _with_empty_first(base_layers.leaves)[overlaps[:, 0]]
    other_cells = _join_quarters(_with_empty_first(other_layers.leaves)[overlaps[:, 1:]])
    left, top = x % side, y % side
    merged_cells = merge(base_cells, other_cells[:, top : top + side, left : left + side])
    return _shared_tree(merged_cells, children_top_down[::-1], base_layers.origin)


def _split_overlaps(overlaps: Array, base_nodes: Array, other_nodes: Array, left: int, top: int) -> Array:
    """Return the four overlaps that make up each overlap, one after another.

    Among the 4x4 children of an overlap's four nodes of `other`, the node of `base` begins at (left, top).
    """
    base_children = _with_empty_first(base_nodes)[overlaps[:, 0]]
    other_children = _join_quarters(_with_empty_first(other_nodes)[overlaps[:, 1:]].reshape(-1, 4, 2, 2))
    child_overlaps = np.empty((len(overlaps), 4, 5), np.int64)
    child_overlaps[:, :, 0] = base_children
    for child, (across, down) in enumerate(QUARTERS):
        x, y = left + across, top + down
        child_overlaps[:, child, 1:] = other_children[:, y : y + 2, x : x + 2].reshape(-1, 4)
    return child_overlaps.reshape(-1, 5)


def _shared_tree(leaf_cells: Array, levels: list[Array], origin: tuple[int, ...]) -> Tree:
    """Make a tree in which equal nodes are merged. `levels` run from just above the leaves up to the root.

    Unlike in the layered form, a row gives its children as plain indices, from 0, into the level below.
    """
    side = LEAF_SIDE_2D
    leaf_words = np.array(leaf_cells, np.uint8, order="C").reshape(-1, side * side).view(np.uint64)
    distinct_leaves, positions = _distinct_rows(leaf_words)
    distinct_levels = []
    for children in levels:
        nodes, positions = _distinct_rows(positions[children])
        distinct_levels.append(nodes[1:])
    return from_layers(distinct_leaves[1:].view(np.uint8).reshape(-1, side, side), distinct_levels, origin)


def _with_empty_first(nodes: Array) -> Array:
    """Put an empty node before some leaves or a level, so that a position can be used as an index."""
    return np.concatenate([np.zeros((1, *nodes.shape[1:]), nodes.dtype), nodes])


def _distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Return the distinct rows, with a row of zeros first in any case, and the index of each row among them."""
    distinct, indices = unique_rows(_with_empty_first(rows))
    return distinct, indices[1:]


def _join_quarters(quarters: Array) -> Array:
    """Join squares in fours. `quarters` is indexed [group, quarter, y, x], and the result [group, y, x]."""
    side = quarters.shape[-1]
    return quarters.reshape(-1, 2, 2, side, side).transpose(0, 1, 3, 2, 4).reshape(-1, 2 * side, 2 * side)


def rectangle(region: Region, state: int) -> Tree:
    """Make a filled rectangle of any size, as the overlap of two full squares, which take one node for each level."""
    height = max(0, (max(region.size) - 1).bit_length() - LEAF_LEVEL_2D)
    square_side = LEAF_SIDE_2D << height
    full_leaf = np.full((1, LEAF_SIDE_2D, LEAF_SIDE_2D), state, np.uint8)
    full_node = np.ones((1, 4), np.int64)
    from_top_left = from_layers(full_leaf, [full_node] * height, region.origin)
    from_bottom_right = from_top_left.moved(tuple(side - square_side for side in region.size))
    return combined(from_top_left, from_bottom_right, np.minimum, may_grow=False)


def flipped(tree: Tree) -> Tree:
    """Return the mirror image from left to right, within the same root."""
    leaves, levels = to_layers(tree, LEAF_LEVEL_2D)
    return from_layers(leaves[:, :, ::-1], [level[:, [1, 0, 3, 2]] for level in levels], tree.origin)


def transposed(tree: Tree) -> Tree:
    """Return the tree with x and y swapped, within the same root."""
    leaves, levels = to_layers(tree, LEAF_LEVEL_2D)
    return from_layers(leaves.transpose(0, 2, 1), [level[:, [0, 2, 1, 3]] for level in levels], tree.origin)
