"""The kernels that step a lattice, and that move cells into it and out of it.

A generation is written over the one before last. Only cells that are in reach of a difference between those two can
come out differently next time, so only they are worked out. Still lifes and blinkers then cost nothing.
"""

from typing import Any, NamedTuple

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.chunks import (
    AT,
    CHANGED,
    DUE,
    EMPTY,
    FIRST,
    HIGH,
    INNER,
    LOW,
    OUTSIDE,
    SHIFT,
    SIZE,
    STRIDES,
    USED,
    Chunks,
    chunk_of,
    first_piece,
    mark,
    next_piece,
    read_box,
    slot_of,
    widen,
    write_piece,
)
from tca.sim.discrete.engines.lattice.step import DISTANCES, GENERATION, ROOM, ROW, VOLUME, X, Y, room_for, row_for
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import call, eight_at, highest_one, lowest_one

VISIT_COST = 1000
"""A visit to a chunk takes as long as so many cells do."""


class Workspace(NamedTuple):
    """A rule's step, and the memory that it needs."""

    address: int
    offsets: Array
    reach: int
    job: Array
    window: Array
    results: Array
    columns: Array
    cursor: Array


class Request(NamedTuple):
    present: int
    steps: int
    budget: int
    """Cells, after which it stops early."""
    is_new: bool
    """If so, the other copy is not the generation before the present."""
    populations: Array
    """Unless it is empty, it has those of the last two generations, and gets one for each step until one is wanted."""
    wanted: int


@kernel
def advance(chunks: Chunks, work: Workspace, request: Request) -> int:
    """Returns the steps taken. It stops early if it needs more chunks than there are."""
    cells, places, slots, boxes, marked, counts, axes, volume, ndim = chunks
    if ndim == 2:  # The compiler then makes a copy without the loops over axes, for the sake of small patterns.
        return _advance(Chunks(cells, places, slots, boxes, marked, counts, axes, volume, 2), work, request)
    return _advance(chunks, work, request)


def _advance(chunks: Chunks, work: Workspace, request: Request) -> int:
    present, steps, budget, is_new, populations, wanted = request
    counts_cells = len(populations) > 0
    for step in range(steps):
        if not (chunks.counts[CHANGED] or counts_cells):
            return steps
        if budget <= 0 or not _spread_changes(chunks, work.cursor, work.reach):
            return step
        gained = 0
        for chunk in chunks.marked[DUE, : chunks.counts[DUE]]:
            gained += _visit(chunks, work, present + step & 1, chunk, counts_cells)
            budget -= work.job[VOLUME] + VISIT_COST
            due = chunks.boxes[DUE, chunk]
            # New cells have no past to compare with, so on their first step they all count as changed.
            for axis in range(chunks.ndim if is_new and not step else 0):
                mark(chunks, CHANGED, chunk)
                widen(chunks.boxes[CHANGED, chunk], axis, due[LOW, axis], due[HIGH, axis])
            due[HIGH, 0] = 0
        chunks.counts[DUE] = 0
        work.job[GENERATION] ^= 1
        if counts_cells:
            populations[step + 2] = populations[step] + gained
            if populations[step + 2] == wanted:
                return step + 1
    return steps


def _set_box(chunks: Chunks, cursor: Array, kind: int, chunk: Any, margin: int) -> None:
    box = chunks.boxes[kind, chunk]
    for axis in range(chunks.ndim):
        corner = chunks.places[chunk, axis] << chunks.axes[SHIFT, axis]
        cursor[LOW, axis] = corner + box[LOW, axis] - margin
        cursor[HIGH, axis] = corner + box[HIGH, axis] + margin


def _spread_changes(chunks: Chunks, cursor: Array, reach: int) -> bool:
    """Make every cell due that can see a change. False if there is no room; it can then be done again."""
    changed = chunks.marked[CHANGED, : chunks.counts[CHANGED]]
    for chunk in changed:
        _set_box(chunks, cursor, CHANGED, chunk, reach)
        has_piece = first_piece(chunks, cursor)
        while has_piece:
            near = chunk_of(chunks, cursor, True)
            if near == EMPTY:
                return False
            if near != OUTSIDE:
                mark(chunks, DUE, near)
                due = chunks.boxes[DUE, near]
                for axis in range(chunks.ndim):
                    widen(due, axis, cursor[INNER, axis], cursor[INNER, axis] + cursor[SIZE, axis])
            has_piece = next_piece(chunks, cursor)
    for chunk in changed:
        chunks.boxes[CHANGED, chunk, HIGH, 0] = 0
    chunks.counts[CHANGED] = 0
    return True


