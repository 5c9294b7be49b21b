"""The Colours, View and Speed dialogs, which change how a pane is shown and never change its cells."""

from rich.text import Text

from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.style import Style
from tca.screens.context import Context
from tca.screens.dialogs.fields import profile_fields, recipe_fields
from tca.screens.dialogs.help.explanation import palette_swatch
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, ROW_WIDTH, Row, heading


def colours_dialog(lab: Context) -> Panel:
    """Build the Colours dialog: the pane's palette, and how many colours the terminal has."""

    def rows() -> list[Row]:
        recipe = lab.experiment.focused.recipe
        return [
            Text(" ") + palette_swatch(recipe, ROW_WIDTH - 1),
            GAP,
            *recipe_fields(lab, Style.parameters(recipe.rule)),
            lab.button("random-colours"),
            GAP,
            heading("Terminal"),
            *profile_fields(lab, "lab", "colors"),
        ]

    return Form(lab, "Colours", rows)


def view_dialog(lab: Context) -> Panel:
    """Build the View dialog: the pane's camera, and the kind of graphics that the terminal is sent."""

    def rows() -> list[Row]:
        camera_rows = recipe_fields(lab, Camera.parameters(lab.experiment.focused.recipe.rule))
        return [*camera_rows, GAP, heading("Terminal"), *profile_fields(lab, "lab", "graphics")]

    return Form(lab, "View", rows)


def speed_dialog(lab: Context) -> Panel:
    """Build the Speed dialog: the pane's steps a second, and the terminal's frames a second."""

    def rows() -> list[Row]:
        playback_rows = recipe_fields(lab, Playback.parameters(lab.experiment.focused.recipe.rule))
        return [*playback_rows, GAP, heading("Terminal"), *profile_fields(lab, "lab", "fps")]

    return Form(lab, "Speed", rows)
