"""The list of keys, and the command palette. Both come from the table of actions."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, zip_longest

from rich.text import Text

from tca.screens.context import Context
from tca.screens.dialogs.rule import rule_groups
from tca.screens.keymap import Action
from tca.screens.panels.page import Page
from tca.screens.panels.panel import Panel
from tca.screens.panels.picker import Picker, matching
from tca.screens.status import footer_line
from tca.screens.theme import KEY, PLAIN
from tca.screens.widgets.rows import heading
from tca.screens.widgets.text import styled

COLUMN = 38
ESSENTIALS = (("space", "pause"), ("u", "undo"), ("esc", "back"), ("q", "quit"))


def keys(table: Sequence[Action], lab: Context) -> Panel:
    lab.app.clear_notifications()
    columns: tuple[list[Text], list[Text]] = ([], [])
    for group, actions in groupby(table, lambda action: action.group):
        lines = [styled((f"{a.shown_keys:>11}  ", KEY), (a.label, PLAIN)) for a in actions if a.shown_keys]
        min(columns, key=len).extend([heading(group), *lines, Text()])
    rows = zip_longest(*columns, fillvalue=Text())
    lines = [left + " " * (COLUMN + 1 - left.cell_len) + right for left, right in rows]
    return Page(lab, "Keys", [footer_line(ESSENTIALS, 2 * COLUMN), Text(), *lines])


def commands(table: Sequence[Action], lab: Context) -> Panel:
    items = [lab.button(action.id) for action in table if action.listed]
    return Picker(
        lab, "Commands", partial(matching, items + [item for group in rule_groups(lab).values() for item in group])
    )
