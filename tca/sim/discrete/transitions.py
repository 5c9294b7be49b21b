"""The two forms that rules of the 3x3 neighbourhood are compiled to: `Tables` and `Branches`.

A rule may take several different steps in turn. Those are its *cycle*, and each has a table or a tree of its own.

A *block* is a 3x3 neighbourhood of cells that are on or off, written as the sum of the weights of those that are on:

    NW  N       NE        256  128  64
    W   CENTRE  E          32   16   8
    SW  S       SE          4    2   1
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array

NW, N, NE = 256, 128, 64
W, CENTRE, E = 32, 16, 8
SW, S, SE = 4, 2, 1
SIDES = N | W | E | S
CORNERS = NW | NE | SW | SE
OFFSETS = {NW: (-1, -1), N: (0, -1), NE: (1, -1), W: (-1, 0), E: (1, 0), SW: (-1, 1), S: (0, 1), SE: (1, 1)}
"""The x and y of each neighbour, counted from the centre."""
BLOCKS = np.arange(512)
"""Every possible block, so that a whole table can be made by one expression."""
NEIGHBOURHOODS = {"": SIDES | CORNERS, "H": SIDES | NW | SE, "V": SIDES}
"""The neighbours that count, for each suffix of a rule string: Moore's, the hexagonal, and von Neumann's."""
BRANCH_ORDER = (NW, NE, SW, SE, N, W, E, S)
"""The order in which a decision tree asks about the neighbours. The centre comes last."""
COUNTING_TREE_NODES = 2**9 - 1
"""The nodes of the tree for one `CountedStep`, which is a full binary tree over eight neighbours."""


class CountedStep(NamedTuple):
    """One step of a rule that sees each neighbour only as counted or not."""

    as_side: Array
    """Whether each state is counted in a neighbour that shares a side with the centre."""
    as_corner: Array
    """Whether each state is counted in a neighbour that shares only a corner with the centre."""
    results: Array
    """The next state, indexed [state of the centre, block of the neighbours that are counted]."""


@dataclass(frozen=True, eq=False)
class Tables:
    """A rule with two states, as a table of the next state for each of the 512 blocks."""

    steps: Sequence[Array]
    """The table for each step of the rule's cycle."""

    @property
    def period(self) -> int:
        """The number of steps in the rule's cycle."""
        return len(self.steps)

    @cached_property
    def squares(self) -> Array:
        """HashLife's form of the rule: the next 2x2 centre of each 4x4 square, indexed [step, square].

        Both are in reading order from bit 0, which is the opposite of a block's order.
        """
        return np.array([_next_centres(table.astype(np.uint8).tobytes()) for table in self.steps])

    @cached_property
    def branches(self) -> "Branches":
        """The rule as decision trees."""
        is_counted = np.array([False, True])
        blocks_by_centre = [BLOCKS & ~CENTRE, BLOCKS | CENTRE]
        steps = [CountedStep(is_counted, is_counted, table[blocks_by_centre].astype(int)) for table in self.steps]
        return build_counting_trees(steps)


@lru_cache(maxsize=32)
def _next_centres(table: bytes) -> Array:
    """Work out one step's row of `Tables.squares`. The table comes as bytes, so that it can be a key of the cache."""
    bit_reversed_blocks = sum(((BLOCKS >> bit) & 1) << (8 - bit) for bit in range(9))
    next_states = np.frombuffer(table, np.uint8)[bit_reversed_blocks]
    squares = np.arange(2**16)
    centres = np.zeros(len(squares), np.uint8)
    for y in range(2):
        for x in range(2):
            from_corner = squares >> (4 * y + x)
            # Take three bits from each of three rows of four, and close the gaps between them.
            block = (from_corner & 0o007) | ((from_corner >> 1) & 0o070) | ((from_corner >> 2) & 0o700)
            centres |= next_states[block] << (2 * y + x)
    return centres


@dataclass(frozen=True, eq=False)
class Branches:
    """A rule with any number of states, as a decision tree for each step of its cycle.

    From a root, the state of each neighbour in `BRANCH_ORDER` picks the next node. The state of the centre then picks
    the result.
    """

    nodes: Array
    """The next node, or at the end the result, indexed [node, state]."""
    roots: Array
    """The first node for each step of the rule's cycle."""
    outside: int = 0
    """The state of the cells past an edge that does not wrap."""
    counted: Sequence[CountedStep] = ()
    """The rule's steps as `CountedStep`s, if they are of that kind. The rule can then be compiled to logic."""

    @property
    def period(self) -> int:
        """The number of steps in the rule's cycle."""
        return len(self.roots)

    @property
    def branches(self) -> "Branches":
        """This very object, so that callers can ask either form of a rule for its trees."""
        return self

    @property
    def is_quiet(self) -> bool:
        """Whether empty space stays empty, at every step of the cycle."""
        nodes = self.roots
        for _ in BRANCH_ORDER:
            nodes = self.nodes[nodes, 0]
        results = self.nodes[nodes, 0]
        return not results.any()


def build_counting_trees(steps: Sequence[CountedStep], outside: int = 0) -> Branches:
    """Build the decision trees of a rule that only counts its neighbours.

    Each is a full binary tree, numbered as a heap is: node n leads to 2n + 1 if the neighbour is not counted, and to
    2n + 2 if it is.
    """
    # The bits of a path through a tree are its answers, with the first answer highest.
    paths = np.arange(2 ** len(BRANCH_ORDER))
    block_of_path = sum(((paths >> bit) & 1) * weight for bit, weight in enumerate(reversed(BRANCH_ORDER)))
    levels = []
    roots = []
    for step_number, step in enumerate(steps):
        root = COUNTING_TREE_NODES * step_number
        roots.append(root)
        for depth, neighbour in enumerate(BRANCH_ORDER):
            heap_numbers = np.arange(2**depth - 1, 2 ** (depth + 1) - 1)[:, None]
            is_counted = step.as_side if neighbour & SIDES else step.as_corner
            levels.append(root + 2 * heap_numbers + 1 + is_counted)
        levels.append(step.results[:, block_of_path].T)
    return Branches(np.concatenate(levels).astype(np.uint32), np.array(roots, np.uint32), outside, steps)


def compile_life_tables(tables: Sequence[Array], states: int) -> Tables | Branches:
    """Compile a Life-like or Generations rule. Each step's table says whether the centre of each block is alive next.

    Only state 1 is alive. With more than two states, a cell that dies fades through the others in turn, and then to 0.
    """
    if states == 2:
        return Tables(tables)
    is_counted = np.arange(states) == 1
    faded_states = (np.arange(states) + 1) % states
    steps = []
    for table in tables:
        results = np.repeat(faded_states[:, None], len(BLOCKS), axis=1)
        results[0] = table
        results[1] = np.where(table[BLOCKS | CENTRE], 1, 2)
        steps.append(CountedStep(is_counted, is_counted, results))
    return build_counting_trees(steps)
