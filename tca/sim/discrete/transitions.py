"""The two forms that rules of the 3x3 neighbourhood are compiled to. A rule has one for each step of its cycle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array

NW, N, NE, W, CENTRE, E, SW, S, SE = (1 << bit for bit in reversed(range(9)))
"""The weights of a 3x3 block in the index of a table."""
SIDES, CORNERS = N | W | E | S, NW | NE | SW | SE
OFFSETS = {NW: (-1, -1), N: (0, -1), NE: (1, -1), W: (-1, 0), E: (1, 0), SW: (-1, 1), S: (0, 1), SE: (1, 1)}
BLOCKS = np.arange(512)
NEIGHBOURHOODS = {"": SIDES | CORNERS, "H": SIDES | NW | SE, "V": SIDES}
BRANCH_ORDER = (NW, NE, SW, SE, N, W, E, S)
"""The order in which a decision tree asks about the neighbours. The centre comes last."""


class CountedStep(NamedTuple):
    """One step of a rule that sees each neighbour only as counted or not."""

    as_side: Array
    as_corner: Array
    """Whether each state is counted there."""
    results: Array
    """For each state of the centre, and each block of counted neighbours."""


@dataclass(frozen=True, eq=False)
class Tables:
    """Two states: the next state for each of the 512 blocks."""

    steps: Sequence[Array]

    @property
    def period(self) -> int:
        return len(self.steps)

    @cached_property
    def squares(self) -> Array:
        """For each step, and each 4x4 block with its top left cell in bit 0, the 2x2 block that follows."""
        return np.array([_squares(table.astype(np.uint8).tobytes()) for table in self.steps])

    @cached_property
    def branches(self) -> "Branches":
        counts = np.array([False, True])
        blocks = [BLOCKS & ~CENTRE, BLOCKS | CENTRE]
        return branches_by_count([CountedStep(counts, counts, table[blocks].astype(int)) for table in self.steps])


@lru_cache(maxsize=32)
def _squares(table: bytes) -> Array:
    reversed_blocks = sum((BLOCKS >> bit & 1) << 8 - bit for bit in range(9))
    results = np.frombuffer(table, np.uint8)[reversed_blocks]
    squares = np.arange(65536)
    inner = [squares >> 4 * y + x for y in (0, 1) for x in (0, 1)]
    cells = [results[block & 7 | block >> 1 & 0o70 | block >> 2 & 0o700] for block in inner]
    return np.asarray(cells[0] | cells[1] << 1 | cells[2] << 2 | cells[3] << 3)


@dataclass(frozen=True, eq=False)
class Branches:
    """Any number of states: a decision tree. Each node has an entry for each state, which gives the next node or,
    for the centre, the result."""

    nodes: Array
    roots: Array
    outside: int = 0
    """What lies beyond a plane's edge."""
    counted: Sequence[CountedStep] = ()
    """The same rule, if it is of that kind. It can then be compiled to logic."""

    @property
    def period(self) -> int:
        return len(self.roots)

    @property
    def branches(self) -> "Branches":
        return self

    @property
    def is_quiet(self) -> bool:
        """Whether empty space stays empty."""
        nodes = self.roots
        for _ in range(9):
            nodes = self.nodes[nodes, 0]
        return not nodes.any()


def branches_by_count(steps: Sequence[CountedStep], outside: int = 0) -> Branches:
    nodes = []
    roots = []
    blocks = sum((np.arange(256) >> 7 - place & 1) * weight for place, weight in enumerate(BRANCH_ORDER))
    for number, (as_side, as_corner, results) in enumerate(steps):
        roots.append(511 * number)
        for depth, weight in enumerate(BRANCH_ORDER):
            heap = np.arange(2**depth - 1, 2 ** (depth + 1) - 1)[:, None]
            nodes.append(roots[-1] + 2 * heap + 1 + (as_side if weight & SIDES else as_corner))
        nodes.append(results[:, blocks].T)
    return Branches(np.concatenate(nodes).astype(np.uint32), np.array(roots, np.uint32), outside, steps)


def life_cycle(tables: Sequence[Array], states: int) -> Tables | Branches:
    """Each step's table says whether the centre of each block is alive next. One that dies fades through the states."""
    if states == 2:
        return Tables(tables)
    counted = np.arange(states) == 1
    steps = []
    for table in tables:
        results = np.repeat((np.arange(states) + 1)[:, None] % states, 512, axis=1)
        results[0], results[1] = table, np.where(table[BLOCKS | CENTRE], 1, 2)
        steps.append(CountedStep(counted, counted, results))
    return branches_by_count(steps)
