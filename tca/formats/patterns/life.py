"""Life 1.02 to 1.06, and Xlife. Whatever its heading says, a file may have blocks of pictures, or a list of cells."""

import re
from array import array

import numpy as np

from tca.errors import TcaError, excerpt
from tca.formats.document import Document
from tca.formats.patterns.common import document, lines_of
from tca.formats.patterns.plaintext import picture_cells
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.resolver import Resolver

_PAIR = re.compile(r"([-+]?\d{1,17})[ \t]+([-+]?\d{1,17})", re.ASCII)


def read(text: str, resolver: Resolver) -> Document:
    rule_text = ""
    rule_place = ""
    comments = []
    listed = array("q")
    blocks: list[tuple[tuple[int, int], list[tuple[int, str]]]] = [((0, 0), [])]

    def pair(text: str) -> tuple[int, int]:
        if not (found := _PAIR.fullmatch(text.strip())):
            raise TcaError(f"line {number}: {excerpt(text)} is not an x and a y")
        return int(found[1]), int(found[2])

    for number, line in enumerate(map(str.strip, lines_of(text)), 1):
        key = line[:2].upper()
        if key == "#P":
            blocks.append((pair(line[2:] or "0 0"), []))
        elif key == "#R" and not _PAIR.fullmatch(line[2:].strip() or "0 0"):
            rule_text = line[2:].strip()
            rule_place = f"line {number}"
        elif key in ("#D", "#C"):
            comments.append(line[2:].removeprefix(" "))
        elif line and not line.startswith("#"):
            is_pair = line[0] in "+-0123456789"
            listed.extend(pair(line)) if is_pair else blocks[-1][1].append((number, line))
    if not listed and not any(rows for _, rows in blocks):
        raise TcaError(f"line {len(text.rstrip().splitlines())}: the file ends before any cells")
    pictures = [places + corner for corner, rows in blocks for places in picture_cells(rows)]
    places = np.frombuffer(listed, np.int64).reshape(-1, 2)
    places = np.concatenate([places, *pictures]) if pictures else places
    rule = resolver.pattern_rule(rule_text, rule_place)
    pattern = SavedPattern(Pattern.listed(places), comments=tuple(comments))
    return document("Life 1.06" if listed else "Life 1.05", pattern, rule)
