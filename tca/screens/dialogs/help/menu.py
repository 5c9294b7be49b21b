"""The menu bar. It is made from the keymaps, and lies over the panes only while it is open."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.strip import Strip
from textual.widget import Widget

from tca.screens.context import Context
from tca.screens.keymap import Action, Command, Keymap, format_keys
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN, UNAVAILABLE
from tca.screens.widgets.text import Bar, spread, strip_of, styled, word_at

DROPDOWN_COLUMNS = 34
BORDER_ROWS = 2
BAR_ROWS = 3
"""The rows of the screen that a dropdown leaves free: the menu bar, the status bar and the footer."""
CHOSEN_BUT_UNAVAILABLE = DIM + Style(reverse=True)


def _commands_by_menu(lab: Context) -> dict[str, list[Command]]:
    """Sort the commands into menus, by the menus' titles.

    An open dialog's own commands come first, in a menu called Here. The lab's commands that the dialog does not let
    through are listed too, but as unavailable.
    """
    working_here = {command.action: command for command in lab.commands}
    # An action's group is the title of its menu, and only a dialog's own actions have none.
    commands = [command for command in working_here.values() if not command.action.group]
    for command in lab.lab_commands:
        commands.append(working_here.get(command.action) or command._replace(is_available=False))
    listed = [command for command in commands if command.action.help]
    # This relies on the lab listing the commands of each menu together.
    return {group or "Here": list(members) for group, members in groupby(listed, lambda command: command.action.group)}


class Menu(Panel):
    """The bar of menu titles along the top of the screen. One menu is always dropped down below it."""

    DEFAULT_CSS = """
    Menu { layer: menu; position: absolute; height: 1; margin: 0; padding: 0; background: $surface; }
    Menu > Bar { margin: 0; }
    """
    is_bar = True
    is_transient = True

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Menu")
        self.styles.width = "100%"
        commands_by_menu = _commands_by_menu(lab)
        self._menus = list(commands_by_menu.values())
        self._padded_titles = [f" {title} " for title in commands_by_menu]
        self._title_bar = Bar(self._click_title)
        self._dropdown = Dropdown(self)
        self._menu_index = 0
        self.item_index = 0

    @property
    def items(self) -> Sequence[Command]:
        """The commands of the menu that is dropped down."""
        return self._menus[self._menu_index]

    def compose(self) -> ComposeResult:
        yield self._title_bar

    def on_mount(self) -> None:
        # The dropdown is a sibling, since a child would be clipped to this panel's one row.
        if self.display and isinstance(self.parent, Widget):
            self.parent.mount(self._dropdown)

    def on_unmount(self) -> None:
        self._dropdown.remove()

    def dismiss(self) -> None:
        self._dropdown.display = False

    @property
    def keymap(self) -> Keymap[Any]:
        return MENU_KEYMAP

    @property
    def status(self) -> str:
        command = self.items[self.item_index]
        if command.is_available:
            return command.action.help
        return command.action.otherwise or "Close the dialog first, with esc."

    def update_contents(self) -> None:
        titles = [
            (title, CHOSEN if index == self._menu_index else PLAIN) for index, title in enumerate(self._padded_titles)
        ]
        self._title_bar.show(styled(*titles))
        self._place_dropdown()

    def _place_dropdown(self) -> None:
        """Put the dropdown under its title, or as near to that as it fits on the screen."""
        screen_width, screen_height = self.lab.app.size
        title_column = sum(len(title) for title in self._padded_titles[: self._menu_index])
        left = min(title_column, max(0, screen_width - DROPDOWN_COLUMNS))
        visible_items = max(1, min(len(self.items), screen_height - BAR_ROWS - BORDER_ROWS))
        self._dropdown.styles.offset = (left, 1)
        self._dropdown.styles.width = min(DROPDOWN_COLUMNS, screen_width)
        self._dropdown.styles.height = visible_items + BORDER_ROWS
        self._dropdown.refresh()

    def move(self, right: int, down: int) -> None:
        if right:
            self._menu_index = (self._menu_index + right) % len(self._menus)
            self.item_index = 0
        else:
            self.item_index = (self.item_index + down) % len(self.items)

    def choose(self) -> object:
        """Close the menu and run the highlighted command, if that is available."""
        command = self.items[self.item_index]
        return self._close_and_run(command) if command.is_available else None

    def _close_and_run(self, command: Command) -> object:
        self.lab.close(self)
        return command.run()

    def _command_for(self, key: str) -> Command | None:
        for commands in self._menus:
            for command in commands:
                if command.is_available and key in command.keys:
                    return command
        return None

    def is_typing_key(self, key: str) -> bool:
        """Claim the keys that are shown beside the items, so that each does what its item does."""
        return self._command_for(key) is not None

    def take_typing(self, key: str) -> None:
        if command := self._command_for(key):
            self.lab.perform(partial(self._close_and_run, command))

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """Close the menu when the pane behind it is clicked."""
        if isinstance(event, events.MouseUp):
            self.lab.close(self)
        return True

    def _click_title(self, column: int) -> None:
        clicked_index = word_at(column, self._padded_titles)
        if clicked_index is not None:
            self.lab.perform(partial(self.move, clicked_index - self._menu_index, 0))


class Dropdown(Widget):
    """The items of the open menu, in a frame. It scrolls to keep the highlighted item in sight."""

    DEFAULT_CSS = "Dropdown { layer: menu; position: absolute; border: solid $text-muted; background: $surface; }"
    ALLOW_SELECT = False

    def __init__(self, menu: Menu) -> None:
        super().__init__()
        self._menu = menu

    @property
    def _first_visible_index(self) -> int:
        return max(0, self._menu.item_index + 1 - self.size.height)

    def render_line(self, y: int) -> Strip:
        index = self._first_visible_index + y
        if index >= len(self._menu.items):
            return strip_of(self, Text())
        return strip_of(self, self._item_line(self._menu.items[index], is_chosen=index == self._menu.item_index))

    def _item_line(self, command: Command, is_chosen: bool) -> Text:
        width = self.size.width
        key_name = format_keys(command.keys[:1]) if command.keys else ""
        label = styled((f" {command.action.label}", PLAIN if command.is_available else UNAVAILABLE))
        key = styled((f"{key_name} ", KEY if command.is_available else UNAVAILABLE))
        line = spread(label, key, width)
        if is_chosen:
            return styled((line.plain.ljust(width), CHOSEN if command.is_available else CHOSEN_BUT_UNAVAILABLE))
        return line

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:  # The click was on the frame.
            return
        index = self._first_visible_index + offset.y
        if index < len(self._menu.items):
            self._menu.item_index = index
            self._menu.lab.perform(self._menu.choose)


MENU_KEYMAP = Keymap[Menu](
    "menu",
    "The menu",
    [
        Action("left", "left", "Another menu", lambda menu: menu.move(-1, 0)),
        Action("right", "right", "Another menu", lambda menu: menu.move(1, 0)),
        Action("up", "up", "Choose", lambda menu: menu.move(0, -1)),
        Action("down", "down", "Choose", lambda menu: menu.move(0, 1)),
        Action("take", "enter", "Do it", Menu.choose),
    ],
    footer={"left right": "menus", "up down": "choose", "take": "do it", "back": "close"},
)
