"""HashLife's recursion, kept on a stack of its own so that a long jump can be paused and resumed.

A node's result is worked out from thirteen parts. Its nine overlapping squares of half its side are stepped first.
Their results are joined into four squares, and these are stepped in turn. The package's docstring has a diagram.

A frame of the stack is a row of numbers, for one node whose result is being worked out:

    | NODE | LEVEL | STAGE | part 0 | part 1 | ... | part 8 | part 9 | ... | part 12 |

The first `STAGE` parts have been replaced by their results, and the others are still to be stepped. Part 0 is 0 until
the first nine parts have been found, and part 9 is 0 until the last four have.

The casts to `np.uint32` are for speed: numba checks a signed index for being negative, and makes the sum of a signed
and an unsigned number signed. A rule's *cycle* is the steps that it takes in turn; most rules have only one.

`continue_jump` unpacks `NodeStore`, `HashRule` and `JumpScratch` by position, so the order of their fields matters. The
plain functions that it calls are compiled into it.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.hashlife.leaves import (
    BIT_LEAF_LEVEL,
    BYTE_LEAF_LEVEL,
    TILE_LEVEL,
    centre_of_four,
    step_bit_node,
    step_byte_node,
    step_tile_node,
)
from tca.sim.discrete.engines.hashlife.nodes import (
    FOUND,
    IS_REUSED,
    NE,
    NODE_COLUMNS,
    NODE_COUNT,
    NW,
    RESULT,
    RESULT_POWER,
    SE,
    STACK_DEPTH,
    SW,
    NodeStore,
    join,
    join_all,
    set_key,
)
from tca.sim.discrete.engines.tiles.layout import SIDE
from tca.sim.discrete.engines.tiles.machine_code import MAX_TILES_TOGETHER
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import prefetch

NODE, LEVEL, STAGE, FIRST_PART = range(4)
"""The columns of a frame."""
NINTHS = 9
"""How many parts are stepped first: the overlapping squares. It is also the index of the first of the last four."""
PART_COUNT = 13
FRAME_COLUMNS = FIRST_PART + PART_COUNT


class HashRule(NamedTuple):
    """A rule, in the form that HashLife's kernel takes. The arrays that do not apply to the rule are empty."""

    squares: Array
    """The table of 4x4 blocks for each step of the cycle, if the rule has leaves of bits."""
    branches: Array
    """The nodes of the decision trees, if the rule has leaves of bytes."""
    roots: Array
    """The root of the decision tree for each step of the cycle, if the rule has leaves of bytes."""
    addresses: Array
    """The tiles' machine code for each step of the cycle, if the rule has leaves of bits and has been compiled.

    With it, 32x32 cells are stepped as one tile, which is quicker than looking up their parts.
    """


class JumpScratch(NamedTuple):
    """The working memory of HashLife's kernel."""

    cells: Array
    """Room for the rows or the cells of one of the smallest nodes."""
    keys: Array
    """Room for five nodes that are looked up together, by `join_all`."""
    tiles: Array
    """Room for a tile before a step and after it, as bytes."""

    @classmethod
    def new(cls) -> "JumpScratch":
        tile_words = MAX_TILES_TOGETHER * SIDE  # The machine code may step several tiles when it is asked for one.
        return cls(
            cells=np.zeros(16, np.uint64),
            keys=np.zeros((5, NODE_COLUMNS), np.uint32),
            tiles=np.zeros((2, tile_words), np.uint32).view(np.uint8),
        )


def start_frame(frame: Array, node: Any, level: Any) -> None:
    """Set up a frame to work out a node's result. This is called both from Python and from the kernel."""
    frame[NODE] = node
    frame[LEVEL] = level
    frame[STAGE] = 0
    frame[FIRST_PART] = 0
    frame[FIRST_PART + NINTHS] = 0


def parts_in_use(frame: Array) -> Array:
    """Return the parts that a frame has found so far. The rest of its row is left over from other nodes."""
    parts = frame[FIRST_PART:]
    if parts[NINTHS]:
        return parts
    return parts[:NINTHS] if parts[0] else parts[:0]


def _find_ninths(store: NodeStore, node: Any, parts: Array, keys: Array) -> None:
    """Set parts 0 to 8 to the nine overlapping squares of half a node's side, in reading order."""
    nodes = store.nodes
    nw = nodes[nodes[node, NW]]
    ne = nodes[nodes[node, NE]]
    sw = nodes[nodes[node, SW]]
    se = nodes[nodes[node, SE]]
    set_key(keys, 0, nw[NE], ne[NW], nw[SE], ne[SW])  # North.
    set_key(keys, 1, nw[SW], nw[SE], sw[NW], sw[NE])  # West.
    set_key(keys, 2, nw[SE], ne[SW], sw[NE], se[NW])  # Centre.
    set_key(keys, 3, ne[SW], ne[SE], se[NW], se[NE])  # East.
    set_key(keys, 4, sw[NE], se[NW], sw[SE], se[SW])  # South.
    join_all(store, keys, 5)
    parts[0], parts[1], parts[2] = nodes[node, NW], keys[0, FOUND], nodes[node, NE]
    parts[3], parts[4], parts[5] = keys[1, FOUND], keys[2, FOUND], keys[3, FOUND]
    parts[6], parts[7], parts[8] = nodes[node, SW], keys[4, FOUND], nodes[node, SE]


