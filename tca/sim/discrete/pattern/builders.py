"""Makes trees from arrays, from lists of cells and from other trees, and converts to and from the layered form.

The package's docstring explains the layered form, which is an array of leaves and a list of levels.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import MAX_NODE_POPULATION, Tree, leaf_level_for
from tca.sim.geometry.region import Region

MIN_LEVELS = 2
"""The fewest levels that a new tree has above its leaves, which in 2D makes its root as large as HashLife needs."""
BLOCKS_PER_READ = 4096
"""How many blocks are read at a time. Many of their leaves are empty, so they should not all be held at once."""
MAX_ALIGNED_LEVEL = 60
"""The highest level of root that `move_under_root` takes, since it works out places in 64 bits."""


def from_layers(leaves: Array, levels: list[Array], origin: tuple[int, ...]) -> Tree:
    """Make a tree from its layered form.

    A row of a level gives a node's children by their positions in the level below, from 1, with 0 for an empty child.
    The root is the first row of the last level.
    """
    empty_leaf = np.zeros((1, *leaves.shape[1:]), np.uint8)
    leaves = np.concatenate([empty_leaf, leaves])
    leaf_populations = np.count_nonzero(leaves.reshape(len(leaves), -1), axis=1)
    return tree_over_leaves(leaves.__getitem__, leaf_populations, levels, origin)


def tree_over_leaves(
    leaf_cells: Callable[[Array], Array], leaf_populations: Array, levels: list[Array], origin: tuple[int, ...]
) -> Tree:
    """Make a tree from levels in layered form, over leaves that the caller stores. Leaf 0 must be the empty one."""
    node_count = len(leaf_populations) + sum(map(len, levels))
    children = np.zeros((node_count, 2 ** len(origin)), np.int32)
    populations = np.zeros(node_count, np.int64)
    populations[: len(leaf_populations)] = leaf_populations

    # The nodes are numbered level by level. Those of the latest level so far run from `start` to just before `end`.
    start = 1
    end = len(leaf_populations)
    for level in levels:
        new_nodes = slice(end, end + len(level))
        children[new_nodes] = np.where(level > 0, level + (start - 1), 0)
        totals = sum(populations[column] for column in children[new_nodes].T)
        populations[new_nodes] = np.minimum(totals, MAX_NODE_POPULATION)
        start, end = end, end + len(level)
    root = start if end > start else 0

    leaf_side = leaf_cells(np.zeros(1, int)).shape[1]
    leaf_level = leaf_side.bit_length() - 1
    return Tree(children, populations, leaf_level, leaf_cells, root, leaf_level + len(levels), origin)


def to_layers(tree: Tree, leaf_level: int) -> tuple[Array, list[Array]]:
    """Return a tree's layered form, with leaves of a level no lower than its own, and with no empty or unused nodes."""
    if tree.level < leaf_level:
        one_leaf = Region(tree.origin, (1 << leaf_level,) * tree.ndim)
        return tree.cells(one_leaf)[None], []
    nodes_by_level = tree.nodes_by_level(leaf_level)
    levels = []
    for nodes_below, nodes in pairwise(nodes_by_level):
        children = tree.children[nodes]
        positions = np.searchsorted(nodes_below, children) + 1
        levels.append(np.where(tree.populations[children] > 0, positions, 0))
    return tree.blocks(nodes_by_level[0], leaf_level), levels


def compact_copy(tree: Tree, change_states: Callable[[Array], Array] | None = None) -> Tree:
    """Copy a tree into arrays of its own that hold nothing else, and map its states to others if that is asked for."""
    leaves, levels = to_layers(tree, max(tree.leaf_level, leaf_level_for(tree.ndim)))
    if change_states:
        leaves = change_states(leaves)
    return from_layers(leaves, levels, tree.origin)


