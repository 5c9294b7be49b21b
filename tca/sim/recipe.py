"""Recipes: everything needed to make a world and show it, as one immutable value."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, Self

from tca.errors import TcaError
from tca.sim.arrays import Random, new_seed
from tca.sim.generators import moved_generators
from tca.sim.names import titled
from tca.sim.parameters import Parameters, Settings, defaults, parse_all
from tca.sim.rule import Rule
from tca.sim.world import Size, World

SMALLEST = Size(200, 100)
"""Spirals die on smaller grids."""


FIT_ALL = 0
"""The `detail` with which a view shows the whole world, however much it must shrink it."""
FOLLOWED = {"follow": True, "detail": 1, "colouring": "distance"}
"""A look for a pattern that grows. The camera pulls back until each cell is a pixel."""
START_CHOICES = ("start", "formation")
"""The parameters that choose the first cells. Others, such as the density, only adjust what these chose."""


def world_size(pixels: Size) -> Size:
    """Enough cells to fill a screen, so that zooming and retiling never disturb a world."""
    return Size(max(SMALLEST.width, min(pixels.width, 1024)), max(SMALLEST.height, min(pixels.height, 1024)))


class Origin(ABC):
    """Cells that came from a file."""

    generation: int = 0
    author: str = ""
    comments: tuple[str, ...] = ()
    caveat: str = ""
    """How it runs otherwise than its file asks."""
    has_own_size = False
    """Whether they fit a world of only one size."""
    is_under_the_start = False
    """Whether a formula's own start is laid over them, so that another seed gives other noise."""

    @abstractmethod
    def suits(self, rule: Rule) -> bool: ...

    @property
    def prose(self) -> tuple[str, ...]:
        """The comments that are for people."""
        return self.comments

    def converted(self, old: Rule, new: Rule) -> Self:
        """As another rule should take them."""
        return self

    def room_under(self, values: Settings) -> Size | None:
        """The size of world that they need, if that depends on the rule's values."""
        return None


