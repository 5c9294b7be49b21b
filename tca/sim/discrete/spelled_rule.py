"""Discrete rules that have no parameters, because their spelling says everything about them, as B3/S23 does."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from tca.sim.arrays import Random
from tca.sim.discrete.discrete_rule import DiscreteRule
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

MAX_CHANGES = 12
"""The number of a rule's entries that the strongest mutation changes."""


def changes_for(strength: float) -> int:
    """Return the number of a rule's entries that a mutation of this strength changes."""
    return max(1, round(strength * MAX_CHANGES))


@dataclass(frozen=True, kw_only=True)
class SpelledRule(DiscreteRule):
    """A rule that is wholly given by its rule string. To vary it is to make another rule.

    A subclass overrides `mutated`, `randomized` and `crossed`, which return rules. `mutate`, `randomize` and `cross`
    call those, and put the new rule in a recipe.
    """

    states: int = 2
    own_parameters = {}

    @property
    @abstractmethod
    def spelling(self) -> str:
        """The canonical rule string, without the grid."""

    @cached_property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.spelling}{self.grid or ''}"

    @property
    def title(self) -> str:
        return self.name

    def mutated(self, rng: Random, strength: float) -> Self:
        """Return a rule like this one. `strength` runs from 0, for one small change, to 1."""
        return self

    def randomized(self, rng: Random) -> Self:
        """Return a random rule of the same family."""
        return self.mutated(rng, 0.5)

    def crossed(self, other: Rule, rng: Random) -> Self:
        """Return this rule with some of the other's entries, if the two are of the same family."""
        return self

    def cross(self, mother: Recipe, father: Recipe, rng: Random) -> Recipe:
        return replace(mother, rule=self.crossed(father.rule, rng))

    def mutate(self, recipe: Recipe, rng: Random, strength: float) -> Recipe:
        if not strength:
            return recipe
        return replace(recipe, rule=self.mutated(rng, strength), name="")

    def randomize(self, recipe: Recipe, rng: Random) -> Recipe:
        return replace(recipe, rule=self.randomized(rng), name="")
