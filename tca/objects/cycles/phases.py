"""Steps a shape through its phases, and measures each. Most 2D rules do it all in a kernel."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import GENERATION, SLACK, VOLUME, room_for, row_for
from tca.sim.discrete.engines.tree_step import result_at
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import call

POPULATION, CHANGES, DIGEST, BOX = range(4)
"""The columns of a table of phases. The changes are those that lead to the next phase. The digest does not depend on
where the cells are. The box is its corner and then its size, and takes up the remaining columns."""
MARGIN = 10
"""The room that a shape has for growing, before the kernel has to be called again."""
CELLS_AT_A_TIME = 2**20
NO_NODES, NO_JOB = np.zeros((0, 0), np.uint32), np.zeros(0, np.int64)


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
        if rule.ndim == 2 and rule.is_uniform:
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


class Stepping(NamedTuple):
    """A rule's decision tree, or else the address of its lattice step, with a job for that."""

    nodes: Array
    roots: Array
    """One for each step of the cycle, from the first phase."""
    address: int
    job: Array
    reach: int

    @classmethod
    def of(cls, rule: CellRule, generation: int, board: Array) -> "Stepping":
        if isinstance(rule, LatticeRule):
            turns = (np.arange(rule.cycle) + generation % rule.cycle).astype(np.uint32)
            return cls(NO_NODES, turns, rule.step.code.address, rule.step.job_for(board, 0, (0, 0)), rule.reach)
        branches = rule.transition.branches
        roots = np.roll(branches.roots, -generation % rule.cycle) if rule.cycle > 1 else branches.roots
        return cls(branches.nodes, roots, 0, NO_JOB, 1)


def _many_phases(
    first: Pattern, shape: Pattern, rule: CellRule, generation: int, done: int, steps: int, met: Array
) -> Phases:
    (height, width), inset = shape.array.shape, 2 * rule.reach
    rows, row = height + MARGIN + 3 * inset, row_for(width + MARGIN + 3 * inset)
    board = np.zeros(rows * row + SLACK, np.uint8)[:-SLACK].reshape(rows, row)
    board[inset : inset + height, inset : inset + width] = shape.array
    new = np.empty(rule.step.buffers * room_for(board.size, row) if isinstance(rule, LatticeRule) else board.size, "u1")
    table = np.empty((min(steps, 1 + CELLS_AT_A_TIME // board.size), BOX + 4), np.int64)
    cells = np.empty(len(table) * board.size, np.uint8)
    box = np.array([*shape.origin, width, height], np.int64)
    wanted = np.array(first.array, np.uint8, order="C")
    boards = board, new[: board.size].reshape(board.shape)
    stepping = Stepping.of(rule, generation, board)
    count, used, has_returned = _walk(stepping, done, wanted, boards, box, table, cells, met)
    x, y, width, height = box.tolist()
    following = Pattern.of_trimmed(board[inset : inset + height, inset : inset + width].copy(), (x, y))
    return Phases(table[:count].copy(), cells[:used].copy(), following, has_returned)


@kernel
def _walk(
    rule: Stepping,
    done: int,
    wanted: Array,
    boards: tuple[Array, Array],
    box: Array,
    table: Array,
    cells: Array,
    met: Array,
) -> tuple[int, int, bool]:
    """The shape is on the first board, twice the rule's reach in. The second gets each next generation.

    Returns the phases and the cells used, and whether the shape returned.
    """
    board, new = boards
    roots = rule.roots
    inset = 2 * rule.reach
    used = 0
    for count in range(len(table)):
        width = box[2]
        height = box[3]
        step = (done + count) % len(roots)
        if not height or height + 3 * inset > board.shape[0] or width + 3 * inset > board.shape[1]:
            return count, used, False
        population = 0
        digest = width
        for y in range(height):
            row = board[y + inset, inset:]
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
        if rule.address:
            rule.job[GENERATION] = roots[step] % 2
            rule.job[VOLUME] = (height + 2 * inset) * board.shape[1]
            call(rule.address, board, new, rule.job)
        else:
            _follow(rule.nodes, roots[step], board, new, width + 2, height + 2, met[step])
        table[count, CHANGES] = _crop(new, board, box, rule.reach)
        if (done + count + 1) % len(roots) == 0 and _is_same(board, box, wanted, inset):
            return count + 1, used, True
    return len(table), used, False


def _follow(nodes: Array, root: Any, board: Array, new: Array, width: int, height: int, met: Array) -> None:
    """A mark in `met` is one more than the result, which saves asking the tree again."""
    has_two_states = nodes.shape[1] == 2
    for y in range(height):
        above = board[y]
        row = board[y + 1]
        below = board[y + 2]
        out = new[y + 1, 1:]
        block = 0
        for x in range(width):
            block = block << 1 & 0o666 | (above[x + 2] == 1) << 6 | (row[x + 2] == 1) << 3 | (below[x + 2] == 1)
            state = np.int64(met[np.uint64(block)]) - 1
            if state < 0 or not has_two_states:
                state = np.int64(result_at(nodes, root, above, row, below, x))
                if row[x + 1] < 2:
                    met[np.uint64(block)] = state + 1
            out[x] = state


def _crop(new: Array, board: Array, box: Array, reach: int) -> int:
    """Put the live cells of `new`, which are within reach of the box, on the board and in the box. Returns how many
    cells changed."""
    inset = 2 * reach
    left = width = box[2] + inset
    top = height = box[3] + inset
    right = bottom = changes = 0
    for y in range(height):
        row = new[y + reach, reach:]
        old = board[y + reach, reach:]
        for x in range(width):
            changes += row[x] != old[x]
        first = 0
        last = width
        while last and not row[last - 1]:
            last -= 1
        while first < last and not row[first]:
            first += 1
        if last:
            left = min(left, first)
            top = min(top, y)
            right = max(right, last)
            bottom = y + 1
    board[inset : inset + box[3], inset : inset + box[2]] = 0
    box[0], box[1] = box[0] + left - reach, box[1] + top - reach
    box[2], box[3] = max(0, right - left), max(0, bottom - top)
    for y in range(box[3]):
        source = new[reach + top + y, reach + left :]
        target = board[y + inset, inset:]
        for x in range(box[2]):
            target[x] = source[x]
    return changes


def _is_same(board: Array, box: Array, wanted: Array, inset: int) -> bool:
    if (box[3], box[2]) != wanted.shape:
        return False
    for y in range(box[3]):
        for x in range(box[2]):
            if board[y + inset, x + inset] != wanted[y, x]:
                return False
    return True
