"""The two forms that rules of the 3x3 neighbourhood are compiled to. A rule has one for each step of its cycle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tca.sim.arrays import Array

NW, N, NE, W, CENTRE, E, SW, S, SE = (1 << bit for bit in reversed(range(9)))
"""The weights of a 3x3 block in the index of a table."""
SIDES, CORNERS = N | W | E | S, NW | NE | SW | SE
BLOCKS = np.arange(512)
NEIGHBOURHOODS = {"": SIDES | CORNERS, "H": SIDES | NW | SE, "V": SIDES}
BRANCH_ORDER = (NW, NE, SW, SE, N, W, E, S)
"""The order in which a decision tree asks about the neighbours. The centre comes last."""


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
    def totals(self) -> Array | None:
        """If only the count of neighbours matters: for each step, masks of all ones or all zeros that say whether
        each corner counts, then what a dead and a live cell become at each total, their own cell included."""
        rows = [_totals(table) for table in self.steps]
        return None if any(row is None for row in rows) else (-np.array(rows, np.int64)).view(np.uint64)


def _totals(table: Array) -> list[int] | None:
    for mask in NEIGHBOURHOODS.values():
        keys = 10 * (BLOCKS & CENTRE > 0) + np.bitwise_count(BLOCKS & (mask | CENTRE))
        results = np.zeros(20, int)
        results[keys] = table
        if (results[keys] == table).all():
            return [*(mask & corner > 0 for corner in (NW, NE, SW, SE)), *results]
    return None


@lru_cache(maxsize=32)
def _squares(table: bytes) -> Array:
    reversed_blocks = sum((BLOCKS >> bit & 1) << 8 - bit for bit in range(9))
    results, squares = np.frombuffer(table, np.uint8)[reversed_blocks], np.arange(65536)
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

    @property
    def period(self) -> int:
        return len(self.roots)


def branches_by_count(steps: Sequence[tuple[Array, Array, Array]], outside: int = 0) -> Branches:
    """For a rule that sees each neighbour as counted or not.

    Each step gives whether each state counts as a side, whether it counts as a corner, and the result
    for each centre state and block of counted neighbours.
    """
    nodes, roots = [], []
    blocks = sum((np.arange(256) >> 7 - place & 1) * weight for place, weight in enumerate(BRANCH_ORDER))
    for number, (as_side, as_corner, results) in enumerate(steps):
        roots.append(511 * number)
        for depth, weight in enumerate(BRANCH_ORDER):
            heap = np.arange(2**depth - 1, 2 ** (depth + 1) - 1)[:, None]
            nodes.append(roots[-1] + 2 * heap + 1 + (as_side if weight & SIDES else as_corner))
        nodes.append(results[:, blocks].T)
    return Branches(np.concatenate(nodes).astype(np.uint32), np.array(roots, np.uint32), outside)
