"""Linked panes: a master in the first, and its mutants, which share its start and keep its step."""

from collections.abc import Sequence
from dataclasses import replace

from tca.experiment.pane import Pane
from tca.sim.arrays import Random
from tca.sim.recipe import Recipe

RATES = (0, 0.02, 0.04, 0.06, 0.1, 0.14, 0.2, 0.3, 0.4)
"""Each pane's mutation rate, to begin with."""


def mutants_of(master: Recipe, rates: Sequence[float], rng: Random) -> list[Recipe]:
    """The master, then a mutant for each further rate. Twins are drawn again, since they would waste a pane."""
    recipes = [master]
    for rate in rates[1:]:
        for _ in range(8):
            mutant = master.mutated(rng, rate)
            if all((mutant.rule, mutant.values) != (other.rule, other.values) for other in recipes):
                break
        recipes.append(mutant)
    return recipes


def revised(panes: Sequence[Pane], index: int, new: Recipe, rates: Sequence[float], rng: Random) -> list[Pane]:
    """The family after one member's recipe changes. A look or a start is shared; a new rule restarts them all."""
    old = panes[index].recipe
    if new.rule != old.rule or any(new.values[name] != old.values[name] for name in old.rule.own_parameters):
        if index == 0 or not old.starts_like(new):
            return list(map(panes[index].restarted, mutants_of(new, rates, rng)))
        return [pane.restarted(new if place == index else pane.recipe) for place, pane in enumerate(panes)]
    shared = {name: new.values[name] for name in new.rule.world_parameters}

    def follow(recipe: Recipe) -> Recipe:
        return replace(recipe, values={**recipe.values, **shared}, look=new.look, seed=new.seed, origin=new.origin)

    return [pane.revised(follow(pane.recipe)) for pane in panes]
