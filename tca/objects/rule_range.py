"""The least and the greatest rule in which a pattern runs the same."""

from dataclasses import replace

import numpy as np

from tca.objects.cycles import Cycle
from tca.sim.discrete.transitions import BLOCKS, CENTRE, NEIGHBOURHOODS
from tca.sim.notations.hensel import classes
from tca.sim.notations.lifelike import LifeRule


def rule_range(cycle: Cycle, rule: LifeRule) -> tuple[LifeRule, LifeRule] | tuple[None, None]:
    """In the rule's own notation, with Hensel's letters where it allows them."""
    if rule.style == "wolfram":
        return None, None
    kinds = BLOCKS & (NEIGHBOURHOODS[rule.shape] | CENTRE)
    if rule.style == "counts":
        kinds = np.bitwise_count(kinds & ~CENTRE) + (kinds & CENTRE) if rule.shape else classes()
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
