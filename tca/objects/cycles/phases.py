"""Steps a shape through its phases until it comes back, and measures each phase on the way.

This is how every object is recognised, so it is called for a great many small shapes. Most 2D rules therefore step
many phases in one call of a kernel. Other rules are stepped from Python, one phase at a time.

The kernel keeps the shape on a small *board* of bytes, always with its corner at the same inset:

    +------------------------------+
    |  inset                       |    The inset is twice the rule's reach. The shape can grow by one reach in a
    |     +-------+                |    step, and those new cells see one reach further.
    |     | shape |   room to grow |
    |     +-------+                |
    +------------------------------+

For each phase, it writes a row of the table of phases, and appends the cells of the shape's box to a flat array. It
then steps the shape onto a second board, finds the box round the new live cells, and copies that box back to the
inset. So a spaceship never runs off the board: only the box's place on the plane changes. The kernel returns when
the shape is the first one again, or has died, or has outgrown the board, or when the table is full.

The kernel is `_record_phases`. The functions after it have no decorator, but numba compiles them into it. It steps a
3x3 rule by a decision tree, and a *lattice rule*, which may see further, by calling that rule's own machine code.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import (
    JOB_GENERATION,
    JOB_WINDOW_CELLS,
    WINDOW_SLACK,
    buffer_bytes_for,
    row_length_for,
)
from tca.sim.discrete.engines.tree_step import next_state_at
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import call_machine_code

# The columns of a table of phases, which has a row for each phase.
POPULATION = 0
CHANGES = 1
"""The column of the number of cells that change on the way to the next phase."""
DIGEST = 2
"""The column of a hash of the phase's cells, which does not depend on where they are."""
BOX = 3
"""The first column of the phase's box. Its corner and then its size take up all the remaining columns."""

# The numbers in a 2D box.
LEFT = 0
TOP = 1
WIDTH = 2
HEIGHT = 3
BOX_LENGTH = 4

GROWTH_MARGIN = 10
"""The cells by which a shape can grow along each axis before the kernel has to be called with a larger board."""
CELLS_PER_CALL = 2**20
"""The cells, summed over its phases, for which one call of the kernel has room."""
DIGEST_MULTIPLIER = 0x1E3779B97F4A7C15
"""An odd number with well-mixed bits. It and the shift spread each cell over the whole digest."""
DIGEST_SHIFT = 29
ALL_BUT_RIGHT_COLUMN = 0o666
"""A mask for a 3x3 block as nine bits: an octal digit for each row, whose lowest bit is the cell on the right."""
NO_NODES = np.zeros((0, 0), np.uint32)
NO_JOB = np.zeros(0, np.int64)


class Phases(NamedTuple):
    """Some consecutive phases of a shape."""

    table: Array
    """A row for each phase, with the columns `POPULATION`, `CHANGES`, `DIGEST` and `BOX`."""
    cells: Array
    """The cells of each phase's box, flattened, one phase after another."""
    following: Pattern
    """The phase after the last one in the table."""
    has_returned: bool
    """True if `following` is the first shape again, and will run as that did."""


def step_through_phases(
    first: Pattern, rule: CellRule, generation: int, max_steps: int, blocks_seen: Array
) -> Iterator[Phases]:
    """Yield a shape's phases from `generation`, some at a time, until it returns or dies, or for `max_steps`.

    `blocks_seen` has a row for each step of the rule's cycle, and a column for each 3x3 block of live cells. Where a
    kernel steps a 3x3 rule, the entry of each block that occurs is made nonzero.
    """
    shape = first
    steps_done = 0
    while steps_done < max_steps and shape.bounds.volume:
        if rule.ndim == 2 and rule.is_uniform:
            phases = _step_in_kernel(first, shape, rule, generation, steps_done, max_steps - steps_done, blocks_seen)
        else:
            phases = _step_once(first, shape, rule, generation, steps_done)
        yield phases
        if phases.has_returned:
            return
        shape = phases.following
        steps_done += len(phases.table)


