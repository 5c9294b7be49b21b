"""`Lattice`, the engine that holds cells in chunks of bytes. The package's docstring explains how it steps them."""

import copy
import math

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import NO_POPULATIONS, PopulationLog, out_of_memory
from tca.sim.discrete.engines.lattice import kernels
from tca.sim.discrete.engines.lattice.chunks import (
    CHANGED,
    CHUNK_STRIDE,
    FIRST_CHUNK,
    GRID_SIDE,
    HIGH,
    IN_USE,
    LOW,
    MAX_AXES,
    SIDE_SHIFT,
    SPARE_BYTES,
    WRAPS,
    Chunks,
)
from tca.sim.discrete.engines.lattice.kernels import LatticeWorkspace, StepRequest
from tca.sim.discrete.engines.lattice.pieces import ARRAY_STRIDE, new_cursor
from tca.sim.discrete.engines.lattice.step import (
    JOB_DISTANCES,
    JOB_GENERATION,
    WINDOW_SLACK,
    CompiledStep,
    buffer_bytes_for,
    row_length_for,
)
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, pooled, reframed

CELLS_PER_SLICE = 5 * 10**6
"""The cells that are worked out in one call of the kernel, which takes a few milliseconds."""
USUAL_SIDE_SHIFTS = {1: (10,), 2: (7, 6), 3: (6, 4, 4), 4: (4, 4, 4, 4), 5: (4, 3, 3, 3, 3), 6: (3,) * 6}
"""A chunk's usual sides, as powers of two, for each number of dimensions."""
MIN_SIDE_PER_REACH = 8
"""A chunk is at least so many times as wide as the rule's reach, so that a window is not mostly margin."""
MIN_CHUNK_WIDTH = 8
"""The least side of a chunk along x, since cells are handled eight at a time."""
INITIAL_CAPACITY = FIRST_CHUNK + 6
"""The chunks that a new lattice has room for, which is enough for a small pattern."""
MAX_ARRAY_BYTES_PER_STORED_BYTE = 4
"""A pattern is given out as one array unless that would take so many times the memory that its chunks do."""

# Limits that keep numbers within 64 bits.
MAX_COORDINATE = 2**61
MAX_STEPS_PER_CALL = 2**61
MAX_SHIFT = 62
MAX_POOLING_SHIFT = 40
UNLIMITED_MEGABYTES = 2**61


def _shift_to_hold(cells: int) -> int:
    """Return the least n for which 2**n is at least `cells`."""
    return (cells - 1).bit_length()


def _axes_for(grid: Grid, reach: int) -> Array:
    """Make `Chunks.axes`. A chunk is several times as wide as a window's margin, but no wider than the grid needs."""
    axes = np.zeros((4, MAX_AXES), np.int64)
    stride = 1
    for axis, grid_side in enumerate(grid.size):
        shift = max(USUAL_SIDE_SHIFTS[len(grid.size)][axis], _shift_to_hold(MIN_SIDE_PER_REACH * reach))
        if grid_side:
            needed_side = max(grid_side, MIN_CHUNK_WIDTH) if axis == 0 else grid_side
            shift = min(shift, _shift_to_hold(needed_side))
        axes[SIDE_SHIFT, axis] = shift
        axes[CHUNK_STRIDE, axis] = stride
        axes[GRID_SIDE, axis] = grid_side
        axes[WRAPS, axis] = grid.wraps(axis)
        stride <<= shift
    return axes


