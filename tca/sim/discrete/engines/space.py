"""Holds discrete cells in whichever engine suits them, and moves them when another would do better.

Until they are first stepped they stay in a tree, which needs no compiler. Rules of the 3x3 neighbourhood then run
in tiles, or on the endless plane in HashLife too. Other rules run on a lattice.
"""

import copy
import math
from collections.abc import Mapping
from time import thread_time
from typing import Protocol

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine_choice import COUNTLESS, Account
from tca.sim.discrete.engines.hashlife import HashLife
from tca.sim.discrete.engines.lattice import Lattice, within_limit
from tca.sim.discrete.engines.tiles.engine import SLICE, Tiles
from tca.sim.discrete.engines.tiles.layout import OWNED, bytes_per_tile
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.pattern.builders import compacted, with_cell
from tca.sim.discrete.pattern.saved import PopulationLog
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.grid import Grid
from tca.sim.region import Region

TILE_SECONDS, NODE_SECONDS = 2e-6, 3e-7
"""About how long it takes to move one tile, or one node of a tree, to the other engine."""
FAR = 2**24
"""Generations. A longer job begins with its longest jump: after 16 steps, 2**n - 16 more would take n jumps."""


class Automaton(Protocol):
    """What the engines need to know of a rule."""

    ndim: int
    reach: int
    fault: str

    @property
    def can_hash(self) -> bool: ...

    @property
    def transition(self) -> Tables | Branches: ...

    def engine(self, grid: Grid, region: Region, cells: Array) -> Tiles | Lattice:
        """For a bounded region."""


