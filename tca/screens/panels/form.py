"""A dialog generated from parameter declarations. Arrows nudge, typing sets, and all of it is live."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, Protocol

from textual.app import ComposeResult

from tca.errors import TcaError
from tca.screens.context import Context
from tca.screens.keymap import KEEPING_THE_WORLD, TAB_MOVES, Action, Keymap, row_moves
from tca.screens.panels.panel import Panel
from tca.screens.plain_names import plain_name
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.rows import FieldRow, Item, Row, Rows
from tca.sim.parameters import Flag, Integer, Parameters, Real, Settings


def fields(
    parameters: Parameters, values: Settings, apply: Callable[[str, object], object], as_typed: Collection[str] = ()
) -> list[Row]:
    """A field for each parameter that matters just now. Those `as_typed` are the user's own, and keep their names."""
    return [
        FieldRow(name, parameter, values[name], partial(apply, name), "" if name in as_typed else plain_name(name))
        for name, parameter in parameters.items()
        if parameter.when(values)
    ]


class Form(Panel):
    def __init__(
        self,
        lab: Context,
        title: str,
        rows: Callable[[], Sequence[Row]],
        shows_all: bool = False,
        shows_scores: bool = False,
    ) -> None:
        super().__init__(lab, title)
        self.shows_all = shows_all
        self.shows_scores = shows_scores
        self._make_rows = rows
        self._rows = Rows(on_pick=lambda: lab.perform(self.press), on_move=lambda: lab.perform(self.cancel_typing))
        self._entry = TextBox()
        self._entry.display = False
        self._fault = ""

    def body(self) -> ComposeResult:
        yield self._rows
        yield self._entry

    @property
    def keymap(self) -> Keymap[Any]:
        return TYPING if self._entry.display else FORM

    @property
    def field(self) -> FieldRow | None:
        return self._rows.chosen if isinstance(self._rows.chosen, FieldRow) else None

    def follow(self) -> None:
        self._rows.show(self._make_rows())
        if self._fault:
            self.hint(self._fault, wrong=True)
        elif self._entry.display and self.field:
            self.hint(f"{self.field.label}: {self.field.parameter.describe()}.", grows=True)
        else:
            self.hint(self._rows.chosen.help if self._rows.chosen else "")

    def types(self, key: str) -> bool:
        if self._entry.display:
            return self._entry.types(key)
        if not self.field or len(key) > 1:
            return False
        is_number = isinstance(self.field.parameter, Real | Integer)
        return key in "0123456789.-" if is_number else key.isalnum() or key in "./~"

    def take_typing(self, key: str) -> None:
        self._start_typing()
        self._entry.take(key)

    def take_paste(self, text: str) -> bool:
        """Several lines are a pattern, and no value."""
        if self._entry.display or (self.field and "\n" not in text.strip().replace("\r", "\n")):
            self._start_typing()
            self._entry.insert(" ".join(text.split()))
        return self._entry.display

    def move(self, by: int) -> None:
        if self._entry.display:
            self.accept_typing()
        if not self._entry.display:
            self._rows.move(by)

    def nudge(self, by: int) -> object:
        return self.field and self._set(self.field, self.field.parameter.nudge(self.field.value, by))

    def reset(self) -> object:
        return self.field and self._set(self.field, self.field.parameter.default)

    def press(self) -> object:
        row = self._rows.chosen
        if isinstance(row, Item):
            return row.press()
        if row and isinstance(row.parameter, Flag):
            return self._set(row, not row.value)
        self._start_typing()
        return None

    def _set(self, field: FieldRow, value: object) -> object:
        try:
            outcome = None if value == field.value else field.apply(field.parameter.parse(value))
        except TcaError as error:
            self._fault = str(error)
            return None
        self.cancel_typing()
        return outcome

    def _start_typing(self) -> None:
        self._fault = ""
        if self.field and not self._entry.display:
            self._entry.display = True
            self._entry.placeholder = self.field.parameter.show(self.field.value)[:80]
            self._entry.set("")

    def accept_typing(self) -> object:
        if self.field and self._entry.text:
            return self._set(self.field, self._entry.text)
        self.cancel_typing()
        return None

    def cancel_typing(self) -> None:
        self._entry.display = False
        self._fault = ""


FORM = Keymap[Form](
    "form",
    "Settings",
    [
        *row_moves("Choose a row", Form.move),
        Action("less", "left", "Change it by a notch", lambda form: form.nudge(-1)),
        Action("more", "right", "Change it by a notch", lambda form: form.nudge(1)),
        Action("much-less", "shift+left", "By ten notches", lambda form: form.nudge(-10)),
        Action("much-more", "shift+right", "By ten notches", lambda form: form.nudge(10)),
        Action("press", "enter", "Press it, or type a value", Form.press),
        Action("default", "delete", "Put back its default", Form.reset),
        *TAB_MOVES,
    ],
    {
        "up down": "choose",
        "less more": "change",
        "press": "type or press",
        "next-tab": "next tab",
        "back": "close",
        "default": "default",
    },
    KEEPING_THE_WORLD,
)


class Typist(Protocol):
    def accept_typing(self) -> object: ...

    def cancel_typing(self) -> object: ...

    def move(self, by: int) -> object: ...


TYPING = Keymap[Typist](
    "typing",
    "Typing a value",
    [
        Action("accept", "enter", "Set it", lambda panel: panel.accept_typing()),
        Action("cancel", "escape", "Leave it as it was", lambda panel: panel.cancel_typing()),
        Action("up", "up", "Set it, and move", lambda panel: panel.move(-1)),
        Action("down", "down", "Set it, and move", lambda panel: panel.move(1)),
    ],
    {"accept": "set it", "cancel": "leave it"},
)
