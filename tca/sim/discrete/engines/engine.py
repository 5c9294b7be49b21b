"""What every engine of discrete cells provides."""

from typing import NamedTuple, Protocol

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region

SLICE_SECONDS = 0.004
"""About how long an engine works in one call, a *slice*, so that its caller can soon draw a frame or stop."""
NO_POPULATIONS = np.zeros(0, np.int64)
"""What a kernel is given in place of a log of populations, when none is wanted."""


class PopulationLog(NamedTuple):
    """A request that an engine note the population after each step."""

    populations: Array
    """The array to fill, with an entry for each step that is asked for."""
    wanted: int = -1
    """The engine stops early at a generation that has this population."""


class Engine(Protocol):
    """Holds a world's cells, in the form in which it steps them."""

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Region:
        """The smallest box that holds the live cells."""

    @property
    def nbytes(self) -> int:
        """About how much memory the cells take."""

    def cells(self, region: Region) -> Array:
        """Return the states of the cells in a region, with x as the last axis."""

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Count the live cells in each block of side 2**shift, in a grid of `size` blocks, for a zoomed-out view.

        The blocks are aligned with the engine's own storage. The first is the one that holds the cell at `origin`.
        """

    def pattern(self) -> Pattern:
        """Return the cells as they are now, in a form that later steps leave alone."""

    def copy(self) -> "Engine":
        """Return an independent engine with the same cells. It may be of another kind."""

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken, which may be none.

        `generation` is that of the cells now, which says where the rule is in its cycle.
        """


class UnsteppedCells:
    """An `Engine` that cannot step. It holds cells until their first step, so that viewing a file needs no compiler."""

    def __init__(self, cells: Pattern) -> None:
        self._cells = cells

    @property
    def population(self) -> int:
        return self._cells.population

    @property
    def bounds(self) -> Region:
        return self._cells.bounds

    @property
    def nbytes(self) -> int:
        return self._cells.nbytes

    def cells(self, region: Region) -> Array:
        return self._cells.within(region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        return self._cells.counts(origin, size, shift)

    def pattern(self) -> Pattern:
        return self._cells

    def copy(self) -> Engine:
        return self  # A pattern never changes, so it can be shared.

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        return 0


def out_of_memory(megabytes: float) -> TcaError:
    """Make the error for an engine to raise when the cells outgrow the user's limit on memory."""
    return TcaError(f"the pattern needs more than {megabytes} MB; raise the memory_mb parameter")
