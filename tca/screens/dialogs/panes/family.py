"""Linked panes."""

from dataclasses import replace
from functools import partial

from tca.experiment import family
from tca.screens.context import Context
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, FieldRow, Row, heading
from tca.sim.arrays import new_seed, random_from
from tca.sim.parameters import Flag, Real
from tca.sim.recipe import Recipe

LINKED = Flag(False, help="The panes share a start, and advance and reset together")
RATE = Real(0.1, 0, 0.9, help="How much this pane's rule differs from the master's. At 0 it runs the master's own")


def breed(lab: Context, count: int | None = None) -> str | None:
    """Make the focused pane the master, and the others its mutants."""
    experiment = lab.experiment
    pane = lab.experiment.focused
    draw = partial(family.mutants_of, pane.recipe, experiment.rates(count), random_from(new_seed(experiment.rng)))
    if not family.can_screen(pane.recipe.rule):
        experiment.start_family(draw())
        return None

    def start(recipes: list[Recipe]) -> str:
        places = [place for place, each in enumerate(experiment.panes) if each.run is pane.run]
        if places:  # Or else the master has been changed meanwhile.
            experiment.focus = places[0]
            experiment.start_family([replace(recipe, look=experiment.focused.look) for recipe in recipes])
        return ""

    lab.in_background(partial(draw, screens=True), start)
    return "Choosing mutants…"


def tile(lab: Context, count: int) -> str | None:
    """A family that is given more panes is bred again."""
    if lab.experiment.is_linked and count > len(lab.experiment.panes):
        lab.experiment.focus = 0
        return breed(lab, count)
    lab.experiment.tile(count)
    return None


def linked_panes(lab: Context) -> Panel:
    experiment = lab.experiment

    def rows() -> list[Row]:
        rates = experiment.undo_stack.present.rates
        each: list[Row] = [
            FieldRow(f"pane {i + 1}", RATE, rates[i], partial(experiment.set_rate, i))
            for i in range(1, len(experiment.panes))
        ]
        linked = FieldRow("linked", LINKED, experiment.is_linked, lambda on: breed(lab) if on else experiment.unlink())
        return [linked, lab.button("mutants"), *([GAP, heading("Mutation rates"), *each] if each else [])]

    return Form(lab, "Mutants", rows, shows_all=True)
