"""How a lattice keeps its cells: in chunks of one size, which exist only where something has been alive.

Any box of cells is handled as the pieces that the chunks cut it into. On a grid that wraps, so do the pieces.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.machine import copy_bytes, eight_at, highest_one, lowest_one, save_eight

MOST_AXES = 6
EMPTY, OUTSIDE, FIRST = range(3)
"""The first two chunks stand for any that does not exist, and for any that is past an edge."""
SHIFT, STRIDE, GRID_SIDE, WRAPS = range(4)
"""The rows of `axes`. A chunk's side is 2 to the power of its shift. An endless axis has a grid side of 0."""
DUE, CHANGED, USED = range(3)
"""A chunk may have two kinds of box: the cells to work out next, and those that have just changed. `counts` has how
many have each kind, and how many are in use."""
LOW, HIGH, AT, PLACE, INNER, SIZE, STRIDES = range(7)
"""The rows of a cursor. A box runs from low to just before high. Its present piece begins at some cell, which is
`INNER` cells into the chunk at some place. The strides are those of a flat array that has the whole box."""
LOW_SEVEN, LOWEST = 0x7F7F7F7F7F7F7F7F, 0x0101010101010101


class Chunks(NamedTuple):
    cells: Array
    """Two copies, which take turns as the present. Each has one chunk after another."""
    places: Array
    """Of each chunk, counted in chunks."""
    slots: Array
    """A hash table from a place to its chunk."""
    boxes: Array
    """Indexed [kind, chunk, low or high, axis], and counted from the chunk's corner. An empty one has a high x of 0."""
    marked: Array
    """For each kind of box, the chunks that have one."""
    counts: Array
    axes: Array
    volume: int
    """Of one chunk."""
    ndim: int

    @classmethod
    def empty(cls, capacity: int, axes: Array, ndim: int, outside: int) -> "Chunks":
        volume = 1 << int(axes[SHIFT].sum())
        cells = np.zeros((2, capacity * volume + 8), np.uint8)
        if outside:
            cells[:, OUTSIDE * volume : FIRST * volume] = outside
        return cls(
            cells,
            np.zeros((capacity, MOST_AXES), np.int64),
            np.zeros(2 << capacity.bit_length(), np.int64),
            np.zeros((2, capacity, 2, MOST_AXES), np.int64),
            np.zeros((2, capacity), np.int64),
            np.array([0, 0, FIRST]),
            axes,
            volume,
            ndim,
        )

    @property
    def used(self) -> int:
        return int(self.counts[USED])


def new_cursor() -> Array:
    return np.zeros((STRIDES + 1, MOST_AXES), np.int64)


def _cut(chunks: Chunks, cursor: Array, axis: int) -> None:
    """End the piece along one axis where the box, the chunk or the grid does."""
    at = cursor[AT, axis]
    side = chunks.axes[GRID_SIDE, axis]
    shift = chunks.axes[SHIFT, axis]
    size = cursor[HIGH, axis] - at
    if side and not 0 <= at < side:
        # All that is past an edge is taken to lie before the first chunk.
        at = at % side if chunks.axes[WRAPS, axis] else at if at < 0 else -1 << shift
    inner = at & (1 << shift) - 1
    cursor[PLACE, axis] = at >> shift
    cursor[INNER, axis] = inner
    cursor[SIZE, axis] = min(size, (1 << shift) - inner, side - at if side else size)


def first_piece(chunks: Chunks, cursor: Array) -> bool:
    for axis in range(chunks.ndim):
        cursor[AT, axis] = cursor[LOW, axis]
        _cut(chunks, cursor, axis)
    return True


def next_piece(chunks: Chunks, cursor: Array) -> bool:
    """False if there is none."""
    for axis in range(chunks.ndim):
        cursor[AT, axis] += cursor[SIZE, axis]
        if cursor[AT, axis] < cursor[HIGH, axis]:
            for lower in range(axis + 1):
                cursor[AT, lower] = cursor[LOW if lower < axis else AT, lower]
                _cut(chunks, cursor, lower)
            return True
    return False


def slot_of(chunks: Chunks, place: Array) -> Any:
    """The one that has the chunk at this place, or the free one where it belongs."""
    mixed = 0
    for axis in range(chunks.ndim):
        mixed = (mixed + place[axis]) * 0x1E3779B97F4A7C15
    slot = mixed >> 40
    while True:
        slot = slot + 1 & len(chunks.slots) - 1
        chunk = chunks.slots[slot]
        difference = 0
        for axis in range(chunks.ndim):
            difference |= chunks.places[chunk, axis] ^ place[axis]
        if not chunk or not difference:
            return slot


def chunk_of(chunks: Chunks, cursor: Array, adds: bool) -> Any:
    """The one that has the cursor's piece. If it `adds` those that are missing, `EMPTY` means that there is no room."""
    for axis in range(chunks.ndim):
        if chunks.axes[GRID_SIDE, axis] and cursor[PLACE, axis] < 0:
            return OUTSIDE
    slot = slot_of(chunks, cursor[PLACE])
    if adds and not chunks.slots[slot] and chunks.counts[USED] < len(chunks.places):
        chunks.slots[slot] = chunk = chunks.counts[USED]
        chunks.counts[USED] += 1
        for axis in range(chunks.ndim):
            chunks.places[chunk, axis] = cursor[PLACE, axis]
    return chunks.slots[slot]


