"""The frame of every dialog: a column beside the board, so that the pattern stays in sight."""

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
    DEFAULT_CSS = """
    Panel { max-width: 100%; height: 1fr; margin-left: 1; padding: 0 1; background: $panel; }
    Panel > Bar { margin-bottom: 1; }
    Panel > #hint { height: 3; margin-top: 1; color: $text-muted; }
    Panel > #hint.wrong { height: auto; min-height: 3; }
    """

    HAS_HINT = True
    WIDTH = 38
    shows_all = False
    """Whether it is about every pane, so that all stay in sight even when there is little room."""

    shows_scores = hides_status = False
    shows_faults = False
    """Whether it tells the user itself when the focused pane has stopped."""
    is_transient = False
    """Whether it closes when another dialog opens."""
    is_bar = False
    """Whether it lies along an edge of the screen, and leaves the dialogs as they are."""
    tabs: Mapping[str, Dialog] = {}
    """By their titles, if it is one of them."""
    may_use_dots = False
    """Whether a pattern that is too large for half blocks is shown in braille."""

    def __init__(self, lab: Context, title: str) -> None:
        super().__init__()
        self.lab = lab
        self.title = title
        self.styles.width = self.WIDTH
        self._hint = Static(id="hint")

    def compose(self) -> ComposeResult:
        yield Heading(self.title, list(self.tabs), lambda title: self.lab.open(self.tabs[title]))
        yield from self.body()
        if self.HAS_HINT:
            yield self._hint

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def change_tab(self, by: int) -> None:
        titles = list(self.tabs)
        self.lab.open(self.tabs[titles[(titles.index(self.title) + by) % len(titles)]])

    def hint(self, text: str | Text, wrong: bool = False, grows: bool = False) -> None:
        self._hint.update(
            styled((text, WRONG if wrong else DIM)) if isinstance(text, str) else text, layout=wrong or grows
        )
        self._hint.set_class(wrong or grows, "wrong")  # It grows then, as the cause of an error comes last.

    @property
    def cursor(self) -> tuple[int, int] | EditView | None:
        """What to show on the focused pane."""
        return None

    @property
    def status(self) -> str:
        """For the status bar, in place of what it says of the pane."""
        return ""

    @property
    def keymap(self) -> Keymap[Any]:
        raise NotImplementedError

    def types(self, key: str) -> bool:
        """Whether the key is text here, or edits text. Then it never passes to the lab."""
        return False

    def take_typing(self, key: str) -> None:
        """A key that it `types`, and that has no action of its own."""

    def holds_back(self, event: events.Key) -> bool:
        """Whether it is waiting for some work to end, and will press the key again then."""
        return False

    def finish_edit(self) -> None:
        """One of the lab's actions is about to pass through."""

    def take_paste(self, text: str) -> bool:
        """Whether the text was for this dialog."""
        return False

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """The same, for the mouse at a half block of the focused pane."""
        return False

    def take_refusal(self, error: TcaError, ask: Callable[[], None] | None) -> bool:
        """Whether it will tell the user itself. `ask` opens the question of whether to cut the pattern."""
        return False

    def follow(self) -> None:
        """The experiment has changed."""

    def dismiss(self) -> None:
        """It is being closed."""
