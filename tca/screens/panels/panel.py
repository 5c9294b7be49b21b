"""The base class of every dialog. A dialog is a column beside the board, so that the pattern stays in sight.

The lab is the main screen, and the board is the part of it that shows the panes, each of which runs one world. Keys
act on the focused pane. A half block is the upper or lower half of a character, and is the unit of places in a pane.

A dialog is strictly the function or class that makes a panel, and the panel is the widget. Textual's `display` is
false for a panel that has been closed but not yet removed, and for one that a later dialog hides.
"""

from collections.abc import Callable, Mapping
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Static

from tca.errors import TcaError
from tca.render.views.edit_view import EditView
from tca.screens.context import Context, Dialog
from tca.screens.keymap import Keymap
from tca.screens.theme import DIM, WRONG
from tca.screens.widgets.text import Heading, styled


class Panel(Widget):
    """The widget of an open dialog: a heading, a body, and a few lines of help at the bottom, called the hint.

    A subclass must define `body` and `keymap`. The lab calls the methods that follow those to tell the panel what is
    happening, and by default they do nothing. Panels never have Textual's focus: the lab gives them their keys.
    """

    DEFAULT_CSS = """
    Panel { max-width: 100%; height: 1fr; margin-left: 1; padding: 0 1; background: $panel; }
    Panel > Bar { margin-bottom: 1; }
    Panel > #hint { height: 3; margin-top: 1; color: $text-muted; }
    Panel > #hint.wrong { height: auto; min-height: 3; }
    """

    HAS_HINT = True
    WIDTH = 38
    """The width of the panel in columns, including one of padding at each side."""
    shows_all = False
    """True if the panel is about every pane, so that all stay in sight even when there is little room."""
    shows_scores = False
    """True if the panel shows the panes' scores for breeding, which the lab must then keep measuring."""
    shows_faults = False
    """True if the panel itself reports a fault: the reason that the focused pane cannot run, or has stopped."""
    hides_status = False
    """True if the status bar is to be blank while the panel is open."""
    is_transient = False
    """True if the panel closes when another dialog opens."""
    is_bar = False
    """True if the panel lies along an edge of the screen, and leaves any dialog beside the board in sight."""
    may_use_dots = False
    """True if a pattern that is too large for half blocks is to be shown in braille while the panel is open."""
    tabs: Mapping[str, Dialog] = {}
    """The dialogs that are tabs of one, by their titles, if this is one of them. `DialogStack` sets it."""

    def __init__(self, lab: Context, title: str) -> None:
        super().__init__()
        self.lab = lab
        self.title = title
        self.styles.width = self.WIDTH
        self._hint = Static(id="hint")

    def compose(self) -> ComposeResult:
        yield Heading(self.title, list(self.tabs), self._open_tab)
        yield from self.body()
        if self.HAS_HINT:
            yield self._hint

    def _open_tab(self, title: str) -> None:
        self.lab.open(self.tabs[title])

    def change_tab(self, by: int) -> None:
        """Open the tab that is this many places to the right, wrapping round at the ends."""
        titles = list(self.tabs)
        index = (titles.index(self.title) + by) % len(titles)
        self._open_tab(titles[index])

    def show_hint(self, text: str | Text, wrong: bool = False, grows: bool = False) -> None:
        """Show help at the bottom of the panel, or with `wrong`, an error.

        The hint has three lines, unless it `grows` to fit the text. An error always grows, since cutting it short
        would lose its cause, which comes last.
        """
        if isinstance(text, str):
            text = styled((text, WRONG if wrong else DIM))
        grows = grows or wrong
        self._hint.update(text, layout=grows)
        self._hint.set_class(grows, "wrong")  # The CSS for this class only lifts the limit on the height.

    def body(self) -> ComposeResult:
        """Yield the widgets that go between the heading and the hint."""
        raise NotImplementedError

    @property
    def keymap(self) -> Keymap[Any]:
        """The table of what the keys do just now. Its actions are given the panel as their target."""
        raise NotImplementedError

    @property
    def cursor(self) -> tuple[int, int] | EditView | None:
        """The cursor to draw on the focused pane, if any: a half block to mark, or the editor's whole view."""
        return None

    @property
    def status(self) -> str:
        """Any text for the status bar to show in place of what it says of the pane."""
        return ""

    def is_typing_key(self, key: str) -> bool:
        """Return whether the key is text here, or edits text. Such a key never passes to the lab."""
        return False

    def take_typing(self, key: str) -> None:
        """Handle a key that counts as typing here, and that has no action in the panel's keymap."""

    def holds_back(self, event: events.Key) -> bool:
        """Return True to put off a key until some work has ended. The panel must then press the key again."""
        return False

    def finish_edit(self) -> None:
        """Complete any unfinished edit, because one of the lab's own actions is about to run."""

    def take_paste(self, text: str) -> bool:
        """Handle pasted text and return True, or return False to leave it to the lab."""
        return False

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """Handle the mouse at a half block of the focused pane and return True, or return False to leave it."""
        return False

    def take_refusal(self, error: TcaError, ask: Callable[[], None] | None) -> bool:
        """Tell the user that a world has refused a change and return True, or return False to leave that to the lab.

        If the pattern could be cut to fit, calling `ask` opens the question of whether to do so.
        """
        return False

    def update_contents(self) -> None:
        """Update what the panel shows. The lab calls this when it opens, and after anything that may have changed."""

    def dismiss(self) -> None:
        """Stop any work and take back any preview, because the panel is being closed."""
