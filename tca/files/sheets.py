"""Lays out many small patterns as one, each with a label."""

import math
from collections.abc import Sequence

import numpy as np

from tca.objects.orientations import orientations_of, turned
from tca.objects.specimen import Specimen
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.script import Label

LEAST_PITCH = 24


def sheet_of(rows: Sequence[Sequence[tuple[Pattern, Sequence[str]]]], pitch: int) -> SavedPattern:
    """`pitch` is the distance from one to the next."""
    placed = [
        (cells.moved_to((x * pitch - cells.bounds.width // 2, y * pitch - cells.bounds.height // 2)), lines)
        for y, row in enumerate(rows)
        for x, (cells, lines) in enumerate(row)
    ]
    if not placed:
        return SavedPattern(Pattern.empty(2))
    whole = Pattern.listed(
        *(np.concatenate(each) for each in zip(*((p.places, p.states) for p, _ in placed), strict=True))
    )
    left, top = whole.origin
    labels = [Label(p.bounds.middle[0] - left, p.bounds.spans[1][1] + 4 - top, tuple(lines)) for p, lines in placed]
    return SavedPattern(whole.moved_to((0, 0)), comments=tuple(label.as_script() for label in labels))


def in_rows(items: Sequence[tuple[Pattern, Sequence[str]]]) -> list[Sequence[tuple[Pattern, Sequence[str]]]]:
    """About twice as wide as tall."""
    columns = max(1, math.isqrt(2 * len(items)))
    return [items[first : first + columns] for first in range(0, len(items), columns)]


def census_sheet(counts: Sequence[tuple[Specimen, int]], rule: CellRule, widest: int) -> SavedPattern:
    """The spaceships are in the last row, and fly apart and away from the rest. `widest` is a side of any phase."""
    items = [(each.cells, (each.title, f"{count:,}")) for each, count in counts if not each.is_ship]
    ships = [(*_heading_down(each, rule), (each.title, f"{count:,}")) for each, count in counts if each.is_ship]
    last = [(cells, lines) for _, cells, lines in sorted(ships, key=lambda ship: ship[0])]
    return sheet_of([*in_rows(items), last], max(LEAST_PITCH, 2 * widest + 8 * rule.reach))


def _heading_down(ship: Specimen, rule: CellRule) -> tuple[float, Pattern]:
    """With the angle from straight down."""
    orientation = max(orientations_of(rule), key=lambda each: turned(ship.displacement, each)[::-1])
    return math.atan2(*turned(ship.displacement, orientation)), ship.cells.transformed(orientation)
