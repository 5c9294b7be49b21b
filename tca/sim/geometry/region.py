"""Boxes in any number of dimensions. Coordinates go x, y, z; the axes of arrays go the other way."""

import math
from collections.abc import Sequence
from operator import add, sub
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array

AXES = "xyzwuv"
MOST_CELLS = 2**28
"""In one array of discrete cells."""


class Region(NamedTuple):
    origin: tuple[int, ...]
    size: tuple[int, ...]

    @classmethod
    def box(cls, x: int, y: int, width: int, height: int) -> "Region":
        return cls((x, y), (width, height))

    @classmethod
    def empty(cls, ndim: int) -> "Region":
        return cls((0,) * ndim, (0,) * ndim)

    @classmethod
    def centred(cls, size: tuple[int, ...]) -> "Region":
        """Where Golly puts a grid of this size."""
        return cls(tuple(-(side // 2) for side in size), tuple(size))

    @classmethod
    def of_spans(cls, spans: Sequence[tuple[int, int]]) -> "Region":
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
        return self.size[::-1]

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(start, start + side) for start, side in zip(self.origin, self.size, strict=True)]

    @property
    def middle(self) -> tuple[int, ...]:
        return tuple(start + side // 2 for start, side in zip(self.origin, self.size, strict=True))

    def in_dimensions(self, ndim: int) -> "Region":
        """With its last axes dropped, or with more that are one cell thick at 0."""
        return Region((*self.origin, *(0,) * ndim)[:ndim], (*self.size, *(1,) * ndim)[:ndim])

    def moved(self, by: tuple[int, ...]) -> "Region":
        return Region(tuple(map(add, self.origin, by)), self.size)

    def grown(self, margin: int) -> "Region":
        return Region(tuple(start - margin for start in self.origin), tuple(side + 2 * margin for side in self.size))

    def __and__(self, other: "Region") -> "Region":
        return Region.of_spans([(max(a, c), min(b, d)) for (a, b), (c, d) in zip(self.spans, other.spans, strict=True)])

    def __or__(self, other: "Region") -> "Region":
        """The box round both."""
        if not (self.volume and other.volume):
            return self if self.volume else other
        origin = tuple(map(min, self.origin, other.origin))
        return Region(origin, tuple(map(sub, map(max, map(add, *self), map(add, *other)), origin)))

    def within(self, outer: "Region") -> tuple[slice, ...]:
        """The index of this region in an array of `outer`."""
        starts = tuple(map(sub, self.origin, outer.origin))
        return tuple(map(slice, starts, map(add, starts, self.size)))[::-1]


def within_limit(region: Region) -> Region:
    if region.volume > MOST_CELLS:
        raise TcaError(f"{'x'.join(map(str, region.size))} is past this rule's limit of {MOST_CELLS:,} cells")
    return region


def reframed(cells: Array, source: Region, target: Region) -> Array:
    """The cells of `source`, cropped and padded with zeros to be those of `target`."""
    if source == target:
        return cells
    result = np.zeros(target.shape, cells.dtype)
    shared = source & target
    if shared.volume:
        result[shared.within(target)] = cells[shared.within(source)]
    return result


def occupied(cells: Array, origin: tuple[int, ...]) -> Region:
    """The box around the cells that are not zero."""
    axes = tuple(range(cells.ndim))
    used = [np.logical_or.reduce(cells, axes[:axis] + axes[axis + 1 :]).nonzero()[0] for axis in reversed(axes)]
    if not len(used[0]):
        return Region.empty(cells.ndim)
    starts = tuple(base + int(places[0]) for base, places in zip(origin, used, strict=True))
    return Region(starts, tuple(int(places[-1] - places[0]) + 1 for places in used))


def pooled(counts: Array, factors: tuple[int, ...]) -> Array:
    """Sums over blocks, with one factor for each axis of the array."""
    for axis, factor in enumerate(factors):
        if factor > 1 and counts.size:
            counts = np.add.reduceat(counts, np.arange(0, counts.shape[axis], factor), axis, np.int64)
    return counts
