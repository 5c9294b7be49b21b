"""A dialog of settings, with a row for each `Parameter`. Every change takes effect at once.

A value can be typed, or nudged by the arrow keys a notch at a time. The parameter decides how large a notch is. A
field here is a row that holds a setting, and has nothing to do with a continuous world.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from textual.app import ComposeResult

from tca.errors import TcaError
from tca.screens.context import Context
from tca.screens.keymap import ACTIONS_THAT_LEAVE_WORLD, TAB_MOVES, Action, Keymap, row_moves
from tca.screens.panels.panel import Panel
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.rows import FieldRow, Item, Row, Rows
from tca.sim.parameters import Flag, Integer, Parameters, Real, Settings

NUMBER_CHARACTERS = "0123456789.-"
PATH_CHARACTERS = "./~"
MAX_PLACEHOLDER_CHARACTERS = 80


def field_rows(parameters: Parameters, values: Settings, apply: Callable[[str, object], object]) -> list[Row]:
    """Make a row for each parameter that matters, given the other `values`.

    A change calls `apply` with the parameter's name and its new value.
    """
    return [
        FieldRow(name, parameter, values[name], partial(apply, name))
        for name, parameter in parameters.items()
        if parameter.when(values)
    ]


class Form(Panel):
    """A panel of rows that are settings, buttons or plain text.

    The form stores no values. It calls `rows` again after every change, and shows whatever that returns. While a value
    is being typed, a text box appears below the rows, and the keymap is `TYPING` in place of `FORM`.
    """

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
        self._error_message = ""
        """The reason why the last value was refused, which is shown in place of the help."""

    def body(self) -> ComposeResult:
        yield self._rows
        yield self._entry

    @property
    def _is_typing(self) -> bool:
        return self._entry.display

    @property
    def keymap(self) -> Keymap[Any]:
        return TYPING if self._is_typing else FORM

    @property
    def field(self) -> FieldRow | None:
        """The highlighted row, if it is a setting."""
        row = self._rows.chosen
        return row if isinstance(row, FieldRow) else None

    def update_contents(self) -> None:
        self._rows.show(self._make_rows())
        if self._error_message:
            self.show_hint(self._error_message, wrong=True)
        elif self._is_typing and self.field:
            self.show_hint(f"{self.field.label}: {self.field.parameter.describe()}.", grows=True)
        else:
            self.show_hint(self._rows.chosen.help if self._rows.chosen else "")

    def is_typing_key(self, key: str) -> bool:
        """Return whether the key is text here. Until typing has begun, only one that could begin a value is."""
        if self._is_typing:
            return self._entry.is_typing_key(key)
        if not self.field or len(key) > 1:
            return False
        if isinstance(self.field.parameter, Real | Integer):
            return key in NUMBER_CHARACTERS
        return key.isalnum() or key in PATH_CHARACTERS

    def take_typing(self, key: str) -> None:
        self._start_typing()
        self._entry.take_key(key)

    def take_paste(self, text: str) -> bool:
        """Take pasted text as a value. Unless typing has begun, several lines are left to the lab, as a pattern."""
        is_one_line = "\n" not in text.strip().replace("\r", "\n")
        if not self._is_typing and not (self.field and is_one_line):
            return False
        self._start_typing()
        self._entry.insert(" ".join(text.split()))
        return True

    def move(self, by: int) -> None:
        """Move the highlight by some rows. A value that is being typed is set first, and if it is refused, stay."""
        if self._is_typing:
            self.accept_typing()
        if not self._is_typing:
            self._rows.move(by)

    def nudge(self, by: int) -> object:
        """Raise or lower the highlighted setting by some notches."""
        field = self.field
        return self._set_value(field, field.parameter.nudge(field.value, by)) if field else None

    def reset(self) -> object:
        """Give the highlighted setting its default value."""
        field = self.field
        return self._set_value(field, field.parameter.default) if field else None

    def press(self) -> object:
        """Press the highlighted button, toggle the highlighted flag, or start typing any other setting."""
        row = self._rows.chosen
        if isinstance(row, Item):
            return row.press()
        if row and isinstance(row.parameter, Flag):
            return self._set_value(row, not row.value)
        self._start_typing()
        return None

    def _set_value(self, field: FieldRow, value: object) -> object:
        """Apply a value and end any typing, or if it is refused, show why. Return any message that applying it gave."""
        outcome = None
        if value != field.value:
            try:
                outcome = field.apply(field.parameter.parse(value))
            except TcaError as error:
                self._error_message = str(error)
                return None
        self.cancel_typing()
        return outcome

    def _start_typing(self) -> None:
        self._error_message = ""
        if self.field and not self._is_typing:
            self._entry.display = True
            self._entry.placeholder = self.field.parameter.show(self.field.value)[:MAX_PLACEHOLDER_CHARACTERS]
            self._entry.set("")

    def accept_typing(self) -> object:
        """Set the value that has been typed. If nothing has, the setting stays as it was."""
        if self.field and self._entry.text:
            return self._set_value(self.field, self._entry.text)
        self.cancel_typing()
        return None

    def cancel_typing(self) -> None:
        self._entry.display = False
        self._error_message = ""


FORM = Keymap[Form](
    mode="form",
    title="Settings",
    actions=[
        *row_moves("Choose a row", Form.move),
        Action("less", "left", "Change it by a notch", lambda form: form.nudge(-1)),
        Action("more", "right", "Change it by a notch", lambda form: form.nudge(1)),
        Action("much-less", "shift+left", "By ten notches", lambda form: form.nudge(-10)),
        Action("much-more", "shift+right", "By ten notches", lambda form: form.nudge(10)),
        Action("press", "enter", "Press it, or type a value", Form.press),
        Action("default", "delete", "Put back its default", Form.reset),
        *TAB_MOVES,
    ],
    footer={
        "up down": "choose",
        "less more": "change",
        "press": "type or press",
        "next-tab": "next tab",
        "back": "close",
        "default": "default",
    },
    passes=ACTIONS_THAT_LEAVE_WORLD,
)


class TypingPanel(Protocol):
    """A panel in which a value can be typed, and which uses the `TYPING` keymap meanwhile."""

    def accept_typing(self) -> object: ...

    def cancel_typing(self) -> object: ...

    def move(self, by: int) -> object: ...


TYPING = Keymap[TypingPanel](
    mode="typing",
    title="Typing a value",
    actions=[
        Action("accept", "enter", "Set it", lambda panel: panel.accept_typing()),
        Action("cancel", "escape", "Leave it as it was", lambda panel: panel.cancel_typing()),
        Action("up", "up", "Set it, and move", lambda panel: panel.move(-1)),
        Action("down", "down", "Set it, and move", lambda panel: panel.move(1)),
    ],
    footer={"accept": "set it", "cancel": "leave it"},
)
