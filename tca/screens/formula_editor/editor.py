"""The panel of the formula editor: its keys, and the help or the error that it shows under the text."""

from functools import partial
from typing import Any

from textual.app import ComposeResult

from tca.errors import RuleError, TcaError
from tca.files.sharing import COMMAND_START
from tca.screens import clipboard
from tca.screens.context import Context
from tca.screens.dialogs.file.keep import Keep
from tca.screens.formula_editor.lists import function_picker, starter_picker
from tca.screens.formula_editor.live_edit import LiveEdit, equations_of
from tca.screens.formula_editor.numbers import nudged, number_at
from tca.screens.formula_editor.text_area import TextArea
from tca.screens.keymap import Action, Keymap, format_keys
from tca.screens.panels.panel import Panel
from tca.sim.continuous.formulas.formula import UnknownNameError
from tca.sim.continuous.formulas.functions import FUNCTIONS
from tca.sim.continuous.formulas.rule import typed_rule
from tca.sim.continuous.formulas.tokens import MAX_FORMULA_CHARACTERS, tokenize

# The editor takes a share of the screen's width, within limits.
WIDTH_PERCENT = 45
MIN_COLUMNS = 46
MAX_COLUMNS = 76

NEW_PARAMETER_VALUE = "0.010"
"""The value that a newly declared parameter gets. It is small, so that a new term does not swamp the rest."""
SPACES_PER_TAB = 4
HELP_KEY = "f1"
"""The key that is suggested for an action that the user has left with no key of its own."""


