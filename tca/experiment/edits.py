"""The changes that a person can make to a running world. They are plain data, so they can be saved and replayed."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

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
    @abstractmethod
    def apply(self, world: World) -> None:
        """Make the change, or raise `TcaError` and leave the world as it was."""


class HandEdit(Edit):
    """It changes cells at a place that the user chose."""


@dataclass(frozen=True, eq=False)
class Put(HandEdit):
    """Lays some cells on a 2D pattern or, if it `erases`, clears the places that they cover."""

    cells: Pattern
    erases: bool = False

    def apply(self, world: World) -> None:
        if isinstance(world, PatternWorld) and world.recipe.rule.ndim == 2:
            world.rewrite(lambda cells: cells - self.cells if self.erases else cells | self.cells)


@dataclass(frozen=True, eq=False)
class Crop(HandEdit):
    x: int
    y: int
    width: int
    height: int

    def apply(self, world: World) -> None:
        if isinstance(world, PatternWorld) and world.recipe.rule.ndim == 2:
            world.rewrite(lambda cells: cells & Region.box(self.x, self.y, self.width, self.height))


@dataclass(frozen=True, eq=False)
class Draw(HandEdit):
    x: int
    y: int
    state: int

    def apply(self, world: World) -> None:
        world.draw(self.x, self.y, self.state)


@dataclass(frozen=True, eq=False)
class Stamp(HandEdit):
    """Adds a creature to a world of Lenia. Its cells are spelled as in a catalogue."""

    texts: tuple[str, ...]
    radius: float

    def apply(self, world: World) -> None:
        if isinstance(world, Roaming):
            world.stamp(self.texts, self.radius)


@dataclass(frozen=True, eq=False)
class Ding(Edit):
    seed: int

    def apply(self, world: World) -> None:
        world.ding(random_from(self.seed, world.recipe.seed))


@dataclass(frozen=True, eq=False)
class Smooth(Edit):
    def apply(self, world: World) -> None:
        if isinstance(world, Smoothable):
            world.smooth()


@dataclass(frozen=True, eq=False)
class Reverse(Edit):
    def apply(self, world: World) -> None:
        if isinstance(world, Reversible):
            world.reverse()


@dataclass(frozen=True, eq=False)
class Synchronize(Edit):
    def apply(self, world: World) -> None:
        if isinstance(world, Driven):
            world.clocks[:] = 0


@dataclass(frozen=True, eq=False)
class Retune(Edit):
    """Another rule or other values, for the same cells."""

    rule: Rule
    values: Settings
    name: str
    may_cut: bool = False
    """Whether the user has agreed to lose the cells that do not fit a new grid."""
    keeps_marked_cells: bool = True
    """Whether a History rule's marked live cells stay alive under a plain rule. Up to release 0.3 they died."""

    @classmethod
    def to(cls, recipe: Recipe) -> Self:
        return cls(recipe.rule, recipe.values, recipe.name)

    def applied_to(self, recipe: Recipe) -> Recipe:
        return replace(recipe, rule=self.rule, values=self.values, name=self.name)

    def apply(self, world: World) -> None:
        recipe = self.applied_to(world.recipe)
        if isinstance(world, PatternWorld) and not self.keeps_marked_cells:
            world.rewrite(lambda cells: cells.with_states(lambda states: states * (states < recipe.states)))
        world.retune(self.applied_to(world.recipe), self.may_cut)


CELL_EDITS: dict[str, type[Edit]] = {
    "draw": Draw,
    "crop": Crop,
    "ding": Ding,
    "smooth": Smooth,
    "reverse": Reverse,
    "synchronize": Synchronize,
}
"""By their names in a saved experiment. Each field of theirs is a whole number."""
