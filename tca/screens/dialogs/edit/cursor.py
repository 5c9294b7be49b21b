"""The cursor of a continuous world, which applies a tool at a cell by keyboard or by mouse.

A continuous world, whose cells hold floats, is also called a field. A generator is a cell of one that is driven by a
sine wave. A pixel here is a half block: the upper or lower half of a character.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.experiment.edits import Draw
from tca.screens.context import Context
from tca.screens.dialogs.edit.generators import add_generator, remove_nearest_generator
from tca.screens.keymap import ACTIONS_THAT_LEAVE_WORLD, Action, Keymap, arrow_actions
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.text import styled

STRIDE_PIXELS = 6
"""How far shift and an arrow move the cursor."""
LEFT_BUTTON = 1
KEY_HELP = (("shift", "long strides"), ("mouse", "left uses,"), ("", "right erases"))


class CursorTool(NamedTuple):
    """Something that the cursor can do at a cell."""

    label: str
    help: str
    use: Callable[[Context, int, int, bool], object]
    """Does the work, given the lab, the cell's x and y, and whether the user is erasing."""
    follows_drags: bool = False
    affects_every_pane: bool = False


def _touch(lab: Context, x: int, y: int, is_erasing: bool) -> None:
    experiment = lab.experiment
    experiment.edit("drawing", Draw(x, y, 0 if is_erasing else 1), indices=[experiment.focus], merge=True)


def _place_generator(lab: Context, x: int, y: int, is_erasing: bool) -> None:
    if is_erasing:
        remove_nearest_generator(lab, x, y)
    else:
        add_generator(lab, x, y)


def _copy_and_mutate(lab: Context, x: int, y: int, is_erasing: bool) -> None:
    lab.experiment.copy_to_all(mutates=True)


TOOLS = [
    CursorTool("Touch", "Lifts the field. Erasing presses it down.", _touch, follows_drags=True),
    CursorTool("Place generator", "Erasing takes away the nearest.", _place_generator),
    CursorTool(
        "Copy and mutate", "The other panes become mutants of this one.", _copy_and_mutate, affects_every_pane=True
    ),
]


class FieldCursor(Panel):
    """The dialog that puts a cursor on a continuous world, and lists the tools that it can use."""

    WIDTH = 28

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Cursor")
        self._page = Static()
        self._tool_index = 0
        width, height = lab.board.focused.picture_size
        self._pixel = (width // 3, height // 2)
        """Where the cursor is in the pane's picture, in half blocks. This is not a cell of the world."""

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def keymap(self) -> Keymap[Any]:
        return FIELD_CURSOR_KEYMAP

    @property
    def cursor(self) -> tuple[int, int]:
        return self._pixel

    @property
    def _tool(self) -> CursorTool:
        return TOOLS[self._tool_index]

    def update_contents(self) -> None:
        tool_lines = [styled((f" {tool.label} ", CHOSEN if tool is self._tool else PLAIN)) for tool in TOOLS]
        key_lines = [styled((f"{key:>6}  ", KEY), (label, DIM)) for key, label in KEY_HELP]
        self._page.update(Text("\n").join([*tool_lines, Text(), *key_lines]))
        self.shows_all = self._tool.affects_every_pane
        self.show_hint(self._tool.help)

    def next_tool(self) -> None:
        self._tool_index = (self._tool_index + 1) % len(TOOLS)

    def move(self, right: int, down: int) -> None:
        x, y = self._pixel
        width, height = self.lab.board.focused.picture_size
        self._pixel = (min(max(x + right, 0), width - 1), min(max(y + down, 0), height - 1))

    def stride(self, right: int, down: int) -> None:
        self.move(STRIDE_PIXELS * right, STRIDE_PIXELS * down)

    def use_tool(self, is_erasing: bool = False) -> None:
        if frame := self.lab.board.focused.frame:
            x, y = frame.cell_at(*self._pixel)
            self._tool.use(self.lab, x, y, is_erasing)

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """Use the tool with the left button, and erase with any other. The wheel is left to the lab."""
        is_drag = isinstance(event, events.MouseMove) and self._tool.follows_drags
        if isinstance(event, events.MouseDown) or is_drag:
            self._pixel = (x, y)
            self.use_tool(is_erasing=event.button != LEFT_BUTTON)
        return not isinstance(event, events.MouseScrollUp | events.MouseScrollDown)


FIELD_CURSOR_KEYMAP = Keymap[FieldCursor](
    "field",
    "The cursor of a continuous world",
    [
        *arrow_actions("move", "Move", FieldCursor.move),
        *arrow_actions("stride", "Long strides", FieldCursor.stride, "shift+"),
        Action("use", "enter", "Use the tool", FieldCursor.use_tool),
        Action("erase", "delete backspace", "Erase with it", lambda cursor: cursor.use_tool(is_erasing=True)),
        Action("next-tool", "k", "Next tool", FieldCursor.next_tool),
    ],
    footer={
        "move-*": "move",
        "use": "use",
        "erase": "erase",
        "next-tool": "next tool",
        "pause": "pause",
        "back": "close",
    },
    passes=ACTIONS_THAT_LEAVE_WORLD,
)
