"""Makes trees: from arrays, from lists of cells, and from other trees."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import FULL, Tree, leaf_level_for
from tca.sim.geometry.region import Region, reframed


def tree_of(leaves: Array, levels: list[Array], origin: tuple[int, ...]) -> Tree:
    """Each of `levels` gives the children of its nodes by their places, from 1, in the level below; 0 is empty.

    The root is the first node of the last level.
    """
    leaves = np.concatenate([np.zeros((1, *leaves.shape[1:]), np.uint8), leaves])
    populations = np.count_nonzero(leaves.reshape(len(leaves), -1), axis=1)
    return tree_over(leaves.__getitem__, populations, levels, origin)


def tree_over(leaf_cells: Callable[[Array], Array], below: Array, levels: list[Array], origin: tuple[int, ...]) -> Tree:
    """`below` has the population of each leaf, and the first leaf is the empty one."""
    total = len(below) + sum(map(len, levels))
    first = 0
    count = len(below) - 1
    children = np.zeros((total, 2 ** len(origin)), np.int32)
    populations = np.zeros(total, np.int64)
    populations[: len(below)] = below
    for level in levels:
        nodes = np.s_[first + count + 1 : first + count + 1 + len(level)]
        children[nodes] = np.where(level > 0, level + first, 0)
        populations[nodes] = np.minimum(sum(populations[column] for column in children[nodes].T), FULL)
        first = first + count
        count = len(level)
    leaf_level = leaf_cells(np.zeros(1, int)).shape[1].bit_length() - 1
    return Tree(
        children, populations, leaf_level, leaf_cells, first + 1 if count else 0, leaf_level + len(levels), origin
    )


def grouped(places: Array) -> tuple[Array, Array]:
    """The distinct rows of `places`, and which of them each row is."""
    order = np.lexsort(places.T)
    ordered = places[order]
    is_first = np.concatenate(([True], (ordered[1:] != ordered[:-1]).any(axis=1)))[: len(places)]
    groups = np.empty(len(places), np.int64)
    groups[order] = np.cumsum(is_first) - 1
    return ordered[is_first], groups


def _from_leaves(leaves: Array, places: Array, origin: tuple[int, ...], depth: int = 2) -> Tree:
    levels: list[Array] = []
    while places.any() or len(levels) < depth:
        parts = (places & 1) @ (1 << np.arange(len(origin)))
        places, parents = grouped(places >> 1)
        levels.append(np.zeros((len(places), 2 ** len(origin)), np.int32))
        levels[-1][parents, parts] = np.arange(1, len(parents) + 1)
    return tree_of(leaves, levels, origin)


def from_array(cells: Array, origin: tuple[int, ...]) -> Tree:
    ndim = cells.ndim
    side = 1 << leaf_level_for(cells.ndim)
    padded = np.pad(cells.astype(np.uint8, copy=False), [(0, -length % side) for length in cells.shape])
    split = padded.reshape([part for length in padded.shape for part in (length // side, side)])
    blocks = split.transpose([*range(0, 2 * ndim, 2), *range(1, 2 * ndim, 2)])
    is_used = blocks.any(axis=tuple(range(ndim, 2 * ndim)))
    return _from_leaves(blocks[is_used], np.argwhere(is_used)[:, ::-1], origin)


def from_blocks(read: Callable[[Array], Array], places: Array, side: int, origin: tuple[int, ...]) -> Tree:
    """`places` count in square blocks from `origin`. `read` gives the blocks at some of them."""
    corner = places.min(axis=0, initial=0)
    count = side // 8
    leaves = []
    leaf_places = []
    for some in np.array_split(places, len(places) // 4096 + 1):  # Many leaves are empty, so hold only a few of those.
        blocks = read(some).reshape(-1, count, 8, count, 8)
        owners, down, across = np.nonzero(blocks.view(np.uint64).any(axis=(2, 4)))
        leaves.append(blocks[owners, down, :, across])
        leaf_places.append((some[owners] - corner) * count + np.stack([across, down], axis=1))
    origin = tuple(base + side * first for base, first in zip(origin, corner.tolist(), strict=True))
    leaves = [np.concatenate(leaves)]
    return _from_leaves(leaves.pop(), np.concatenate(leaf_places), origin)


def from_list(places: Array, states: Array | int, origin: tuple[int, ...]) -> Tree:
    """`places` has a row of coordinates for each cell, counted from `origin`."""
    corner = places.min(axis=0) if len(places) else np.zeros(len(origin), np.int64)
    places = places - corner
    origin = tuple(a + b for a, b in zip(origin, corner.tolist(), strict=True))
    level = leaf_level_for(len(origin))
    leaf_places, owners = grouped(places >> level)
    leaves = np.zeros((len(leaf_places), *(1 << level,) * len(origin)), np.uint8)
    leaves[(owners, *(places & (1 << level) - 1).T[::-1])] = states
    return _from_leaves(leaves, leaf_places, origin)


def aligned(tree: Tree, origin: tuple[int, ...], level: int) -> Tree:
    """The same cells under a root of this corner and level."""
    if level > 60:
        raise TcaError("the pattern lies too far out to be moved")
    tree, leaf_level = compacted(tree), leaf_level_for(tree.ndim)
    side = 1 << leaf_level
    offset = np.subtract(tree.bounds.origin, origin)
    blocks = [np.zeros((0, *(side,) * tree.ndim), np.uint8)]
    places = [np.zeros((0, tree.ndim), np.int64)]
    for leaves, corners in tree.leaves_in_bands() if tree.population else ():
        # Each leaf lands across the same corner of the new grid, and so in up to two new leaves along each axis.
        shifts = ((corners[0] + offset) % side).tolist()
        spread = np.pad(leaves, [(0, 0), *((shift, side - shift) for shift in reversed(shifts))])
        for part in np.ndindex((2,) * tree.ndim):
            cells = spread[(slice(None), *(slice(half * side, half * side + side) for half in reversed(part)))]
            is_used = cells.any(axis=tuple(range(1, cells.ndim)))
            blocks.append(cells[is_used])
            places.append((corners[is_used] + offset >> leaf_level) + part)
    leaf_places, owners = grouped(np.concatenate(places))
    merged = np.zeros((len(leaf_places), *(side,) * tree.ndim), np.uint8)
    for cells, rows in zip(blocks, np.split(owners, np.cumsum([len(each) for each in blocks])), strict=False):
        merged[rows] |= cells
    return _from_leaves(merged, leaf_places, origin, level - leaf_level)


def parts_of(tree: Tree, leaf_level: int) -> tuple[Array, list[Array]]:
    """The arguments of `tree_of` that give just this tree's cells, with leaves no smaller than they are."""
    if tree.level < leaf_level:
        return tree.cells(Region(tree.origin, (1 << leaf_level,) * tree.ndim))[None], []
    nodes = tree.levels(leaf_level)
    levels = []
    for below, level in pairwise(nodes):
        children = tree.children[level]
        levels.append(np.where(tree.populations[children] > 0, np.searchsorted(below, children) + 1, 0))
    return tree.blocks(nodes[0], leaf_level), levels


