"""HashLife's store of nodes: finding or making a node by its children, and freeing those that are no longer needed.

The package's docstring shows the columns of a node. The casts to unsigned types keep numba from mixing signed and
unsigned numbers, which gives floats, and spare it the tests for negative indices. The plain functions here are
compiled into the kernels that call them.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import MAX_NODE_POPULATION
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import count_bits, prefetch

NODE_COLUMNS = 8
NW, NE, SW, SE, IS_REUSED, RESULT, RESULT_POWER, POPULATION = range(NODE_COLUMNS)
PHASE = SW
"""The column in which a leaf has its step of the rule's cycle."""
NEXT_FREE = IS_REUSED
"""The column in which a free row has the next free row, or 0."""
FREE_MARK = 1 << 31
"""What a free row has as its `RESULT_POWER`."""

# The indices of `NodeStore.counters`.
ROWS_USED = 0  # The rows from this one on have never been used.
FIRST_FREE = 1  # The head of the list of freed rows, or 0.
NODE_COUNT = 2
STACK_DEPTH = 3  # The frames on the stack of the jump that is under way.

FOUND = 4
"""The column of a row of keys in which `join_all` puts the node. The four columns before it are the children."""
PREFETCH_DISTANCE = 16
"""How many nodes ahead memory is asked for, when the hash table is rebuilt."""

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
SECOND_HASH_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)
"""Two arbitrary large odd numbers, which mix the bits of four children."""
HALF_WORD = np.uint64(32)
"""The shift between the halves of a 64-bit word."""
LOW_SEVEN_BITS = np.uint64(0x7F7F_7F7F_7F7F_7F7F)
"""A mask of all but the highest bit of each byte."""


class NodeStore(NamedTuple):
    """All the nodes of one HashLife engine, in a form that a kernel can take. Kernels unpack it by position."""

    nodes: Array
    """A row for each node. The array has its full size from the start."""
    slots: Array
    """A hash table from four children to their node, with linear probing, and at most half full. 0 is a free slot.

    The low bits of an entry are a node's number, and the high bits are from its hash. So a search seldom has to read
    any node but the right one, which matters because reading memory is nearly all that HashLife waits for.
    """
    counters: Array
    """Four numbers that kernels change, whose indices are named at the top of this module."""
    number_mask: int
    """The bits of an entry in `slots` that hold the node's number."""

    @classmethod
    def empty(cls, capacity: int, slot_count: int) -> "NodeStore":
        counters = np.zeros(4, np.int64)
        counters[ROWS_USED] = 1
        return cls(
            # Pages that are never touched cost nothing, so all the room can be asked for at once.
            nodes=np.zeros((capacity, NODE_COLUMNS), np.uint32),
            slots=np.zeros(slot_count, np.uint32),
            counters=counters,
            number_mask=(1 << capacity.bit_length()) - 1,
        )


def _hash(nw: Any, ne: Any, sw: Any, se: Any) -> Any:
    north = (np.uint64(nw) << HALF_WORD) | np.uint64(ne)
    south = (np.uint64(sw) << HALF_WORD) | np.uint64(se)
    mixed = north * HASH_MULTIPLIER
    return ((mixed ^ (mixed >> HALF_WORD)) + south) * SECOND_HASH_MULTIPLIER


def _first_slot(store: NodeStore, hashed: Any) -> Any:
    """Scale the high half of a hash to the length of the table, which need not be a power of two."""
    return np.uint32(((hashed >> HALF_WORD) * np.uint64(len(store.slots))) >> HALF_WORD)


def _next_slot(store: NodeStore, slot: Any) -> Any:
    return np.uint32(slot + 1 if slot + 1 < len(store.slots) else 0)


def _likely_slot(store: NodeStore, slot: Any, hashed: Any) -> Any:
    """Return the first slot from `slot` on that is free, or whose entry has the bits of this hash."""
    while store.slots[slot] and (store.slots[slot] ^ np.uint32(hashed)) & ~store.number_mask:
        slot = _next_slot(store, slot)
    return slot