class FormulaEditor(Panel):
    """The dialog in which the focused pane's equations are edited while it runs."""

    DEFAULT_CSS = "FormulaEditor > #hint, FormulaEditor > #hint.wrong { margin-top: 0; padding-top: 1; min-height: 4; }"
    shows_faults = True

    def __init__(self, lab: Context) -> None:
        self.WIDTH = max(MIN_COLUMNS, min(MAX_COLUMNS, lab.app.size.width * WIDTH_PERCENT // 100))
        super().__init__(lab, "Formula")
        self._area = TextArea(on_click=lab.update_screen)
        self._live_edit = LiveEdit(lab)
        self._text_error: TcaError | None = None
        """Why the pane is not running the text, or None if it is."""
        self._known_equations = ""
        """The pane's equations when they were last looked at, by which a change from outside is noticed.

        The text may differ from these, by a mistake or only in its layout.
        """
        self._reload_if_pane_changed()
        self._resume_draft()
        self._put_cursor_after_first_statement()

    def body(self) -> ComposeResult:
        yield self._area

    @property
    def keymap(self) -> Keymap[Any]:
        return FORMULA_EDITOR_KEYMAP

    @property
    def is_valid(self) -> bool:
        return self._text_error is None

    @property
    def is_on_number(self) -> bool:
        return number_at(self._area.text, self._area.cursor) is not None

    @property
    def undeclared_name(self) -> str:
        """The unknown name that is the text's mistake, if it could be made a parameter, or else ""."""
        if isinstance(self._text_error, UnknownNameError) and self._text_error.name not in FUNCTIONS:
            return self._text_error.name
        return ""

    # Keeping in step with the pane

    def _pane_equations(self) -> str:
        return equations_of(self.lab.experiment.focused.recipe)

    def _reload_if_pane_changed(self) -> None:
        """Replace the text if something else, such as an undo, has changed the pane's equations."""
        equations = self._pane_equations()
        if equations != self._known_equations:
            self._known_equations = equations
            self._text_error = None
            self._area.set(equations, self._area.cursor)

    def _resume_draft(self) -> None:
        """Bring back any text that the editor was last closed with on these equations."""
        text = self.lab.formula_drafts.pop(self._known_equations, self._area.text)
        self._area.set(text, 0)
        try:
            typed_rule(text)
        except TcaError as error:
            self._text_error = error

    def _put_cursor_after_first_statement(self) -> None:
        first_equals = next((token.start for token in tokenize(self._area.text) if token.text == "="), 0)
        self._area.cursor = self._area.end_of_line_at(first_equals)

    def dismiss(self) -> None:
        if self._area.text != self._known_equations:
            self.lab.formula_drafts[self._known_equations] = self._area.text

    def _apply_text(self) -> None:
        try:
            self._live_edit.apply(self._area.text)
        except TcaError as error:
            self._text_error = error
        else:
            self._text_error = None
            self._known_equations = self._pane_equations()

    def take_refusal(self, error: TcaError, ask: object) -> bool:
        """Show a world's refusal of the formula as a mistake. The text stays, though the pane's equations go back."""
        self._known_equations = self._pane_equations()
        self._text_error = error
        return True

    # The hint under the text

    def update_contents(self) -> None:
        self._reload_if_pane_changed()
        error = self._text_error or self.lab.experiment.focused.run.fault
        self._area.mistake = min(error.place, len(self._area.text)) if isinstance(error, RuleError) else None
        self._area.redraw()
        if error:
            self.show_hint(self._error_message(error), wrong=True)
        else:
            self.show_hint(self._help_at_cursor())

    def _error_message(self, error: Exception) -> str:
        cause = error.cause if isinstance(error, RuleError) else str(error)
        message = cause[0].upper() + cause[1:]
        if not message.endswith("?"):
            message += "."
        if self.undeclared_name:
            message += f" Press {self._key_for('declare')} to make it a parameter."
        return message

    def _help_at_cursor(self) -> str:
        text = self._area.text
        cursor = self._area.cursor
        for token in tokenize(text):
            is_function_call = token.text in FUNCTIONS and text.startswith("(", token.end)
            if is_function_call and token.start <= cursor <= token.end:
                function = FUNCTIONS[token.text]
                return f"{function.example}: {function.help}"
        if number := number_at(text, cursor):
            return f"{self._key_for('more')} and {self._key_for('less')} move the last digit of {number.text}."
        rule = self.lab.experiment.focused.recipe.rule
        description = "" if rule.provenance.is_typed_formula else rule.description
        return f"Type, and the pane follows. {description}"

    def _key_for(self, action_id: str) -> str:
        keys = next((command.keys for command in self.lab.commands if command.action.id == action_id), ())
        return format_keys(keys[:1] or [HELP_KEY])

    # Editing

    def is_typing_key(self, key: str) -> bool:
        return self._area.types(key)

    def take_typing(self, key: str) -> None:
        text_before = self._area.text
        self._area.take(key)
        if self._area.text != text_before:
            self._apply_text()

    def take_paste(self, text: str) -> bool:
        if COMMAND_START.match(text):  # A whole tca command line is left to the lab, which opens it.
            self.lab.close(self)
            return False
        # One character too many is enough for the parser to say that it is too long.
        text = text[: MAX_FORMULA_CHARACTERS + 1]
        self.insert(text.replace("\r\n", "\n").replace("\r", "\n").expandtabs(SPACES_PER_TAB))
        return True

    def move(self, down: int) -> None:
        self._area.move(down)

    def insert(self, text: str) -> None:
        """Insert text at the cursor. After a call that needs filling in, such as `sin()`, go between the brackets."""
        self._area.insert(text)
        function = FUNCTIONS.get(text.removesuffix("()")) if text.endswith("()") else None
        if function and max(function.argument_counts) > 0:
            self._area.cursor -= 1
        self._apply_text()

    def add_line(self, line: str) -> None:
        text = f"{self._area.text.rstrip()}\n{line}"
        self._area.set(text, len(text))
        self._apply_text()

    def declare_parameter(self) -> None:
        self.add_line(f"{self.undeclared_name} = {NEW_PARAMETER_VALUE}")

    def nudge(self, clicks: int) -> None:
        """Move the last digit of the number at the cursor, or of the parameter whose name is there."""
        area = self._area
        number = number_at(area.text, area.cursor)
        if not number:
            return
        new_number = nudged(number.text, clicks)
        cursor = area.cursor
        if cursor > number.start:
            cursor += len(new_number) - len(number.text)
        area.set(area.text[: number.start] + new_number + area.text[number.end :], cursor)
        # Quick typing rewinds the cells at each key, in case a half-typed number has harmed them. A nudged number is
        # never half typed, so the cells carry on from where they are.
        self._live_edit.end_burst()
        self._apply_text()

    def undo(self) -> str:
        """Undo the last change. A text with a mistake has changed nothing yet, so then only the text goes back."""
        if self._text_error:
            self._known_equations = ""  # So that the text is reloaded from the pane.
            return "Back to the formula that is running"
        label = self.lab.experiment.undo()
        return f"Undid {label}" if label else "Nothing to undo"

    def open_functions(self) -> None:
        self.lab.open(partial(function_picker, insert=self.insert, add_line=self.add_line))


def new_formula_dialog(lab: Context) -> Panel:
    """Build the list of formulas to begin from, which leads on to the editor."""
    return starter_picker(lab, then=partial(lab.open, FormulaEditor))


NEEDS_NUMBER = "Put the cursor on a number or a parameter first"
NEEDS_VALID_TEXT = "Mend the mistake first, or undo it"

# fmt: off
_ACTIONS: list[Action[FormulaEditor]] = [
    Action("up", "up", "Move", lambda editor: editor.move(-1)),
    Action("down", "down", "Move", lambda editor: editor.move(1)),
    Action("new-line", "enter", "New line", lambda editor: editor.insert("\n")),
    Action("declare", "tab", "Make the new name a parameter", FormulaEditor.declare_parameter,
           when=lambda editor: editor.undeclared_name, otherwise="There is no new name to make a parameter of"),
    Action("more", "pageup ctrl+up", "Nudge the number", lambda editor: editor.nudge(1),
           when=lambda editor: editor.is_on_number, otherwise=NEEDS_NUMBER),
    Action("less", "pagedown ctrl+down", "Nudge the number", lambda editor: editor.nudge(-1),
           when=lambda editor: editor.is_on_number, otherwise=NEEDS_NUMBER),
    Action("take-back", "ctrl+z", "Undo", FormulaEditor.undo, "The formula and the cells go back."),
    Action("functions", "ctrl+f f2", "Functions", FormulaEditor.open_functions, "All that a formula can say."),
    Action("starters", "ctrl+n", "Begin from another", lambda editor: editor.lab.open(starter_picker),
           "A wave, heat, a reaction and more."),
    Action("keep", "ctrl+s", "Keep it under a name", lambda editor: editor.lab.open(Keep),
           "The name works wherever a rule does.", when=lambda editor: editor.is_valid, otherwise=NEEDS_VALID_TEXT),
    Action("copy", "ctrl+y", "Copy as a tca line", lambda editor: clipboard.copy(editor.lab),
           "To pass it on.", when=lambda editor: editor.is_valid, otherwise=NEEDS_VALID_TEXT),
    Action("again", "ctrl+g", "Start again", lambda editor: editor.lab.experiment.restart(), "From the first cells."),
]
# fmt: on

FORMULA_EDITOR_KEYMAP = Keymap[FormulaEditor](
    "formula",
    "The editor of formulas",
    _ACTIONS,
    footer={
        "declare": "parameter",
        "take-back": "undo",
        "functions": "functions",
        "keep": "keep",
        "back": "close",
        "keys": "keys",
        "again": "restart",
        "starters": "new",
        "copy": "copy",
    },
    passes=("redo", "pause", "parameters", "colours", "view", "speed", "world"),
)
