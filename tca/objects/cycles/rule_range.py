"""Finds the least and the greatest rule in which a pattern runs the same.

A periodic pattern meets only some of its rule's transitions, and the others are free to be anything. The least rule
turns all the free ones off, and the greatest turns them all on.
"""

from dataclasses import replace

import numpy as np

from tca.objects.cycles.cycle import BLOCK_COUNT, Cycle
from tca.objects.pause import Pause
from tca.sim.arrays import Array, convolved
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BLOCKS, CENTRE, NEIGHBOURHOODS
from tca.sim.notations.hensel import symmetry_classes
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.ranged import RangedRule

EMPTY_BLOCK = 0
FULL_BLOCK = BLOCK_COUNT - 1


def rule_range(cycle: Cycle, pause: Pause) -> tuple[CellRule, CellRule] | tuple[None, None]:
    """Return the least and the greatest rule, or two Nones if the rule's notation has no such order."""
    rule = cycle.rule
    if type(rule) is LifeRule and rule.style != "wolfram":
        return _range_of_life_rule(cycle, rule)
    if isinstance(rule, RangedRule) and rule.is_plain:
        return _range_of_ranged_rule(cycle, rule, pause)
    return None, None


def _range_of_ranged_rule(cycle: Cycle, rule: RangedRule, pause: Pause) -> tuple[RangedRule, RangedRule]:
    """Return the range in HROT's notation, which can list any counts of neighbours, and not only one interval."""
    rule = rule.as_hrot
    counts_at_dead_cells = {0}  # Far from the pattern, a dead cell has no neighbours.
    counts_at_live_cells: set[int] = set()
    for phase in cycle.later_phases():
        pause()
        cells = np.pad(phase.array, rule.reach)
        counts = convolved(phase.array == 1, rule.weights[::-1, ::-1])
        counts_at_dead_cells.update(np.unique(counts[cells == 0]).tolist())
        counts_at_live_cells.update(np.unique(counts[cells == 1]).tolist())
    all_counts = frozenset(range(rule.weights.sum() + 1))
    free_births = all_counts - counts_at_dead_cells
    free_survivals = all_counts - counts_at_live_cells
    least = replace(rule, births=rule.births - free_births, survivals=rule.survivals - free_survivals)
    greatest = replace(rule, births=rule.births | free_births, survivals=rule.survivals | free_survivals)
    return least, greatest


def _range_of_life_rule(cycle: Cycle, rule: LifeRule) -> tuple[LifeRule, LifeRule]:
    """Return the range in the rule's own notation, with Hensel's letters where it allows them."""
    transitions = _transition_of_each_block(rule)
    is_used = np.zeros(BLOCK_COUNT, bool)
    for step, blocks_seen in enumerate(cycle.blocks_seen):
        blocks = np.append(np.flatnonzero(blocks_seen), EMPTY_BLOCK)
        if _is_background_alive(rule, cycle.generation + step):
            blocks = FULL_BLOCK - blocks  # Cells are stored as their difference from the background.
        is_used[transitions[blocks]] = True
    # Birth on 0 decides what the cells of a file mean, even where no cell is ever born so.
    is_used[EMPTY_BLOCK] = True
    least = rule.table & is_used[transitions]
    greatest = rule.table | ~is_used[transitions]
    return replace(rule, entries=least.tobytes()), replace(rule, entries=greatest.tobytes())


def _transition_of_each_block(rule: LifeRule) -> Array:
    """Give each 3x3 block a number, which is equal for blocks that the rule's notation cannot tell apart."""
    visible_cells: Array = BLOCKS & (NEIGHBOURHOODS[rule.shape] | CENTRE)
    if rule.style != "counts":
        return visible_cells
    if rule.shape and not rule.has_letters:
        neighbour_counts = np.bitwise_count(visible_cells & ~CENTRE)
        return np.asarray(neighbour_counts + (visible_cells & CENTRE))
    return symmetry_classes(rule.shape)


def _is_background_alive(rule: LifeRule, generation: int) -> bool:
    """Test for a live background. Birth on 0 makes one for good if a full block survives, or else at odd steps."""
    return bool(rule.table[EMPTY_BLOCK] and (rule.table[FULL_BLOCK] or generation % 2))
