"""Lenia's version of the Parameters dialog: one kernel at a time, with plots of that kernel and of its growth.

A kernel here is the weights of a round neighbourhood, and not a compiled function. Each has a wire, which is the
channel that it reads and the channel that it feeds. A channel is one of the floats in a cell.
"""

import numpy as np

from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form
from tca.screens.theme import KEY, PLAIN
from tca.screens.widgets.plots import curves
from tca.screens.widgets.rows import GAP, FieldRow, Row
from tca.sim.continuous.lenia.rule import (
    KERNEL_PARAMETERS,
    SHARED_PARAMETERS,
    LeniaRule,
    growth_curve,
    kernel_parameter_name,
)
from tca.sim.continuous.ring_shapes import CORES, KernelShape, parse_heights
from tca.sim.parameters import Integer, Settings

PLOT_COLUMNS = 35
PLOT_ROWS = 6
SHORT_PLOT_ROWS = 3
MIN_SCREEN_ROWS_FOR_FULL_PLOTS = 32
PLOT_POSITIONS = np.linspace(0, 1, 400, endpoint=False)
"""Where each curve is sampled, as shares of the plot's width."""


class LeniaForm(Form):
    """The form with the parameters of one of Lenia's kernels, and then those that all its kernels share."""

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Parameters", self._build_rows)
        self._kernel_number = 1
        """The kernel that the user has chosen to see, counted from 1."""

    def _build_rows(self) -> list[Row]:
        lab = self.lab
        recipe = lab.experiment.focused.recipe
        rule = recipe.rule
        if not isinstance(rule, LeniaRule):  # The focus has moved to another pane.
            return recipe_fields(lab, rule.own_parameters)
        kernel_count = len(rule.stepper.wires)
        kernel_index = min(self._kernel_number, kernel_count) - 1
        is_tall_screen = lab.app.size.height >= MIN_SCREEN_ROWS_FOR_FULL_PLOTS
        plot_rows = PLOT_ROWS if is_tall_screen else SHORT_PLOT_ROWS
        chooser = [self._kernel_field(rule, kernel_index)] if kernel_count > 1 else []
        return [
            *chooser,
            *recipe_fields(
                lab,
                {kernel_parameter_name(name, kernel_index): parameter for name, parameter in KERNEL_PARAMETERS.items()},
            ),
            *_kernel_plot(recipe.values, kernel_index, plot_rows),
            *_growth_plot(recipe.values, kernel_index, plot_rows),
            *recipe_fields(lab, SHARED_PARAMETERS),
            GAP,
            lab.button("random-parameters"),
            lab.button("rules"),
        ]

    def _kernel_field(self, rule: LeniaRule, kernel_index: int) -> FieldRow:
        def choose_kernel(number: int) -> None:
            self._kernel_number = number

        wires = rule.stepper.wires
        source, target = wires[kernel_index]
        help = f"The kernel shown. It reads channel {source + 1} and feeds channel {target + 1}"
        return FieldRow("kernel", Integer(1, 1, len(wires), help=help), kernel_index + 1, choose_kernel)


def _kernel_plot(values: Settings, kernel_index: int, height: int) -> list[Row]:
    """Plot the weight that a kernel gives to a cell, against that cell's distance."""
    ring_heights = tuple(parse_heights(values[kernel_parameter_name("rings", kernel_index)]))
    shape = KernelShape(ring_heights, CORES[values[kernel_parameter_name("core", kernel_index)]])
    radius_in_cells = values[kernel_parameter_name("reach", kernel_index)] * values["radius"]
    weights = shape(PLOT_POSITIONS).round(2)
    return list(curves([(weights, PLAIN)], PLOT_COLUMNS, height, ("0", "kernel", f"{radius_in_cells:.3g} cells")))


def _growth_plot(values: Settings, kernel_index: int, height: int) -> list[Row]:
    """Plot how fast a cell grows, against the crowding that the kernel measures round it."""
    mu = values[kernel_parameter_name("mu", kernel_index)]
    sigma = values[kernel_parameter_name("sigma", kernel_index)]
    max_crowding = round(min(1, 2 * mu + 4 * sigma), 2)  # Shows the whole peak, which is at mu, near the middle.
    growth = growth_curve(values["growth"], mu, sigma, max_crowding * PLOT_POSITIONS).round(2)
    return list(curves([(growth, KEY)], PLOT_COLUMNS, height, ("0", "growth", f"{max_crowding:g}")))
