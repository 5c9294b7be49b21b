"""The list of keys, and the command palette. Both come from the table of actions."""

from functools import partial
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from rich.text import Text

from tca.screens.dialogs.rule import rule_items
from tca.screens.page import Page
from tca.screens.panel import Panel
from tca.screens.picker import Picker, matching
from tca.screens.rows import heading
from tca.screens.status import footer_line
from tca.screens.text import styled
from tca.screens.theme import KEY, PLAIN

if TYPE_CHECKING:
    from tca.screens.lab import Lab

COLUMN = 38
ESSENTIALS = (("space", "pause"), ("u", "undo"), ("esc", "back"), ("q", "quit"))


def keys(lab: "Lab") -> Panel:
    lab.app.clear_notifications()
    columns: tuple[list[Text], list[Text]] = ([], [])
    for group, actions in groupby(lab.actions, lambda action: action.group):
        lines = [styled((f"{a.shown_keys:>11}  ", KEY), (a.label, PLAIN)) for a in actions if a.shown_keys]
        min(columns, key=len).extend([heading(group), *lines, Text()])
    rows = zip_longest(*columns, fillvalue=Text())
    table = (left + " " * (COLUMN + 1 - left.cell_len) + right for left, right in rows)
    return Page(lab, "Keys", [footer_line(ESSENTIALS, 2 * COLUMN), Text(), *table])


def commands(lab: "Lab") -> Panel:
    items = [lab.button(action.label) for action in lab.actions if action.listed]
    return Picker(lab, "Commands", partial(matching, items + rule_items(lab)))
