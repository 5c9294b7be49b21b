"""The Life community's measures of a periodic pattern."""

import numpy as np

from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.orientations import orientations_of
from tca.objects.cycles.periods import divisors
from tca.objects.pause import Pause
from tca.sim.geometry.region import Region

MAX_MODS_PER_PERIOD = 6
"""The most times that a pattern's mod can go into its period. It is 6 for one that turns by 60 degrees on hexagons."""


def bounding_box_of(cycle: Cycle) -> tuple[int, ...]:
    """Return the size of a box that holds all phases of an oscillator together, or each phase of a spaceship."""
    if any(cycle.shift):
        return tuple(cycle.sizes.max(axis=0).tolist())
    return _region_of_all_phases(cycle).size


def _region_of_all_phases(cycle: Cycle) -> Region:
    low = cycle.origins.min(axis=0)
    high = (cycle.origins + cycle.sizes).max(axis=0)
    return Region(tuple(low.tolist()), tuple((high - low).tolist()))


def volatility_of(cycle: Cycle, pause: Pause) -> float:
    """Return the share of an oscillator's cells that ever change, out of all that are ever alive."""
    region = _region_of_all_phases(cycle)
    first = cycle.first.within(region)
    has_changed = np.zeros(region.shape, bool)
    for phase in cycle.later_phases():
        pause()
        has_changed |= phase.within(region) != first
    is_ever_alive = has_changed | (first > 0)
    return float(has_changed.sum() / is_ever_alive.sum())


def mod_of(cycle: Cycle) -> int | None:
    """Return a pattern's *mod*: the generations until it comes back, perhaps turned or mirrored. None if not 2D."""
    rule = cycle.rule
    if rule.ndim != 2:
        return None
    images = {cycle.first.transformed(orientation).moved_to((0, 0)) for orientation in orientations_of(rule)}
    for steps in divisors(cycle.period)[:-1]:
        is_possible = cycle.period <= MAX_MODS_PER_PERIOD * steps and steps % rule.steps_in_cycle == 0
        if is_possible and cycle.at(steps).moved_to((0, 0)) in images:
            return steps
    return cycle.period
