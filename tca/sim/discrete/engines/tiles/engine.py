"""Cells in tiles, on an endless plane or on a bounded grid."""

import copy
import math
from time import monotonic, thread_time

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import NO_POPULATIONS, SLICE, PopulationLog, out_of_memory
from tca.sim.discrete.engines.tiles import step_kernel, transfer
from tca.sim.discrete.engines.tiles.edges import Edges, tiling
from tca.sim.discrete.engines.tiles.layout import ODD, OWNED, SIDE, TileStore, bytes_per_tile
from tca.sim.discrete.engines.tiles.stepper import TileStepper
from tca.sim.discrete.pattern import SMALL, Pattern
from tca.sim.discrete.pattern.builders import from_blocks, grouped
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, reframed
from tca.sim.jit.thread_count import ThreadCount, start_helpers, wait_for

FEW_STEPS = 1024
"""While it is stepped by fewer than this, someone is probably watching, and will want odd generations too."""


class Tiles:
    def __init__(
        self, stepper: TileStepper, origin: tuple[int, ...], places: Array, edges: Edges, megabytes: float
    ) -> None:
        self._stepper = stepper
        self._origin = origin
        self._edges = edges
        self._megabytes = megabytes
        self._thread_count = ThreadCount()
        self.generation_seconds = 0.0
        """About how long one generation takes now, on one core."""
        self._present, self._is_odd = 0, False
        """`_present` is the copy that the next pass reads. A single step makes a whole pass and shows the `ODD` copy;
        the step after that has only to show `_present`."""
        self._build(places, np.zeros((0, 0), np.uint32), len(places) + 1)

    @classmethod
    def bounded(cls, stepper: TileStepper, grid: Grid, region: Region, cells: Array) -> "Tiles":
        tiles = cls(stepper, region.origin, *tiling(grid, *region.size, stepper.planes, stepper.outside), math.inf)
        transfer.write(tiles._store, np.zeros((1, 2), np.int64), np.array(cells[None], np.uint8, order="C"))
        return tiles

    @classmethod
    def endless(cls, stepper: TileStepper, cells: Pattern, megabytes: int) -> "Tiles":
        tiles = cls(stepper, cells.origin, np.zeros((0, 2), np.int64), Edges.none(), megabytes)
        tiles._load(cells)
        return tiles

    def _load(self, cells: Pattern) -> None:
        for blocks, corners in cells.in_blocks():
            while not transfer.write(self._store, np.array(corners, order="C"), np.array(blocks, order="C")):
                self._rebuild(4 * len(self._store.places), surrounds=False)
        self._is_full = True  # So that the tiles get their neighbours before the first pass.

    def _build(self, places: Array, cells: Array, capacity: int) -> None:
        """Every tile is awake in the new store."""
        store = self._store = TileStore.empty(capacity, self._stepper.planes)
        transfer.add_all(store, places, False)
        store.cells[0, store.planes * SIDE :][: cells.size] = cells.ravel()
        self._present, self._keeps_odd, self._is_full, self._visits = 0, True, False, len(places)
        self._scratch = step_kernel.Scratch.of(store, self._edges)
        self._survey: tuple[int, int, int, int] | None = None

    def _rebuild(self, capacity: int = 0, surrounds: bool = True) -> None:
        """Drop the tiles that are empty, and make room for new ones."""
        most = int(self._megabytes * 2**20 / bytes_per_tile(self._store.planes))
        places, cells = self._used(self._present)
        order = np.lexsort(places.T)  # Neighbours are then near each other in memory.
        places, cells, capacity = places[order], cells[order], max(capacity, 3 * len(places) + 1024)
        while True:
            self._build(places, cells, min(capacity, most))
            has_room = transfer.add_all(self._store, places[:0], surrounds)
            if has_room and self._store.used[0] < 0.9 * len(self._store.places):
                return
            if capacity >= most:
                self._is_full = True
                raise out_of_memory(self._megabytes)
            capacity *= 2

    def _used(self, which: int) -> tuple[Array, Array]:
        """The places and the cells of the tiles that hold anything."""
        store = self._store
        cells = store.cells[which].reshape(len(store.places), -1)[: store.used[0]]
        is_used = cells.any(axis=1)
        return store.places[: len(cells)][is_used], cells[is_used]

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        self._survey = None
        if self._is_odd:
            self._is_odd = False
            if log:
                log.populations[0] = self.population
            return 1
        wants_odd = steps == 1 or log is not None
        needs_odd = wants_odd and not self._keeps_odd  # Then the tiles that sleep have to work it out too.
        if self._is_full or (needs_odd and not len(self._edges.inside)):
            self._rebuild()
        elif needs_odd:
            self._store.awake[self._present, 1 : self._store.used[0]] = 1
        self._keeps_odd = wants_odd or (self._keeps_odd and steps < FEW_STEPS)
        populations, wanted = (np.zeros(steps + 3, np.int64), log.wanted) if log else (NO_POPULATIONS, 0)
        if log:
            populations[:2] = self._population(ODD), self.population
        passes = self._visit(generation, min(max(1, steps // 2), 2**40), populations, wanted)
        self._present = (self._present + passes) % 2
        self._is_odd = steps == 1 or bool(log and populations[2 * passes] == wanted)
        taken = 2 * passes - self._is_odd
        if log:
            log.populations[:taken] = populations[2 : 2 + taken]
        return taken

    def _visit(self, generation: int, passes: int, populations: Array, wanted: int) -> int:
        store = self._store
        stepper = self._stepper
        stepper.expect(min(self._visits * passes, max(self._visits, int(4 * SLICE / stepper.visit_seconds))))
        threads = 1 if len(populations) else self._thread_count.threads(self._visits * stepper.visit_seconds)
        job = step_kernel.Job(
            counters=np.zeros(step_kernel.COUNTERS, np.int64),
            lacking=np.empty(len(store.places), np.int64),
            present=self._present,
            phase=generation % len(stepper.rule.roots),
            most_passes=passes,
            most_visits=int(threads * SLICE / stepper.visit_seconds),
            parts=8 * threads if threads > 1 else 1,
            keeps_odd=self._keeps_odd,
            populations=populations,
            wanted=wanted,
        )

        def help_out() -> None:
            step_kernel.advance(store, stepper.rule, self._edges, job, step_kernel.Scratch.of(store, self._edges))

        started = monotonic()
        own_started = thread_time()
        helpers = start_helpers(help_out, threads - 1) if threads > 1 else []
        step_kernel.advance(store, stepper.rule, self._edges, job, self._scratch)
        if helpers and not job.counters[step_kernel.IS_OVER]:  # One of them has been held up.
            wait_for(helpers)
        seconds, own_seconds = monotonic() - started, thread_time() - own_started
        counters: list[int] = job.counters.tolist()
        passes, visits = counters[step_kernel.PASSES], counters[step_kernel.VISITS]
        self._visits, self._is_full = visits // passes, bool(counters[step_kernel.IS_FULL])
        self._thread_count.note(threads, visits, seconds, own_seconds)
        # A time is no guide if the rule is not yet compiled, or if it is so long that it included compiling.
        measured = threads * own_seconds / passes / 2 if stepper.is_ready else math.inf
        usual = self._visits * stepper.best_seconds / 2
        self.generation_seconds = measured if measured < 4 * usual else usual
        return passes

    @property
    def _shown(self) -> int:
        return ODD if self._is_odd else self._present

    @property
    def population(self) -> int:
        return self._population(self._shown)

    def _population(self, which: int) -> int:
        store = self._store
        return transfer.population(store.cells[which], store.planes, store.used)

    @property
    def bounds(self) -> Region:
        left, top, right, bottom = self._survey = self._survey or transfer.survey(self._store, self._shown)
        corner = self._origin[0] + left, self._origin[1] + top
        return Region(corner, (right - left + 1, bottom - top + 1)) if left <= right else Region.empty(2)

    def cells(self, region: Region) -> Array:
        shared = region if region.origin == self._origin else region & Region(self._origin, (0, 0)).grown(3 * 2**61)
        cells = np.zeros((1, *shared.shape), np.uint8)
        if shared.volume:
            corner = [start - base for start, base in zip(shared.origin, self._origin, strict=True)]
            transfer.read(self._store, self._shown, np.array([corner], np.int64), cells)
        return reframed(cells[0], shared, region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        left, top = (max(-(2**62), min(a - b >> shift, 2**62)) for a, b in zip(origin, self._origin, strict=True))
        counts = np.zeros(size[::-1], np.int64)
        transfer.count(self._store, self._shown, left, top, min(shift, 62), counts)
        return counts

    def pattern(self) -> Pattern:
        if (bounds := self.bounds).volume <= max(SMALL, self.nbytes):
            return Pattern.of_trimmed(self.cells(bounds), bounds.origin)
        corners = self._used(self._shown)[0] * OWNED
        places, _ = grouped(
            np.concatenate([(corners + np.multiply(end, OWNED - 1)) // SIDE for end in np.ndindex(2, 2)])
        )
        return Pattern.of_tree(from_blocks(self._blocks, places, SIDE, self._origin))

    def _blocks(self, places: Array) -> Array:
        blocks = np.zeros((len(places), SIDE, SIDE), np.uint8)
        transfer.read(self._store, self._shown, places * SIDE, blocks)
        return blocks

    def copy(self) -> "Tiles":
        twin = copy.copy(self)
        store = self._store
        cells = np.zeros(store.cells.shape, np.uint32)
        used = store.used[0] * store.planes * SIDE
        for which in range(3 if self._keeps_odd else 2):  # Memory that is never written costs nothing.
            cells[which, :used] = store.cells[which, :used]
        twin._thread_count = ThreadCount()
        twin._scratch = step_kernel.Scratch.of(store, self._edges)
        twin._store = TileStore._make([cells, *map(copy.copy, store[1:])])
        return twin

    @property
    def nbytes(self) -> int:
        return int(self._store.used[0]) * bytes_per_tile(self._store.planes)
