"""`Tree`: cells as a tree of halves, in any number of dimensions. The package's docstring has a diagram.

A tree is read without ever being expanded. All here is plain numpy, one level of the tree at a time, so that opening a
file needs no compiler.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region, pooled, reframed

MAX_NODE_POPULATION = 2**32 - 1
"""The population at which a node stops counting, so that HashLife can keep it in 32 bits."""
MAX_LEVEL = 900
"""The highest level of a root, and so the power of two that is the greatest width of a pattern."""
MAX_LISTED_CELLS = 2**25
"""The most live cells that can be listed one by one."""
MAX_LISTED_SIDE = 2**62
"""A pattern that is listed must be narrower than this, so that its places fit in 64 bits."""
CELLS_PER_BAND = 2**16
"""About how many live cells are listed at a time. Each such *band* is a range along the last axis: in 2D, some rows."""


def leaf_level_for(ndim: int) -> int:
    """Return the level of the leaves of a new tree, whose side is 2 to that power."""
    return 3 if ndim <= 2 else 1


def difference(place: tuple[int, ...], origin: tuple[int, ...]) -> tuple[int, ...]:
    """Return a place counted from an origin. This is not done by numpy, since coordinates may pass 64 bits."""
    return tuple(end - start for end, start in zip(place, origin, strict=True))


def _sorted_unique(values: Array) -> Array:
    """Do what np.unique does, without the slow import that its first call makes."""
    values = np.sort(values, axis=None)
    if not len(values):
        return values
    is_first = np.concatenate(([True], values[1:] != values[:-1]))
    return values[is_first]


def _join_blocks(blocks: Array, ndim: int) -> Array:
    """Join a grid of equal blocks into one array.

    The last `ndim` axes are within a block, and the `ndim` before those are the grid's. Any earlier axes are kept.
    """
    kept_axes = blocks.ndim - 2 * ndim
    order = list(range(kept_axes))
    shape = list(blocks.shape[:kept_axes])
    for grid_axis in range(kept_axes, kept_axes + ndim):
        block_axis = grid_axis + ndim
        order += [grid_axis, block_axis]
        shape.append(blocks.shape[grid_axis] * blocks.shape[block_axis])
    return blocks.transpose(order).reshape(shape)


@dataclass(frozen=True, eq=False)
class Tree:
    """Cells in a square or a cube that is halved again and again, and whose equal parts may be shared."""

    children: Array
    """The children of each node that is not a leaf. Bit n of a child's index says which half of axis n it is."""
    populations: Array
    """The live cells of each node, up to the most that 32 bits hold. A node with none is empty, whatever its number."""
    leaf_level: int
    """A leaf's side is 2 to this power."""
    leaf_cells: Callable[[Array], Array]
    """A function that takes an array of leaves, and gives their states along further axes."""
    root: int
    level: int
    """The root's side is 2 to this power."""
    origin: tuple[int, ...]
    """The place of the root's first cell."""

    NODE_BYTES = 96
    """About how much memory a node takes, given that most nodes are leaves."""

    @property
    def ndim(self) -> int:
        return len(self.origin)

    @property
    def region(self) -> Region:
        """The whole square that the root covers."""
        return Region(self.origin, (1 << self.level,) * self.ndim)

    @property
    def nbytes(self) -> int:
        return self.NODE_BYTES * len(self.children)

    def moved(self, by: tuple[int, ...]) -> "Tree":
        return replace(self, origin=tuple(start + offset for start, offset in zip(self.origin, by, strict=True)))

    # Measuring.

    @cached_property
    def population(self) -> int:
        """The exact number of live cells. A node whose count has overflowed is added up from its children."""
        total = 0
        copies_by_node = {self.root: 1}
        while copies_by_node:
            copies_by_child: dict[int, int] = {}
            for node, copies in copies_by_node.items():
                if self.populations[node] < MAX_NODE_POPULATION:
                    total += copies * int(self.populations[node])
                else:
                    for child in self.children[node].tolist():
                        copies_by_child[child] = copies_by_child.get(child, 0) + copies
            copies_by_node = copies_by_child
        return total

    @cached_property
    def bounds(self) -> Region:
        """The smallest box that holds the live cells."""
        if not self.populations[self.root]:
            return Region.empty(self.ndim)
        spans = [
            (start + self._outermost_cell(axis, half=0), start + self._outermost_cell(axis, half=1) + 1)
            for axis, start in enumerate(self.origin)
        ]
        return Region.of_spans(spans)

    def _outermost_cell(self, axis: int, half: int) -> int:
        """Return the lowest coordinate of a live cell along an axis if `half` is 0, or the highest if it is 1.

        It counts from the root's corner. It is found a bit at a time, by following the nodes that lie against that side
        of the pattern down to their cells.
        """
        is_outer_child = ((np.arange(2**self.ndim) >> axis) & 1) == half
        nodes = np.array([self.root])
        leaf_coordinate = 0
        for _ in range(self.level - self.leaf_level):
            children = self.children[nodes]
            outer_children = children[:, is_outer_child]
            if self.populations[outer_children].any():
                nodes = _sorted_unique(outer_children)
                leaf_coordinate = 2 * leaf_coordinate + half
            else:
                nodes = _sorted_unique(children)
                leaf_coordinate = 2 * leaf_coordinate + 1 - half
            nodes = nodes[self.populations[nodes] > 0]
        leaf_side = 1 << self.leaf_level
        slices = np.moveaxis(self.leaf_cells(nodes), self.ndim - axis, 0).reshape(leaf_side, -1)
        live_slices = np.flatnonzero(slices.any(axis=1))
        return leaf_coordinate * leaf_side + int(live_slices[-1] if half else live_slices[0])

    def highest_state(self) -> int:
        leaves = self.nodes_by_level()[0]
        return int(self.leaf_cells(leaves).max(initial=0))

    # Reading regions.

    def _split_grid(self, nodes: Array) -> Array:
        """Turn a grid of nodes into the grid of their children, which is twice as long along each axis."""
        children = self.children[nodes].reshape(*nodes.shape, *(2,) * self.ndim)
        return _join_blocks(children, self.ndim)

    def _grid_covering(self, wanted: Region, level: int) -> tuple[Array, Region]:
        """Return the grid of the nodes of one level that cover a region, and where that grid is, counted in nodes.

        `wanted` must lie within the root, and counts from its corner.
        """
        nodes = np.full((1,) * self.ndim, self.root)
        covered = Region((0,) * self.ndim, (1,) * self.ndim)
        for child_level in reversed(range(level, self.level)):
            children_cover = _scaled_up(covered, shift=1)
            spans = [(start >> child_level, ((end - 1) >> child_level) + 1) for start, end in wanted.spans]
            covered = Region.of_spans(spans)
            nodes = self._split_grid(nodes)[covered.within(children_cover)]
        return nodes, covered

    def _part_within_root(self, region: Region) -> Region:
        """Cut a region, which counts from the root's corner, to the root."""
        return region & Region((0,) * self.ndim, self.region.size)

    def cells(self, region: Region) -> Array:
        """Return the states of the cells in any region, with x as the last axis."""
        return self._cells_from_corner(Region(difference(region.origin, self.origin), region.size))

    def _cells_from_corner(self, region: Region) -> Array:
        within_root = self._part_within_root(region)
        if not within_root.volume:
            return np.zeros(region.shape, np.uint8)
        leaves, covered = self._grid_covering(within_root, self.leaf_level)
        cells = _join_blocks(self.leaf_cells(leaves), self.ndim)
        return reframed(cells, _scaled_up(covered, self.leaf_level), region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Count the live cells in each block of side 2**shift, in a grid of `size` blocks.

        The blocks are aligned with the tree's nodes. The first is the one that holds the cell at `origin`.
        """
        first_block = tuple(offset >> shift for offset in difference(origin, self.origin))
        blocks = Region(first_block, size)
        region = _scaled_up(blocks, shift)
        if shift < self.leaf_level:
            return pooled(self._cells_from_corner(region) > 0, (1 << shift,) * self.ndim)
        within_root = self._part_within_root(region)
        if not within_root.volume:
            return np.zeros(blocks.shape, np.int64)
        nodes, covered = self._grid_covering(within_root, shift)
        return reframed(self.populations[nodes], covered, blocks)

    # Reading nodes.

    def nodes_by_level(self, lowest: int | None = None) -> list[Array]:
        """List the distinct nodes that hold anything, in order, for each level from `lowest` up to the root.

        The lowest level is that of the leaves, unless another is given.
        """
        if lowest is None:
            lowest = self.leaf_level
        nodes = np.array([self.root] if self.populations[self.root] else [], np.int64)
        top_down = [nodes]
        for _ in range(self.level - lowest):
            children = _sorted_unique(self.children[nodes])
            nodes = children[self.populations[children] > 0]
            top_down.append(nodes)
        return top_down[::-1]

    def blocks(self, nodes: Array, level: int) -> Array:
        """Return the cells of each of some nodes of one level."""
        grids = nodes.reshape(-1, *(1,) * self.ndim)
        for _ in range(level - self.leaf_level):
            grids = self._split_grid(grids)
        return _join_blocks(self.leaf_cells(grids), self.ndim)

    # Listing live cells.

    def check_listable(self) -> None:
        """Raise if the live cells are too many, or too far apart, to be listed one by one."""
        if self.population > MAX_LISTED_CELLS or max(self.bounds.size) >= MAX_LISTED_SIDE:
            raise TcaError(f"{self.population:,} cells are too many, or too far apart, to list; use .mc")

    def _live_children(self, nodes: Array, places: Array) -> tuple[Array, Array]:
        """Return the children of some nodes that hold anything, and their places. Places count in nodes."""
        parents, child_indices = np.nonzero(self.populations[self.children[nodes]])
        halves = ((child_indices[:, None] >> np.arange(self.ndim)) & 1).astype(np.uint64)
        return self.children[nodes[parents], child_indices], 2 * places[parents] + halves

    def leaves_in_bands(self) -> Iterator[tuple[Array, Array]]:
        """Yield the cells of the live leaves, and their corners counted from that of `bounds`, a band at a time.

        A *band* is all the leaves within some range along the last axis. The bands come in order along that axis.
        """
        self.check_listable()
        # Places may overflow 64 bits, but their differences come out right.
        bounds_corner = np.array([offset % 2**64 for offset in difference(self.bounds.origin, self.origin)], np.uint64)
        pending_bands = [(np.array([self.root]), np.zeros((1, self.ndim), np.uint64), self.level)]
        while pending_bands:
            nodes, places, level = pending_bands.pop()
            if level == self.leaf_level:
                corners = (places << np.uint64(level)) - bounds_corner
                yield self.leaf_cells(nodes), corners.view(np.int64)
                continue
            should_split = self.populations[nodes].sum() > CELLS_PER_BAND
            children, child_places = self._live_children(nodes, places)
            is_in_later_band = ((child_places[:, -1] & 1) > 0) & should_split
            for is_in_band in (is_in_later_band, ~is_in_later_band):  # The earlier band goes on top of the stack.
                if is_in_band.any():
                    pending_bands.append((children[is_in_band], child_places[is_in_band], level - 1))

    def rows_in_bands(self) -> Iterator[tuple[Array, Array]]:
        """Yield the leaves' rows that hold anything, in reading order, and where each starts within `bounds`."""
        side = 1 << self.leaf_level
        first_column = np.ones((side,) * (self.ndim - 1) + (1,))
        row_offsets = np.argwhere(first_column)[:, ::-1]
        rows_per_leaf = len(row_offsets)
        for cells, corners in self.leaves_in_bands():
            rows = np.ascontiguousarray(cells).reshape(-1, side)
            live_rows = np.flatnonzero(rows.view(f"u{side}"))  # Each row is tested as one integer.
            leaves = live_rows // rows_per_leaf
            rows_in_leaf = live_rows & (rows_per_leaf - 1)  # A quicker `%`, since that is a power of two.
            starts = corners.take(leaves, axis=0) + row_offsets.take(rows_in_leaf, axis=0)
            reading_order = np.lexsort(starts.T)
            yield rows.take(live_rows[reading_order], axis=0), starts.take(reading_order, axis=0)

    def live_cells(self) -> tuple[Array, Array]:
        """Return the places of the live cells, from the corner of `bounds`, and their states, in reading order."""
        place_batches = [np.zeros((0, self.ndim), np.int64)]
        state_batches = [np.zeros(0, np.uint8)]
        for rows, starts in self.rows_in_bands():
            row_numbers, columns = np.nonzero(rows)
            places = starts[row_numbers]
            places[:, 0] += columns
            place_batches.append(places)
            state_batches.append(rows[row_numbers, columns])
        return np.concatenate(place_batches), np.concatenate(state_batches)


def _scaled_up(region: Region, shift: int) -> Region:
    """Convert a region that counts in blocks of side 2**shift to one that counts in their parts."""
    return Region(tuple(start << shift for start in region.origin), tuple(side << shift for side in region.size))
