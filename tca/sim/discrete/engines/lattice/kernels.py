"""The kernels that step a lattice, and that move cells into it and out of it.

Space is cut into *chunks*. Each has a box round its cells that have just `CHANGED`, and one round those that are `DUE`
to be worked out. A *window* is a flat copy of a due box, with a margin. The package's docstring has a diagram, and
`pieces.py` explains the cursor. The plain functions here are compiled into the kernels that call them.
"""

from typing import Any, NamedTuple

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.chunks import (
    BEYOND_ANY_CELL,
    CHANGED,
    DUE,
    EMPTY_CHUNK,
    FIRST_CHUNK,
    HIGH,
    IN_USE,
    LOW,
    OUTSIDE_CHUNK,
    SIDE_SHIFT,
    Chunks,
    find_chunk,
    mark_chunk,
    slot_for,
    widen_box,
)
from tca.sim.discrete.engines.lattice.pieces import (
    ARRAY_STRIDE,
    CHUNK_PLACE,
    OFFSET_IN_CHUNK,
    PIECE_SIZE,
    PIECE_START,
    first_nonzero_byte,
    first_piece,
    last_nonzero_byte,
    next_piece,
    read_box,
    write_piece,
)
from tca.sim.discrete.engines.lattice.step import (
    JOB_BUFFER_BYTES,
    JOB_CORNER_X,
    JOB_CORNER_Y,
    JOB_DISTANCES,
    JOB_GENERATION,
    JOB_ROW_LENGTH,
    JOB_WINDOW_CELLS,
    buffer_bytes_for,
    row_length_for,
)
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import call_machine_code, load_eight_bytes

VISIT_COST_IN_CELLS = 1000
"""The overhead of a visit to a chunk takes about as long as working out so many cells."""


class LatticeWorkspace(NamedTuple):
    """A rule's machine code, and the working memory that stepping needs."""

    address: int
    """The address of the rule's machine code, which takes `window`, `results` and `job`."""
    offsets: Array
    """The offsets between cells that the machine code wants as distances along the window."""
    reach: int
    """How far a cell sees."""
    job: Array
    """The numbers that describe the window to the machine code. `step.py` names them."""
    window: Array
    """Room for the cells of a whole chunk with a margin of `reach`."""
    results: Array
    """The machine code's buffers. The first gets the next generation, laid out as the window is."""
    column_changes: Array
    """Room for one row of a chunk in words of eight cells, for `write_piece`."""
    cursor: Array


class StepRequest(NamedTuple):
    """An order to the kernel to take some steps. It is built and unpacked by position."""

    present: int
    """The copy of the cells that the first step reads."""
    steps: int
    max_cells: int
    """The kernel stops early, at the end of a generation, once it has worked out so many cells."""
    is_first_step: bool
    """Whether the cells have just been written, so that the other copy is not the generation before the present."""
    populations: Array
    """A log of populations, or an empty array if none is wanted.

    The log starts with the populations of the other copy and of the present, and gains one for each step.
    """
    wanted_population: int
    """With a log, the kernel stops at a generation that has this population."""


@kernel
def advance(chunks: Chunks, work: LatticeWorkspace, request: StepRequest) -> int:
    """Take some steps, and return how many. It stops early, perhaps before the first, if it needs more chunks."""
    cells, places, slots, boxes, marked, counts, axes, volume, ndim = chunks
    # The two calls do the same. But given a literal 2, the compiler makes a version with no loops over axes, which is
    # quicker on small patterns.
    if ndim == 2:
        return _advance(Chunks(cells, places, slots, boxes, marked, counts, axes, volume, 2), work, request)
    return _advance(chunks, work, request)


