"""Cells in a plain array, with one byte to each."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.grid import Grid
from tca.sim.discrete.region import Region, occupied, pooled, reframed
from tca.sim.discrete.transitions import Branches
from tca.sim.jit import kernel

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

MOST_CELLS = 2**28
SHARED_SECONDS = 3e-4
"""A step that takes longer than this is shared among the cores."""


def within_limit(region: Region) -> Region:
    if region.volume > MOST_CELLS:
        raise TcaError(f"{'x'.join(map(str, region.size))} is past this rule's limit of {MOST_CELLS:,} cells")
    return region


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(cores())


class Lattice(ABC):
    CELL_SECONDS: float
    """About how long one cell takes to step."""
    region: Region

    @abstractmethod
    def step(self, steps: int, generation: int) -> None: ...

    @property
    @abstractmethod
    def array(self) -> Array: ...

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.array))

    @property
    def bounds(self) -> Region:
        return occupied(self.array, self.region.origin)

    def cells(self, region: Region) -> Array:
        return reframed(self.array, self.region, region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Live cells in each of `size` blocks of side 2**shift. Blocks keep to the lattice's own grid."""
        base = self.region.origin
        blocks = Region(tuple(a - b >> shift for a, b in zip(origin, base, strict=True)), size)
        shared = blocks & Region((0,) * len(base), tuple((side - 1 >> shift) + 1 for side in self.region.size))
        if not shared.volume:
            return np.zeros(blocks.shape, np.int64)
        corner = tuple(b + (a << shift) for a, b in zip(shared.origin, base, strict=True))
        cells = self.cells(Region(corner, tuple(side << shift for side in shared.size)) & self.region)
        return reframed(pooled(cells > 0, (1 << min(shift, 40),) * len(base)), shared, blocks)

    def _sweep(self, advance: Callable[[int, int, int, int, bool], None], steps: int) -> None:
        """Call `advance(first_step, steps, first_row, end_row, fills_ghosts)`, on every core if that pays."""
        height, parts = (
            self.region.size[1],
            min(cores(), int(self.region.volume * self.CELL_SECONDS / SHARED_SECONDS) + 1),
        )
        if parts == 1:
            return advance(0, steps, 0, height, True)
        cuts = [height * part // parts & ~1 for part in range(parts)] + [height]
        for step in range(steps):
            advance(step, 1, 0, 0, True)
            others = [_pool().submit(advance, step, 1, cuts[part], cuts[part + 1], False) for part in range(1, parts)]
            advance(step, 1, 0, cuts[1], False)
            for other in others:
                other.result()
        return None


class ByteLattice(Lattice):
    """Runs any decision tree."""

    CELL_SECONDS = 4e-9

    def __init__(self, branches: Branches, grid: Grid, region: Region, cells: Array) -> None:
        self._branches, self.region, self._present = branches, region, 0
        self._levels = np.stack([np.pad(cells, 1, constant_values=branches.outside)] * 2)
        x, y, from_x, from_y, exists = grid.ghosts(*region.size)
        stride = region.size[0] + 2
        self._ghosts = np.array([(y + 1) * stride + x + 1, (from_y + 1) * stride + from_x + 1])[:, exists].copy()

    @property
    def array(self) -> Array:
        return self._levels[self._present, 1:-1, 1:-1]

    def step(self, steps: int, generation: int) -> None:
        nodes, roots = self._branches.nodes, self._branches.roots

        def advance(first: int, count: int, top: int, bottom: int, fills: bool) -> None:
            phase = (generation + first) % len(roots)
            _advance(self._levels, self._present + first, count, top, bottom, fills, self._ghosts, nodes, roots, phase)

        self._sweep(advance, steps)
        self._present = (self._present + steps) % 2


@kernel
def _advance(
    levels: Array,
    present: int,
    steps: int,
    top: int,
    bottom: int,
    fills: bool,
    ghosts: Array,
    nodes: Array,
    roots: Array,
    phase: int,
) -> None:
    for step in range(steps):
        now, new = levels[(present + step) % 2], levels[(present + step + 1) % 2]
        root, flat = roots[(phase + step) % len(roots)], now.reshape(-1)
        for i in range(ghosts.shape[1] * fills):
            flat[ghosts[0, i]] = flat[ghosts[1, i]]
        for y in range(top, bottom):
            above, row, below, out = now[y], now[y + 1], now[y + 2], new[y + 1]
            for x in range(len(row) - 2):
                node = nodes[nodes[nodes[nodes[root, above[x]], above[x + 2]], below[x]], below[x + 2]]
                node = nodes[nodes[nodes[nodes[node, above[x + 1]], row[x]], row[x + 2]], below[x + 1]]
                out[x + 1] = nodes[node, row[x + 1]]
