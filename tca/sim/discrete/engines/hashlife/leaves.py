"""The bottom of HashLife's recursion, where results are worked out from the cells of leaves.

There are three ways, and each gives the centre of a node some steps on:

    step_byte_node    4x4 cells of any states, one step, by the rule's decision tree
    step_bit_node     16x16 cells of two states, up to four steps, by a table of 4x4 blocks
    step_tile_node    32x32 cells of two states, up to eight steps, by the machine code of the tiles

These plain functions are compiled into the kernel in `jump.py`. Every shift of a 64-bit word is by an unsigned amount,
or numba would make the word signed. A leaf's *phase* says which step comes next, if the rule takes several in turn.
"""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.hashlife.nodes import (
    FOUND,
    HALF_WORD,
    NE,
    NW,
    PHASE,
    SE,
    SW,
    NodeStore,
    cells_of_leaf,
    find_leaf,
    join,
    join_all,
    set_key,
)
from tca.sim.jit.machine import call_machine_code

BYTE_LEAF_LEVEL = 1
"""The level of a leaf of 2x2 bytes."""
BIT_LEAF_LEVEL = 3
"""The level of a leaf of 8x8 bits."""
TILE_LEVEL = 5
"""The level of a node that is the size of a tile."""

BYTE = np.uint64(0xFF)
LOW_FOUR_OF_EACH_ROW = np.uint64(0x000F_000F_000F_000F)
"""A mask of the first four cells in each of four rows of 16 bits."""
GATHER_ROWS = np.uint64(0x0001_0010_0100_1000)
"""Multiplying the masked rows by this puts their sixteen cells side by side, in the highest bits of the word."""
BRANCH_OFFSETS = (0, 2, 8, 10, 1, 4, 6, 9, 5)
"""The cells of a 3x3 block within a 4x4 array, counted from its corner, in the order that a decision tree asks."""


def centre_of_four(store: NodeStore, nw: Any, ne: Any, sw: Any, se: Any, has_bit_leaves: bool) -> Any:
    """Return the node at the centre of four nodes, which is of the same level as they are."""
    nodes = store.nodes
    are_leaves = not nodes[nw, SE]
    if are_leaves:
        return _centre_of_four_leaves(store, nw, ne, sw, se, has_bit_leaves)
    return join(store, nodes[nw, SE], nodes[ne, SW], nodes[sw, NE], nodes[se, NW])


def _centre_of_four_leaves(store: NodeStore, nw: Any, ne: Any, sw: Any, se: Any, has_bit_leaves: bool) -> Any:
    nodes = store.nodes
    half_leaf_bits = np.uint64(32 if has_bit_leaves else 16)
    half_row_bits = np.uint64(4 if has_bit_leaves else 8)
    left_half = np.uint64(0x0F0F0F0F0F0F0F0F if has_bit_leaves else 0x00FF00FF)
    # Take the lower half of the upper leaves and the upper half of the lower ones, and then the inner columns.
    west = (cells_of_leaf(nodes, nw) >> half_leaf_bits) | (cells_of_leaf(nodes, sw) << half_leaf_bits)
    east = (cells_of_leaf(nodes, ne) >> half_leaf_bits) | (cells_of_leaf(nodes, se) << half_leaf_bits)
    centre = ((west >> half_row_bits) & left_half) | ((east & left_half) << half_row_bits)
    return find_leaf(store, centre, nodes[nw, PHASE], has_bit_leaves)


def step_byte_node(store: NodeStore, node: Any, branches: Array, roots: Array, cells: Array) -> Any:
    """Return the centre of a node of 4x4 cells, one step on. `cells` is room for sixteen states."""
    nodes = store.nodes
    phase = nodes[nodes[node, NW], PHASE]
    # Four children, or the four cells of a leaf, are numbered so that bit 0 is the column and bit 1 is the row.
    for child in range(4):
        for cell in range(4):
            y = 2 * (child >> 1) + (cell >> 1)
            x = 2 * (child & 1) + (cell & 1)
            cells[4 * y + x] = (nodes[nodes[node, child], NW] >> (8 * cell)) & 0xFF
    result = np.uint64(0)
    for cell in range(4):
        block_corner = 4 * (cell >> 1) + (cell & 1)
        branch = roots[phase]
        for offset in BRANCH_OFFSETS:
            branch = branches[branch, cells[block_corner + offset]]
        result |= np.uint64(branch) << np.uint64(8 * cell)
    return find_leaf(store, result, (phase + 1) % len(roots), False)


