"""Lays tiles over a bounded grid, and says how those at its edge get the cells that lie just past it.

A *ghost cell* is a cell just past the edge. Before each generation it is given the state of the cell that the edge is
joined to, or a fixed state if the edge is joined to nothing. Its source may be in any other tile at the edge, so all
the edge tiles are visited together, with their windows side by side in one array. They never sleep.

A tile's *window* is a working copy of it, whose border is filled in from its neighbours. A *plane* holds one bit of the
state of each of a tile's cells.
"""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.layout import BORDER, OWNED, SIDE, word_of
from tca.sim.geometry.grid import Grid

MAX_WIDTH_PLUS_HEIGHT = 2**21
"""A limit in cells on the length of the edge, since every ghost cell takes a row of a table."""

GHOST_WORD, GHOST_BIT, SOURCE_WORD, SOURCE_BIT = range(4)
"""The columns of `GridEdges.ghost_bits`. The words count through the windows of all the edge tiles."""
NO_SOURCE = -1
"""The `SOURCE_WORD` of a ghost bit that copies nothing. Its `SOURCE_BIT` is then its value."""


class GridEdges(NamedTuple):
    """What the kernels need to know about the edge of a grid. The edge tiles are the first in the store."""

    on_grid_masks: Array
    """One plane for each edge tile, whose bits are set for the cells that it owns and that are on the grid."""
    ghost_bits: Array
    """A row for each bit of each ghost cell, which says where the bit is and which bit it copies."""

    @property
    def tile_count(self) -> int:
        return len(self.on_grid_masks) // SIDE


NO_EDGES = GridEdges(np.zeros(0, np.uint32), np.zeros((0, 4), np.int32))
"""The edges of the endless plane."""


@lru_cache(maxsize=4)
def lay_tiles(grid: Grid, width: int, height: int, planes: int, outside: int) -> tuple[Array, GridEdges]:
    """Return the places of the tiles that cover a grid, with the edge tiles first, and the grid's edges.

    `outside` is the state of the cells past an edge that does not wrap.
    """
    if width + height > MAX_WIDTH_PLUS_HEIGHT:
        raise TcaError(
            f"{width}x{height} is past the limit of {MAX_WIDTH_PLUS_HEIGHT:,} cells for a width and a height together"
        )
    rows, columns = np.indices((math.ceil(height / OWNED), math.ceil(width / OWNED)))
    is_edge = (rows == 0) | (columns == 0)
    is_edge |= ((rows + 1) * OWNED + BORDER > height) | ((columns + 1) * OWNED + BORDER > width)
    edges_first = np.argsort(~is_edge, axis=None, kind="stable")
    places = np.stack([columns, rows], axis=-1).reshape(-1, 2)[edges_first]
    window_numbers = np.argsort(edges_first).reshape(rows.shape)
    masks = _on_grid_masks(places[: is_edge.sum()], width, height)
    ghost_bits = _ghost_bits(grid.ghosts(width, height), window_numbers, planes, outside)
    return places, GridEdges(masks, ghost_bits)


def _on_grid_masks(places: Array, width: int, height: int) -> Array:
    lefts = places[:, :1] * OWNED
    tops = places[:, 1:] * OWNED
    columns_on_grid = np.minimum(width - lefts, OWNED)
    row_masks = ((1 << columns_on_grid) - 1) << BORDER
    owned_rows = np.arange(OWNED)
    masks = np.zeros((len(places), SIDE), np.uint32)
    masks[:, word_of(owned_rows + BORDER)] = np.where(tops + owned_rows < height, row_masks, 0)
    return masks.ravel()


def _ghost_bits(ghost_cells: tuple[Array, ...], window_numbers: Array, planes: int, outside: int) -> Array:
    """Make the table of ghost bits. `window_numbers` has the number of each tile's window, indexed [row, column]."""

    def word_and_bit(x: Array, y: Array, tile_column: Array, tile_row: Array, plane: int) -> tuple[Array, Array]:
        plane_start = (window_numbers[tile_row, tile_column] * planes + plane) * SIDE
        return plane_start + word_of(y - tile_row * OWNED + BORDER), x - tile_column * OWNED + BORDER

    tile_rows, tile_columns = window_numbers.shape
    all_x, all_y = ghost_cells[:2]
    batches = []
    # Windows overlap, so a cell can be in two along each axis: the last that reaches it, and the one before that.
    for columns_back, rows_back in product((0, 1), repeat=2):
        column = (all_x + BORDER) // OWNED - columns_back
        row = (all_y + BORDER) // OWNED - rows_back
        in_window = (column >= 0) & (column < tile_columns) & (all_x - column * OWNED < OWNED + BORDER)
        in_window &= (row >= 0) & (row < tile_rows) & (all_y - row * OWNED < OWNED + BORDER)
        x, y, source_x, source_y, has_source = (values[in_window] for values in ghost_cells)
        for plane in range(planes):
            ghost_word, ghost_bit = word_and_bit(x, y, column[in_window], row[in_window], plane)
            source_word, source_bit = word_and_bit(source_x, source_y, source_x // OWNED, source_y // OWNED, plane)
            source_word = np.where(has_source, source_word, NO_SOURCE)
            source_bit = np.where(has_source, source_bit, (outside >> plane) & 1)
            batches.append(np.stack([ghost_word, ghost_bit, source_word, source_bit], axis=1))
    table = np.concatenate(batches).astype(np.int32)
    # In order of bit, one ghost seldom has to wait for the one before it to be written to the same word.
    return table[np.argsort(table[:, GHOST_BIT], kind="stable")]
