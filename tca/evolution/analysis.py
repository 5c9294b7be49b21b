"""Quick readings of a running world for the lab: whether it has died, and Capow's entropy and stripe test.

Capow is Rudy Rucker's program for continuous automata, whose breeding tca follows. A `Spacetime` world is one row of
cells with its history. In its `window`, y is time: 0 is now and -1 is the row before. A *field* is a world of floats.
"""

import math

import numpy as np

from tca.evolution.statistics import entropy_bits, has_stripes
from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.world import World

SAMPLE_SIDE_CELLS = 256
"""The side of the square that is read from the middle of a plane, which bounds the cost of a reading."""
SAMPLE_ROWS = 128
"""The generations that are read from the history of a row of cells."""
QUICK_SAMPLE_SIDE_CELLS = 32
"""A grid of about so many cells a side is looked at first, and nearly always shows that a world is alive."""
ROUNDING_ERROR = 1e-12
"""Values that differ by no more than this count as the same."""
VALUE_BINS = 256
"""The number of equal bins into which continuous values are sorted, so that they can be counted."""
MAX_NEIGHBOURHOOD_BITS = 14.01
"""Neighbourhoods are cut to 14 bits, so that every kind can be counted. The 0.01 allows for rounding."""
MAX_STUCK_PERIOD = 15
"""Capow's limit: a world that repeats within so many steps is stuck."""
FIELD_ROW_STRIDE = 16
"""The steps between the rows of a field that the stripe test compares, since a slow field hardly changes in one."""


def middle_of(box: Region) -> Region:
    """Return the part of a box that is near enough to its middle to be read quickly."""
    half = SAMPLE_SIDE_CELLS // 2
    left = box.x + box.width // 2 - half
    top = box.y + box.height // 2 - half
    return box & Region.box(left, top, SAMPLE_SIDE_CELLS, SAMPLE_SIDE_CELLS)


def sample_of(world: World, rows: int = SAMPLE_ROWS) -> Array:
    """Read the latest `rows` of a row's history, or the middle of a plane."""
    extent = world.extent
    if isinstance(world, Spacetime):
        return world.window(Region.box(extent.x, 1 - rows, extent.width, rows) & extent)
    return world.window(middle_of(extent))


def has_died(world: World) -> bool:
    """Say whether a world had something in it at the start, and is now empty or the same everywhere."""
    recipe = world.recipe
    if world.generation <= recipe.first_generation or recipe.values.get("start") == "zero":
        return False
    if isinstance(world, PatternWorld):
        return not world.population
    width, height = world.extent.size
    cells = world.window(Region.box(0, 0, width, 1 if isinstance(world, Spacetime) else height))
    stride = 1 + math.isqrt(cells.size) // QUICK_SAMPLE_SIDE_CELLS
    varies = np.ptp(cells[::stride, ::stride]) > ROUNDING_ERROR or np.ptp(cells) > ROUNDING_ERROR
    return not varies


def _as_whole_numbers(world: World, cells: Array) -> Array:
    """Return discrete states as they are, and continuous values as the numbers of their bins."""
    if not isinstance(world, Discrete):
        low, high = world.limits()
        cells = ((cells - low) * (VALUE_BINS / (high - low))).clip(0, VALUE_BINS - 1)
    return cells.astype(np.int64)


def entropy(world: World) -> float:
    """Work out Capow's entropy, from 0 to 1: how evenly a discrete rule's neighbourhoods occur, or a field's values."""
    cells = _as_whole_numbers(world, sample_of(world))
    if not isinstance(world, Discrete):
        return entropy_bits(cells) / math.log2(VALUE_BINS)
    # Each neighbourhood is read as a number, with one cell for each digit.
    neighbourhoods = np.zeros_like(cells)
    if isinstance(world, Spacetime):
        base = world.states
        digits = min(2 * world.reach + 1, int(MAX_NEIGHBOURHOOD_BITS / math.log2(base)))
        for shift in range(digits):
            neighbourhoods = base * neighbourhoods + np.roll(cells, shift, axis=1)
    else:
        base = 2
        digits = 9
        is_alive = cells > 0
        for offset in np.ndindex(3, 3):
            neighbourhoods = base * neighbourhoods + np.roll(is_alive, offset, axis=(0, 1))
    return entropy_bits(neighbourhoods) / math.log2(base**digits)


def is_stuck(world: World) -> bool:
    """Apply Capow's stripe test: say whether a world is the same everywhere, or repeats with a short period."""
    if isinstance(world, Spacetime):
        return _row_is_stuck(world)
    first = sample_of(world)
    if first.size == 0 or np.ptp(_as_whole_numbers(world, first)) == 0:
        return True
    later = world.copy()
    for _ in range(MAX_STUCK_PERIOD):
        later.step()
        if np.array_equal(sample_of(later), first):
            return True
    return False


def _row_is_stuck(world: Spacetime) -> bool:
    row_count = MAX_STUCK_PERIOD + 1
    if world.generation < row_count:
        return False
    stride = 1 if isinstance(world, Discrete) else FIELD_ROW_STRIDE
    history = _as_whole_numbers(world, sample_of(world, row_count * stride))
    newest_first = history[::-stride]
    return has_stripes(newest_first[::-1], world.reach, MAX_STUCK_PERIOD)
