"""A dialog that is only text to scroll through."""

from collections.abc import Iterable
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from tca.screens.context import Context
from tca.screens.keymap import Keymap, row_moves
from tca.screens.panels.panel import Panel


class Page(Panel):
    """A wide panel of text, which the arrow keys scroll. A subclass may change the text by updating `_text`."""

    DEFAULT_CSS = """
    Page { margin: 0; }
    Page > VerticalScroll { scrollbar-size-vertical: 1; }
    """
    HAS_HINT = False
    WIDTH = 80

    def __init__(self, lab: Context, title: str, lines: Iterable[Text]) -> None:
        super().__init__(lab, title)
        self._text = Static(Text("\n").join(lines))
        self._page = VerticalScroll(self._text, can_focus=False)

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def keymap(self) -> Keymap[Any]:
        return PAGE

    def scroll_by(self, rows: int) -> None:
        self._page.scroll_relative(y=rows, animate=False)


PAGE = Keymap[Page](
    mode="page",
    title="Pages of text",
    actions=row_moves("Scroll", Page.scroll_by),
    footer={"up down": "scroll", "commands": "search commands", "back": "close"},
)
