"""A dialog that is only text to scroll through."""

from collections.abc import Iterable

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
    KEYS = (("↑↓", "scroll"), ("ctrl+p", "search commands"), ("esc", "close"))
    HAS_HINT = False
    WIDTH = 80

    def __init__(self, lab: Context, title: str, lines: Iterable[Text]) -> None:
        super().__init__(lab, title)
        self._page = VerticalScroll(Static(Text("\n").join(lines)), can_focus=False)

    def body(self) -> ComposeResult:
        yield self._page

    def take_key(self, event: events.Key) -> bool:
        if event.key in MOVES:
            self._page.scroll_relative(y=MOVES[event.key], animate=False)
        return event.key in MOVES


class Note(Page):
    """A page short enough to leave the panes in sight."""

    WIDTH = 44
