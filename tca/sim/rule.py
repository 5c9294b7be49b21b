"""What every kind of rule provides.

Discrete rules add `DiscreteRule` (discrete/discrete_rule.py) to this.
Continuous rules add `FieldRule` (continuous/rule.py).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from tca.sim.arrays import Random
from tca.sim.names import titled
from tca.sim.parameters import Parameters, Real, Settings

if TYPE_CHECKING:
    from tca.sim.recipe import Recipe
    from tca.sim.world import World


@dataclass(frozen=True)
class Provenance:
    """Where a rule came from. The default is that of a rule that is built in, or is spelled in a notation."""

    path: Path | None = None
    """The user's file that holds the rule."""
    file_stamp: tuple[int, int] = (0, 0)
    """The modification time and the size that the file had when it was read."""
    code_digest: str = ""
    """A hash of the rule's code, if the user wrote it in Python."""
    is_typed_formula: bool = False


@dataclass(frozen=True)
class Cost:
    """What it takes to step a rule."""

    operations_per_cell: int = 200
    """A rough count for one step. A processor does about 50 in a nanosecond."""
    needs_numba: bool = True
    """Whether the first step may have to wait a few seconds for the compiler."""


class Rule(ABC):
    """A law by which cells change. A rule holds no cells and no settings: a `Recipe` joins it to those."""

    name: str
    """The canonical spelling, from which the resolver gives this rule back."""
    description: str
    ndim: int
    own_parameters: Parameters
    """The constants of the law itself, such as a rate of diffusion."""
    world_parameters: Parameters
    """The settings of the world round the law, such as its start and its edges."""
    cell_parameters: tuple[str, ...] = ("edge", "max_intensity")
    """The names of the parameters that describe the cells, and so stay with them under another rule."""
    quantities: tuple[str, ...] = ("state",)
    """The names of what a view can show of each cell."""
    look: Settings = {}
    """The settings of colour, view and speed that show the rule best."""
    reversible: bool = False
    """Whether swapping the present with the past makes the rule run backwards."""
    lively: bool = True
    """Whether the rule stays interesting without tuning, and so may be picked at random."""
    fault: str = ""
    """Why the rule cannot be run, if it cannot. Its worlds then stand still."""
    provenance = Provenance()
    cost = Cost()

    from_data: ClassVar[Callable[[Settings], "Rule"]]
    """Makes a rule from its `data`. The resolver, which knows every kind of rule, sets this when it is imported."""

    def __str__(self) -> str:
        return self.name

    @property
    def title(self) -> str:
        return titled(self.name)

    @property
    def short_name(self) -> str:
        """The rule's name, or its title if the name is a whole formula."""
        return self.title if self.provenance.is_typed_formula else self.name

    def name_with(self, values: Settings) -> str:
        """Spell the rule with these values of its parameters. Only a typed formula's name includes them."""
        return self.name

    def equations(self, values: Settings) -> str:
        """Write the rule as a formula with these values, or return "" if it is not a formula."""
        return ""

    @property
    def parameters(self) -> Parameters:
        return {**self.own_parameters, **self.world_parameters}

    def apply_changes(self, values: Settings, changes: Settings, seed: int) -> Settings:
        """Apply some changes to the values, and update any other values that depend on them."""
        return {**values, **changes}

    @property
    @abstractmethod
    def world_type(self) -> type["World"]:
        """The class of the worlds that run this rule."""

    def makes(self, protocol: type) -> bool:
        """Tell whether this rule's worlds have one of the abilities in `protocols.py`."""
        return issubclass(self.world_type, protocol)

    def can_change_to(self, other: "Rule") -> bool:
        """Tell whether a world of this rule can change to the other rule and keep its cells."""
        return other is self

    def data(self) -> dict[str, Any]:
        """Describe the rule as plain data, for files and for other processes."""
        data: dict[str, Any] = {"rule": self.name, "ndim": self.ndim}
        if self.provenance.code_digest:
            data |= {"user_rule": True, "digest": self.provenance.code_digest, "path": str(self.provenance.path or "")}
        return data

    def __reduce__(self) -> tuple[Any, ...]:
        return Rule.from_data, (self.data(),)

    def __deepcopy__(self, memo: object = None) -> Self:
        return self  # A rule never changes.

    __copy__ = __deepcopy__

    # Callers randomize, mutate and cross recipes through `tca.evolution.variation`, and not directly. The methods below
    # say what each of those means for a kind of rule. A parameter may vary if it is the rule's own, and not `steady`.

    def randomize(self, recipe: "Recipe", rng: Random) -> "Recipe":
        """Draw a new value for each parameter that may vary."""
        drawn = {name: parameter.draw(recipe.values[name], rng) for name, parameter in self._varying.items()}
        return replace(recipe, values=self.apply_changes(recipe.values, drawn, recipe.seed))

    def mutate(self, recipe: "Recipe", rng: Random, strength: float) -> "Recipe":
        """Move each parameter that may vary a little."""
        moved = {
            name: parameter.mutate(recipe.values[name], rng, strength) for name, parameter in self._varying.items()
        }
        return replace(recipe, values=self.apply_changes(recipe.values, moved, recipe.seed))

    def cross(self, mother: "Recipe", father: "Recipe", rng: Random) -> "Recipe":
        """Give each number that the parents share a value somewhere between theirs. `self` is the mother's rule."""
        blended = {}
        for name, parameter in self._varying.items():
            if isinstance(parameter, Real) and name in father.rule.own_parameters:
                mothers, fathers = mother.values[name], father.values[name]
                blended[name] = parameter.limit(mothers + (fathers - mothers) * rng.random())
        return mother.with_values(blended)

    @property
    def _varying(self) -> Parameters:
        return {name: parameter for name, parameter in self.own_parameters.items() if not parameter.steady}
