"""Plaintext (.cells): a picture of dots and Os. David Bell's dblife is the same, with counts."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.formats.document import LARGEST_TEXT, Document
from tca.formats.patterns.common import document, rule_lines, whole_number
from tca.formats.patterns.runs import PIECE, Runs
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.discrete.pattern.tree_stream import TreeBuilder
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations import LIFE
from tca.sim.resolver import Resolver

_FIELD = re.compile(r"(?i)!\s*(name|author|rule|position|generation):\s*(.*)")
_COMMAND = re.compile(r"(\d*[a-z])*@!?")


def picture_cells(rows: Sequence[tuple[int, str]]) -> Iterator[Array]:
    """The x and y of the live cells in some numbered lines, a piece at a time."""
    for number, row in rows:
        if stray := re.search(r"[^.A-Za-z*]", row):
            raise TcaError(f"line {number}: {excerpt(stray[0])} is not a cell; dead is . and alive is a letter or *")
    chars = np.frombuffer("".join(row for _, row in rows).encode(), np.uint8)
    starts = np.cumsum([0, *(len(row) for _, row in rows)])
    for first in range(0, len(chars), PIECE):
        live = first + np.flatnonzero(chars[first : first + PIECE] != ord("."))
        y = np.searchsorted(starts, live, "right") - 1
        yield np.stack([live - starts[y], y], axis=1)


def _picture(rows: Sequence[tuple[int, str]]) -> Tree:
    builder = TreeBuilder(2, 2)
    for places in picture_cells(rows):
        builder.add(places, np.ones(1, np.uint8))
    return builder.tree((0, 0))


def _counted_cells(rows: Sequence[tuple[int, str]], rule: CellRule) -> Tree:
    """As RLE, with each row on the line that it came from. A command such as 7k18h@! is an empty row."""
    lines = [""] * rows[-1][0]
    for number, row in rows:
        if not _COMMAND.fullmatch(row.strip()) and (stray := re.search(r"[^.Oo*0-9\s]", row)):
            raise TcaError(f"line {number}: {excerpt(stray[0])} is not a cell or a count")
        lines[number - 1] = "$" if "@" in row else re.sub("[O*]", "o", row.rstrip("0123456789")) + "$"
    return Runs("\n".join(lines)).tree(rule)


def _dotted(rows: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """Without the indent that all the rows share. In a picture that has no dots, spaces are the dead cells."""
    margin = min(len(row) - len(row.lstrip()) for _, row in rows if row)
    dead = " " if any("." in row for _, row in rows) else "."
    rows = [(number, row[margin:].replace(" ", dead)) for number, row in rows]
    for number, row in rows:
        if row[:1].isspace():
            raise TcaError(f"line {number}: it is indented unlike the others; write each dead cell as a dot")
    return rows


def read(text: str, resolver: Resolver) -> Document:
    fields: dict[str, tuple[str, str]] = {}
    comments = []
    rows = list[tuple[int, str]]()
    for number, indented in enumerate(map(str.rstrip, text.split("\n")), 1):
        line = indented.lstrip()
        if (field := _FIELD.match(line)) and field[1].lower() not in fields:
            fields[field[1].lower()] = field[2], f"line {number}"
        elif line.startswith("!"):
            comments.append(line[1:].removeprefix(" "))
        elif line or rows:
            rows.append((number, indented))
    if not rows:
        raise TcaError(f"line {len(text.rstrip().splitlines())}: the file ends before any cells")

    def numbers(name: str, count: int) -> list[int]:
        value, place = fields.get(name, (" ".join("0" * count), ""))
        with located(place):
            parts = re.split(r"[\s,]+", value, maxsplit=count - 1) if count > 1 else [value]
            return [whole_number(part, f"the {name}") for part in (*parts, "")[:count]]

    rule = resolver.pattern_rule(*fields.get("rule", ("", "")))
    if rule.ndim != 2:
        raise TcaError(f"{fields['rule'][1]}: plaintext holds two dimensions, and this rule has {rule.ndim}")
    name, author = (fields.get(key, ("",))[0] for key in ("name", "author"))
    is_dblife = any(re.search(r"\d[.O]|@", row) for _, row in rows)
    tree = (_counted_cells(rows, rule) if is_dblife else _picture(_dotted(rows))).moved(tuple(numbers("position", 2)))
    return document(
        "dblife" if is_dblife else "plaintext",
        SavedPattern(Pattern.of_tree(tree), numbers("generation", 1)[0], name, author, tuple(comments)),
        rule,
    )


def write(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
    tree, bounds = pattern.cells.tree, pattern.cells.bounds
    if tree.ndim != 2 or tree.highest_state() > 1:
        lost = f"{tree.ndim} dimensions" if tree.ndim != 2 else "more than two states"
        raise TcaError(f"plaintext cannot hold this pattern's {lost}; use .rle or .mc")
    if bounds.volume + bounds.size[1] > LARGEST_TEXT:
        raise TcaError(f"as plaintext this would pass the limit of {LARGEST_TEXT >> 20} MB; use .rle or .mc")
    # The format has no place for the last three, so they ride in comments, where other programs ignore them.
    fields = {"Name": pattern.name, "Author": pattern.author, "Rule": "" if rule.name == LIFE else rule.name}
    fields |= {
        "Position": " ".join(map(str, bounds.origin)) if any(bounds.origin) else "",
        "Generation": str(pattern.generation or ""),
    }
    yield from (f"!{key}: {value}" for key, value in fields.items() if value or key == "Name")
    yield from (f"! {comment}".rstrip() for comment in pattern.comments)
    yield from (row.tobytes().translate(b".O".ljust(256)).decode() for row in tree.cells(bounds))
    if not bounds.volume:
        yield "."
    yield from rule_lines(rule, "! ")
