"""Runs a rule of the 3x3 neighbourhood on the endless plane, in tiles or in HashLife, whichever does better.

Tiles take a time in proportion to the activity and the generations. HashLife is far slower on chaos, and faster beyond
compare on a pattern that repeats itself. Nothing tells which a pattern is but to try, so the choice is made afresh
before each slice of work, and the cells move from one engine to the other as a `Pattern`:

                       the budget allows a trial, or tiles run out of memory
               Tiles  ------------------------------------------------------->  HashLife
                      <-------------------------------------------------------
                      the allowance is used up, or HashLife runs out of memory

Cells that have not yet stepped may go straight to either. `budget.py` works out the allowance. An engine that has run
out of memory is not tried again until the population has halved.

A *slice* is one call of `advance`, which takes a few milliseconds. HashLife moves only in *jumps* of 2**power steps.
One jump may take many slices, and all but the last of those report no steps.
"""

import copy
import math
from contextlib import suppress
from time import thread_time
from typing import Self

from tca.errors import TcaError
from tca.sim.discrete.engines.budget import MAX_COUNT, EngineBudget
from tca.sim.discrete.engines.engine import PopulationLog
from tca.sim.discrete.engines.hashlife.engine import HashLife
from tca.sim.discrete.engines.space import CellSpace, HasTransition
from tca.sim.discrete.engines.tiles.engine import Tiles
from tca.sim.discrete.engines.tiles.layout import OWNED, bytes_per_tile
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.geometry.grid import Grid

MOVE_TILE_SECONDS = 2e-6
"""About how long it takes to move the cells of one tile into tiles, or out of them."""
MOVE_NODE_SECONDS = 3e-7
"""About how long it takes to move one node of a tree into HashLife."""
MIN_SECONDS_WORTH_CHOOSING = 1e-5
"""For less work than this, choosing an engine would take longer than it could save."""
MIN_CELLS_PER_TILE = 8
"""The fewest live cells that a tile is assumed to hold, in guessing how many tiles a sparse pattern needs."""
MAX_OVERESTIMATE_OF_TILES = 2
"""Tiles are ruled out untried only if they seem to need so many times the memory that is allowed."""

FIRST_JUMP_POWER = 2
JUMP_POWER_GROWTH = 2
"""While HashLife is on trial, each jump is 2**this times as long as the last, beginning from 2**FIRST_JUMP_POWER."""
MIN_STEPS_FOR_ONE_JUMP = 2**24
"""With so many steps to go, HashLife takes the longest jump that fits, and does not work up to it.

2**n steps are a single jump. After a first jump of 16, the other 2**n - 16 would need n - 4: one for each set bit.
"""
MIN_CREDITED_PROGRESS = 0.25
"""The share of a jump that HashLife is credited with as soon as it begins, since the start is the slowest part."""

# A slice that has to compile a kernel says nothing about the pattern. So the time that is charged is capped, at these
# multiples of what was expected.
MAX_MOVE_OVERRUN = 4
MAX_JUMP_OVERRUN = 8


