"""Cells in chunks of bytes, on a grid that may be endless along any of its axes."""

import copy
import math
from functools import cached_property

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import NO_POPULATIONS, PopulationLog, out_of_memory
from tca.sim.discrete.engines.lattice import kernels
from tca.sim.discrete.engines.lattice.chunks import (
    CHANGED,
    FIRST,
    GRID_SIDE,
    HIGH,
    LOW,
    MOST_AXES,
    SHIFT,
    STRIDE,
    STRIDES,
    USED,
    WRAPS,
    Chunks,
    new_cursor,
)
from tca.sim.discrete.engines.lattice.step import DISTANCES, GENERATION, SLACK, Step, room_for, row_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, pooled, reframed

CELLS_AT_A_TIME = 5 * 10**6
"""A few milliseconds' work."""
SHIFTS = {1: (10,), 2: (7, 6), 3: (6, 4, 4), 4: (4, 4, 4, 4), 5: (4, 3, 3, 3, 3), 6: (3,) * 6}
"""A chunk's usual sides, as powers of two."""
FARTHEST = NO_LIMIT = 2**61


def _axes(grid: Grid, reach: int) -> Array:
    """A chunk is several times as wide as a window's margin, but no wider than the grid needs."""
    axes = np.zeros((4, MOST_AXES), np.int64)
    for axis, (usual, side) in enumerate(zip(SHIFTS[len(grid.size)], grid.size, strict=True)):
        axes[STRIDE, axis] = 1 << axes[SHIFT].sum()
        enough = (max(side or FARTHEST, 1 if axis else 8) - 1).bit_length()  # Cells are looked at in eights.
        axes[SHIFT, axis] = min(max(usual, (8 * reach - 1).bit_length()), enough)
        axes[GRID_SIDE, axis] = side
        axes[WRAPS, axis] = grid.wraps(axis)
    return axes


def listed(corners: Array, blocks: Array) -> tuple[Array, Array]:
    """The places of those cells of some blocks that are not 0, and their values."""
    found = np.flatnonzero(blocks != 0)
    owners, *inner = np.unravel_index(found, blocks.shape)
    return corners[owners] + np.transpose(inner[::-1]), blocks.ravel()[found]


