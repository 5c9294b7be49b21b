"""Lenia's parameters, one kernel at a time, with plots of that kernel and of its growth."""

import numpy as np

from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.theme import KEY, PLAIN
from tca.screens.widgets.plots import curves
from tca.screens.widgets.rows import GAP, FieldRow, Row
from tca.sim.continuous.lenia.rule import KERNEL, SHARED, LeniaRule, growth_curve, key
from tca.sim.continuous.ring_shapes import CORES, KernelShape, heights_of
from tca.sim.parameters import Integer, Settings

WIDTH = 35


def _plots(values: Settings, kernel: int, height: int) -> list[Row]:
    mu, sigma, rings, core, reach = (values[key(name, kernel)] for name in ("mu", "sigma", "rings", "core", "reach"))
    places = np.linspace(0, 1, 400, endpoint=False)
    most = round(min(1, 2 * mu + 4 * sigma), 2)
    weights = KernelShape(tuple(heights_of(rings)), CORES[core])(places)
    growth = growth_curve(values["growth"], mu, sigma, most * places)
    return [
        *curves([(weights.round(2), PLAIN)], WIDTH, height, ("0", "kernel", f"{reach * values['radius']:.3g} cells")),
        *curves([(growth.round(2), KEY)], WIDTH, height, ("0", "growth", f"{most:g}")),
    ]


def lenia_form(lab: Context) -> Panel:
    chosen = {"kernel": 1}

    def rows() -> list[Row]:
        recipe = lab.experiment.focused.recipe
        if not isinstance(rule := recipe.rule, LeniaRule):  # The focus has moved to another pane.
            return recipe_fields(lab, rule.own_parameters)
        wires = rule.stepper.wires
        kernel = min(chosen["kernel"], len(wires)) - 1
        about = "The kernel shown. It reads channel {} and feeds channel {}".format(*(end + 1 for end in wires[kernel]))
        choice = FieldRow(
            "kernel", Integer(1, 1, len(wires), help=about), kernel + 1, lambda n: chosen.update(kernel=n)
        )
        return [
            *([choice] if wires[1:] else []),
            *recipe_fields(lab, {key(name, kernel): parameter for name, parameter in KERNEL.items()}),
            *_plots(recipe.values, kernel, 3 if lab.app.size.height < 32 else 6),
            *recipe_fields(lab, SHARED),
            GAP,
            lab.button("random-parameters"),
            lab.button("rules"),
        ]

    return Form(lab, "Parameters", rows)
