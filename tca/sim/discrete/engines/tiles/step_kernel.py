"""The code that visits tiles: it takes a batch of them through two generations, and wakes those that see a change.

These plain functions are compiled into the kernels of `passes.py` and `soup_kernels.py`. An index is cast to an
unsigned type where that spares numba a test for negative indices.

A tile is stepped in a *window*: a working copy of it, whose border is filled in from its neighbours. A *plane* holds
one bit of each cell's state, in a word for each row. The package's docstring has diagrams.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.edges import GHOST_BIT, GHOST_WORD, SOURCE_BIT, SOURCE_WORD, GridEdges
from tca.sim.discrete.engines.tiles.layout import (
    BORDER,
    DIRECTIONS,
    EAST,
    GROUP_SIZE,
    NORTH,
    ODD,
    OWNED,
    OWNED_COLUMNS,
    SIDE,
    SOUTH,
    WEST,
    TileStore,
    add_missing_neighbours,
    directions_reached,
    row_of,
    word_of,
)
from tca.sim.discrete.engines.tiles.machine_code import MAX_TILES_TOGETHER
from tca.sim.discrete.engines.tiles.stepper import KernelRule
from tca.sim.discrete.engines.tree_step import next_state_at
from tca.sim.jit.machine import (
    atomic_add,
    call_machine_code,
    load_vector,
    lowest_set_bit,
    or_of_words,
    store_vector,
    word_at,
)

# The indices of `TileJob.counters`, which all the threads of a job share. `passes.py` explains parts and tickets.
NEXT_TICKET = 0
PARTS_FINISHED = 1
VISITS = 2  # The work so far, in visits to tiles.
LACKING_COUNT = 3  # The length of the list in `TileJob.lacking_neighbours`.
IS_FULL = 4  # Not 0 if a tile was needed that the store had no room for.
IS_OVER = 5
PASSES_DONE = 6
OPEN_PASS = 7  # The number of the latest pass whose tickets may be taken.
HAS_STALLED = 8  # Not 0 if a thread has given up waiting for another.
COUNTER_COUNT = 9

MIN_BATCH = 16
"""The fewest tiles that are visited together, if so many are awake."""
BYTES_TO_BITS = 0x0102040810204080
"""Multiplying eight bytes of 0 or 1 by this gathers them as the eight bits of the highest byte."""
OWNED_MASK = np.zeros(SIDE, np.uint32)
"""A plane whose bits are set for the cells that a tile owns."""
OWNED_MASK[word_of(np.arange(BORDER, BORDER + OWNED))] = OWNED_COLUMNS
INNER_COLUMNS = (1 << (SIDE - 2)) - 1
"""A bit for the left column of each 3x3 block that fits within a row."""


class TileJob(NamedTuple):
    """An order to a kernel to make some passes, and the state that the threads share while they do.

    `TileSoupRunner` builds this by position, so the order of the fields matters.
    """

    counters: Array
    """The shared counters, whose indices are named at the top of this module. They start at 0."""
    lacking_neighbours: Array
    """Room to list the tiles that may need new neighbours after the current pass."""
    present: int
    """The copy of the cells that the first pass reads."""
    phase: int
    """The step of the rule's cycle with which the first pass begins."""
    max_passes: int
    max_visits: int
    """The job ends after the pass in which it has made so many visits."""
    parts: int
    """How many parts each pass is cut into, for threads to share."""
    keeps_odd: bool
    """Whether the generation in the middle of a pass is stored, in the `ODD` copy."""
    populations: Array
    """A log of populations, or an empty array if none is wanted. A job with a log must have only one thread.

    The log starts with the populations of the `ODD` copy and of the present, and gains one for each generation.
    """
    wanted_population: int
    """A job with a log ends after the pass in which a generation has this population."""


class TileScratch(NamedTuple):
    """The working memory of one thread."""

    tiles: Array
    """The numbers of the tiles in the batch that is being visited."""
    windows: Array
    """The cells of the batch with their borders, tile after tile. Row 0 has even generations and row 1 the odd one."""
    states: Array
    """One window as a byte for each cell, for a rule that is stepped by its decision tree."""

    @classmethod
    def of(cls, store: TileStore, edges: GridEdges) -> "TileScratch":
        max_batch = max(MIN_BATCH + GROUP_SIZE, edges.tile_count)
        # Machine code steps several tiles at once, and so may run past the end of a batch.
        window_count = max_batch + MAX_TILES_TOGETHER
        return cls(
            tiles=np.empty(max_batch, np.int64),
            windows=np.empty((2, window_count * store.planes * SIDE), np.uint32),
            states=np.zeros((SIDE, SIDE), np.uint8),
        )


