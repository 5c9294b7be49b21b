"""Draws mutants of a master recipe, and screens out those that would waste a pane.

The *master* is the recipe that the mutants are variations of, and that they are shown beside.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.errors import TcaError
from tca.evolution.analysis import sample_of
from tca.evolution.faults import Fault
from tca.evolution.measures import Observer
from tca.evolution.thresholds import MIN_MUTANT_DIFFERENCE, MIN_MUTANT_STRENGTH, MUTANT_CHECKS
from tca.evolution.trial import Inspection, run_trial
from tca.evolution.variation import mutate
from tca.objects.soups.tally import verdict_of
from tca.sim.arrays import Array, Random
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

Screening: TypeAlias = Callable[[Recipe], bool]
"""A test of whether a mutant is worth a pane."""

MAX_DRAWS = 12
"""The mutants that are drawn for one pane. If none is any good, the last is used."""
MAX_TRIAL_OPERATIONS = 1.5e9
"""The most work that the trial of one mutant may take: about a thirtieth of a second."""
MAX_SCREENED_DIMENSIONS = 3
"""The soups of a discrete rule with more dimensions take too long to wait for."""


def draw_mutants(
    master: Recipe, rates: Sequence[float], rng: Random, is_promising: Screening | None = None
) -> list[Recipe]:
    """Draw a mutant for each mutation rate. One is drawn again if it is a twin of another, or fails the screening."""
    mutants: list[Recipe] = []
    for rate in rates:
        for _ in range(MAX_DRAWS):
            mutant = mutate(master, rng, rate, changes_equations=True)
            is_twin = any((mutant.rule, mutant.values) == (other.rule, other.values) for other in (master, *mutants))
            if not is_twin and (is_promising is None or is_promising(mutant)):
                break
        mutants.append(mutant)
    return mutants


def can_screen(rule: Rule) -> bool:
    """Say whether a rule's mutants should be screened. Other rules are too slow, or change too gently to need it."""
    if isinstance(rule, CellRule):
        return rule.has_objects and rule.ndim <= MAX_SCREENED_DIMENSIONS
    return isinstance(rule, FormulaRule)


def make_screening(master: Recipe, steps: float) -> Screening:
    """Make a test that refuses mutants that die or blow up, unless the master does so too. The test is slow.

    A formula's mutants are run for about so many `steps`. A discrete rule's mutants are judged by their soups.
    """
    if runs_patterns(master.rule):
        return lambda mutant: _has_lively_soups(mutant, master)
    operations_per_step = math.prod(master.size[: master.rule.ndim]) * master.rule.cost.operations_per_cell
    trial_steps = int(min(steps, 1 + MAX_TRIAL_OPERATIONS / operations_per_step))
    master_ending = _run_to_ending(master, trial_steps)
    return lambda mutant: _is_sound_and_new(_run_to_ending(mutant, trial_steps), master_ending)


def _has_lively_soups(mutant: Recipe, master: Recipe) -> bool:
    verdict = verdict_of(mutant.rule)
    is_alive = verdict.behaviour in ("settles", "chaotic") and not verdict.is_still
    return is_alive or verdict == verdict_of(master.rule)


class _Ending(NamedTuple):
    """How a formula stood at the end of its trial."""

    fault: Fault | None
    cells: Array | None
    """A sample of its cells, or None if it blew up."""


def _run_to_ending(recipe: Recipe, steps: int) -> _Ending:
    try:
        world = recipe.create()
    except TcaError:
        return _Ending(Fault.BLOWN_UP, None)
    fault, measures = run_trial(world, steps, [Inspection(1, MUTANT_CHECKS)], Observer(sample_of))
    return _Ending(fault, None if fault is Fault.BLOWN_UP else measures.levels)


def _is_sound_and_new(mutant: _Ending, master: _Ending) -> bool:
    """Say whether a mutant has no fault that its master lacks, and looks different from the master."""
    if mutant.cells is None or mutant.fault not in (None, master.fault):
        return False
    if master.cells is None:
        return True
    master_spread = master.cells.std()
    is_faint = mutant.cells.std() < MIN_MUTANT_STRENGTH * master_spread
    is_different = np.abs(mutant.cells - master.cells).mean() > MIN_MUTANT_DIFFERENCE * master_spread
    return bool(is_different and not is_faint)
