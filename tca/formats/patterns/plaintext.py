"""Reads and writes plaintext (.cells), which is a picture of dots and Os:

    !Name: Glider
    ! A comment
    .O.
    ..O
    OOO

Any letter or * is read as a live cell. The format has no place for a rule, a position or a generation, so tca puts
them in comments such as `!Rule: B36/S23`, which other programs ignore. David Bell's dblife is read here too. It is the
same, but with counts, as in `2.O` and `3O`, and with commands such as `7k18h@!`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt
from tca.formats.document import MAX_TEXT_BYTES, Document
from tca.formats.patterns.common import (
    NumberedLine,
    embedded_rule_lines,
    make_document,
    no_cells_error,
    parse_whole_number,
)
from tca.formats.patterns.runs import PIECE_CHARACTERS, RunText
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.discrete.pattern.tree_stream import TreeBuilder
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations import LIFE
from tca.sim.resolver import Resolver

FIELD_LINE = re.compile(r"!\s*(?P<key>name|author|rule|position|generation):\s*(?P<value>.*)", re.IGNORECASE)
DBLIFE_COMMAND = re.compile(r"(\d*[a-z])*@!?")
DBLIFE_COUNT_OR_COMMAND = re.compile(r"\d[.O]|@")
CELLS_TO_CHARACTERS = b".O".ljust(256)
"""A table for `bytes.translate`, from the states 0 and 1 to their characters."""


class CommentField(NamedTuple):
    """The value in a comment such as `!Rule: B36/S23`, and the name of its line."""

    value: str = ""
    location: str = ""


def read(text: str, resolver: Resolver) -> Document:
    fields, comments, rows = _sort_lines(text)
    if not rows:
        raise no_cells_error(text)
    rule_field = fields.get("rule", CommentField())
    rule = resolver.pattern_rule(rule_field.value, rule_field.location)
    if rule.ndim != 2:
        raise TcaError(f"{rule_field.location}: plaintext holds two dimensions, and this rule has {rule.ndim}")
    is_dblife = any(DBLIFE_COUNT_OR_COMMAND.search(row) for _, row in rows)
    cells = _read_dblife(rows, rule) if is_dblife else _read_picture(_normalise_spaces(rows))
    if "position" in fields:
        cells = cells.moved(_parse_position(fields["position"]))
    generation = 0
    if "generation" in fields:
        with errors_located_at(fields["generation"].location):
            generation = parse_whole_number(fields["generation"].value, "the generation")
    name = fields.get("name", CommentField()).value
    author = fields.get("author", CommentField()).value
    pattern = SavedPattern(Pattern.of_tree(cells), generation, name, author, tuple(comments))
    return make_document("dblife" if is_dblife else "plaintext", pattern, rule)


def _sort_lines(text: str) -> tuple[dict[str, CommentField], list[str], list[NumberedLine]]:
    """Sort a file's lines into its fields, its other comments, and its rows of cells."""
    fields: dict[str, CommentField] = {}
    comments = []
    rows: list[NumberedLine] = []
    for line_number, indented_line in enumerate(map(str.rstrip, text.split("\n")), 1):
        line = indented_line.lstrip()
        field = FIELD_LINE.match(line)
        if field and field["key"].lower() not in fields:
            fields[field["key"].lower()] = CommentField(field["value"], f"line {line_number}")
        elif line.startswith("!"):
            comments.append(line[1:].removeprefix(" "))
        elif line or rows:  # Once the picture has begun, a blank line is a row of dead cells.
            rows.append((line_number, indented_line))
    return fields, comments, rows


def _parse_position(field: CommentField) -> tuple[int, int]:
    x, *rest = re.split(r"[\s,]+", field.value, maxsplit=1)
    y = rest[0] if rest else ""
    with errors_located_at(field.location):
        return parse_whole_number(x, "the position"), parse_whole_number(y, "the position")


