"""Chooses and sets up the soup runner for a rule. The runners themselves live with their engines.

A *soup runner* steps a pattern until it seems to repeat, which it looks for once in each *beat* of a few generations.
Rules of the 3x3 neighbourhood run on *tiles* of bits, and others on the *lattice*, which has a byte for each cell.
"""

import math
from functools import lru_cache

from tca.objects.cycles.periods import find_steady_growth
from tca.objects.pause import Pause, never_stop
from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.soup_runner import LatticeSoupRunner
from tca.sim.discrete.engines.soup_runner import SoupRunner
from tca.sim.discrete.engines.tiles.escaped_gliders import NO_GLIDER_MOVES, find_glider_moves
from tca.sim.discrete.engines.tiles.soup_runner import TileSoupRunner
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import MEMORY, CellRule

COMMON_PERIODS = 12
"""A number of generations that the commonest periods (1, 2, 3, 4 and 6) all divide."""


def beat_of(rule: CellRule) -> int:
    """Return the generations between two looks for repetition: a multiple of common periods and of the rule's cycle."""
    return math.lcm(COMMON_PERIODS, rule.steps_in_cycle)


def soup_runner_for(
    rule: CellRule, cells: Pattern | None = None, pause: Pause = never_stop, generation: int = 0
) -> SoupRunner:
    """Make the kind of soup runner that suits a rule, holding `cells` at `generation`."""
    cells = cells or Pattern.empty(rule.ndim)
    beat = beat_of(rule)
    runner: SoupRunner
    if isinstance(rule, LatticeRule):
        runner = LatticeSoupRunner(rule.step, cells, beat, MEMORY.default, pause, _period_of_populations)
    else:
        runner = tile_soup_runner_for(rule, cells, beat)
    runner.generation = generation
    return runner


def tile_soup_runner_for(rule: CellRule, cells: Pattern, beat: int) -> TileSoupRunner:
    """Make a soup runner for a rule of the 3x3 neighbourhood."""
    return TileSoupRunner(stepper_for(rule.transition.branches), cells, beat, MEMORY.default, _glider_moves(rule))


@lru_cache(maxsize=64)
def _glider_moves(rule: CellRule) -> Array:
    if rule.states == 2 and rule.steps_in_cycle == 1:
        return find_glider_moves(rule.step_pattern)
    return NO_GLIDER_MOVES


def _period_of_populations(populations: Array) -> int | None:
    growth = find_steady_growth(populations)
    if growth is None:
        return None
    period, _ = growth
    return period