def _block_at(four_rows: Any, x: Any) -> Any:
    """Return the sixteen bits of the 4x4 block at column `x`, from four rows of 16 bits that share one word."""
    return (((four_rows >> x) & LOW_FOUR_OF_EACH_ROW) * GATHER_ROWS) >> np.uint64(48)


def step_bit_node(store: NodeStore, node: Any, steps: int, squares: Array, rows: Array) -> Any:
    """Return the centre of a node of 16x16 cells, up to four steps on. `rows` is room for sixteen rows of bits.

    `squares` gives the next state of the 2x2 centre of each 4x4 block, for each step of the rule's cycle.
    """
    nodes = store.nodes
    phase: Any = np.int64(nodes[nodes[node, NW], PHASE])
    for half in range(2):
        west = cells_of_leaf(nodes, nodes[node, 2 * half])
        east = cells_of_leaf(nodes, nodes[node, 2 * half + 1])
        for y in range(8):
            shift = np.uint64(8 * y)
            rows[8 * half + y] = ((west >> shift) & BYTE) | (((east >> shift) & BYTE) << np.uint64(8))

    # Each step loses one cell all round, and moves what is left to the corner of `rows`. The centre is four cells in,
    # so with fewer than four steps, the first can skip a margin.
    unneeded_margin = 4 - steps
    for step in range(steps):
        side = 16 - 2 * (unneeded_margin + step)
        skipped = unneeded_margin if step == 0 else 0
        for y in range(0, side - 2, 2):
            top = y + skipped
            four_rows = (
                rows[top]
                | (rows[top + 1] << np.uint64(16))
                | (rows[top + 2] << np.uint64(32))
                | (rows[top + 3] << np.uint64(48))
            )
            four_rows >>= np.uint64(skipped)
            upper_row = lower_row = np.uint64(0)
            if four_rows or squares[phase, 0]:  # Otherwise the rows are empty, and stay so.
                for x in range(0, side - 2, 2):
                    square = np.uint64(squares[phase, _block_at(four_rows, np.uint64(x))])
                    upper_row |= (square & np.uint64(0b11)) << np.uint64(x)
                    lower_row |= (square >> np.uint64(2)) << np.uint64(x)
            rows[y] = upper_row
            rows[y + 1] = lower_row
        phase = phase + 1 if phase + 1 < len(squares) else 0

    result = np.uint64(0)
    for y in range(8):
        result |= rows[y] << np.uint64(8 * y)
    return find_leaf(store, result, phase, True)


def _byte_in_tile(leaf_row: int, leaf_column: int, y: int) -> int:
    """Return the byte of a tile that holds row `y` of a leaf. A tile is four leaves of 8x8 bits along each side.

    Its rows of four bytes are stored in the order 0, 8, 16, 24, 1, 9 and so on, so each `y` has a run of 16 bytes.
    """
    return 16 * y + 4 * leaf_row + leaf_column


def step_tile_node(store: NodeStore, node: Any, steps: int, addresses: Array, tiles: Array, keys: Array) -> Any:
    """Return the centre of a node of 32x32 cells, up to eight steps on. `tiles` is room for two tiles, as bytes.

    `addresses` has the tiles' machine code for each step of the rule's cycle.
    """
    nodes = store.nodes
    before, after = tiles[0], tiles[1]
    for leaf_row in range(4):
        for leaf_column in range(4):
            child = (leaf_row & 2) + (leaf_column >> 1)
            grandchild = 2 * (leaf_row & 1) + (leaf_column & 1)
            leaf = nodes[nodes[node, child], grandchild]
            cells = cells_of_leaf(nodes, leaf)
            for y in range(8):
                before[_byte_in_tile(leaf_row, leaf_column, y)] = cells >> np.uint64(8 * y)

    phase: Any = np.int64(nodes[leaf, PHASE])
    for _ in range(steps):
        call_machine_code(addresses[phase], before, after, 1)
        before, after = after, before
        phase = phase + 1 if phase + 1 < len(addresses) else 0

    for quarter in range(4):
        cells = np.uint64(0)
        for y in range(8):
            row = before[_byte_in_tile(1 + (quarter >> 1), 1 + (quarter & 1), y)]
            cells |= np.uint64(row) << np.uint64(8 * y)
        set_key(keys, quarter, cells, cells >> HALF_WORD, phase, 0)
    join_all(store, keys, 4)
    return join(store, keys[NW, FOUND], keys[NE, FOUND], keys[SW, FOUND], keys[SE, FOUND])
