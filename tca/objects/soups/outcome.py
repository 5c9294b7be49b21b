"""What a small pattern leads to. It is the same as `identify` says, and far quicker where a dish can run it."""

import threading
from functools import lru_cache

import numpy as np

from tca.errors import TcaError
from tca.objects.identify.identity import Identity
from tca.objects.identify.run import identify
from tca.objects.settling.ash import Ash
from tca.objects.settling.settling_time import first_settled
from tca.objects.settling.soup_runners import beat_of, tile_soup_runner_for
from tca.objects.soups.run import Limits, end_of, recogniser_for
from tca.sim.discrete.engines.tiles.soup_runner import MAX_SOUP_SIDE, TileSoupRunner
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

UNKNOWN = Identity("unknown")


def outcome_of(cells: Pattern, rule: CellRule, limits: Limits, seconds: float = 20, generation: int = 0) -> Identity:
    """If it settles or dies, this has its `settled_at` and `census`. One that repeats has settled already."""
    if found := quick_outcome(cells, rule, limits, generation):
        return found
    found = identify(rule.endless_world(cells, generation), seconds)
    if found.kind not in ("still-life", "oscillator", "spaceship"):
        return found
    census = found.census or {found.apgcode or f"ov_p{found.period}": 1}
    return Identity("settles", found.period, settled_at=generation, census=census)


def quick_outcome(cells: Pattern, rule: CellRule, limits: Limits, generation: int = 0) -> Identity | None:
    """None if a dish cannot run it, and `UNKNOWN` if it passes the limits there."""
    dish = _dish_for(rule, threading.get_ident())
    if not dish or generation % rule.cycle or max(cells.bounds.size) > MAX_SOUP_SIDE:
        return None
    dish.fill(cells.array)
    try:
        ash = end_of(dish, recogniser_for(rule), limits.for_start(rule, cells.bounds.volume))
    except TcaError:  # It has run out of room.
        return UNKNOWN
    if not isinstance(ash, Ash):
        return UNKNOWN
    records = np.frombuffer(bytearray().join([cluster.cycle.record for cluster in ash.clusters]), np.int64)
    return Identity.settled(
        ash, generation + first_settled(dish.fingerprints, dish.generation - ash.window, records, ash.anchors)
    )


@lru_cache(maxsize=8)
def _dish_for(rule: CellRule, thread: int) -> TileSoupRunner | None:
    if not (rule.has_transition and rule.has_objects) or rule.has_marks:
        return None
    dish = tile_soup_runner_for(rule, Pattern.empty(2), beat_of(rule))
    dish.fingerprints = np.zeros(1024, np.int64)
    return dish
