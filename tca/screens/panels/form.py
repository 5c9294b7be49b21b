"""A dialog generated from parameter declarations. Arrows nudge, typing sets, and all of it is live."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult

from tca.errors import TcaError
from tca.screens.context import Context
from tca.screens.panels.panel import Panel
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.rows import MOVES, FieldRow, Item, Row, Rows
from tca.sim.parameters import Flag, Parameters, Real, Settings

NUDGES = {"left": -1, "right": 1, "shift+left": -10, "shift+right": 10}


def fields(parameters: Parameters, values: Settings, apply: Callable[[str, object], object]) -> list[Row]:
    """A field for each parameter that matters just now."""
    return [
        FieldRow(name, parameter, values[name], partial(apply, name))
        for name, parameter in parameters.items()
        if parameter.when(values)
    ]


class Form(Panel):
    KEYS: ClassVar[tuple[tuple[str, str], ...]] = (
        ("↑↓", "choose"),
        ("←→", "nudge"),
        ("enter", "type or press"),
        ("del", "default"),
        ("esc", "close"),
    )

    def __init__(
        self,
        lab: Context,
        title: str,
        rows: Callable[[], Sequence[Row]],
        shows_all: bool = False,
        shows_scores: bool = False,
    ) -> None:
        super().__init__(lab, title)
        self.shows_all, self.shows_scores = shows_all, shows_scores
        self._make_rows, self._is_refused = rows, False
        self._rows, self._entry = Rows(on_pick=self._activate, on_move=self._stop_typing), TextBox()
        self._stop_typing()

    def body(self) -> ComposeResult:
        yield self._rows
        yield self._entry

    def follow(self) -> None:
        self._rows.show(self._make_rows())
        if not (self._entry.display or self._is_refused):  # Those hints last until the next key.
            self.hint(self._rows.chosen.help if self._rows.chosen else "")

    def take_key(self, event: events.Key) -> bool:
        row, key, self._is_refused = self._rows.chosen, event.key, False
        if self._entry.display and isinstance(row, FieldRow):
            self._take_typing(event, row)
        elif key in MOVES:
            self._rows.move(MOVES[key])
        elif key == "enter":
            self._activate()
        elif not isinstance(row, FieldRow):
            return key in NUDGES
        elif key in NUDGES:
            self._set(row, row.parameter.nudge(row.value, NUDGES[key]))
        elif key == "delete":
            self._set(row, row.parameter.default)
        elif event.character in tuple("0123456789.-") and _is_number(row):
            self._start_typing(row, event.character)
        else:
            return False
        return True

    def take_paste(self, text: str) -> bool:
        self._entry.insert(text.strip())
        return self._entry.display

    def _activate(self) -> None:
        row = self._rows.chosen
        if isinstance(row, Item):
            self.lab.perform(row.press)
        elif row and isinstance(row.parameter, Flag):
            self._set(row, not row.value)
        elif row:
            self._start_typing(row, "")

    def _set(self, field: FieldRow, value: object) -> None:
        try:
            outcome = None if value == field.value else field.apply(field.parameter.parse(value))
        except TcaError as error:
            self.lab.follow()
            self.hint(str(error), wrong=True)
            self._is_refused = True
        else:
            self._entry.display = False
            self.lab.follow(outcome)

    def _start_typing(self, field: FieldRow, text: str) -> None:
        self._entry.display, self._entry.placeholder = True, field.parameter.show(field.value)[:80]
        self._entry.set(text)
        self.hint(f"{field.label}: {field.parameter.describe()}. Enter sets it, and esc leaves it.")

    def _stop_typing(self) -> None:
        self._entry.display = False
        self.follow()

    def _take_typing(self, event: events.Key, field: FieldRow) -> None:
        if event.key == "enter" and self._entry.text:
            self._set(field, self._entry.text)
        elif event.key in ("enter", "escape"):
            self._stop_typing()
        else:
            self._entry.take_key(event)


def _is_number(field: FieldRow) -> bool:
    return isinstance(field.parameter, Real) or type(field.value) is int
