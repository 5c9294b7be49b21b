"""The World dialog: how the focused pane's world starts, what its edges do, and how large it is."""

from functools import partial

from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, FieldRow, Row
from tca.sim.continuous.world import MAX_FIELD_CELLS
from tca.sim.discrete.discrete_rule import inverse_of, runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import grid_of
from tca.sim.geometry.grid import PLANE, TORUS, Grid
from tca.sim.notations.grids import change_grid
from tca.sim.parameters import Sides
from tca.sim.protocols import Smoothable
from tca.sim.recipe import Recipe
from tca.sim.world import Size


def world_dialog(lab: Context) -> Panel:
    """Build the World dialog."""

    def rows() -> list[Row]:
        rule = lab.experiment.focused.recipe.rule
        settings = recipe_fields(lab, rule.world_parameters)
        if rule.ndim == 2 or not runs_patterns(rule):
            settings.append(_size_row(lab))
        action_ids = ["reseed", "restart", "ding"]  # A ding disturbs the world at one random place.
        if rule.makes(Smoothable):
            action_ids.append("smooth")
        if rule.reversible or inverse_of(rule):
            action_ids.append("reverse")
        return [*settings, GAP, *map(lab.button, action_ids)]

    return Form(lab, "World", rows)


def _size_row(lab: Context) -> FieldRow:
    """Make the row for the world's size, which is blank if the world is endless in some direction."""
    recipe = lab.experiment.focused.recipe
    if isinstance(recipe.rule, CellRule):
        sides = grid_of(recipe.rule, recipe).size
        help = "The cells stay, on a grid of this size"
    else:
        sides = recipe.size
        help = "It starts again at this width and height"

    def resize(text: str) -> None:
        lab.experiment.revise("size", partial(_resized, lab, Size.of(text)))

    shown_size = "x".join(map(str, sides)) if all(sides) else ""
    return FieldRow("size", Sides("", help=help), shown_size, resize)


def _resized(lab: Context, size: Size | None, recipe: Recipe) -> Recipe:
    """Give a recipe a new size, or if `size` is None, the size that it would have by itself.

    A `CellRule`, such as Life, is put on a bounded grid of that size, as in B3/S23:T30,20, and its cells stay. With no
    size, it loses its grid. Any other world starts again, and with no size it fits the screen.
    """
    rule = recipe.rule
    if not isinstance(rule, CellRule):
        wanted = size or lab.board.world_size
        return recipe.without_resumed_cells.resized(wanted.within(MAX_FIELD_CELLS))
    topology = PLANE if recipe.values["edge"] == "fixed" else TORUS
    old_grid = rule.grid or Grid(topology, (0, 0))  # Sides of 0 are endless.
    new_grid = change_grid(old_grid, old_grid.edge, tuple(size)) if size else None
    if rule.ndim != 2:  # The change may go to every pane, but a width and a height suit only a 2D grid.
        return recipe
    return recipe.with_rule(rule.with_grid(new_grid))
