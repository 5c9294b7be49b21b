"""Linked panes: a master in the first pane, and its mutants, which share its start and keep step with it.

The *master* is the recipe that the mutants are variations of. Together they are a *family*.
"""

from collections.abc import Sequence
from dataclasses import replace

from tca.evolution.mutants import draw_mutants, make_screening
from tca.experiment.pane import Pane
from tca.experiment.playback import Playback
from tca.sim.arrays import Random
from tca.sim.discrete.discrete_rule import DiscreteRule
from tca.sim.recipe import Recipe

DEFAULT_MUTATION_RATES = (0, 0.02, 0.04, 0.06, 0.1, 0.14, 0.2, 0.3, 0.4)
"""The mutation rate that each pane has to begin with. The first is the master's, and is not used."""
SCREENING_SECONDS = 5
"""How much of a mutant's playing time, after its head start, is tried before it is given a pane."""


def draw_family(master: Recipe, rates: Sequence[float], rng: Random, screens: bool = False) -> list[Recipe]:
    """Make the recipes of a family: the master, and then a mutant for each rate after the first.

    If `screens`, mutants that die or blow up are drawn again. That is slow.
    """
    screening = None
    if screens:
        playback = Playback.of(master)
        screening = make_screening(master, playback.head_start + SCREENING_SECONDS * playback.pace)
    return [master, *draw_mutants(master, rates[1:], rng, screening)]


def describe_difference(mutant: Recipe, master: Recipe) -> str:
    """Describe in a few characters how a mutant differs from its master. The result is empty if that is not known."""
    if isinstance(mutant.rule, DiscreteRule) and (changes := mutant.rule.difference(master.rule)):
        return changes
    return mutant.name if mutant.name != master.name else ""


def revise_linked(panes: Sequence[Pane], index: int, new: Recipe, rates: Sequence[float], rng: Random) -> list[Pane]:
    """Return the linked panes as they are after the one at `index` is given a new recipe.

    A change of look or of start is shared by them all. A change of rule restarts them all, so that they stay in
    step. If that change is to the master, or needs another start, a new family is drawn from the new recipe.
    """
    old = panes[index].recipe
    changes_rule = new.rule != old.rule or any(new.values[name] != old.values[name] for name in old.rule.own_parameters)
    if not changes_rule:
        return [pane.revised(_with_start_and_look_of(new, pane.recipe)) for pane in panes]
    if index == 0 or not old.starts_like(new):
        return [panes[index].restarted(recipe) for recipe in draw_family(new, rates, rng)]
    return [pane.restarted(new if pane_index == index else pane.recipe) for pane_index, pane in enumerate(panes)]


def _with_start_and_look_of(leader: Recipe, recipe: Recipe) -> Recipe:
    shared_values = {name: leader.values[name] for name in leader.rule.world_parameters}
    values = {**recipe.values, **shared_values}
    return replace(recipe, values=values, look=leader.look, seed=leader.seed, origin=leader.origin)
