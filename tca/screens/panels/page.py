"""A dialog that is only text to scroll through."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from tca.screens.context import Context
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import MOVES


class Page(Panel):
    DEFAULT_CSS = """
    Page { margin: 0; }
    Page > VerticalScroll { scrollbar-size-vertical: 1; }
    """
    KEYS: ClassVar[tuple[tuple[str, str], ...]] = (("↑↓", "scroll"), ("ctrl+p", "search commands"), ("esc", "close"))
    HAS_HINT = False
    WIDTH = 80

    def __init__(self, lab: Context, title: str, lines: Iterable[Text]) -> None:
        super().__init__(lab, title)
        self._text = Static(Text("\n").join(lines))
        self._page = VerticalScroll(self._text, can_focus=False)

    def body(self) -> ComposeResult:
        yield self._page

    def take_key(self, event: events.Key) -> bool:
        if event.key in MOVES:
            self._page.scroll_relative(y=MOVES[event.key], animate=False)
        return event.key in MOVES
