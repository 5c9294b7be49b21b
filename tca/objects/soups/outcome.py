"""Finds what a small pattern leads to. The answer is that of `identify`, and far quicker where tiles can run it.

*Tiles* are the engine for rules of the 3x3 neighbourhood. As they run, they can note a *fingerprint*, or hash, of each
generation, from which `settling_time.py` finds when the pattern settled without running it again.
"""

import threading
from functools import lru_cache

import numpy as np

from tca.errors import TcaError
from tca.objects.identify.identity import Identity
from tca.objects.identify.run import identify
from tca.objects.settling.ash import Ash
from tca.objects.settling.settling_time import find_settling_generation
from tca.objects.settling.soup_runners import beat_of, tile_soup_runner_for
from tca.objects.soups.run import Limits, recogniser_for, run_until_settled
from tca.sim.discrete.engines.tiles.soup_runner import MAX_SOUP_SIDE, TileSoupRunner
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

UNKNOWN = Identity("unknown")
FIRST_FINGERPRINTS = 1024
"""The generations for whose fingerprints a new soup runner has room. It makes more room as it needs it."""


def outcome_of(cells: Pattern, rule: CellRule, limits: Limits, seconds: float = 20, generation: int = 0) -> Identity:
    """Find what a pattern leads to. If it settles or dies, the result has its `settled_at` and its `census`.

    A pattern that repeats from the start counts as having settled already. `limits` bounds the quick way, and
    `seconds` the slow way that is taken where there is no quick one.
    """
    if outcome := quick_outcome(cells, rule, limits, generation):
        return outcome
    identity = identify(rule.endless_world(cells, generation), seconds)
    if identity.kind not in ("still-life", "oscillator", "spaceship"):
        return identity
    census = identity.census or {identity.apgcode or f"ov_p{identity.period}": 1}
    return Identity("settles", identity.period, settled_at=generation, census=census)


def quick_outcome(cells: Pattern, rule: CellRule, limits: Limits, generation: int = 0) -> Identity | None:
    """Run a pattern as a soup in tiles. The result is None if that cannot be done, or `UNKNOWN` past the limits."""
    runner = _fingerprinting_runner(rule, threading.get_ident())
    if not runner or generation % rule.steps_in_cycle or max(cells.bounds.size) > MAX_SOUP_SIDE:
        return None
    runner.fill(cells.array)
    try:
        ash = run_until_settled(runner, recogniser_for(rule), limits.for_start(rule, cells.bounds.volume))
    except TcaError:  # It has run out of room.
        return UNKNOWN
    if not isinstance(ash, Ash):
        return UNKNOWN
    records = np.frombuffer(bytearray().join([cluster.cycle.record for cluster in ash.clusters]), np.int64)
    window_start = runner.generation - ash.window
    settled_after = find_settling_generation(runner.fingerprints, window_start, records, ash.anchors)
    return Identity.settled(ash, generation + settled_after)


@lru_cache(maxsize=8)
def _fingerprinting_runner(rule: CellRule, thread_id: int) -> TileSoupRunner | None:
    """Return a reusable soup runner that notes fingerprints, or None if tiles cannot run the rule's soups.

    `thread_id` is only a key of the cache, so that no two threads share a runner.
    """
    if not (rule.has_transition and rule.has_objects) or rule.has_marks:
        return None
    runner = tile_soup_runner_for(rule, Pattern.empty(2), beat_of(rule))
    runner.fingerprints = np.zeros(FIRST_FINGERPRINTS, np.int64)
    return runner
