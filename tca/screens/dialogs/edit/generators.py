"""The generators of the focused pane."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tca.errors import TcaError
from tca.experiment.edits import Synchronize
from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form, fields
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM
from tca.screens.widgets.rows import GAP, Item, Row, heading
from tca.screens.widgets.text import styled
from tca.sim.generators import FIELDS, GENERATORS, MOST, Generator, read_generators, spell_generators
from tca.sim.recipe import Recipe

NOT_HERE = "This rule takes no generators"


def _change(lab: Context, change: Callable[[list[Generator]], list[Generator]], merge: bool = False) -> None:
    if "generators" not in lab.experiment.focused.recipe.values:
        raise TcaError(NOT_HERE)
    generators = change(read_generators(lab.experiment.focused.recipe.values["generators"]))
    if len(generators) > MOST:
        raise TcaError(f"A pane has at most {MOST} generators")

    def revised(recipe: Recipe) -> Recipe:
        return (
            recipe.with_values({"generators": spell_generators(generators)})
            if "generators" in recipe.values
            else recipe
        )

    lab.experiment.revise("generators", revised, merge)


def place(lab: Context, x: int, y: int, state: int = 1) -> None:
    """With state 0, take away the nearest instead."""
    recipe = lab.experiment.focused.recipe
    x, y = x % recipe.size.width, y % recipe.size.height if recipe.rule.ndim == 2 else 0

    def change(old: list[Generator]) -> list[Generator]:
        nearest = min(old, key=lambda g: abs(g.x - x) + abs(g.y - y), default=None)
        return [*old, Generator(x, y)] if state else [generator for generator in old if generator is not nearest]

    _change(lab, change)


def generators(lab: Context) -> Panel:
    experiment = lab.experiment
    chosen = [0]

    def add() -> None:
        width, height = experiment.focused.recipe.size
        chosen[0] = len(read_generators(experiment.focused.recipe.values["generators"]))
        place(lab, width // 2 + 14 * (chosen[0] + 1 >> 1) * (-1) ** chosen[0], height // 2)

    def synchronize() -> None:
        _change(lab, lambda old: [generator._replace(phase=0) for generator in old], merge=True)
        experiment.edit("generators", Synchronize(), merge=True)

    def edit(name: str, value: Any) -> None:
        _change(
            lab,
            lambda old: [g._replace(**{name: value}) if i == chosen[0] else g for i, g in enumerate(old)],
            merge=True,
        )

    def rows() -> list[Row]:
        recipe = experiment.focused.recipe
        if "generators" not in recipe.values:
            return [styled((f" {NOT_HERE}.", DIM))]
        placed = read_generators(recipe.values["generators"])
        rows: list[Row] = [Item("Add", "Puts one near the middle. The cursor (k) puts one anywhere.", add)]
        rows += recipe_fields(lab, GENERATORS)
        if not placed:
            return rows
        at = chosen[0] = min(chosen[0], len(placed) - 1)
        shown = {name: field for name, field in FIELDS.items() if name != "y" or recipe.rule.ndim == 2}
        listed = [
            Item(
                f"{i + 1}: at {g.x}, {g.y}" if recipe.rule.ndim == 2 else f"{i + 1}: at {g.x}",
                "Enter chooses it.",
                partial(chosen.__setitem__, 0, i),
                "●" if i == at else "",
            )
            for i, g in enumerate(placed)
        ]
        return [
            *rows,
            Item("Synchronize", "Sets every clock and phase to 0.", synchronize),
            Item("Remove all", "Undo brings them back.", partial(_change, lab, lambda old: [])),
            heading(f"Generator {at + 1}"),
            *fields(shown, placed[at]._asdict(), edit),
            Item("Remove", "Takes this one away.", partial(_change, lab, lambda old: old[:at] + old[at + 1 :])),
            GAP,
            *listed,
        ]

    return Form(lab, "Generators", rows)
