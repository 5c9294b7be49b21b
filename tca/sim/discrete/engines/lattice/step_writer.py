"""The parts that the machine code of every lattice step is written from. `step.py` explains windows and jobs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager

import numpy as np

from tca.sim.discrete.engines.lattice.step import (
    JOB_BUFFER_BYTES,
    JOB_DISTANCES,
    JOB_GENERATION,
    JOB_ROW_LENGTH,
    JOB_WINDOW_CELLS,
    LEADING_ROWS,
    CompiledStep,
    Offset,
)
from tca.sim.jit.assembly import FunctionWriter, Value
from tca.sim.jit.llvm_types import INT8, INT64, LLVMType
from tca.sim.jit.machine import MachineCode

FUNCTION_NAME = "step"


class StepWriter:
    """Writes the code of one step, and keeps track of the offsets and buffers that it needs.

    To *write* is to emit code that runs later, and a `Value` stands for a number or a vector in that code. So the body
    of `for place in writer.places(...)` runs just once in Python, and emits the body of the machine's loop.

    A *place* is an index along the window. It serves for the results and the other buffers too.
    """

    def __init__(self, ndim: int, reach: int) -> None:
        self.code = FunctionWriter(FUNCTION_NAME, INT8.as_pointer(), INT8.as_pointer(), INT64.as_pointer())
        self.cells, self.results, self.job = self.code.arguments
        self._ndim = ndim
        self._reach = reach
        self._offsets: list[Offset] = []
        self._buffer_count = 1

    def _request_distances(self, offsets: Sequence[Offset]) -> int:
        """Have the job list the distances of some offsets, and return the index in the job of the first."""
        first_index = JOB_DISTANCES + len(self._offsets)
        self._offsets += offsets
        return first_index

    def distance(self, offset: Offset) -> Value:
        """Return how far along the window a cell's neighbour at an offset is."""
        return self.job[self._request_distances([offset])]

    def places(self, lanes: int, margin: Offset | None = None) -> Iterator[Value]:
        """Write a loop over the box's places, so many at a time, or over all that are a `margin` inside the window."""
        if margin is None:
            margin = (self._reach,) * self._ndim
        first_place = self.distance(margin)
        return self.code.range(first_place, self.job[JOB_WINDOW_CELLS] - first_place, lanes)

    def on_turn(self, turn: int, turn_count: int) -> AbstractContextManager[None]:
        """Write an `if` for the generations at which `generation % turn_count == turn`. The count is 1 or 2."""
        return self.code.when((self.job[JOB_GENERATION] % turn_count).equals(turn))

    def sum_over(self, offsets: Sequence[Offset], zeros: Value, term: Callable[[Value], Value]) -> Value:
        """Write a loop that adds up `term(distance)` for the distance of each offset. There must be at least one."""

        def add_term(total: Value, index: Value) -> Value:
            return total + term(self.job[index])

        first_index = self._request_distances(offsets)
        return self.code.reduce(add_term, first_index, first_index + len(offsets), step=1, initial=zeros)

    def new_buffer(self, element: LLVMType) -> Value:
        """Return a pointer to room for a number at each place, with `LEADING_ROWS` more before the first."""
        start = self.results.at(self.job[JOB_BUFFER_BYTES] * self._buffer_count).as_pointer_to(element)
        self._buffer_count += 1
        return start.at(self.job[JOB_ROW_LENGTH] * LEADING_ROWS)

    def compile(self, outside: int = 0) -> CompiledStep:
        """Compile what has been written. `outside` is the state that the code expects past an edge."""
        source = self.code.finish(self.code.as_int64(0))
        return CompiledStep(
            code=MachineCode(source, FUNCTION_NAME),
            offsets=np.array(self._offsets, np.int64).reshape(-1, self._ndim),
            buffer_count=self._buffer_count,
            reach=self._reach,
            outside_state=outside,
        )
