"""Holds discrete cells in whichever engine suits them, and moves them when another would do better.

A bounded grid is one lattice. Endless space is a lattice that is rebuilt as the pattern grows, or HashLife.
HashLife is charged for its work, and credited with what a lattice would have cost. When it runs out of
credit the lattice takes over, for a spell twice as long as its last, and earns HashLife another try.
"""

import math
from collections.abc import Mapping
from time import monotonic
from typing import Protocol

from tca.sim.arrays import Array
from tca.sim.discrete.building import compacted, from_array, with_cell
from tca.sim.discrete.grid import Grid
from tca.sim.discrete.hashlife import HashLife
from tca.sim.discrete.lattice import MOST_CELLS, Lattice, within_limit
from tca.sim.discrete.region import Region
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.discrete.tree import Tree

SLICE = 0.004
FIRST_SPELL = 0.25
"""Seconds."""


class Automaton(Protocol):
    """What the engines need to know of a rule."""

    ndim: int
    reach: int
    fault: str
    can_hash: bool

    @property
    def transition(self) -> Tables | Branches: ...

    @property
    def cell_seconds(self) -> float: ...

    def lattice(self, grid: Grid, region: Region, cells: Array) -> Lattice: ...


class Space:
    def __init__(self, rule: Automaton, grid: Grid, cells: Tree | Lattice, megabytes: int) -> None:
        self._rule, self.grid, self._megabytes = rule, grid, megabytes
        self._engine: Tree | Lattice | HashLife = cells
        self._is_bounded = all(grid.size)
        self._can_hash = rule.can_hash and not any(grid.size)
        self._room = 0
        """Steps until the pattern could reach the edge of a growing lattice."""
        self._credit, self._spell, self._spell_left = FIRST_SPELL / 4, FIRST_SPELL, 0.0
        self._saving, self._last_power = 0.0, 0
        if self._is_bounded and not rule.fault:
            self._engine = self._lattice(Region.centred(grid.size))

    @property
    def holder(self) -> Tree | Lattice:
        """The cells, for reading."""
        return self._engine.tree if isinstance(self._engine, HashLife) else self._engine

    def tree(self) -> Tree:
        """The cells, for keeping."""
        if isinstance(self._engine, Lattice):
            bounds = self._engine.bounds
            return from_array(self._engine.cells(bounds), bounds.origin)
        return compacted(self._engine.tree) if isinstance(self._engine, HashLife) else self._engine

    @property
    def nbytes(self) -> int:
        engine = self._engine
        return 96 * len(engine.children) if isinstance(engine, Tree) else engine.nbytes  # Most nodes are leaves.

    @property
    def steps_under_way(self) -> float:
        engine = self._engine
        return engine.progress * 2**engine.power if isinstance(engine, HashLife) and engine.power is not None else 0

    def _lattice(self, region: Region) -> Lattice:
        return self._rule.lattice(self.grid, region, self.holder.cells(within_limit(region)))

    def copy(self) -> "Space":
        cells = self.holder if self._is_bounded else self.tree()
        return Space(self._rule, self.grid, cells, self._megabytes)

    def paint(self, states: Mapping[tuple[int, ...], int]) -> "Space":
        """With some cells changed. Places that are off the grid are ignored."""
        spans = Region.centred(self.grid.size).spans
        on_grid = (
            p for p in states if all(low == high or low <= at < high for at, (low, high) in zip(p, spans, strict=True))
        )
        if self._is_bounded and isinstance(self._engine, Lattice):
            region, cells = self._engine.region, self._engine.array.copy()
            for place in on_grid:
                cells[Region(place, (1,) * len(place)).within(region)] = states[place]
            self._engine = self._rule.lattice(self.grid, region, cells)
            return self
        tree = self.tree()
        for place in on_grid:
            tree = with_cell(tree, place, states[place])
        return Space(self._rule, self.grid, tree, self._megabytes)

    def advance(self, generation: int, steps: int) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""
        if self._can_hash and self._spell_left <= 0:
            return self._jump(generation, steps)
        if not self._is_bounded and not self._room:
            region, room = self._roomy(self.holder.bounds)
            if self._can_hash and region.volume > MOST_CELLS:
                self._spell_left = 0
                return 0
            self._engine, self._room = self._lattice(region), room
        assert isinstance(self._engine, Lattice)
        steps = min(
            steps, self._room or steps, math.ceil(SLICE / self._engine.CELL_SECONDS / self._engine.region.volume)
        )
        self._engine.step(steps, generation)
        self._room -= 0 if self._is_bounded else steps
        self._spell_left -= steps * (self._engine.region.volume + 2000) * self._engine.CELL_SECONDS
        return steps

    def _roomy(self, bounds: Region) -> tuple[Region, int]:
        """A region with room to grow along its endless axes, and the steps for which that is enough."""
        reach, ndim = self._rule.reach, self._rule.ndim
        steps = max(1, (48 + min(bounds.size) // 16 if ndim <= 2 else 6 if ndim == 3 else 1) // reach)
        grown, fixed = bounds.grown(steps * reach), Region.centred(self.grid.size)
        sources = [fixed if side else grown for side in self.grid.size]
        origin = tuple(source.origin[axis] for axis, source in enumerate(sources))
        return Region(origin, tuple(source.size[axis] for axis, source in enumerate(sources))), steps

    def _jump(self, generation: int, steps: int) -> int:
        engine = self._engine
        if not isinstance(engine, HashLife):
            engine = self._engine = HashLife(self._rule.transition, self.tree(), generation, self._megabytes)
            self._room = 0
        if engine.power is None or 1 << engine.power > steps:
            region, _ = self._roomy(engine.tree.bounds)
            power = steps.bit_length() - 1
            if region.volume > MOST_CELLS // 4:
                self._saving = math.inf
            else:  # Lengthen the jumps by degrees, so that an explosion is noticed while it is still cheap.
                power = min(power, max(self._last_power + 2, 4))
                self._saving = 2.0**power * region.grown(min(2**power, 2**14) // 4).volume * self._rule.cell_seconds
            engine.begin(power)
            self._last_power = power
        started = monotonic()
        taken, results = engine.resume(int(SLICE / engine.RESULT_SECONDS))
        self._credit -= min(monotonic() - started, 4 * results * engine.RESULT_SECONDS)
        if taken:
            self._credit = min(self._credit + self._saving, self._spell)
        elif self._credit + self._saving >= 0:
            return 0
        if self._credit < 0:
            self._spell_left, self._credit, self._spell = self._spell, self._spell / 4, 2 * self._spell
        return taken
