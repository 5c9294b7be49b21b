"""Runs a rule of the 3x3 neighbourhood on the endless plane, in tiles or in HashLife, whichever does better."""

import copy
import math
from contextlib import suppress
from time import thread_time
from typing import Self

from tca.errors import TcaError
from tca.sim.discrete.engines.account import COUNTLESS, Account
from tca.sim.discrete.engines.engine import PopulationLog
from tca.sim.discrete.engines.hashlife import HashLife
from tca.sim.discrete.engines.space import HasTransition, Space
from tca.sim.discrete.engines.tiles.engine import Tiles
from tca.sim.discrete.engines.tiles.layout import OWNED, bytes_per_tile
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.geometry.grid import Grid

TILE_SECONDS, NODE_SECONDS = 2e-6, 3e-7
"""About how long it takes to move one tile, or one node of a tree, to the other engine."""
QUICK = 1e-5
"""Seconds. For less work than this, choosing an engine would take longer than it could save."""
FAR = 2**24
"""Generations. A longer job begins with its longest jump: after 16 steps, 2**n - 16 more would take n jumps."""


class EndlessPlane(Space[HasTransition]):
    def __init__(self, rule: HasTransition, grid: Grid, cells: Pattern, megabytes: int) -> None:
        super().__init__(rule, grid, cells, megabytes)
        self._tiles: Tiles | None = None
        self._hashlife: HashLife | None = None
        """The engine is one of these two, once it has stepped."""
        self._account = Account()
        self._power = 2
        self._per_cell = self._to_tiles = 0.0
        """Seconds with tiles: for a generation of each live cell, and to move the cells there."""
        self._too_many: dict[type, float] = {Tiles: math.inf, HashLife: math.inf}
        """A population that the engine could not hold. It is tried again when that has halved."""

    @property
    def steps_under_way(self) -> float:
        jump = self._hashlife
        return jump.progress * 2**jump.power if jump and jump.power is not None else 0

    def copy(self) -> Self:
        if not self._tiles:
            return self.holding(self.engine.pattern())
        twin = copy.copy(self)
        twin.engine = twin._tiles = self._tiles.copy()
        twin._too_many = dict(self._too_many)
        twin._account = Account(self._account.per_generation)
        return twin

    def _step_logging(self, generation: int, log: PopulationLog) -> int:
        if not self._tiles or self._too_many[Tiles] < math.inf:
            return 0
        try:
            return self._tiles.advance(generation, len(log.populations), log)
        except TcaError:  # `advance` will meet this too, and try the other engine.
            return 0

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        if log:
            return self._step_logging(generation, log)
        if self._tiles and steps * self._account.per_generation < QUICK and self._too_many[Tiles] == math.inf:
            with suppress(TcaError):  # It is met again below, where the other engine can take over.
                return self._step_tiles(generation, steps)
        hashes = self._prefers_hashlife(steps)
        hashes = self._fits(HashLife) and (hashes or not self._fits(Tiles))
        try:
            return self._jump(generation, steps) if hashes else self._step_tiles(generation, steps)
        except TcaError:
            if not (self._fits(Tiles) if hashes else self._fits(HashLife) and not self._account.is_hopeless):
                raise
        self._too_many[HashLife if hashes else Tiles] = self.engine.population
        return 0

    def _prefers_hashlife(self, steps: int) -> bool:
        account = self._account
        if jump := self._hashlife:
            # Credit the jump under way with its progress, or with a quarter, since its start is the slowest part.
            promised = max(jump.progress, 0.25) * account.per_generation * min(2 ** (jump.power or 0), COUNTLESS)
            return account.allowance(steps) + self._to_tiles + promised > 0
        if self._tiles:
            return account.is_worth_trying(steps, 2 * TILE_SECONDS * self._tiles.nbytes / bytes_per_tile(1), 0)
        self._estimate(cells := self.engine.pattern())
        return account.is_worth_trying(steps, NODE_SECONDS * cells.nbytes / Tree.NODE_BYTES, self._to_tiles)

    def _fits(self, engine: type) -> bool:
        return self._too_many[engine] == math.inf or 2 * self.engine.population < self._too_many[engine]

    def _estimate(self, cells: Pattern) -> None:
        """What tiles would cost, if all were awake."""
        stepper = stepper_for(self._rule.transition.branches)
        population = min(cells.population, COUNTLESS)
        tiles = 1 + min(cells.bounds.volume // OWNED**2, population // 8)
        self._account.per_generation = tiles * stepper.best_seconds / 2
        self._to_tiles = tiles * TILE_SECONDS
        self._per_cell = self._account.per_generation / max(1, population)
        if tiles * bytes_per_tile(stepper.planes) > 2 * self._megabytes * 2**20:
            self._too_many[Tiles] = population

    def _step_tiles(self, generation: int, steps: int) -> int:
        if not self._tiles:
            started = thread_time()
            stepper = stepper_for(self._rule.transition.branches)
            self.engine = self._tiles = Tiles.endless(stepper, self.engine.pattern(), self._megabytes)
            self._account.loss += min(thread_time() - started, 4 * self._to_tiles) if self._hashlife else 0
            self._hashlife = None
        taken = self._tiles.advance(generation, steps)
        self._account.per_generation = self._tiles.generation_seconds
        self._account.count(taken)
        return taken

    def _move_to_hashlife(self, generation: int) -> HashLife:
        tree = self.engine.pattern().tree
        if self._tiles:
            self._per_cell = self._account.per_generation / max(1, tree.population)
            self._to_tiles = TILE_SECONDS * self._tiles.nbytes / bytes_per_tile(1)
        self.engine = self._hashlife = HashLife(self._rule.transition, tree, generation, self._megabytes)
        self._tiles = None
        self._account.loss += NODE_SECONDS * len(tree.children)
        self._power = 2
        return self._hashlife

    def _jump(self, generation: int, steps: int) -> int:
        engine = self._hashlife or self._move_to_hashlife(generation)
        account = self._account
        if engine.power is None or 1 << engine.power > steps:
            # Jumps grow by degrees, so that generations keep coming, until HashLife is clearly ahead.
            is_ahead = account.is_far_ahead or self._too_many[Tiles] < math.inf or steps >= FAR
            self._power = steps.bit_length() - 1 if is_ahead else min(steps.bit_length() - 1, self._power + 2)
            engine.begin(self._power)
        started = thread_time()
        taken = engine.advance(generation, steps)
        # The first call may have to compile, which says nothing about the pattern.
        seconds = min(thread_time() - started, 8 * engine.results * engine.RESULT_SECONDS)
        if taken:
            account.per_generation = self._per_cell * min(max(1, engine.population), COUNTLESS)
        account.charge(seconds, taken)
        return taken
