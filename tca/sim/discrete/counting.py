"""A lattice for rules that only count: in any number of dimensions, and at any range."""

from collections.abc import Callable

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.grid import Grid
from tca.sim.discrete.lattice import Lattice
from tca.sim.discrete.region import Region


class CountingLattice(Lattice):
    CELL_SECONDS = 4e-9

    def __init__(
        self, follow: Callable[[Array, int], Array], reach: int, grid: Grid, region: Region, cells: Array
    ) -> None:
        """`follow` takes the cells with `reach` more all round and their generation, and gives the next cells."""
        self._follow, self._reach, self._grid, self.region, self._cells = follow, reach, grid, region, cells.copy()

    @property
    def array(self) -> Array:
        return self._cells

    def step(self, steps: int, generation: int) -> None:
        axes = range(self._cells.ndim)[::-1]
        wrapped, walled = (
            [((self._reach if self._grid.wraps(a) is wraps else 0),) * 2 for a in axes] for wraps in (True, False)
        )
        for step in range(steps):
            padded = np.pad(self._cells, wrapped, "wrap") if np.any(wrapped) else self._cells
            self._cells = self._follow(np.pad(padded, walled) if np.any(walled) else padded, generation + step)