def _find_quarters(
    store: NodeStore, parts: Array, keys: Array, is_done_after_ninths: Any, has_bit_leaves: bool
) -> None:
    """Set parts 9 to 12 from the results of the nine: to the four nodes to step next, or else to their centres."""
    for quarter in range(4):
        corner = quarter + (quarter >> 1)  # Part 0, 1, 3 or 4.
        set_key(keys, quarter, parts[corner], parts[corner + 1], parts[corner + 3], parts[corner + 4])
    if is_done_after_ninths:
        for quarter in range(4):
            nw, ne, sw, se = keys[quarter, NW], keys[quarter, NE], keys[quarter, SW], keys[quarter, SE]
            parts[NINTHS + quarter] = centre_of_four(store, nw, ne, sw, se, has_bit_leaves)
    else:
        join_all(store, keys, 4)
        for quarter in range(4):
            parts[NINTHS + quarter] = keys[quarter, FOUND]


@kernel
def continue_jump(
    store: NodeStore, stack: Array, power: int, rule: HashRule, scratch: JumpScratch, results_left: int, max_nodes: int
) -> int:
    """Work on the jump of 2**power steps that is on the stack, and return what remains of `results_left`.

    It stops when the stack is empty, when it has found so many results, or when the store has `max_nodes`.
    """
    nodes, _, counters, _ = store
    squares, branches, roots, addresses = rule
    cells, keys, tiles = scratch
    has_bit_leaves = len(squares) > 0
    # Nodes of this level are stepped from their cells, and get no frame.
    if len(addresses):
        direct_level = TILE_LEVEL
    elif has_bit_leaves:
        direct_level = BIT_LEAF_LEVEL + 1
    else:
        direct_level = BYTE_LEAF_LEVEL + 1

    depth = np.uint32(counters[STACK_DEPTH])
    while depth and results_left > 0 and counters[NODE_COUNT] < max_nodes:
        frame = stack[np.uint32(depth - 1)]
        node = frame[NODE]
        level = np.int64(frame[LEVEL])
        stage = frame[STAGE]
        parts = frame[FIRST_PART:]
        part_level = level - 1
        part_power: Any = min(power, part_level - 2)
        if not parts[0]:
            _find_ninths(store, node, parts, keys)

        # Replace each part by its result, until one needs a frame of its own.
        while stage < PART_COUNT:
            if stage == NINTHS and not parts[NINTHS]:
                is_done_after_ninths = power < level - 2  # A short jump needs no second round of steps.
                _find_quarters(store, parts, keys, is_done_after_ninths, has_bit_leaves)
                stage = np.uint32(PART_COUNT if is_done_after_ninths else NINTHS)
                continue
            part = parts[stage]
            if nodes[part, RESULT] and nodes[part, RESULT_POWER] == part_power:
                nodes[part, IS_REUSED] = 1  # So that the collection of garbage keeps this result.
            else:
                if part_level > direct_level:
                    break
                if part_level == TILE_LEVEL:  # Only with machine code is `direct_level` as high as this.
                    nodes[part, RESULT] = step_tile_node(store, part, 1 << part_power, addresses, tiles, keys)
                elif has_bit_leaves:
                    nodes[part, RESULT] = step_bit_node(store, part, 1 << part_power, squares, cells)
                else:
                    nodes[part, RESULT] = step_byte_node(store, part, branches, roots, cells)
                nodes[part, RESULT_POWER] = part_power
                results_left = results_left - 1
            prefetch(nodes, NODE_COLUMNS * nodes[part, RESULT])  # Its children will soon be read.
            parts[stage] = nodes[part, RESULT]
            stage = np.uint32(stage + 1)
        frame[STAGE] = stage

        if stage < PART_COUNT:  # Recurse.
            start_frame(stack[depth], parts[stage], part_level)
            depth = np.uint32(depth + 1)
            continue

        # All the parts are done, so return to the caller's frame.
        result = join(store, parts[NINTHS + NW], parts[NINTHS + NE], parts[NINTHS + SW], parts[NINTHS + SE])
        nodes[node, RESULT] = result
        nodes[node, RESULT_POWER] = min(power, level - 2)
        depth = np.uint32(depth - 1)
        results_left = results_left - 1
        if depth:
            caller = stack[np.uint32(depth - 1)]
            caller[FIRST_PART + caller[STAGE]] = result
            caller[STAGE] += 1
    counters[STACK_DEPTH] = depth
    return results_left
