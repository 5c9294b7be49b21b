"""Recipes: everything needed to make a world and show it, as one immutable value.

A world's first cells come from one of three places:

- The *start* is a parameter that names a way to make them from the seed, such as "random" or "one".
- A *formation* is a small pattern held as text in a discrete rule's parameter of that name. It replaces the start.
- An *origin* is cells that were given, usually by a file. It is not a parameter, and comes before both of the others.

A recipe's *values* decide what the cells do, and its *look* only how they are shown.
"""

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

DEFAULT_SIZE = Size(200, 100)
"""The size of a world that nothing else gives a size. Spirals die on smaller grids."""
MAX_AUTOMATIC_SIDE = 1024

FIT_ALL = 0
"""The `detail` with which a view shows the whole world, however much it must shrink it."""
FOLLOWING_LOOK = {"follow": True, "detail": 1, "colouring": "distance"}
"""A look for a pattern that grows. The camera pulls back until each cell is a pixel."""
START_CHOICES = ("start", "formation")
"""The parameters that choose the first cells. Others, such as the density, only adjust what these chose."""


def world_size(pixels: Size) -> Size:
    """Return a size that fills a screen of so many pixels, so that zooming and retiling never disturb a world."""
    width = max(DEFAULT_SIZE.width, min(pixels.width, MAX_AUTOMATIC_SIDE))
    height = max(DEFAULT_SIZE.height, min(pixels.height, MAX_AUTOMATIC_SIDE))
    return Size(width, height)


class Origin(ABC):
    """Given cells, usually from a file, with which a world begins in place of the start that its seed would make."""

    generation: int = 0
    author: str = ""
    comments: tuple[str, ...] = ()
    caveat: str = ""
    """A warning, if tca runs these cells differently from the way that their file asks for."""
    has_own_size = False
    """Whether the cells fit a world of only one size."""
    is_under_the_start = False
    """Whether a formula's own start is laid over the cells, so that another seed gives other noise."""

    @abstractmethod
    def suits(self, rule: Rule) -> bool:
        """Tell whether a rule can run these cells."""

    @property
    def prose(self) -> tuple[str, ...]:
        """The comments that are meant for people, and not for a viewer."""
        return self.comments

    def converted(self, old: Rule, new: Rule) -> Self:
        """Convert cells that were made for the old rule to the states of the new one."""
        return self

    def room_under(self, values: Settings) -> Size | None:
        """Return the size of world that the cells need, if that depends on the rule's values."""
        return None