def take_awake_tiles(awake: Array, group: int, edge_count: int, tiles: Array, count: int) -> int:
    """Add the awake tiles of one group to the `count` that are in `tiles`, clear their flags, and return the new count.

    Tile 0 and the `edge_count` edge tiles are left out.
    """
    awake_bits = 0
    flags_in_eights = awake.view(np.int64)
    for eight in range(8):
        index = np.uint64(8 * group + eight)
        eight_bits = ((flags_in_eights[index] * BYTES_TO_BITS) >> 56) & 0xFF
        awake_bits |= eight_bits << (8 * eight)
        flags_in_eights[index] = 0
    while awake_bits:
        tile = GROUP_SIZE * group + lowest_set_bit(awake_bits)
        tiles[np.uint64(count)] = tile
        count = count + (tile > edge_count)  # A tile that is left out is overwritten, which needs no branch.
        awake_bits = awake_bits & (awake_bits - 1)  # Clear the lowest bit.
    return count


def visit_batch(
    store: TileStore,
    rule: KernelRule,
    edges: GridEdges,
    job: TileJob,
    scratch: TileScratch,
    count: int,
    pass_number: int,
    is_edge_batch: bool,
) -> None:
    """Take the first `count` of `scratch.tiles` through the two generations of a pass.

    Each stage is done for all the tiles before the next, so that the processor can overlap their work.
    """
    present = (job.present + pass_number) % 2
    tile_words = store.planes * SIDE
    windows = scratch.windows
    for index in range(count):
        _fill_window(store, store.cells[present], scratch.tiles[index], windows[0], index * tile_words)

    for step in range(2):
        phase = (job.phase + 2 * pass_number + step) % len(rule.roots)
        before = windows[step]
        after = windows[1 - step]
        if is_edge_batch:
            _fill_ghost_cells(before, edges.ghost_bits)
        if rule.addresses[phase]:
            call_machine_code(rule.addresses[phase], before, after, count)
        else:
            for index in range(count):
                start = index * tile_words
                _step_by_tree(rule, phase, store.planes, before[start:], after[start:], scratch.states)

    is_bounded = len(edges.on_grid_masks) > 0
    for index in range(count):
        mask = load_vector(edges.on_grid_masks, index * SIDE) if is_edge_batch else load_vector(OWNED_MASK, 0)
        _store_and_wake(store, rule, job, is_bounded, present, scratch.tiles[index], windows, index * tile_words, mask)


def add_lacking_neighbours(store: TileStore, job: TileJob) -> None:
    """Add the tiles that the last pass found to be missing. Only one thread may be at work."""
    for index in range(job.counters[LACKING_COUNT]):
        job.counters[IS_FULL] |= not add_missing_neighbours(store, job.lacking_neighbours[index])
    job.counters[LACKING_COUNT] = 0


def _neighbour(store: TileStore, tile: Any, direction: int) -> Any:
    return np.int64(store.neighbours[np.uint64(DIRECTIONS * tile + direction)])


def _neighbour_start(store: TileStore, tile: Any, direction: int) -> Any:
    """Return the index of the first word of a tile's neighbour."""
    return _neighbour(store, tile, direction) * store.planes * SIDE


def _neighbour_row(store: TileStore, cells: Array, tile: Any, direction: int, word: Any) -> Any:
    """Return a row of the neighbour to the `NORTH` or the `SOUTH`, with its ends filled from the corner neighbours."""
    # Directions are numbered in reading order, so the corners are those just before and after `direction`.
    west = cells[np.uint64(_neighbour_start(store, tile, direction - 1) + word)]
    east = cells[np.uint64(_neighbour_start(store, tile, direction + 1) + word)]
    middle = cells[np.uint64(_neighbour_start(store, tile, direction) + word)]
    return middle | (west >> OWNED) | (east << OWNED)


def _fill_window(store: TileStore, cells: Array, tile: Any, windows: Array, window_start: int) -> None:
    """Copy a tile into its window, and fill the border from its neighbours."""
    for plane in range(store.planes):
        offset = plane * SIDE
        west = load_vector(cells, _neighbour_start(store, tile, WEST) + offset)
        east = load_vector(cells, _neighbour_start(store, tile, EAST) + offset)
        middle = load_vector(cells, tile * store.planes * SIDE + offset)
        # Stored borders are empty, so adding is the same as a bitwise or, and some processors shift and add in one.
        store_vector(windows, window_start + offset, (middle + (west >> OWNED)) | (east << OWNED))
        for row in range(BORDER):
            above = _neighbour_row(store, cells, tile, NORTH, offset + word_of(OWNED + row))
            below = _neighbour_row(store, cells, tile, SOUTH, offset + word_of(BORDER + row))
            windows[np.uint64(window_start + offset + word_of(row))] = above
            windows[np.uint64(window_start + offset + word_of(BORDER + OWNED + row))] = below


