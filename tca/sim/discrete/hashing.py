"""The kernels of HashLife.

A node is a row of eight numbers: its four parts, the next node in its hash chain, its result (its centre,
some steps on), which power of two that many steps is, and its population. A leaf has no fourth part. It
holds 8x8 bits, or 2x2 bytes, and then its place in the rule's cycle, so a rule of many steps needs nothing more.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.tree import FULL
from tca.sim.jit import kernel

NW, NE, SW, SE, NEXT, RESULT, STAMP, POPULATION = range(8)
PHASE = SW
USED, FREE, COUNT, DEPTH = range(4)
"""The counters: rows ever used, the head of the free list, nodes alive, and frames on the stack."""
NODE, LEVEL, STAGE, PARTS = 0, 1, 2, 3
FRAME = PARTS + 13
"""A frame of the stack: a node, its level, how many of its thirteen partial results are known, and those."""
MARK = 1 << 31
LANES, GATHER = np.uint64(0x000F_000F_000F_000F), np.uint64(0x0001_0010_0100_1000)


class Store(NamedTuple):
    nodes: Array
    heads: Array
    counters: Array


def _slot(heads: Array, a: Any, b: Any, c: Any, d: Any) -> Any:
    mixed = (np.uint64(a) << np.uint64(32) | np.uint64(b)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) + (np.uint64(c) << np.uint64(32) | np.uint64(d))
    return mixed * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(32) & np.uint64(len(heads) - 1)


def _find(store: Store, a: Any, b: Any, c: Any, d: Any, population: Any) -> Any:
    """The one node with these parts. `population` is for a new leaf."""
    nodes, heads, counters = store
    slot = _slot(heads, a, b, c, d)
    node = heads[slot]
    while node and not (
        nodes[node, NW] == a and nodes[node, NE] == b and nodes[node, SW] == c and nodes[node, SE] == d
    ):
        node = nodes[node, NEXT]
    if not node:
        node = np.uint32(counters[FREE] if counters[FREE] else counters[USED])
        counters[USED] += counters[FREE] == 0
        counters[FREE], counters[COUNT] = nodes[node, NEXT], counters[COUNT] + 1
        if d:
            population = np.int64(nodes[a, POPULATION]) + nodes[b, POPULATION] + nodes[c, POPULATION]
            population = min(population + np.int64(nodes[d, POPULATION]), FULL)
        nodes[node, NW], nodes[node, NE], nodes[node, SW], nodes[node, SE] = a, b, c, d
        nodes[node, NEXT], nodes[node, RESULT], nodes[node, STAMP], nodes[node, POPULATION] = (
            heads[slot],
            0,
            0,
            population,
        )
        heads[slot] = node
    return node


def _join(store: Store, a: Any, b: Any, c: Any, d: Any) -> Any:
    return _find(store, np.uint32(a), np.uint32(b), np.uint32(c), np.uint32(d), 0)


def _leaf(store: Store, bits: Any, phase: Any, is_bits: bool) -> Any:
    population, rest = 0, np.uint64(bits)
    while rest:
        population += is_bits or rest & np.uint64(255) != 0
        rest = rest & rest - np.uint64(1) if is_bits else rest >> np.uint64(8)
    return _find(store, np.uint32(bits), np.uint32(bits >> np.uint64(32)), np.uint32(phase), np.uint32(0), population)


def _bits(nodes: Array, leaf: Any) -> Any:
    return np.uint64(nodes[leaf, NW]) | np.uint64(nodes[leaf, NE]) << np.uint64(32)


def _middle_of_leaves(store: Store, a: Any, b: Any, c: Any, d: Any, is_bits: bool) -> Any:
    nodes = store.nodes
    nw, ne, sw, se = _bits(nodes, a), _bits(nodes, b), _bits(nodes, c), _bits(nodes, d)
    # Take the lower half of the upper leaves and the upper half of the lower ones, then the inner columns.
    half, column = np.uint64(32 if is_bits else 16), np.uint64(4 if is_bits else 8)
    inner = np.uint64(0x0F0F0F0F0F0F0F0F if is_bits else 0x00FF00FF)
    west, east = nw >> half | sw << half, ne >> half | se << half
    return _leaf(store, west >> column & inner | (east & inner) << column, nodes[a, PHASE], is_bits)


def _middle(store: Store, a: Any, b: Any, c: Any, d: Any, is_bits: bool) -> Any:
    """The node at the centre of four."""
    nodes = store.nodes
    if not nodes[a, SE]:
        return _middle_of_leaves(store, a, b, c, d, is_bits)
    return _join(store, nodes[a, SE], nodes[b, SW], nodes[c, NE], nodes[d, NW])


def square_at(rows: Any, x: Any) -> Any:
    """The index of a 4x4 block, from four rows held in the 16-bit lanes of one word."""
    return (rows >> x & LANES) * GATHER >> np.uint64(48)


def _step_bits(store: Store, node: Any, steps: int, squares: Array, rows: Array) -> Any:
    """The middle of 16x16 cells, up to four steps on."""
    nodes = store.nodes
    phase: Any = np.int64(nodes[nodes[node, NW], PHASE])
    for half in range(2):
        west, east = _bits(nodes, nodes[node, 2 * half]), _bits(nodes, nodes[node, 2 * half + 1])
        for y in range(8):
            shift = np.uint64(8 * y)
            rows[8 * half + y] = west >> shift & np.uint64(255) | (east >> shift & np.uint64(255)) << np.uint64(8)
    # Each step trims one cell all round, so what is not needed can be left out from the start.
    spare = 4 - steps
    for step in range(steps):
        side = 16 - 2 * (spare + step)
        for y in range(0, side - 2, 2):
            at = y + spare * (step == 0)
            lanes = (
                rows[at] | rows[at + 1] << np.uint64(16) | rows[at + 2] << np.uint64(32) | rows[at + 3] << np.uint64(48)
            )
            lanes >>= np.uint64(spare * (step == 0))
            upper = lower = np.uint64(0)
            for x in range(0, side - 2 if lanes or squares[phase, 0] else 0, 2):
                square = np.uint64(squares[phase, square_at(lanes, np.uint64(x))])
                upper |= (square & np.uint64(3)) << np.uint64(x)
                lower |= (square >> np.uint64(2)) << np.uint64(x)
            rows[y], rows[y + 1] = upper, lower
        phase = phase + 1 if phase + 1 < len(squares) else 0
    bits = np.uint64(0)
    for y in range(8):
        bits |= rows[y] << np.uint64(8 * y)
    return _leaf(store, bits, phase, True)


def _step_bytes(store: Store, node: Any, branches: Array, roots: Array, cells: Array) -> Any:
    """The middle of 4x4 cells, one step on."""
    nodes = store.nodes
    phase = nodes[nodes[node, NW], PHASE]
    for part in range(4):
        for place in range(4):
            at = 8 * (part >> 1) + 2 * (part & 1) + 4 * (place >> 1) + (place & 1)
            cells[at] = nodes[nodes[node, part], NW] >> 8 * place & 255
    bits = np.uint64(0)
    for place in range(4):
        at, branch = 4 * (place >> 1) + (place & 1), roots[phase]
        for offset in (0, 2, 8, 10, 1, 4, 6, 9, 5):
            branch = branches[branch, cells[at + offset]]
        bits |= np.uint64(branch) << np.uint64(8 * place)
    return _leaf(store, bits, (phase + 1) % len(roots), False)


def _ninth(store: Store, node: Any, which: Any) -> Any:
    """One of the nine overlapping halves of a node, row by row."""
    nodes = store.nodes
    row, column = which // 3, which % 3
    if row != 1 and column != 1:
        return nodes[node, row + (column >> 1)]
    upper, lower, left, right = row & 2, row + 1 & 2, column >> 1, column + 1 >> 1
    down, across = 2 * (row & 1), column & 1
    return _join(
        store,
        nodes[nodes[node, upper + left], down + across],
        nodes[nodes[node, upper + right], down + 1 - across],
        nodes[nodes[node, lower + left], 2 - down + across],
        nodes[nodes[node, lower + right], 3 - down - across],
    )


@kernel
def resume(
    store: Store, stack: Array, power: int, rule: tuple[Array, Array, Array], scratch: Array, budget: int, room: int
) -> int:
    """Work on the jump of 2**power steps that is on the stack, until it is done or `budget` or `room` runs out.

    The stack makes the work resumable, and tells the collector what is in use. Returns the fuel left.
    """
    nodes, _, counters = store
    squares, branches, roots = rule
    is_bits = len(squares) > 0
    lowest, depth = 4 if is_bits else 2, counters[DEPTH]
    while depth and budget > 0 and counters[COUNT] < room:
        top = depth - 1
        node, level, stage = stack[top, NODE], stack[top, LEVEL], stack[top, STAGE]
        if stage == 13:
            result = _join(
                store, stack[top, PARTS + 9], stack[top, PARTS + 10], stack[top, PARTS + 11], stack[top, PARTS + 12]
            )
            nodes[node, RESULT], nodes[node, STAMP] = result, min(power, level - 2)
            depth, budget = depth - 1, budget - 1
            if not depth:
                break
            top -= 1
        else:
            at = PARTS + (stage - 9 >> 1) * 3 + (stage - 9 & 1)
            result = child = np.uint32(0)
            if stage < 9:
                child = _ninth(store, node, stage)
            elif power >= level - 2:
                child = _join(store, stack[top, at], stack[top, at + 1], stack[top, at + 3], stack[top, at + 4])
            else:  # The first nine have already gone far enough.
                result = _middle(
                    store, stack[top, at], stack[top, at + 1], stack[top, at + 3], stack[top, at + 4], is_bits
                )
            if child:
                stamp: Any = min(power, level - 3)
                if nodes[child, RESULT] and nodes[child, STAMP] == stamp:
                    result = nodes[child, RESULT]
                elif level - 1 > lowest:
                    stack[depth, NODE], stack[depth, LEVEL], stack[depth, STAGE] = child, level - 1, 0
                    depth += 1
                    continue
                else:
                    if is_bits:
                        result = _step_bits(store, child, 1 << stamp, squares, scratch)
                    else:
                        result = _step_bytes(store, child, branches, roots, scratch)
                    nodes[child, RESULT], nodes[child, STAMP], budget = result, stamp, budget - 1
        stack[top, PARTS + stack[top, STAGE]] = result
        stack[top, STAGE] += 1
    counters[DEPTH] = depth
    return budget


@kernel
def intern(store: Store, parts: Array, populations: Array, found: Array) -> None:
    """Find the node for each row of four parts. Populations matter only for leaves."""
    for i in range(len(parts)):
        found[i] = _find(store, parts[i, 0], parts[i, 1], parts[i, 2], parts[i, 3], populations[i])


@kernel
def rechain(store: Store) -> None:
    """Fill empty `heads` from the nodes. A free row is marked by its stamp."""
    nodes, heads, counters = store
    for node in range(1, counters[USED]):
        if nodes[node, STAMP] != MARK:
            slot = _slot(heads, nodes[node, NW], nodes[node, NE], nodes[node, SW], nodes[node, SE])
            nodes[node, NEXT], heads[slot] = heads[slot], node


@kernel
def collect(store: Store, roots: Array, keeps_results: bool, marks: Array, pending: Array) -> None:
    """Free every node that `roots` do not lead to. The chains must be rebuilt afterwards."""
    nodes, _, counters = store
    marks[0] = True
    for root in roots:
        pending[0], count = root, 1
        while count:
            count -= 1
            node = pending[count]
            if not marks[node]:
                marks[node] = True
                for link in (NW, NE, SW, SE, RESULT):
                    if nodes[node, SE] and (link != RESULT or keeps_results):
                        pending[count], count = nodes[node, link], count + 1
    counters[FREE] = counters[COUNT] = 0
    for node in range(counters[USED] - 1, 0, -1):
        if marks[node]:
            counters[COUNT] += 1
            nodes[node, RESULT] *= marks[nodes[node, RESULT]]
        else:
            nodes[node, STAMP], nodes[node, NEXT], counters[FREE] = MARK, counters[FREE], node
