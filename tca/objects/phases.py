"""Steps a shape through its phases, and measures each. Rules of the 3x3 neighbourhood do it all in a kernel."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tree_step import result_at
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.jit.kernels import kernel

POPULATION, CHANGES, DIGEST, BOX = range(4)
"""The columns of a table of phases. The changes are those that lead to the next phase. The digest does not depend on
where the cells are. The box is its corner and then its size, and takes up the remaining columns."""
MARGIN = 12
"""The room that a shape has for growing, before the kernel has to be called again."""
CELLS_AT_A_TIME = 2**20


class Phases(NamedTuple):
    """Some in a row."""

    table: Array
    cells: Array
    """Those of each phase's box, one after another."""
    following: Pattern
    """The phase after the last."""
    has_returned: bool
    """Whether that is the first shape again, and so runs as it did."""


def phases_from(first: Pattern, rule: CellRule, generation: int, steps: int, met: Array) -> Iterator[Phases]:
    """Until the shape returns or dies, or for so many steps.

    `met` has a row for each step of the rule's cycle. It gets a mark for each 3x3 block of live cells that occurs.
    """
    shape = first
    done = 0
    while done < steps and shape.bounds.volume:
        if rule.has_transition:
            phases = _many_phases(first, shape, rule, generation, done, steps - done, met)
        else:
            phases = _one_phase(first, shape, rule, generation, done)
        yield phases
        shape = phases.following
        done = steps if phases.has_returned else done + len(phases.table)


def _one_phase(first: Pattern, shape: Pattern, rule: CellRule, generation: int, done: int) -> Phases:
    following = rule.following(shape, generation + done)
    box = shape.bounds | following.bounds
    changes = np.count_nonzero(shape.within(box) != following.within(box))
    digest = hash((shape.array.shape, shape.array.tobytes()))
    table = np.array([[shape.population, changes, digest, *shape.origin, *shape.bounds.size]], np.int64)
    is_in_step = rule.is_uniform or not any((a - b) % 2 for a, b in zip(following.origin, first.origin, strict=True))
    has_returned = (done + 1) % rule.cycle == 0 and is_in_step and np.array_equal(following.array, first.array)
    return Phases(table, shape.array.ravel(), following, has_returned)


def _many_phases(
    first: Pattern, shape: Pattern, rule: CellRule, generation: int, done: int, steps: int, met: Array
) -> Phases:
    (height, width), branches = shape.array.shape, rule.transition.branches
    boards = np.zeros((2, height + MARGIN + 4, width + MARGIN + 4), np.uint8)
    boards[0, 2 : 2 + height, 2 : 2 + width] = shape.array
    table = np.empty((min(steps, 1 + CELLS_AT_A_TIME // boards[0].size), BOX + 4), np.int64)
    cells = np.empty(len(table) * boards[0].size, np.uint8)
    box = np.array([*shape.origin, width, height], np.int64)
    roots = np.roll(branches.roots, -generation % rule.cycle) if rule.cycle > 1 else branches.roots
    wanted = np.array(first.array, np.uint8, order="C")
    count, used, has_returned = _walk(branches.nodes, roots, done, wanted, boards, box, table, cells, met)
    x, y, width, height = box.tolist()
    following = Pattern.of_trimmed(boards[0, 2 : 2 + height, 2 : 2 + width].copy(), (x, y))
    return Phases(table[:count].copy(), cells[:used].copy(), following, has_returned)


@kernel
def _walk(
    nodes: Array,
    roots: Array,
    done: int,
    wanted: Array,
    boards: Array,
    box: Array,
    table: Array,
    cells: Array,
    met: Array,
) -> tuple[int, int, bool]:
    """The shape is on the first board, two cells in. Returns the phases and the cells used, and whether it returned."""
    board = boards[0]
    used = 0
    for count in range(len(table)):
        width = box[2]
        height = box[3]
        step = (done + count) % len(roots)
        if not height or height + 6 > board.shape[0] or width + 6 > board.shape[1]:
            return count, used, False
        population = 0
        digest = width
        for y in range(height):
            row = board[y + 2, 2:]
            kept = cells[used + y * width :]
            for x in range(width):
                kept[x] = cell = row[x]
                population = population + (cell > 0)
                digest = (digest ^ cell) * 0x1E3779B97F4A7C15 + (digest >> 29)
        used += width * height
        table[count, POPULATION] = population
        table[count, DIGEST] = digest
        for column in range(4):
            table[count, BOX + column] = box[column]
        table[count, CHANGES] = _follow(nodes, roots[step], board, boards[1], width + 2, height + 2, met[step])
        _crop(boards[1], board, box)
        if (done + count + 1) % len(roots) == 0 and _is_same(board, box, wanted):
            return count + 1, used, True
    return len(table), used, False


def _follow(nodes: Array, root: Any, board: Array, new: Array, width: int, height: int, met: Array) -> int:
    """Returns how many cells change. A mark in `met` is one more than the result, which saves asking the tree again."""
    changes = 0
    has_two_states = nodes.shape[1] == 2
    for y in range(height):
        above = board[y]
        row = board[y + 1]
        below = board[y + 2]
        out = new[y]
        block = 0
        for x in range(width):
            block = block << 1 & 0o666 | (above[x + 2] == 1) << 6 | (row[x + 2] == 1) << 3 | (below[x + 2] == 1)
            state = np.int64(met[np.uint64(block)]) - 1
            if state < 0 or not has_two_states:
                state = np.int64(result_at(nodes, root, above, row, below, x))
                if row[x + 1] < 2:
                    met[np.uint64(block)] = state + 1
            out[x] = state
            changes = changes + (state != row[x + 1])
    return changes


def _crop(new: Array, board: Array, box: Array) -> None:
    """Put the live cells of `new`, which is one cell larger all round than the box, on the board and in the box."""
    left = box[2] + 2
    top = box[3] + 2
    right = 0
    bottom = 0
    for y in range(box[3] + 2):
        row = new[y]
        first = 0
        last = box[2] + 2
        while last and not row[last - 1]:
            last -= 1
        while first < last and not row[first]:
            first += 1
        if last:
            left = min(left, first)
            top = min(top, y)
            right = max(right, last)
            bottom = y + 1
    board[2 : 2 + box[3], 2 : 2 + box[2]] = 0
    box[0], box[1], box[2], box[3] = box[0] + left - 1, box[1] + top - 1, max(0, right - left), max(0, bottom - top)
    for y in range(box[3]):
        source = new[top + y, left:]
        target = board[y + 2, 2:]
        for x in range(box[2]):
            target[x] = source[x]


def _is_same(board: Array, box: Array, wanted: Array) -> bool:
    if (box[3], box[2]) != wanted.shape:
        return False
    for y in range(box[3]):
        for x in range(box[2]):
            if board[y + 2, x + 2] != wanted[y, x]:
                return False
    return True