def _find_or_add(store: NodeStore, nw: Any, ne: Any, sw: Any, se: Any, leaf_population: Any) -> Any:
    """Return the one node whose first four columns are these, and make it if it is new. There must be room for it."""
    nodes, slots, counters, number_mask = store
    hashed = _hash(nw, ne, sw, se)
    slot = _likely_slot(store, _first_slot(store, hashed), hashed)
    while slots[slot]:
        node = np.uint32(slots[slot] & number_mask)
        if nodes[node, NW] == nw and nodes[node, NE] == ne and nodes[node, SW] == sw and nodes[node, SE] == se:
            return node
        slot = _likely_slot(store, _next_slot(store, slot), hashed)

    # Take a freed row, or else one that was never used. A fresh row's `NEXT_FREE` is 0, so the free list stays empty.
    is_fresh_row = counters[FIRST_FREE] == 0
    node = np.uint32(counters[ROWS_USED] if is_fresh_row else counters[FIRST_FREE])
    counters[ROWS_USED] += is_fresh_row
    counters[FIRST_FREE] = nodes[node, NEXT_FREE]
    counters[NODE_COUNT] += 1

    population = leaf_population
    if se:  # Only a leaf has no SE.
        population = np.int64(nodes[nw, POPULATION]) + nodes[ne, POPULATION] + nodes[sw, POPULATION]
        population = min(population + np.int64(nodes[se, POPULATION]), MAX_NODE_POPULATION)
    nodes[node, NW] = nw
    nodes[node, NE] = ne
    nodes[node, SW] = sw
    nodes[node, SE] = se
    nodes[node, IS_REUSED] = 0
    nodes[node, RESULT] = 0
    nodes[node, RESULT_POWER] = 0
    nodes[node, POPULATION] = population
    slots[slot] = (np.uint32(hashed) & ~number_mask) | node
    return node


def join(store: NodeStore, nw: Any, ne: Any, sw: Any, se: Any) -> Any:
    """Return the node that has these four children."""
    return _find_or_add(store, np.uint32(nw), np.uint32(ne), np.uint32(sw), np.uint32(se), 0)


def find_leaf(store: NodeStore, cells: Any, phase: Any, has_bit_leaves: bool) -> Any:
    """Return the leaf that has these 64 bits of cells, at this step of the rule's cycle."""
    live = np.uint64(cells)
    if not has_bit_leaves:  # Leave only the highest bit of each byte that is not 0. The addition carries into it.
        live = (live | ((live & LOW_SEVEN_BITS) + LOW_SEVEN_BITS)) & ~LOW_SEVEN_BITS
    low, high = np.uint32(cells), np.uint32(cells >> HALF_WORD)
    return _find_or_add(store, low, high, np.uint32(phase), np.uint32(0), count_bits(live))


def cells_of_leaf(nodes: Array, leaf: Any) -> Any:
    """Return a leaf's cells as one 64-bit word."""
    return np.uint64(nodes[leaf, NW]) | (np.uint64(nodes[leaf, NE]) << HALF_WORD)


def set_key(keys: Array, row: int, nw: Any, ne: Any, sw: Any, se: Any) -> None:
    """Fill a row of keys, for `join_all`."""
    keys[row, NW] = nw
    keys[row, NE] = ne
    keys[row, SW] = sw
    keys[row, SE] = se


def join_all(store: NodeStore, keys: Array, count: int) -> None:
    """Find the node, or the leaf of bits, for each of the first `count` rows of keys, and put it in column `FOUND`.

    This is quicker than joining them one by one: it asks for all the memory first, so that those waits overlap.
    """
    for row in range(count):
        hashed = _hash(keys[row, NW], keys[row, NE], keys[row, SW], keys[row, SE])
        prefetch(store.slots, _first_slot(store, hashed))
    for row in range(count):
        hashed = _hash(keys[row, NW], keys[row, NE], keys[row, SW], keys[row, SE])
        likely_node = store.slots[_likely_slot(store, _first_slot(store, hashed), hashed)] & store.number_mask
        prefetch(store.nodes, NODE_COLUMNS * likely_node)
    for row in range(count):
        leaf_population = count_bits(keys[row, NW]) + count_bits(keys[row, NE])
        nw, ne, sw, se = keys[row, NW], keys[row, NE], keys[row, SW], keys[row, SE]
        keys[row, FOUND] = _find_or_add(store, nw, ne, sw, se, leaf_population)