def _advance(chunks: Chunks, work: LatticeWorkspace, request: StepRequest) -> int:
    present, steps, cells_left, is_first_step, populations, wanted_population = request
    counts_cells = len(populations) > 0
    for step in range(steps):
        if not chunks.counts[CHANGED] and not counts_cells:  # The two copies now take turns for ever.
            return steps
        if cells_left <= 0 or not _mark_due_cells(chunks, work.cursor, work.reach):
            return step
        gained = 0
        for chunk in chunks.marked[DUE, : chunks.counts[DUE]]:
            gained += _step_due_cells(chunks, work, (present + step) & 1, chunk, counts_cells)
            cells_left -= work.job[JOB_WINDOW_CELLS] + VISIT_COST_IN_CELLS
            due = chunks.boxes[DUE, chunk]
            if is_first_step and step == 0:  # New cells have no past to compare with, so they all count as changed.
                mark_chunk(chunks, CHANGED, chunk)
                for axis in range(chunks.ndim):
                    widen_box(chunks.boxes[CHANGED, chunk], axis, due[LOW, axis], due[HIGH, axis])
            due[HIGH, 0] = 0  # Empty the box.
        chunks.counts[DUE] = 0
        work.job[JOB_GENERATION] ^= 1  # The rule is told only whether the generation is odd.
        if counts_cells:
            populations[step + 2] = populations[step] + gained  # The gain is over the generation before last.
            if populations[step + 2] == wanted_population:
                return step + 1
    return steps


def _aim_cursor(chunks: Chunks, cursor: Array, kind: int, chunk: Any, margin: int) -> None:
    """Set the cursor's box to one of a chunk's boxes, grown by a margin."""
    box = chunks.boxes[kind, chunk]
    for axis in range(chunks.ndim):
        corner = chunks.places[chunk, axis] << chunks.axes[SIDE_SHIFT, axis]
        cursor[LOW, axis] = corner + box[LOW, axis] - margin
        cursor[HIGH, axis] = corner + box[HIGH, axis] + margin


def _mark_due_cells(chunks: Chunks, cursor: Array, reach: int) -> bool:
    """Make every cell due that can see a change, adding chunks as needed, and then forget the changes.

    Returns False if there is no room. The changes are then kept, so that the call can be repeated with more room.
    """
    changed_chunks = chunks.marked[CHANGED, : chunks.counts[CHANGED]]
    for chunk in changed_chunks:
        _aim_cursor(chunks, cursor, CHANGED, chunk, reach)
        has_piece = first_piece(chunks, cursor)
        while has_piece:
            reached = find_chunk(chunks, cursor[CHUNK_PLACE], True)
            if reached == EMPTY_CHUNK:
                return False
            if reached != OUTSIDE_CHUNK:
                mark_chunk(chunks, DUE, reached)
                due = chunks.boxes[DUE, reached]
                for axis in range(chunks.ndim):
                    offset = cursor[OFFSET_IN_CHUNK, axis]
                    widen_box(due, axis, offset, offset + cursor[PIECE_SIZE, axis])
            has_piece = next_piece(chunks, cursor)
    for chunk in changed_chunks:
        chunks.boxes[CHANGED, chunk, HIGH, 0] = 0
    chunks.counts[CHANGED] = 0
    return True


def _lay_out_window(chunks: Chunks, work: LatticeWorkspace) -> None:
    """Make the cursor's box the window: give the cursor the window's strides, and describe the window in the job."""
    cursor = work.cursor
    job = work.job
    row_length = row_length_for(cursor[HIGH, 0] - cursor[LOW, 0])
    volume = row_length
    cursor[ARRAY_STRIDE, 0] = 1
    for axis in range(1, chunks.ndim):
        cursor[ARRAY_STRIDE, axis] = volume
        volume *= cursor[HIGH, axis] - cursor[LOW, axis]
    job[JOB_ROW_LENGTH] = row_length
    job[JOB_WINDOW_CELLS] = volume
    job[JOB_BUFFER_BYTES] = buffer_bytes_for(volume, row_length)
    # The rule is told only whether the first due cell is at an odd x and an odd y.
    job[JOB_CORNER_X] = (cursor[LOW, 0] + work.reach) & 1
    job[JOB_CORNER_Y] = (cursor[LOW, 1] + work.reach) & 1
    for index in range(len(work.offsets)):
        distance = 0
        for axis in range(chunks.ndim):
            distance += work.offsets[index, axis] * cursor[ARRAY_STRIDE, axis]
        job[JOB_DISTANCES + index] = distance


