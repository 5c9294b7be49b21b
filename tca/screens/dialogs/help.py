"""The list of keys, and the command palette. Both come from the table of actions."""

from functools import partial
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from tca.screens.dialogs.rule import rule_items
from tca.screens.panel import Panel
from tca.screens.picker import Picker, matching
from tca.screens.rows import MOVES, heading
from tca.screens.text import styled
from tca.screens.theme import KEY, PLAIN

if TYPE_CHECKING:
    from tca.screens.lab import Lab

COLUMN = 38


class Keys(Panel):
    DEFAULT_CSS = """
    Keys { width: 80; margin: 0; }
    Keys > VerticalScroll { scrollbar-size-vertical: 1; }
    """
    KEYS = (("↑↓", "scroll"), ("ctrl+p", "search commands"), ("esc", "close"))
    HAS_HINT = False

    def __init__(self, lab: "Lab") -> None:
        super().__init__(lab, "Keys")
        self._page = VerticalScroll(Static(self._text()), can_focus=False)

    def _text(self) -> Text:
        columns: tuple[list[Text], list[Text]] = ([], [])
        for group, actions in groupby(self.lab.actions, lambda action: action.group):
            lines = [styled((f"{a.shown_keys:>12}  ", KEY), (a.label, PLAIN)) for a in actions if a.shown_keys]
            min(columns, key=len).extend([heading(group), *lines, Text()])
        rows = zip_longest(*columns, fillvalue=Text())
        return Text("\n").join(left + " " * (COLUMN + 1 - left.cell_len) + right for left, right in rows)

    def body(self) -> ComposeResult:
        yield self._page

    def take_key(self, event: events.Key) -> bool:
        if event.key in MOVES:
            self._page.scroll_relative(y=MOVES[event.key], animate=False)
        return event.key in MOVES


def commands(lab: "Lab") -> Panel:
    items = [lab.button(action.label) for action in lab.actions if action.listed]
    return Picker(lab, "Commands", partial(matching, items + rule_items(lab)))
