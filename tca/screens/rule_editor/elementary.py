"""The editor of Wolfram's elementary rules.

A case is an arrangement of three cells, read as a binary number from 0 to 7. Bit `case` of the rule's number is what
the middle cell becomes. The cases are shown from 7 down to 0, so that their results spell that number in binary.
"""

from dataclasses import replace
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.screens.context import Context
from tca.screens.keymap import ACTIONS_THAT_LEAVE_WORLD, Action, Keymap
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.text import styled
from tca.sim.builtin.digital import elementary_values, wolfram_number

CASES_LEFT_TO_RIGHT = (7, 6, 5, 4, 3, 2, 1, 0)
CASE_COUNT = len(CASES_LEFT_TO_RIGHT)
MAX_RULE_NUMBER = 2**CASE_COUNT - 1
DIGIT_KEYS = frozenset("0123456789")

COLUMNS_PER_CASE = 4
"""Each case takes three columns for its cells, after a space."""
CLICKABLE_LINES = range(2, 7)
"""The lines of the page that show the cases, below the title and a blank line."""


class ElementaryEditor(Panel):
    """The dialog that shows the eight cases of an elementary rule, to toggle them or to type another rule's number."""

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Elementary rule")
        self._page = Static()
        self._chosen_case = CASES_LEFT_TO_RIGHT[0]
        self._typed_digits = ""

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def keymap(self) -> Keymap[Any]:
        return ELEMENTARY_KEYMAP

    @property
    def _rule_number(self) -> int | None:
        """The number of the focused pane's rule, or None if the focus has moved to a rule that is not elementary."""
        return wolfram_number(self.lab.experiment.focused.recipe)

    def update_contents(self) -> None:
        number = self._rule_number
        if number is None:
            self._page.update(styled((" This pane has no elementary rule.", DIM)))
            return
        self._page.update(Text("\n").join(self._page_lines(number)))
        self.show_hint(
            f"A cell that sees {self._chosen_case:03b} above it becomes {_result(number, self._chosen_case)}."
        )

    def _page_lines(self, number: int) -> list[Text]:
        space = Text(" ")
        neighbourhoods = Text()
        results = Text()
        digits = Text()
        for case in CASES_LEFT_TO_RIGHT:
            result = str(_result(number, case))
            neighbourhoods += space + _as_cells(f"{case:03b}", PLAIN)
            results += space + space + _as_cells(result, KEY) + space
            digits += space + styled((f" {result} ", CHOSEN if case == self._chosen_case else DIM))
        title = styled((f" Rule {number}", KEY), (f" is {number:08b} in binary", DIM))
        return [title, Text(), neighbourhoods, Text(), results, Text(), digits]

    def move(self, right: int) -> None:
        self._chosen_case = (self._chosen_case - right) % CASE_COUNT
        self._typed_digits = ""

    def press_enter(self) -> None:
        """End the number that is being typed, or if there is none, toggle the chosen case."""
        if self._typed_digits:
            self._typed_digits = ""
        else:
            self._toggle_chosen_case()

    def is_typing_key(self, key: str) -> bool:
        return key in DIGIT_KEYS and self._rule_number is not None

    def take_typing(self, key: str) -> None:
        """Add a digit to the rule's number, or start a new number if that would be too large."""
        digits = self._typed_digits + key
        self._typed_digits = digits if int(digits) <= MAX_RULE_NUMBER else key
        self._restart_with_rule(int(self._typed_digits))

    def finish_edit(self) -> None:
        self._typed_digits = ""

    def on_click(self, event: events.Click) -> None:
        place = (event.screen_x - self._page.region.x) // COLUMNS_PER_CASE
        line = event.screen_y - self._page.region.y
        if self._rule_number is not None and 0 <= place < CASE_COUNT and line in CLICKABLE_LINES:
            self._chosen_case = CASES_LEFT_TO_RIGHT[place]
            self._toggle_chosen_case()

    def _toggle_chosen_case(self) -> None:
        number = self._rule_number
        if number is not None:
            self._restart_with_rule(number ^ (1 << self._chosen_case))

    def _restart_with_rule(self, number: int) -> None:
        """Give the pane a rule and start it again, so that all of its picture shows the new rule."""
        experiment = self.lab.experiment
        pane = experiment.focused
        recipe = pane.recipe.with_values({"table": elementary_values(number)["table"], "symmetrize": False})
        name = f"Reversible {number}" if recipe.rule.reversible else f"Rule {number}"
        changed_panes = {experiment.focus: pane.restarted(replace(recipe, name=name))}
        is_typing = bool(self._typed_digits)  # The digits of one number are one step of undo.
        self.lab.perform(lambda: experiment.replace_panes("rule edit", changed_panes, merge=is_typing, mode="free"))


def _result(rule_number: int, case: int) -> int:
    return (rule_number >> case) & 1


def _as_cells(bits: str, live_style: Style) -> Text:
    return styled(*(("█", live_style) if bit == "1" else ("░", DIM) for bit in bits))


ELEMENTARY_KEYMAP = Keymap[ElementaryEditor](
    "elementary",
    "The editor of elementary rules",
    [
        Action("left", "left", "Choose a case", lambda editor: editor.move(-1)),
        Action("right", "right", "Choose a case", lambda editor: editor.move(1)),
        Action("toggle", "enter", "Toggle it", ElementaryEditor.press_enter),
    ],
    footer={"left right": "choose", "toggle": "toggle", "restart": "restart", "back": "close"},
    passes=ACTIONS_THAT_LEAVE_WORLD,
    typing="a number",
)