class EndlessPlane(CellSpace[HasTransition]):
    """The space of a rule of the 3x3 neighbourhood on the endless plane."""

    def __init__(self, rule: HasTransition, grid: Grid, cells: Pattern, megabytes: int) -> None:
        super().__init__(rule, grid, cells, megabytes)
        # Once the cells have stepped, one of these two is the `engine`, and the other is None.
        self._tiles: Tiles | None = None
        self._hashlife: HashLife | None = None
        self._budget = EngineBudget()
        self._jump_power = FIRST_JUMP_POWER
        self._tile_seconds_per_cell = 0.0
        """What one generation costs with tiles, for each live cell. It prices the generations that HashLife does."""
        self._seconds_to_tiles = 0.0
        """About how long it would take to move the cells into tiles."""
        self._overflow_population: dict[type, float] = {Tiles: math.inf, HashLife: math.inf}
        """The population at which each engine ran out of memory, or infinity if it has not."""

    @property
    def steps_under_way(self) -> float:
        hashlife = self._hashlife
        if hashlife is None or hashlife.jump_power is None:
            return 0
        return hashlife.jump_progress * (1 << hashlife.jump_power)

    def copy(self) -> Self:
        if not self._tiles:
            return self.with_cells(self.engine.pattern())
        twin = copy.copy(self)
        twin.engine = twin._tiles = self._tiles.copy()
        twin._overflow_population = dict(self._overflow_population)
        twin._budget = EngineBudget(self._budget.tile_seconds_per_generation)
        return twin

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        if log:
            return self._advance_with_log(generation, log)
        is_quick = self._tiles and steps * self._budget.tile_seconds_per_generation < MIN_SECONDS_WORTH_CHOOSING
        if is_quick and not self._has_overflowed(Tiles):
            with suppress(TcaError):  # The error is met again below, where the other engine can take over.
                return self._advance_tiles(generation, steps)

        prefers_hashlife = self._prefers_hashlife(steps)  # This may find that tiles would not fit.
        uses_hashlife = self._may_fit(HashLife) and (prefers_hashlife or not self._may_fit(Tiles))
        try:
            if uses_hashlife:
                return self._advance_hashlife(generation, steps)
            return self._advance_tiles(generation, steps)
        except TcaError:
            failed_engine = HashLife if uses_hashlife else Tiles
            if not self._has_fallback_for(failed_engine):
                raise
        self._overflow_population[failed_engine] = self.engine.population
        return 0

    def _advance_with_log(self, generation: int, log: PopulationLog) -> int:
        """Step and log populations if the cells are in tiles. Otherwise take no steps: HashLife cannot log."""
        if not self._tiles or self._has_overflowed(Tiles):
            return 0
        try:
            return self._tiles.advance(generation, len(log.populations), log)
        except TcaError:  # A step without a log will meet this too, and try the other engine.
            return 0

    # Choosing.

    def _has_overflowed(self, engine: type) -> bool:
        return self._overflow_population[engine] < math.inf

    def _may_fit(self, engine: type) -> bool:
        return not self._has_overflowed(engine) or 2 * self.engine.population < self._overflow_population[engine]

    def _has_fallback_for(self, failed_engine: type) -> bool:
        if failed_engine is HashLife:
            return self._may_fit(Tiles)
        return self._may_fit(HashLife) and not self._budget.is_hashlife_hopeless

    def _prefers_hashlife(self, steps: int) -> bool:
        budget = self._budget
        if self._hashlife:
            jump_steps = min(1 << (self._hashlife.jump_power or 0), MAX_COUNT)
            progress = max(self._hashlife.jump_progress, MIN_CREDITED_PROGRESS)
            credit_for_jump = progress * budget.tile_seconds_per_generation * jump_steps
            return budget.allowance(steps) + self._seconds_to_tiles + credit_for_jump > 0
        if self._tiles:
            seconds_out_and_in = 2 * _seconds_to_move(self._tiles)
            return budget.is_worth_trying(steps, seconds_out_and_in, 0)
        cells = self.engine.pattern()
        self._estimate_tile_costs(cells)
        seconds_to_hashlife = MOVE_NODE_SECONDS * cells.nbytes / Tree.NODE_BYTES
        return budget.is_worth_trying(steps, seconds_to_hashlife, self._seconds_to_tiles)

    def _estimate_tile_costs(self, cells: Pattern) -> None:
        """Guess what tiles would cost in time and memory, for cells that have not stepped, if all were awake."""
        stepper = stepper_for(self._rule.transition.branches)
        population = min(cells.population, MAX_COUNT)
        tile_count = 1 + min(cells.bounds.volume // OWNED**2, population // MIN_CELLS_PER_TILE)
        seconds_per_generation = tile_count * stepper.best_visit_seconds / 2  # A visit makes two generations.
        self._budget.tile_seconds_per_generation = seconds_per_generation
        self._tile_seconds_per_cell = seconds_per_generation / max(1, population)
        self._seconds_to_tiles = tile_count * MOVE_TILE_SECONDS
        if tile_count * bytes_per_tile(stepper.planes) > MAX_OVERESTIMATE_OF_TILES * self._megabytes * 2**20:
            self._overflow_population[Tiles] = population

    # Running tiles.

    def _advance_tiles(self, generation: int, steps: int) -> int:
        tiles = self._tiles or self._move_to_tiles()
        taken = tiles.advance(generation, steps)
        self._budget.tile_seconds_per_generation = tiles.seconds_per_generation
        self._budget.count_generations(taken)
        return taken

    def _move_to_tiles(self) -> Tiles:
        started = thread_time()
        stepper = stepper_for(self._rule.transition.branches)
        self.engine = self._tiles = Tiles.endless(stepper, self.engine.pattern(), self._megabytes)
        if self._hashlife:  # Moving back is part of what the trial cost.
            self._budget.loss_seconds += min(thread_time() - started, MAX_MOVE_OVERRUN * self._seconds_to_tiles)
        self._hashlife = None
        return self._tiles

    # Running HashLife.

    def _advance_hashlife(self, generation: int, steps: int) -> int:
        hashlife = self._hashlife or self._move_to_hashlife(generation)
        if hashlife.jump_power is None or 1 << hashlife.jump_power > steps:
            self._jump_power = self._next_jump_power(steps)
            hashlife.begin_jump(self._jump_power)
        started = thread_time()
        taken = hashlife.advance(generation, steps)
        expected_seconds = hashlife.results_in_last_slice * hashlife.RESULT_SECONDS
        seconds = min(thread_time() - started, MAX_JUMP_OVERRUN * expected_seconds)
        if taken:
            population = min(max(1, hashlife.population), MAX_COUNT)
            self._budget.tile_seconds_per_generation = self._tile_seconds_per_cell * population
        self._budget.charge_hashlife(seconds, taken)
        return taken

    def _next_jump_power(self, steps: int) -> int:
        """Choose the next jump. Jumps grow by degrees, so that generations keep coming, until HashLife is far ahead."""
        longest_power = steps.bit_length() - 1
        if self._budget.is_hashlife_far_ahead or self._has_overflowed(Tiles) or steps >= MIN_STEPS_FOR_ONE_JUMP:
            return longest_power
        return min(longest_power, self._jump_power + JUMP_POWER_GROWTH)

    def _move_to_hashlife(self, generation: int) -> HashLife:
        tree = self.engine.pattern().tree
        if self._tiles:
            self._tile_seconds_per_cell = self._budget.tile_seconds_per_generation / max(1, tree.population)
            self._seconds_to_tiles = _seconds_to_move(self._tiles)
        self.engine = self._hashlife = HashLife(self._rule.transition, tree, generation, self._megabytes)
        self._tiles = None
        self._budget.loss_seconds += MOVE_NODE_SECONDS * len(tree.children)
        self._jump_power = FIRST_JUMP_POWER
        return self._hashlife


def _seconds_to_move(tiles: Tiles) -> float:
    """Estimate how long it takes to move the cells of these tiles one way. Each plane counts about as a tile does."""
    return MOVE_TILE_SECONDS * tiles.nbytes / bytes_per_tile(planes=1)