class Lattice:
    def __init__(self, step: Step, grid: Grid, cells: Pattern, is_quiet: bool, megabytes: int) -> None:
        """`is_quiet` says whether empty space stays empty. If not, the grid must be bounded."""
        self._step = step
        self._ndim = len(grid.size)
        self._megabytes = NO_LIMIT if all(grid.size) else megabytes
        self._present = 0
        self._is_new = True
        self._is_cramped = False
        """Whether room has been made since the last step."""
        self._chunks = Chunks.empty(FIRST + 6, _axes(grid, step.reach), self._ndim, step.outside)
        self._sides = [1 << shift for shift in self._chunks.axes[SHIFT, : self._ndim].tolist()]
        # A small pattern begins in the middle of a chunk. The corner is even, as some rules tell odd places apart.
        axes = zip(grid.size, cells.bounds.middle, self._sides, strict=True)
        self._origin = tuple(-(side // 2) if side else middle - own // 2 & -2 for side, middle, own in axes)
        spans = [(0, side) if side else (-FARTHEST, FARTHEST) for side in grid.size]
        self._room = Region.of_spans(spans).moved(self._origin)
        if is_quiet:
            for blocks, corners in cells.in_blocks():
                self._write(blocks, corners + self._from_origin(cells.bounds))
        else:  # Wrong cells are written first, so that every cell counts as changed.
            whole = cells.within(self._room)[None]
            for blocks in (whole ^ 1, whole):
                self._write(blocks, np.zeros((1, self._ndim), np.int64))

    def _from_origin(self, region: Region) -> list[int]:
        return [start - base for start, base in zip(region.origin, self._origin, strict=True)]

    def _write(self, blocks: Array, corners: Array) -> None:
        size, corners = np.array(blocks.shape[:0:-1]), np.array(corners, np.int64, order="C")
        cells = np.append(blocks, np.zeros(8, np.uint8))
        unwrapped = self._chunks.axes.copy()
        unwrapped[WRAPS] = 0  # The empty part of a block may lie past an edge.
        columns = np.zeros(self._sides[0] // 8 + 1, np.int64)
        while True:
            done = kernels.write(self._chunks._replace(axes=unwrapped), new_cursor(), columns, corners, size, cells)
            if done == len(corners):
                return
            corners, cells = corners[done:], cells[done * size.prod() :]
            self._make_room()

    def _make_room(self) -> None:
        """Drop the chunks that are empty, or else take more."""
        chunks = self._chunks
        is_kept = self._arrays(0).any(axis=1) | self._arrays(1).any(axis=1)
        is_kept |= chunks.boxes[CHANGED, FIRST : chunks.used, HIGH, 0] > 0
        most = self._megabytes * 2**20 // 2 // chunks.volume
        wanted = max(2 * int(is_kept.sum()), len(is_kept) * (2 if self._is_cramped else 1))
        if self._is_cramped and len(is_kept) >= most:
            raise out_of_memory(self._megabytes)
        self._chunks = self._holding(FIRST + np.flatnonzero(is_kept), FIRST + min(wanted, most))
        self._is_cramped = True

    def _holding(self, kept: Array, capacity: int) -> Chunks:
        """New chunks, with copies of some."""
        old, used = self._chunks, FIRST + len(kept)
        new = Chunks.empty(max(capacity, used), old.axes, self._ndim, self._step.outside)
        for which in range(2):
            new.cells[which, FIRST * old.volume : used * old.volume] = self._arrays(which)[kept - FIRST].ravel()
        new.places[FIRST:used] = old.places[kept]
        new.boxes[CHANGED, FIRST:used] = old.boxes[CHANGED, kept]
        changed = np.flatnonzero(new.boxes[CHANGED, :, HIGH, 0])
        new.marked[CHANGED, : len(changed)] = changed
        new.counts[[CHANGED, USED]] = len(changed), used
        kernels.index(new)
        return new

    def _arrays(self, which: int) -> Array:
        """One copy of the cells, with a row for each chunk in use."""
        chunks = self._chunks
        return chunks.cells[which, FIRST * chunks.volume : chunks.used * chunks.volume].reshape(-1, chunks.volume)

    @cached_property
    def _workspace(self) -> kernels.Workspace:
        step = self._step
        row, *others = (side + 2 * step.reach for side in self._sides)
        volume = math.prod(others, start=row_for(row))
        return kernels.Workspace(
            address=step.code.address,
            offsets=step.offsets,
            reach=step.reach,
            job=np.zeros(DISTANCES + len(step.offsets), np.int64),
            window=np.empty(volume + SLACK, np.uint8),
            results=np.empty(step.buffers * room_for(volume, row_for(row)), np.uint8),
            columns=np.zeros(self._sides[0] // 8 + 1, np.int64),
            cursor=new_cursor(),
        )

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        populations, wanted = NO_POPULATIONS, 0
        if log:
            populations, wanted = np.zeros(steps + 2, np.int64), log.wanted
            populations[:2] = np.count_nonzero(self._arrays(1 - self._present)), self.population
        taken = steps
        if log or self._chunks.counts[CHANGED]:
            work = self._workspace
            work.job[GENERATION] = generation % 2
            request = kernels.Request(
                self._present, min(steps, FARTHEST), CELLS_AT_A_TIME, self._is_new, populations, wanted
            )
            while not (taken := kernels.advance(self._chunks, work, request)):
                self._make_room()
        self._present = (self._present + taken) % 2
        self._is_new = self._is_cramped = False
        if log:
            log.populations[:taken] = populations[2 : 2 + taken]
        return taken

    def copy(self) -> "Lattice":
        twin = copy.copy(self)
        vars(twin).pop("_workspace", None)
        twin._chunks = self._holding(np.arange(FIRST, self._chunks.used), len(self._chunks.places))
        return twin

    @property
    def nbytes(self) -> int:
        return 2 * self._arrays(0).nbytes

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self._arrays(self._present)))

    def blocks(self) -> tuple[Array, Array]:
        """The corners of the chunks in use, counted from a fixed place, and their cells until the next step."""
        corners = self._chunks.places[FIRST : self._chunks.used, : self._ndim] * self._sides
        return corners, self._arrays(self._present).reshape(-1, *self._sides[::-1])

    @property
    def bounds(self) -> Region:
        box = np.empty((2, MOST_AXES), np.int64)
        kernels.survey(self._chunks, self._present, box)
        lows, highs = box[:, : self._ndim].tolist()
        if lows[0] >= highs[0]:
            return Region.empty(self._ndim)
        return Region.of_spans(list(zip(lows, highs, strict=True))).moved(self._origin)

    def pattern(self) -> Pattern:
        bounds = self.bounds
        if bounds.volume <= 4 * self.nbytes:
            return Pattern.of_trimmed(self.cells(bounds), bounds.origin)
        return Pattern.listed(*listed(*self.blocks())).moved(self._origin)

    def cells(self, region: Region) -> Array:
        shared = region & self._room
        cells = np.empty(shared.shape, np.uint8)
        if shared.volume:
            cursor = new_cursor()
            corner = self._from_origin(shared)
            cursor[[LOW, HIGH, STRIDES], : self._ndim] = corner, np.add(corner, shared.size), cells.strides[::-1]
            kernels.read(self._chunks, self._present, cursor, cells.ravel())
        return reframed(cells, shared, region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        counts = np.zeros(size[::-1], np.int64)
        first = [max(-FARTHEST, min(at >> shift, FARTHEST)) for at in self._from_origin(Region(origin, size))]
        shift = min(shift, 62)
        corners, blocks = self.blocks()
        is_seen = ((corners + self._sides - 1 >> shift >= first) & ((corners >> shift) - first < size)).all(axis=1)
        parts = pooled(blocks[is_seen] > 0, (1, *(1 << min(shift, 40),) * self._ndim))
        places, amounts = listed((corners[is_seen] >> shift) - first, parts)
        is_inside = ((places >= 0) & (places < size)).all(axis=1)
        np.add.at(counts, tuple(places[is_inside].T[::-1]), amounts[is_inside])
        return counts
