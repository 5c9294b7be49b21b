"""The dish for rules of the 3x3 neighbourhood. A whole soup is run in a call or two of one kernel.

Every beat it counts the cells that differ from two generations ago, which takes a look only at the tiles that are
awake. When that count has begun to repeat, the pattern has probably settled.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import NO_POPULATIONS
from tca.sim.discrete.engines.soup_runner import Envelope, SoupRunner
from tca.sim.discrete.engines.tiles import transfer
from tca.sim.discrete.engines.tiles.edges import Edges
from tca.sim.discrete.engines.tiles.engine import Tiles
from tca.sim.discrete.engines.tiles.escaped_gliders import (
    CHECKED_EVERY,
    PERIOD,
    SHAPE,
    have_escaped,
    no_gliders,
    put_back,
    take_out,
)
from tca.sim.discrete.engines.tiles.fingerprints import fingerprint_of
from tca.sim.discrete.engines.tiles.layout import BORDER, ODD, OWNED, SIDE, TileStore, word_of
from tca.sim.discrete.engines.tiles.step_kernel import COUNTERS, IS_FULL, Job, Scratch, add_lacking, take_awake, visit
from tca.sim.discrete.engines.tiles.stepper import KernelRule, TileStepper
from tca.sim.discrete.pattern import Pattern
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import load, lowest_one, merged, ones_in_all, save

ROOM = 1024
"""Tiles. Few soups need more."""
MAX_SOUP_SIDE = 512
"""Of the cells that it can be filled with."""
LONGEST_LAG, FEWEST_REPEATS = 256, 3
"""In beats."""
NO_CELLS = np.zeros(0, np.uint32)


class Watch(NamedTuple):
    changes: Array
    """For each beat so far."""
    seen: Array
    """A plane for each tile, with the cells that have been alive. If this is not empty, nothing else is watched."""
    generation: int
    beat: int
    earliest: int
    gliders: Array
    """Those that have escaped, and are not in the tiles."""
    glider_ways: Array
    fingerprints: Array
    """One for each generation so far, unless it is empty. Gliders then stay in the tiles."""
    by_tile: Array
    """What each tile adds to the fingerprints of the latest odd and even generations."""


class TileSoupRunner(Tiles, SoupRunner):
    generation: int
    fingerprints = NO_POPULATIONS
    """To have one kept for each generation, give it an array that is not empty."""
    _beat: int
    _changes: Array
    _gliders: Array
    _glider_ways: Array

    def __init__(self, stepper: TileStepper, cells: Pattern, beat: int, megabytes: int, glider_moves: Array) -> None:
        stepper.compile()
        super().__init__(stepper, cells.origin, np.zeros((0, 2), np.int64), Edges.none(), megabytes)
        self._load(cells)
        self.generation, self._beat, self._changes = 0, beat, np.zeros(1024, np.int64)
        self._gliders, self._glider_ways = no_gliders(), glider_moves

    def _build(self, places: Array, cells: Array, capacity: int) -> None:
        super()._build(places, cells, capacity)
        capacity = len(self._store.places)
        self._counters, self._lacking = np.zeros(COUNTERS, np.int64), np.empty(capacity, np.int64)
        self._seen = np.zeros(capacity * SIDE, np.uint32)
        self._by_tile = np.zeros((capacity, 2), np.int64)

    def fill(self, cells: Array) -> None:
        if not ROOM <= len(self._store.places) <= 2 * ROOM:
            self._build(np.zeros((0, 2), np.int64), NO_CELLS, ROOM)
        _fill(
            self._store,
            np.array(cells, np.uint8, order="C", ndmin=3),
            self._gliders,
            self._seen,
            self._by_tile,
            self.fingerprints,
        )
        self.generation = 0
        self._present = 0
        self._is_full = False
        self._survey = None

    def _passes(self, until: int, earliest: int, seen: Array) -> int:
        """It stops early when the store is full."""
        if self._is_full:
            self._rebuild()
        if until // self._beat >= len(self._changes):
            self._changes = np.pad(self._changes, (0, until // self._beat))
        if 0 < len(self.fingerprints) <= until:
            self.fingerprints = np.pad(self.fingerprints, (0, until))
        phase = self.generation % len(self._stepper.rule.roots)
        passes = (until - self.generation) // 2
        keeps_odd = len(seen) + len(self.fingerprints) > 0
        job = Job(self._counters, self._lacking, self._present, phase, passes, 0, 1, keeps_odd, NO_POPULATIONS, 0)
        gliders = self._gliders, self._glider_ways
        watch = Watch(
            self._changes, seen, self.generation, self._beat, earliest, *gliders, self.fingerprints, self._by_tile
        )
        passes, lag, self._is_full = _run(self._store, self._stepper.rule, self._edges, job, self._scratch, watch)
        self.generation, self._present, self._survey = self.generation + 2 * passes, (self._present + passes) % 2, None
        while self._is_full and self.generation % PERIOD == 0:  # There may have been no room to put gliders back.
            self._rebuild()
            self._is_full = not put_back(self._store, self._present, self._gliders, self.generation)
        return lag

    def run(self, earliest: int, latest: int, max_cells: float = math.inf) -> int:
        while self.generation < latest + -latest % self._beat:
            if lag := self._passes(latest + -latest % self._beat, earliest, NO_CELLS):
                return lag * self._beat
        return 0

    def envelope(self, window: int) -> Envelope:
        while True:
            if self._is_full:
                self._rebuild()
            store = self._store
            end = self.generation + window
            first = store.cells[self._present, : store.used[0] * store.planes * SIDE].copy()
            store.awake[self._present, 1 : store.used[0]] = 1  # So that every tile is marked, in odd generations too.
            self._passes(end, 0, self._seen)
            if self.generation == end and self._store is store:
                count = _count(store.planes, first, self._seen[: store.used[0] * SIDE])
                places = np.empty((count, 2), np.int64)
                states = np.empty(count, np.uint8)
                _list(store.planes, store.places[: store.used[0]], first, self._seen, places, states)
                return Envelope(window, places, states)
            # More room numbers the tiles afresh, so the window has to begin again.
            planes = store.planes * SIDE
            self._build(store.places[1 : len(first) // planes], first[planes:], len(store.places))
            self._rebuild(4 * len(store.places))
            self.generation = end - window


_write, _add_all, _put_back = transfer.write.interpreted, transfer.add_all.interpreted, put_back.interpreted
CORNER = np.full((1, 2), 6)
"""A soup of 16x16 is then in the middle of one tile."""


@kernel
def _fill(store: TileStore, blocks: Array, gliders: Array, seen: Array, by_tile: Array, fingerprints: Array) -> None:
    used = store.used[0]
    gliders[:, SHAPE] = seen[: used * SIDE] = by_tile[:used] = fingerprints[:1] = 0
    store.cells[:, : used * store.planes * SIDE] = store.neighbours[: 8 * used] = store.awake[:, :used] = 0
    store.slots[:] = 0
    store.used[0] = 1
    _write(store, CORNER, blocks)
    _add_all(store, CORNER[:0], True)
    for tile in range(1, store.used[0] if len(fingerprints) else 0):
        fingerprints[0] += fingerprint_of(store, 0, tile)


@kernel
def _run(
    store: TileStore, rule: KernelRule, edges: Edges, job: Job, scratch: Scratch, watch: Watch
) -> tuple[int, int, bool]:
    """The passes made; the beats after which the changes repeat, or 0; and whether the store is full."""
    is_marking = len(watch.seen) > 0
    is_fingerprinting = len(watch.fingerprints) > 0
    for turn in range(job.most_passes):
        present = (job.present + turn) % 2
        generation = watch.generation + 2 * turn + 2
        beats, rest = divmod(generation, watch.beat)
        changes = group = 0
        groups = (store.used[0] + 63) // 64
        while group < groups:
            count = 0
            while group < groups and count < len(scratch.tiles) - 64:
                count = take_awake(store.awake[present], group, 0, scratch.tiles, count)
                group = group + 1
            visit(store, rule, edges, job, scratch, count, turn, False)
            for tile in scratch.tiles[: count * is_marking]:
                _mark(store, 1 - present, tile, watch.seen)
            for tile in scratch.tiles[: 0 if rest else count]:
                changes += _changes(store, tile)
            for tile in scratch.tiles[: count * is_fingerprinting]:
                watch.by_tile[tile, 0] = fingerprint_of(store, ODD, tile)
                watch.by_tile[tile, 1] = fingerprint_of(store, 1 - present, tile)
        if is_fingerprinting:
            watch.fingerprints[generation - 1] = watch.by_tile[: store.used[0], 0].sum()
            watch.fingerprints[generation] = watch.by_tile[: store.used[0], 1].sum()
        add_lacking(store, job)
        lag = 0
        if not rest:
            watch.changes[beats] = changes
            lag = _lag(watch.changes, beats) if generation >= watch.earliest and not is_marking else 0
        is_last = lag or turn + 1 == job.most_passes
        is_checked = generation % CHECKED_EVERY == 0 and not (is_marking or is_fingerprinting)
        if is_last or (is_checked and not have_escaped(store, 1 - present, watch.gliders, generation)):
            job.counters[IS_FULL] |= not _put_back(store, 1 - present, watch.gliders, generation)
        elif is_checked:
            take_out(store, 1 - present, watch.gliders, generation, watch.glider_ways)
        if lag or job.counters[IS_FULL]:
            is_full = job.counters[IS_FULL] > 0
            job.counters[IS_FULL] = 0
            return turn + 1, lag, is_full
    return job.most_passes, 0, False


def _changes(store: TileStore, tile: Any) -> Any:
    total = 0
    for first in range(tile * store.planes * SIDE, (tile + 1) * store.planes * SIDE, SIDE):
        total += ones_in_all(load(store.cells[0], first) ^ load(store.cells[1], first))
    return total


def _lag(changes: Array, last: int) -> int:
    if not changes[last]:
        return 1
    for lag in range(1, min(last // 3, LONGEST_LAG) + 1):
        repeats = 0
        while last - repeats > lag and changes[last - repeats] == changes[last - repeats - lag]:
            repeats += 1
            if repeats >= max(FEWEST_REPEATS, 2 * lag):
                return lag
    return 0


def _mark(store: TileStore, present: int, tile: Any, seen: Array) -> None:
    cells = load(seen, tile * SIDE)
    for at in range(tile * store.planes * SIDE, (tile + 1) * store.planes * SIDE, SIDE):
        cells = cells | load(store.cells[present], at) | load(store.cells[ODD], at)
    save(seen, tile * SIDE, cells)


@kernel
def _count(planes: int, first: Array, seen: Array) -> int:
    """Add the first cells to those that were seen, and count them all."""
    for plane in range(len(first) // SIDE):
        at = plane // planes * SIDE
        save(seen, at, load(seen, at) | load(first, plane * SIDE))
    total = 0
    for tile in range(len(seen) // SIDE):
        total += ones_in_all(load(seen, tile * SIDE))
    return total


@kernel
def _list(planes: int, tiles: Array, first: Array, seen: Array, places: Array, states: Array) -> None:
    """`tiles` has their places. It leaves `seen` empty."""
    count = 0
    for tile in range(1, len(tiles)):
        old_planes = planes if tile * planes * SIDE < len(first) else 0
        for row in range(OWNED if merged(load(seen, tile * SIDE)) else 0):
            word = word_of(row + BORDER)
            bits = np.int64(seen[tile * SIDE + word])
            seen[tile * SIDE + word] = 0
            while bits:
                bit = lowest_one(bits)
                bits = bits & bits - 1
                state = 0
                for plane in range(old_planes):
                    state |= (first[(tile * planes + plane) * SIDE + word] >> bit & 1) << plane
                places[count, 0] = tiles[tile, 0] * OWNED + bit - BORDER
                places[count, 1] = tiles[tile, 1] * OWNED + row
                states[count] = state
                count = count + 1
