"""Linked panes: a master in the first, and its mutants, which share its start and keep its step."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tca.errors import TcaError
from tca.evolution.analysis import fault_of_field, sample_of
from tca.evolution.variation import mutate
from tca.experiment.pane import Pane
from tca.experiment.playback import Playback
from tca.objects.soups.tally import verdict_of
from tca.sim.arrays import Array, Random
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.discrete.discrete_rule import DiscreteRule, runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

RATES = (0, 0.02, 0.04, 0.06, 0.1, 0.14, 0.2, 0.3, 0.4)
"""Each pane's mutation rate, to begin with."""
TRIES = 12
TRIAL_SECONDS, MOST_OPERATIONS = 5, 1.5e9
"""How much of a continuous mutant's life is tried: as it would be shown, but for at most so many operations."""


def mutants_of(master: Recipe, rates: Sequence[float], rng: Random, screens: bool = False) -> list[Recipe]:
    """The master, then a mutant for each further rate. Twins are drawn again, since they would waste a pane.

    With `screens`, so are those that die or blow up, unless the master does too. That is slow.
    """
    recipes = [master]
    is_promising = (_test_of_soups if runs_patterns(master.rule) else _test_of_cells)(master) if screens else None
    for rate in rates[1:]:
        for _ in range(TRIES):
            mutant = mutate(master, rng, rate, changes_equations=True)
            is_twin = any((mutant.rule, mutant.values) == (other.rule, other.values) for other in recipes)
            if not is_twin and (not is_promising or is_promising(mutant)):
                break
        recipes.append(mutant)
    return recipes


def can_screen(rule: Rule) -> bool:
    """Other rules are too slow to wait for, or change too gently to need it."""
    return isinstance(rule, FormulaRule) or (isinstance(rule, CellRule) and rule.has_objects and rule.ndim <= 3)


def _test_of_soups(master: Recipe) -> Callable[[Recipe], bool]:
    def is_promising(mutant: Recipe) -> bool:
        verdict = verdict_of(mutant.rule)
        is_alive = verdict.behaviour in ("settles", "chaotic") and not verdict.is_still
        return is_alive or verdict == verdict_of(master.rule)

    return is_promising


def _test_of_cells(master: Recipe) -> Callable[[Recipe], bool]:
    playback = Playback.of(master)
    operations = math.prod(master.size[: master.rule.ndim]) * master.rule.cost.operations_per_cell
    steps = int(min(playback.head_start + TRIAL_SECONDS * playback.pace, 1 + MOST_OPERATIONS / operations))

    def outcome(recipe: Recipe) -> tuple[str, Array]:
        try:
            world = recipe.create()
            world.step(steps)
        except TcaError:
            return "blown up", np.zeros(1)
        return fault_of_field(sample := sample_of(world), world), sample

    usual_fault, usual_cells = outcome(master)

    def is_promising(mutant: Recipe) -> bool:
        fault, cells = outcome(mutant)
        if fault not in ("", usual_fault) or "blown up" in (fault, usual_fault):
            return not fault
        is_faint = cells.std() < 0.05 * usual_cells.std()
        return not is_faint and bool(np.abs(cells - usual_cells).mean() > 0.1 * usual_cells.std())

    return is_promising


def difference(mutant: Recipe, master: Recipe) -> str:
    if isinstance(mutant.rule, DiscreteRule) and (changes := mutant.rule.difference(master.rule)):
        return changes
    return mutant.name if mutant.name != master.name else ""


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
