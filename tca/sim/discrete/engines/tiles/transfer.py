"""Kernels that move cells into tiles and out of them, and that measure the cells in place.

Coordinates count from the first owned cell of the tile at (0, 0). A *block* is a plain array of states, indexed [y, x],
and its *corner* is the x and y of its first cell. The plain functions here are compiled into the kernels that call
them.
"""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.layout import (
    BORDER,
    OWNED,
    SIDE,
    TileStore,
    add_missing_neighbours,
    add_tile,
    find_tile,
    word_of,
)
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import count_bits, count_vector_bits, load_vector

BEYOND_ANY_CELL = 2**62
"""A coordinate that is farther out than any cell in a tile, and that still fits in 64 bits."""


@kernel
def add_tiles(store: TileStore, places: Array, with_neighbours: bool) -> bool:
    """Add tiles at `places`, and then, if asked, the neighbours that the cells of any tile could affect.

    Returns False if there is no room for the neighbours.
    """
    for index in range(len(places)):
        add_tile(store, places[index, 0], places[index, 1])
    if with_neighbours:
        for tile in range(1, store.used[0]):
            if not add_missing_neighbours(store, tile):
                return False
    return True


@kernel
def write_blocks(store: TileStore, corners: Array, blocks: Array) -> bool:
    """Put the live cells of some blocks into copy 0, adding tiles as needed. Return False if the store is full."""
    block_count, height, width = blocks.shape
    for block in range(block_count):
        left, top = corners[block, 0], corners[block, 1]
        for tile_y in range(top // OWNED, (top + height - 1) // OWNED + 1):
            for tile_x in range(left // OWNED, (left + width - 1) // OWNED + 1):
                tile = find_tile(store, tile_x, tile_y)
                x_in_block = tile_x * OWNED - left
                y_in_block = tile_y * OWNED - top
                first_bit = BORDER + max(0, -x_in_block)
                for row in range(max(0, y_in_block), min(height, y_in_block + OWNED)):
                    states = blocks[block, row, max(0, x_in_block) : x_in_block + OWNED]
                    word = word_of(row - y_in_block + BORDER)
                    for plane in range(store.planes):
                        bits = 0
                        for column in range(len(states)):
                            bits |= ((states[column] >> plane) & 1) << column
                        if bits:
                            tile = tile or add_tile(store, tile_x, tile_y)
                            if not tile:
                                return False
                            store.cells[0, (tile * store.planes + plane) * SIDE + word] |= bits << first_bit
    return True


@kernel
def read_blocks(store: TileStore, copy: int, corners: Array, blocks: Array) -> None:
    """Fill some blocks, which must be empty, from one copy of the cells."""
    block_count, height, width = blocks.shape
    for block in range(block_count):
        left, top = corners[block, 0], corners[block, 1]
        for tile_y in range(top // OWNED, (top + height - 1) // OWNED + 1):
            for tile_x in range(left // OWNED, (left + width - 1) // OWNED + 1):
                tile = find_tile(store, tile_x, tile_y)
                if not tile:
                    continue
                x_in_block = tile_x * OWNED - left
                y_in_block = tile_y * OWNED - top
                first_bit = BORDER + max(0, -x_in_block)
                for row in range(max(0, y_in_block), min(height, y_in_block + OWNED)):
                    states = blocks[block, row, max(0, x_in_block) : x_in_block + OWNED]
                    word = word_of(row - y_in_block + BORDER)
                    for plane in range(store.planes):
                        bits = store.cells[copy, (tile * store.planes + plane) * SIDE + word] >> first_bit
                        if bits:
                            for column in range(len(states)):
                                states[column] |= ((bits >> column) & 1) << plane


def _live_bits(store: TileStore, copy: int, tile: int, owned_row: int) -> Any:
    """Return a bit for each live cell of a row that a tile owns, with the first owned cell in bit 0."""
    bits = 0
    for plane in range(store.planes):
        bits |= store.cells[copy, (tile * store.planes + plane) * SIDE + word_of(owned_row + BORDER)]
    return bits >> BORDER


def tile_population(cells: Array, planes: int, tile: Any) -> Any:
    """Count the live cells of one tile, in one copy of the cells."""
    live = load_vector(cells, tile * planes * SIDE)
    for plane in range(1, planes):
        live = live | load_vector(cells, (tile * planes + plane) * SIDE)
    return count_vector_bits(live)


@kernel
def population(cells: Array, planes: int, used: Array) -> int:
    """Count the live cells in one copy of the cells.

    This does not take the whole store, since passing that to a kernel takes longer than counting a small pattern.
    """
    total = 0
    for tile in range(1, used[0]):
        total += tile_population(cells, planes, tile)
    return total


@kernel
def bounding_box(store: TileStore, copy: int) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom of the live cells, each included. If there are none, left > right."""
    left = BEYOND_ANY_CELL
    top = BEYOND_ANY_CELL
    right = -BEYOND_ANY_CELL
    bottom = -BEYOND_ANY_CELL
    for tile in range(1, store.used[0]):
        x = store.places[tile, 0] * OWNED
        y = store.places[tile, 1] * OWNED
        live_columns = 0
        for row in range(OWNED):
            bits = _live_bits(store, copy, tile, row)
            live_columns |= bits
            top = min(top, y + row if bits else top)
            bottom = max(bottom, y + row if bits else bottom)
        if x < left or x + OWNED > right:
            for column in range(OWNED):
                if (live_columns >> column) & 1:
                    left = min(left, x + column)
                    right = max(right, x + column)
    return left, top, right, bottom


@kernel
def count_in_squares(store: TileStore, copy: int, left: int, top: int, shift: int, counts: Array) -> None:
    """Add to `counts` the live cells in each square of side 2**shift. `left` and `top` are counted in squares."""
    height, width = counts.shape
    for tile in range(1, store.used[0]):
        x = store.places[tile, 0] * OWNED
        y = store.places[tile, 1] * OWNED
        first_square = max(x >> shift, left)
        last_square = min((x + OWNED - 1) >> shift, left + width - 1)
        if first_square > last_square:
            continue
        for row in range(OWNED):
            counts_row = ((y + row) >> shift) - top
            bits = _live_bits(store, copy, tile, row) if 0 <= counts_row < height else np.int64(0)
            if not bits:
                continue
            for square in range(first_square, last_square + 1):
                first_column = max(0, (square << shift) - x)
                end_column = min(OWNED, ((square + 1) << shift) - x)
                columns_in_square = (1 << end_column) - (1 << first_column)
                counts[counts_row, square - left] += count_bits(bits & columns_in_square)
