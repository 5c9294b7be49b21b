"""Linked panes: a master in the first, and its mutants, which share its start and keep its step."""

from collections.abc import Sequence
from dataclasses import replace

from tca.experiment.pane import Pane
from tca.objects.tally import verdict_of
from tca.sim.arrays import Random
from tca.sim.discrete.rule import CellRule
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

RATES = (0, 0.02, 0.04, 0.06, 0.1, 0.14, 0.2, 0.3, 0.4)
"""Each pane's mutation rate, to begin with."""
TRIES = 12


def mutants_of(master: Recipe, rates: Sequence[float], rng: Random, screens: bool = False) -> list[Recipe]:
    """The master, then a mutant for each further rate. Twins are drawn again, since they would waste a pane.

    With `screens`, so are those whose soups die, stop moving or explode, unless the master's do too. That is slow.
    """
    recipes = [master]
    for rate in rates[1:]:
        for _ in range(TRIES):
            mutant = master.mutated(rng, rate)
            is_twin = any((mutant.rule, mutant.values) == (other.rule, other.values) for other in recipes)
            if not is_twin and (not screens or _is_promising(mutant.rule, master.rule)):
                break
        recipes.append(mutant)
    return recipes


def can_screen(rule: Rule) -> bool:
    """Soups of other rules are too slow to wait for."""
    return isinstance(rule, CellRule) and rule.can_hash


def _is_promising(mutant: Rule, master: Rule) -> bool:
    verdict = verdict_of(mutant)
    return (verdict.behaviour in ("settles", "chaotic") and not verdict.is_still) or verdict == verdict_of(master)


def difference(mutant: Recipe, master: Recipe) -> str:
    return mutant.rule.difference(master.rule)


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
