"""The three ways to vary a recipe by chance: randomize it, mutate it, or cross it with another.

What each means depends on the kind of rule. A continuous rule's parameters move, while a Life-like rule gains and loses
entries of its table. Each kind of rule says how, in its methods of the same names.
"""

from dataclasses import replace

from tca.sim.arrays import Random
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.recipe import Recipe


def randomize(recipe: Recipe, rng: Random) -> Recipe:
    """Draw new parameters, or a new rule of the same family, and a new start."""
    return recipe.rule.randomize(recipe, rng).reseeded(rng)


def mutate(recipe: Recipe, rng: Random, strength: float, changes_equations: bool = False) -> Recipe:
    """Change the rule a little, and keep the start.

    Args:
        strength: From 0, for no change, to 1.
        changes_equations: Whether a formula has one of its terms changed, and not its parameters.
    """
    if changes_equations and isinstance(recipe.rule, FormulaRule):
        return recipe.rule.mutate_equations(recipe, rng, strength)
    return recipe.rule.mutate(recipe, rng, strength)


def cross(mother: Recipe, father: Recipe, rng: Random) -> Recipe:
    """Make a child with the mother's kind of rule, some of the father's traits, and a new start."""
    child = mother.rule.cross(mother, father, rng)
    return replace(child, name="").reseeded(rng)
