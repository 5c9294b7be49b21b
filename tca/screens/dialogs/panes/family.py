"""The Mutants dialog, and the actions that make a family of panes.

In a family, the first pane is the master and the others run mutants of its rule. The panes are linked: they share a
start, and advance and reset together.
"""

from dataclasses import replace
from functools import partial

from tca.evolution.mutants import can_screen
from tca.experiment import family
from tca.screens.context import Context
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, FieldRow, Row, heading
from tca.sim.arrays import new_seed, random_from
from tca.sim.parameters import Flag, Real
from tca.sim.recipe import Recipe

LINKED = Flag(False, help="The panes share a start, and advance and reset together")
MUTATION_RATE = Real(
    0.1, 0, 0.9, help="How much this pane's rule differs from the master's. At 0 it runs the master's own"
)


def breed_mutants(lab: Context, pane_count: int | None = None) -> str | None:
    """Make the focused pane the master, and the others its mutants.

    Where the rule allows it, the mutants are first tried out in the background, to pass over any that die or blow up.
    """
    experiment = lab.experiment
    master = experiment.focused
    rates = experiment.mutation_rates(pane_count)
    make_mutants = partial(family.draw_family, master.recipe, rates, random_from(new_seed(experiment.rng)))
    if not can_screen(master.recipe.rule):
        experiment.start_family(make_mutants())
        return None

    def start_family(recipes: list[Recipe]) -> str:
        # If the master has been changed meanwhile, it is not found, and the mutants are dropped.
        for index, pane in enumerate(experiment.panes):
            if pane.run is master.run:
                experiment.focus = index
                experiment.start_family([replace(recipe, look=pane.look) for recipe in recipes])
                break
        return ""  # Clears the message below from the footer.

    lab.in_background(partial(make_mutants, screens=True), start_family)
    return "Choosing mutants…"


def set_pane_count(lab: Context, pane_count: int) -> str | None:
    """Show this many panes. A family that is given more panes is bred again from its master."""
    experiment = lab.experiment
    if experiment.is_linked and pane_count > len(experiment.panes):
        experiment.focus = 0
        return breed_mutants(lab, pane_count)
    experiment.set_pane_count(pane_count)
    return None


def mutants_dialog(lab: Context) -> Panel:
    """Build the Mutants dialog, which links the panes and sets how far each mutant strays from the master."""
    experiment = lab.experiment

    def set_linked(is_linked: bool) -> str | None:
        if is_linked:
            return breed_mutants(lab)
        experiment.unlink()
        return None

    def rows() -> list[Row]:
        rows: list[Row] = [FieldRow("linked", LINKED, experiment.is_linked, set_linked), lab.button("mutants")]
        if len(experiment.panes) > 1:
            rows += [GAP, heading("Mutation rates")]
        rates = experiment.undo_stack.present.rates
        for index in range(1, len(experiment.panes)):
            rows.append(FieldRow(f"pane {index + 1}", MUTATION_RATE, rates[index], partial(experiment.set_rate, index)))
        return rows

    return Form(lab, "Mutants", rows, shows_all=True)