def _step_due_cells(chunks: Chunks, work: LatticeWorkspace, present: int, chunk: Any, counts_cells: bool) -> Any:
    """Work out the cells of a chunk that are due, and return the gain in population if `counts_cells`."""
    cursor = work.cursor
    _aim_cursor(chunks, cursor, DUE, chunk, work.reach)
    _lay_out_window(chunks, work)
    read_box(chunks, present, cursor, work.window)
    call_machine_code(work.address, work.window, work.results, work.job)

    # The due box lies within one chunk, so it is written back as a single piece of the window.
    due = chunks.boxes[DUE, chunk]
    for axis in range(chunks.ndim):
        cursor[PIECE_START, axis] = cursor[LOW, axis] + work.reach
        cursor[OFFSET_IN_CHUNK, axis] = due[LOW, axis]
        cursor[PIECE_SIZE, axis] = due[HIGH, axis] - due[LOW, axis]
    return write_piece(chunks, 1 - present, chunk, cursor, work.results, work.column_changes, counts_cells)


@kernel
def read(chunks: Chunks, copy: int, cursor: Array, target: Array) -> None:
    """Copy the cursor's box into a flat array."""
    read_box(chunks, copy, cursor, target)


@kernel
def write_blocks(
    chunks: Chunks, cursor: Array, column_changes: Array, corners: Array, size: Array, cells: Array
) -> int:
    """Put some blocks of one size into copy 0, and return how many there was room for.

    `cells` has the blocks one after another, and `corners` has the place of each one's first cell.
    """
    block_volume = 1
    for axis in range(chunks.ndim):
        cursor[ARRAY_STRIDE, axis] = block_volume
        block_volume *= size[axis]
    for block in range(len(corners)):
        for axis in range(chunks.ndim):
            cursor[LOW, axis] = corners[block, axis]
            cursor[HIGH, axis] = corners[block, axis] + size[axis]
        has_piece = first_piece(chunks, cursor)
        while has_piece:
            chunk = find_chunk(chunks, cursor[CHUNK_PLACE], True)
            if chunk == EMPTY_CHUNK:
                return block
            if chunk != OUTSIDE_CHUNK:
                write_piece(chunks, 0, chunk, cursor, cells[block * block_volume :], column_changes, False)
            has_piece = next_piece(chunks, cursor)
    return len(corners)


@kernel
def fill_hash_table(chunks: Chunks) -> None:
    """Enter every chunk in `slots`, which must be empty."""
    for chunk in range(FIRST_CHUNK, chunks.counts[IN_USE]):
        chunks.slots[slot_for(chunks, chunks.places[chunk])] = chunk


@kernel
def find_bounding_box(chunks: Chunks, copy: int, box: Array) -> None:
    """Set `box` to the box round the live cells. If there are none, its lows are above its highs."""
    box[LOW] = BEYOND_ANY_CELL
    box[HIGH] = -BEYOND_ANY_CELL
    cells = chunks.cells[copy]
    for chunk in range(FIRST_CHUNK, chunks.counts[IN_USE]):
        for word_start in range(0, chunks.volume, 8):
            eight_cells = load_eight_bytes(cells, chunk * chunks.volume + word_start)
            if not eight_cells:
                continue
            # The eight cells lie in one row, so only the first and the last that are alive can widen the box.
            for cell in (word_start + first_nonzero_byte(eight_cells), word_start + last_nonzero_byte(eight_cells)):
                higher_bits = cell
                for axis in range(chunks.ndim):
                    shift = chunks.axes[SIDE_SHIFT, axis]
                    offset = higher_bits & ((1 << shift) - 1)
                    place = (chunks.places[chunk, axis] << shift) + offset
                    widen_box(box, axis, place, place + 1)
                    higher_bits >>= shift
