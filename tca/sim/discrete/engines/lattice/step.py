"""A lattice rule's step as machine code, and the data that the code is given.

The code works out a *box* of cells from a *window*, which is the box with a margin as wide as the rule's reach:

    m m m m m m m       The window is one flat array of bytes, so each neighbour is a fixed distance along it, in any
    m B B B B B m       number of dimensions. Here the cell above is at -7, and the cell to the right at +1.
    m B B B B B m       One loop of vectors runs from the first B to the last. It also works out the margins between
    m m m m m m m       the rows, whose results mean nothing.

The code takes three arguments: the window, some *buffers* that lie end to end, and a *job*. The first buffer gets the
results, laid out like the window, and the others hold partial sums. The job is an array of integers that gives the
window's shape, so that one piece of code serves for boxes of every size.
"""

import ctypes
import math
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.machine import MachineCode

# The places in a job.
JOB_WINDOW_CELLS = 0
"""The place in a job of the number of cells in the window."""
JOB_ROW_LENGTH = 1
"""The place in a job of the number of cells in one row of the window."""
JOB_BUFFER_BYTES = 2
"""The place in a job of the number of bytes in each buffer."""
JOB_GENERATION = 3
"""The place in a job of the generation. The code asks only whether that is odd."""
JOB_CORNER_X = 4
"""The place in a job of the x of the box's first cell. The code asks only whether that is odd."""
JOB_CORNER_Y = 5
"""The place in a job of the y of the box's first cell. The code asks only whether that is odd."""
JOB_DISTANCES = 6
"""The place in a job from which it lists the distance along the window of each of the step's offsets."""

VECTOR_BYTES = 64
"""The number of bytes that the code works on together."""
WINDOW_SLACK = 2 * VECTOR_BYTES
"""The number of cells past the end of a window that the code may read or write."""
NO_STATE = 255
"""The state of the cells past an edge, for a rule that must tell those from any real cell."""
LEADING_ROWS = 5
"""The rows before the first number in a buffer. Running sums fill them with zeros, to read above the window's top."""
BUFFER_BYTES_PER_CELL = 4
"""A buffer has room for a number of 32 bits for each cell."""

Offset: TypeAlias = tuple[int, ...]
"""The steps from one cell to another along each axis, with x first."""
_StepFunction = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


def row_length_for(width: int) -> int:
    """Round a window's width up to an odd number.

    Then x + y is even and odd by turns all along the flat window, even from the end of one row to the start of the
    next. Triangular rules rely on that to tell which way up each cell is.
    """
    return width | 1


def buffer_bytes_for(volume: int, row: int) -> int:
    """Return the bytes that each buffer needs, for a window with so many cells in all and in each row."""
    return BUFFER_BYTES_PER_CELL * (volume + LEADING_ROWS * row + WINDOW_SLACK)


class CompiledStep(NamedTuple):
    """The machine code for one step of a lattice rule, and what a caller must know to run it."""

    code: MachineCode
    """A function of a window, its buffers and a job."""
    offsets: Array
    """The offsets whose distances a job must list, indexed [offset, axis]."""
    buffer_count: int
    """The number of buffers that the code needs, counting that of the results."""
    reach: int
    """The width of the margin that a window must have."""
    outside_state: int
    """The state that the cells past an edge must have."""

    def job_for(self, window: Array, generation: int, corner: tuple[int, ...]) -> Array:
        """Make the job for a window whose box has its first cell at `corner`."""
        row = window.shape[-1]
        job = np.empty(JOB_DISTANCES + len(self.offsets), np.int64)
        job[JOB_WINDOW_CELLS] = window.size
        job[JOB_ROW_LENGTH] = row
        job[JOB_BUFFER_BYTES] = buffer_bytes_for(window.size, row)
        job[JOB_GENERATION] = generation % 2
        job[JOB_CORNER_X] = corner[0] % 2
        job[JOB_CORNER_Y] = corner[1] % 2 if len(corner) > 1 else 0
        job[JOB_DISTANCES:] = self.offsets @ window.strides[::-1]
        return job

    def follow(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        """Return the next generation of a box of cells, which is given with a margin of `reach` cells all round.

        `corner` is the place of the box's first cell.
        """
        width = padded.shape[-1]
        shape = (*padded.shape[:-1], row_length_for(width))
        window = np.empty(math.prod(shape) + WINDOW_SLACK, np.uint8)[:-WINDOW_SLACK].reshape(shape)
        window[..., :width] = padded
        job = self.job_for(window, generation, corner)
        buffers = np.empty(self.buffer_count * job[JOB_BUFFER_BYTES], np.uint8)
        _StepFunction(self.code.address)(window.ctypes.data, buffers.ctypes.data, job.ctypes.data)
        box = tuple(slice(self.reach, side - self.reach) for side in padded.shape)
        return buffers[: window.size].reshape(shape)[box]
