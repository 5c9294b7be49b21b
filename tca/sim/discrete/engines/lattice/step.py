"""A lattice rule's step, as machine code that works out a box of cells from a window round them.

The window is one flat array, so each neighbour is a fixed distance along it, in any number of dimensions. One loop of
vectors then does the whole box. It also does the margins between the rows, whose results mean nothing.
"""

import ctypes
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.assembly import Function, Value
from tca.sim.jit.machine import MachineCode

VOLUME, ROW, ROOM, GENERATION, X, Y, DISTANCES = range(7)
"""A job: the cells of the window and of one row, the bytes of each buffer, the generation, the place of the box's
first cell, and then the distance along the window of each of the step's offsets."""
VECTOR = 64
"""Bytes that are worked on together."""
SLACK = 2 * VECTOR
"""Cells that may be read or written past the end of a window."""
NO_STATE = 255
"""What lies past an edge, for a rule that must tell that from any cell."""
LEADING_ROWS = 5
"""Of zeros, before the numbers in a buffer."""
Offset: TypeAlias = tuple[int, ...]


def row_for(width: int) -> int:
    """A window's rows have an odd length, so that the squares of a checkerboard alternate all along it."""
    return width | 1


def room_for(volume: int, row: int) -> int:
    """The bytes of a buffer that has a number of 32 bits for each cell of a window."""
    return 4 * (volume + LEADING_ROWS * row + SLACK)


class Step(NamedTuple):
    code: MachineCode
    """It takes a window, its buffers and a job. The first buffer gets the results, laid out like the window."""
    offsets: Array
    buffers: int
    reach: int
    outside: int
    """The state that it sees past an edge."""

    def job_for(self, window: Array, generation: int, corner: tuple[int, ...]) -> Array:
        x, y, *_ = (*corner, 0)
        row = window.shape[-1]
        first = [window.size, row, room_for(window.size, row), generation % 2, x % 2, y % 2]
        return np.concatenate((first, self.offsets @ window.strides[::-1]))

    def follow(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        """The next generation of some cells, given with `reach` more all round. `corner` is the place of the first."""
        shape = (*padded.shape[:-1], row_for(padded.shape[-1]))
        window = np.empty(math.prod(shape) + SLACK, np.uint8)[:-SLACK].reshape(shape)
        window[..., : padded.shape[-1]] = padded
        job = self.job_for(window, generation, corner)
        results = np.empty(self.buffers * job[ROOM], np.uint8)
        _Call(self.code.address)(window.ctypes.data, results.ctypes.data, job.ctypes.data)
        box = tuple(slice(self.reach, side - self.reach) for side in padded.shape)
        return results[: window.size].reshape(shape)[box]


_Call = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


class StepWriter:
    """Writes the code of a step. Places are counted along the window."""

    def __init__(self, ndim: int, reach: int) -> None:
        self.code = Function("step", "i8*", "i8*", "i64*")
        self.cells, self.results, self.job = self.code.arguments
        self.ndim = ndim
        self.reach = reach
        self._offsets: list[Offset] = []
        self._buffers = 1

    def _listed(self, offsets: Sequence[Offset]) -> int:
        """Where the job will have their distances."""
        self._offsets += offsets
        return DISTANCES + len(self._offsets) - len(offsets)

    def distance(self, offset: Offset) -> Value:
        return self.job[self._listed([offset])]

    def places(self, lanes: int, margin: Offset | None = None) -> Iterator[Value]:
        """A loop over the box's cells, so many at a time, or over all that are a `margin` inside the window."""
        first = self.distance((self.reach,) * self.ndim if margin is None else margin)
        return self.code.range(first, self.job[VOLUME] - first, lanes)

    def total(self, offsets: Sequence[Offset], zero: Value, term: Callable[[Value], Value]) -> Value:
        """The sum of a term for the distance of each offset."""
        first = self._listed(offsets)
        end = self.code.constant("i64", first + len(offsets))
        return self.code.reduce(lambda total, index: total + term(self.job[index]), first, end, 1, zero)

    def buffer(self, element: str) -> Value:
        """Room for a number at each place, and for `LEADING_ROWS` before the first."""
        start = self.results.at(self.job[ROOM] * self._buffers).cast("bitcast", f"{element}*")
        self._buffers += 1
        return start.at(self.job[ROW] * LEADING_ROWS)

    def finish(self, outside: int = 0) -> Step:
        code = MachineCode(str(self.code.finish(self.job[VOLUME])), "step")
        return Step(code, np.array(self._offsets, np.int64).reshape(-1, self.ndim), self._buffers, self.reach, outside)