def live_cells_in_picture(rows: Sequence[NumberedLine]) -> Iterator[Array]:
    """Yield the x and y of the live cells in the rows of a picture, a batch at a time."""
    for line_number, row in rows:
        if stray := re.search(r"[^.A-Za-z*]", row):
            raise TcaError(
                f"line {line_number}: {excerpt(stray[0])} is not a cell; dead is . and alive is a letter or *"
            )
    chars = np.frombuffer("".join(row for _, row in rows).encode(), np.uint8)
    row_starts = np.cumsum([0, *(len(row) for _, row in rows)])
    for start in range(0, len(chars), PIECE_CHARACTERS):
        live_offsets = start + np.flatnonzero(chars[start : start + PIECE_CHARACTERS] != ord("."))
        y = np.searchsorted(row_starts, live_offsets, "right") - 1
        x = live_offsets - row_starts[y]
        yield np.stack([x, y], axis=1)


def _read_picture(rows: Sequence[NumberedLine]) -> Tree:
    builder = TreeBuilder(2, 2)  # Two dimensions, and two states.
    for live_cells in live_cells_in_picture(rows):
        builder.add(live_cells, np.ones(1, np.uint8))
    return builder.finish((0, 0))


def _read_dblife(rows: Sequence[NumberedLine], rule: CellRule) -> Tree:
    """Translate dblife into RLE, with each row on the line that it came from, and read that."""
    last_line_number, _ = rows[-1]
    rle_lines = [""] * last_line_number
    for line_number, row in rows:
        if DBLIFE_COMMAND.fullmatch(row.strip()):
            runs = ""  # A command counts as an empty row.
        elif stray := re.search(r"[^.Oo*0-9\s]", row):
            raise TcaError(f"line {line_number}: {excerpt(stray[0])} is not a cell or a count")
        else:
            runs = re.sub("[O*]", "o", row.rstrip("0123456789"))
        rle_lines[line_number - 1] = f"{runs}$"
    return RunText("\n".join(rle_lines)).build_tree(rule)


def _normalise_spaces(rows: Sequence[NumberedLine]) -> list[NumberedLine]:
    """Remove the indent that all the rows share. In a picture that has no dots, turn the other spaces into dots."""
    indent = min(len(row) - len(row.lstrip()) for _, row in rows if row)
    has_dots = any("." in row for _, row in rows)
    normalised = []
    for line_number, indented_row in rows:
        row = indented_row[indent:]
        if not has_dots:
            row = row.replace(" ", ".")
        if row[:1].isspace():
            raise TcaError(f"line {line_number}: it is indented unlike the others; write each dead cell as a dot")
        normalised.append((line_number, row))
    return normalised


def write(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
    """Yield the lines of a plaintext file."""
    tree = pattern.cells.tree
    bounds = pattern.cells.bounds
    if tree.ndim != 2 or tree.highest_state() > 1:
        lost = f"{tree.ndim} dimensions" if tree.ndim != 2 else "more than two states"
        raise TcaError(f"plaintext cannot hold this pattern's {lost}; use .rle or .mc")
    newline_count = bounds.size[1]
    if bounds.volume + newline_count > MAX_TEXT_BYTES:
        raise TcaError(f"as plaintext this would pass the limit of {MAX_TEXT_BYTES >> 20} MB; use .rle or .mc")
    yield f"!Name: {pattern.name}"
    if pattern.author:
        yield f"!Author: {pattern.author}"
    if rule.name != LIFE:
        yield f"!Rule: {rule.name}"
    if any(bounds.origin):
        yield f"!Position: {' '.join(map(str, bounds.origin))}"
    if pattern.generation:
        yield f"!Generation: {pattern.generation}"
    for comment in pattern.comments:
        yield f"! {comment}".rstrip()
    for row in tree.cells(bounds):
        yield row.tobytes().translate(CELLS_TO_CHARACTERS).decode()
    if not bounds.volume:
        yield "."  # A file with no rows at all could not be read back.
    yield from embedded_rule_lines(rule, "! ")