@dataclass(frozen=True)
class Recipe:
    """A rule, with the settings, seed and size that make one particular world of it, and the way it is shown."""

    rule: Rule
    values: Settings
    """The value of each of the rule's parameters."""
    look: Settings = field(default_factory=dict)
    """The settings of `Style`, `Camera` and `Playback` that were chosen, by name. They never affect the cells."""
    seed: int = 0
    size: Size = DEFAULT_SIZE
    origin: Origin | None = None
    """The cells to begin with, if they are given and not made from the seed."""
    name: str = ""
    """The name of the preset, the pattern or the screensaver's scene, if the recipe is one."""
    is_resumed: bool = False
    """Whether the origin is a saved later generation of this recipe's own start, and not cells from elsewhere."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """The comments in the rule's file."""
    caption: str = field(default="", compare=False)
    """One line on what a preset or a scene shows. It is not saved."""
    preset_defaults: Settings = field(default_factory=dict, compare=False)
    """The settings that came from the preset or the file, which count as the defaults. They are not saved."""

    @classmethod
    def of(cls, rule: Rule, seed: int = 0, /, **values: Any) -> Self:
        """Make a rule's default recipe, with any `values` checked and applied."""
        default = cls(rule, defaults(rule.parameters), rule.look, seed)
        return default.with_values(parse_all(rule.parameters, values))

    def create(self) -> World:
        """Make the world, at its first generation."""
        return self.rule.world_type(self)

    @property
    def title(self) -> str:
        return self.name or self.rule.title

    @property
    def comments(self) -> tuple[str, ...]:
        """The comments on the cells or, if there are none, those on the rule."""
        if self.origin and self.origin.prose:
            return self.origin.prose
        return self.notes

    @property
    def caveat(self) -> str:
        return self.origin.caveat if self.origin else ""

    @property
    def states(self) -> int:
        """The number of states that a discrete cell can have. Some rules fix it, and for others it is a parameter."""
        return int(self.values.get("states", getattr(self.rule, "states", 2)))

    @property
    def summary(self) -> str:
        """A line or two that say what this is, or why it cannot run."""
        if self.rule.fault:
            return self.rule.fault
        first_comments = " ".join(self.comments[:3])[:200]
        return f"{self.rule.short_name[:40]}. {first_comments or self.rule.description}"

    @property
    def first_generation(self) -> int:
        return self.origin.generation if self.origin else 0

    @property
    def tunable(self) -> Parameters:
        """The parameters that have an effect.

        With an origin, those that only adjust a start, such as the density, have none. `START_CHOICES` still do, since
        choosing a start drops the origin.
        """
        if not self.origin:
            return self.rule.parameters
        return {
            name: parameter
            for name, parameter in self.rule.parameters.items()
            if not parameter.restarts or name in START_CHOICES
        }

    @property
    def without_resumed_cells(self) -> Self:
        """The recipe that starts from its seed, if this one only resumes that run from a later generation."""
        return replace(self, origin=None, is_resumed=False) if self.is_resumed else self

    def with_settings_as_defaults(self) -> Self:
        """Make the present settings the recipe's defaults."""
        return replace(self, preset_defaults={**self.look, **self.values})

    def with_values(self, changes: Settings) -> Self:
        """Change the values of some parameters. Choosing a start drops any given cells."""
        chooses_start = "start" in changes or bool(changes.get("formation"))
        if not chooses_start:
            for name in changes.keys() - self.tunable.keys():
                if changes[name] != self.values[name]:
                    raise TcaError(f"{name} shapes a new start, which would replace the file's cells; set start too")
        values = self.rule.apply_changes(self.values, changes, self.seed)
        return replace(self, values=values, origin=None if chooses_start else self.origin)

    def with_look(self, **changes: Any) -> Self:
        return replace(self, look={**self.look, **changes})

    def with_rule(self, rule: Rule) -> "Recipe":
        """Change to another rule, keeping any given cells, the colours, and the values that still mean the same.

        If a world can change to that rule, and it needs no other parameters, the values and the look all stay.
        Otherwise the values go back to the new rule's defaults. A recipe with an origin then keeps its look and its
        `cell_parameters`, and one without keeps only its seed, its size and its palette.
        """
        has_same_parameters = rule.name == self.rule.name or not rule.own_parameters
        if self.rule.can_change_to(rule) and has_same_parameters:
            if rule is self.rule:
                return self
            return replace(self, rule=rule, name=self.name if self.origin else "")

        if self.origin and not self.origin.suits(rule):
            raise TcaError(f"{rule.name} cannot run cells made for {self.rule.name}")
        default = Recipe.of(rule, self.seed)
        if not self.origin:
            fresh = replace(default, size=self.size)
            return fresh.with_look(palette=self.look["palette"]) if "palette" in self.look else fresh

        values = dict(default.values)
        for name in self.rule.cell_parameters:
            if name in self.values and name in values:
                values[name] = self.values[name]
        return replace(self, rule=rule, values=values)

    def with_cells_from(self, rule: Rule) -> Self:
        """Convert the given cells, which were made for another rule, to the states of this recipe's rule."""
        return replace(self, origin=self.origin.converted(rule, self.rule)) if self.origin else self

    def sized(self, size: Size) -> Self:
        """Give a size to a recipe that is about to be started. Its generators keep their places round the middle."""
        if not self.values.get("generators"):
            return replace(self, size=size)
        moved = moved_generators(self.values["generators"], self.size, size)
        return replace(self, size=size, values={**self.values, "generators": moved})

    def resized(self, size: Size) -> Self:
        """Change to a size that the user asked for. A pattern in endless space is put on a torus of that size."""
        if self.origin and self.origin.has_own_size and size != self.size:
            sides = "x".join(map(str, self.size[: self.rule.ndim]))
            raise TcaError(f"its cells are {sides}, a size that cannot be changed")
        resized = replace(self, size=size)
        if self.origin and self.values.get("edge") == "endless":
            return resized.with_values({"edge": "wrap"})
        return resized

    def reseeded(self, rng: Random) -> Self:
        return self.with_seed(new_seed(rng))

    def with_seed(self, seed: int) -> Self:
        """Start from this seed.

        Given cells are dropped, unless the start is laid over them. A recipe that had any also loses its name, which
        was theirs, unless its rule is a typed formula.
        """
        keeps_origin = self.origin and self.origin.is_under_the_start
        is_named_for_its_cells = self.origin and not self.rule.provenance.is_typed_formula
        return replace(
            self,
            seed=seed,
            origin=self.origin if keeps_origin else None,
            name="" if is_named_for_its_cells else self.name,
        )

    def runs_like(self, other: "Recipe") -> bool:
        """Tell whether both have the same rule, values and name, whatever their seeds and looks."""
        return (self.rule, self.values, self.name) == (other.rule, other.values, other.name)

    def shares_start_with(self, other: "Recipe") -> bool:
        """Tell whether both chose the same start, though they may adjust it differently."""
        return (
            other.rule.can_change_to(self.rule)
            and self.seed == other.seed
            and self.size == other.size
            and self.origin is other.origin
            and all(self.values.get(name) == other.values.get(name) for name in START_CHOICES)
        )

    def starts_like(self, other: "Recipe") -> bool:
        """Tell whether both make the same first cells, so that a world of this one can carry on under the other."""
        if not self.shares_start_with(other):
            return False
        start_parameters = [name for name, parameter in self.rule.parameters.items() if parameter.restarts]
        return all(self.values[name] == other.values.get(name) for name in start_parameters)


@dataclass(frozen=True)
class Preset:
    """A rule with parameters, a start and a look that show it off."""

    name: str
    rule: Rule
    description: str
    values: Settings = field(default_factory=dict)
    look: Settings = field(default_factory=dict)

    def recipe(self, seed: int = 0) -> Recipe:
        recipe = Recipe.of(self.rule, seed, **self.values).with_look(**self.look)
        return replace(recipe, name=titled(self.name), caption=self.description).with_settings_as_defaults()
