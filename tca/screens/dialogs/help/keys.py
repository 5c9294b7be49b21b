"""The list of keys, and the command palette. Both show the commands of the mode that they are opened from.

The mode is the dialog that is in front, or the lab itself if none is open.
"""

from collections.abc import Iterable
from functools import partial
from itertools import groupby, zip_longest

from rich.text import Text

from tca.screens.context import Context
from tca.screens.dialogs.new.rule_list import rule_groups
from tca.screens.keymap import Command, format_keys
from tca.screens.panels.page import Page
from tca.screens.panels.picker import Picker, matching_items
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.rows import Item, heading
from tca.screens.widgets.text import styled

COLUMN_WIDTH = 37
"""The width in characters of each of the page's two columns."""
KEYS_WIDTH = 10
"""The part of a column that holds the names of the keys."""
MAX_INTRODUCTORY_KEYS = 6


class KeysPage(Page):
    """The page that lists every key that works in the present mode, by menu, in two columns."""

    is_transient = True

    def __init__(self, lab: Context) -> None:
        introduction = [] if lab.dialog else _introduction(lab)
        super().__init__(lab, "Keys", [*introduction, *_two_columns_of_keys(lab)])


class CommandPicker(Picker):
    """The command palette: a searchable list of the available commands, and of the rules if no dialog is open."""

    is_transient = True

    def __init__(self, lab: Context) -> None:
        items = []
        for command in lab.commands:
            action = command.action
            if action.help and command.is_available and action.id != "commands":
                key = format_keys(command.keys[:1]) if command.keys else "↵"
                items.append(Item(action.label, action.help, command.run, key))
        if not lab.dialog:
            for rule_items in rule_groups(lab).values():
                items += rule_items
        super().__init__(lab, "Commands", partial(matching_items, items))


def _introduction(lab: Context) -> list[Text]:
    """List the first few keys of the footer, with what each is for."""
    page_width = 2 * COLUMN_WIDTH
    command_by_id = {
        command.action.id: command
        for command in lab.commands
        if command.keys and command.is_available and command.action.help
    }
    lines = []
    for action_id in lab.keymap.footer:
        if action_id not in command_by_id or action_id in ("keys", "quit"):
            continue
        command = command_by_id[action_id]
        key = format_keys(command.keys[:1]).rjust(KEYS_WIDTH)
        line = styled((f"{key}  ", KEY), (f"{command.action.label}. ", PLAIN), (command.action.help, DIM))
        line.truncate(page_width, overflow="ellipsis")
        lines.append(line)
    if not lines:
        return []
    return [heading("To begin with", page_width), *lines[:MAX_INTRODUCTORY_KEYS], Text()]


def _two_columns_of_keys(lab: Context) -> list[Text]:
    """Lay out each menu's keys under its heading, in whichever column is the shorter so far."""
    left_column: list[Text] = []
    right_column: list[Text] = []
    commands_with_keys = [command for command in lab.commands if command.keys]
    for group, commands in groupby(commands_with_keys, lambda command: command.action.group):
        shorter_column = min(left_column, right_column, key=len)
        shorter_column += [heading(group or lab.keymap.title), *_key_lines(commands), Text()]
    lines = []
    for left, right in zip_longest(left_column, right_column, fillvalue=Text()):
        gap = " " * (COLUMN_WIDTH + 1 - left.cell_len)
        lines.append(left + gap + right)
    return lines


def _key_lines(commands: Iterable[Command]) -> list[Text]:
    """Make a line for each command. Neighbours that have the same label, such as the four arrows, share a line."""
    lines = []
    for label, group in groupby(commands, lambda command: command.action.label):
        same_label = list(group)
        keys = format_keys([command.keys[0] for command in same_label]).rjust(KEYS_WIDTH)
        lines.append(styled((f"{keys}  ", KEY if same_label[0].is_available else DIM), (label, PLAIN)))
    return lines
