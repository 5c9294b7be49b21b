"""The list of keys, and the command palette. Both are about the mode that they are opened from."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, zip_longest

from rich.text import Text

from tca.screens.context import Context
from tca.screens.dialogs.new.rule_picker import rule_groups
from tca.screens.keymap import Command, spelled
from tca.screens.panels.page import Page
from tca.screens.panels.picker import Picker, matching
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.rows import Item, heading
from tca.screens.widgets.text import styled

COLUMN, MOST_FIRST = 37, 6


def _lines(commands: Sequence[Command]) -> list[Text]:
    """Neighbours that have one label share a line."""
    lines = []
    for label, same in groupby(commands, lambda command: command.action.label):
        first, *others = same
        keys = spelled([command.keys[0] for command in (first, *others)])
        lines.append(styled((f"{keys:>10}  ", KEY if first.is_available else DIM), (label, PLAIN)))
    return lines


def _to_begin_with(lab: Context) -> list[Text]:
    """The keys of the footer, with what each is for."""
    commands = {each.action.id: each for each in lab.commands if each.keys and each.is_available and each.action.help}
    lines = [
        styled((f"{spelled(keys[:1]):>10}  ", KEY), (f"{action.label}. ", PLAIN), (action.help, DIM))
        for action, keys, *_ in (
            commands[id] for id in lab.keymap.footer if id in commands and id not in ("keys", "quit")
        )
    ]
    for line in lines:
        line.truncate(2 * COLUMN, overflow="ellipsis")
    return [heading("To begin with", 2 * COLUMN), *lines[:MOST_FIRST], Text()] if lines and not lab.dialog else []


class Help(Page):
    is_transient = True

    def __init__(self, lab: Context) -> None:
        columns: tuple[list[Text], list[Text]] = ([], [])
        for group, commands in groupby((each for each in lab.commands if each.keys), lambda each: each.action.group):
            min(columns, key=len).extend([heading(group or lab.keymap.title), *_lines(list(commands)), Text()])
        rows = [
            left + " " * (COLUMN + 1 - left.cell_len) + right for left, right in zip_longest(*columns, fillvalue=Text())
        ]
        super().__init__(lab, "Keys", [*_to_begin_with(lab), *rows])


class Palette(Picker):
    is_transient = True

    def __init__(self, lab: Context) -> None:
        items = [
            Item(action.label, action.help, run, spelled(keys[:1]) if keys else "↵")
            for action, keys, run, is_available in lab.commands
            if action.help and is_available and action.id != "commands"
        ]
        rules = [] if lab.dialog else [item for group in rule_groups(lab).values() for item in group]
        super().__init__(lab, "Commands", partial(matching, items + rules))
