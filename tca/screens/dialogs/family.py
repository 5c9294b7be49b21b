"""Linked panes."""

from functools import partial
from typing import TYPE_CHECKING

from tca.screens.form import Form
from tca.screens.panel import Panel
from tca.screens.rows import GAP, Field, Row, heading
from tca.sim.parameters import Flag, Real

if TYPE_CHECKING:
    from tca.screens.lab import Lab

LINKED = Flag(False, help="The panes share a start, and advance and reset together")
RATE = Real(0.1, 0, 0.9, help="How far this pane's rule strays from the master's. At 0 it runs the master's own")


def linked_panes(lab: "Lab") -> Panel:
    experiment = lab.experiment

    def rows() -> list[Row]:
        rates = experiment.timeline.present.rates
        each = [
            Field(f"pane {i + 1}", RATE, rates[i], partial(experiment.set_rate, i))
            for i in range(1, len(experiment.panes))
        ]
        linked = Field("linked", LINKED, experiment.is_linked, experiment.link)
        return [linked, lab.button("Breed mutants"), *[GAP, heading("Mutation rates")] * bool(each), *each]

    return Form(lab, "Linked panes", rows, shows_all=True)
