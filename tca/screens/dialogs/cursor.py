"""The cursor: touches or draws on a pane, by keyboard or by mouse."""

from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tca.experiment.edits import Draw
from tca.screens.context import Context
from tca.screens.dialogs.generators import place
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.rows import DIRECTIONS
from tca.screens.widgets.text import styled
from tca.sim.protocols import Discrete

STRIDE = 6


class Tool(NamedTuple):
    label: str
    help: str
    use: Callable[[Context, int, int, int], object]
    """Given a cell, and the pen's state or 0 to erase."""
    drags: bool = False


def _draw(lab: Context, x: int, y: int, state: int) -> None:
    experiment = lab.experiment
    experiment.edit("drawing", Draw(x, y, state), [experiment.focus], merge=True)


def _copy_and_mutate(lab: Context, x: int, y: int, state: int) -> None:
    lab.experiment.copy_to_all(mutates=True)


TOOLS = [
    Tool("Draw or touch", "Sets a cell, or lifts a field. Erasing presses a field down.", _draw, True),
    Tool("Place generator", "Erasing takes away the nearest.", place),
    Tool("Copy and mutate", "The other panes become mutants of this one.", _copy_and_mutate),
]


class Cursor(Panel):
    KEYS = (("←↑↓→", "move"), ("space", "use"), ("del", "erase"), ("k", "next tool"), ("esc", "close"))
    WIDTH = 28

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Cursor")
        self._page, self._tool, self._pen = Static(), 0, 1
        self._pen_is_down = False
        width, height = lab.board.focused.picture_size
        lab.board.frame_loop.cursor = (width // 3, height // 2)

    def body(self) -> ComposeResult:
        yield self._page

    def dismiss(self) -> None:
        self.lab.board.frame_loop.cursor = None

    def follow(self) -> None:
        tools = [styled((f" {tool.label} ", CHOSEN if tool is TOOLS[self._tool] else PLAIN)) for tool in TOOLS]
        keys = (
            ("shift", "long strides"),
            ("enter", "lift the pen" if self._pen_is_down else "lower the pen"),
            *([("0-9", f"state {self._pen}")] if self.lab.experiment.focused.recipe.rule.makes(Discrete) else []),
            ("mouse", "left uses,"),
            ("", "right erases"),
        )
        lines = [*tools, Text(), *(styled((f"{key:>6}  ", KEY), (label, DIM)) for key, label in keys)]
        self.shows_all = TOOLS[self._tool] is TOOLS[-1]
        self._page.update(Text("\n").join(lines))
        self.hint(TOOLS[self._tool].help)

    def take_key(self, event: events.Key) -> bool:
        key = event.key.removeprefix("shift+")
        if key in DIRECTIONS:
            for _ in range(1 if key == event.key else STRIDE):
                self._step(*DIRECTIONS[key])
        elif key in ("space", "delete", "backspace"):
            self._use(self._pen if key == "space" else 0)
        elif key == "enter":
            self._pen_is_down = not self._pen_is_down
            self._step(0, 0)
        elif key == "k":
            self._tool = (self._tool + 1) % len(TOOLS)
            self.follow()
        elif key in tuple("0123456789"):
            self._pen = int(key)
        else:
            return False
        self.lab.follow()
        return True

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        if isinstance(event, events.MouseDown) or (isinstance(event, events.MouseMove) and TOOLS[self._tool].drags):
            self.lab.board.frame_loop.cursor = x, y
            self._use(self._pen if event.button == 1 else 0)
        return not isinstance(event, events.MouseScrollUp | events.MouseScrollDown)

    def _step(self, across: int, down: int) -> None:
        frame_loop, frame = self.lab.board.frame_loop, self.lab.board.focused.frame
        if frame and frame_loop.cursor:
            (x, y), (width, height), side = frame_loop.cursor, frame.port.size, frame.port.scale.denominator
            side = side if frame.port.scale.numerator == 1 else 1
            frame_loop.cursor = min(max(x + across * side, 0), width - 1), min(max(y + down * side, 0), height - 1)
            if self._pen_is_down and TOOLS[self._tool].drags:
                self._use(self._pen)

    def _use(self, state: int) -> None:
        frame, cursor = self.lab.board.focused.frame, self.lab.board.frame_loop.cursor
        if frame and cursor:
            self.lab.perform(lambda: TOOLS[self._tool].use(self.lab, *frame.port.cell_at(*cursor), state))