def mark(chunks: Chunks, kind: int, chunk: Any) -> None:
    """Note that one of its boxes is about to be widened."""
    box = chunks.boxes[kind, chunk]
    if not box[HIGH, 0]:
        chunks.marked[kind, chunks.counts[kind]] = chunk
        chunks.counts[kind] += 1
        for axis in range(chunks.ndim):
            box[LOW, axis] = 1 << 62
            box[HIGH, axis] = axis == 0


def widen(box: Array, axis: int, low: Any, high: Any) -> None:
    box[LOW, axis] = min(box[LOW, axis], low)
    box[HIGH, axis] = max(box[HIGH, axis], high)


def _sheets(chunks: Chunks, cursor: Array) -> Any:
    """A sheet is the rows of a piece that differ only in y."""
    count = 1
    for axis in range(2, chunks.ndim):
        count *= cursor[SIZE, axis]
    return count


def _starts(chunks: Chunks, cursor: Array, chunk: Any, sheet: Any) -> tuple[Any, Any]:
    """Where a sheet of the piece begins among the chunks' cells, and in the box's own array."""
    own = chunk * chunks.volume
    other = 0
    for axis in range(chunks.ndim):
        sheet, along = divmod(sheet, cursor[SIZE, axis]) if axis > 1 else (sheet, 0)
        own += (cursor[INNER, axis] + along) * chunks.axes[STRIDE, axis]
        other += (cursor[AT, axis] - cursor[LOW, axis] + along) * cursor[STRIDES, axis]
    return own, other


def _rows(chunks: Chunks, cursor: Array) -> Any:
    return cursor[SIZE, 1] if chunks.ndim > 1 else 1


def read_box(chunks: Chunks, copy: int, cursor: Array, target: Array) -> None:
    address = np.int64(chunks.cells[copy].ctypes.data)
    own_stride, stride = chunks.axes[STRIDE, 1], cursor[STRIDES, 1]
    has_piece = first_piece(chunks, cursor)
    while has_piece:
        chunk = chunk_of(chunks, cursor, False)
        width = cursor[SIZE, 0]
        for sheet in range(_sheets(chunks, cursor)):
            own, other = _starts(chunks, cursor, chunk, sheet)
            for y in range(_rows(chunks, cursor)):
                copy_bytes(target, other + y * stride, address + own + y * own_stride, width)
        has_piece = next_piece(chunks, cursor)


def _live(eight: Any) -> Any:
    """How many of eight cells are not 0."""
    return ((eight | (eight & LOW_SEVEN) + LOW_SEVEN) >> 7 & LOWEST) * LOWEST >> 56


def write_piece(
    chunks: Chunks, copy: int, chunk: Any, cursor: Array, source: Array, columns: Array, counts_cells: bool
) -> Any:
    """Store the cursor's piece, and widen the chunk's box of changes. If it counts, it returns the cells gained.

    `columns` is for the changes in each eight columns, and is left empty.
    """
    cells = chunks.cells[copy]
    own_stride, stride = chunks.axes[STRIDE, 1], cursor[STRIDES, 1]
    last = cursor[SIZE, 0] - 1 >> 3
    last_mask = ~(-256 << 8 * (cursor[SIZE, 0] - 1 & 7))
    box = chunks.boxes[CHANGED, chunk]
    gained = 0
    for sheet in range(_sheets(chunks, cursor)):
        own, other = _starts(chunks, cursor, chunk, sheet)
        top = bottom = 0
        for y in range(_rows(chunks, cursor)):
            in_row = 0
            for eight in range(last + 1):
                old = eight_at(cells, own + 8 * eight)
                changes = (old ^ eight_at(source, other + 8 * eight)) & (last_mask if eight == last else -1)
                save_eight(cells, own + 8 * eight, old ^ changes)
                columns[np.uint64(eight)] |= changes
                in_row |= changes
                gained += _live(old ^ changes) - _live(old) if counts_cells else 0
            top = top if bottom else y
            bottom = y + 1 if in_row else bottom
            own += own_stride
            other += stride
        if bottom:
            mark(chunks, CHANGED, chunk)
            widen(box, 1, cursor[INNER, 1] + top, cursor[INNER, 1] + bottom)
            rest = sheet
            for axis in range(2, chunks.ndim):
                rest, along = divmod(rest, cursor[SIZE, axis])
                widen(box, axis, cursor[INNER, axis] + along, cursor[INNER, axis] + along + 1)
    for eight in range(last + 1):
        if columns[eight]:
            left = cursor[INNER, 0] + 8 * eight
            widen(box, 0, left + (lowest_one(columns[eight]) >> 3), left + (highest_one(columns[eight]) >> 3) + 1)
            columns[eight] = 0
    return gained