def _step_once(first: Pattern, shape: Pattern, rule: CellRule, generation: int, steps_done: int) -> Phases:
    """Measure and step one phase, under any rule. `shape` is `first` after `steps_done` steps."""
    following = rule.step_pattern(shape, generation + steps_done)
    box = shape.bounds | following.bounds
    changes = np.count_nonzero(shape.within(box) != following.within(box))
    digest = hash((shape.array.shape, shape.array.tobytes()))
    table = np.array([[shape.population, changes, digest, *shape.origin, *shape.bounds.size]], np.int64)
    # Under a rule of blocks, the same cells run the same only if they have moved by whole blocks.
    is_aligned = rule.is_uniform or all(
        (new - old) % rule.stride == 0 for new, old in zip(following.origin, first.origin, strict=True)
    )
    has_rule_returned = (steps_done + 1) % rule.steps_in_cycle == 0
    has_returned = has_rule_returned and is_aligned and np.array_equal(following.array, first.array)
    return Phases(table, shape.array.ravel(), following, has_returned)


class PackedRule(NamedTuple):
    """A rule in the form that the kernel takes: a decision tree, or else a lattice rule's machine code."""

    nodes: Array
    """The decision tree of a 3x3 rule."""
    roots: Array
    """An entry for each step of the rule's cycle, from the first phase: the tree's root, or else the generation."""
    address: int
    """The address of a lattice rule's step, or 0 for a 3x3 rule."""
    job: Array
    """The array of arguments that the lattice rule's step takes."""
    reach: int

    @classmethod
    def of(cls, rule: CellRule, generation: int, board: Array) -> "PackedRule":
        if isinstance(rule, LatticeRule):
            turns = (np.arange(rule.steps_in_cycle) + generation % rule.steps_in_cycle).astype(np.uint32)
            return cls(NO_NODES, turns, rule.step.code.address, rule.step.job_for(board, 0, (0, 0)), rule.reach)
        branches = rule.transition.branches
        roots = (
            np.roll(branches.roots, -generation % rule.steps_in_cycle) if rule.steps_in_cycle > 1 else branches.roots
        )
        return cls(branches.nodes, roots, 0, NO_JOB, 1)