def _visit(chunks: Chunks, work: Workspace, present: int, chunk: Any, counts_cells: bool) -> Any:
    """Work out the cells of a chunk that are due."""
    cursor, job = work.cursor, work.job
    _set_box(chunks, cursor, DUE, chunk, work.reach)
    job[ROW] = volume = row_for(cursor[HIGH, 0] - cursor[LOW, 0])
    cursor[STRIDES, 0] = 1
    for axis in range(1, chunks.ndim):
        cursor[STRIDES, axis] = volume
        volume *= cursor[HIGH, axis] - cursor[LOW, axis]
    job[VOLUME] = volume
    job[ROOM] = room_for(volume, job[ROW])
    job[X] = cursor[LOW, 0] + work.reach & 1
    job[Y] = cursor[LOW, 1] + work.reach & 1
    for index in range(len(work.offsets)):
        distance = 0
        for axis in range(chunks.ndim):
            distance += work.offsets[index, axis] * cursor[STRIDES, axis]
        job[DISTANCES + index] = distance
    read_box(chunks, present, cursor, work.window)
    call(work.address, work.window, work.results, job)
    due = chunks.boxes[DUE, chunk]
    for axis in range(chunks.ndim):
        cursor[AT, axis] = cursor[LOW, axis] + work.reach
        cursor[INNER, axis] = due[LOW, axis]
        cursor[SIZE, axis] = due[HIGH, axis] - due[LOW, axis]
    return write_piece(chunks, 1 - present, chunk, cursor, work.results, work.columns, counts_cells)


@kernel
def read(chunks: Chunks, copy: int, cursor: Array, target: Array) -> None:
    read_box(chunks, copy, cursor, target)


@kernel
def write(chunks: Chunks, cursor: Array, columns: Array, corners: Array, size: Array, blocks: Array) -> int:
    """Put some blocks of one size in copy 0, which must be on the grid. Returns how many there was room for."""
    volume = 1
    for axis in range(chunks.ndim):
        cursor[STRIDES, axis] = volume
        volume *= size[axis]
    for block in range(len(corners)):
        for axis in range(chunks.ndim):
            cursor[LOW, axis] = corners[block, axis]
            cursor[HIGH, axis] = corners[block, axis] + size[axis]
        has_piece = first_piece(chunks, cursor)
        while has_piece:
            chunk = chunk_of(chunks, cursor, True)
            if chunk == EMPTY:
                return block
            if chunk != OUTSIDE:
                write_piece(chunks, 0, chunk, cursor, blocks[block * volume :], columns, False)
            has_piece = next_piece(chunks, cursor)
    return len(corners)


@kernel
def index(chunks: Chunks) -> None:
    """Fill empty `slots`."""
    for chunk in range(FIRST, chunks.counts[USED]):
        chunks.slots[slot_of(chunks, chunks.places[chunk])] = chunk


@kernel
def survey(chunks: Chunks, copy: int, box: Array) -> None:
    """Find the box round the live cells."""
    box[LOW] = 1 << 62
    box[HIGH] = -1 << 62
    cells = chunks.cells[copy]
    for chunk in range(FIRST, chunks.counts[USED]):
        for first in range(0, chunks.volume, 8):
            eight = eight_at(cells, chunk * chunks.volume + first)
            if eight:
                for cell in (first + (lowest_one(eight) >> 3), first + (highest_one(eight) >> 3)):
                    rest = cell
                    for axis in range(chunks.ndim):
                        shift = chunks.axes[SHIFT, axis]
                        at = (chunks.places[chunk, axis] << shift) + (rest & (1 << shift) - 1)
                        widen(box, axis, at, at + 1)
                        rest >>= shift
