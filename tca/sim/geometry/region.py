"""Boxes in any number of dimensions, and arrays of the cells in them.

Coordinates go x, y, z. The axes of an array go the other way, so that x is its last.
"""

import math
from collections.abc import Sequence
from operator import add, sub
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array

AXES = "xyzwuv"
MAX_CELLS = 2**28
"""The limit on the number of discrete cells in one array."""


class Region(NamedTuple):
    """A box of cells. A census of soups makes millions of these, so its arithmetic uses `map` and not loops."""

    origin: tuple[int, ...]
    """The coordinates of the corner that is lowest along every axis."""
    size: tuple[int, ...]

    @classmethod
    def box(cls, x: int, y: int, width: int, height: int) -> "Region":
        return cls((x, y), (width, height))

    @classmethod
    def empty(cls, ndim: int) -> "Region":
        return cls((0,) * ndim, (0,) * ndim)

    @classmethod
    def centred(cls, size: tuple[int, ...]) -> "Region":
        """Make a box round the cell whose coordinates are all 0, where Golly puts a grid of this size."""
        return cls(tuple(-(side // 2) for side in size), tuple(size))

    @classmethod
    def of_spans(cls, spans: Sequence[tuple[int, int]]) -> "Region":
        """Make a box from its start and its end along each axis. The end is not in the box."""
        return cls(tuple(start for start, _ in spans), tuple(max(0, end - start) for start, end in spans))

    @property
    def x(self) -> int:
        return self.origin[0]

    @property
    def y(self) -> int:
        return self.origin[1]

    @property
    def width(self) -> int:
        return self.size[0]

    @property
    def height(self) -> int:
        return self.size[1]

    @property
    def volume(self) -> int:
        return math.prod(self.size)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of an array of the box's cells."""
        return self.size[::-1]

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The start and the end along each axis. The end is not in the box."""
        return [(start, start + side) for start, side in zip(self.origin, self.size, strict=True)]

    @property
    def middle(self) -> tuple[int, ...]:
        return tuple(start + side // 2 for start, side in zip(self.origin, self.size, strict=True))

    def in_dimensions(self, ndim: int) -> "Region":
        """Drop the last axes, or add more. Along a new axis the box is one cell thick, at 0."""
        origin = self.origin + (0,) * ndim
        size = self.size + (1,) * ndim
        return Region(origin[:ndim], size[:ndim])

    def moved(self, by: tuple[int, ...]) -> "Region":
        return Region(tuple(map(add, self.origin, by)), self.size)

    def grown(self, margin: int) -> "Region":
        return Region(tuple(start - margin for start in self.origin), tuple(side + 2 * margin for side in self.size))

    def __and__(self, other: "Region") -> "Region":
        """Return the box that the two share."""
        pairs = zip(self.spans, other.spans, strict=True)
        return Region.of_spans(
            [(max(start, other_start), min(end, other_end)) for (start, end), (other_start, other_end) in pairs]
        )

    def __or__(self, other: "Region") -> "Region":
        """Return the smallest box round both."""
        if not self.volume:
            return other
        if not other.volume:
            return self
        starts = tuple(map(min, self.origin, other.origin))
        own_ends = map(add, self.origin, self.size)
        other_ends = map(add, other.origin, other.size)
        ends = map(max, own_ends, other_ends)
        return Region(starts, tuple(map(sub, ends, starts)))

    def within(self, outer: "Region") -> tuple[slice, ...]:
        """Return the index that picks this box out of an array of the cells of `outer`."""
        starts = tuple(map(sub, self.origin, outer.origin))
        ends = map(add, starts, self.size)
        return tuple(map(slice, starts, ends))[::-1]


def check_array_size(region: Region) -> Region:
    """Return the region, or raise an error if an array of its cells would be too large."""
    if region.volume > MAX_CELLS:
        raise TcaError(f"{'x'.join(map(str, region.size))} is past this rule's limit of {MAX_CELLS:,} cells")
    return region


def reframed(cells: Array, source: Region, target: Region) -> Array:
    """Crop the cells of the box `source`, and pad them with zeros, so that they are those of the box `target`."""
    if source == target:
        return cells
    result = np.zeros(target.shape, cells.dtype)
    shared = source & target
    if shared.volume:
        result[shared.within(target)] = cells[shared.within(source)]
    return result


def occupied(cells: Array, origin: tuple[int, ...]) -> Region:
    """Return the box round the cells that are not zero. `origin` is the place of the array's first cell."""
    axes = tuple(range(cells.ndim))
    starts = []
    sides = []
    for axis, first_place in zip(reversed(axes), origin, strict=True):
        other_axes = axes[:axis] + axes[axis + 1 :]
        (used,) = np.logical_or.reduce(cells, other_axes).nonzero()
        if not len(used):
            return Region.empty(cells.ndim)
        starts.append(first_place + int(used[0]))
        sides.append(int(used[-1] - used[0]) + 1)
    return Region(tuple(starts), tuple(sides))


def pooled(counts: Array, factors: tuple[int, ...]) -> Array:
    """Shrink an array by summing over blocks. `factors` is a block's length along each axis of the array."""
    for axis, factor in enumerate(factors):
        if factor > 1 and counts.size:
            block_starts = np.arange(0, counts.shape[axis], factor)
            counts = np.add.reduceat(counts, block_starts, axis, np.int64)
    return counts
