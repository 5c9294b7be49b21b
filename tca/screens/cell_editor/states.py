"""The states of a rule, each with its colour and its name."""

from functools import partial

from rich.style import Style as TextStyle
from rich.text import Text

from tca.render.cell_colours import colours_for
from tca.render.style import Style
from tca.screens.context import Context
from tca.screens.panels.picker import Picker, matching
from tca.screens.widgets.rows import Item
from tca.sim.discrete.discrete_rule import state_title
from tca.sim.recipe import Recipe


def swatch(recipe: Recipe, state: int) -> Text:
    return Text("██", TextStyle(color=f"#{int(colours_for(recipe, recipe.states, Style.of(recipe))[state]):06x}"))


def state_picker(lab: Context) -> Picker:
    recipe = lab.experiment.focused.recipe
    editor = lab.editor_state
    frame = lab.board.focused.frame
    items = [
        Item(
            state_title(recipe.rule, state),
            "The state to draw.",
            partial(setattr, editor, "drawn_state", state),
            "at the cursor" if frame and frame.state_at_cursor == state else "",
            mark=swatch(recipe, state),
        )
        for state in range(recipe.states)
    ]
    return Picker(
        lab, "States", lambda query: matching(items, query) if query else items, items[editor.drawn_state].label
    )
