"""The kernel that steps tiles.

A pass takes every tile that is awake through two generations. A tile that comes back the same goes to sleep, so
still lifes and blinkers cost nothing. One that has changed stays awake, and wakes the neighbours that can see that.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.edges import Edges
from tca.sim.discrete.engines.tiles.layout import (
    BORDER,
    EAST,
    NORTH,
    ODD,
    OWNED,
    OWNED_COLUMNS,
    SIDE,
    SOUTH,
    WEST,
    TileStore,
    reached,
    surround,
    word_of,
)
from tca.sim.discrete.engines.tiles.machine_code import MOST_TOGETHER
from tca.sim.discrete.engines.tiles.stepper import KernelRule
from tca.sim.discrete.engines.tiles.transfer import population_of
from tca.sim.discrete.engines.tree_step import result_at
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import (
    atomic_add,
    atomic_count_on,
    atomic_load,
    call,
    load,
    lowest_one,
    merged,
    save,
    word_at,
)

COUNTERS = 9
TICKETS, FINISHED, VISITS, LACKING, IS_FULL, IS_OVER, PASSES, OPENED, HAS_STALLED = range(COUNTERS)
"""The counters that threads share. A ticket stands for one part of one pass, and can be taken once that has opened."""
LONGEST_WAIT = 100_000
"""Looks at the counters, which take about a fifth of a millisecond."""
BATCH = 16
"""The fewest tiles that are visited together, if there are that many."""
INSIDE = np.where(np.isin(np.arange(SIDE), word_of(np.arange(BORDER, BORDER + OWNED))), OWNED_COLUMNS, 0).astype("u4")


class Job(NamedTuple):
    counters: Array
    lacking: Array
    """The tiles that may need new neighbours after this pass."""
    present: int
    phase: int
    """Where the rule is in its cycle."""
    most_passes: int
    most_visits: int
    parts: int
    keeps_odd: bool
    populations: Array
    """Unless it is empty, it has those of the `ODD` copy and the present, and gets one more for each generation. The
    job then has one thread, and ends with the pass in which one is `wanted`."""
    wanted: int


class Scratch(NamedTuple):
    """Each thread has its own."""

    tiles: Array
    """Those that are being visited."""
    windows: Array
    """Their cells with their borders, in an even generation and in the odd one."""
    states: Array

    @classmethod
    def of(cls, store: TileStore, edges: Edges) -> "Scratch":
        count = max(BATCH + 64, len(edges.inside) // SIDE)
        windows = np.empty((2, (count + MOST_TOGETHER) * store.planes * SIDE), np.uint32)
        return cls(np.empty(count, np.int64), windows, np.zeros((SIDE, SIDE), np.uint8))


def _gather(store: TileStore, cells: Array, tile: Any, windows: Array, first: int) -> None:
    """Copy a tile, and fill its border."""
    for plane in range(store.planes):
        at = plane * SIDE
        west, east = (
            load(cells, _plane_of(store, tile, WEST) + at),
            load(cells, _plane_of(store, tile, EAST) + at),
        )
        # The borders are empty, so adding is the same as joining bits, and some processors shift and add in one.
        save(windows, first + at, load(cells, tile * store.planes * SIDE + at) + (west >> OWNED) | east << OWNED)
        for row in range(BORDER):
            above = _across(store, cells, tile, NORTH, at + word_of(OWNED + row))
            below = _across(store, cells, tile, SOUTH, at + word_of(BORDER + row))
            windows[np.uint64(first + at + word_of(row))] = above
            windows[np.uint64(first + at + word_of(BORDER + OWNED + row))] = below


def _near(store: TileStore, tile: Any, direction: int) -> Any:
    return np.int64(store.neighbours[np.uint64(8 * tile + direction)])


def _plane_of(store: TileStore, tile: Any, direction: int) -> Any:
    """Where the first plane of a neighbour begins."""
    return _near(store, tile, direction) * store.planes * SIDE


def _across(store: TileStore, cells: Array, tile: Any, direction: int, word: Any) -> Any:
    """A row of the neighbour to the north or the south, with its border."""
    west = cells[np.uint64(_plane_of(store, tile, direction - 1) + word)]
    east = cells[np.uint64(_plane_of(store, tile, direction + 1) + word)]
    return cells[np.uint64(_plane_of(store, tile, direction) + word)] | west >> OWNED | east << OWNED


@kernel
def advance(store: TileStore, rule: KernelRule, edges: Edges, job: Job, scratch: Scratch) -> None:
    """Any number of threads may work on one job. None waits for another to arrive, and none waits for long."""
    counters = job.counters
    edge_count = len(edges.inside) // SIDE
    while True:
        ticket = _next_ticket(job)
        if ticket < 0:
            return
        turn, part = divmod(ticket, job.parts)
        present = (job.present + turn) % 2
        groups = (store.used[0] + 63) // 64
        group = groups * part // job.parts
        end = groups * (part + 1) // job.parts
        visits = 1 + (end - group) // 16
        is_edge = part == 0 and edge_count > 0
        while is_edge or group < end:
            count = edge_count if is_edge else 0
            for index in range(count):
                scratch.tiles[index] = index + 1
            while not is_edge and group < end and count < BATCH:
                count = take_awake(store.awake[present], group, edge_count, scratch.tiles, count)
                group = group + 1
            _count(store, job, scratch.tiles[:count], present, turn, -1)
            visit(store, rule, edges, job, scratch, count, turn, is_edge)
            _count(store, job, scratch.tiles[:count], 1 - present, turn, 1)
            visits = visits + count
            is_edge = False
        atomic_add(counters, VISITS, visits)
        if atomic_add(counters, FINISHED, 1) % job.parts == job.parts - 1:  # The last to finish prepares the next pass.
            add_lacking(store, job)
            is_over = counters[IS_FULL] or turn + 1 == job.most_passes or counters[VISITS] >= job.most_visits
            if len(job.populations):
                for index in range(2 * turn + 2, 2 * turn + 4):
                    job.populations[index] += job.populations[index - 2]
                    is_over = is_over or job.populations[index] == job.wanted
            # Whoever sees that the job is over may read the passes, and whoever sees the next pass may begin it.
            atomic_add(counters, PASSES, 1)
            atomic_add(counters, IS_OVER if is_over or atomic_load(counters, HAS_STALLED) else OPENED, 1)


def _count(store: TileStore, job: Job, tiles: Array, even: int, turn: int, sign: int) -> None:
    """Only tiles that are visited can change a population."""
    for tile in tiles[: len(tiles) if len(job.populations) else 0]:
        job.populations[2 * turn + 2] += sign * population_of(store.cells[ODD], store.planes, tile)
        job.populations[2 * turn + 3] += sign * population_of(store.cells[even], store.planes, tile)


def _next_ticket(job: Job) -> int:
    """-1 if the job is over, or if another thread is taking too long. That one then ends the job after its pass."""
    counters = job.counters
    for _ in range(LONGEST_WAIT):
        ticket = atomic_load(counters, TICKETS)
        if atomic_load(counters, IS_OVER):
            return -1
        if ticket < (atomic_load(counters, OPENED) + 1) * job.parts and atomic_count_on(counters, TICKETS, ticket):
            return ticket  # type: ignore[no-any-return]
    atomic_add(counters, HAS_STALLED, 1)
    return -1


def add_lacking(store: TileStore, job: Job) -> None:
    for index in range(job.counters[LACKING]):
        job.counters[IS_FULL] |= not surround(store, job.lacking[index])
    job.counters[LACKING] = 0


def take_awake(flags: Array, group: int, edge_count: int, tiles: Array, count: int) -> int:
    """Add those of 64 tiles that are awake to the list, and clear their flags. Returns the new length of the list."""
    awake = 0
    eights = flags.view(np.int64)
    for eight in range(8):  # Multiplying gathers one bit from each byte.
        awake |= (eights[np.uint64(8 * group + eight)] * 0x0102040810204080 >> 56 & 255) << 8 * eight
        eights[np.uint64(8 * group + eight)] = 0
    while awake:
        tiles[np.uint64(count)] = tile = 64 * group + lowest_one(awake)
        count = count + (tile > edge_count)
        awake = awake & awake - 1
    return count


def visit(
    store: TileStore, rule: KernelRule, edges: Edges, job: Job, scratch: Scratch, count: int, turn: int, is_edge: bool
) -> None:
    """Each stage is done for all the tiles before the next, so that the processor can overlap them."""
    present = (job.present + turn) % 2
    size = store.planes * SIDE
    windows = scratch.windows
    for index in range(count):
        _gather(store, store.cells[present], scratch.tiles[index], windows[0], index * size)
    for step in range(2):
        phase = (job.phase + 2 * turn + step) % len(rule.roots)
        before = windows[step]
        after = windows[1 - step]
        _fill_ghosts(before, edges.ghosts[: len(edges.ghosts) * is_edge])
        if rule.addresses[phase]:
            call(rule.addresses[phase], before, after, count)
        for index in range(0 if rule.addresses[phase] else count):
            _step_by_tree(rule, phase, store.planes, before[index * size :], after[index * size :], scratch.states)
    for index in range(count):
        owned = load(edges.inside, index * SIDE) if is_edge else load(INSIDE, 0)
        _keep(store, rule, job, len(edges.inside) > 0, present, scratch.tiles[index], windows, index * size, owned)


def _fill_ghosts(windows: Array, ghosts: Array) -> None:
    for index in range(len(ghosts)):
        word = np.uint32(ghosts[index, 0])
        bit = ghosts[index, 1]
        from_word = ghosts[index, 2]
        from_bit = ghosts[index, 3]
        value = windows[from_word] >> from_bit & 1 if from_word >= 0 else from_bit
        windows[word] = windows[word] & ~(1 << bit) | value << bit


def _keep(
    store: TileStore,
    rule: KernelRule,
    job: Job,
    is_bounded: bool,
    present: int,
    tile: Any,
    windows: Array,
    first: int,
    owned: Any,
) -> None:
    """Store the cells that a tile owns, and wake the tiles that can see a change."""
    # A rule with a longer cycle is not the same two generations later, so under it only empty space can sleep.
    is_restless = len(rule.roots) > 2
    anywhere = top = bottom = 0
    for plane in range(store.planes):
        at = (tile * store.planes + plane) * SIDE
        old, new = load(store.cells[present], at), load(windows[0], first + plane * SIDE) & owned
        save(store.cells[1 - present], at, new)
        changes = old | new if is_restless else old ^ new
        anywhere |= merged(changes)
        top |= word_at(changes, word_of(BORDER)) | word_at(changes, word_of(BORDER + 1))
        bottom |= word_at(changes, word_of(OWNED)) | word_at(changes, word_of(OWNED + 1))
        if job.keeps_odd:
            save(store.cells[ODD], at, load(windows[1], first + plane * SIDE) & owned)
    if anywhere or (is_restless and is_bounded):
        awake = store.awake[1 - present]
        sides = reached(anywhere, top, bottom)
        lacks_one = False
        awake[np.uint64(tile)] = 1
        for direction in range(8):  # With no branches, since the processor could not guess them.
            near = np.uint64(tile ^ (tile ^ _near(store, tile, direction)) & -(sides >> direction & 1))
            awake[near] = 1
            lacks_one = lacks_one | (near == 0)
        if lacks_one and not is_bounded:
            job.lacking[atomic_add(job.counters, LACKING, 1)] = tile


def _step_by_tree(rule: KernelRule, phase: int, planes: int, cells: Array, result: Array, at: Array) -> None:
    """For any rule. `at` is for the states of the cells, row by row, and is left empty."""
    nodes = rule.nodes
    root = rule.roots[phase]
    for word in range(planes * SIDE):
        bits = np.int64(cells[word])
        result[word] = 0
        while bits:
            at[(word & 3) * 8 + (word >> 2 & 7), lowest_one(bits)] |= 1 << (word >> 5)
            bits &= bits - 1
    for y in range(1, SIDE - 1):
        near = 0 if rule.is_quiet else -1
        above = at[y - 1]
        row = at[y]
        below = at[y + 1]
        for first in range(0, planes * SIDE, SIDE):
            near |= cells[first + word_of(y - 1)] | cells[first + word_of(y)] | cells[first + word_of(y + 1)]
        near = (near | near >> 1 | near >> 2) & (1 << SIDE - 2) - 1
        while near:
            x = np.uint32(lowest_one(near))
            near = near & near - 1
            state = result_at(nodes, root, above, row, below, x)
            for plane in range(planes):
                result[plane * SIDE + word_of(y)] |= (state >> plane & 1) << x + 1
    at[:] = 0
