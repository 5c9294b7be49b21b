"""The kernels of HashLife.

A node is a row of eight numbers: its four parts, whether its result has been reused, its result (its centre, some
steps on), which power of two that many steps is, and its population. A leaf has no fourth part. It holds 8x8 bits,
or 2x2 bytes, and then its place in the rule's cycle, so a rule of many steps needs nothing more. In a free row,
the fifth number is the next free row.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import FULL
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import call, ones_in, prefetch

NW, NE, SW, SE, NEXT, RESULT, STAMP, POPULATION = range(8)
PHASE, IS_REUSED = SW, NEXT
USED, FREE, COUNT, DEPTH = range(4)
"""The counters: rows ever used, the head of the free list, nodes alive, and frames on the stack."""
NODE, LEVEL, STAGE, PARTS = 0, 1, 2, 3
FRAME = PARTS + 13
"""A frame of the stack: a node, its level, and thirteen parts, of which the first `STAGE` have been stepped.
Part 0 is 0 until the first nine have been found, and part 9 until the last four have."""
MARK = 1 << 31
LANES, GATHER = np.uint64(0x000F_000F_000F_000F), np.uint64(0x0001_0010_0100_1000)
LOW_SEVENS = np.uint64(0x7F7F_7F7F_7F7F_7F7F)
TILE_LEVEL = 5


class HashRule(NamedTuple):
    """What the kernel needs. Two states have `squares`, and more have `branches` and `roots`."""

    squares: Array
    branches: Array
    roots: Array
    addresses: Array
    """Of the tiles' machine code for each step of the rule's cycle, or none. With it, 32x32 cells are stepped as one
    tile, which is quicker than looking up their parts."""


class Scratch(NamedTuple):
    cells: Array
    keys: Array
    tiles: Array
    """Two, as bytes."""


class NodeStore(NamedTuple):
    nodes: Array
    slots: Array
    """A hash table, at most half full. An entry is a node's number, under some bits of its hash. So a search
    seldom has to read any node but the right one, and reading memory is nearly all that HashLife waits for."""
    counters: Array
    number_mask: int
    """The bits of an entry that hold the number."""


def _hash(a: Any, b: Any, c: Any, d: Any) -> Any:
    mixed = (np.uint64(a) << np.uint64(32) | np.uint64(b)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) + (np.uint64(c) << np.uint64(32) | np.uint64(d))
    return mixed * np.uint64(0xD6E8FEB86659FD93)


def _first_slot(store: NodeStore, hashed: Any) -> Any:
    return np.uint32((hashed >> np.uint64(32)) * np.uint64(len(store.slots)) >> np.uint64(32))


def _next_slot(store: NodeStore, slot: Any) -> Any:
    return np.uint32(slot + 1 if slot + 1 < len(store.slots) else 0)


def _likely_slot(store: NodeStore, slot: Any, hashed: Any) -> Any:
    """The first from `slot` on that is free, or has the bits of this hash."""
    while store.slots[slot] and (store.slots[slot] ^ np.uint32(hashed)) & ~store.number_mask:
        slot = _next_slot(store, slot)
    return slot


def _find(store: NodeStore, a: Any, b: Any, c: Any, d: Any, population: Any) -> Any:
    """The one node with these parts. `population` is for a new leaf."""
    nodes, slots, counters, number_mask = store
    hashed = _hash(a, b, c, d)
    slot = _likely_slot(store, _first_slot(store, hashed), hashed)
    while slots[slot]:
        node = np.uint32(slots[slot] & number_mask)
        if nodes[node, NW] == a and nodes[node, NE] == b and nodes[node, SW] == c and nodes[node, SE] == d:
            return node
        slot = _likely_slot(store, _next_slot(store, slot), hashed)
    node = np.uint32(counters[FREE] if counters[FREE] else counters[USED])
    counters[USED] += counters[FREE] == 0
    counters[FREE], counters[COUNT] = nodes[node, NEXT], counters[COUNT] + 1
    if d:
        population = np.int64(nodes[a, POPULATION]) + nodes[b, POPULATION] + nodes[c, POPULATION]
        population = min(population + np.int64(nodes[d, POPULATION]), FULL)
    nodes[node, NW] = a
    nodes[node, NE] = b
    nodes[node, SW] = c
    nodes[node, SE] = d
    nodes[node, NEXT] = 0
    nodes[node, RESULT] = 0
    nodes[node, STAMP] = 0
    nodes[node, POPULATION] = population
    slots[slot] = np.uint32(hashed) & ~number_mask | node
    return node


def _join(store: NodeStore, a: Any, b: Any, c: Any, d: Any) -> Any:
    return _find(store, np.uint32(a), np.uint32(b), np.uint32(c), np.uint32(d), 0)


def _leaf(store: NodeStore, bits: Any, phase: Any, is_bits: bool) -> Any:
    live = np.uint64(bits)
    if not is_bits:  # Leave one bit for each byte that has any.
        live = (live | (live & LOW_SEVENS) + LOW_SEVENS) & ~LOW_SEVENS
    population = ones_in(live)
    return _find(store, np.uint32(bits), np.uint32(bits >> np.uint64(32)), np.uint32(phase), np.uint32(0), population)


def _bits(nodes: Array, leaf: Any) -> Any:
    return np.uint64(nodes[leaf, NW]) | np.uint64(nodes[leaf, NE]) << np.uint64(32)


def _middle_of_leaves(store: NodeStore, a: Any, b: Any, c: Any, d: Any, is_bits: bool) -> Any:
    nodes = store.nodes
    nw, ne, sw, se = _bits(nodes, a), _bits(nodes, b), _bits(nodes, c), _bits(nodes, d)
    # Take the lower half of the upper leaves and the upper half of the lower ones, then the inner columns.
    half, column = np.uint64(32 if is_bits else 16), np.uint64(4 if is_bits else 8)
    inner = np.uint64(0x0F0F0F0F0F0F0F0F if is_bits else 0x00FF00FF)
    west, east = nw >> half | sw << half, ne >> half | se << half
    return _leaf(store, west >> column & inner | (east & inner) << column, nodes[a, PHASE], is_bits)


def _middle(store: NodeStore, a: Any, b: Any, c: Any, d: Any, is_bits: bool) -> Any:
    """The node at the centre of four."""
    nodes = store.nodes
    if not nodes[a, SE]:
        return _middle_of_leaves(store, a, b, c, d, is_bits)
    return _join(store, nodes[a, SE], nodes[b, SW], nodes[c, NE], nodes[d, NW])


def square_at(rows: Any, x: Any) -> Any:
    """The index of a 4x4 block, from four rows held in the 16-bit lanes of one word."""
    return (rows >> x & LANES) * GATHER >> np.uint64(48)


def _step_bits(store: NodeStore, node: Any, steps: int, squares: Array, rows: Array) -> Any:
    """The middle of 16x16 cells, up to four steps on."""
    nodes = store.nodes
    phase: Any = np.int64(nodes[nodes[node, NW], PHASE])
    for half in range(2):
        west = _bits(nodes, nodes[node, 2 * half])
        east = _bits(nodes, nodes[node, 2 * half + 1])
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
            rows[y] = upper
            rows[y + 1] = lower
        phase = phase + 1 if phase + 1 < len(squares) else 0
    bits = np.uint64(0)
    for y in range(8):
        bits |= rows[y] << np.uint64(8 * y)
    return _leaf(store, bits, phase, True)


def _step_bytes(store: NodeStore, node: Any, branches: Array, roots: Array, cells: Array) -> Any:
    """The middle of 4x4 cells, one step on."""
    nodes = store.nodes
    phase = nodes[nodes[node, NW], PHASE]
    for part in range(4):
        for place in range(4):
            at = 8 * (part >> 1) + 2 * (part & 1) + 4 * (place >> 1) + (place & 1)
            cells[at] = nodes[nodes[node, part], NW] >> 8 * place & 255
    bits = np.uint64(0)
    for place in range(4):
        at = 4 * (place >> 1) + (place & 1)
        branch = roots[phase]
        for offset in (0, 2, 8, 10, 1, 4, 6, 9, 5):
            branch = branches[branch, cells[at + offset]]
        bits |= np.uint64(branch) << np.uint64(8 * place)
    return _leaf(store, bits, (phase + 1) % len(roots), False)


def _row_in_tile(leaf_row: int, y: int) -> int:
    """The first byte of a row. A tile holds every eighth row together."""
    return 16 * y + 4 * leaf_row


def _step_tile(store: NodeStore, node: Any, steps: int, addresses: Array, scratch: Scratch) -> Any:
    """The middle of 32x32 cells, up to eight steps on."""
    nodes = store.nodes
    before, after = scratch.tiles[0], scratch.tiles[1]
    for row in range(4):
        for column in range(4):
            leaf = nodes[nodes[node, (row & 2) + (column >> 1)], 2 * (row & 1) + (column & 1)]
            bits = _bits(nodes, leaf)
            for y in range(8):
                before[_row_in_tile(row, y) + column] = bits >> np.uint64(8 * y)
    phase: Any = np.int64(nodes[leaf, PHASE])
    for _ in range(steps):
        call(addresses[phase], before, after, 1)
        before, after = after, before
        phase = phase + 1 if phase + 1 < len(addresses) else 0
    keys = scratch.keys
    for part in range(4):
        bits = np.uint64(0)
        for y in range(8):
            bits |= np.uint64(before[_row_in_tile(1 + (part >> 1), y) + 1 + (part & 1)]) << np.uint64(8 * y)
        _set(keys, part, bits, bits >> np.uint64(32), phase, 0)
    _join_all(store, keys, 4)
    return _join(store, keys[0, 4], keys[1, 4], keys[2, 4], keys[3, 4])


def _join_all(store: NodeStore, keys: Array, count: int) -> None:
    """Each row has four parts, and gets their node. Asking for all the memory first lets those waits overlap."""
    for i in range(count):
        prefetch(store.slots, _first_slot(store, _hash(keys[i, 0], keys[i, 1], keys[i, 2], keys[i, 3])))
    for i in range(count):
        hashed = _hash(keys[i, 0], keys[i, 1], keys[i, 2], keys[i, 3])
        prefetch(
            store.nodes, 8 * (store.slots[_likely_slot(store, _first_slot(store, hashed), hashed)] & store.number_mask)
        )
    for i in range(count):
        population = ones_in(keys[i, 0]) + ones_in(keys[i, 1])  # In case it is a leaf of bits.
        keys[i, 4] = _find(store, keys[i, 0], keys[i, 1], keys[i, 2], keys[i, 3], population)


def _set(keys: Array, row: int, a: Any, b: Any, c: Any, d: Any) -> None:
    keys[row, 0] = a
    keys[row, 1] = b
    keys[row, 2] = c
    keys[row, 3] = d


def _ninths(store: NodeStore, node: Any, parts: Array, keys: Array) -> None:
    """The nine overlapping halves of a node, row by row."""
    nodes = store.nodes
    nw, ne, sw, se = nodes[nodes[node, NW]], nodes[nodes[node, NE]], nodes[nodes[node, SW]], nodes[nodes[node, SE]]
    _set(keys, 0, nw[NE], ne[NW], nw[SE], ne[SW])
    _set(keys, 1, nw[SW], nw[SE], sw[NW], sw[NE])
    _set(keys, 2, nw[SE], ne[SW], sw[NE], se[NW])
    _set(keys, 3, ne[SW], ne[SE], se[NW], se[NE])
    _set(keys, 4, sw[NE], se[NW], sw[SE], se[SW])
    _join_all(store, keys, 5)
    parts[0], parts[2], parts[6], parts[8] = nodes[node, NW], nodes[node, NE], nodes[node, SW], nodes[node, SE]
    parts[1], parts[3], parts[4], parts[5], parts[7] = keys[0, 4], keys[1, 4], keys[2, 4], keys[3, 4], keys[4, 4]


def _quarters(store: NodeStore, parts: Array, keys: Array, has_arrived: Any, is_bits: bool) -> None:
    """From the results of the nine, the four nodes to step next, or their middles if no more steps are wanted."""
    for i in range(4):
        at = i + (i >> 1)
        _set(keys, i, parts[at], parts[at + 1], parts[at + 3], parts[at + 4])
    if not has_arrived:
        _join_all(store, keys, 4)
    for i in range(4):
        parts[9 + i] = (
            _middle(store, keys[i, 0], keys[i, 1], keys[i, 2], keys[i, 3], is_bits) if has_arrived else keys[i, 4]
        )


@kernel
def resume(store: NodeStore, stack: Array, power: int, rule: HashRule, scratch: Scratch, budget: int, room: int) -> int:
    """Work on the jump of 2**power steps that is on the stack, until it is done or `budget` or `room` runs out.

    The stack makes the work resumable, and tells the collector what is in use. Returns what is left of the budget.
    """
    nodes, _, counters, _ = store
    squares, branches, roots, addresses = rule
    cells, keys, _ = scratch
    is_bits = len(squares) > 0
    lowest = TILE_LEVEL if len(addresses) else 4 if is_bits else 2
    depth = np.uint32(counters[DEPTH])
    while depth and budget > 0 and counters[COUNT] < room:
        frame = stack[np.uint32(depth - 1)]
        node = frame[NODE]
        level = np.int64(frame[LEVEL])
        stage = frame[STAGE]
        parts = frame[PARTS:]
        stamp: Any = min(power, level - 3)
        if not parts[0]:
            _ninths(store, node, parts, keys)
        while stage < 13:
            if stage == 9 and not parts[9]:
                _quarters(store, parts, keys, power < level - 2, is_bits)
                stage = np.uint32(13 if power < level - 2 else 9)
                continue
            child = parts[stage]
            if not nodes[child, RESULT] or nodes[child, STAMP] != stamp:
                if level - 1 > lowest:
                    break
                if level - 1 == TILE_LEVEL:
                    nodes[child, RESULT] = _step_tile(store, child, 1 << stamp, addresses, scratch)
                elif is_bits:
                    nodes[child, RESULT] = _step_bits(store, child, 1 << stamp, squares, cells)
                else:
                    nodes[child, RESULT] = _step_bytes(store, child, branches, roots, cells)
                nodes[child, STAMP] = stamp
                budget = budget - 1
            else:
                nodes[child, IS_REUSED] = 1
            prefetch(nodes, 8 * nodes[child, RESULT])
            parts[stage], stage = nodes[child, RESULT], np.uint32(stage + 1)
        frame[STAGE] = stage
        if stage < 13:
            above = stack[depth]
            depth = np.uint32(depth + 1)
            above[NODE] = parts[stage]
            above[LEVEL] = level - 1
            above[STAGE] = 0
            above[PARTS] = 0
            above[PARTS + 9] = 0
            continue
        result = _join(store, parts[9], parts[10], parts[11], parts[12])
        nodes[node, RESULT], nodes[node, STAMP] = result, min(power, level - 2)
        depth = np.uint32(depth - 1)
        budget = budget - 1
        if depth:
            below = stack[np.uint32(depth - 1)]
            below[PARTS + below[STAGE]] = result
            below[STAGE] += 1
    counters[DEPTH] = depth
    return budget


@kernel
def intern(store: NodeStore, parts: Array, populations: Array, found: Array) -> None:
    """Find the node for each row of four parts. Populations matter only for leaves."""
    for i in range(len(parts)):
        found[i] = _find(store, parts[i, 0], parts[i, 1], parts[i, 2], parts[i, 3], populations[i])


@kernel
def padded(store: NodeStore, root: int, height: int, times: int, phase: int) -> int:
    """The root amid empty space, so many levels larger. `height` is its level over that of a leaf."""
    nodes = store.nodes
    empty = _find(store, np.uint32(0), np.uint32(0), np.uint32(phase), np.uint32(0), 0)
    for level in range(1, height + times):
        if level >= height:
            nw = _join(store, empty, empty, empty, nodes[root, NW])
            ne = _join(store, empty, empty, nodes[root, NE], empty)
            sw = _join(store, empty, nodes[root, SW], empty, empty)
            se = _join(store, nodes[root, SE], empty, empty, empty)
            root = _join(store, nw, ne, sw, se)
        empty = _join(store, empty, empty, empty, empty)
    return root


@kernel
def index(store: NodeStore) -> None:
    """Fill empty `slots` from the nodes. A free row is marked by its stamp."""
    nodes, slots, counters, number_mask = store
    for node in range(1, counters[USED]):
        ahead = nodes[min(node + 16, counters[USED] - 1)]
        prefetch(slots, _first_slot(store, _hash(ahead[NW], ahead[NE], ahead[SW], ahead[SE])))
        if nodes[node, STAMP] != MARK:
            hashed = _hash(nodes[node, NW], nodes[node, NE], nodes[node, SW], nodes[node, SE])
            slot = _first_slot(store, hashed)
            while slots[slot]:
                slot = _next_slot(store, slot)
            slots[slot] = np.uint32(hashed) & ~number_mask | node


@kernel
def collect(store: NodeStore, roots: Array, keeps_results: bool, marks: Array, pending: Array) -> None:
    """Free every node that `roots` do not lead to. The slots must be filled again afterwards."""
    nodes, _, counters, _ = store
    marks[0] = True
    for root in roots:
        pending[0] = root
        count = 1
        while count:
            count -= 1
            node = pending[count]
            if not marks[node]:
                marks[node] = True
                for link in (NW, NE, SW, SE, RESULT):
                    if nodes[node, SE] and (link != RESULT or keeps_results):
                        pending[count] = nodes[node, link]
                        count = count + 1
    counters[FREE] = counters[COUNT] = 0
    for node in range(counters[USED] - 1, 0, -1):
        if marks[node]:
            counters[COUNT] += 1
            nodes[node, RESULT] *= marks[nodes[node, RESULT]]
        else:
            nodes[node, STAMP] = MARK
            nodes[node, NEXT] = counters[FREE]
            counters[FREE] = node
