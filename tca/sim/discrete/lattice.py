"""Cells in a plain array, for rules that only count: in any number of dimensions, and at any range."""

import copy
import math
from collections.abc import Callable

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.building import from_array
from tca.sim.discrete.grid import Grid
from tca.sim.discrete.region import Region, occupied, pooled, reframed
from tca.sim.discrete.tree import Tree

MOST_CELLS = 2**28
CELLS_AT_A_TIME = 10**6
"""A few milliseconds' work."""


def within_limit(region: Region) -> Region:
    if region.volume > MOST_CELLS:
        raise TcaError(f"{'x'.join(map(str, region.size))} is past this rule's limit of {MOST_CELLS:,} cells")
    return region


class Lattice:
    def __init__(
        self, follow: Callable[[Array, int], Array], reach: int, grid: Grid, region: Region, cells: Array
    ) -> None:
        """`follow` takes the cells with `reach` more all round and their generation, and gives the next cells."""
        self._follow, self._reach, self._grid, self._region, self._cells = follow, reach, grid, region, cells.copy()

    def advance(self, generation: int, steps: int) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""
        steps, axes = min(steps, math.ceil(CELLS_AT_A_TIME / (self._cells.size + 2000))), range(self._cells.ndim)[::-1]
        wrapped = [(self._reach,) * 2 if self._grid.wraps(axis) else (0, 0) for axis in axes]
        inner = tuple(slice(None) if self._grid.wraps(axis) else slice(self._reach, -self._reach) for axis in axes)
        padded, wraps = np.zeros([side + 2 * self._reach for side in self._cells.shape], np.uint8), np.any(wrapped)
        for step in range(steps):
            padded[inner] = np.pad(self._cells, wrapped, "wrap") if wraps else self._cells
            self._cells = self._follow(padded, generation + step)
        return steps

    def copy(self) -> "Lattice":
        return copy.copy(self)  # A step makes a new array.

    def tree(self) -> Tree:
        return from_array(self.cells(bounds := self.bounds), bounds.origin)

    @property
    def nbytes(self) -> int:
        return self._cells.nbytes

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self._cells))

    @property
    def bounds(self) -> Region:
        return occupied(self._cells, self._region.origin)

    def cells(self, region: Region) -> Array:
        return reframed(self._cells, self._region, region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Live cells in each of `size` blocks of side 2**shift. Blocks keep to the lattice's own grid."""
        base = self._region.origin
        blocks = Region(tuple(a - b >> shift for a, b in zip(origin, base, strict=True)), size)
        shared = blocks & Region((0,) * len(base), tuple((side - 1 >> shift) + 1 for side in self._region.size))
        if not shared.volume:
            return np.zeros(blocks.shape, np.int64)
        corner = tuple(b + (a << shift) for a, b in zip(shared.origin, base, strict=True))
        cells = self.cells(Region(corner, tuple(side << shift for side in shared.size)) & self._region)
        return reframed(pooled(cells > 0, (1 << min(shift, 40),) * len(base)), shared, blocks)
