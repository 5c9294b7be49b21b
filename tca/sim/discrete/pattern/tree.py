"""Cells as a tree of halves, in any number of dimensions, read without ever being expanded.

All here is plain numpy, one level of the tree at a time, so that opening a file needs no compiler.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region, pooled, reframed

FULL = 2**32 - 1
"""A node's population stops counting here."""
DEEPEST = 900
MOST_LISTED = 2**25
"""The most live cells that can be listed one by one."""
BAND = 2**16
"""About how many live cells are listed at a time."""


def leaf_level_for(ndim: int) -> int:
    return 3 if ndim <= 2 else 1


def distinct(values: Array) -> Array:
    """np.unique, without the slow import that its first call makes."""
    values = np.sort(values, axis=None)
    return values[np.concatenate(([True], values[1:] != values[:-1]))] if len(values) else values


def joined(blocks: Array, ndim: int) -> Array:
    """A grid of equal blocks as one array. Any axes before the grid's are kept."""
    lead = blocks.ndim - 2 * ndim
    order = [*range(lead), *(lead + axis + part for axis in range(ndim) for part in (0, ndim))]
    sides = [blocks.shape[lead + axis] * blocks.shape[lead + ndim + axis] for axis in range(ndim)]
    return blocks.transpose(order).reshape(*blocks.shape[:lead], *sides)


