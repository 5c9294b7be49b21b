"""`Pattern`: an arrangement of discrete cells, apart from any rule. The package's docstring says how it is stored."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, convolved
from tca.sim.discrete.pattern import builders, tree_edits
from tca.sim.discrete.pattern.tree import CELLS_PER_BAND, Tree, difference, leaf_level_for
from tca.sim.geometry.region import MAX_CELLS, Region, occupied, pooled, reframed

MAX_SMALL_VOLUME = 2**16
"""In a box of up to so many cells, a plain array is quicker than a tree."""
MAX_VOLUME_PER_LISTED_CELL = 16
"""A list of cells becomes a tree if its box is not small, and has more than so many cells for each live one."""
MAX_VOLUME_PER_CELL_IN_ONE_BLOCK = 64
"""A pattern is given to an engine as one block if its box has at most so many cells for each live one."""
MAX_ARRAY_GROWTH = 4
"""Setting a cell turns an array into a tree if its box would grow by more than this factor, and would not be small."""
MAX_LINE_CELLS = 2**20
MAX_POOLING_SHIFT = 40
"""A block of side 2**this already holds any array, and its side still fits in 64 bits."""


@dataclass(frozen=True, eq=False)
class Pattern:
    """An immutable arrangement of cells, in any number of dimensions. State 0 is empty.

    Two patterns are equal if they have the same states in the same places. A place is (x, y, ...), while an array of
    cells has x as its last axis.

    `a | b` lays b over a, `a - b` clears the places that b covers, and `a & region` keeps what is in the region.
    """

    _cells: Array | Tree
    """The cells, as a tree or as an array that covers exactly `bounds`."""
    bounds: Region
    """The smallest box that holds the live cells."""

    def __post_init__(self) -> None:
        if not isinstance(self._cells, Tree):
            self._cells.flags.writeable = False

    # Making patterns.

    @classmethod
    def of(cls, array: Array, origin: tuple[int, ...] | None = None) -> "Pattern":
        """Make a pattern from a copy of an array, whose first cell is at `origin`."""
        whole = Region(origin or (0,) * array.ndim, array.shape[::-1])
        bounds = occupied(array, whole.origin)
        return cls(array[bounds.within(whole)].astype(np.uint8), bounds)

    @classmethod
    def of_trimmed(cls, array: Array, origin: tuple[int, ...]) -> "Pattern":
        """Make a pattern that takes over an array of bytes with no empty margin. This is quicker than `of`."""
        return cls(array, Region(origin, array.shape[::-1]))

    @classmethod
    def of_tree(cls, tree: Tree) -> "Pattern":
        return cls(tree, tree.bounds)

    @classmethod
    def from_places(cls, places: Array, states: Array | int = 1) -> "Pattern":
        """Make a pattern from a list of its live cells. `places` has a row of coordinates for each."""
        if not len(places):
            return cls.empty(places.shape[1])
        corner = places.min(axis=0)
        size = places.max(axis=0) - corner + 1
        bounds = Region(tuple(corner.tolist()), tuple(size.tolist()))
        offsets = places - corner
        if bounds.volume > max(MAX_SMALL_VOLUME, MAX_VOLUME_PER_LISTED_CELL * len(places)):
            return cls(builders.from_list(offsets, states, bounds.origin), bounds)
        array = np.zeros(bounds.shape, np.uint8)
        array[tuple(offsets.T[::-1])] = states
        return cls(array, bounds)

    @classmethod
    def empty(cls, ndim: int) -> "Pattern":
        return cls.of(np.zeros((1,) * ndim))

    @classmethod
    def rectangle(cls, region: Region, state: int = 1) -> "Pattern":
        """Make a pattern that fills a region."""
        if region.volume <= MAX_SMALL_VOLUME:
            return cls.of(np.full(region.shape, state), region.origin)
        return cls.of_tree(tree_edits.rectangle(region, state))

    @classmethod
    def outline(cls, region: Region, state: int = 1) -> "Pattern":
        """Make a pattern of the outermost cells of a region."""
        interior = region & region.grown(-1)
        return cls.rectangle(region, state) - cls.rectangle(interior)

    @classmethod
    def line(cls, start: tuple[int, int], end: tuple[int, int], state: int = 1) -> "Pattern":
        """Make a straight line of cells, with both its ends."""
        offset = difference(end, start)
        steps = max(map(abs, offset))
        if steps > MAX_LINE_CELLS:
            raise TcaError(f"a line has at most {MAX_LINE_CELLS:,} cells")
        places = np.rint(np.linspace((0, 0), offset, steps + 1)).astype(np.int64)
        return cls.from_places(places, state).moved(start)

    # Reading the cells.

    @property
    def origin(self) -> tuple[int, ...]:
        """The lowest corner of `bounds`."""
        return self.bounds.origin

    @property
    def ndim(self) -> int:
        return len(self.origin)

    @property
    def array(self) -> Array:
        """The cells within `bounds`, with x as the last axis. Do not write to it."""
        return self.within(self.bounds)

    @property
    def compact(self) -> "Pattern":
        """An equal pattern that is stored as an array if it is small, so that its operations are quick."""
        if 0 < self.bounds.volume <= MAX_SMALL_VOLUME:
            return Pattern(self.array, self.bounds)
        return self

    @cached_property
    def tree(self) -> Tree:
        """The cells as a tree, however they are stored. HashLife and some file formats take this form."""
        if isinstance(self._cells, Tree):
            return self._cells
        return builders.from_array(self._cells, self.origin)

    @property
    def population(self) -> int:
        if isinstance(self._cells, Tree):
            return self._cells.population
        return int(np.count_nonzero(self._cells))

    @property
    def highest_state(self) -> int:
        if isinstance(self._cells, Tree):
            return self._cells.highest_state()
        return int(self._cells.max(initial=0))

    @property
    def nbytes(self) -> int:
        return self._cells.nbytes

    def live_cells(self) -> tuple[Array, Array]:
        """Return the places of the live cells, counted from `origin`, and their states, in reading order."""
        cells = self._cells
        if isinstance(cells, Tree):
            return cells.live_cells()
        return np.argwhere(cells)[:, ::-1], cells[cells > 0]

    @property
    def places(self) -> Array:
        """The coordinates of the live cells, with a row for each, in reading order."""
        offsets, _ = self.live_cells()
        return np.asarray(offsets + self.origin)

    @property
    def states(self) -> Array:
        """The states of the live cells, in reading order."""
        if isinstance(self._cells, Tree):
            _, states = self._cells.live_cells()
            return states
        return np.asarray(self._cells[self._cells > 0])

    def in_blocks(self) -> Iterator[tuple[Array, Array]]:
        """Yield all the live cells in batches: a stack of blocks of one size, and their corners from `origin`."""
        if not self.bounds.volume:
            return
        max_dense_volume = min(MAX_CELLS, MAX_VOLUME_PER_CELL_IN_ONE_BLOCK * self.population)
        if self.bounds.volume <= max(MAX_SMALL_VOLUME, max_dense_volume):
            yield self.array[None], np.zeros((1, self.ndim), np.int64)
        else:
            yield from self.tree.leaves_in_bands()

    def in_rows(self) -> Iterator[tuple[Array, Array]]:
        """Yield all the live cells in reading order, in batches: stretches of rows, and their starts from `origin`."""
        if isinstance(self._cells, Tree):
            if self.bounds.volume:
                yield from self._cells.rows_in_bands()
            return
        *outer_shape, width = self._cells.shape
        rows = self._cells.reshape(math.prod(outer_shape), width)
        rows_per_band = 1 + CELLS_PER_BAND // (width or 1)
        for first_row in range(0, len(rows), rows_per_band):
            band = rows[first_row : first_row + rows_per_band]
            if band.any():
                row_numbers = np.arange(first_row, first_row + len(band))
                start_indices = np.unravel_index(row_numbers, (*outer_shape, 1))
                yield band, np.transpose(start_indices[::-1])

    def within(self, region: Region) -> Array:
        """Return the cells of any region as an array. Do not write to it."""
        if isinstance(self._cells, Tree):
            return self._cells.cells(region)
        return reframed(self._cells, self.bounds, region)

    def mask_within_reach(self, reach: int) -> Array:
        """Return a mask over the 2D bounds grown by `reach`, which is true within that distance of a live cell."""
        side = 2 * reach + 1
        return convolved(self.array > 0, np.ones((side, side))) > 0

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Count the live cells in each block of side 2**shift, in a grid of `size` blocks.

        The blocks are aligned with the stored cells. The first is the one that holds the cell at `origin`.
        """
        if isinstance(self._cells, Tree):
            return self._cells.counts(origin, size, shift)
        block_side = 1 << min(shift, MAX_POOLING_SHIFT)
        counts = pooled(self._cells > 0, (block_side,) * self.ndim).astype(np.int64)
        counted_blocks = Region((0,) * self.ndim, counts.shape[::-1])
        first_block = tuple(offset >> shift for offset in difference(origin, self.origin))
        return reframed(counts, counted_blocks, Region(first_block, size))

    # Making changed copies.

    def with_cell(self, place: tuple[int, ...], state: int) -> "Pattern":
        cell = Region(place, (1,) * self.ndim)
        box = self.bounds | cell
        if isinstance(self._cells, Tree) or box.volume > max(MAX_SMALL_VOLUME, MAX_ARRAY_GROWTH * self.bounds.volume):
            return Pattern.of_tree(tree_edits.with_cell(self.tree, place, state))
        cells = self.within(box).copy()
        cells[cell.within(box)] = state
        if state:
            return Pattern.of_trimmed(cells, box.origin)
        return Pattern.of(cells, box.origin)  # Clearing a cell may leave an empty margin.

    def moved(self, by: tuple[int, ...]) -> "Pattern":
        if not self.bounds.volume:
            return self
        cells = self._cells.moved(by) if isinstance(self._cells, Tree) else self._cells
        return Pattern(cells, self.bounds.moved(by))

    def moved_to(self, origin: tuple[int, ...]) -> "Pattern":
        return self.moved(difference(origin, self.origin))

    def flipped(self) -> "Pattern":
        """Return the mirror image from left to right, in the same box."""
        if self.bounds.volume <= MAX_SMALL_VOLUME:
            return Pattern(self.array[..., ::-1], self.bounds)
        return Pattern.of_tree(tree_edits.flipped(self.tree)).moved_to(self.origin)

    def turned(self, x: int, y: int) -> "Pattern":
        """Return the pattern after a quarter turn clockwise about the cell at (x, y)."""
        if self.bounds.volume <= MAX_SMALL_VOLUME:
            transposed = Pattern.of(self.array.T)
        else:
            transposed = Pattern.of_tree(tree_edits.transposed(self.tree))
        # The bottom left cell of the box becomes the top left.
        (left, _), (_, end_y) = self.bounds.spans
        bottom = end_y - 1
        return transposed.flipped().moved_to((x - (bottom - y), y + (left - x)))

    def transformed(self, matrix: Sequence[Sequence[int]]) -> "Pattern":
        """Return the pattern with each place multiplied by a matrix."""
        return Pattern.from_places(self.places @ np.transpose(matrix), self.states)

    def with_states(self, change: Callable[[Array], Array]) -> "Pattern":
        """Return the pattern with other states. `change` maps an array of states to another, and must keep 0 as 0."""
        if isinstance(self._cells, Tree):
            return Pattern.of_tree(builders.compact_copy(self._cells, change))
        return Pattern.of(change(self._cells), self.origin)

    def in_dimensions(self, ndim: int) -> "Pattern":
        """Return the same cells with axes added, or with the last axes taken away, along which they must be flat."""
        if ndim == self.ndim:
            return self
        return Pattern.of_tree(tree_edits.in_dimensions(self.tree, ndim))

    # Combining and comparing patterns.

    def _merged(self, other: "Pattern", merge: Callable[[Array, Array], Array], may_grow: bool) -> "Pattern":
        """Combine two patterns cell by cell. Unless `may_grow`, `merge` must leave this one's empty cells empty."""
        box = self.bounds | other.bounds if may_grow else self.bounds
        if box.volume <= MAX_SMALL_VOLUME or self.ndim != 2:  # Only 2D trees can be combined without expanding them.
            return Pattern.of(merge(self.within(box), other.within(box)), box.origin)
        return Pattern.of_tree(tree_edits.combined(self.tree, other.tree, merge, may_grow))

    def __or__(self, other: "Pattern") -> "Pattern":
        box = self.bounds | other.bounds
        if box.volume > MAX_SMALL_VOLUME or isinstance(self._cells, Tree) or isinstance(other._cells, Tree):
            return self._merged(other, lambda under, over: np.where(over, over, under), may_grow=True)
        # This shorter way is here because a search may join millions of small patterns.
        cells = np.zeros(box.shape, np.uint8)
        cells[self.bounds.within(box)] = self._cells
        np.copyto(cells[other.bounds.within(box)], other._cells, where=other._cells.astype(bool))
        return Pattern(cells, box)

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._merged(other, lambda cells, mask: np.where(mask, 0, cells), may_grow=False)

    def shared_with(self, other: "Pattern") -> "Pattern":
        """Return this pattern's cells at the places where the other has live cells."""
        return self._merged(other, lambda cells, mask: np.where(mask, cells, 0), may_grow=False)

    def __and__(self, region: Region) -> "Pattern":
        return self.shared_with(Pattern.rectangle(region & self.bounds))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern) or self.bounds != other.bounds or self.population != other.population:
            return False
        if self.bounds.volume <= MAX_SMALL_VOLUME:
            return self.array.tobytes() == other.array.tobytes()
        if self.ndim != 2:
            places, states = self.tree.live_cells()
            other_places, other_states = other.tree.live_cells()
            return np.array_equal(places, other_places) and np.array_equal(states, other_states)
        # The populations are equal, so it is enough that each of this one's live cells is matched.
        unmatched = self._merged(other, lambda cells, others: (cells != others) & (cells > 0), may_grow=False)
        return not unmatched.population

    def __hash__(self) -> int:
        if self.bounds.volume <= MAX_SMALL_VOLUME:
            return hash((self.bounds, self.array.tobytes()))
        return hash((self.bounds, self.population))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a tree in layered form, since it holds a function, and may hold nodes that the root does not reach."""
        if not isinstance(self._cells, Tree):
            return Pattern, (self._cells, self.bounds)
        leaves, levels = builders.to_layers(self._cells, leaf_level_for(self.ndim))
        return _unpickle_tree, (leaves, levels, self._cells.origin)


def _unpickle_tree(leaves: Array, levels: list[Array], origin: tuple[int, ...]) -> Pattern:
    return Pattern.of_tree(builders.from_layers(leaves, levels, origin))
