"""Lays out many small patterns as one, each with a label."""

import math
import textwrap
from collections.abc import Sequence
from operator import itemgetter
from typing import TypeAlias

import numpy as np

from tca.objects.collide.collisions import Reaction
from tca.objects.collide.spacing import squares_for
from tca.objects.cycles.cycle import cycle_of
from tca.objects.cycles.orientations import orientations_of, turned
from tca.objects.cycles.specimen import Specimen
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.script import Label

Entry: TypeAlias = tuple[Pattern, Sequence[str]]
"""A pattern, and the lines of its label."""
LEAST_PITCH = 20


def sheet_of(entries: Sequence[Entry], squares: Sequence[tuple[int, int]], pitch: int, stride: int = 1) -> SavedPattern:
    """Each entry goes in the square at a column and a row. It is moved by a multiple of `stride`."""
    items = [(x * pitch, y * pitch, *entry) for (x, y), entry in zip(squares, entries, strict=True)]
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


def _columns_for(count: int) -> int:
    """A sheet is wider than it is tall, as a screen is."""
    return max(1, math.isqrt(3 * count))


def collision_sheet(reactions: Sequence[Reaction], labels: Sequence[Sequence[str]], rule: CellRule) -> SavedPattern:
    """When it is run, each reaction that settles does just what it would alone."""
    widest = max((max(each.cells.bounds.size) for each in reactions), default=0)
    pitch = LEAST_PITCH + 2 * widest + 8 * rule.reach
    squares = squares_for(reactions, rule, pitch, _columns_for(len(reactions)))
    entries = [(reaction.cells, lines) for reaction, lines in zip(reactions, labels, strict=True)]
    return sheet_of(entries, squares, pitch, rule.stride)


def census_sheet(counts: Sequence[tuple[Specimen, int]], rule: CellRule) -> SavedPattern:
    """The spaceships are in the last row, and fly apart and away from the rest."""
    labels = {each: textwrap.wrap(f"{each.title} ({count:,})", LEAST_PITCH - 3) for each, count in counts}
    items = [(each.cells, lines) for each, lines in labels.items() if not each.is_ship]
    ships = sorted(
        ((*_heading_down(each, rule), lines) for each, lines in labels.items() if each.is_ship), key=itemgetter(0)
    )
    pitch = max([LEAST_PITCH, *(_room_for(each, rule) for each in labels)])
    columns = _columns_for(len(items))
    squares = [(place % columns, place // columns) for place in range(len(items))]
    squares += [(column, math.ceil(len(items) / columns)) for column in range(len(ships))]
    return sheet_of([*items, *((cells, lines) for _, cells, lines in ships)], squares, pitch)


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
