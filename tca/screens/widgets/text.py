"""Styled lines of text, fitted to a width."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tca.errors import printable
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN, RULE


def strip_of(widget: Widget, text: Text, width: int | None = None) -> Strip:
    width = widget.size.width if width is None else width
    line = text.copy()
    line.truncate(width, overflow="ellipsis", pad=True)
    line.stylize_before(widget.rich_style)
    return Strip(line.render(widget.app.console), width if width else None).crop(0, width)


def styled(*parts: tuple[str, Style]) -> Text:
    """Text from pieces that may have come from a file, and so must not be read as escapes or markup."""
    return Text.assemble(*((printable(text), style) for text, style in parts), end="")


def spread(left: Text, right: Text, width: int, keep_right: bool = False) -> Text:
    """If both do not fit, `right` is dropped, or with `keep_right`, `left` is cut."""
    if keep_right:
        left, right = left.copy(), right.copy()
        right.truncate(max(1, width - 10), overflow="ellipsis")
        left.truncate(max(1, width - right.cell_len - 1), overflow="ellipsis")
    gap = width - left.cell_len - right.cell_len
    return Text.assemble(left, " " * gap, right, end="") if gap > 0 else left


def progress_bar(share: float, width: int, console: Console) -> Text:
    bar = ProgressBar(1, share, width, style=RULE, complete_style=KEY, finished_style=KEY)
    return styled(*((part.text, part.style or PLAIN) for part in console.render(bar)), (f" {share:.0%}", PLAIN))


class Bar(Widget):
    """One line of text, which repaints only when it changes."""

    DEFAULT_CSS = "Bar { height: 1; }"
    ALLOW_SELECT = False
    _text = Text()

    def __init__(self, on_clicked: Callable[[int], object] = lambda column: None, id: str | None = None) -> None:
        super().__init__(id=id)
        self._clicked = on_clicked

    def on_click(self, event: events.Click) -> None:
        event.stop()
        self._clicked(event.x)

    def show(self, text: Text) -> None:
        if text != self._text:
            self._text = text
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return strip_of(self, self._text)


class Heading(Bar):
    """A title, perhaps among others that can be clicked."""

    def __init__(self, title: str, titles: Sequence[str], on_chosen: Callable[[str], object]) -> None:
        super().__init__(self._choose)
        self._titles = titles
        self._chosen = on_chosen
        self._gap = " " if len("  ".join(titles)) > 36 else "  "
        parts = (styled((each, CHOSEN if each == title else DIM)) for each in titles)
        self._text = Text(self._gap, end="").join(parts) if titles else styled((title, KEY))

    def _choose(self, column: int) -> None:
        if (place := word_at(column, (title + self._gap for title in self._titles))) is not None:
            self._chosen(self._titles[place])


def word_at(x: int, words: Iterable[str]) -> int | None:
    """Which of some words that follow each other along a line is at a column."""
    return next((place for place, end in enumerate(accumulate(map(len, words))) if x < end), None)
