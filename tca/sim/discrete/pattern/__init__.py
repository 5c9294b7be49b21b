"""`Pattern`: an arrangement of discrete cells, apart from any rule. The modules here are how it is stored."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, convolved
from tca.sim.discrete.pattern import builders, tree_edits
from tca.sim.discrete.pattern.tree import BAND, Tree, leaf_level_for
from tca.sim.geometry.region import MOST_CELLS, Region, occupied, pooled, reframed

MAX_SMALL_VOLUME = 2**16
"""Cells in a box. Up to this many, plain arrays are quicker than trees."""
LONGEST_LINE = 2**20


@dataclass(frozen=True, eq=False)
class Pattern:
    """It never changes. Two are equal if they have the same states in the same places.

    `a | b` lays b over a, `a - b` clears the places that b covers, and `a & region` keeps what is in the region.
    """

    _cells: Array | Tree
    """An array has no empty margin."""
    bounds: Region
    """The box round the live cells."""

    def __post_init__(self) -> None:
        if not isinstance(self._cells, Tree):
            self._cells.flags.writeable = False

    @classmethod
    def of(cls, array: Array, origin: tuple[int, ...] | None = None) -> "Pattern":
        """From a copy of an array, whose first cell is at `origin`."""
        whole = Region(origin or (0,) * array.ndim, array.shape[::-1])
        bounds = occupied(array, whole.origin)
        return cls(array[bounds.within(whole)].astype(np.uint8), bounds)

    @classmethod
    def of_trimmed(cls, array: Array, origin: tuple[int, ...]) -> "Pattern":
        """Quicker than `of`, for a new array of states that has no empty margin."""
        return cls(array, Region(origin, array.shape[::-1]))

    @classmethod
    def of_tree(cls, tree: Tree) -> "Pattern":
        return cls(tree, tree.bounds)

    @classmethod
    def listed(cls, places: Array, states: Array | int = 1) -> "Pattern":
        """`places` has a row of coordinates for each live cell."""
        if not len(places):
            return cls.empty(places.shape[1])
        corner = places.min(axis=0)
        bounds = Region(tuple(corner.tolist()), tuple((places.max(axis=0) - corner + 1).tolist()))
        if bounds.volume > max(MAX_SMALL_VOLUME, 16 * len(places)):
            return cls(builders.from_list(places - corner, states, bounds.origin), bounds)
        array = np.zeros(bounds.shape, np.uint8)
        array[tuple((places - corner).T[::-1])] = states
        return cls(array, bounds)

    @classmethod
    def empty(cls, ndim: int) -> "Pattern":
        return cls.of(np.zeros((1,) * ndim))

    @classmethod
    def rectangle(cls, region: Region, state: int = 1) -> "Pattern":
        if region.volume <= MAX_SMALL_VOLUME:
            return cls.of(np.full(region.shape, state), region.origin)
        return cls.of_tree(tree_edits.rectangle(region, state))

    @classmethod
    def outline(cls, region: Region, state: int = 1) -> "Pattern":
        return cls.rectangle(region, state) - cls.rectangle(region & region.grown(-1))

    @classmethod
    def line(cls, start: tuple[int, int], end: tuple[int, int], state: int = 1) -> "Pattern":
        way = end[0] - start[0], end[1] - start[1]
        if (steps := max(map(abs, way))) > LONGEST_LINE:
            raise TcaError(f"a line has at most {LONGEST_LINE:,} cells")
        return cls.listed(np.rint(np.linspace((0, 0), way, steps + 1)).astype(np.int64), state).moved(start)

    @property
    def origin(self) -> tuple[int, ...]:
        return self.bounds.origin

    @property
    def ndim(self) -> int:
        return len(self.origin)

    @property
    def array(self) -> Array:
        """The cells within its bounds, with x as the last axis. It is read-only."""
        return self.within(self.bounds)

    @property
    def compact(self) -> "Pattern":
        """The same, as an array if it is small, so that its operations are quick."""
        return Pattern(self.array, self.bounds) if 0 < self.bounds.volume <= MAX_SMALL_VOLUME else self

    @cached_property
    def tree(self) -> Tree:
        """The form that engines and files take, whatever its size."""
        return self._cells if isinstance(self._cells, Tree) else builders.from_array(self._cells, self.origin)

    @property
    def population(self) -> int:
        return self._cells.population if isinstance(self._cells, Tree) else int(np.count_nonzero(self._cells))

    @property
    def highest_state(self) -> int:
        return self._cells.highest_state() if isinstance(self._cells, Tree) else int(self._cells.max(initial=0))

    @property
    def nbytes(self) -> int:
        return self._cells.nbytes

    def live_cells(self) -> tuple[Array, Array]:
        """Their places, counted from the corner of `bounds`, and their states, in reading order."""
        cells = self._cells
        return cells.listed() if isinstance(cells, Tree) else (np.argwhere(cells)[:, ::-1], cells[cells > 0])

    @property
    def places(self) -> Array:
        """Of the live cells, in reading order."""
        return np.asarray(self.live_cells()[0] + self.origin)

    @property
    def states(self) -> Array:
        """Of the live cells, in reading order."""
        return self._cells.listed()[1] if isinstance(self._cells, Tree) else np.asarray(self._cells[self._cells > 0])

    def in_blocks(self) -> Iterator[tuple[Array, Array]]:
        """Some equal blocks of cells at a time, with their corners counted from that of `bounds`."""
        if 0 < self.bounds.volume <= max(MAX_SMALL_VOLUME, min(MOST_CELLS, 64 * self.population)):
            yield self.array[None], np.zeros((1, self.ndim), np.int64)
        elif self.bounds.volume:
            yield from self.tree.leaves_in_bands()

    def in_rows(self) -> Iterator[tuple[Array, Array]]:
        """Some equal stretches of rows at a time, in reading order, and where in `bounds` each begins."""
        if isinstance(self._cells, Tree):
            yield from self._cells.rows_in_bands() if self.bounds.volume else ()
            return
        *outer, width = self._cells.shape
        rows = self._cells.reshape(math.prod(outer), width)
        for first in range(0, len(rows), count := 1 + BAND // (width or 1)):
            if (band := rows[first : first + count]).any():
                yield band, np.transpose(np.unravel_index(np.arange(first, first + len(band)), (*outer, 1))[::-1])

    def with_cell(self, place: tuple[int, ...], state: int) -> "Pattern":
        cell = Region(place, (1,) * self.ndim)
        box = self.bounds | cell
        if isinstance(self._cells, Tree) or box.volume > max(MAX_SMALL_VOLUME, 4 * self.bounds.volume):
            return Pattern.of_tree(builders.with_cell(self.tree, place, state))
        cells = self.within(box).copy()
        cells[cell.within(box)] = state
        return Pattern.of_trimmed(cells, box.origin) if state else Pattern.of(cells, box.origin)

    def within(self, region: Region) -> Array:
        cells = self._cells
        return cells.cells(region) if isinstance(cells, Tree) else reframed(cells, self.bounds, region)

    def zone(self, reach: int) -> Array:
        """In two dimensions, which cells of its bounds, grown by `reach`, are within that of a live one."""
        return convolved(self.array > 0, np.ones((2 * reach + 1,) * 2)) > 0

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Live cells in each of `size` blocks of side 2**shift. Blocks keep to the grid of the stored cells."""
        if isinstance(self._cells, Tree):
            return self._cells.counts(origin, size, shift)
        counts = pooled(self._cells > 0, (1 << min(shift, 40),) * self.ndim).astype(np.int64)
        blocks = Region(tuple(a - b >> shift for a, b in zip(origin, self.origin, strict=True)), size)
        return reframed(counts, Region((0,) * self.ndim, counts.shape[::-1]), blocks)

    def moved(self, by: tuple[int, ...]) -> "Pattern":
        if not self.bounds.volume:
            return self
        return Pattern(self._cells.moved(by) if isinstance(self._cells, Tree) else self._cells, self.bounds.moved(by))

    def moved_to(self, origin: tuple[int, ...]) -> "Pattern":
        return self.moved(tuple(a - b for a, b in zip(origin, self.origin, strict=True)))

    def flipped(self) -> "Pattern":
        """Left to right, within its own box."""
        if self.bounds.volume <= MAX_SMALL_VOLUME:
            return Pattern(self.array[..., ::-1], self.bounds)
        return Pattern.of_tree(tree_edits.flipped(self.tree)).moved_to(self.origin)

    def turned(self, x: int, y: int) -> "Pattern":
        """A quarter turn clockwise, about one cell."""
        (left, _), (_, bottom) = self.bounds.spans
        if self.bounds.volume <= MAX_SMALL_VOLUME:
            swapped = Pattern.of(self.array.T)
        else:
            swapped = Pattern.of_tree(tree_edits.transposed(self.tree))
        return swapped.flipped().moved_to((x + y + 1 - bottom, y + left - x))

    def transformed(self, matrix: Sequence[Sequence[int]]) -> "Pattern":
        """Each place is multiplied by the matrix."""
        return Pattern.listed(self.places @ np.transpose(matrix), self.states)

    def with_states(self, change: Callable[[Array], Array]) -> "Pattern":
        """`change` maps an array of states to another, and must leave 0 as it is."""
        if isinstance(self._cells, Tree):
            return Pattern.of_tree(builders.compacted(self._cells, change))
        return Pattern.of(change(self._cells), self.origin)

    def in_dimensions(self, ndim: int) -> "Pattern":
        """With axes added, or with flat ones taken away."""
        return self if ndim == self.ndim else Pattern.of_tree(builders.in_dimensions(self.tree, ndim))

    def _merged(self, other: "Pattern", merge: Callable[[Array, Array], Array], grows: bool) -> "Pattern":
        """Only in two dimensions is a large pattern never expanded."""
        box = self.bounds | other.bounds if grows else self.bounds
        if box.volume <= MAX_SMALL_VOLUME or self.ndim != 2:
            return Pattern.of(merge(self.within(box), other.within(box)), box.origin)
        return Pattern.of_tree(tree_edits.combined(self.tree, other.tree, merge, grows))

    def __or__(self, other: "Pattern") -> "Pattern":
        box = self.bounds | other.bounds
        if box.volume <= MAX_SMALL_VOLUME and not isinstance(self._cells, Tree) and not isinstance(other._cells, Tree):
            cells = np.zeros(box.shape, np.uint8)  # A search may join millions of small patterns.
            cells[self.bounds.within(box)] = self._cells
            np.copyto(cells[other.bounds.within(box)], other._cells, where=other._cells.astype(bool))
            return Pattern(cells, box)
        return self._merged(other, lambda under, over: np.where(over, over, under), grows=True)

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._merged(other, lambda cells, mask: np.where(mask, 0, cells), grows=False)

    def shared_with(self, other: "Pattern") -> "Pattern":
        """Its cells at the places where the other has any."""
        return self._merged(other, lambda cells, mask: np.where(mask, cells, 0), grows=False)

    def __and__(self, region: Region) -> "Pattern":
        return self.shared_with(Pattern.rectangle(region & self.bounds))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern) or (self.bounds, self.population) != (other.bounds, other.population):
            return False
        if self.bounds.volume <= MAX_SMALL_VOLUME:
            return self.array.tobytes() == other.array.tobytes()
        if self.ndim != 2:
            return all(map(np.array_equal, self.tree.listed(), other.tree.listed()))
        return not self._merged(other, lambda cells, others: (cells != others) & (cells > 0), grows=False).population

    def __hash__(self) -> int:
        return hash((self.bounds, self.array.tobytes() if self.bounds.volume <= MAX_SMALL_VOLUME else self.population))

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(self._cells, Tree):
            return Pattern, (self._cells, self.bounds)
        return _unpickled, (*builders.parts_of(self._cells, leaf_level_for(self.ndim)), self._cells.origin)


def _unpickled(leaves: Array, levels: list[Array], origin: tuple[int, ...]) -> Pattern:
    return Pattern.of_tree(builders.tree_of(leaves, levels, origin))
