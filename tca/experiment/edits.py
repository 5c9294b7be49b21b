"""The changes that a person can make to a running world.

They are plain data, so they can be saved and replayed, and the names of their fields are keys in saved files. An edit
that does not suit a world does nothing, since one key press may go to panes of several kinds.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tca.sim.arrays import random_from
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.parameters import Settings
from tca.sim.protocols import Driven, Reversible, Roaming, Smoothable
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.world import World


class Edit(ABC):
    """A change to a running world. Edits are compared by identity, so a history can tell two like ones apart."""

    @abstractmethod
    def apply(self, world: World) -> None:
        """Make the change, or raise `TcaError` and leave the world as it was."""


class HandEdit(Edit):
    """An edit that changes cells at a place that the user chose. Such work is called a drawing."""


@dataclass(frozen=True, eq=False)
class Put(HandEdit):
    """Lays some cells on a 2D pattern or, if it `erases`, clears the places that they cover."""

    cells: Pattern
    erases: bool = False

    def apply(self, world: World) -> None:
        if not isinstance(world, PatternWorld) or world.recipe.rule.ndim != 2:
            return
        if self.erases:
            world.rewrite(lambda cells: cells - self.cells)
        else:
            world.rewrite(lambda cells: cells | self.cells)


@dataclass(frozen=True, eq=False)
class Crop(HandEdit):
    """Clears every cell of a 2D pattern that is outside a box."""

    x: int
    y: int
    width: int
    height: int

    def apply(self, world: World) -> None:
        if isinstance(world, PatternWorld) and world.recipe.rule.ndim == 2:
            world.rewrite(lambda cells: cells & Region.box(self.x, self.y, self.width, self.height))


@dataclass(frozen=True, eq=False)
class Draw(HandEdit):
    """Puts a state in one cell."""

    x: int
    y: int
    state: int

    def apply(self, world: World) -> None:
        world.draw(self.x, self.y, self.state)


@dataclass(frozen=True, eq=False)
class Stamp(HandEdit):
    """Adds a creature to a world of Lenia."""

    texts: tuple[str, ...]
    """The creature's cells, spelled as in Lenia's catalogue."""
    radius: float
    """The radius of the kernel that those cells were made for."""

    def apply(self, world: World) -> None:
        if isinstance(world, Roaming):
            world.stamp(self.texts, self.radius)


@dataclass(frozen=True, eq=False)
class Ding(Edit):
    """Disturbs a random place. The seed is stored, so that a replay disturbs the same place."""

    seed: int

    def apply(self, world: World) -> None:
        world.ding(random_from(self.seed, world.recipe.seed))


@dataclass(frozen=True, eq=False)
class Smooth(Edit):
    """Blurs a field's cells, and brings them to rest."""

    def apply(self, world: World) -> None:
        if isinstance(world, Smoothable):
            world.smooth()


@dataclass(frozen=True, eq=False)
class Reverse(Edit):
    """Swaps the present and the past, which makes a reversible rule run backwards."""

    def apply(self, world: World) -> None:
        if isinstance(world, Reversible):
            world.reverse()


@dataclass(frozen=True, eq=False)
class Synchronize(Edit):
    """Brings a world's generators, which are cells driven by a sine, into step by setting their clocks to zero."""

    def apply(self, world: World) -> None:
        if isinstance(world, Driven):
            world.clocks[:] = 0


@dataclass(frozen=True, eq=False)
class Retune(Edit):
    """Carries on from the same cells under another rule, or with other values."""

    rule: Rule
    values: Settings
    """Every one of the rule's values, and not only those that changed."""
    name: str
    may_cut: bool = False
    """Whether the user has agreed to lose the cells that do not fit a new grid."""
    keeps_marked_cells: bool = True
    """Whether the marked live cells of a rule such as LifeHistory stay alive under a plain rule such as Life.

    Up to release 0.3 they died, and the files of those releases must replay as they ran.
    """

    @classmethod
    def to(cls, recipe: Recipe) -> Self:
        """Make the edit that gives a world this recipe's rule, values and name."""
        return cls(recipe.rule, recipe.values, recipe.name)

    def applied_to(self, recipe: Recipe) -> Recipe:
        """Return a recipe as it is after this edit."""
        return replace(recipe, rule=self.rule, values=self.values, name=self.name)

    def apply(self, world: World) -> None:
        recipe = self.applied_to(world.recipe)
        if isinstance(world, PatternWorld) and not self.keeps_marked_cells:
            world.rewrite(lambda cells: cells.with_states(lambda states: np.where(states < recipe.states, states, 0)))
        world.retune(recipe, self.may_cut)


CELL_EDITS: dict[str, type[Edit]] = {
    "draw": Draw,
    "crop": Crop,
    "ding": Ding,
    "smooth": Smooth,
    "reverse": Reverse,
    "synchronize": Synchronize,
}
"""The edits whose fields are all whole numbers, by their names in a saved experiment."""
