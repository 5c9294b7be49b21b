"""Cells in a plain array, for rules that only count: in any number of dimensions, and at any range."""

import copy
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.builders import from_array
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.grid import Grid
from tca.sim.region import Region, occupied, pooled, reframed

CELLS_AT_A_TIME = 10**6
"""A few milliseconds' work."""


Follow: TypeAlias = Callable[[Array, int, tuple[int, ...]], Array]


class Lattice:
    def __init__(self, follow: Follow, reach: int, outside: int, grid: Grid, region: Region, cells: Array) -> None:
        """The first three are the rule's: see `CellRule`."""
        self._follow = follow
        self._reach = reach
        self._outside = outside
        self._grid = grid
        self._region = region
        self._cells = cells.copy()
        # On a bounded grid, places count from its own corner.
        self._corner = tuple(0 if side else at for side, at in zip(grid.size, region.origin, strict=True))

    def advance(self, generation: int, steps: int) -> int:
        steps = min(steps, math.ceil(CELLS_AT_A_TIME / (self._cells.size + 2000)))
        reach = self._reach
        padded = np.full([side + 2 * reach for side in self._cells.shape], self._outside, np.uint8)
        inner = padded[(slice(reach, -reach),) * padded.ndim]
        rings = [padded.swapaxes(0, -1 - axis) for axis in range(padded.ndim) if self._grid.wraps(axis)]
        for step in range(steps):
            inner[...] = self._cells
            for ring in rings:
                _wrap(ring, reach)
            self._cells = self._follow(padded, generation + step, self._corner)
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
        base = self._region.origin
        blocks = Region(tuple(a - b >> shift for a, b in zip(origin, base, strict=True)), size)
        shared = blocks & Region((0,) * len(base), tuple((side - 1 >> shift) + 1 for side in self._region.size))
        if not shared.volume:
            return np.zeros(blocks.shape, np.int64)
        corner = tuple(b + (a << shift) for a, b in zip(shared.origin, base, strict=True))
        cells = self.cells(Region(corner, tuple(side << shift for side in shared.size)) & self._region)
        return reframed(pooled(cells > 0, (1 << min(shift, 40),) * len(base)), shared, blocks)


def _wrap(padded: Array, reach: int) -> None:
    """Fill the margins of the first axis from the other end. They may be wider than what lies between them."""
    side = len(padded) - 2 * reach
    for done in range(0, reach, side):
        width = min(side, reach - done)
        end = reach + side + done
        padded[reach - done - width : reach - done] = padded[reach + side - width : reach + side]
        padded[end : end + width] = padded[reach : reach + width]
