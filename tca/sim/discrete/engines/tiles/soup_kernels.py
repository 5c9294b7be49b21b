"""The kernels of `TileSoupRunner`, which run a whole soup in a call or two.

Once in each beat, the kernel counts the bits that differ from two generations earlier. That needs a look only at the
tiles that are awake. When this count has begun to repeat, the soup has probably settled.

A *beat* is a number of generations that the commonest periods divide. A *window* is here a run of generations, and not
the working copy of a tile. Its *envelope* is every cell that is alive at some time in it. The plain functions here are
compiled into the kernels that call them.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles import transfer
from tca.sim.discrete.engines.tiles.edges import GridEdges
from tca.sim.discrete.engines.tiles.escaped_gliders import (
    GENERATIONS_BETWEEN_CHECKS,
    SHAPE,
    are_all_still_escaped,
    put_back_gliders,
    take_out_gliders,
)
from tca.sim.discrete.engines.tiles.fingerprints import tile_fingerprint
from tca.sim.discrete.engines.tiles.layout import BORDER, DIRECTIONS, GROUP_SIZE, ODD, OWNED, SIDE, TileStore, word_of
from tca.sim.discrete.engines.tiles.step_kernel import (
    IS_FULL,
    TileJob,
    TileScratch,
    add_lacking_neighbours,
    take_awake_tiles,
    visit_batch,
)
from tca.sim.discrete.engines.tiles.stepper import KernelRule
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import count_vector_bits, load_vector, lowest_set_bit, or_of_words, store_vector

MAX_PERIOD_BEATS = 256
"""The longest period that is looked for in the counts of changes."""
MIN_MATCHING_BEATS = 3
"""The fewest counts in a row that must match those of one period earlier. They must also cover two whole periods."""
SOUP_CORNER = np.full((1, 2), 6)
"""Where a soup's first cell goes. The usual soup of 16x16 is then in the middle of one tile."""
ODD_GENERATION, EVEN_GENERATION = range(2)
"""The columns of `SoupWatch.tile_fingerprints`."""

# One kernel cannot call another, but it can call the plain function that the other is made from.
_write_blocks = transfer.write_blocks.interpreted
_add_tiles = transfer.add_tiles.interpreted
_put_back_gliders = put_back_gliders.interpreted


class SoupWatch(NamedTuple):
    """What `run_soup` looks for as it steps, and the arrays in which it notes what it sees.

    `TileSoupRunner` builds this by position, so the order of the fields matters.
    """

    generation: int
    """The generation at which the call begins."""
    beat: int
    """The generations from one count of the changes to the next."""
    earliest: int
    """The first generation at which to look for a period."""
    changes: Array
    """The count of changed bits at each beat so far."""
    ever_alive: Array
    """A plane for each tile, in which every cell that lives is marked, or an empty array if that is not wanted.

    While cells are marked, no period is looked for, and gliders stay in the tiles.
    """
    escaped_gliders: Array
    """The table of the gliders that have been taken out of the tiles."""
    glider_moves: Array
    """How each 3x3 shape moves, if it is a glider under this rule."""
    fingerprints: Array
    """The fingerprint of each generation so far, or an empty array if none are wanted.

    While fingerprints are taken, gliders stay in the tiles.
    """
    tile_fingerprints: Array
    """What each tile adds to the fingerprints of the latest odd and even generations."""


@kernel
def refill(
    store: TileStore, blocks: Array, gliders: Array, ever_alive: Array, tile_fingerprints: Array, fingerprints: Array
) -> None:
    """Clear all that the last soup left, and write the new soup, which is the one block in `blocks`."""
    used = store.used[0]
    gliders[:, SHAPE] = 0
    ever_alive[: used * SIDE] = 0
    tile_fingerprints[:used] = 0
    store.cells[:, : used * store.planes * SIDE] = 0
    store.neighbours[: DIRECTIONS * used] = 0
    store.awake[:, :used] = 0
    store.slots[:] = 0
    store.used[0] = 1

    _write_blocks(store, SOUP_CORNER, blocks)
    no_places = SOUP_CORNER[:0]
    _add_tiles(store, no_places, True)
    if len(fingerprints):
        fingerprints[0] = 0
        for tile in range(1, store.used[0]):
            fingerprints[0] += tile_fingerprint(store, 0, tile)


