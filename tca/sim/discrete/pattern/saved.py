"""Discrete cells that a pattern file can hold, and the protocol of worlds that have such cells."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.grid import Grid
from tca.sim.protocols import Discrete
from tca.sim.region import Region
from tca.sim.rule import Rule
from tca.sim.world import Box, World

STATE, AGE, PREVIOUS = range(3)
"""What a window can show: the state and, if the world `keeps_ages`, how long ago it changed and what it was."""
OLD = 24
"""Steps after which a cell's age is no longer counted."""


@dataclass(frozen=True, eq=False)
class SavedPattern:
    tree: Tree
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    frame: Region | None = None
    """What a saved camera counts its zoom and pan from, if that is not the box round the cells."""
    canvas: Region | None = None
    """The array or the picture that the cells came in, with its empty margins."""
    caveat: str = ""
    """How it runs otherwise than its file asks."""
    has_own_size = False

    def suits(self, rule: Rule) -> bool:
        return rule.makes(Patterned) and max(self.tree.bounds.size[rule.ndim :], default=0) <= 1


class PopulationLog(NamedTuple):
    """Asks an engine for the population after each step."""

    populations: Array
    wanted: int = -1
    """The engine stops at a generation that has this population."""


class Patterned(Discrete):
    grid: Grid
    frame: Region
    """The extent, in every dimension."""
    keeps_ages: bool
    steps_under_way: float
    """How far it has got with a long jump that does not yet show in `generation`."""

    @property
    @abstractmethod
    def bounds(self) -> Region:
        """The box round the live cells."""

    @property
    @abstractmethod
    def array_region(self) -> Region:
        """What `cells` gives: all of a bounded grid, or else the canvas while that holds the bounds, or the bounds."""

    @property
    @abstractmethod
    def population(self) -> int: ...

    @abstractmethod
    def populations(self, steps: int, wanted: int = -1) -> Array:
        """Step for a few milliseconds, and give the population after each step. It stops at one that is `wanted`."""

    @abstractmethod
    def saved(self) -> SavedPattern: ...

    @abstractmethod
    def rewrite(self, change: Callable[[Tree], Tree]) -> None:
        """Replace the cells of a 2D world. If any would be off the grid, this raises and changes nothing."""

    @abstractmethod
    def region(self, region: Region) -> Array: ...

    @abstractmethod
    def counts(self, box: Box, shift: int) -> Array:
        """The live cells in each of `box.width` by `box.height` blocks of side 2**shift."""

    @abstractmethod
    def listed(self) -> tuple[Array, Array]:
        """The places of the live cells, counted from the corner of `bounds`, and their states."""

    @property
    def is_endless(self) -> bool:
        """Whether a view may go past the extent: on an endless grid, or round a file's cells on a grid of its own."""
        return not all(self.grid.size) or bool(self.recipe.origin and getattr(self.recipe.rule, "grid", None))


def is_endless(world: World) -> bool:
    return isinstance(world, Patterned) and world.is_endless


def steps_under_way(world: World) -> float:
    return world.steps_under_way if isinstance(world, Patterned) else 0


def box_of(region: Region) -> Box:
    """Its first two axes."""
    (x, y, *_), (width, height, *_) = (*region.origin, 0), (*region.size, 1)
    return Box(x, y, width, height)


def is_plane(rule: Rule) -> bool:
    return rule.makes(Patterned) and rule.ndim == 2