def compacted(tree: Tree, restate: Callable[[Array], Array] = lambda cells: cells) -> Tree:
    """A copy that owns its arrays, and holds nothing else."""
    leaves, levels = parts_of(tree, max(tree.leaf_level, leaf_level_for(tree.ndim)))
    return tree_of(restate(leaves), levels, tree.origin)


def with_cell(tree: Tree, place: tuple[int, ...], state: int) -> Tree:
    ndim = tree.ndim
    leaf_level = max(tree.leaf_level, leaf_level_for(tree.ndim))
    leaves, levels = parts_of(tree, leaf_level)
    origin = tree.origin
    while not (Region(origin, (1 << leaf_level + len(levels),) * ndim) & Region(place, (1,) * ndim)).volume:
        is_after = [start > at for start, at in zip(origin, place, strict=True)]
        origin = tuple(
            start - (after << leaf_level + len(levels)) for start, after in zip(origin, is_after, strict=True)
        )
        top = np.zeros((1, 2**ndim), np.int64)
        top[0, sum(after << axis for axis, after in enumerate(is_after))] = min(1, len([leaves, *levels][-1]))
        levels.append(top)
    # Nodes may be shared, so the path down to the cell is copied. The new root goes first.
    layers = [leaves, *levels]
    offsets = [at - start for at, start in zip(place, origin, strict=True)]
    node = min(1, len(layers[-1]))
    path = []
    for depth in reversed(range(len(layers))):
        path.append(layers[depth][node - 1].copy() if node else np.zeros(layers[depth].shape[1:], layers[depth].dtype))
        if depth:
            part = sum((offset >> leaf_level + depth - 1 & 1) << axis for axis, offset in enumerate(offsets))
            node = path[-1][part]
            path[-1][part] = len(layers[depth - 1]) + 1
    path[-1][tuple(offset % (1 << leaf_level) for offset in reversed(offsets))] = state
    layers = [np.concatenate([layer, copy[None]]) for layer, copy in zip(layers, reversed(path), strict=True)]
    layers[-1] = layers[-1][-1:]
    return tree_of(layers[0], layers[1:], origin)


def in_dimensions(tree: Tree, ndim: int) -> Tree:
    """The same cells with axes added, or with flat ones taken away."""
    if ndim == tree.ndim:
        return tree
    places, states = tree.listed()
    places = reframed(places, Region((0, 0), places.shape[::-1]), Region((0, 0), (ndim, len(places))))
    return from_list(places, states, (*tree.bounds.origin, *(0,) * ndim)[:ndim])
