"""Colours, view and speed."""

from rich.text import Text

from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.style import Style
from tca.screens.context import Context
from tca.screens.dialogs.fields import profile_fields, recipe_fields
from tca.screens.dialogs.help.explanation import swatch
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, WIDTH, Row, heading


def colours(lab: Context) -> Panel:
    def rows() -> list[Row]:
        recipe = lab.experiment.focused.recipe
        return [
            Text(" ") + swatch(recipe, WIDTH - 1),
            GAP,
            *recipe_fields(lab, Style.parameters(recipe.rule)),
            lab.button("random-colours"),
            GAP,
            heading("Terminal"),
            *profile_fields(lab, "lab", "colors"),
        ]

    return Form(lab, "Colours", rows)


def view(lab: Context) -> Panel:
    def rows() -> list[Row]:
        camera = recipe_fields(lab, Camera.parameters(lab.experiment.focused.recipe.rule))
        return [*camera, GAP, heading("Terminal"), *profile_fields(lab, "lab", "graphics")]

    return Form(lab, "View", rows)


def speed(lab: Context) -> Panel:
    def rows() -> list[Row]:
        pace = recipe_fields(lab, Playback.parameters(lab.experiment.focused.recipe.rule))
        return [*pace, GAP, heading("Terminal"), *profile_fields(lab, "lab", "fps")]

    return Form(lab, "Speed", rows)
