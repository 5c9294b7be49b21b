"""The least and the greatest rule in which a pattern runs the same."""

from dataclasses import replace

import numpy as np

from tca.objects.cycles.cycle import Cycle
from tca.objects.pause import Pause
from tca.sim.arrays import convolved
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BLOCKS, CENTRE, NEIGHBOURHOODS
from tca.sim.notations.hensel import classes
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.ranged import RangedRule


def rule_range(cycle: Cycle, pause: Pause) -> tuple[CellRule, CellRule] | tuple[None, None]:
    rule = cycle.rule
    if type(rule) is LifeRule and rule.style != "wolfram":
        return _range_of_blocks(cycle, rule)
    if isinstance(rule, RangedRule) and rule.is_plain:
        return _range_of_counts(cycle, rule, pause)
    return None, None


def _range_of_counts(cycle: Cycle, rule: RangedRule, pause: Pause) -> tuple[RangedRule, RangedRule]:
    """In HROT's notation, since the counts may have gaps."""
    rule = rule.as_hrot
    met = {0}, set[int]()
    for phase in cycle.later_phases():
        pause()
        cells = np.pad(phase.array, rule.reach)
        counts = convolved(phase.array == 1, rule.weights[::-1, ::-1])
        for state in (0, 1):
            met[state].update(np.unique(counts[cells == state]).tolist())
    births, survivals = (frozenset(range(rule.weights.sum() + 1)) - each for each in met)
    least = replace(rule, births=rule.births - births, survivals=rule.survivals - survivals)
    return least, replace(rule, births=rule.births | births, survivals=rule.survivals | survivals)


def _range_of_blocks(cycle: Cycle, rule: LifeRule) -> tuple[LifeRule, LifeRule]:
    """In the rule's own notation, with Hensel's letters where it allows them."""
    kinds = BLOCKS & (NEIGHBOURHOODS[rule.shape] | CENTRE)
    if rule.style == "counts":
        by_counts = np.bitwise_count(kinds & ~CENTRE) + (kinds & CENTRE)
        kinds = by_counts if rule.shape and not rule.has_letters else classes(rule.shape)
    is_met = np.zeros(512, bool)
    for step, marks in enumerate(cycle.met):
        blocks = np.append(np.flatnonzero(marks), 0)
        # With birth on 0, cells are kept as their difference from the background.
        is_inverted = rule.table[0] and (rule.table[-1] or (cycle.generation + step) % 2)
        is_met[kinds[511 - blocks if is_inverted else blocks]] = True
    is_met[0] = True  # Birth on 0 decides what the cells of a file mean, even where no cell is ever born so.
    least = rule.table & is_met[kinds]
    most = rule.table | ~is_met[kinds]
    return replace(rule, entries=least.tobytes()), replace(rule, entries=most.tobytes())