@kernel
def intern_nodes(store: NodeStore, keys: Array, leaf_populations: Array, found: Array) -> None:
    """Fill `found` with the node for each row of `keys`, which gives a node's first four columns."""
    for row in range(len(keys)):
        nw, ne, sw, se = keys[row, NW], keys[row, NE], keys[row, SW], keys[row, SE]
        found[row] = _find_or_add(store, nw, ne, sw, se, leaf_populations[row])


@kernel
def pad_root(store: NodeStore, root: int, height: int, extra_levels: int, phase: int) -> int:
    """Return a node so many levels larger, with `root` at its centre. `height` is the root's level less a leaf's."""
    nodes = store.nodes
    empty = _find_or_add(store, np.uint32(0), np.uint32(0), np.uint32(phase), np.uint32(0), 0)
    for parent_height in range(1, height + extra_levels):  # `empty` is one level below this.
        if parent_height >= height:
            nw = join(store, empty, empty, empty, nodes[root, NW])
            ne = join(store, empty, empty, nodes[root, NE], empty)
            sw = join(store, empty, nodes[root, SW], empty, empty)
            se = join(store, nodes[root, SE], empty, empty, empty)
            root = join(store, nw, ne, sw, se)
        empty = join(store, empty, empty, empty, empty)
    return root


@kernel
def fill_hash_table(store: NodeStore) -> None:
    """Enter every node in `slots`, which must be empty."""
    nodes, slots, counters, number_mask = store
    for node in range(1, counters[ROWS_USED]):
        ahead = nodes[min(node + PREFETCH_DISTANCE, counters[ROWS_USED] - 1)]
        prefetch(slots, _first_slot(store, _hash(ahead[NW], ahead[NE], ahead[SW], ahead[SE])))
        if nodes[node, RESULT_POWER] != FREE_MARK:
            hashed = _hash(nodes[node, NW], nodes[node, NE], nodes[node, SW], nodes[node, SE])
            slot = _first_slot(store, hashed)
            while slots[slot]:
                slot = _next_slot(store, slot)
            slots[slot] = (np.uint32(hashed) & ~number_mask) | node


@kernel
def mark_and_sweep(store: NodeStore, roots: Array, keeps_results: bool, is_kept: Array, pending: Array) -> None:
    """Free every node that `roots` do not lead to, through children and, if `keeps_results`, through results.

    `is_kept` must be all false, and `pending` is room for a stack. The hash table must be rebuilt afterwards.
    """
    nodes, _, counters, _ = store
    is_kept[0] = True
    for root in roots:
        pending[0] = root
        pending_count = 1
        while pending_count:
            pending_count -= 1
            node = pending[pending_count]
            if is_kept[node]:
                continue
            is_kept[node] = True
            if not nodes[node, SE]:  # A leaf's columns are not links.
                continue
            for link in (NW, NE, SW, SE, RESULT):
                if link != RESULT or keeps_results:
                    pending[pending_count] = nodes[node, link]
                    pending_count = pending_count + 1

    counters[FIRST_FREE] = 0
    counters[NODE_COUNT] = 0
    for node in range(counters[ROWS_USED] - 1, 0, -1):
        if is_kept[node]:
            counters[NODE_COUNT] += 1
            nodes[node, RESULT] *= is_kept[nodes[node, RESULT]]  # Forget a result that is being freed, with no branch.
        else:
            nodes[node, RESULT_POWER] = FREE_MARK
            nodes[node, NEXT_FREE] = counters[FIRST_FREE]
            counters[FIRST_FREE] = node
