"""The cells of a world on its grid. They stay a `Pattern` until their first step, and then go to an engine."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic, Protocol, Self, TypeVar

from tca.sim.discrete.engines.engine import Engine, Holder, PopulationLog
from tca.sim.discrete.engines.lattice.engine import Lattice
from tca.sim.discrete.engines.lattice.step import Step
from tca.sim.discrete.engines.tiles.engine import Tiles
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, within_limit


class HasTransition(Protocol):
    @property
    def transition(self) -> Tables | Branches: ...


class HasStep(Protocol):
    @property
    def step(self) -> Step: ...

    @property
    def needs_edges(self) -> bool: ...


R = TypeVar("R")


class Space(ABC, Generic[R]):
    def __init__(self, rule: R, grid: Grid, cells: Pattern, megabytes: int) -> None:
        self._rule = rule
        self._grid = grid
        self._megabytes = megabytes
        self.engine: Engine = Holder(cells)

    @abstractmethod
    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken.

        With a log, it takes none if its engine cannot count as it goes.
        """

    @property
    def steps_under_way(self) -> float:
        """How far it has got with a long jump that has not yet been counted."""
        return 0

    def holding(self, cells: Pattern) -> Self:
        return type(self)(self._rule, self._grid, cells, self._megabytes)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.engine = self.engine.copy()
        return twin

    def paint(self, states: Mapping[tuple[int, ...], int]) -> Self:
        """With some cells changed. Places that are off the grid are ignored."""
        spans = Region.centred(self._grid.size).spans
        cells = self.engine.pattern()
        for place, state in states.items():
            if all(low == high or low <= at < high for at, (low, high) in zip(place, spans, strict=True)):
                cells = cells.with_cell(place, state)
        return self.holding(cells)


class LatticeSpace(Space[HasStep]):
    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        if not isinstance(self.engine, Lattice):
            is_quiet = not self._rule.needs_edges
            self.engine = Lattice(self._rule.step, self._grid, self.engine.pattern(), is_quiet, self._megabytes)
        return self.engine.advance(generation, steps, log)


class TiledGrid(Space[HasTransition]):
    """Tiles on a grid with edges. If one axis is endless, they are laid anew before the pattern can outgrow them."""

    _room: float = 0
    """Steps until then."""

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        if not self._room:
            region, room = self._roomy()
            cells = self.engine.cells(within_limit(region))
            self.engine = Tiles.bounded(stepper_for(self._rule.transition.branches), self._grid, region, cells)
            self._room = room
        taken = self.engine.advance(generation, int(min(steps, self._room)), log)
        self._room -= taken
        return taken

    def _roomy(self) -> tuple[Region, float]:
        """A region with room to grow along its endless axis, and the steps for which that is enough."""
        sides = self._grid.size
        if all(sides):
            return Region.centred(sides), math.inf
        bounds = self.engine.bounds
        steps = 48 + min(bounds.size) // 16
        axes = zip(sides, Region.centred(sides).spans, bounds.grown(steps).spans, strict=True)
        return Region.of_spans([fixed if side else grown for side, fixed, grown in axes]), steps
