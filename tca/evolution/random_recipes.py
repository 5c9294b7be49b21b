"""Random recipes from the catalog of built-in rules and presets."""

from tca.evolution.variation import mutate, randomize
from tca.sim import catalog
from tca.sim.arrays import Random, one_of
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

PRESET_MUTATION = 0.03
"""A preset's parameters were found with care, so they move only this much."""
DISCRETE_PRESET_UNCHANGED = 0.7
"""The chance that a discrete preset keeps its rule, since the least change to one is a large one. In 1D all do."""


def random_version_of(recipe: Recipe, rng: Random) -> Recipe:
    """Randomize a plain rule, or give a preset a new start and at most a slight mutation."""
    is_preset = bool(recipe.name)
    if not is_preset:
        return randomize(recipe, rng)
    is_discrete = recipe.rule.makes(Discrete)
    keeps_rule = is_discrete and (recipe.rule.ndim == 1 or rng.random() < DISCRETE_PRESET_UNCHANGED)
    if not keeps_rule:
        recipe = mutate(recipe, rng, PRESET_MUTATION)
    return recipe.reseeded(rng)


def random_replacement_for(recipe: Recipe, rng: Random) -> Recipe:
    """Pick another rule or preset, for a world of the same size."""
    others = [other for other in catalog.lively_recipes() if other.rule is not recipe.rule]
    return random_version_of(one_of(others, rng), rng).sized(recipe.size)
