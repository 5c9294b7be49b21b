"""Lays out many small patterns as one, each with a label."""

import math
import textwrap
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from tca.objects.cycles import cycle_of
from tca.objects.orientations import orientations_of, turned
from tca.objects.specimen import Specimen
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.script import Label

LEAST_PITCH = 20


def sheet_of(rows: Sequence[Sequence[tuple[Pattern, Sequence[str]]]], pitch: int, stride: int = 1) -> SavedPattern:
    """`pitch` is the distance from one to the next. Each is moved by a multiple of `stride`."""
    items = [(x * pitch, y * pitch, *item) for y, row in enumerate(rows) for x, item in enumerate(row)]
    placed = [
        cells.moved((x - cells.bounds.middle[0] & -stride, y - cells.bounds.middle[1] & -stride))
        for x, y, cells, _ in items
    ]
    if not placed:
        return SavedPattern(Pattern.empty(2))
    whole = Pattern.listed(np.concatenate([p.places for p in placed]), np.concatenate([p.states for p in placed]))
    left, top = whole.origin
    labels = [Label(x - left, y + pitch // 2 - 1 - top, tuple(lines)) for x, y, _, lines in items]
    return SavedPattern(
        whole.moved_to((left % stride, top % stride)), comments=tuple(label.as_script() for label in labels)
    )


def in_rows(items: Sequence[tuple[Pattern, Sequence[str]]]) -> list[Sequence[tuple[Pattern, Sequence[str]]]]:
    """Wider than tall, as a screen is."""
    columns = max(1, math.isqrt(3 * len(items)))
    return [items[first : first + columns] for first in range(0, len(items), columns)]


def census_sheet(counts: Sequence[tuple[Specimen, int]], rule: CellRule) -> SavedPattern:
    """The spaceships are in the last row, and fly apart and away from the rest."""
    labels = {each: textwrap.wrap(f"{each.title} ({count:,})", LEAST_PITCH - 3) for each, count in counts}
    items = [(each.cells, lines) for each, lines in labels.items() if not each.is_ship]
    ships = sorted(
        ((*_heading_down(each, rule), lines) for each, lines in labels.items() if each.is_ship), key=itemgetter(0)
    )
    pitch = max([LEAST_PITCH, *(_room_for(each, rule) for each in labels)])
    return sheet_of([*in_rows(items), [(cells, lines) for _, cells, lines in ships]], pitch)


def _room_for(specimen: Specimen, rule: CellRule) -> int:
    """The side of a square round it that nothing else may enter. A slanting ship sweeps a wider lane."""
    cycle = cycle_of(specimen.cells, rule, specimen.period * rule.cycle)
    assert cycle
    ends = np.concatenate([cycle.origins, cycle.origins + cycle.sizes]) - specimen.cells.bounds.middle
    return 2 * int(cycle.sizes.max() + 2 if specimen.is_ship else np.abs(ends).max()) + 4 * rule.reach


def _heading_down(ship: Specimen, rule: CellRule) -> tuple[float, Pattern]:
    """With the angle from straight down."""
    orientation = max(orientations_of(rule), key=lambda each: turned(ship.displacement, each)[::-1])
    return math.atan2(*turned(ship.displacement, orientation)), ship.cells.transformed(orientation)
