"""The cursor of a continuous world, by keyboard or by mouse."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.experiment.edits import Draw
from tca.screens.context import Context
from tca.screens.dialogs.edit.generators import place
from tca.screens.keymap import KEEPING_THE_WORLD, Action, Keymap, arrows
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.text import styled

STRIDE = 6


class CursorTool(NamedTuple):
    label: str
    help: str
    use: Callable[[Context, int, int, int], object]
    """Given a cell, and 1 to use it or 0 to erase."""
    drags: bool = False


def _draw(lab: Context, x: int, y: int, state: int) -> None:
    experiment = lab.experiment
    experiment.edit("drawing", Draw(x, y, state), indices=[experiment.focus], merge=True)


def _copy_and_mutate(lab: Context, x: int, y: int, state: int) -> None:
    lab.experiment.copy_to_all(mutates=True)


TOOLS = [
    CursorTool("Touch", "Lifts the field. Erasing presses it down.", _draw, True),
    CursorTool("Place generator", "Erasing takes away the nearest.", place),
    CursorTool("Copy and mutate", "The other panes become mutants of this one.", _copy_and_mutate),
]


class FieldCursor(Panel):
    WIDTH = 28

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Cursor")
        self._page = Static()
        self._tool = 0
        width, height = lab.board.focused.picture_size
        self._at = (width // 3, height // 2)

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def cursor(self) -> tuple[int, int]:
        return self._at

    def follow(self) -> None:
        tools = [styled((f" {tool.label} ", CHOSEN if tool is TOOLS[self._tool] else PLAIN)) for tool in TOOLS]
        keys = (("shift", "long strides"), ("mouse", "left uses,"), ("", "right erases"))
        lines = [*tools, Text(), *(styled((f"{key:>6}  ", KEY), (label, DIM)) for key, label in keys)]
        self.shows_all = TOOLS[self._tool] is TOOLS[-1]
        self._page.update(Text("\n").join(lines))
        self.hint(TOOLS[self._tool].help)

    @property
    def keymap(self) -> Keymap[Any]:
        return FIELD

    def next_tool(self) -> None:
        self._tool = (self._tool + 1) % len(TOOLS)

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        if isinstance(event, events.MouseDown) or (isinstance(event, events.MouseMove) and TOOLS[self._tool].drags):
            self._at = x, y
            self.use(1 if event.button == 1 else 0)
        return not isinstance(event, events.MouseScrollUp | events.MouseScrollDown)

    def move(self, across: int, down: int) -> None:
        x, y = self._at
        width, height = self.lab.board.focused.picture_size
        self._at = min(max(x + across, 0), width - 1), min(max(y + down, 0), height - 1)

    def use(self, state: int) -> None:
        if frame := self.lab.board.focused.frame:
            TOOLS[self._tool].use(self.lab, *frame.cell_at(*self._at), state)


FIELD = Keymap[FieldCursor](
    "field",
    "The cursor of a continuous world",
    [
        *arrows("move", "Move", FieldCursor.move),
        *arrows("stride", "Long strides", lambda cursor, x, y: cursor.move(STRIDE * x, STRIDE * y), "shift+"),
        Action("use", "enter", "Use the tool", lambda cursor: cursor.use(1)),
        Action("erase", "delete backspace", "Erase with it", lambda cursor: cursor.use(0)),
        Action("next-tool", "k", "Next tool", FieldCursor.next_tool),
    ],
    {"move-*": "move", "use": "use", "erase": "erase", "next-tool": "next tool", "pause": "pause", "back": "close"},
    KEEPING_THE_WORLD,
)
