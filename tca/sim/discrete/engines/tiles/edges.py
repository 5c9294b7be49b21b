"""The tiles of a bounded grid, and how those at its edge get the cells that lie past it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.layout import BORDER, OWNED, SIDE, word_of
from tca.sim.geometry.grid import Grid

MOST_EDGE = 2**21


class Edges(NamedTuple):
    """The tiles at the edge come first. They never sleep, and take their two generations together."""

    inside: Array
    """For each of them, a plane with the cells that it owns and that are on the grid."""
    ghosts: Array
    """A row for each cell just past the edge: its word and bit, and those that it copies, or -1 and the bit's value."""

    @classmethod
    def none(cls) -> "Edges":
        return cls(np.zeros(0, np.uint32), np.zeros((0, 4), np.int32))


@lru_cache(maxsize=4)
def tiling(grid: Grid, width: int, height: int, planes: int, outside: int) -> tuple[Array, Edges]:
    """The places of all the tiles, and the edges. `outside` is the state past an edge that does not wrap."""
    if width + height > MOST_EDGE:
        raise TcaError(f"{width}x{height} is past the limit of {MOST_EDGE:,} cells for a width and a height together")
    rows, columns = np.indices((-(-height // OWNED), -(-width // OWNED)))
    is_edge = (rows == 0) | (columns == 0)
    is_edge |= ((rows + 1) * OWNED + BORDER > height) | ((columns + 1) * OWNED + BORDER > width)
    order = np.argsort(~is_edge, axis=None, kind="stable")
    numbers = np.argsort(order).reshape(rows.shape)
    places = np.stack([columns, rows], axis=-1).reshape(-1, 2)[order]

    corners = places[: is_edge.sum()] * OWNED
    span = np.arange(OWNED)
    inside = np.zeros((len(corners), SIDE), np.uint32)
    across = (1 << np.minimum(width - corners[:, :1], OWNED)) - 1 << BORDER
    inside[:, word_of(span + BORDER)] = np.where(corners[:, 1:] + span < height, across, 0)

    def located(x: Array, y: Array, column: Array, row: Array, plane: int) -> tuple[Array, Array]:
        word = (numbers[row, column] * planes + plane) * SIDE + word_of(y - row * OWNED + BORDER)
        return word, x - column * OWNED + BORDER

    ghosts = []
    ring = grid.ghosts(width, height)
    for before_x, before_y in np.ndindex(2, 2):  # A cell can be in two tiles along each axis.
        column, row = (ring[0] + BORDER) // OWNED - before_x, (ring[1] + BORDER) // OWNED - before_y
        is_in = (column >= 0) & (column < rows.shape[1]) & (ring[0] - column * OWNED < OWNED + BORDER)
        is_in &= (row >= 0) & (row < rows.shape[0]) & (ring[1] - row * OWNED < OWNED + BORDER)
        x, y, from_x, from_y, exists = (each[is_in] for each in ring)
        for plane in range(planes):
            word, bit = located(from_x, from_y, from_x // OWNED, from_y // OWNED, plane)
            source = np.where(exists, word, -1), np.where(exists, bit, outside >> plane & 1)
            ghosts.append(np.stack([*located(x, y, column[is_in], row[is_in], plane), *source], axis=1))
    listed = np.concatenate(ghosts).astype(np.int32)
    # In order of bit, one ghost seldom has to wait for the one before it to be written to the same word.
    return places, Edges(inside.ravel(), listed[np.argsort(listed[:, 1], kind="stable")])
