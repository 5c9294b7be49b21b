"""Makes the rows that dialogs share: fields tied to the panes' settings or to the profile, and wrapped text.

A field is a row that holds one setting. A pane's settings are in its recipe, and the profile has the user's own
preferences. The panes in scope are those that a change goes to: the focused one, or all of them if they are linked or
"change all" is on.
"""

from dataclasses import replace
from functools import partial

from rich.text import Text

from tca.errors import TcaError
from tca.render.look import defaults_of, parameters_of, settings_of, with_settings
from tca.screens.context import Context
from tca.screens.panels.form import field_rows
from tca.screens.theme import PLAIN
from tca.screens.widgets.rows import ROW_WIDTH, Row
from tca.screens.widgets.text import styled
from tca.settings.profile import SECTIONS
from tca.sim.parameters import Parameters
from tca.sim.recipe import Recipe


def recipe_fields(lab: Context, parameters: Parameters) -> list[Row]:
    """Make fields that show the focused pane's settings, and that change every pane in scope."""
    focused = lab.experiment.focused.recipe
    rule = focused.rule
    own_parameters = rule.own_parameters
    # Those that shape a random start have no effect on a pane whose first cells were given, as by a file.
    unused_names = rule.parameters.keys() - focused.tunable.keys()
    pane_defaults = defaults_of(focused)
    shown = {}
    for name, parameter in parameters.items():
        if name in unused_names:
            continue
        shown[name] = replace(parameter, default=pane_defaults[name])
        # The rule's constants are tuned in small steps, except for the steady ones, which mutation leaves alone.
        if name in own_parameters and not parameter.steady:
            shown[name] = shown[name].with_fine_notches()
    return field_rows(shown, settings_of(focused), partial(_set_in_scope, lab, focused))


def _set_in_scope(lab: Context, focused: Recipe, name: str, value: object) -> None:
    """Change a setting in every pane in scope that can take the value. Only the focused pane's refusal is an error."""

    def with_new_value(recipe: Recipe) -> Recipe:
        try:
            return with_settings(recipe, {name: value}) if name in parameters_of(recipe.rule) else recipe
        except TcaError:
            if recipe == focused:
                raise
            return recipe

    lab.experiment.revise(name.replace("_", " "), with_new_value, merge=True)


def profile_fields(lab: Context, section: str, *names: str) -> list[Row]:
    """Make fields for the named settings in a section of the profile, or for all of them if none is named."""
    declared = SECTIONS[section]
    parameters = {name: declared[name] for name in names or declared}
    return field_rows(parameters, lab.profile[section], lambda name, value: lab.update_profile(section, {name: value}))


def paragraph_rows(lab: Context, text: str) -> list[Row]:
    """Wrap some text to the width of a form, indented to line up with the labels of its fields."""
    indent = Text(" ")
    lines = styled((text, PLAIN)).wrap(lab.app.console, ROW_WIDTH - len(indent))
    return [indent + line for line in lines]