def _fill_ghost_cells(windows: Array, ghost_bits: Array) -> None:
    for index in range(len(ghost_bits)):
        word = np.uint32(ghost_bits[index, GHOST_WORD])
        bit = ghost_bits[index, GHOST_BIT]
        source_word = ghost_bits[index, SOURCE_WORD]
        source_bit = ghost_bits[index, SOURCE_BIT]
        has_source = source_word >= 0
        value = (windows[source_word] >> source_bit) & 1 if has_source else source_bit
        windows[word] = (windows[word] & ~(1 << bit)) | (value << bit)


def _store_and_wake(
    store: TileStore,
    rule: KernelRule,
    job: TileJob,
    is_bounded: bool,
    present: int,
    tile: Any,
    windows: Array,
    window_start: int,
    mask: Any,
) -> None:
    """Store the cells of a stepped window that are within `mask`, and wake the tiles that can see a change."""
    # A tile may sleep if a pass leaves it the same, since the next pass would too. That fails for a rule that takes
    # more than two different steps in turn, so under such a rule every live cell counts as a change.
    has_long_cycle = len(rule.roots) > 2
    changed_anywhere = changed_at_top = changed_at_bottom = 0
    for plane in range(store.planes):
        plane_start = (tile * store.planes + plane) * SIDE
        old = load_vector(store.cells[present], plane_start)
        new = load_vector(windows[0], window_start + plane * SIDE) & mask
        store_vector(store.cells[1 - present], plane_start, new)
        changes = old | new if has_long_cycle else old ^ new
        changed_anywhere |= or_of_words(changes)
        changed_at_top |= word_at(changes, word_of(BORDER)) | word_at(changes, word_of(BORDER + 1))
        changed_at_bottom |= word_at(changes, word_of(OWNED)) | word_at(changes, word_of(OWNED + 1))
        if job.keeps_odd:
            store_vector(store.cells[ODD], plane_start, load_vector(windows[1], window_start + plane * SIDE) & mask)

    # On a bounded grid, a later step of such a rule may fill empty space, so not even an empty tile may sleep.
    if changed_anywhere or (has_long_cycle and is_bounded):
        awake = store.awake[1 - present]
        reached = directions_reached(changed_anywhere, changed_at_top, changed_at_bottom)
        lacks_a_neighbour = False
        awake[np.uint64(tile)] = 1
        for direction in range(DIRECTIONS):
            # Wake the neighbour if the change reaches it, or else this tile again. The choice is made with a mask,
            # since the processor could not predict a branch.
            all_ones_if_reached = -((reached >> direction) & 1)
            woken = np.uint64(tile ^ ((tile ^ _neighbour(store, tile, direction)) & all_ones_if_reached))
            awake[woken] = 1
            lacks_a_neighbour = lacks_a_neighbour | (woken == 0)  # Tile 0 stands for one that does not exist.
        if lacks_a_neighbour and not is_bounded:
            job.lacking_neighbours[atomic_add(job.counters, LACKING_COUNT, 1)] = tile


def _step_by_tree(rule: KernelRule, phase: int, planes: int, window: Array, result: Array, states: Array) -> None:
    """Take one window through one generation, a cell at a time. This is slow, but needs no machine code for the rule.

    `states` must be empty, and is left so.
    """
    nodes = rule.nodes
    root = rule.roots[phase]
    for plane in range(planes):
        for word in range(SIDE):
            bits = np.int64(window[plane * SIDE + word])
            result[plane * SIDE + word] = 0
            while bits:
                states[row_of(word), lowest_set_bit(bits)] |= 1 << plane
                bits &= bits - 1  # Clear the lowest bit.

    for y in range(1, SIDE - 1):
        above = states[y - 1]
        row = states[y]
        below = states[y + 1]
        # If empty space stays empty, only the 3x3 blocks that hold a live cell need to be looked up.
        live_columns = 0 if rule.is_quiet else -1
        for start in range(0, planes * SIDE, SIDE):
            live_columns |= window[start + word_of(y - 1)] | window[start + word_of(y)] | window[start + word_of(y + 1)]
        left_columns = (live_columns | (live_columns >> 1) | (live_columns >> 2)) & INNER_COLUMNS
        while left_columns:
            left = np.uint32(lowest_set_bit(left_columns))
            left_columns = left_columns & (left_columns - 1)
            state = next_state_at(nodes, root, above, row, below, left)
            for plane in range(planes):
                result[plane * SIDE + word_of(y)] |= ((state >> plane) & 1) << (left + 1)
    states[:] = 0
