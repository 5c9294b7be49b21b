"""Reads Life 1.02 to 1.06, and Xlife. The cells are blocks of pictures, or a list of coordinates:

    #Life 1.05              #Life 1.06
    #D A glider             0 -1
    #R 23/3                 1 0
    #P -1 -1                -1 1
    .*                      0 1
    ..*                     1 1
    ***

#P begins a block and gives its top left corner, #R names the rule, and #D or #C is a comment. A file may have either
kind of cells, or both, whatever its heading says.
"""

import re
from array import array
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt
from tca.formats.document import Document
from tca.formats.patterns.common import NumberedLine, iterate_lines, make_document, no_cells_error
from tca.formats.patterns.plaintext import live_cells_in_picture
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.resolver import Resolver

COORDINATES = re.compile(r"(?P<x>[-+]?\d{1,17})[ \t]+(?P<y>[-+]?\d{1,17})", re.ASCII)


class PictureBlock(NamedTuple):
    """The rows of a picture that follow one #P line."""

    corner: tuple[int, int]
    rows: list[NumberedLine]


def read(text: str, resolver: Resolver) -> Document:
    rule_text = ""
    rule_location = ""
    comments = []
    listed_coordinates = array("q")  # x, y, x, y and so on, in far less memory than a list would take.
    blocks = [PictureBlock((0, 0), [])]
    for line_number, line in enumerate(map(str.strip, iterate_lines(text)), 1):
        if not line:
            continue
        key = line[:2].upper()
        if key == "#P":
            blocks.append(PictureBlock(_parse_coordinates(line[2:] or "0 0", line_number), []))
        elif key == "#R":
            value = line[2:].strip()
            if value and not COORDINATES.fullmatch(value):  # Some files use #R for an offset, not a rule.
                rule_text = value
                rule_location = f"line {line_number}"
        elif key in ("#D", "#C"):
            comments.append(line[2:].removeprefix(" "))
        elif line[0] in "+-0123456789":
            listed_coordinates.extend(_parse_coordinates(line, line_number))
        elif not line.startswith("#"):
            blocks[-1].rows.append((line_number, line))
    if not listed_coordinates and not any(block.rows for block in blocks):
        raise no_cells_error(text)

    live_cells = np.frombuffer(listed_coordinates, np.int64).reshape(-1, 2)
    pictured_cells = [cells + block.corner for block in blocks for cells in live_cells_in_picture(block.rows)]
    if pictured_cells:
        live_cells = np.concatenate([live_cells, *pictured_cells])
    rule = resolver.pattern_rule(rule_text, rule_location)
    pattern = SavedPattern(Pattern.from_places(live_cells), comments=tuple(comments))
    return make_document("Life 1.06" if listed_coordinates else "Life 1.05", pattern, rule)


def _parse_coordinates(text: str, line_number: int) -> tuple[int, int]:
    coordinates = COORDINATES.fullmatch(text.strip())
    if not coordinates:
        raise TcaError(f"line {line_number}: {excerpt(text)} is not an x and a y")
    return int(coordinates["x"]), int(coordinates["y"])