@kernel
def run_soup(
    store: TileStore, rule: KernelRule, edges: GridEdges, job: TileJob, scratch: TileScratch, watch: SoupWatch
) -> tuple[int, int, bool]:
    """Make a job's passes on one thread, stopping early if the changes repeat or the store is full.

    Returns the passes made, the period of the changes in beats or 0 if there is none, and whether the store is full.
    Unless it is full, every escaped glider is back in the tiles.
    """
    is_marking = len(watch.ever_alive) > 0
    is_fingerprinting = len(watch.fingerprints) > 0
    may_take_out_gliders = not (is_marking or is_fingerprinting)
    for pass_number in range(job.max_passes):
        old_copy = (job.present + pass_number) % 2
        new_copy = 1 - old_copy
        generation = watch.generation + 2 * pass_number + 2  # The generation that this pass ends on.
        beat_number, past_beat = divmod(generation, watch.beat)
        is_on_beat = past_beat == 0

        changes = 0
        group = 0
        group_count = (store.used[0] + GROUP_SIZE - 1) // GROUP_SIZE
        while group < group_count:
            count = 0
            while group < group_count and count < len(scratch.tiles) - GROUP_SIZE:
                count = take_awake_tiles(store.awake[old_copy], group, 0, scratch.tiles, count)
                group = group + 1
            visit_batch(store, rule, edges, job, scratch, count, pass_number, False)
            if is_marking:
                for tile in scratch.tiles[:count]:
                    _mark_live_cells(store, new_copy, tile, watch.ever_alive)
            if is_on_beat:
                for tile in scratch.tiles[:count]:
                    changes += _changed_bits(store, tile)
            if is_fingerprinting:
                for tile in scratch.tiles[:count]:
                    watch.tile_fingerprints[tile, ODD_GENERATION] = tile_fingerprint(store, ODD, tile)
                    watch.tile_fingerprints[tile, EVEN_GENERATION] = tile_fingerprint(store, new_copy, tile)
        if is_fingerprinting:
            watch.fingerprints[generation - 1] = watch.tile_fingerprints[: store.used[0], ODD_GENERATION].sum()
            watch.fingerprints[generation] = watch.tile_fingerprints[: store.used[0], EVEN_GENERATION].sum()
        add_lacking_neighbours(store, job)

        period_beats = 0
        if is_on_beat:
            watch.changes[beat_number] = changes
            if generation >= watch.earliest and not is_marking:
                period_beats = _period_of_changes(watch.changes, beat_number)

        gliders = watch.escaped_gliders
        is_last_pass = period_beats > 0 or pass_number + 1 == job.max_passes
        is_check_due = may_take_out_gliders and generation % GENERATIONS_BETWEEN_CHECKS == 0
        if is_last_pass or (is_check_due and not are_all_still_escaped(store, new_copy, gliders, generation)):
            job.counters[IS_FULL] |= not _put_back_gliders(store, new_copy, gliders, generation)
        elif is_check_due:
            take_out_gliders(store, new_copy, gliders, generation, watch.glider_moves)

        if period_beats or job.counters[IS_FULL]:
            is_full = job.counters[IS_FULL] > 0
            job.counters[IS_FULL] = 0  # The next job uses the same counters.
            return pass_number + 1, period_beats, is_full
    return job.max_passes, 0, False


def _changed_bits(store: TileStore, tile: Any) -> Any:
    """Count the bits of a tile that the last pass changed."""
    total = 0
    for plane_start in range(tile * store.planes * SIDE, (tile + 1) * store.planes * SIDE, SIDE):
        total += count_vector_bits(load_vector(store.cells[0], plane_start) ^ load_vector(store.cells[1], plane_start))
    return total


def _period_of_changes(changes: Array, last_beat: int) -> int:
    """Return the shortest period, in beats, with which the latest counts of changes repeat, or 0 if they do not."""
    if not changes[last_beat]:
        return 1
    longest_period = min(last_beat // 3, MAX_PERIOD_BEATS)  # A period must have been seen three times.
    for period in range(1, longest_period + 1):
        matches = 0
        while last_beat - matches > period and changes[last_beat - matches] == changes[last_beat - matches - period]:
            matches += 1
            if matches >= max(MIN_MATCHING_BEATS, 2 * period):
                return period
    return 0


def _mark_live_cells(store: TileStore, even_copy: int, tile: Any, ever_alive: Array) -> None:
    """Mark the cells of a tile that were alive in either generation of the last pass."""
    marks = load_vector(ever_alive, tile * SIDE)
    for plane_start in range(tile * store.planes * SIDE, (tile + 1) * store.planes * SIDE, SIDE):
        marks = marks | load_vector(store.cells[even_copy], plane_start) | load_vector(store.cells[ODD], plane_start)
    store_vector(ever_alive, tile * SIDE, marks)


@kernel
def count_envelope(planes: int, first_cells: Array, ever_alive: Array) -> int:
    """Mark the live cells of a window's first generation too, and count all the cells that are marked."""
    for plane_number in range(len(first_cells) // SIDE):
        marks_start = plane_number // planes * SIDE
        store_vector(
            ever_alive,
            marks_start,
            load_vector(ever_alive, marks_start) | load_vector(first_cells, plane_number * SIDE),
        )
    total = 0
    for tile in range(len(ever_alive) // SIDE):
        total += count_vector_bits(load_vector(ever_alive, tile * SIDE))
    return total


@kernel
def list_envelope(
    planes: int, tile_places: Array, first_cells: Array, ever_alive: Array, places: Array, states: Array
) -> None:
    """Fill `places` with the marked cells, and `states` with their states in `first_cells`. This clears the marks."""
    count = 0
    for tile in range(1, len(tile_places)):
        if not or_of_words(load_vector(ever_alive, tile * SIDE)):
            continue
        existed_at_first = tile * planes * SIDE < len(first_cells)
        for row in range(OWNED):
            word = word_of(row + BORDER)
            marks = np.int64(ever_alive[tile * SIDE + word])
            ever_alive[tile * SIDE + word] = 0
            while marks:
                bit = lowest_set_bit(marks)
                marks = marks & (marks - 1)  # Clear the lowest bit.
                state = 0
                if existed_at_first:
                    for plane in range(planes):
                        state |= ((first_cells[(tile * planes + plane) * SIDE + word] >> bit) & 1) << plane
                places[count, 0] = tile_places[tile, 0] * OWNED + bit - BORDER
                places[count, 1] = tile_places[tile, 1] * OWNED + row
                states[count] = state
                count = count + 1
