"""The least and the greatest rule in which a pattern runs the same."""

from dataclasses import replace

import numpy as np

from tca.sim.discrete.transitions import BLOCKS, CENTRE, NEIGHBOURHOODS, OFFSETS
from tca.sim.notations.hensel import classes
from tca.sim.notations.lifelike import LifeRule
from tca.sim.objects.shapes import Cycle


def rule_range(cycle: Cycle, rule: LifeRule) -> tuple[LifeRule, LifeRule] | tuple[None, None]:
    """In the rule's own notation, with Hensel's letters where it allows them."""
    if rule.style == "wolfram":
        return None, None
    kinds = BLOCKS & (NEIGHBOURHOODS[rule.shape] | CENTRE)
    if rule.style == "counts":
        kinds = np.bitwise_count(kinds & ~CENTRE) + (kinds & CENTRE) if rule.shape else classes()
    is_met = np.zeros(512, bool)
    for step, phase in enumerate(cycle.phases):
        cells = np.pad(phase.cells, 3)
        # With birth on 0, cells are kept as their difference from the background.
        if rule.table[0] and rule.states == 2 and (rule.table[-1] or (cycle.generation + step) % 2):
            cells = 1 - cells
        alive, centres = cells == 1, cells[1:-1, 1:-1]
        blocks = sum(weight * np.roll(alive, (-y, -x), (0, 1)) for weight, (x, y) in OFFSETS.items()) + CENTRE * alive
        is_met[kinds[blocks[1:-1, 1:-1][centres < 2]]] = True
    least, most = rule.table & is_met[kinds], rule.table | ~is_met[kinds]
    return replace(rule, entries=least.tobytes()), replace(rule, entries=most.tobytes())