class Space:
    def __init__(self, rule: Automaton, grid: Grid, cells: Tree, megabytes: int) -> None:
        self._rule, self.grid, self._megabytes = rule, grid, megabytes
        self._engine: Tree | Tiles | Lattice | HashLife = cells
        self._room: float = 0
        """Steps until the pattern could reach the end of its engine's region."""
        self._account, self._power = Account(), 2
        self._per_cell = self._to_tiles = 0.0
        """Seconds with tiles: for a generation of each live cell, and to move the cells there."""
        self._too_many: dict[type, float] = {Tiles: math.inf, HashLife: math.inf}
        """A population that the engine could not hold. It is tried again when that has halved."""
        if all(grid.size) and not rule.fault:
            within_limit(Region.centred(grid.size))

    @property
    def holder(self) -> Tree | Tiles | Lattice:
        """The cells, for reading."""
        return self._engine.tree if isinstance(self._engine, HashLife) else self._engine

    def tree(self) -> Tree:
        """The cells, for keeping."""
        engine = self._engine
        if isinstance(engine, HashLife):
            return compacted(engine.tree)
        return engine if isinstance(engine, Tree) else engine.tree()

    @property
    def nbytes(self) -> int:
        engine = self._engine
        return 96 * len(engine.children) if isinstance(engine, Tree) else engine.nbytes  # Most nodes are leaves.

    @property
    def steps_under_way(self) -> float:
        engine = self._engine
        return engine.progress * 2**engine.power if isinstance(engine, HashLife) and engine.power is not None else 0

    def copy(self) -> "Space":
        if not isinstance(self._engine, Tiles | Lattice):
            return Space(self._rule, self.grid, self.tree(), self._megabytes)
        twin = copy.copy(self)
        twin._too_many = dict(self._too_many)
        twin._engine, twin._account = self._engine.copy(), Account(self._account.per_generation)
        return twin

    def paint(self, states: Mapping[tuple[int, ...], int]) -> "Space":
        """With some cells changed. Places that are off the grid are ignored."""
        whole = Region.centred(self.grid.size)
        on_grid = (
            p
            for p in states
            if all(low == high or low <= at < high for at, (low, high) in zip(p, whole.spans, strict=True))
        )
        if whole.volume and not isinstance(self._engine, Tree):
            cells = self.holder.cells(whole).copy()
            for place in on_grid:
                cells[Region(place, (1,) * len(place)).within(whole)] = states[place]
            self._engine = self._rule.engine(self.grid, whole, cells)
            return self
        tree = self.tree()
        for place in on_grid:
            tree = with_cell(tree, place, states[place])
        return Space(self._rule, self.grid, tree, self._megabytes)

    def advance(self, generation: int, steps: int) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""
        if self._rule.can_hash and not any(self.grid.size):
            return self._advance_endless(generation, steps)
        if not self._room:
            region, room = self._roomy(self.holder.bounds)
            self._engine, self._room = (
                self._rule.engine(self.grid, region, self.holder.cells(within_limit(region))),
                room,
            )
        assert isinstance(self._engine, Tiles | Lattice)
        taken = self._engine.advance(generation, int(min(steps, self._room)))
        self._room -= taken
        return taken

    def advance_logging(self, generation: int, log: PopulationLog) -> int:
        """Like `advance`. It takes no step unless the cells are in tiles on the endless plane."""
        if not isinstance(self._engine, Tiles) or any(self.grid.size) or self._too_many[Tiles] < math.inf:
            return 0
        try:
            return self._engine.advance(generation, len(log.populations), log)
        except TcaError:  # `advance` will meet this too, and try the other engine.
            return 0

    def _roomy(self, bounds: Region) -> tuple[Region, float]:
        """A region with room to grow along its endless axes, and the steps for which that is enough."""
        reach, ndim = self._rule.reach, self._rule.ndim
        steps = max(1, (48 + min(bounds.size) // 16 if ndim <= 2 else 6 if ndim == 3 else 1) // reach)
        axes = zip(self.grid.size, Region.centred(self.grid.size).spans, bounds.grown(steps * reach).spans, strict=True)
        region = Region.of_spans([fixed if side else grown for side, fixed, grown in axes])
        return region, math.inf if all(self.grid.size) else steps

    def _advance_endless(self, generation: int, steps: int) -> int:
        engine, account = self._engine, self._account
        if isinstance(engine, Tree):
            self._estimate(engine)
        if isinstance(engine, HashLife):
            # Credit the jump under way with its progress, or with a quarter, since its start is the slowest part.
            promised = max(engine.progress, 0.25) * account.per_generation * min(2 ** (engine.power or 0), COUNTLESS)
            hashes = account.allowance(steps) + self._to_tiles + promised > 0
        elif isinstance(engine, Tree):
            hashes = account.is_worth_trying(steps, NODE_SECONDS * len(engine.children), self._to_tiles)
        else:
            hashes = account.is_worth_trying(steps, 2 * TILE_SECONDS * engine.nbytes / bytes_per_tile(1), 0)
        hashes = self._fits(HashLife) and (hashes or not self._fits(Tiles))
        try:
            return self._jump(generation, steps) if hashes else self._step_tiles(generation, steps)
        except TcaError:
            if not (self._fits(Tiles) if hashes else self._fits(HashLife) and not account.is_hopeless):
                raise
        self._too_many[HashLife if hashes else Tiles] = self.holder.population
        return 0

    def _fits(self, engine: type) -> bool:
        return self._too_many[engine] == math.inf or 2 * self.holder.population < self._too_many[engine]

    def _estimate(self, tree: Tree) -> None:
        """What tiles would cost, if all were awake."""
        stepper, population = stepper_for(self._rule.transition.branches), min(tree.population, COUNTLESS)
        tiles = 1 + min(tree.bounds.volume // OWNED**2, population // 8)
        self._account.per_generation, self._to_tiles = tiles * stepper.best_seconds / 2, tiles * TILE_SECONDS
        self._per_cell = self._account.per_generation / max(1, population)
        if tiles * bytes_per_tile(stepper.planes) > 2 * self._megabytes * 2**20:
            self._too_many[Tiles] = population

    def _step_tiles(self, generation: int, steps: int) -> int:
        if not isinstance(self._engine, Tiles):
            started, was_hashing = thread_time(), isinstance(self._engine, HashLife)
            self._engine = Tiles.endless(stepper_for(self._rule.transition.branches), self.tree(), self._megabytes)
            self._account.loss += min(thread_time() - started, 4 * self._to_tiles) if was_hashing else 0
        taken = self._engine.advance(generation, steps)
        self._account.per_generation = self._engine.generation_seconds
        self._account.count(taken)
        return taken

    def _jump(self, generation: int, steps: int) -> int:
        engine, account = self._engine, self._account
        if not isinstance(engine, HashLife):
            tree = self.tree()
            if isinstance(engine, Tiles):
                self._per_cell = account.per_generation / max(1, tree.population)
                self._to_tiles = TILE_SECONDS * engine.nbytes / bytes_per_tile(1)
            engine = self._engine = HashLife(self._rule.transition, tree, generation, self._megabytes)
            account.loss, self._power = account.loss + NODE_SECONDS * len(tree.children), 2
        if engine.power is None or 1 << engine.power > steps:
            # Jumps grow by degrees, so that generations keep coming, until HashLife is clearly ahead.
            is_ahead = account.is_far_ahead or self._too_many[Tiles] < math.inf or steps >= FAR
            self._power = steps.bit_length() - 1 if is_ahead else min(steps.bit_length() - 1, self._power + 2)
            engine.begin(self._power)
        started = thread_time()
        taken, results = engine.resume(int(SLICE / engine.RESULT_SECONDS))
        # The first call may have to compile, which says nothing about the pattern.
        seconds = min(thread_time() - started, 8 * results * engine.RESULT_SECONDS)
        if taken:
            account.per_generation = self._per_cell * min(max(1, engine.tree.population), COUNTLESS)
        account.charge(seconds, taken)
        return taken
