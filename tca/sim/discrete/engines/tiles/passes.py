"""The kernel that makes passes over tiles, on any number of threads at once.

Each pass is cut into *parts*, which are ranges of tile numbers. A *ticket* is the right to do one part of one pass:
ticket t stands for part `t % parts` of pass `t // parts`. Every thread takes the next ticket, does that part, and comes
back for another. The thread that finishes the last part of a pass adds any new tiles, and then either *opens* the next
pass, whose tickets may not be taken before that, or ends the job.

So no thread waits for another to arrive, and a job is done even if only one thread ever works on it. A *job* is all
the passes of one call, and a *pass* takes every awake tile through two generations. The plain functions here are
compiled into the kernel.
"""

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.edges import GridEdges
from tca.sim.discrete.engines.tiles.layout import GROUP_SIZE, ODD, SIDE, TileStore
from tca.sim.discrete.engines.tiles.step_kernel import (
    HAS_STALLED,
    IS_FULL,
    IS_OVER,
    MIN_BATCH,
    NEXT_TICKET,
    OPEN_PASS,
    PARTS_FINISHED,
    PASSES_DONE,
    VISITS,
    TileJob,
    TileScratch,
    add_lacking_neighbours,
    take_awake_tiles,
    visit_batch,
)
from tca.sim.discrete.engines.tiles.stepper import KernelRule
from tca.sim.discrete.engines.tiles.transfer import tile_population
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import atomic_add, atomic_increment_from, atomic_load

MAX_POLLS = 100_000
"""How many times a thread looks for a ticket before it gives up. That takes about a fifth of a millisecond."""
NO_TICKET = -1
GROUPS_PER_VISIT = 16
"""Reading the awake flags of so many groups of tiles is counted as the work of one visit."""


@kernel
def make_passes(store: TileStore, rule: KernelRule, edges: GridEdges, job: TileJob, scratch: TileScratch) -> None:
    """Work on a job until it is over, or until another thread has kept this one waiting too long."""
    edge_count = len(edges.on_grid_masks) // SIDE
    while True:
        ticket = _take_ticket(job)
        if ticket == NO_TICKET:
            return
        pass_number, part = divmod(ticket, job.parts)
        present = (job.present + pass_number) % 2
        group_count = (store.used[0] + GROUP_SIZE - 1) // GROUP_SIZE
        group = group_count * part // job.parts
        end_group = group_count * (part + 1) // job.parts
        visits = 1 + (end_group - group) // GROUPS_PER_VISIT

        # The first part begins with one batch of all the edge tiles. It shares the loop with the other batches, so
        # that the large `visit_batch` is compiled in only once.
        is_edge_batch = part == 0 and edge_count > 0
        while is_edge_batch or group < end_group:
            count = 0
            if is_edge_batch:
                count = edge_count
                for index in range(edge_count):
                    scratch.tiles[index] = index + 1
            else:
                while group < end_group and count < MIN_BATCH:
                    count = take_awake_tiles(store.awake[present], group, edge_count, scratch.tiles, count)
                    group = group + 1
            _log_populations(store, job, scratch.tiles[:count], present, pass_number, -1)
            visit_batch(store, rule, edges, job, scratch, count, pass_number, is_edge_batch)
            _log_populations(store, job, scratch.tiles[:count], 1 - present, pass_number, 1)
            visits = visits + count
            is_edge_batch = False

        atomic_add(job.counters, VISITS, visits)
        parts_finished_before = atomic_add(job.counters, PARTS_FINISHED, 1) % job.parts
        if parts_finished_before == job.parts - 1:
            _finish_pass(store, job, pass_number)


def _take_ticket(job: TileJob) -> int:
    """Wait for the next ticket. Return `NO_TICKET` if the job is over, or if another thread is taking too long.

    That slow thread then ends the job when it finishes the pass.
    """
    counters = job.counters
    for _ in range(MAX_POLLS):
        ticket = atomic_load(counters, NEXT_TICKET)
        if atomic_load(counters, IS_OVER):
            return NO_TICKET
        is_open = ticket < (atomic_load(counters, OPEN_PASS) + 1) * job.parts
        if is_open and atomic_increment_from(counters, NEXT_TICKET, ticket):
            return ticket  # type: ignore[no-any-return]
    atomic_add(counters, HAS_STALLED, 1)
    return NO_TICKET


def _log_populations(store: TileStore, job: TileJob, tiles: Array, even_copy: int, pass_number: int, sign: int) -> None:
    """Add the populations of some tiles, times `sign`, to the two entries of the log that belong to this pass.

    Only visited tiles can change. So they are subtracted before their visit and added after it, which leaves in each
    entry the change since two generations earlier.
    """
    if len(job.populations):
        odd_entry = 2 * pass_number + 2
        for tile in tiles:
            job.populations[odd_entry] += sign * tile_population(store.cells[ODD], store.planes, tile)
            job.populations[odd_entry + 1] += sign * tile_population(store.cells[even_copy], store.planes, tile)


def _finish_pass(store: TileStore, job: TileJob, pass_number: int) -> None:
    """Add new tiles, turn the log's changes into populations, and then open the next pass or end the job."""
    counters = job.counters
    add_lacking_neighbours(store, job)
    is_over = counters[IS_FULL] or pass_number + 1 == job.max_passes or counters[VISITS] >= job.max_visits
    if len(job.populations):
        odd_entry = 2 * pass_number + 2
        for entry in range(odd_entry, odd_entry + 2):
            job.populations[entry] += job.populations[entry - 2]
            is_over = is_over or job.populations[entry] == job.wanted_population
    # The order matters: a thread that sees the job is over may read the passes, and one that sees a pass may begin it.
    atomic_add(counters, PASSES_DONE, 1)
    if is_over or atomic_load(counters, HAS_STALLED):
        atomic_add(counters, IS_OVER, 1)
    else:
        atomic_add(counters, OPEN_PASS, 1)
