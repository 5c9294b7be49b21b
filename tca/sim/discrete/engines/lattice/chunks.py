"""How a lattice keeps its cells: in chunks of one size. The package's docstring has a diagram.

Axis 0 is x. Places count from the lattice's origin, which is the corner of the grid along any axis that has edges.
The plain functions here are compiled into the kernels that call them.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array

MAX_AXES = 6

EMPTY_CHUNK = 0
"""The chunk that stands for any that does not exist. It is always empty."""
OUTSIDE_CHUNK = 1
"""The chunk that stands for all that is past an edge. It is full of the state that the rule sees there."""
FIRST_CHUNK = 2
"""The first chunk that holds real cells."""

# The rows of `Chunks.axes`, which has a column for each axis.
SIDE_SHIFT = 0  # A chunk's side is 2 to this power.
CHUNK_STRIDE = 1  # The bytes from one cell of a chunk to the next.
GRID_SIDE = 2  # This is 0 if the axis is endless.
WRAPS = 3  # This is 1 if the grid's two ends are joined.

# The two kinds of box that a chunk may have. They index `Chunks.boxes`, `Chunks.marked` and `Chunks.counts`.
DUE = 0  # The cells to work out next.
CHANGED = 1  # The cells that the last generation changed.
IN_USE = 2
"""The index at which `Chunks.counts` has the number of chunks in use, the two stand-ins included."""

LOW, HIGH = range(2)
"""The rows of a box, which has a column for each axis. A box runs from `LOW` to just before `HIGH`."""
BEYOND_ANY_CELL = 1 << 62
"""A coordinate that is farther out than any cell, from which the least of some coordinates can be found."""
SPARE_BYTES = 8
"""Room after the last cell of an array, since cells are read and written eight at a time."""
HASH_MULTIPLIER = 0x1E3779B97F4A7C15
"""An arbitrary large odd number, which mixes the bits of a place into the high bits of a hash."""


class Chunks(NamedTuple):
    """The arrays that hold a fixed number of chunks, in a form that a kernel can take.

    `kernels.advance` unpacks and rebuilds this by position, so the order of the fields matters.
    """

    cells: Array
    """The states, indexed [copy, chunk * volume + cell]. The two copies take turns as the present."""
    places: Array
    """The coordinates of each chunk, counted in chunks."""
    slots: Array
    """A hash table from a place to its chunk, with linear probing. Its length is a power of two, and 0 is free."""
    boxes: Array
    """Each chunk's two boxes, indexed [DUE or CHANGED, chunk, LOW or HIGH, axis], and counted from its corner.

    A box is empty if its high x is 0, whatever the rest of it says.
    """
    marked: Array
    """The chunks whose box is not empty, as a list for each kind of box."""
    counts: Array
    """The lengths of the two lists in `marked`, and the number of chunks in use."""
    axes: Array
    """The shape of the chunks and of the grid, in the rows that are named at the top of this module."""
    volume: int
    """The cells in one chunk."""
    ndim: int

    @classmethod
    def empty(cls, capacity: int, axes: Array, ndim: int, outside: int) -> "Chunks":
        """Make room for `capacity` chunks, the two stand-ins included. `outside` is the state past an edge."""
        volume = 1 << int(axes[SIDE_SHIFT].sum())
        cells = np.zeros((2, capacity * volume + SPARE_BYTES), np.uint8)
        if outside:
            cells[:, OUTSIDE_CHUNK * volume : (OUTSIDE_CHUNK + 1) * volume] = outside
        return cls(
            cells=cells,
            places=np.zeros((capacity, MAX_AXES), np.int64),
            slots=np.zeros(2 << capacity.bit_length(), np.int64),
            boxes=np.zeros((2, capacity, 2, MAX_AXES), np.int64),
            marked=np.zeros((2, capacity), np.int64),
            counts=np.array([0, 0, FIRST_CHUNK]),
            axes=axes,
            volume=volume,
            ndim=ndim,
        )

    @property
    def used(self) -> int:
        """The number of chunks in use, the two stand-ins included."""
        return int(self.counts[IN_USE])


def slot_for(chunks: Chunks, place: Array) -> Any:
    """Return the slot of the hash table that has the chunk at this place, or the free slot where it belongs."""
    hashed = 0
    for axis in range(chunks.ndim):
        hashed = (hashed + place[axis]) * HASH_MULTIPLIER
    slot = hashed >> 40  # The high bits are the best mixed.
    while True:
        slot = (slot + 1) & (len(chunks.slots) - 1)
        chunk = chunks.slots[slot]
        difference = 0
        for axis in range(chunks.ndim):
            difference |= chunks.places[chunk, axis] ^ place[axis]
        if not chunk or not difference:
            return slot


def find_chunk(chunks: Chunks, place: Array, adds_if_missing: bool) -> Any:
    """Return the chunk at a place, or `OUTSIDE_CHUNK` if that is before the start of an axis that has edges.

    `pieces.py` moves what is past the far edge to before the start too, so one test serves for both edges.

    Returns `EMPTY_CHUNK` if the chunk is missing, and either is not to be added or there is no room for it.
    """
    for axis in range(chunks.ndim):
        if chunks.axes[GRID_SIDE, axis] and place[axis] < 0:
            return OUTSIDE_CHUNK
    slot = slot_for(chunks, place)
    if adds_if_missing and not chunks.slots[slot] and chunks.counts[IN_USE] < len(chunks.places):
        chunk = chunks.counts[IN_USE]
        chunks.slots[slot] = chunk
        chunks.counts[IN_USE] += 1
        for axis in range(chunks.ndim):
            chunks.places[chunk, axis] = place[axis]
    return chunks.slots[slot]


def mark_chunk(chunks: Chunks, kind: int, chunk: Any) -> None:
    """Prepare one of a chunk's boxes to be widened along every axis, and list the chunk if that box was empty."""
    box = chunks.boxes[kind, chunk]
    if not box[HIGH, 0]:
        chunks.marked[kind, chunks.counts[kind]] = chunk
        chunks.counts[kind] += 1
        for axis in range(chunks.ndim):
            box[LOW, axis] = BEYOND_ANY_CELL
            box[HIGH, axis] = 0
        box[HIGH, 0] = 1  # So that it no longer counts as empty, and the chunk is not listed twice.


def widen_box(box: Array, axis: int, low: Any, high: Any) -> None:
    box[LOW, axis] = min(box[LOW, axis], low)
    box[HIGH, axis] = max(box[HIGH, axis], high)