def _step_in_kernel(
    first: Pattern,
    shape: Pattern,
    rule: CellRule,
    generation: int,
    steps_done: int,
    max_steps: int,
    blocks_seen: Array,
) -> Phases:
    """Measure and step as many phases as one call of the kernel can. `shape` is `first` after `steps_done` steps."""
    height, width = shape.array.shape
    inset = 2 * rule.reach
    board_height = height + GROWTH_MARGIN + 3 * inset
    board_width = row_length_for(width + GROWTH_MARGIN + 3 * inset)
    # A lattice rule's step reads a little past the end of the board, and works in buffers after the second board.
    board = np.zeros(board_height * board_width + WINDOW_SLACK, np.uint8)[:-WINDOW_SLACK].reshape(
        board_height, board_width
    )
    board[inset : inset + height, inset : inset + width] = shape.array
    if isinstance(rule, LatticeRule):
        buffers = np.empty(rule.step.buffer_count * buffer_bytes_for(board.size, board_width), np.uint8)
    else:
        buffers = np.empty(board.size, np.uint8)
    next_board = buffers[: board.size].reshape(board.shape)

    max_phases = min(max_steps, 1 + CELLS_PER_CALL // board.size)
    table = np.empty((max_phases, BOX + BOX_LENGTH), np.int64)
    cells = np.empty(max_phases * board.size, np.uint8)
    box = np.array([*shape.origin, width, height], np.int64)
    first_cells = np.array(first.array, np.uint8, order="C")
    packed_rule = PackedRule.of(rule, generation, board)
    phase_count, cell_count, has_returned = _record_phases(
        packed_rule, steps_done, first_cells, board, next_board, box, table, cells, blocks_seen
    )

    left, top, width, height = box.tolist()
    following = Pattern.of_trimmed(board[inset : inset + height, inset : inset + width].copy(), (left, top))
    return Phases(table[:phase_count].copy(), cells[:cell_count].copy(), following, has_returned)


@kernel
def _record_phases(
    rule: PackedRule,
    steps_done: int,
    first_cells: Array,
    board: Array,
    next_board: Array,
    box: Array,
    table: Array,
    cells: Array,
    blocks_seen: Array,
) -> tuple[int, int, bool]:
    """Fill `table` and `cells` with the phases of the shape on `board`, and leave the next phase there and in `box`.

    Return the number of phases and of cells that were written, and whether the shape has become `first_cells`.
    """
    roots = rule.roots
    inset = 2 * rule.reach
    cell_count = 0
    for phase in range(len(table)):
        width = box[WIDTH]
        height = box[HEIGHT]
        has_outgrown_board = height + 3 * inset > board.shape[0] or width + 3 * inset > board.shape[1]
        if height == 0 or has_outgrown_board:
            return phase, cell_count, False

        population = 0
        digest = width
        for y in range(height):
            row = board[y + inset, inset:]
            saved_row = cells[cell_count + y * width :]
            for x in range(width):
                state = row[x]
                saved_row[x] = state
                population = population + (state > 0)
                digest = (digest ^ state) * DIGEST_MULTIPLIER + (digest >> DIGEST_SHIFT)
        cell_count += width * height
        table[phase, POPULATION] = population
        table[phase, DIGEST] = digest
        for column in range(BOX_LENGTH):
            table[phase, BOX + column] = box[column]

        turn = (steps_done + phase) % len(roots)
        if rule.address:
            rule.job[JOB_GENERATION] = roots[turn] % 2
            rule.job[JOB_WINDOW_CELLS] = (height + 2 * inset) * board.shape[1]
            call_machine_code(rule.address, board, next_board, rule.job)
        else:
            _step_by_tree(rule.nodes, roots[turn], board, next_board, width + 2, height + 2, blocks_seen[turn])
        table[phase, CHANGES] = _copy_back(next_board, board, box, rule.reach)

        has_rule_returned = turn + 1 == len(roots)
        if has_rule_returned and _board_holds(first_cells, board, box, inset):
            return phase + 1, cell_count, True
    return len(table), cell_count, False


def _step_by_tree(
    nodes: Array, root: Any, board: Array, next_board: Array, width: int, height: int, blocks_seen: Array
) -> None:
    """Step the `width` by `height` cells from (1, 1) onto `next_board`, under a 3x3 rule.

    `block` has a bit for each cell of a 3x3 neighbourhood, which is set if the cell is in state 1. Its entry in
    `blocks_seen` is 0 until it occurs, and then one more than the state that it leads to. Under two states, that
    serves as a cache, and saves asking the tree again.
    """
    has_two_states = nodes.shape[1] == 2
    for y in range(height):
        above = board[y]
        row = board[y + 1]
        below = board[y + 2]
        next_row = next_board[y + 1, 1:]
        block = 0  # The board's first two columns are empty.
        for x in range(width):
            right_column = (above[x + 2] == 1) << 6 | (row[x + 2] == 1) << 3 | (below[x + 2] == 1)
            block = ((block << 1) & ALL_BUT_RIGHT_COLUMN) | right_column
            index = np.uint64(block)  # An unsigned index spares numba a test for negative ones.
            state = np.int64(blocks_seen[index]) - 1
            if state < 0 or not has_two_states:
                state = np.int64(next_state_at(nodes, root, above, row, below, x))
                if row[x + 1] < 2:  # A block's bits cannot tell a centre in a higher state from a dead one.
                    blocks_seen[index] = state + 1
            next_row[x] = state


def _copy_back(next_board: Array, board: Array, box: Array, reach: int) -> int:
    """Replace the shape on `board` by the one on `next_board`, update `box`, and return how many cells changed."""
    inset = 2 * reach
    # The new cells lie within one reach of the old box. The edges below count from the corner of that larger area.
    area_width = box[WIDTH] + 2 * reach
    area_height = box[HEIGHT] + 2 * reach
    left = area_width
    top = area_height
    right = 0
    bottom = 0
    changes = 0
    for y in range(area_height):
        row = next_board[y + reach, reach:]
        old_row = board[y + reach, reach:]
        for x in range(area_width):
            changes += row[x] != old_row[x]
        live_start = 0
        live_end = area_width
        while live_end and not row[live_end - 1]:
            live_end -= 1
        while live_start < live_end and not row[live_start]:
            live_start += 1
        if live_end:
            left = min(left, live_start)
            top = min(top, y)
            right = max(right, live_end)
            bottom = y + 1

    board[inset : inset + box[HEIGHT], inset : inset + box[WIDTH]] = 0
    box[LEFT] += left - reach
    box[TOP] += top - reach
    box[WIDTH] = max(0, right - left)
    box[HEIGHT] = max(0, bottom - top)
    for y in range(box[HEIGHT]):
        source = next_board[reach + top + y, reach + left :]
        target = board[y + inset, inset:]
        for x in range(box[WIDTH]):
            target[x] = source[x]
    return changes


def _board_holds(cells: Array, board: Array, box: Array, inset: int) -> bool:
    if (box[HEIGHT], box[WIDTH]) != cells.shape:
        return False
    for y in range(box[HEIGHT]):
        for x in range(box[WIDTH]):
            if board[y + inset, x + inset] != cells[y, x]:
                return False
    return True
