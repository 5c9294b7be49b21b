"""Copies boxes of cells between chunks and flat arrays.

Any box is handled as the *pieces* that the chunks cut it into. On a grid that wraps, so do the pieces. A *cursor* is a
small array that holds a box and its current piece, since a kernel can make no objects. Along one axis:

                              LOW = PIECE_START                                HIGH
    the box                   |=== PIECE_SIZE ===|------- the next piece -------|
    the chunks    |------------------------------|------------------------------------|
                  CHUNK_PLACE
                  |<--------->| OFFSET_IN_CHUNK

The plain functions here are compiled into the kernels that call them.
"""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.chunks import (
    CHANGED,
    CHUNK_STRIDE,
    GRID_SIDE,
    HIGH,
    LOW,
    MAX_AXES,
    SIDE_SHIFT,
    WRAPS,
    Chunks,
    find_chunk,
    mark_chunk,
    widen_box,
)
from tca.sim.jit.machine import copy_bytes, highest_set_bit, load_eight_bytes, lowest_set_bit, store_eight_bytes

# The rows of a cursor, which has a column for each axis. The first two rows are the `LOW` and `HIGH` of its box.
PIECE_START = 2  # The first cell of the piece, in the box's coordinates, which do not wrap.
CHUNK_PLACE = 3  # The place of the chunk that holds the piece.
OFFSET_IN_CHUNK = 4  # The first cell of the piece, counted from that chunk's corner.
PIECE_SIZE = 5
ARRAY_STRIDE = 6  # The strides of the flat array that holds the whole box.
CURSOR_ROWS = 7

LOW_SEVEN_BITS = 0x7F7F7F7F7F7F7F7F
"""A mask of all but the highest bit of each byte."""
ONE_IN_EACH_BYTE = 0x0101010101010101


def new_cursor() -> Array:
    return np.zeros((CURSOR_ROWS, MAX_AXES), np.int64)


def _cut_piece(chunks: Chunks, cursor: Array, axis: int) -> None:
    """Find the chunk in which the piece starts along one axis, and end it where the box, the chunk or the grid ends."""
    start = cursor[PIECE_START, axis]
    grid_side = chunks.axes[GRID_SIDE, axis]
    shift = chunks.axes[SIDE_SHIFT, axis]
    chunk_side = 1 << shift
    left_in_box = cursor[HIGH, axis] - start
    if grid_side and not 0 <= start < grid_side:
        if chunks.axes[WRAPS, axis]:
            start = start % grid_side
        elif start >= 0:
            start = -chunk_side  # All that is past an edge is taken to lie before the first chunk.
    offset = start & (chunk_side - 1)
    left_in_grid = grid_side - start if grid_side else left_in_box
    cursor[CHUNK_PLACE, axis] = start >> shift
    cursor[OFFSET_IN_CHUNK, axis] = offset
    cursor[PIECE_SIZE, axis] = min(left_in_box, chunk_side - offset, left_in_grid)


def first_piece(chunks: Chunks, cursor: Array) -> bool:
    """Move the cursor to the first piece of its box, which must not be empty. Return True, to start a loop."""
    for axis in range(chunks.ndim):
        cursor[PIECE_START, axis] = cursor[LOW, axis]
        _cut_piece(chunks, cursor, axis)
    return True


def next_piece(chunks: Chunks, cursor: Array) -> bool:
    """Move the cursor to the next piece in reading order. Return False if there is none."""
    for axis in range(chunks.ndim):
        cursor[PIECE_START, axis] += cursor[PIECE_SIZE, axis]
        if cursor[PIECE_START, axis] < cursor[HIGH, axis]:
            for changed_axis in range(axis + 1):
                if changed_axis < axis:  # The earlier axes start again, as the lower digits of a counter do.
                    cursor[PIECE_START, changed_axis] = cursor[LOW, changed_axis]
                _cut_piece(chunks, cursor, changed_axis)
            return True
    return False


def _sheet_count(chunks: Chunks, cursor: Array) -> Any:
    """Count the piece's *sheets*, its slices along x and y. In one or two dimensions it has just one."""
    count = 1
    for axis in range(2, chunks.ndim):
        count *= cursor[PIECE_SIZE, axis]
    return count


def _rows_per_sheet(chunks: Chunks, cursor: Array) -> Any:
    return cursor[PIECE_SIZE, 1] if chunks.ndim > 1 else 1