@dataclass(frozen=True)
class Recipe:
    rule: Rule
    values: Settings
    """One for each of the rule's parameters."""
    look: Settings = field(default_factory=dict)
    """The settings of `Style`, `Camera` and `Playback` that were chosen, by name. They never affect the cells."""
    seed: int = 0
    size: Size = SMALLEST
    origin: Origin | None = None
    """Takes the place of the start."""
    name: str = ""
    is_resumed: bool = False
    """Whether the origin is only where the recipe's own start had got to when it was saved."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What its file said of the rule."""
    caption: str = field(default="", compare=False)
    """One line on what a preset or a scene shows. It is not saved."""
    usual: Settings = field(default_factory=dict, compare=False)
    """The settings that its preset or its file gave it, which are its defaults. They are not saved."""

    @classmethod
    def of(cls, rule: Rule, seed: int = 0, /, **values: Any) -> Self:
        plain = cls(rule, defaults(rule.parameters), rule.look, seed)
        return plain.with_values(parse_all(rule.parameters, values))

    @property
    def title(self) -> str:
        return self.name or self.rule.title

    @property
    def comments(self) -> tuple[str, ...]:
        return (self.origin.prose if self.origin else ()) or self.notes

    @property
    def caveat(self) -> str:
        return self.origin.caveat if self.origin else ""

    @property
    def states(self) -> int:
        """How many a discrete cell can have. For some rules that is a parameter."""
        return int(self.values.get("states", getattr(self.rule, "states", 2)))

    @property
    def summary(self) -> str:
        comments = self.comments
        return (
            self.rule.fault or f"{self.rule.short_name[:40]}. {' '.join(comments[:3])[:200] or self.rule.description}"
        )

    @property
    def first_generation(self) -> int:
        return self.origin.generation if self.origin else 0

    @property
    def tunable(self) -> Parameters:
        """Cells from a file have no start to adjust."""
        parameters = self.rule.parameters.items()
        return {name: p for name, p in parameters if not (self.origin and p.restarts) or name in START_CHOICES}

    @property
    def without_resumed_cells(self) -> Self:
        return replace(self, origin=None, is_resumed=False) if self.is_resumed else self

    def as_usual(self) -> Self:
        """With its present settings as its defaults."""
        return replace(self, usual={**self.look, **self.values})

    def create(self) -> World:
        return self.rule.world_type(self)

    def with_values(self, changes: Settings) -> Self:
        restarts = "start" in changes or bool(changes.get("formation"))
        for name in changes.keys() - self.tunable.keys() if not restarts else ():
            if changes[name] != self.values[name]:
                raise TcaError(f"{name} shapes a new start, which would replace the file's cells; set start too")
        values = self.rule.settle(self.values, changes, self.seed)
        return replace(self, values=values, origin=None if restarts else self.origin)

    def with_look(self, **changes: Any) -> Self:
        return replace(self, look={**self.look, **changes})

    def with_rule(self, rule: Rule) -> "Recipe":
        """The same cells and colours under another rule, with the values that the two share."""
        if self.rule.carries_on(rule) and (rule.name == self.rule.name or not rule.own_parameters):
            return self if rule is self.rule else replace(self, rule=rule, name=self.name if self.origin else "")
        if self.origin and not self.origin.suits(rule):
            raise TcaError(f"{rule.name} cannot run cells made for {self.rule.name}")
        plain = Recipe.of(rule, self.seed)
        if not self.origin:
            return replace(plain, size=self.size).with_look(**{k: v for k, v in self.look.items() if k == "palette"})
        shared = {name: self.values[name] for name in self.rule.cell_parameters if name in self.values}
        return replace(self, rule=rule, values={name: shared.get(name, value) for name, value in plain.values.items()})

    def with_cells_from(self, rule: Rule) -> Self:
        """For a recipe whose origin was made for another rule."""
        return replace(self, origin=self.origin.converted(rule, self.rule)) if self.origin else self

    def sized(self, size: Size) -> Self:
        """For a new world. Its generators keep their places round the middle."""
        if not self.values.get("generators"):
            return replace(self, size=size)
        moved = moved_generators(self.values["generators"], self.size, size)
        return replace(self, size=size, values={**self.values, "generators": moved})

    def resized(self, size: Size) -> Self:
        if self.origin and self.origin.has_own_size and size != self.size:
            raise TcaError(
                f"its cells are {'x'.join(map(str, self.size[: self.rule.ndim]))}, a size that cannot be changed"
            )
        resized = replace(self, size=size)
        return (
            resized.with_values({"edge": "wrap"}) if self.values.get("edge") == "endless" and self.origin else resized
        )

    def reseeded(self, rng: Random) -> Self:
        kept = self.origin if self.origin and self.origin.is_under_the_start else None
        return replace(
            self,
            seed=new_seed(rng),
            origin=kept,
            name="" if self.origin and not self.rule.provenance.is_typed_formula else self.name,
        )

    def runs_like(self, other: "Recipe") -> bool:
        return (self.rule, self.values, self.name) == (other.rule, other.values, other.name)

    def shares_start_with(self, other: "Recipe") -> bool:
        """Whether both chose the same start, though they may adjust it differently."""

        def choice(recipe: Recipe) -> object:
            return recipe.seed, recipe.size, id(recipe.origin), [recipe.values.get(name) for name in START_CHOICES]

        return other.rule.carries_on(self.rule) and choice(self) == choice(other)

    def starts_like(self, other: "Recipe") -> bool:
        """Whether a world of this recipe can carry on under `other`."""
        adjustments = (name for name, parameter in self.rule.parameters.items() if parameter.restarts)
        return self.shares_start_with(other) and all(
            self.values[name] == other.values.get(name) for name in adjustments
        )


@dataclass(frozen=True)
class Preset:
    """A rule with parameters, a start and a look that show it off."""

    name: str
    rule: Rule
    description: str
    values: Settings = field(default_factory=dict)
    look: Settings = field(default_factory=dict)

    def recipe(self, seed: int = 0) -> Recipe:
        plain = Recipe.of(self.rule, seed, **self.values)
        return replace(plain.with_look(**self.look), name=titled(self.name), caption=self.description).as_usual()
