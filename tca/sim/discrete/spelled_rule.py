"""Discrete rules that are wholly told by their spelling. Mutation changes the rule itself, and no parameter."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from tca.sim.arrays import Random
from tca.sim.discrete.discrete_rule import DiscreteRule
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

MOST_CHANGES = 12


def changes_for(strength: float) -> int:
    """How many entries of a rule a mutation changes."""
    return max(1, round(strength * MOST_CHANGES))


@dataclass(frozen=True, kw_only=True)
class SpelledRule(DiscreteRule):
    states: int = 2
    own_parameters = {}

    @property
    @abstractmethod
    def spelling(self) -> str:
        """The canonical form, without the grid."""

    @cached_property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.spelling}{self.grid or ''}"

    @property
    def title(self) -> str:
        return self.name

    def variant(self, rng: Random, strength: float) -> Self:
        """A rule like this one. `strength` runs from 0, for one small change, to 1."""
        return self

    def random_rule(self, rng: Random) -> Self:
        """A random rule of the same family."""
        return self.variant(rng, 0.5)

    def hybrid(self, other: Rule, rng: Random) -> Self:
        """A rule with some entries from `other`, if that is of the same family."""
        return self

    def cross(self, mother: Recipe, father: Recipe, rng: Random) -> Recipe:
        return replace(mother, rule=self.hybrid(father.rule, rng))

    def mutate(self, recipe: Recipe, rng: Random, strength: float) -> Recipe:
        return replace(recipe, rule=self.variant(rng, strength), name="") if strength else recipe

    def randomize(self, recipe: Recipe, rng: Random) -> Recipe:
        return replace(recipe, rule=self.random_rule(rng), name="")
