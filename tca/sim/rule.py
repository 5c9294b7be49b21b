"""What every kind of rule provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tca.sim.arrays import Random
from tca.sim.geometry.grid import Grid
from tca.sim.names import titled
from tca.sim.parameters import Parameters, Real, Settings

if TYPE_CHECKING:
    from tca.sim.recipe import Recipe
    from tca.sim.world import World


class Rule(ABC):
    name: str
    """The canonical spelling: the resolver gives this rule back for it."""
    description: str
    ndim: int
    own_parameters: Parameters
    """The constants of the formula."""
    world_parameters: Parameters
    """Its start, edges and the like."""
    grid: Grid | None = None
    """The bounded grid that its name ends with."""
    states: int = 2
    """Of a discrete cell."""
    channels: tuple[str, ...] = ()
    """The names of a continuous cell's variables."""
    is_clamped = True
    """Whether the first channel stays within `max_intensity`."""
    runs_patterns = False
    """Whether its cells are a `Pattern`, such as a pattern file holds."""
    is_hexagonal = False
    """Whether its neighbourhood is a hexagon, which on the square grid lacks the north-east and the south-west."""
    expanded = ""
    """Its spelling in Modern CA's canonical format, if it is one of those rules."""
    look: Settings = {}
    """How it is best shown."""
    has_marks = False
    """Whether its odd states are all alive, and the even ones all dead."""
    state_names: Mapping[int, str] = {}
    colours: Mapping[int, int] = {}
    """Those that the rule's author chose, by state."""
    quantities: tuple[str, ...] = ("state",)
    """What a view can show of each cell."""
    cell_parameters: tuple[str, ...] = ("edge", "max_intensity")
    """Those that describe its cells, and so stay with them under another rule."""
    reversible: bool = False
    """Whether it uses the past, so that swapping that with the present turns it round."""
    inverse: "Rule | None" = None
    """Where it needs no past to run backwards, the rule that does so."""
    lively: bool = True
    """False if it soon settles or turns to noise unless it is tuned, so that it is never picked at random."""
    source: Path | None = None
    """The user's file that it came from, and the time and size that the file had."""
    stamp = (0, 0)
    digest = ""
    """Every rule that the user wrote in Python has one."""
    needs_numba = True
    """Whether its first step may have to wait a few seconds for the compiler."""
    operations = 200
    """About how many a step takes for each cell. A processor does some 50 in a nanosecond."""
    is_built_in = True
    """False for a formula that was typed."""
    fault: str = ""
    """Why it cannot be run, if so. Its worlds then stand still."""
    is_malformed = False
    """Whether that is because its text is wrong, and not because tca lacks it."""

    @property
    def title(self) -> str:
        return titled(self.name)

    @property
    def short_name(self) -> str:
        """Its name, unless that is a whole formula."""
        return self.name if self.is_built_in else self.title

    @property
    def parameters(self) -> Parameters:
        return {**self.own_parameters, **self.world_parameters}

    @property
    @abstractmethod
    def world_type(self) -> type["World"]: ...

    @property
    def is_plane(self) -> bool:
        return self.runs_patterns and self.ndim == 2

    def state_title(self, state: int) -> str:
        return f"{state} {self.state_names.get(state, '')}".strip()

    def data(self) -> dict[str, Any]:
        """It as plain data, from which `Resolver.from_data` makes it again."""
        own = {"user_rule": True, "digest": self.digest, "path": str(self.source or "")} if self.digest else {}
        return {"rule": self.name, "ndim": self.ndim, **own}

    def __reduce__(self) -> tuple[Any, ...]:
        from tca.sim.resolver import Resolver

        return Resolver().from_data, (self.data(),)

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__

    def equations(self, values: Settings) -> str:
        """It as a formula, with these values for its parameters. Nothing, if it is not one."""
        return ""

    def name_with(self, values: Settings) -> str:
        """A formula's name spells out its parameters."""
        return self.name

    def difference(self, other: "Rule") -> str:
        """What this has that `other` lacks and the reverse, as in +B4c −S3q. Nothing, if it cannot say."""
        return ""

    def makes(self, protocol: type) -> bool:
        return issubclass(self.world_type, protocol)

    def __str__(self) -> str:
        return self.name

    def carries_on(self, other: "Rule") -> bool:
        """Whether a world of this rule can change to `other` and keep its cells."""
        return other is self

    def on(self, grid: Grid | None) -> Self:
        return self

    def on_grid_of(self, recipe: "Recipe", other: "Recipe") -> "Recipe":
        """`recipe` on the grid of `other`. Only a rule whose cells move when the grid changes has anything to do."""
        return recipe

    def settle(self, values: Settings, changes: Settings, seed: int) -> Settings:
        """`values` after `changes`, with any that depend on them brought into line."""
        return {**values, **changes}

    def randomized(self, recipe: "Recipe", rng: Random) -> "Recipe":
        drawn = {name: p.draw(recipe.values[name], rng) for name, p in self._varying.items()}
        return replace(recipe, values=self.settle(recipe.values, drawn, recipe.seed))

    def mutated(self, recipe: "Recipe", rng: Random, strength: float) -> "Recipe":
        moved = {name: p.mutate(recipe.values[name], rng, strength) for name, p in self._varying.items()}
        return replace(recipe, values=self.settle(recipe.values, moved, recipe.seed))

    def mutant(self, recipe: "Recipe", rng: Random, strength: float) -> "Recipe":
        """For a family. Unlike `mutated`, this may change a formula's equations."""
        return self.mutated(recipe, rng, strength)

    def crossed(self, mother: "Recipe", father: "Recipe", rng: Random) -> "Recipe":
        """A child of the mother's rule. Each number that the parents share lies somewhere between theirs."""
        shared = {
            name: p for name, p in self._varying.items() if isinstance(p, Real) and name in father.rule.own_parameters
        }
        ends = {name: (mother.values[name], father.values[name]) for name in shared}
        return mother.with_values(
            {name: shared[name].limit(a + (b - a) * rng.random()) for name, (a, b) in ends.items()}
        )

    @property
    def _varying(self) -> Parameters:
        return {name: p for name, p in self.own_parameters.items() if not p.steady}
