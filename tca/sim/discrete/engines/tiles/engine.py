"""`Tiles`, the engine that holds cells in tiles. The package's docstring explains tiles, passes and the copies.

In short, a *pass* makes a *visit* to each tile that is awake, and takes it through two generations. It reads one copy
of the cells, the *present*, and writes another. The generation in between is stored, in the `ODD` copy, only if it is
wanted. A *job* is the passes of one call of `advance`, which lasts for a *slice* of a few milliseconds.
"""

import copy
import math
from time import monotonic, thread_time
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import NO_POPULATIONS, SLICE_SECONDS, PopulationLog, out_of_memory
from tca.sim.discrete.engines.tiles import step_kernel, transfer
from tca.sim.discrete.engines.tiles.edges import NO_EDGES, GridEdges, lay_tiles
from tca.sim.discrete.engines.tiles.layout import COPIES, ODD, OWNED, SIDE, TileStore, bytes_per_tile
from tca.sim.discrete.engines.tiles.passes import make_passes
from tca.sim.discrete.engines.tiles.step_kernel import TileJob, TileScratch
from tca.sim.discrete.engines.tiles.stepper import TileStepper
from tca.sim.discrete.engines.tiles.transfer import BEYOND_ANY_CELL
from tca.sim.discrete.pattern.builders import from_blocks, unique_rows
from tca.sim.discrete.pattern.pattern import MAX_SMALL_VOLUME, Pattern
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, reframed
from tca.sim.jit.thread_count import ThreadCount, start_helpers, wait_for

MIN_UNWATCHED_STEPS = 1024
"""While fewer steps than this are asked for, someone is probably watching, and will want odd generations again."""
MAX_PASSES_PER_JOB = 2**40
"""A limit that keeps the numbers of tickets, by which threads share out passes in `passes.py`, well within 64 bits."""
PARTS_PER_THREAD = 8
"""A shared pass has so many parts for each thread, so that the threads finish at about the same time."""
SLICES_FORESEEN = 4
"""How many slices of the work ahead count toward the decision to compile the rule."""
MAX_PLAUSIBLE_SLOWDOWN = 4
"""A job that takes this many times as long as expected is taken to have included compiling."""

CAPACITY_PER_LIVE_TILE = 3
"""A rebuilt store has room for so many tiles for each that holds a cell, and for `SPARE_TILES` more."""
SPARE_TILES = 1024
MAX_LOAD_AFTER_REBUILD = 0.9
"""The share of a rebuilt store that may be in use. A fuller store would soon have to be rebuilt again."""
GROWTH_WHILE_LOADING = 4
"""The factor by which the store grows when a pattern that is being loaded does not fit."""

MAX_READABLE_DISTANCE = 3 * 2**61
"""How far from the origin cells are read. It is farther than any tile, and still fits in 64 bits."""
MAX_SHIFT = 62
"""The most that a 64-bit coordinate is shifted by. A square of this size already holds every tile."""
NO_PLACES = np.zeros((0, 2), np.int64)
NO_CELLS = np.zeros(0, np.uint32)


class TileSnapshot(NamedTuple):
    """A copy of the present cells of a store, which later passes leave alone."""

    places: Array
    cells: Array
    """The words of all the tiles that were in use, laid out as in the store, and so beginning with tile 0."""


