"""Lists the states of a rule, each with its colour and its name."""

from functools import partial

from rich.style import Style as TextStyle
from rich.text import Text

from tca.render.cell_colours import colour_table_for_recipe
from tca.render.style import Style
from tca.screens.context import Context
from tca.screens.panels.picker import Picker, matching_items
from tca.screens.widgets.rows import Item
from tca.sim.discrete.discrete_rule import state_title
from tca.sim.recipe import Recipe


def state_swatch(recipe: Recipe, state: int) -> Text:
    """Draw a small block in the colour that a state has in the pane."""
    colour = int(colour_table_for_recipe(recipe, recipe.states, Style.of(recipe))[state])
    return Text("██", TextStyle(color=f"#{colour:06x}"))


def state_picker(lab: Context) -> Picker:
    """Build the list that chooses the state to draw, starting at the present one."""
    recipe = lab.experiment.focused.recipe
    frame = lab.board.focused.frame

    def choose(state: int) -> None:
        lab.editor_state.drawn_state = state

    items = []
    for state in range(recipe.states):
        title = state_title(recipe.rule, state)
        note = "at the cursor" if frame and frame.state_at_cursor == state else ""
        items.append(Item(title, "The state to draw.", partial(choose, state), note, mark=state_swatch(recipe, state)))
    present_label = items[lab.editor_state.drawn_state].label
    return Picker(lab, "States", lambda query: matching_items(items, query) if query else items, present_label)
