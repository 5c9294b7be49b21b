"""The editor of Wolfram's elementary rules: the eight cases, in the order of the rule's binary digits."""

from dataclasses import replace
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.screens.context import Context
from tca.screens.keymap import KEEPING_THE_WORLD, Action, Keymap
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.text import styled
from tca.sim.builtin.digital import elementary, number_of


class Elementary(Panel):
    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Elementary rule")
        self._page = Static()
        self._case = 7
        self._typed = ""

    def body(self) -> ComposeResult:
        yield self._page

    def follow(self) -> None:
        number = number_of(self.lab.experiment.focused.recipe)
        cases = range(7, -1, -1)
        if number is None:
            self._page.update(styled((" This pane has no elementary rule.", DIM)))
            return

        def cells(bits: str, style: Any) -> Text:
            return styled(*(("█", style) if bit == "1" else ("░", DIM) for bit in bits))

        gap = Text(" ")
        rows = [
            [cells(f"{case:03b}", PLAIN) for case in cases],
            [gap + cells(str(number >> case & 1), KEY) + gap for case in cases],
            [styled((f" {number >> case & 1} ", CHOSEN if case == self._case else DIM)) for case in cases],
        ]
        title = styled((f" Rule {number}", KEY), (f" is {number:08b} in binary", DIM))
        above, below, digits = (gap + gap.join(row) for row in rows)
        self._page.update(Text("\n").join([title, Text(), above, Text(), below, Text(), digits]))
        self.hint(f"A cell that sees {self._case:03b} above it becomes {number >> self._case & 1}.")

    @property
    def keymap(self) -> Keymap[Any]:
        return ELEMENTARY

    def move(self, right: int) -> None:
        self._case = (self._case - right) % 8
        self._typed = ""

    def toggle(self) -> None:
        """After a number has been typed, enter only ends it."""
        number = number_of(self.lab.experiment.focused.recipe)
        was_typing = bool(self._typed)
        self._typed = ""
        if number is not None and not was_typing:
            self._set(number ^ 1 << self._case)

    def types(self, key: str) -> bool:
        return key in tuple("0123456789") and number_of(self.lab.experiment.focused.recipe) is not None

    def take_typing(self, key: str) -> None:
        self._typed = self._typed + key if int(self._typed + key) < 256 else key
        self._set(int(self._typed))

    def finish_edit(self) -> None:
        self._typed = ""

    def on_click(self, event: events.Click) -> None:
        case = 7 - (event.screen_x - self._page.region.x) // 4
        number = number_of(self.lab.experiment.focused.recipe)
        if number is not None and 0 <= case < 8 and 2 <= event.screen_y - self._page.region.y < 7:
            self._case = case
            self._set(number ^ 1 << case)

    def _set(self, number: int) -> None:
        """The pane starts again, so that all of it shows the new rule."""
        experiment = self.lab.experiment
        pane = self.lab.experiment.focused
        recipe = pane.recipe.with_values({"table": elementary(number)["table"], "symmetrize": False})
        name = f"Reversible {number}" if recipe.rule.reversible else f"Rule {number}"
        changed = {experiment.focus: pane.restarted(replace(recipe, name=name))}
        self.lab.perform(lambda: experiment.put("rule edit", changed, merge=bool(self._typed), mode="free"))


ELEMENTARY = Keymap[Elementary](
    "elementary",
    "The editor of elementary rules",
    [
        Action("left", "left", "Choose a case", lambda editor: editor.move(-1)),
        Action("right", "right", "Choose a case", lambda editor: editor.move(1)),
        Action("toggle", "enter", "Toggle it", Elementary.toggle),
    ],
    {"left right": "choose", "toggle": "toggle", "restart": "restart", "back": "close"},
    KEEPING_THE_WORLD,
    typing="a number",
)
