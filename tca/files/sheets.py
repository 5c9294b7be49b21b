"""Lays out many small patterns as one, each with a label, to show the results of a census or of collisions.

A sheet is a grid of squares, and its *pitch* is the side of one square in cells. Each pattern is in the middle of a
square, with its label at the bottom. The labels are stored as comments of the pattern.
"""

import math
import textwrap
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from tca.objects.collide.collisions import Reaction
from tca.objects.collide.spacing import choose_squares
from tca.objects.cycles.cycle import find_cycle
from tca.objects.cycles.orientations import orientations_of, turned
from tca.objects.cycles.specimen import Specimen
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.script import Label

MIN_PITCH = 20
"""The smallest side of a square in cells, which leaves room for a label."""
LABEL_CHARACTERS = MIN_PITCH - 3
"""Labels are wrapped at this width, so that there is a gap between neighbours."""
COLUMNS_PER_ROW = 3
"""A sheet has about this many times more columns than rows, since a screen is wider than it is tall."""
REACHES_BETWEEN_OBJECTS = 4
REACHES_BETWEEN_COLLISIONS = 8
"""The empty space between neighbours is at least these multiples of the rule's *reach*: how far a cell can see."""
SHIP_LANE_MARGIN = 2
"""The cells that are added to a spaceship's size, since a slanting ship sweeps a lane that is wider than itself."""


class LabelledPattern(NamedTuple):
    """What one square of a sheet holds."""

    cells: Pattern
    label_lines: Sequence[str]


def _lay_out(
    entries: Sequence[LabelledPattern], squares: Sequence[tuple[int, int]], pitch: int, stride: int = 1
) -> SavedPattern:
    """Put each entry in its square, which is a column and a row.

    Patterns are moved only by multiples of `stride`. That is 2 for a rule such as a Margolus one, under which a pattern
    that is moved by one cell would run differently.
    """
    if not entries:
        return SavedPattern(Pattern.empty(2))
    centres = [(column * pitch, row * pitch) for column, row in squares]
    placed = []
    for (x, y), entry in zip(centres, entries, strict=True):
        middle = entry.cells.bounds.middle
        placed.append(entry.cells.moved((_round_down(x - middle[0], stride), _round_down(y - middle[1], stride))))
    places = np.concatenate([pattern.places for pattern in placed])
    states = np.concatenate([pattern.states for pattern in placed])
    sheet = Pattern.from_places(places, states)

    left, top = sheet.origin
    centre_to_last_row = pitch // 2 - 1
    labels = [
        Label(x - left, y + centre_to_last_row - top, tuple(entry.label_lines))
        for (x, y), entry in zip(centres, entries, strict=True)
    ]
    comments = tuple(label.as_script() for label in labels)
    return SavedPattern(sheet.moved_to((left % stride, top % stride)), comments=comments)


def _round_down(value: int, multiple: int) -> int:
    return value - value % multiple


def _columns_for(count: int) -> int:
    return max(1, math.isqrt(COLUMNS_PER_ROW * count))


def collision_sheet(reactions: Sequence[Reaction], labels: Sequence[Sequence[str]], rule: CellRule) -> SavedPattern:
    """Lay out collisions so far apart that, when the sheet is run, each that settles does just what it would alone."""
    widest = max((max(reaction.cells.bounds.size) for reaction in reactions), default=0)
    pitch = MIN_PITCH + 2 * widest + REACHES_BETWEEN_COLLISIONS * rule.reach
    squares = choose_squares(reactions, rule, pitch, _columns_for(len(reactions)))
    entries = [LabelledPattern(reaction.cells, lines) for reaction, lines in zip(reactions, labels, strict=True)]
    return _lay_out(entries, squares, pitch, rule.stride)


def census_sheet(counts: Sequence[tuple[Specimen, int]], rule: CellRule) -> SavedPattern:
    """Lay out the objects of a census, each labelled with its count.

    The spaceships are in the last row, pointing down and in order of heading, so they fly apart and away from the rest.
    """
    stationary = []
    ships_by_heading = []
    pitch = MIN_PITCH
    for specimen, count in dict(counts).items():
        label_lines = textwrap.wrap(f"{specimen.title} ({count:,})", LABEL_CHARACTERS)
        pitch = max(pitch, _pitch_needed_by(specimen, rule))
        if specimen.is_ship:
            heading, cells = _point_downwards(specimen, rule)
            ships_by_heading.append((heading, LabelledPattern(cells, label_lines)))
        else:
            stationary.append(LabelledPattern(specimen.cells, label_lines))
    ships = [ship for _, ship in sorted(ships_by_heading, key=itemgetter(0))]

    columns = _columns_for(len(stationary))
    row_of_ships = math.ceil(len(stationary) / columns)
    squares = [(index % columns, index // columns) for index in range(len(stationary))]
    squares += [(column, row_of_ships) for column in range(len(ships))]
    return _lay_out([*stationary, *ships], squares, pitch)


def _pitch_needed_by(specimen: Specimen, rule: CellRule) -> int:
    """Return the side of a square round an object that nothing else may enter, in any of its phases."""
    cycle = find_cycle(specimen.cells, rule, specimen.period * rule.steps_in_cycle)
    assert cycle
    if specimen.is_ship:
        radius = int(cycle.sizes.max()) + SHIP_LANE_MARGIN
    else:
        corners = np.concatenate([cycle.origins, cycle.origins + cycle.sizes])
        radius = int(np.abs(corners - specimen.cells.bounds.middle).max())
    return 2 * radius + REACHES_BETWEEN_OBJECTS * rule.reach


def _point_downwards(ship: Specimen, rule: CellRule) -> tuple[float, Pattern]:
    """Turn a ship as nearly downwards as the rule's symmetry allows. Return its angle from down, and its cells."""
    displacements = {orientation: turned(ship.displacement, orientation) for orientation in orientations_of(rule)}
    # A displacement is (right, down), so reversing it prefers the farthest down, and then the farthest right.
    best = max(displacements, key=lambda orientation: displacements[orientation][::-1])
    return math.atan2(*displacements[best]), ship.cells.transformed(best)