def _origin_for(grid: Grid, cells: Pattern, chunk_sides: list[int]) -> tuple[int, ...]:
    """Choose where the chunk at place 0 begins: at a grid's edge, or else so that a small pattern is in its middle."""
    origin = []
    for grid_side, middle, chunk_side in zip(grid.size, cells.bounds.middle, chunk_sides, strict=True):
        if grid_side:
            origin.append(-(grid_side // 2))
        else:
            corner = middle - chunk_side // 2
            origin.append(corner - corner % 2)  # It must be even, since some rules tell odd places apart.
    return tuple(origin)


def nonzero_cells(corners: Array, blocks: Array) -> tuple[Array, Array]:
    """Return the places and the values of the cells that are not 0, in some blocks whose first cells are `corners`."""
    flat_indices = np.flatnonzero(blocks != 0)
    block_numbers, *indices_in_block = np.unravel_index(flat_indices, blocks.shape)
    return corners[block_numbers] + np.transpose(indices_in_block[::-1]), blocks.ravel()[flat_indices]


class Lattice:
    """The `Engine` for lattice rules, on a grid that may be endless along any of its axes."""

    def __init__(self, step: CompiledStep, grid: Grid, cells: Pattern, is_quiet: bool, megabytes: int) -> None:
        """Hold `cells`. `is_quiet` says whether empty space stays empty; if it does not, the grid must be bounded."""
        self._step = step
        self._ndim = len(grid.size)
        self._megabytes = UNLIMITED_MEGABYTES if all(grid.size) else megabytes
        self._present = 0
        """Which of the two copies of the cells, 0 or 1, holds the current generation."""
        self._is_first_step = True
        self._made_room_since_step = False
        self._workspace: LatticeWorkspace | None = None
        self._chunks = Chunks.empty(INITIAL_CAPACITY, _axes_for(grid, step.reach), self._ndim, step.outside_state)
        self._chunk_sides = [1 << shift for shift in self._chunks.axes[SIDE_SHIFT, : self._ndim].tolist()]
        self._origin = _origin_for(grid, cells, self._chunk_sides)
        spans = [(0, side) if side else (-MAX_COORDINATE, MAX_COORDINATE) for side in grid.size]
        self._extent = Region.of_spans(spans).moved(self._origin)
        """The region in which cells can be."""

        if is_quiet:
            for blocks, corners in cells.in_blocks():
                self._write_blocks(blocks, corners + self._from_origin(cells.origin))
        else:
            # Even empty cells must be stepped, but a write marks only the cells that it changes. So each cell is first
            # given a wrong state, and the second write then changes them all.
            whole_grid = cells.within(self._extent)[None]
            corner = np.zeros((1, self._ndim), np.int64)
            self._write_blocks(whole_grid ^ 1, corner)
            self._write_blocks(whole_grid, corner)

    def _from_origin(self, place: tuple[int, ...]) -> list[int]:
        """Convert a place from the world's coordinates to those of the chunks."""
        return [coordinate - origin for coordinate, origin in zip(place, self._origin, strict=True)]

    def _new_column_changes(self) -> Array:
        return np.zeros(self._chunk_sides[0] // 8 + 1, np.int64)

    def _write_blocks(self, blocks: Array, corners: Array) -> None:
        block_size = np.array(blocks.shape[1:][::-1])
        corners = np.array(corners, np.int64, order="C")
        cells = np.append(blocks, np.zeros(SPARE_BYTES, np.uint8))
        unwrapped_axes = self._chunks.axes.copy()
        unwrapped_axes[WRAPS] = 0  # The empty part of a block may lie past an edge, and must not wipe the other side.
        column_changes = self._new_column_changes()
        while True:
            chunks = self._chunks._replace(axes=unwrapped_axes)
            written = kernels.write_blocks(chunks, new_cursor(), column_changes, corners, block_size, cells)
            if written == len(corners):
                return
            corners = corners[written:]
            cells = cells[written * block_size.prod() :]
            self._make_room()

    # Managing memory.

    def _make_room(self) -> None:
        """Drop the chunks that are empty and unchanged, and make room for at least twice the rest, memory allowing.

        A second call with no step in between means that this was not enough, so it doubles the room, or else raises.
        """
        chunks = self._chunks
        is_kept = self._cells_by_chunk(0).any(axis=1) | self._cells_by_chunk(1).any(axis=1)
        is_kept |= chunks.boxes[CHANGED, FIRST_CHUNK : chunks.used, HIGH, 0] > 0
        chunk_count = len(is_kept)
        max_chunks = self._megabytes * 2**20 // (2 * chunks.volume)
        if self._made_room_since_step:
            if chunk_count >= max_chunks:
                raise out_of_memory(self._megabytes)
            wanted_chunks = 2 * chunk_count
        else:
            wanted_chunks = max(2 * int(is_kept.sum()), chunk_count)
        kept = FIRST_CHUNK + np.flatnonzero(is_kept)
        self._chunks = self._copy_chunks(kept, capacity=FIRST_CHUNK + min(wanted_chunks, max_chunks))
        self._made_room_since_step = True

    def _copy_chunks(self, kept: Array, capacity: int) -> Chunks:
        """Return new arrays that hold copies of the chunks numbered in `kept`, with their `CHANGED` boxes."""
        old = self._chunks
        used = FIRST_CHUNK + len(kept)
        new = Chunks.empty(max(capacity, used), old.axes, self._ndim, self._step.outside_state)
        for which_copy in range(2):
            kept_cells = self._cells_by_chunk(which_copy)[kept - FIRST_CHUNK]
            new.cells[which_copy, FIRST_CHUNK * old.volume : used * old.volume] = kept_cells.ravel()
        new.places[FIRST_CHUNK:used] = old.places[kept]
        new.boxes[CHANGED, FIRST_CHUNK:used] = old.boxes[CHANGED, kept]
        changed = np.flatnonzero(new.boxes[CHANGED, :, HIGH, 0])
        new.marked[CHANGED, : len(changed)] = changed
        new.counts[CHANGED] = len(changed)
        new.counts[IN_USE] = used
        kernels.fill_hash_table(new)
        return new

    def _cells_by_chunk(self, which_copy: int) -> Array:
        """Return a view of one copy of the cells, with a row for each real chunk that is in use."""
        chunks = self._chunks
        cells = chunks.cells[which_copy, FIRST_CHUNK * chunks.volume : chunks.used * chunks.volume]
        return cells.reshape(-1, chunks.volume)

    def copy(self) -> "Lattice":
        twin = copy.copy(self)
        twin._workspace = None
        twin._chunks = self._copy_chunks(np.arange(FIRST_CHUNK, self._chunks.used), len(self._chunks.places))
        return twin

    @property
    def nbytes(self) -> int:
        return 2 * self._cells_by_chunk(0).nbytes

    # Stepping.

    def _new_workspace(self) -> LatticeWorkspace:
        step = self._step
        width, *other_sides = (side + 2 * step.reach for side in self._chunk_sides)
        row_length = row_length_for(width)
        volume = row_length * math.prod(other_sides)
        return LatticeWorkspace(
            address=step.code.address,
            offsets=step.offsets,
            reach=step.reach,
            job=np.zeros(JOB_DISTANCES + len(step.offsets), np.int64),
            window=np.empty(volume + WINDOW_SLACK, np.uint8),
            results=np.empty(step.buffer_count * buffer_bytes_for(volume, row_length), np.uint8),
            column_changes=self._new_column_changes(),
            cursor=new_cursor(),
        )

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Do a few milliseconds' work toward `steps`, and return how many were taken."""
        if log:
            populations = np.zeros(2 + steps, np.int64)  # The kernel's log has two generations before the first step.
            populations[0] = np.count_nonzero(self._cells_by_chunk(1 - self._present))
            populations[1] = self.population
            taken = self._run_kernel(generation, steps, populations, log.wanted)
            log.populations[:taken] = populations[2 : 2 + taken]
        elif self._chunks.counts[CHANGED]:
            taken = self._run_kernel(generation, steps, NO_POPULATIONS, 0)
        else:  # Every cell is as it was two generations ago, so the two copies take turns for ever.
            taken = steps
        self._present = (self._present + taken) % 2
        self._is_first_step = False
        self._made_room_since_step = False
        return taken

    def _run_kernel(self, generation: int, steps: int, populations: Array, wanted_population: int) -> int:
        """Take at least one step, making room for it if need be, and return how many were taken."""
        if self._workspace is None:
            self._workspace = self._new_workspace()
        self._workspace.job[JOB_GENERATION] = generation % 2
        steps = min(steps, MAX_STEPS_PER_CALL)
        request = StepRequest(
            self._present, steps, CELLS_PER_SLICE, self._is_first_step, populations, wanted_population
        )
        while True:
            taken = kernels.advance(self._chunks, self._workspace, request)
            if taken:
                return taken
            self._make_room()

    # Reading the cells.

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self._cells_by_chunk(self._present)))

    def blocks(self) -> tuple[Array, Array]:
        """Return the corner of each chunk in use, counted from the lattice's own origin, and its cells.

        The cells are a view, which is valid only until the next step.
        """
        corners = self._chunks.places[FIRST_CHUNK : self._chunks.used, : self._ndim] * self._chunk_sides
        return corners, self._cells_by_chunk(self._present).reshape(-1, *self._chunk_sides[::-1])

    @property
    def bounds(self) -> Region:
        box = np.empty((2, MAX_AXES), np.int64)
        kernels.find_bounding_box(self._chunks, self._present, box)
        lows, highs = box[:, : self._ndim].tolist()
        if lows[0] >= highs[0]:
            return Region.empty(self._ndim)
        return Region.of_spans(list(zip(lows, highs, strict=True))).moved(self._origin)

    def pattern(self) -> Pattern:
        bounds = self.bounds
        if bounds.volume <= MAX_ARRAY_BYTES_PER_STORED_BYTE * self.nbytes:
            return Pattern.of_trimmed(self.cells(bounds), bounds.origin)
        places, states = nonzero_cells(*self.blocks())
        return Pattern.from_places(places, states).moved(self._origin)

    def cells(self, region: Region) -> Array:
        readable = region & self._extent
        cells = np.empty(readable.shape, np.uint8)
        if readable.volume:
            corner = self._from_origin(readable.origin)
            cursor = new_cursor()
            cursor[LOW, : self._ndim] = corner
            cursor[HIGH, : self._ndim] = np.add(corner, readable.size)
            cursor[ARRAY_STRIDE, : self._ndim] = cells.strides[::-1]
            kernels.read(self._chunks, self._present, cursor, cells.ravel())
        return reframed(cells, readable, region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        # A *bin* is one of the blocks of side 2**shift that are counted.
        first_bin = [max(-MAX_COORDINATE, min(at >> shift, MAX_COORDINATE)) for at in self._from_origin(origin)]
        shift = min(shift, MAX_SHIFT)
        corners, chunk_cells = self.blocks()
        start_bins = (corners >> shift) - first_bin
        last_bins = ((corners + self._chunk_sides - 1) >> shift) - first_bin
        is_in_view = ((last_bins >= 0) & (start_bins < size)).all(axis=1)

        bin_side = 1 << min(shift, MAX_POOLING_SHIFT)
        counts_by_chunk = pooled(chunk_cells[is_in_view] > 0, (1, *(bin_side,) * self._ndim))
        bins, amounts = nonzero_cells(start_bins[is_in_view], counts_by_chunk)
        is_wanted = ((bins >= 0) & (bins < size)).all(axis=1)
        counts = np.zeros(size[::-1], np.int64)
        np.add.at(counts, tuple(bins[is_wanted].T[::-1]), amounts[is_wanted])
        return counts
