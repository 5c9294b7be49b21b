"""A dish is an endless grid on which one pattern after another is run until it seems to have settled."""

import math
from typing import Protocol

from tca.objects.pause import Pause, carry_on
from tca.objects.settling.ash import Envelope
from tca.objects.settling.lattice_dish import LatticeDish
from tca.objects.settling.tile_dish import TileDish
from tca.sim.arrays import Array
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

BEAT = 12
"""Generations. The commonest periods divide it."""


class Dish(Protocol):
    generation: int
    """Since it was filled."""

    @property
    def population(self) -> int: ...

    def fill(self, cells: Array) -> None:
        """Start again, from these cells alone."""

    def run(self, earliest: int, latest: int, most_cells: float = math.inf) -> int:
        """Stop between these generations, or just after. Returns a window in which to test for having settled, or 0.

        It may stop early when it has more than `most_cells`.
        """

    def envelope(self, window: int) -> Envelope:
        """This advances it."""


def beat_of(rule: CellRule) -> int:
    return math.lcm(BEAT, rule.cycle)


def dish_for(rule: CellRule, cells: Pattern | None = None, pause: Pause = carry_on, generation: int = 0) -> Dish:
    cells = cells or Pattern.empty(rule.ndim)
    beat = beat_of(rule)
    dish = (
        LatticeDish(rule, cells, beat, pause) if isinstance(rule, LatticeRule) else TileDish.holding(rule, cells, beat)
    )
    dish.generation = generation
    return dish
