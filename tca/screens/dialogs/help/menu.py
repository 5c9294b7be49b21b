"""The menu bar. It is made from the keymaps, and lies over the panes only while it is open."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.strip import Strip
from textual.widget import Widget

from tca.screens.context import Context
from tca.screens.keymap import Action, Command, Keymap, spelled
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN, UNAVAILABLE
from tca.screens.widgets.text import Bar, spread, strip_of, styled, word_at

DROP_WIDTH = 34


def _menus(lab: Context) -> dict[str, list[Command]]:
    """An open dialog's own actions come first. Those of the lab that it does not let through are dimmed."""
    here = {command.action: command for command in lab.commands}
    commands = [command for command in here.values() if not command.action.group]
    for command in lab.lab_commands:
        commands.append(here.get(command.action) or command._replace(is_available=False))
    listed = (command for command in commands if command.action.help)
    return {group or "Here": list(each) for group, each in groupby(listed, lambda command: command.action.group)}


class Drop(Widget):
    """The items of one menu, in a frame."""

    DEFAULT_CSS = "Drop { layer: menu; position: absolute; border: solid $text-muted; background: $surface; }"
    ALLOW_SELECT = False

    def __init__(self, menu: "Menu") -> None:
        super().__init__()
        self._menu = menu

    @property
    def _first(self) -> int:
        return max(0, self._menu.place + 1 - self.size.height)

    def render_line(self, y: int) -> Strip:
        place = self._first + y
        if place >= len(self._menu.items):
            return strip_of(self, Text())
        action, keys, _, is_available = self._menu.items[place]
        label, key = (PLAIN, KEY) if is_available else (UNAVAILABLE, UNAVAILABLE)
        line = spread(
            styled((f" {action.label}", label)), styled((f"{spelled(keys[:1]) if keys else ''} ", key)), self.size.width
        )
        if place == self._menu.place:
            line = styled((line.plain.ljust(self.size.width), CHOSEN if is_available else DIM + Style(reverse=True)))
        return strip_of(self, line)

    def on_click(self, event: events.Click) -> None:
        if (inside := event.get_content_offset(self)) and self._first + inside.y < len(self._menu.items):
            self._menu.place = self._first + inside.y
            self._menu.lab.perform(self._menu.choose)


class Menu(Panel):
    DEFAULT_CSS = """
    Menu { layer: menu; position: absolute; height: 1; margin: 0; padding: 0; background: $surface; }
    Menu > Bar { margin: 0; }
    """
    is_bar = is_transient = True

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Menu")
        self.styles.width = "100%"
        self._menus = _menus(lab)
        self._titles = list(self._menus)
        self._bar, self._drop = Bar(self._click), Drop(self)
        self._column = self.place = 0

    @property
    def items(self) -> Sequence[Command]:
        return self._menus[self._titles[self._column]]

    def compose(self) -> ComposeResult:
        yield self._bar

    def on_mount(self) -> None:
        if self.display and isinstance(self.parent, Widget):
            self.parent.mount(self._drop)

    def on_unmount(self) -> None:
        self._drop.remove()

    def dismiss(self) -> None:
        self._drop.display = False

    @property
    def keymap(self) -> Keymap[Any]:
        return MENU

    @property
    def status(self) -> str:
        action, _, _, is_available = self.items[self.place]
        return action.help if is_available else action.otherwise or "Close the dialog first, with esc."

    def follow(self) -> None:
        words = [f" {title} " for title in self._titles]
        self._bar.show(styled(*((word, CHOSEN if at == self._column else PLAIN) for at, word in enumerate(words))))
        width, height = self.lab.app.size
        left = min(sum(map(len, words[: self._column])), max(0, width - DROP_WIDTH))
        self._drop.styles.offset = left, 1
        self._drop.styles.width = min(DROP_WIDTH, width)
        self._drop.styles.height = max(3, min(len(self.items) + 2, height - 3))
        self._drop.refresh()

    def move(self, right: int, down: int) -> None:
        self._column = (self._column + right) % len(self._titles)
        self.place = 0 if right else (self.place + down) % len(self.items)

    def choose(self, command: Command | None = None) -> object:
        command = command or self.items[self.place]
        if not command.is_available:
            return None
        self.lab.close(self)
        return command.run()

    def types(self, key: str) -> bool:
        """The key beside an item does what the item does."""
        return any(key in each.keys and each.is_available for items in self._menus.values() for each in items)

    def take_typing(self, key: str) -> None:
        command = next(
            each for items in self._menus.values() for each in items if key in each.keys and each.is_available
        )
        self.lab.perform(lambda: self.choose(command))

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        if isinstance(event, events.MouseUp):
            self.lab.close(self)
        return True

    def _click(self, x: int) -> None:
        if (column := word_at(x, (f" {title} " for title in self._titles))) is not None:
            self.lab.perform(lambda: self.move(column - self._column, 0))


MENU = Keymap[Menu](
    "menu",
    "The menu",
    [
        Action("left", "left", "Another menu", lambda menu: menu.move(-1, 0)),
        Action("right", "right", "Another menu", lambda menu: menu.move(1, 0)),
        Action("up", "up", "Choose", lambda menu: menu.move(0, -1)),
        Action("down", "down", "Choose", lambda menu: menu.move(0, 1)),
        Action("take", "enter", "Do it", Menu.choose),
    ],
    {"left right": "menus", "up down": "choose", "take": "do it", "back": "close"},
)
