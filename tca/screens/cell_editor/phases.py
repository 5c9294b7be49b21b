"""Finds the phases of a stamp that repeats, such as the four of a glider.

A stamp is the cells that float with the editor's cursor. Some rules take turns between several tables, and
`rule.steps_in_cycle` is how many. Phases are that many generations apart, so that every phase of a stamp suits the
generation that the world is at. A `Cycle` is another thing: one whole period of the stamp itself.
"""

from functools import lru_cache

from tca.objects.collide.placings import MAX_STAMP_SIDE
from tca.objects.cycles.cycle import Cycle, find_cycle
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

# The user is waiting, so the search for a period soon gives up.
MAX_PERIOD = 1000
MAX_WORK = 10**6


def rule_for_stamp(stamp: Pattern, rule: CellRule) -> CellRule:
    """Return the rule that steps a stamp by itself, on the endless plane.

    A rule such as LifeHistory marks where cells have been. A stamp that has no marks is stepped without that, so that
    it leaves no trail.
    """
    has_no_marks = stamp.highest_state == 1
    if has_no_marks and rule.unmarked:
        return rule.unmarked.with_grid(None)
    return rule.with_grid(None)


def phases_of(stamp: Pattern, rule: CellRule, generation: int, first_phase: int = 0) -> list[Pattern]:
    """List one period of a stamp's phases, or none if it does not repeat.

    The stamp as it is given is phase 0, so a `first_phase` of -1 starts with the phase before.
    """
    cycle = _cycle_at_origin(stamp.moved_to((0, 0)), rule_for_stamp(stamp, rule), generation % rule.steps_in_cycle)
    if not cycle:
        return []
    first_step = first_phase * rule.steps_in_cycle
    return [cycle.at(first_step + step).moved(stamp.origin) for step in range(0, cycle.length, rule.steps_in_cycle)]


@lru_cache(maxsize=8)
def _cycle_at_origin(stamp: Pattern, rule: CellRule, turn: int) -> Cycle | None:
    """Find the cycle of a stamp that has been moved to the origin, so that the cache serves it wherever it floats.

    `turn` says which of the rule's tables comes next.
    """
    can_repeat = rule.has_objects and max(stamp.bounds.size) <= MAX_STAMP_SIDE and stamp.highest_state < rule.states
    if not can_repeat:
        return None
    return find_cycle(stamp, rule, MAX_PERIOD, turn, max_cells_stepped=MAX_WORK)
