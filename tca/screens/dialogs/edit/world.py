"""Starts, edges and the like."""

from functools import partial

from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, FieldRow, Row
from tca.sim.continuous.world import MOST_CELLS as MOST_FIELD_CELLS
from tca.sim.discrete.discrete_rule import inverse_of, named_grid, runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import grid_of
from tca.sim.geometry.grid import Grid
from tca.sim.notations.grids import regridded
from tca.sim.parameters import Sides
from tca.sim.protocols import Smoothable
from tca.sim.recipe import Recipe
from tca.sim.world import Size


def _size_field(lab: Context) -> list[Row]:
    recipe = lab.experiment.focused.recipe
    if runs_patterns(recipe.rule) and recipe.rule.ndim != 2:
        return []

    def resized(size: Size | None, old: Recipe) -> Recipe:
        if isinstance(old.rule, CellRule):  # As a grid, so that the cells stay.
            grid = named_grid(old.rule) or Grid("P" if old.values["edge"] == "fixed" else "T", (0, 0))
            sized = regridded(grid, grid.edge, tuple(size)) if size else None
            return old.with_rule(old.rule.on(sized)) if old.rule.ndim == 2 else old
        wanted = size or lab.board.world_size
        return old.without_resumed_cells.resized(wanted.within(MOST_FIELD_CELLS))

    is_pattern = isinstance(recipe.rule, CellRule)
    sides = grid_of(recipe.rule, recipe).size if isinstance(recipe.rule, CellRule) else recipe.size
    about = "The cells stay, on a grid of this size" if is_pattern else "It starts again at this width and height"
    shown = "x".join(map(str, sides)) if all(sides) else ""
    return [
        FieldRow(
            "size",
            Sides("", help=about),
            shown,
            lambda text: lab.experiment.revise("size", partial(resized, Size.of(text))),
        )
    ]


def world(lab: Context) -> Panel:
    def rows() -> list[Row]:
        rule = lab.experiment.focused.recipe.rule
        buttons = [
            "reseed",
            "restart",
            "ding",
            *(["smooth"] if rule.makes(Smoothable) else []),
            *(["reverse"] if rule.reversible or inverse_of(rule) else []),
        ]
        return [*recipe_fields(lab, rule.world_parameters), *_size_field(lab), GAP, *map(lab.button, buttons)]

    return Form(lab, "World", rows)
