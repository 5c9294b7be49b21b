"""Several lines of a formula, highlighted and wrapped, with a cursor, and a caret under a mistake."""

from collections.abc import Callable
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tca.errors import printable
from tca.screens.theme import ACCENT, DIM, KEY, PLAIN, WRONG
from tca.screens.widgets.entry import CURSOR, EDITING_KEYS, edited
from tca.screens.widgets.text import strip_of, styled
from tca.sim.continuous.formulas.tokens import KEYWORDS, tokens_of

INDENT = 2
STYLES = {
    "number": Style(color="#7ee0a3"),
    "function": Style(color="#8cb8ff"),
    "keyword": Style(color="#c9a6ff"),
    "variable": Style(color=ACCENT),
    "comment": DIM + Style(italic=True),
    "sign": DIM,
    "other": WRONG,
}


def highlighted(text: str) -> Text:
    """It has one character for each of the text's, even if that has mistakes."""
    shown = Text("".join(each if each == "\n" or printable(each) == each else " " for each in text), PLAIN, end="")
    tokens = tokens_of(text)
    pairs = list(zip(tokens, [*tokens[1:], None], strict=False))
    variables = {a.text for a, b in pairs if b and b.text.startswith("'")} | {
        b.text for a, b in pairs if b and a.text == "next"
    }
    for token, following in pairs:
        kind = token.kind
        if (
            token.text in KEYWORDS
            or kind == "dimensions"
            or (kind == "name" and following and following.kind == "name")
        ):
            kind = "keyword" if token.text in (*KEYWORDS, "next", "start", "limit") or kind == "dimensions" else kind
        if kind == "name" and following and following.text == "(":
            kind = "function"
        elif token.text in variables or token.text.startswith("'"):
            kind = "variable"
        shown.stylize(STYLES.get(kind, PLAIN), token.start, token.end)
    return shown


class Row(NamedTuple):
    start: int
    end: int
    indent: int
    is_cut: bool = False
    """Whether the rest of a comment is left out."""


def rows_of(text: str, width: int, cursor: int = -1) -> list[Row]:
    """A line breaks before a sign where it can. A comment after a statement is shown whole only under the cursor."""
    rows, start = [], 0
    for line in text.split("\n"):
        last, indent = start + len(line), 0
        is_open = start <= cursor <= last or line.startswith("#") or "#" not in line
        needed = last if is_open else start + len(line.partition("#")[0].rstrip())
        while needed - start > (room := max(4, width - indent - 1)):
            breaks = [
                text.rfind(gap, start + room // 3, start + room + len(gap) - 1) + 1
                for gap in (" + ", " - ", " if ", " else ")
            ]
            end = max(breaks) or text.rfind(" ", start + 1, start + room) + 1 or start + room
            rows.append(Row(start, end, indent))
            start, indent = end, INDENT
        rows.append(Row(start, min(last, start + room), indent, last > start + room))
        start = last + 1
    return rows


class TextArea(Widget):
    DEFAULT_CSS = "TextArea { height: 1fr; }"
    ALLOW_SELECT = False

    def __init__(self, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.text = ""
        self.cursor = 0
        self.mistake: int | None = None
        self._clicked = on_click
        self._first = 0
        self._lines: list[Text] | None = None

    def set(self, text: str, cursor: int) -> None:
        self.text = text
        self.cursor = max(0, min(cursor, len(text)))
        self._lines = None
        self.refresh()

    def insert(self, text: str) -> None:
        self.set(self.text[: self.cursor] + text + self.text[self.cursor :], self.cursor + len(text))

    def types(self, key: str) -> bool:
        return len(key) == 1 or key in EDITING_KEYS

    def take(self, key: str) -> None:
        if len(key) == 1:
            return self.insert(key)
        if key in ("left", "right", "backspace", "delete"):  # These go past the end of a line.
            return self.set(*edited(self.text, self.cursor, key))
        start = self.text.rfind("\n", 0, self.cursor) + 1
        end = (self.text + "\n").index("\n", self.cursor)
        line, at = edited(self.text[start:end], self.cursor - start, key)
        return self.set(self.text[:start] + line + self.text[end:], start + at)

    @property
    def _rows(self) -> list[Row]:
        return rows_of(self.text, self.size.width or 40, self.cursor)

    def _row_of(self, rows: list[Row], place: int) -> int:
        return max(number for number, row in enumerate(rows) if row.start <= place)

    def _go(self, rows: list[Row], number: int, column: int) -> None:
        row = rows[max(0, min(number, len(rows) - 1))]
        is_broken = row.end < len(self.text) and self.text[row.end] != "\n"
        self.set(self.text, min(row.start + max(0, column - row.indent), row.end - is_broken))

    def move(self, down: int) -> None:
        rows = self._rows
        number = self._row_of(rows, self.cursor)
        self._go(rows, number + down, self.cursor - rows[number].start + rows[number].indent)

    def on_click(self, event: events.Click) -> None:
        rows, number = self._rows, self._first + event.y
        is_below_caret = self.mistake is not None and number > self._row_of(rows, self.mistake)
        self._go(rows, number - is_below_caret, event.x)
        self._clicked()

    def on_resize(self) -> None:
        self._lines = None

    def _drawn(self) -> list[Text]:
        rows, shown, lines = self._rows, highlighted(self.text), []
        at = self._row_of(rows, self.cursor)
        for number, row in enumerate(rows):
            line = (
                Text(" " * row.indent, end="") + shown[row.start : row.end] + styled(("…" if row.is_cut else " ", DIM))
            )
            if number == at:
                line.stylize(CURSOR, column := row.indent + self.cursor - row.start, column + 1)
            lines.append(line)
        if self.mistake is not None:
            number = self._row_of(rows, self.mistake)
            lines.insert(
                number + 1, styled((" " * (rows[number].indent + self.mistake - rows[number].start) + "^", WRONG))
            )
            at += number < at
        height = self.size.height
        self._first = max(0, min(max(self._first, at + 3 - height), at - 1, len(lines) - height))
        if (hidden := len(lines) - self._first - height) > 0 and height > 3:
            lines[self._first + height - 1] = styled((f"↓ {hidden + 1} more", KEY))
        return lines[self._first :]

    def render_line(self, y: int) -> Strip:
        self._lines = self._lines or self._drawn()
        return strip_of(self, self._lines[y] if y < len(self._lines) else Text())
