"""Colours, view and speed."""

from typing import TYPE_CHECKING

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.experiment.pace import pace_parameters
from tca.render.look import colour_parameters, look_of, view_parameters
from tca.render.palettes import ramp, state_colours
from tca.screens.dialogs.fields import profile_fields, recipe_fields
from tca.screens.form import Form
from tca.screens.panel import Panel
from tca.screens.rows import GAP, WIDTH, Row, heading
from tca.sim.recipe import Recipe

if TYPE_CHECKING:
    from tca.screens.lab import Lab


def _swatch(recipe: Recipe) -> Text:
    look = look_of(recipe)
    table = state_colours(look["palette"], 16) if recipe.rule.discrete else ramp(look["palette"], look["bands"])
    colours = table[np.linspace(1, len(table) - 2, WIDTH - 1).astype(int)]
    return Text.assemble(" ", *((" ", Style(bgcolor=f"#{colour:06x}")) for colour in colours), end="")


def colours(lab: "Lab") -> Panel:
    def rows() -> list[Row]:
        recipe = lab.experiment.focused.recipe
        return [
            _swatch(recipe),
            GAP,
            *recipe_fields(lab, colour_parameters(recipe.rule)),
            lab.button("Randomize colours"),
            GAP,
            heading("Terminal"),
            *profile_fields(lab, "lab", "colors"),
        ]

    return Form(lab, "Colours", rows)


def view(lab: "Lab") -> Panel:
    return Form(lab, "View", lambda: recipe_fields(lab, view_parameters(lab.experiment.focused.recipe.rule)))


def speed(lab: "Lab") -> Panel:
    def rows() -> list[Row]:
        pace = recipe_fields(lab, pace_parameters(lab.experiment.focused.recipe.rule))
        return [*pace, GAP, heading("Terminal"), *profile_fields(lab, "lab", "fps")]

    return Form(lab, "Speed", rows)