class Tiles:
    """The `Engine` for rules of the 3x3 neighbourhood, on the endless plane or on a bounded grid.

    Make one with `endless` or `bounded`.

    A soup runner steps the tiles with a kernel of its own, and not by `advance`. It passes `store`, `present` and
    `scratch` to that kernel, and reports the outcome to `record_passes`.
    """

    store: TileStore
    """The tiles. Making room replaces the store, and numbers the tiles afresh."""
    present: int
    """The copy of the cells that the next pass reads."""
    scratch: TileScratch
    """The working memory of the thread that steps this engine."""
    needs_room: bool
    """Whether tiles may be missing, so that `make_room` must be called before the next pass."""

    def __init__(
        self, stepper: TileStepper, origin: tuple[int, ...], places: Array, edges: GridEdges, megabytes: float
    ) -> None:
        """Start with empty tiles at `places`. `origin` is the place of the first cell that the tile at (0, 0) owns."""
        self._stepper = stepper
        self._origin = origin
        self._edges = edges
        self._megabytes = megabytes
        self._thread_count = ThreadCount()
        self.seconds_per_generation = 0.0
        """About how long one generation takes now, on one core."""
        self._shows_odd = False
        """Whether the current generation is the one in the `ODD` copy, just before the present.

        A single step makes a whole pass and shows that copy. The step after it has only to show the present.
        """
        self._replace_store(places, NO_CELLS, len(places) + 1)

    @classmethod
    def bounded(cls, stepper: TileStepper, grid: Grid, region: Region, cells: Array) -> "Tiles":
        """Lay tiles over all of `region`, whose edges are joined as those of `grid` are, and fill them with `cells`."""
        width, height = region.size
        places, edges = lay_tiles(grid, width, height, stepper.planes, stepper.outside)
        tiles = cls(stepper, region.origin, places, edges, megabytes=math.inf)
        transfer.write_blocks(tiles.store, np.zeros((1, 2), np.int64), np.array(cells[None], np.uint8, order="C"))
        return tiles

    @classmethod
    def endless(cls, stepper: TileStepper, cells: Pattern, megabytes: int) -> "Tiles":
        """Put a pattern on the endless plane, with tiles only where it has live cells."""
        tiles = cls(stepper, cells.origin, NO_PLACES, NO_EDGES, megabytes)
        for blocks, corners in cells.in_blocks():
            while not transfer.write_blocks(tiles.store, np.array(corners, order="C"), np.array(blocks, order="C")):
                tiles.make_room(GROWTH_WHILE_LOADING * tiles.store.capacity, with_neighbours=False)
        tiles.needs_room = True  # So that the tiles get their neighbours before the first pass.
        return tiles

    # Managing the store.

    def _replace_store(self, places: Array, cells: Array, capacity: int) -> None:
        """Make a new store, with awake tiles at `places` whose words are `cells`."""
        store = TileStore.empty(capacity, self._stepper.planes)
        transfer.add_tiles(store, places, False)
        tile_1_start = store.planes * SIDE
        store.cells[0, tile_1_start : tile_1_start + cells.size] = cells.ravel()
        self.store = store
        self.scratch = TileScratch.of(store, self._edges)
        self.present = 0
        self.needs_room = False
        self._keeps_odd = True
        """Whether passes store their middle generation in the `ODD` copy. Once one has not, that copy is stale."""
        self._visits_per_pass = len(places)
        self._cached_box: tuple[int, int, int, int] | None = None

    def make_room(self, min_capacity: int = 0, with_neighbours: bool = True) -> None:
        """Rebuild the store without its empty tiles, with room for new ones, and with every tile awake.

        If that would pass the limit on memory, this raises, and the cells are left whole.
        """
        max_capacity = int(self._megabytes * 2**20 / bytes_per_tile(self.store.planes))
        places, cells = self._live_tiles(self.present)
        reading_order = np.lexsort(places.T)  # Neighbours are then near each other in memory.
        places = places[reading_order]
        cells = cells[reading_order]
        capacity = max(min_capacity, CAPACITY_PER_LIVE_TILE * len(places) + SPARE_TILES)
        while True:
            self._replace_store(places, cells, min(capacity, max_capacity))
            fits = transfer.add_tiles(self.store, NO_PLACES, with_neighbours)
            if fits and self.store.used[0] < MAX_LOAD_AFTER_REBUILD * self.store.capacity:
                return
            if capacity >= max_capacity:
                self.needs_room = True
                raise out_of_memory(self._megabytes)
            capacity *= 2

    def _live_tiles(self, which_copy: int) -> tuple[Array, Array]:
        """Return the places and the words of the tiles that hold a live cell."""
        store = self.store
        used = store.used[0]
        cells = store.cells[which_copy].reshape(store.capacity, -1)[:used]
        is_live = cells.any(axis=1)
        return store.places[:used][is_live], cells[is_live]

    def wake_all(self) -> None:
        """Have the next pass visit every tile."""
        self.store.awake[self.present, 1 : self.store.used[0]] = 1

    def record_passes(self, passes: int, ran_out_of_room: bool) -> None:
        """Note that a kernel has changed the cells, and has made so many passes, which may be none."""
        self.present = (self.present + passes) % 2
        self.needs_room = ran_out_of_room
        self._cached_box = None

    def prepare_for_refill(self, capacity: int) -> None:
        """Give up the cells, for a caller that will clear `store` and write a new pattern into copy 0.

        The store is kept if it has room for between `capacity` tiles and twice as many.
        """
        if not capacity <= self.store.capacity <= 2 * capacity:
            self._replace_store(NO_PLACES, NO_CELLS, capacity)
        self.present = 0
        self.needs_room = False
        self._cached_box = None

    def snapshot(self) -> TileSnapshot:
        store = self.store
        used = store.used[0]
        return TileSnapshot(store.places[:used], store.cells[self.present, : used * store.planes * SIDE].copy())

    def restore(self, snapshot: TileSnapshot, min_capacity: int) -> None:
        """Go back to the cells of a snapshot, in a new store with room for at least so many tiles."""
        tile_1_start = self.store.planes * SIDE
        self._replace_store(snapshot.places[1:], snapshot.cells[tile_1_start:], len(snapshot.places))
        self.make_room(min_capacity)

    # Stepping.

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""
        if self._shows_odd:  # The last pass has already worked out the next generation.
            self._shows_odd = False
            self._cached_box = None
            if log:
                log.populations[0] = self.population
            return 1

        self._prepare_to_step(steps, wants_odd=steps == 1 or log is not None)
        if log:
            return self._advance_with_log(generation, steps, log)
        passes = self._run_job(generation, steps, NO_POPULATIONS, 0)
        self._shows_odd = steps == 1
        return 1 if self._shows_odd else 2 * passes

    def _prepare_to_step(self, steps: int, wants_odd: bool) -> None:
        # If the `ODD` copy has not been kept up, then the tiles that sleep have to be visited too, to work it out.
        must_visit_all = wants_odd and not self._keeps_odd
        if self.needs_room or (must_visit_all and not self._edges.tile_count):
            self.make_room()
        elif must_visit_all:
            self.wake_all()
        self._keeps_odd = wants_odd or (self._keeps_odd and steps < MIN_UNWATCHED_STEPS)

    def _advance_with_log(self, generation: int, steps: int, log: PopulationLog) -> int:
        # The kernel's log has two generations before the first step, and a single step still makes a whole pass.
        populations = np.zeros(2 + steps + 1, np.int64)
        populations[0] = self._population_of(ODD)
        populations[1] = self.population
        passes = self._run_job(generation, steps, populations, log.wanted)
        last_odd_population = populations[2 * passes]
        self._shows_odd = steps == 1 or bool(last_odd_population == log.wanted)
        taken = 2 * passes - 1 if self._shows_odd else 2 * passes
        log.populations[:taken] = populations[2 : 2 + taken]
        return taken

    def _run_job(self, generation: int, steps: int, populations: Array, wanted_population: int) -> int:
        """Make passes toward `steps` for about one slice of time, and return how many: at least one."""
        stepper = self._stepper
        max_passes = min(max(1, steps // 2), MAX_PASSES_PER_JOB)
        foreseen_visits = max(self._visits_per_pass, int(SLICES_FORESEEN * SLICE_SECONDS / stepper.visit_seconds))
        stepper.prepare_for_visits(min(self._visits_per_pass * max_passes, foreseen_visits))
        threads = 1 if len(populations) else self._thread_count.threads(self._visits_per_pass * stepper.visit_seconds)
        job = TileJob(
            counters=np.zeros(step_kernel.COUNTER_COUNT, np.int64),
            lacking_neighbours=np.empty(self.store.capacity, np.int64),
            present=self.present,
            phase=generation % len(stepper.rule.roots),
            max_passes=max_passes,
            max_visits=int(threads * SLICE_SECONDS / stepper.visit_seconds),
            parts=PARTS_PER_THREAD * threads if threads > 1 else 1,
            keeps_odd=self._keeps_odd,
            populations=populations,
            wanted_population=wanted_population,
        )

        wall_start = monotonic()
        thread_start = thread_time()
        self._share_job(job, threads)
        wall_seconds = monotonic() - wall_start
        thread_seconds = thread_time() - thread_start

        counters: list[int] = job.counters.tolist()
        passes = counters[step_kernel.PASSES_DONE]
        visits = counters[step_kernel.VISITS]
        self.record_passes(passes, bool(counters[step_kernel.IS_FULL]))
        self._visits_per_pass = visits // passes
        self._thread_count.record_slice(threads, visits, wall_seconds, thread_seconds)
        self._estimate_cost(measured_seconds=threads * thread_seconds / (2 * passes))
        return passes

    def _share_job(self, job: TileJob, threads: int) -> None:
        """Do a job on this thread, with others to help if `threads` is more than 1."""
        store = self.store
        rule = self._stepper.rule
        if threads == 1:
            make_passes(store, rule, self._edges, job, self.scratch)
            return

        def help_out() -> None:
            make_passes(store, rule, self._edges, job, TileScratch.of(store, self._edges))

        helpers = start_helpers(help_out, threads - 1)
        make_passes(store, rule, self._edges, job, self.scratch)
        if not job.counters[step_kernel.IS_OVER]:  # One of the helpers has been held up.
            wait_for(helpers)

    def _estimate_cost(self, measured_seconds: float) -> None:
        """Set `seconds_per_generation` to what was measured, unless that is no guide to the future."""
        expected_seconds = self._visits_per_pass * self._stepper.best_visit_seconds / 2
        is_plausible = measured_seconds < MAX_PLAUSIBLE_SLOWDOWN * expected_seconds
        is_guide = is_plausible and self._stepper.is_fully_compiled
        self.seconds_per_generation = measured_seconds if is_guide else expected_seconds

    # Reading the cells.

    @property
    def _shown_copy(self) -> int:
        return ODD if self._shows_odd else self.present

    @property
    def population(self) -> int:
        return self._population_of(self._shown_copy)

    def _population_of(self, which_copy: int) -> int:
        store = self.store
        return transfer.population(store.cells[which_copy], store.planes, store.used)

    @property
    def bounds(self) -> Region:
        if self._cached_box is None:
            self._cached_box = transfer.bounding_box(self.store, self._shown_copy)
        left, top, right, bottom = self._cached_box
        if left > right:
            return Region.empty(2)
        corner = self._origin[0] + left, self._origin[1] + top
        return Region(corner, (right - left + 1, bottom - top + 1))

    def cells(self, region: Region) -> Array:
        readable = region
        if region.origin != self._origin:  # A whole bounded grid is read at every frame, and needs no clipping.
            readable = region & Region(self._origin, (0, 0)).grown(MAX_READABLE_DISTANCE)
        blocks = np.zeros((1, *readable.shape), np.uint8)
        if readable.volume:
            corner = [start - origin for start, origin in zip(readable.origin, self._origin, strict=True)]
            transfer.read_blocks(self.store, self._shown_copy, np.array([corner], np.int64), blocks)
        return reframed(blocks[0], readable, region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        first_square = [(start - base) >> shift for start, base in zip(origin, self._origin, strict=True)]
        left, top = (max(-BEYOND_ANY_CELL, min(place, BEYOND_ANY_CELL)) for place in first_square)
        counts = np.zeros(size[::-1], np.int64)
        transfer.count_in_squares(self.store, self._shown_copy, left, top, min(shift, MAX_SHIFT), counts)
        return counts

    def pattern(self) -> Pattern:
        bounds = self.bounds
        if bounds.volume <= max(MAX_SMALL_VOLUME, self.nbytes):
            return Pattern.of_trimmed(self.cells(bounds), bounds.origin)
        # A sparse pattern becomes a tree, whose blocks must have a side that is a power of two. So read each block of
        # 32x32 cells that holds one of the four corners of a live tile.
        tile_places, _ = self._live_tiles(self._shown_copy)
        last = OWNED - 1
        corners = [tile_places * OWNED + offset for offset in ((0, 0), (0, last), (last, 0), (last, last))]
        block_places, _ = unique_rows(np.concatenate(corners) // SIDE)
        return Pattern.of_tree(from_blocks(self._read_square_blocks, block_places, SIDE, self._origin))

    def _read_square_blocks(self, block_places: Array) -> Array:
        blocks = np.zeros((len(block_places), SIDE, SIDE), np.uint8)
        transfer.read_blocks(self.store, self._shown_copy, block_places * SIDE, blocks)
        return blocks

    def copy(self) -> "Tiles":
        store = self.store
        # Only the words in use are copied, since memory that is never written costs nothing.
        cells = np.zeros(store.cells.shape, np.uint32)
        copies_in_use = COPIES if self._keeps_odd else 2
        words_in_use = store.used[0] * store.planes * SIDE
        cells[:copies_in_use, :words_in_use] = store.cells[:copies_in_use, :words_in_use]
        twin = copy.copy(self)
        twin.store = store._replace(
            cells=cells,
            places=store.places.copy(),
            neighbours=store.neighbours.copy(),
            awake=store.awake.copy(),
            slots=store.slots.copy(),
            used=store.used.copy(),
        )
        twin.scratch = TileScratch.of(store, self._edges)
        twin._thread_count = ThreadCount()
        return twin

    @property
    def nbytes(self) -> int:
        return int(self.store.used[0]) * bytes_per_tile(self.store.planes)
