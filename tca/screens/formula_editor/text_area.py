"""The widget in which a formula is typed.

A line of the text is wrapped into one or more rows. In the code that draws and scrolls, a line is one of the screen:
either a row, or the caret's own line under the row that has a mistake.
"""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tca.screens.formula_editor.highlighting import highlighted
from tca.screens.formula_editor.wrapping import WrappedRow, wrap_formula
from tca.screens.theme import DIM, KEY, WRONG
from tca.screens.widgets.entry import CURSOR, EDITING_KEYS, apply_editing_key
from tca.screens.widgets.text import strip_of, styled

KEYS_THAT_CROSS_LINES = ("left", "right", "backspace", "delete")
"""The keys that act on the whole text. The other editing keys, such as home, act on the cursor's line alone."""
WIDTH_BEFORE_LAYOUT = 40
"""The width to wrap to until Textual has given the widget a size."""

# Scrolling keeps this many rows in sight on each side of the cursor.
ROWS_ABOVE_CURSOR = 1
ROWS_BELOW_CURSOR = 2

MIN_HEIGHT_FOR_MORE_NOTE = 4
"""In a lower widget, the note of how many rows are hidden would take too much of the room."""


class TextArea(Widget):
    """Several lines of a formula, highlighted and wrapped, with a cursor, and with a caret under any mistake.

    `cursor` and `mistake` are indices into `text`. The panel hands keys to `take`, so the widget needs no focus.
    """

    DEFAULT_CSS = "TextArea { height: 1fr; }"
    ALLOW_SELECT = False

    def __init__(self, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.text = ""
        self.cursor = 0
        self.mistake: int | None = None
        self._after_click = on_click
        self._first_visible_line = 0
        self._cached_lines: list[Text] | None = None

    def set(self, text: str, cursor: int) -> None:
        self.text = text
        self.cursor = max(0, min(cursor, len(text)))
        self.redraw()

    def redraw(self) -> None:
        self._cached_lines = None
        self.refresh()

    # Editing

    def insert(self, text: str) -> None:
        self.set(self.text[: self.cursor] + text + self.text[self.cursor :], self.cursor + len(text))

    def types(self, key: str) -> bool:
        """Say whether a key is a character, or one that edits text."""
        return len(key) == 1 or key in EDITING_KEYS

    def take(self, key: str) -> None:
        """Obey a key for which `types` is true."""
        if len(key) == 1:
            self.insert(key)
        elif key in KEYS_THAT_CROSS_LINES:
            self.set(*apply_editing_key(self.text, self.cursor, key))
        else:
            start = self.text.rfind("\n", 0, self.cursor) + 1
            end = self.end_of_line_at(self.cursor)
            line, cursor_in_line = apply_editing_key(self.text[start:end], self.cursor - start, key)
            self.set(self.text[:start] + line + self.text[end:], start + cursor_in_line)

    def end_of_line_at(self, index: int) -> int:
        """Find the end of the line that has the character at an index."""
        newline = self.text.find("\n", index)
        return newline if newline >= 0 else len(self.text)

    # Moving between rows

    def _wrapped_rows(self) -> list[WrappedRow]:
        return wrap_formula(self.text, self.size.width or WIDTH_BEFORE_LAYOUT, self.cursor)

    def move(self, down: int) -> None:
        rows = self._wrapped_rows()
        row_number, column = _position_of(self.cursor, rows)
        self._put_cursor_at(rows, row_number + down, column)

    def on_click(self, event: events.Click) -> None:
        rows = self._wrapped_rows()
        row_number = self._first_visible_line + event.y
        if self.mistake is not None:
            mistake_row, _ = _position_of(self.mistake, rows)
            if row_number > mistake_row:
                row_number -= 1  # The caret has a line on the screen, but is not one of the rows.
        self._put_cursor_at(rows, row_number, event.x)
        self._after_click()

    def _put_cursor_at(self, rows: list[WrappedRow], row_number: int, column: int) -> None:
        """Put the cursor at the place in the text that is nearest to a row and a column."""
        row = rows[max(0, min(row_number, len(rows) - 1))]
        line_goes_on = row.end < len(self.text) and self.text[row.end] != "\n"
        last_index = row.end - 1 if line_goes_on else row.end  # Otherwise it would be at the start of the next row.
        index = row.start + max(0, column - row.indent)
        self.set(self.text, min(index, last_index))

    # Drawing

    def on_resize(self) -> None:
        self._cached_lines = None

    def render_line(self, y: int) -> Strip:
        if not self._cached_lines:
            self._cached_lines = self._scroll_and_crop(*self._draw_lines())
        lines = self._cached_lines
        return strip_of(self, lines[y] if y < len(lines) else Text())

    def _draw_lines(self) -> tuple[list[Text], int]:
        """Draw every row, the cursor and the caret. Return the lines, and the number of the cursor's line."""
        rows = self._wrapped_rows()
        coloured = highlighted(self.text)
        lines = []
        for row in rows:
            last_column = styled(("…" if row.is_cut else " ", DIM))
            lines.append(Text(" " * row.indent, end="") + coloured[row.start : row.end] + last_column)
        cursor_line, cursor_column = _position_of(self.cursor, rows)
        lines[cursor_line].stylize(CURSOR, cursor_column, cursor_column + 1)
        if self.mistake is not None:
            mistake_line, mistake_column = _position_of(self.mistake, rows)
            lines.insert(mistake_line + 1, styled((" " * mistake_column + "^", WRONG)))
            if mistake_line < cursor_line:
                cursor_line += 1
        return lines, cursor_line

    def _scroll_and_crop(self, lines: list[Text], cursor_line: int) -> list[Text]:
        """Scroll as little as keeps the cursor in sight, and return the lines from the first visible one on."""
        height = self.size.height
        first = max(self._first_visible_line, cursor_line + ROWS_BELOW_CURSOR + 1 - height)
        first = min(first, cursor_line - ROWS_ABOVE_CURSOR, len(lines) - height)
        self._first_visible_line = max(0, first)
        visible = lines[self._first_visible_line :]
        if len(visible) > height >= MIN_HEIGHT_FOR_MORE_NOTE:
            hidden_count = len(visible) - (height - 1)
            visible[height - 1] = styled((f"↓ {hidden_count} more", KEY))
        return visible


def _position_of(index: int, rows: list[WrappedRow]) -> tuple[int, int]:
    """Find the row and the column at which an index of the text is shown."""
    row_number = max(number for number, row in enumerate(rows) if row.start <= index)
    row = rows[row_number]
    return row_number, row.indent + index - row.start
