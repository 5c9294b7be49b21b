"""Starts, edges and the like."""

from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, Row
from tca.sim.protocols import Smoothable


def world(lab: Context) -> Panel:
    def rows() -> list[Row]:
        rule = lab.experiment.focused.recipe.rule
        buttons = [
            "reseed",
            "restart",
            "ding",
            *(["smooth"] if rule.makes(Smoothable) else []),
            *(["reverse"] if rule.reversible else []),
        ]
        return [*recipe_fields(lab, rule.world_parameters), GAP, *map(lab.button, buttons)]

    return Form(lab, "World", rows)
