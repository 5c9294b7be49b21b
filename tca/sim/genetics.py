"""New recipes from old, by chance."""

from dataclasses import replace

from tca.sim import catalog
from tca.sim.arrays import Random, new_seed
from tca.sim.recipe import Recipe


def another(recipe: Recipe, rng: Random) -> Recipe:
    """A different rule or preset, with random parameters, to take this recipe's place."""
    names = [name for name in catalog.lively() if catalog.recipe_for(name).rule is not recipe.rule]
    fresh = catalog.recipe_for(names[rng.integers(len(names))], new_seed(rng))
    varied = fresh.mutated(rng, 0.02) if fresh.name and not fresh.rule.discrete else fresh
    return replace(varied if fresh.name else fresh.randomized(rng), size=recipe.size)
