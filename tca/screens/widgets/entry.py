"""A line of text being typed.

Textual's Input takes its keys through the focus, which moves a moment after a dialog opens. Keys typed
quickly, or arriving in one packet over SSH, would then run as commands. The lab hands keys to this directly.
"""

from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from tca.screens.theme import DIM, PLAIN
from tca.screens.widgets.text import strip_of, styled

CURSOR = Style(reverse=True)
RESERVED_COLUMNS = 3
"""The columns of a box that cannot hold text before the cursor: a margin at each end, and the cursor's own."""


def _result_of_each_key(text: str, cursor: int) -> dict[str, tuple[str, int]]:
    """Return the text and the cursor that each editing key would leave. The keys are those of a shell."""
    before = text[:cursor]
    after = text[cursor:]
    word_start = before.rstrip().rfind(" ") + 1
    return {
        "space": (f"{before} {after}", cursor + 1),
        "left": (text, cursor - 1),
        "right": (text, cursor + 1),
        "home": (text, 0),
        "ctrl+a": (text, 0),
        "end": (text, len(text)),
        "ctrl+e": (text, len(text)),
        "backspace": (before[:-1] + after, cursor - 1),
        "delete": (before + after[1:], cursor),
        "ctrl+u": (after, 0),
        "ctrl+k": (before, cursor),
        "ctrl+w": (text[:word_start] + after, word_start),
    }


EDITING_KEYS = set(_result_of_each_key("", 0))
"""The names of the keys that edit text or move its cursor."""


def apply_editing_key(text: str, cursor: int, key: str) -> tuple[str, int]:
    """Return the text and the cursor after one of `EDITING_KEYS`. The cursor may be one place beyond either end."""
    return _result_of_each_key(text, cursor)[key]


class TextBox(Widget):
    """One line of text that can be edited. It scrolls sideways to keep its cursor in sight."""

    DEFAULT_CSS = "TextBox { height: 1; background: $surface; }"
    ALLOW_SELECT = False

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.placeholder = placeholder
        """The text that is shown, dimmed, while the box is empty."""
        self.text = ""
        self.cursor = 0
        self.active = True
        """True if the cursor is shown."""
        self.is_selected = False
        """True if the text before the cursor is highlighted. What typing does to it is up to the box's owner."""

    def set(self, text: str, cursor: int | None = None) -> None:
        """Replace the text. The cursor goes to the end, unless a place is given."""
        self.text = text
        self.cursor = len(text) if cursor is None else max(0, min(cursor, len(text)))
        self.refresh()

    def insert(self, text: str) -> None:
        self.set(self.text[: self.cursor] + text + self.text[self.cursor :], self.cursor + len(text))

    def is_typing_key(self, key: str) -> bool:
        """Return whether the box has a use for this key: it is a character, or it edits the text."""
        return len(key) == 1 or key in EDITING_KEYS

    def take_key(self, key: str) -> bool:
        """Type a character or apply an editing key, and return whether the text has changed."""
        old_text = self.text
        if len(key) == 1:
            self.insert(key)
        else:
            self.set(*apply_editing_key(self.text, self.cursor, key))
        return self.text != old_text

    @property
    def first_shown(self) -> int:
        """The index of the first character that is in sight."""
        return max(0, self.cursor + RESERVED_COLUMNS - self.size.width)

    def render_line(self, y: int) -> Strip:
        if self.text:
            visible_text = self.text[self.first_shown : self.first_shown + self.size.width]
            line = styled((f" {visible_text} ", PLAIN))
        else:
            line = styled((f" {self.placeholder} ", DIM))
        if self.active:
            first_column = 1  # After the margin.
            cursor_column = first_column + self.cursor - self.first_shown
            highlight_start = first_column if self.is_selected and self.text else cursor_column
            line.stylize(CURSOR, highlight_start, cursor_column + 1)
        return strip_of(self, line)