@dataclass(frozen=True, eq=False)
class Tree:
    children: Array
    """For each node, its parts. Bit `a` of a part's number says which half of axis `a` it is. Node 0 is empty."""
    populations: Array
    leaf_level: int
    leaf_cells: Callable[[Array], Array]
    root: int
    level: int
    """The root's side is 2 to this power."""
    origin: tuple[int, ...]

    NODE_BYTES = 96
    """About, since most nodes are leaves."""

    @property
    def ndim(self) -> int:
        return len(self.origin)

    @property
    def region(self) -> Region:
        return Region(self.origin, (1 << self.level,) * self.ndim)

    @property
    def nbytes(self) -> int:
        return self.NODE_BYTES * len(self.children)

    def moved(self, by: tuple[int, ...]) -> "Tree":
        return replace(self, origin=tuple(a + b for a, b in zip(self.origin, by, strict=True)))

    @cached_property
    def population(self) -> int:
        shares = {self.root: 1}
        total = 0
        while shares:
            below: dict[int, int] = {}
            for node, copies in shares.items():
                if self.populations[node] < FULL:
                    total += copies * int(self.populations[node])
                else:
                    for child in self.children[node].tolist():
                        below[child] = below.get(child, 0) + copies
            shares = below
        return total

    @cached_property
    def bounds(self) -> Region:
        if not self.populations[self.root]:
            return Region.empty(self.ndim)
        ends = [(self._extreme(axis, 0), self._extreme(axis, 1)) for axis in range(self.ndim)]
        starts = tuple(base + low for base, (low, _) in zip(self.origin, ends, strict=True))
        return Region(starts, tuple(high - low + 1 for low, high in ends))

    def _extreme(self, axis: int, side: int) -> int:
        """Follow the nodes that lie against one side of the pattern down to their cells."""
        nodes = np.array([self.root])
        place = 0
        is_outer = (np.arange(2**self.ndim) >> axis & 1) == side
        for _ in range(self.level - self.leaf_level):
            parts = self.children[nodes]
            outer = parts[:, is_outer]
            has_outer = bool(self.populations[outer].any())
            nodes = distinct(outer if has_outer else parts)
            nodes = nodes[self.populations[nodes] > 0]
            place = 2 * place + (side if has_outer else 1 - side)
        along = np.moveaxis(self.leaf_cells(nodes), self.ndim - axis, 0).reshape(1 << self.leaf_level, -1)
        return (place << self.leaf_level) + int(np.flatnonzero(along.any(axis=1))[-side])

    def _halved(self, nodes: Array) -> Array:
        return joined(self.children[nodes].reshape(*nodes.shape, *(2,) * self.ndim), self.ndim)

    def _nodes_over(self, wanted: Region, level: int) -> tuple[Array, Region]:
        """The nodes of one level that cover `wanted`, which lies within the root and counts from its corner."""
        nodes = np.full((1,) * self.ndim, self.root)
        covered = Region((0,) * self.ndim, (1,) * self.ndim)
        for below in reversed(range(level, self.level)):
            covered = Region(tuple(2 * start for start in covered.origin), tuple(2 * side for side in covered.size))
            spans = [(start >> below, (end - 1 >> below) + 1) for start, end in wanted.spans]
            needed = Region(tuple(start for start, _ in spans), tuple(end - start for start, end in spans))
            nodes = self._halved(nodes)[needed.within(covered)]
            covered = needed
        return nodes, covered

    def cells(self, region: Region) -> Array:
        local = Region(tuple(a - b for a, b in zip(region.origin, self.origin, strict=True)), region.size)
        shared = local & Region((0,) * self.ndim, self.region.size)
        if not shared.volume:
            return np.zeros(region.shape, np.uint8)
        nodes, covered = self._nodes_over(shared, self.leaf_level)
        cells = joined(self.leaf_cells(nodes), self.ndim)
        return reframed(cells, Region(tuple(a << self.leaf_level for a in covered.origin), cells.shape[::-1]), local)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Live cells in each of `size` blocks of side 2**shift. Blocks keep to the tree's own grid."""
        blocks = Region(tuple(a - b >> shift for a, b in zip(origin, self.origin, strict=True)), size)
        local = Region(tuple(a << shift for a in blocks.origin), tuple(side << shift for side in size))
        if shift < self.leaf_level:
            cells = replace(self, origin=(0,) * self.ndim).cells(local)
            return pooled(cells > 0, (1 << shift,) * self.ndim)
        shared = local & Region((0,) * self.ndim, self.region.size)
        if not shared.volume:
            return np.zeros(blocks.shape, np.int64)
        nodes, covered = self._nodes_over(shared, shift)
        return reframed(self.populations[nodes], covered, blocks)

    def levels(self, lowest: int | None = None) -> list[Array]:
        """The distinct nodes that hold anything, for each level from the lowest up to the root."""
        levels = [np.array([self.root] if self.populations[self.root] else [], np.int64)]
        for _ in range(self.level - (self.leaf_level if lowest is None else lowest)):
            below = distinct(self.children[levels[-1]])
            levels.append(below[self.populations[below] > 0])
        return levels[::-1]

    def blocks(self, nodes: Array, level: int) -> Array:
        """The cells of each of some nodes of one level."""
        grid = nodes.reshape(-1, *(1,) * self.ndim)
        for _ in range(level - self.leaf_level):
            grid = self._halved(grid)
        return joined(self.leaf_cells(grid), self.ndim)

    def highest_state(self) -> int:
        return int(self.leaf_cells(self.levels()[0]).max(initial=0))

    def check_listable(self) -> None:
        if self.population > MOST_LISTED or max(self.bounds.size) >= 2**62:
            raise TcaError(f"{self.population:,} cells are too many, or too far apart, to list; use .mc")

    def _divided(self, nodes: Array, places: Array) -> tuple[Array, Array]:
        """The parts of some nodes that hold anything, and their places on the next level's grid."""
        owners, parts = np.nonzero(self.populations[self.children[nodes]])
        halves = (parts[:, None] >> np.arange(self.ndim) & 1).astype(np.uint64)
        return self.children[nodes[owners], parts], 2 * places[owners] + halves

    def leaves_in_bands(self) -> Iterator[tuple[Array, Array]]:
        """The cells of each leaf, and its corner counted from that of `bounds`, a band of the last axis at a time."""
        self.check_listable()
        # Places may overflow, but their differences come out right.
        corner = np.array([(a - b) % 2**64 for a, b in zip(self.bounds.origin, self.origin, strict=True)], np.uint64)
        bands = [(np.array([self.root]), np.zeros((1, self.ndim), np.uint64), self.level)]
        while bands:
            nodes, places, level = bands.pop()
            if level == self.leaf_level:
                yield self.leaf_cells(nodes), ((places << np.uint64(level)) - corner).view(np.int64)
                continue
            is_large = self.populations[nodes].sum() > BAND
            nodes, places = self._divided(nodes, places)
            is_later = (places[:, -1] & 1 > 0) & is_large
            bands += [(nodes[half], places[half], level - 1) for half in (is_later, ~is_later) if half.any()]

    def rows_in_bands(self) -> Iterator[tuple[Array, Array]]:
        """The same as the leaves' rows that hold anything, in reading order, and the place of each one's first cell."""
        side = 1 << self.leaf_level
        offsets = np.argwhere(np.ones((*(side,) * (self.ndim - 1), 1)))[:, ::-1]
        for cells, corners in self.leaves_in_bands():
            rows = np.ascontiguousarray(cells).reshape(-1, side)
            used = np.flatnonzero(rows.view(f"u{side}"))
            places = corners.take(used // len(offsets), axis=0) + offsets.take(used & len(offsets) - 1, axis=0)
            order = np.lexsort(places.T)
            yield rows.take(used[order], axis=0), places.take(order, axis=0)

    def listed(self) -> tuple[Array, Array]:
        """The places of the live cells, counted from the corner of `bounds`, and their states, in reading order."""
        places, states = [np.zeros((0, self.ndim), np.int64)], [np.zeros(0, np.uint8)]
        for rows, firsts in self.rows_in_bands():
            owners, columns = np.nonzero(rows)
            places.append(firsts[owners])
            places[-1][:, 0] += columns
            states.append(rows[owners, columns])
        return np.concatenate(places), np.concatenate(states)
