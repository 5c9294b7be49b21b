"""Starts, edges and the like."""

from typing import TYPE_CHECKING

from tca.screens.dialogs.fields import recipe_fields
from tca.screens.form import Form
from tca.screens.panel import Panel
from tca.screens.rows import GAP, Row

if TYPE_CHECKING:
    from tca.screens.lab import Lab


def world(lab: "Lab") -> Panel:
    def rows() -> list[Row]:
        rule = lab.experiment.focused.recipe.rule
        buttons = [
            "Reseed",
            "Restart",
            "Ding",
            *["Smooth"] * (not rule.discrete),
            *["Reverse"] * rule.reversible,
        ]
        return [*recipe_fields(lab, rule.world_parameters), GAP, *map(lab.button, buttons)]

    return Form(lab, "World", rows)
