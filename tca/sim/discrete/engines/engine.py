"""What every engine of discrete cells provides."""

from typing import NamedTuple, Protocol

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.region import Region

SLICE = 0.004
"""Seconds that an engine works before it returns."""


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

    def tree(self) -> Tree:
        """The cells as they are now, which later steps leave alone."""

    def copy(self) -> "Engine": ...

    def advance(self, generation: int, steps: int) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""


class PopulationLog(NamedTuple):
    """Asks an engine for the population after each step."""

    populations: Array
    wanted: int = -1
    """The engine stops at a generation that has this population."""


class TreeHolder:
    """Holds cells until their first step, so that looking at a file needs no compiler."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @property
    def _view(self) -> Tree:
        return self._tree

    @property
    def population(self) -> int:
        return self._view.population

    @property
    def bounds(self) -> Region:
        return self._view.bounds

    @property
    def nbytes(self) -> int:
        return 96 * len(self._tree.children)  # Most nodes are leaves.

    def cells(self, region: Region) -> Array:
        return self._view.cells(region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        return self._view.counts(origin, size, shift)

    def tree(self) -> Tree:
        return self._tree

    def copy(self) -> Engine:
        return TreeHolder(self.tree())

    def advance(self, generation: int, steps: int) -> int:
        return 0