def unique_rows(places: Array) -> tuple[Array, Array]:
    """Return the distinct rows of an array in reading order, and for each of its rows, the index of that among them."""
    order = np.lexsort(places.T)
    ordered = places[order]
    is_first = np.ones(len(places), bool)
    is_first[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    indices = np.empty(len(places), np.int64)
    indices[order] = np.cumsum(is_first) - 1
    return ordered[is_first], indices


def _from_leaves(leaves: Array, places: Array, origin: tuple[int, ...], min_levels: int = MIN_LEVELS) -> Tree:
    """Make a tree from leaves at distinct places, which count in leaves from `origin`, and are not negative."""
    ndim = len(origin)
    axis_bits = 1 << np.arange(ndim)
    levels: list[Array] = []
    while places.any() or len(levels) < min_levels:
        child_indices = (places & 1) @ axis_bits
        places, parents = unique_rows(places >> 1)
        level = np.zeros((len(places), 2**ndim), np.int32)
        level[parents, child_indices] = np.arange(1, len(parents) + 1)
        levels.append(level)
    return from_layers(leaves, levels, origin)


def from_array(cells: Array, origin: tuple[int, ...]) -> Tree:
    """Make a tree from an array whose first cell is at `origin`."""
    ndim = cells.ndim
    side = 1 << leaf_level_for(ndim)
    padded = np.pad(cells.astype(np.uint8, copy=False), [(0, -length % side) for length in cells.shape])
    # Split each axis into one that picks a leaf and one within the leaf, and bring the former to the front. In 2D,
    # `leaf_grid` is indexed [leaf's row, leaf's column, y in the leaf, x in the leaf].
    split_shape: list[int] = []
    for length in padded.shape:
        split_shape += [length // side, side]
    leaf_grid = padded.reshape(split_shape).transpose([*range(0, 2 * ndim, 2), *range(1, 2 * ndim, 2)])
    is_live = leaf_grid.any(axis=tuple(range(ndim, 2 * ndim)))
    return _from_leaves(leaf_grid[is_live], np.argwhere(is_live)[:, ::-1], origin)


def from_blocks(read_blocks: Callable[[Array], Array], places: Array, side: int, origin: tuple[int, ...]) -> Tree:
    """Make a 2D tree from square blocks, whose side is a multiple of a leaf's.

    `places` count in blocks from `origin`, and `read_blocks` returns the blocks at some of them.
    """
    leaf_side = 1 << leaf_level_for(2)
    leaves_across = side // leaf_side
    first_block = places.min(axis=0, initial=0)
    leaf_batches = []
    place_batches = []
    for batch in np.array_split(places, len(places) // BLOCKS_PER_READ + 1):
        blocks = read_blocks(batch).reshape(-1, leaves_across, leaf_side, leaves_across, leaf_side)
        is_live = blocks.view(np.uint64).any(axis=(2, 4))  # Each row of a leaf is tested as one integer.
        block_numbers, leaf_rows, leaf_columns = np.nonzero(is_live)
        leaf_batches.append(blocks[block_numbers, leaf_rows, :, leaf_columns])
        places_in_block = np.stack([leaf_columns, leaf_rows], axis=1)
        place_batches.append((batch[block_numbers] - first_block) * leaves_across + places_in_block)
    leaves = np.concatenate(leaf_batches)
    del leaf_batches  # A large pattern should not be in memory more times than it must be.
    tree_origin = tuple(start + side * block for start, block in zip(origin, first_block.tolist(), strict=True))
    return _from_leaves(leaves, np.concatenate(place_batches), tree_origin)


def from_list(places: Array, states: Array | int, origin: tuple[int, ...]) -> Tree:
    """Make a tree from a list of live cells. `places` has a row of coordinates for each, counted from `origin`."""
    ndim = len(origin)
    corner = places.min(axis=0) if len(places) else np.zeros(ndim, np.int64)
    tree_origin = tuple(start + offset for start, offset in zip(origin, corner.tolist(), strict=True))
    places = places - corner
    leaf_level = leaf_level_for(ndim)
    leaf_side = 1 << leaf_level
    leaf_places, leaf_numbers = unique_rows(places >> leaf_level)
    places_in_leaf = places & (leaf_side - 1)
    leaves = np.zeros((len(leaf_places), *(leaf_side,) * ndim), np.uint8)
    leaves[(leaf_numbers, *places_in_leaf.T[::-1])] = states
    return _from_leaves(leaves, leaf_places, tree_origin)


def move_under_root(tree: Tree, origin: tuple[int, ...], level: int) -> Tree:
    """Return the same cells under a root that has this corner and level, and that must hold them all."""
    if level > MAX_ALIGNED_LEVEL:
        raise TcaError("the pattern lies too far out to be moved")
    tree = compact_copy(tree)
    leaf_level = leaf_level_for(tree.ndim)
    leaf_shape = (1 << leaf_level,) * tree.ndim
    bounds_from_origin = np.subtract(tree.bounds.origin, origin)
    batches = []
    if tree.population:
        for leaves, corners in tree.leaves_in_bands():
            batches += _cut_along_new_leaves(leaves, corners + bounds_from_origin, leaf_level)

    # Several fragments may make up one new leaf, but no two of them are in the same batch. That matters because
    # numpy's `|=` would keep only one of them if an index came twice.
    no_places = np.zeros((0, tree.ndim), np.int64)
    leaf_places, leaf_numbers = unique_rows(np.concatenate([no_places, *(places for _, places in batches)]))
    new_leaves = np.zeros((len(leaf_places), *leaf_shape), np.uint8)
    first = 0
    for fragments, _ in batches:
        new_leaves[leaf_numbers[first : first + len(fragments)]] |= fragments
        first += len(fragments)
    return _from_leaves(new_leaves, leaf_places, origin, level - leaf_level)


def _cut_along_new_leaves(leaves: Array, corners: Array, leaf_level: int) -> list[tuple[Array, Array]]:
    """Cut leaves along another grid of leaves, from whose origin their `corners` count.

    Every leaf lies across the new grid in the same way, and so falls in up to two new leaves along each axis. For each
    of those ways to fall, this gives the fragments that hold anything, as whole leaves, and their places in leaves.
    """
    side = 1 << leaf_level
    ndim = corners.shape[1]
    offsets = (corners[0] % side).tolist()
    margins = [(offset, side - offset) for offset in reversed(offsets)]
    doubled = np.pad(leaves, [(0, 0), *margins])
    batches = []
    for halves in np.ndindex((2,) * ndim):
        window = [slice(half * side, (half + 1) * side) for half in reversed(halves)]
        fragments = doubled[(slice(None), *window)]
        is_live = fragments.any(axis=tuple(range(1, fragments.ndim)))
        batches.append((fragments[is_live], (corners[is_live] >> leaf_level) + halves))
    return batches
