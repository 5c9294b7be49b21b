"""The Life community's measures of a periodic pattern."""

import numpy as np

from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.orientations import orientations_of
from tca.objects.cycles.periods import divisors
from tca.objects.pause import Pause
from tca.sim.geometry.region import Region


def box_of(cycle: Cycle) -> tuple[int, ...]:
    return tuple(cycle.sizes.max(axis=0).tolist()) if any(cycle.shift) else _whole_box(cycle).size


def _whole_box(cycle: Cycle) -> Region:
    low, high = cycle.origins.min(axis=0), (cycle.origins + cycle.sizes).max(axis=0)
    return Region(tuple(low.tolist()), tuple((high - low).tolist()))


def volatility_of(cycle: Cycle, pause: Pause) -> float:
    box = _whole_box(cycle)
    first = cycle.first.within(box)
    has_changed = np.zeros(box.shape, bool)
    for phase in cycle.later_phases():
        pause()
        has_changed |= phase.within(box) != first
    return float(has_changed.sum() / (has_changed | (first > 0)).sum())


def mod_of(cycle: Cycle) -> int | None:
    if cycle.rule.ndim != 2:
        return None
    images = {cycle.first.transformed(each).moved_to((0, 0)) for each in orientations_of(cycle.rule)}
    # Coming back turned or mirrored, it is itself again after at most six such times.
    shorter = (steps for steps in divisors(cycle.period)[:-1] if cycle.period <= 6 * steps)
    alike = (steps for steps in shorter if steps % cycle.rule.cycle == 0)
    return next((steps for steps in alike if cycle.at(steps).moved_to((0, 0)) in images), cycle.period)
