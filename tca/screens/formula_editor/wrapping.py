"""Breaks the lines of a formula into rows that fit the width of the editor."""

from typing import NamedTuple

CONTINUATION_INDENT = 2
"""The indent of every row of a line but its first."""
MIN_ROW_CHARACTERS = 4
"""A row takes this many characters however narrow the editor is, so that wrapping always makes progress."""
BEST_BREAKS = (" + ", " - ", " if ", " else ")
"""A line is broken before one of these where it can be, so that the next row begins with a whole term."""


class WrappedRow(NamedTuple):
    """One row on the screen, which shows `text[start:end]`."""

    start: int
    end: int
    indent: int
    is_cut: bool = False
    """Whether the rest of the line, which is a comment, is left out."""


def wrap_formula(text: str, width: int, cursor: int) -> list[WrappedRow]:
    """Lay out a formula in rows. A comment that follows a statement is wrapped only while the cursor is on its line."""
    rows = []
    line_start = 0
    for line in text.split("\n"):
        line_end = line_start + len(line)
        has_trailing_comment = "#" in line and not line.startswith("#")
        if has_trailing_comment and not line_start <= cursor <= line_end:
            statement = line.partition("#")[0].rstrip()
            must_show_until = line_start + len(statement)
        else:
            must_show_until = line_end
        rows += _wrap_line(text, line_start, line_end, must_show_until, width)
        line_start = line_end + 1
    return rows


def _wrap_line(text: str, start: int, end: int, must_show_until: int, width: int) -> list[WrappedRow]:
    """Wrap `text[start:end]`. What follows `must_show_until` is shown only as far as it fits on the last row."""
    rows = []
    indent = 0
    while must_show_until - start > _room(width, indent):
        row_end = _break_point(text, start, _room(width, indent))
        rows.append(WrappedRow(start, row_end, indent))
        start = row_end
        indent = CONTINUATION_INDENT
    row_end = min(end, start + _room(width, indent))
    rows.append(WrappedRow(start, row_end, indent, is_cut=row_end < end))
    return rows


def _room(width: int, indent: int) -> int:
    """Count the characters that fit in a row. The last column is left for the cursor or an ellipsis."""
    return max(MIN_ROW_CHARACTERS, width - indent - 1)


def _break_point(text: str, start: int, room: int) -> int:
    """Choose where the next row begins: before a term if possible, or else after a space, or else anywhere."""
    limit = start + room
    earliest = start + room // 3  # A break before this would leave the row mostly empty.
    # Only the space that begins a break has to fit on this row.
    space = max(text.rfind(best_break, earliest, limit + len(best_break) - 1) for best_break in BEST_BREAKS)
    if space < 0:
        space = text.rfind(" ", start + 1, limit)
    return space + 1 if space >= 0 else limit
