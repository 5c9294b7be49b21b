"""Linked panes."""

from functools import partial

from tca.screens.context import Context
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, Field, Row, heading
from tca.sim.parameters import Flag, Real

LINKED = Flag(False, help="The panes share a start, and advance and reset together")
RATE = Real(0.1, 0, 0.9, help="How much this pane's rule differs from the master's. At 0 it runs the master's own")


def linked_panes(lab: Context) -> Panel:
    experiment = lab.experiment

    def rows() -> list[Row]:
        rates = experiment.timeline.present.rates
        each: list[Row] = [
            Field(f"pane {i + 1}", RATE, rates[i], partial(experiment.set_rate, i))
            for i in range(1, len(experiment.panes))
        ]
        linked = Field("linked", LINKED, experiment.is_linked, experiment.link)
        return [linked, lab.button("mutants"), *([GAP, heading("Mutation rates"), *each] if each else [])]

    return Form(lab, "Linked panes", rows, shows_all=True)
