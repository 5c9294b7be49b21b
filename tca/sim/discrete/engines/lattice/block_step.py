"""Writes the machine code for a Margolus rule, which replaces each 2x2 block of cells.

Two cells that are side by side are read as one 16-bit *pair*, with the left cell in its low byte. A block is a pair
from one row and the pair below it, so two vectors hold a run of blocks, one in each lane. `step.py` explains the
window, the box and the job.
"""

from collections.abc import Sequence

from tca.sim.discrete.engines.lattice.step import (
    JOB_CORNER_X,
    JOB_CORNER_Y,
    JOB_GENERATION,
    JOB_ROW_LENGTH,
    JOB_WINDOW_CELLS,
    VECTOR_BYTES,
    CompiledStep,
)
from tca.sim.discrete.engines.lattice.step_writer import StepWriter
from tca.sim.discrete.lattice_steps import WALL, BlockStep
from tca.sim.jit.assembly import Value
from tca.sim.jit.llvm_types import INT16

MARGIN = 1
"""A block may reach this far out of the box."""
RIGHT_CELL_SHIFT = 8
"""The position, in bits, of the right cell of a pair."""
PAIR_OF_WALLS = WALL | WALL << RIGHT_CELL_SHIFT


def compile_block_step(step: BlockStep) -> CompiledStep:
    writer = StepWriter(ndim=2, reach=MARGIN)
    distinct_turns = list(dict.fromkeys(step.turns))
    for turn, results in enumerate(distinct_turns):
        with writer.on_turn(turn, len(distinct_turns)):
            _write_loops(writer, results, step.phase)
    return writer.compile(outside=WALL)


def _write_loops(writer: StepWriter, results: Sequence[int], phase: int) -> None:
    code, job = writer.code, writer.job
    row_length = job[JOB_ROW_LENGTH]
    row_count = job[JOB_WINDOW_CELLS] // row_length
    # The first block begins in column 0 or 1 of the window, and in row 0 or 1.
    first_column = (job[JOB_CORNER_X] + job[JOB_GENERATION] + phase + MARGIN) & 1
    first_row = (job[JOB_CORNER_Y] + job[JOB_GENERATION] + phase + MARGIN) & 1
    last_vector = first_column + (row_length - 1) // VECTOR_BYTES * VECTOR_BYTES
    for y in code.range(first_row, row_count - 1, 2):
        # Go from right to left. The last vector runs on into the next row, where it must then be overwritten.
        for back in code.range(0, row_length, VECTOR_BYTES):
            upper_place = y * row_length + last_vector - back
            lower_place = upper_place + row_length
            upper = writer.cells.at(upper_place).as_pointer_to(INT16).load(VECTOR_BYTES // 2)
            lower = writer.cells.at(lower_place).as_pointer_to(INT16).load(VECTOR_BYTES // 2)
            writer.results[upper_place], writer.results[lower_place] = _replace_blocks(results, upper, lower)


def _replace_blocks(results: Sequence[int], upper: Value, lower: Value) -> tuple[Value, Value]:
    """Return the upper and the lower pairs that some blocks become."""
    # A block's number has its left cells in bits 0 and 2. The right cells are moved down into bits 1 and 3.
    both_rows = upper | (lower << 2)
    block_numbers = (both_rows | (both_rows >> (RIGHT_CELL_SHIFT - 1))) & 0b1111

    def next_cell(bit: int) -> Value:
        # Bit n of the mask is this cell of what block n becomes. Shifts work on vectors, where a table would not.
        mask = sum(((result >> bit) & 1) << block for block, result in enumerate(results))
        return (upper.code.constant(upper.type, mask) >> block_numbers) & 1

    top_left, top_right, bottom_left, bottom_right = map(next_cell, range(4))
    new_upper = top_left | (top_right << RIGHT_CELL_SHIFT)
    new_lower = bottom_left | (bottom_right << RIGHT_CELL_SHIFT)
    has_no_wall = ((upper | lower) & PAIR_OF_WALLS).equals(0)
    return has_no_wall.choose(new_upper, upper), has_no_wall.choose(new_lower, lower)
