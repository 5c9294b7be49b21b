"""Runs soups under rules of the 3x3 neighbourhood. `soup_kernels.py` does the work, and says how it spots repeats.

A *beat* is the generations between two looks for repetition. A *window* is here a run of generations, over which the
soup is watched to prove that it has settled.
"""

import math

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import NO_POPULATIONS
from tca.sim.discrete.engines.soup_runner import Envelope, SoupRunner
from tca.sim.discrete.engines.tiles import soup_kernels
from tca.sim.discrete.engines.tiles.edges import NO_EDGES
from tca.sim.discrete.engines.tiles.engine import NO_CELLS, Tiles
from tca.sim.discrete.engines.tiles.escaped_gliders import GLIDER_PERIOD, new_glider_table, put_back_gliders
from tca.sim.discrete.engines.tiles.layout import SIDE
from tca.sim.discrete.engines.tiles.soup_kernels import SoupWatch
from tca.sim.discrete.engines.tiles.step_kernel import COUNTER_COUNT, TileJob
from tca.sim.discrete.engines.tiles.stepper import TileStepper
from tca.sim.discrete.pattern import Pattern

USUAL_CAPACITY = 1024
"""The tiles that each soup has room for at first. Few soups need more."""
MAX_SOUP_SIDE = 512
"""The longest side, in cells, of a soup that `fill` can take. Such a soup fits within the usual capacity."""
INITIAL_BEATS = 1024
"""The beats that the log of changes has room for, until a soup lasts longer."""
GROWTH_ON_RETRY = 4
"""The factor by which the store grows when it fills up in the middle of a window."""


class TileSoupRunner(SoupRunner):
    """The soup runner for rules that run on `Tiles`. It does not step the gliders that have escaped from a soup."""

    def __init__(self, stepper: TileStepper, cells: Pattern, beat: int, megabytes: int, glider_moves: Array) -> None:
        """Start from `cells`. `beat` must be even, and `glider_moves` comes from `find_glider_moves`."""
        stepper.compile()
        self.generation = 0
        self.fingerprints = np.zeros(0, np.int64)
        """The fingerprint of each generation since `fill`. They are kept only if this is set to a non-empty array."""
        self._rule = stepper.rule
        self._tiles = Tiles.endless(stepper, cells, megabytes)
        self._beat = beat
        self._changes = np.zeros(INITIAL_BEATS, np.int64)
        self._escaped_gliders = new_glider_table()
        self._glider_moves = glider_moves
        self._allocate_tile_arrays()

    def _allocate_tile_arrays(self) -> None:
        """Make the arrays that have an entry for each tile. `SoupWatch` and `TileJob` say what they hold."""
        self._arrays_store = self._tiles.store
        capacity = self._arrays_store.capacity
        self._counters = np.zeros(COUNTER_COUNT, np.int64)
        self._lacking_neighbours = np.empty(capacity, np.int64)
        self._ever_alive = np.zeros(capacity * SIDE, np.uint32)
        self._tile_fingerprints = np.zeros((capacity, 2), np.int64)

    def _follow_store(self) -> None:
        """Start the arrays afresh if the store has been replaced, since the tiles then have new numbers."""
        if self._arrays_store is not self._tiles.store:
            self._allocate_tile_arrays()

    @property
    def population(self) -> int:
        return self._tiles.population

    def pattern(self) -> Pattern:
        """Return the cells as they are now, counted from an arbitrary origin."""
        return self._tiles.pattern()

    def fill(self, cells: Array) -> None:
        self._tiles.prepare_for_refill(USUAL_CAPACITY)
        self._follow_store()
        blocks = np.array(cells, np.uint8, order="C", ndmin=3)
        soup_kernels.refill(
            self._tiles.store,
            blocks,
            self._escaped_gliders,
            self._ever_alive,
            self._tile_fingerprints,
            self.fingerprints,
        )
        self.generation = 0

    def run(self, earliest: int, latest: int, max_cells: float = math.inf) -> int:
        end = latest + -latest % self._beat  # Round up to a whole beat.
        while self.generation < end:
            period_beats = self._advance_toward(end, earliest, marks_cells=False)
            if period_beats:
                return period_beats * self._beat
        return 0

    def watch_window(self, window: int) -> Envelope:
        tiles = self._tiles
        start = self.generation
        if tiles.needs_room:
            tiles.make_room()
        while True:
            store = tiles.store
            snapshot = tiles.snapshot()
            tiles.wake_all()  # So that every tile is marked, in odd generations too.
            self._advance_toward(start + window, earliest=0, marks_cells=True)
            if self.generation == start + window and tiles.store is store:
                return self._list_marked_cells(window, snapshot.cells)
            # The store filled up. More room numbers the tiles afresh, so the window has to begin again.
            tiles.restore(snapshot, GROWTH_ON_RETRY * store.capacity)
            self.generation = start

    def _list_marked_cells(self, window: int, first_cells: Array) -> Envelope:
        store = self._tiles.store
        used = store.used[0]
        count = soup_kernels.count_envelope(store.planes, first_cells, self._ever_alive[: used * SIDE])
        places = np.empty((count, 2), np.int64)
        states = np.empty(count, np.uint8)
        soup_kernels.list_envelope(store.planes, store.places[:used], first_cells, self._ever_alive, places, states)
        return Envelope(window, places, states)

    def _advance_toward(self, end: int, earliest: int, marks_cells: bool) -> int:
        """Call the kernel once. It stops at generation `end`, or sooner if the soup repeats or the store is full.

        Returns the period with which the soup seems to repeat, in beats, or 0.
        """
        tiles = self._tiles
        if tiles.needs_room:
            tiles.make_room()
        self._follow_store()
        self._extend_logs(end)
        # These two are built by position, which is quicker, since a census does this millions of times.
        job = TileJob(
            self._counters,
            self._lacking_neighbours,
            tiles.present,
            self.generation % len(self._rule.roots),  # phase
            (end - self.generation) // 2,  # max_passes
            0,  # max_visits, which this kernel ignores
            1,  # parts
            marks_cells or len(self.fingerprints) > 0,  # keeps_odd
            NO_POPULATIONS,
            0,  # wanted_population
        )
        watch = SoupWatch(
            self.generation,
            self._beat,
            earliest,
            self._changes,
            self._ever_alive if marks_cells else NO_CELLS,
            self._escaped_gliders,
            self._glider_moves,
            self.fingerprints,
            self._tile_fingerprints,
        )
        passes, period, is_full = soup_kernels.run_soup(tiles.store, self._rule, NO_EDGES, job, tiles.scratch, watch)
        tiles.record_passes(passes, is_full)
        self.generation += 2 * passes

        # The kernel may have had no room to put the gliders back. That can only be done at a multiple of their period.
        while tiles.needs_room and self.generation % GLIDER_PERIOD == 0:
            tiles.make_room()
            had_room = put_back_gliders(tiles.store, tiles.present, self._escaped_gliders, self.generation)
            tiles.record_passes(0, ran_out_of_room=not had_room)
        return period

    def _extend_logs(self, end: int) -> None:
        """Make sure that the logs of changes and fingerprints have room up to generation `end`."""
        last_beat = end // self._beat
        if last_beat >= len(self._changes):
            self._changes = np.pad(self._changes, (0, last_beat))
        if 0 < len(self.fingerprints) <= end:
            self.fingerprints = np.pad(self.fingerprints, (0, end))
