"""One generation of a plain array, under a decision tree."""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.transitions import Branches
from tca.sim.jit.kernels import kernel


def follow_tree(branches: Branches, padded: Array, generation: int) -> Array:
    cells = np.empty((padded.shape[0] - 2, padded.shape[1] - 2), np.uint8)
    _follow(branches.nodes, int(branches.roots[generation % branches.period]), padded, cells)
    return cells


def result_at(nodes: Array, root: int, above: Array, row: Array, below: Array, x: Any) -> Any:
    """For the block whose left column is `x`."""
    node = nodes[nodes[nodes[nodes[root, above[x]], above[x + 2]], below[x]], below[x + 2]]
    node = nodes[nodes[nodes[nodes[node, above[x + 1]], row[x]], row[x + 2]], below[x + 1]]
    return nodes[node, row[x + 1]]


@kernel
def _follow(nodes: Array, root: int, padded: Array, cells: Array) -> None:
    for y in range(cells.shape[0]):
        for x in range(cells.shape[1]):
            cells[y, x] = result_at(nodes, root, padded[y], padded[y + 1], padded[y + 2], x)