def _sheet_starts(chunks: Chunks, cursor: Array, chunk: Any, sheet: Any) -> tuple[Any, Any]:
    """Return where a sheet of the piece begins among the chunks' cells, and where in the box's flat array."""
    in_chunks = chunk * chunks.volume
    in_array = 0
    for axis in range(chunks.ndim):
        along = 0
        if axis > 1:
            sheet, along = divmod(sheet, cursor[PIECE_SIZE, axis])
        in_chunks += (cursor[OFFSET_IN_CHUNK, axis] + along) * chunks.axes[CHUNK_STRIDE, axis]
        in_array += (cursor[PIECE_START, axis] - cursor[LOW, axis] + along) * cursor[ARRAY_STRIDE, axis]
    return in_chunks, in_array


def read_box(chunks: Chunks, copy: int, cursor: Array, target: Array) -> None:
    """Copy the cursor's whole box into a flat array."""
    address = np.int64(chunks.cells[copy].ctypes.data)
    chunk_stride = chunks.axes[CHUNK_STRIDE, 1]
    array_stride = cursor[ARRAY_STRIDE, 1]
    has_piece = first_piece(chunks, cursor)
    while has_piece:
        chunk = find_chunk(chunks, cursor[CHUNK_PLACE], False)
        width = cursor[PIECE_SIZE, 0]
        for sheet in range(_sheet_count(chunks, cursor)):
            in_chunks, in_array = _sheet_starts(chunks, cursor, chunk, sheet)
            for y in range(_rows_per_sheet(chunks, cursor)):
                copy_bytes(target, in_array + y * array_stride, address + in_chunks + y * chunk_stride, width)
        has_piece = next_piece(chunks, cursor)


def _count_live(eight_cells: Any) -> Any:
    """Count the bytes of a 64-bit word that are not 0."""
    high_bit_if_live = eight_cells | ((eight_cells & LOW_SEVEN_BITS) + LOW_SEVEN_BITS)  # The addition carries into it.
    one_if_live = (high_bit_if_live >> 7) & ONE_IN_EACH_BYTE
    return (one_if_live * ONE_IN_EACH_BYTE) >> 56  # Multiplying sums the bytes into the highest.


def first_nonzero_byte(word: Any) -> Any:
    return lowest_set_bit(word) >> 3


def last_nonzero_byte(word: Any) -> Any:
    return highest_set_bit(word) >> 3


def write_piece(
    chunks: Chunks, copy: int, chunk: Any, cursor: Array, source: Array, column_changes: Array, counts_cells: bool
) -> Any:
    """Store the cursor's piece from a flat array, and widen the chunk's `CHANGED` box to hold the cells that differ.

    Cells are handled in words of eight. `column_changes` gathers the differences in each word of a row. It must be all
    zeros, and is left so. Returns the gain in population if `counts_cells`, and otherwise 0.
    """
    cells = chunks.cells[copy]
    chunk_stride = chunks.axes[CHUNK_STRIDE, 1]
    array_stride = cursor[ARRAY_STRIDE, 1]
    last_column = cursor[PIECE_SIZE, 0] - 1
    last_word = last_column >> 3
    last_word_mask = ~(~0xFF << (8 * (last_column & 7)))  # The bytes up to the last column, and none after it.
    box = chunks.boxes[CHANGED, chunk]
    gained = 0
    for sheet in range(_sheet_count(chunks, cursor)):
        in_chunks, in_array = _sheet_starts(chunks, cursor, chunk, sheet)
        first_changed_row = 0
        end_changed_row = 0  # This stays 0 until a row has changed.
        for y in range(_rows_per_sheet(chunks, cursor)):
            row_changes = 0
            for word in range(last_word + 1):
                old = load_eight_bytes(cells, in_chunks + 8 * word)
                changes = (old ^ load_eight_bytes(source, in_array + 8 * word)) & (
                    last_word_mask if word == last_word else -1
                )
                new = old ^ changes
                store_eight_bytes(cells, in_chunks + 8 * word, new)
                column_changes[np.uint64(word)] |= changes
                row_changes |= changes
                if counts_cells:
                    gained += _count_live(new) - _count_live(old)
            if not end_changed_row:
                first_changed_row = y
            if row_changes:
                end_changed_row = y + 1
            in_chunks += chunk_stride
            in_array += array_stride

        if end_changed_row:
            mark_chunk(chunks, CHANGED, chunk)
            top = cursor[OFFSET_IN_CHUNK, 1]
            widen_box(box, 1, top + first_changed_row, top + end_changed_row)
            higher_digits = sheet
            for axis in range(2, chunks.ndim):
                higher_digits, along = divmod(higher_digits, cursor[PIECE_SIZE, axis])
                place = cursor[OFFSET_IN_CHUNK, axis] + along
                widen_box(box, axis, place, place + 1)

    for word in range(last_word + 1):
        changes = column_changes[word]
        if changes:
            left = cursor[OFFSET_IN_CHUNK, 0] + 8 * word
            widen_box(box, 0, left + first_nonzero_byte(changes), left + last_nonzero_byte(changes) + 1)
            column_changes[word] = 0
    return gained
