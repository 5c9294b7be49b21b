"""Steps a plain array of cells by one generation, under a rule's decision tree."""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.transitions import Branches
from tca.sim.jit.kernels import kernel


def step_by_tree(branches: Branches, padded: Array, generation: int) -> Array:
    """Return the next generation of the cells of `padded`, without its margin of one cell all round."""
    height, width = padded.shape
    next_cells = np.empty((height - 2, width - 2), np.uint8)
    root = int(branches.roots[generation % branches.period])
    _step_array(branches.nodes, root, padded, next_cells)
    return next_cells


def next_state_at(nodes: Array, root: int, above: Array, row: Array, below: Array, x: Any) -> Any:
    """Return the next state of the centre of the 3x3 block of three rows whose left column is `x`.

    The tree asks about the neighbours in `BRANCH_ORDER`, and about the centre last. This has no decorator because
    numba compiles it into each kernel that calls it.
    """
    node = nodes[root, above[x]]
    node = nodes[node, above[x + 2]]
    node = nodes[node, below[x]]
    node = nodes[node, below[x + 2]]
    node = nodes[node, above[x + 1]]
    node = nodes[node, row[x]]
    node = nodes[node, row[x + 2]]
    node = nodes[node, below[x + 1]]
    return nodes[node, row[x + 1]]


@kernel
def _step_array(nodes: Array, root: int, padded: Array, next_cells: Array) -> None:
    for y in range(next_cells.shape[0]):
        for x in range(next_cells.shape[1]):
            next_cells[y, x] = next_state_at(nodes, root, padded[y], padded[y + 1], padded[y + 2], x)
