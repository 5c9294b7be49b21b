"""Spaces: the cells of a world on its grid, with the policy for which engine holds them.

The cells stay a `Pattern` until their first step, and go back to being one whenever they are edited.
"""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic, Protocol, Self, TypeVar

from tca.sim.discrete.engines.engine import Engine, PopulationLog, UnsteppedCells
from tca.sim.discrete.engines.lattice.engine import Lattice
from tca.sim.discrete.engines.lattice.step import CompiledStep
from tca.sim.discrete.engines.tiles.engine import Tiles
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, check_array_size

MIN_GROWTH_MARGIN = 48
"""The cells of room that a pattern is given to grow into, at each end of a grid's one endless axis."""
PATTERN_SIDE_PER_EXTRA_MARGIN = 16
"""The margin is a cell wider for every so many cells of the pattern's shorter side."""


class HasTransition(Protocol):
    """What tiles and HashLife need of a rule. The rules import the engines, so the engines cannot name them."""

    @property
    def transition(self) -> Tables | Branches: ...


class HasStep(Protocol):
    """What the lattice needs of a rule."""

    @property
    def step(self) -> CompiledStep: ...

    @property
    def needs_edges(self) -> bool: ...


RuleT = TypeVar("RuleT")


class CellSpace(ABC, Generic[RuleT]):
    """The cells of one world, under a rule and on a grid. Each subclass moves them into an engine when they step."""

    def __init__(self, rule: RuleT, grid: Grid, cells: Pattern, megabytes: int) -> None:
        self._rule = rule
        self._grid = grid
        self._megabytes = megabytes
        self.engine: Engine = UnsteppedCells(cells)
        """The engine that holds the cells now. Read the cells from it, but step them through `advance`."""

    @abstractmethod
    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken.

        If a log is asked for and the engine cannot count as it goes, no steps are taken.
        """

    @property
    def steps_under_way(self) -> float:
        """About how many steps of a long jump have been worked out, though `advance` has not yet counted them."""
        return 0

    def with_cells(self, cells: Pattern) -> Self:
        """Return a new space with the same rule and grid, and other cells."""
        return type(self)(self._rule, self._grid, cells, self._megabytes)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.engine = self.engine.copy()
        return twin

    def with_cells_set(self, states: Mapping[tuple[int, ...], int]) -> Self:
        """Return a new space in which some places have the given states. Places that are off the grid are ignored."""
        spans = Region.centred(self._grid.size).spans
        cells = self.engine.pattern()
        for place, state in states.items():
            # The span of an endless axis is empty.
            if all(low == high or low <= at < high for at, (low, high) in zip(place, spans, strict=True)):
                cells = cells.with_cell(place, state)
        return self.with_cells(cells)


class LatticeSpace(CellSpace[HasStep]):
    """The space of a lattice rule, on any grid."""

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        if not isinstance(self.engine, Lattice):
            is_quiet = not self._rule.needs_edges
            self.engine = Lattice(self._rule.step, self._grid, self.engine.pattern(), is_quiet, self._megabytes)
        return self.engine.advance(generation, steps, log)


class TiledGrid(CellSpace[HasTransition]):
    """The space of a rule of the 3x3 neighbourhood on a grid with edges, all of which is covered with tiles.

    If one axis is endless, the tiles cover a stretch of it, and are laid anew before the pattern can outgrow them.
    """

    _steps_until_new_tiles: float = 0

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        if not self._steps_until_new_tiles:
            self._lay_tiles()
        taken = self.engine.advance(generation, int(min(steps, self._steps_until_new_tiles)), log)
        self._steps_until_new_tiles -= taken
        return taken

    def _lay_tiles(self) -> None:
        region, safe_steps = self._region_to_cover()
        cells = self.engine.cells(check_array_size(region))
        self.engine = Tiles.bounded(stepper_for(self._rule.transition.branches), self._grid, region, cells)
        self._steps_until_new_tiles = safe_steps

    def _region_to_cover(self) -> tuple[Region, float]:
        """Return a region with room to grow along any endless axis, and the steps for which that room is enough."""
        sides = self._grid.size
        if all(sides):
            return Region.centred(sides), math.inf
        bounds = self.engine.bounds
        margin = MIN_GROWTH_MARGIN + min(bounds.size) // PATTERN_SIDE_PER_EXTRA_MARGIN
        axes = zip(sides, Region.centred(sides).spans, bounds.grown(margin).spans, strict=True)
        spans = [grid_span if side else pattern_span for side, grid_span, pattern_span in axes]
        return Region.of_spans(spans), margin  # A pattern grows by at most one cell in each step.
