"""The cells of a world on its grid. They stay in a tree until their first step, and then go to the rule's engine."""

import copy
import math
from collections.abc import Mapping
from typing import Protocol, Self

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import Engine, PopulationLog, TreeHolder
from tca.sim.discrete.pattern.builders import with_cell
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.grid import Grid
from tca.sim.region import Region, within_limit


class Automaton(Protocol):
    """What the engines need to know of a rule."""

    ndim: int
    reach: int
    fault: str

    @property
    def transition(self) -> Tables | Branches: ...

    def engine(self, grid: Grid, region: Region, cells: Array) -> Engine:
        """For a bounded region."""


class Space:
    """The engine covers one region. Along an endless axis, that is made anew before the pattern can outgrow it."""

    def __init__(self, rule: Automaton, grid: Grid, cells: Tree, megabytes: int) -> None:
        self._rule = rule
        self._grid = grid
        self._megabytes = megabytes
        self.engine: Engine = TreeHolder(cells)
        self._room: float = 0
        """Steps until the pattern could reach the end of its engine's region."""
        if all(grid.size) and not rule.fault:
            within_limit(Region.centred(grid.size))

    @property
    def steps_under_way(self) -> float:
        """How far it has got with a long jump that has not yet been counted."""
        return 0

    def holding(self, cells: Tree) -> Self:
        return type(self)(self._rule, self._grid, cells, self._megabytes)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.engine = self.engine.copy()
        return twin

    def paint(self, states: Mapping[tuple[int, ...], int]) -> Self:
        """With some cells changed. Places that are off the grid are ignored."""
        whole = Region.centred(self._grid.size)
        on_grid = (
            p
            for p in states
            if all(low == high or low <= at < high for at, (low, high) in zip(p, whole.spans, strict=True))
        )
        if self._room == math.inf:
            cells = self.engine.cells(whole).copy()
            for place in on_grid:
                cells[Region(place, (1,) * len(place)).within(whole)] = states[place]
            self.engine = self._rule.engine(self._grid, whole, cells)
            return self
        tree = self.engine.tree()
        for place in on_grid:
            tree = with_cell(tree, place, states[place])
        return self.holding(tree)

    def advance(self, generation: int, steps: int) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""
        if not self._room:
            region, room = self._roomy(self.engine.bounds)
            self.engine = self._rule.engine(self._grid, region, self.engine.cells(within_limit(region)))
            self._room = room
        taken = self.engine.advance(generation, int(min(steps, self._room)))
        self._room -= taken
        return taken

    def advance_logging(self, generation: int, log: PopulationLog) -> int:
        """Like `advance`. It takes no step if its engine cannot count as it goes."""
        return 0

    def _roomy(self, bounds: Region) -> tuple[Region, float]:
        """A region with room to grow along its endless axes, and the steps for which that is enough."""
        reach, ndim, sides = self._rule.reach, self._rule.ndim, self._grid.size
        steps = max(1, (48 + min(bounds.size) // 16 if ndim <= 2 else 6 if ndim == 3 else 1) // reach)
        axes = zip(sides, Region.centred(sides).spans, bounds.grown(steps * reach).spans, strict=True)
        region = Region.of_spans([fixed if side else grown for side, fixed, grown in axes])
        return region, math.inf if all(sides) else steps
