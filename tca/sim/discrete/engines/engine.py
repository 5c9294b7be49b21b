"""What every engine of discrete cells provides."""

from typing import NamedTuple, Protocol

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region

SLICE = 0.004
"""Seconds that an engine works before it returns."""
NO_POPULATIONS = np.zeros(0, np.int64)


class PopulationLog(NamedTuple):
    """Asks an engine for the population after each step."""

    populations: Array
    wanted: int = -1
    """The engine stops at a generation that has this population."""


class Engine(Protocol):
    """Holds a world's cells, in the form in which it steps them."""

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Region: ...

    @property
    def nbytes(self) -> int: ...

    def cells(self, region: Region) -> Array: ...

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        """Live cells in each of `size` blocks of side 2**shift. Blocks keep to the engine's own grid."""

    def pattern(self) -> Pattern:
        """The cells as they are now, which later steps leave alone."""

    def copy(self) -> "Engine": ...

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""


class Holder:
    """Holds cells until their first step, so that looking at a file needs no compiler."""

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
        return self

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        return 0


def out_of_memory(megabytes: float) -> TcaError:
    return TcaError(f"the pattern needs more than {megabytes} MB; raise the memory_mb parameter")
