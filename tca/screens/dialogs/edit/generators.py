"""The Generators dialog. A generator is a cell of a continuous world that is driven by a sine wave.

A pane's generators are stored as text, in its recipe's setting `generators`. So each change here reads that text
into a list, changes the list, and writes it back.
"""

from functools import partial
from typing import Any

from tca.errors import TcaError
from tca.experiment.edits import Synchronize
from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form, field_rows
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM
from tca.screens.widgets.rows import GAP, Item, Row, heading
from tca.screens.widgets.text import styled
from tca.sim.generators import FIELDS, GENERATORS, MAX_GENERATORS, Generator, read_generators, spell_generators
from tca.sim.recipe import Recipe

TAKES_NO_GENERATORS = "This rule takes no generators"
SPACING_CELLS = 14
"""The distance between the generators that the Add button places."""


def generators_dialog(lab: Context) -> Panel:
    """Build the Generators dialog."""
    return GeneratorsForm(lab)


class GeneratorsForm(Form):
    """The form that lists the focused pane's generators, with fields for the one that is selected."""

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Generators", self._build_rows)
        self._selected_index = 0

    def _build_rows(self) -> list[Row]:
        recipe = self.lab.experiment.focused.recipe
        if "generators" not in recipe.values:
            return [styled((f" {TAKES_NO_GENERATORS}.", DIM))]
        rows: list[Row] = [
            Item("Add", "Puts one near the middle. The cursor (k) puts one anywhere.", self._add_near_middle),
            *recipe_fields(self.lab, GENERATORS),
        ]
        placed = _generators_in_focus(self.lab)
        if not placed:
            return rows
        self._selected_index = min(self._selected_index, len(placed) - 1)
        is_2d = recipe.rule.ndim == 2
        parameters = {name: parameter for name, parameter in FIELDS.items() if is_2d or name != "y"}
        return [
            *rows,
            Item("Synchronize", "Sets every clock and phase to 0.", self._synchronize),
            Item("Remove all", "Undo brings them back.", partial(_set_generators, self.lab, [])),
            heading(f"Generator {self._selected_index + 1}"),
            *field_rows(parameters, placed[self._selected_index]._asdict(), self._change_selected),
            Item("Remove", "Takes this one away.", self._remove_selected),
            GAP,
            *(self._list_item(index, generator, is_2d) for index, generator in enumerate(placed)),
        ]

    def _list_item(self, index: int, generator: Generator, is_2d: bool) -> Item:
        def select() -> None:
            self._selected_index = index

        place = f"{generator.x}, {generator.y}" if is_2d else f"{generator.x}"
        marker = "●" if index == self._selected_index else ""
        return Item(f"{index + 1}: at {place}", "Enter chooses it.", select, marker)

    def _add_near_middle(self) -> None:
        """Add a generator and select it. The first goes in the middle, and the rest to left and right in turn."""
        width, height = self.lab.experiment.focused.recipe.size
        index = len(_generators_in_focus(self.lab))
        distance = SPACING_CELLS * ((index + 1) // 2)
        offset = -distance if index % 2 else distance
        self._selected_index = index
        add_generator(self.lab, width // 2 + offset, height // 2)

    def _change_selected(self, name: str, value: Any) -> None:
        placed = _generators_in_focus(self.lab)
        placed[self._selected_index] = placed[self._selected_index]._replace(**{name: value})
        _set_generators(self.lab, placed, merge=True)

    def _remove_selected(self) -> None:
        placed = _generators_in_focus(self.lab)
        del placed[self._selected_index]
        _set_generators(self.lab, placed)

    def _synchronize(self) -> None:
        in_phase = [generator._replace(phase=0) for generator in _generators_in_focus(self.lab)]
        _set_generators(self.lab, in_phase, merge=True)
        self.lab.experiment.edit("generators", Synchronize(), merge=True)


def add_generator(lab: Context, x: int, y: int) -> None:
    x, y = _wrapped_into_world(lab, x, y)
    _set_generators(lab, [*_generators_in_focus(lab), Generator(x, y)])


def remove_nearest_generator(lab: Context, x: int, y: int) -> None:
    x, y = _wrapped_into_world(lab, x, y)
    placed = _generators_in_focus(lab)
    if placed:
        nearest = min(placed, key=lambda generator: abs(generator.x - x) + abs(generator.y - y))
        placed.remove(nearest)
    _set_generators(lab, placed)


def _wrapped_into_world(lab: Context, x: int, y: int) -> tuple[int, int]:
    recipe = lab.experiment.focused.recipe
    if recipe.rule.ndim == 2:
        return x % recipe.size.width, y % recipe.size.height
    return x % recipe.size.width, 0


def _generators_in_focus(lab: Context) -> list[Generator]:
    """Return a new list of the focused pane's generators."""
    values = lab.experiment.focused.recipe.values
    if "generators" not in values:
        raise TcaError(TAKES_NO_GENERATORS)
    return list(read_generators(values["generators"]))


def _set_generators(lab: Context, placed: list[Generator], merge: bool = False) -> None:
    """Give these generators to the focused pane, and to any others that change with it, if their rules take any.

    With `merge`, this shares a step of undo with a change to the generators that was made just before.
    """
    if len(placed) > MAX_GENERATORS:
        raise TcaError(f"A pane has at most {MAX_GENERATORS} generators")

    def with_generators(recipe: Recipe) -> Recipe:
        if "generators" not in recipe.values:
            return recipe
        return recipe.with_values({"generators": spell_generators(placed)})

    lab.experiment.revise("generators", with_generators, merge)
