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


def _edits(text: str, at: int) -> dict[str, tuple[str, int]]:
    """The text and the cursor that each key would leave."""
    word = text[:at].rstrip().rfind(" ") + 1
    return {
        "space": (f"{text[:at]} {text[at:]}", at + 1),
        "left": (text, at - 1),
        "right": (text, at + 1),
        "home": (text, 0),
        "ctrl+a": (text, 0),
        "end": (text, len(text)),
        "ctrl+e": (text, len(text)),
        "backspace": (text[: max(0, at - 1)] + text[at:], at - 1),
        "delete": (text[:at] + text[at + 1 :], at),
        "ctrl+u": (text[at:], 0),
        "ctrl+k": (text[:at], at),
        "ctrl+w": (text[:word] + text[at:], word),
    }


EDITING_KEYS = set(_edits("", 0))


def edited(text: str, cursor: int, key: str) -> tuple[str, int]:
    return _edits(text, cursor)[key]


class TextBox(Widget):
    DEFAULT_CSS = "TextBox { height: 1; background: $surface; }"
    ALLOW_SELECT = False

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.placeholder = placeholder
        self.text = ""
        self.cursor = 0
        self.active = True
        self.is_selected = False

    def set(self, text: str, cursor: int | None = None) -> None:
        self.text = text
        self.cursor = len(text) if cursor is None else max(0, min(cursor, len(text)))
        self.refresh()

    def insert(self, text: str) -> None:
        self.set(self.text[: self.cursor] + text + self.text[self.cursor :], self.cursor + len(text))

    def types(self, key: str) -> bool:
        return len(key) == 1 or key in EDITING_KEYS

    def take(self, key: str) -> bool:
        """Returns whether the text has changed."""
        before = self.text
        self.insert(key) if len(key) == 1 else self.set(*edited(self.text, self.cursor, key))
        return self.text != before

    @property
    def first_shown(self) -> int:
        return max(0, self.cursor + 3 - self.size.width)

    def render_line(self, y: int) -> Strip:
        shown = self.text[self.first_shown : self.first_shown + self.size.width]
        line = styled((f" {shown} ", PLAIN) if self.text else (f" {self.placeholder} ", DIM))
        if self.active:
            at = 1 + self.cursor - self.first_shown
            line.stylize(CURSOR, 1 if self.is_selected and self.text else at, at + 1)
        return strip_of(self, line)
