"""New recipes from old, by chance."""

from tca.sim import catalog
from tca.sim.arrays import Random, one_of
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe


def varied(recipe: Recipe, rng: Random) -> Recipe:
    """A fresh take on a rule or a preset. A preset's parameters were found with care, so they move little."""
    if not recipe.name:
        return recipe.randomized(rng)
    is_kept = recipe.rule.makes(Discrete) and (recipe.rule.ndim == 1 or rng.random() < 0.7)
    return (recipe if is_kept else recipe.mutated(rng, 0.03)).reseeded(rng)


def another(recipe: Recipe, rng: Random) -> Recipe:
    """A different rule or preset, to take this recipe's place."""
    others = [other for other in catalog.lively() if other.rule is not recipe.rule]
    return varied(one_of(others, rng), rng).sized(recipe.size)
