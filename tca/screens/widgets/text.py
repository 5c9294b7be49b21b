"""Styled lines of text, fitted to a width."""

from collections.abc import Callable, Iterable, Sequence

from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tca.errors import printable
from tca.screens.theme import CHOSEN, DIM, KEY, LINE, PLAIN

WIDTH_INSIDE_PANEL = 36
"""The columns that a panel of the usual width has for its contents."""
MIN_LEFT_COLUMNS = 10
"""When the left part of a line is cut to make room for the right, about this many of its columns are kept."""


def strip_of(widget: Widget, text: Text, width: int | None = None) -> Strip:
    """Render text as one line of a widget, cut or padded to `width`, or else to the width of the widget."""
    if width is None:
        width = widget.size.width
    line = text.copy()
    line.truncate(width, overflow="ellipsis", pad=True)
    line.stylize_before(widget.rich_style)
    return Strip(line.render(widget.app.console), width or None).crop(0, width)


def styled(*parts: tuple[str, Style]) -> Text:
    """Join styled pieces of text. They may have come from a file, so none is read as escapes or markup."""
    return Text.assemble(*((printable(text), style) for text, style in parts), end="")


def spread(left: Text, right: Text, width: int, keep_right: bool = False) -> Text:
    """Put two texts at the two ends of a line.

    If both do not fit, `right` is dropped. With `keep_right`, they are cut instead, and `left` loses the most.
    """
    if keep_right:
        left = left.copy()
        right = right.copy()
        right.truncate(max(1, width - MIN_LEFT_COLUMNS), overflow="ellipsis")
        left.truncate(max(1, width - right.cell_len - 1), overflow="ellipsis")
    gap = width - left.cell_len - right.cell_len
    return Text.assemble(left, " " * gap, right, end="") if gap > 0 else left


def progress_bar(share: float, width: int, console: Console) -> Text:
    """Draw a bar of this width that is filled to a share from 0 to 1, followed by that as a percentage."""
    bar = ProgressBar(total=1, completed=share, width=width, style=LINE, complete_style=KEY, finished_style=KEY)
    parts = [(segment.text, segment.style or PLAIN) for segment in console.render(bar)]
    return styled(*parts, (f" {share:.0%}", PLAIN))


def word_at(x: int, words: Iterable[str]) -> int | None:
    """Return the index of the word at column `x`, of some that are written end to end, or None past the last."""
    end = 0
    for index, word in enumerate(words):
        end += len(word)
        if x < end:
            return index
    return None


class Bar(Widget):
    """One line of text, which repaints only when it changes."""

    DEFAULT_CSS = "Bar { height: 1; }"
    ALLOW_SELECT = False
    _text = Text()

    def __init__(self, on_clicked: Callable[[int], object] = lambda column: None, id: str | None = None) -> None:
        """Make an empty bar. A click on it calls `on_clicked` with the column."""
        super().__init__(id=id)
        self._click_callback = on_clicked

    def on_click(self, event: events.Click) -> None:
        event.stop()
        self._click_callback(event.x)

    def show(self, text: Text) -> None:
        if text != self._text:
            self._text = text
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return strip_of(self, self._text)


class Heading(Bar):
    """The top line of a panel: its title, or the titles of all its tabs, which can be clicked."""

    def __init__(self, title: str, tab_titles: Sequence[str], open_tab: Callable[[str], object]) -> None:
        super().__init__(on_clicked=self._open_tab_at)
        self._tab_titles = tab_titles
        self._open_tab = open_tab
        self._gap = "  " if len("  ".join(tab_titles)) <= WIDTH_INSIDE_PANEL else " "
        if tab_titles:
            tabs = [styled((tab_title, CHOSEN if tab_title == title else DIM)) for tab_title in tab_titles]
            self._text = Text(self._gap, end="").join(tabs)
        else:
            self._text = styled((title, KEY))

    def _open_tab_at(self, column: int) -> None:
        index = word_at(column, [title + self._gap for title in self._tab_titles])
        if index is not None:
            self._open_tab(self._tab_titles[index])
