"""Kernels that move cells into tiles and out of them. Coordinates count from the first owned cell of tile (0, 0)."""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.layout import BORDER, OWNED, SIDE, TileStore, add, find, surround, word_of
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import load, ones_in, ones_in_all


@kernel
def add_all(store: TileStore, places: Array, surrounds: bool) -> bool:
    """Add tiles at `places`. Then with `surrounds`, add those that any cell could affect. False if there is no room."""
    for index in range(len(places)):
        add(store, places[index, 0], places[index, 1])
    for tile in range(1, store.used[0] if surrounds else 0):  # noqa: SIM110
        if not surround(store, tile):
            return False
    return True


@kernel
def write(store: TileStore, corners: Array, blocks: Array) -> bool:
    """Put the live cells of some blocks into copy 0. False if there is no room."""
    count, height, width = blocks.shape
    for block in range(count):
        left, top = corners[block, 0], corners[block, 1]
        for tile_y in range(top // OWNED, (top + height - 1) // OWNED + 1):
            for tile_x in range(left // OWNED, (left + width - 1) // OWNED + 1):
                tile = find(store, tile_x, tile_y)
                x = tile_x * OWNED - left
                y = tile_y * OWNED - top
                for row in range(max(0, y), min(height, y + OWNED)):
                    line = blocks[block, row, max(0, x) : x + OWNED]
                    for plane in range(store.planes):
                        bits = 0
                        for column in range(len(line)):
                            bits |= (line[column] >> plane & 1) << column
                        if bits:
                            tile = tile or add(store, tile_x, tile_y)
                            if not tile:
                                return False
                            at = (tile * store.planes + plane) * SIDE + word_of(row - y + BORDER)
                            store.cells[0, at] |= bits << BORDER + max(0, -x)
    return True


@kernel
def read(store: TileStore, copy: int, corners: Array, blocks: Array) -> None:
    """Fill some empty blocks."""
    count, height, width = blocks.shape
    for block in range(count):
        left, top = corners[block, 0], corners[block, 1]
        for tile_y in range(top // OWNED, (top + height - 1) // OWNED + 1):
            for tile_x in range(left // OWNED, (left + width - 1) // OWNED + 1):
                tile = find(store, tile_x, tile_y)
                x = tile_x * OWNED - left
                y = tile_y * OWNED - top
                for row in range(max(0, y), min(height, y + OWNED) if tile else 0):
                    line = blocks[block, row, max(0, x) : x + OWNED]
                    for plane in range(store.planes):
                        at = (tile * store.planes + plane) * SIDE + word_of(row - y + BORDER)
                        bits = store.cells[copy, at] >> BORDER + max(0, -x)
                        for column in range(len(line) if bits else 0):
                            line[column] |= (bits >> column & 1) << plane


def _live(store: TileStore, copy: int, tile: int, row: int) -> Any:
    """The live cells of one owned row, with the first in bit 0."""
    bits = 0
    for plane in range(store.planes):
        bits |= store.cells[copy, (tile * store.planes + plane) * SIDE + word_of(row + BORDER)]
    return bits >> BORDER


def population_of(cells: Array, planes: int, tile: Any) -> Any:
    rows = load(cells, tile * planes * SIDE)
    for plane in range(1, planes):
        rows = rows | load(cells, (tile * planes + plane) * SIDE)
    return ones_in_all(rows)


@kernel
def population(cells: Array, planes: int, used: Array) -> int:
    """Of one copy. It does not take the whole store, since passing that takes longer than counting a small pattern."""
    total = 0
    for tile in range(1, used[0]):
        total += population_of(cells, planes, tile)
    return total


@kernel
def survey(store: TileStore, copy: int) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of the live cells, each included."""
    left = 2**62
    top = 2**62
    right = -(2**62)
    bottom = -(2**62)
    for tile in range(1, store.used[0]):
        x = store.places[tile, 0] * OWNED
        y = store.places[tile, 1] * OWNED
        columns = 0
        for row in range(OWNED):
            bits = _live(store, copy, tile, row)
            columns |= bits
            top, bottom = min(top, y + row if bits else top), max(bottom, y + row if bits else bottom)
        for column in range(OWNED if x < left or x + OWNED > right else 0):
            if columns >> column & 1:
                left, right = min(left, x + column), max(right, x + column)
    return left, top, right, bottom


@kernel
def count(store: TileStore, copy: int, left: int, top: int, shift: int, counts: Array) -> None:
    """Add up the live cells in blocks of side 2**shift. `left` and `top` are counted in blocks."""
    height, width = counts.shape
    for tile in range(1, store.used[0]):
        x, y = store.places[tile, 0] * OWNED, store.places[tile, 1] * OWNED
        first, last = max(x >> shift, left), min(x + OWNED - 1 >> shift, left + width - 1)
        for row in range(OWNED if first <= last else 0):
            down = (y + row >> shift) - top
            bits = _live(store, copy, tile, row) if 0 <= down < height else np.int64(0)
            for block in range(first, last + 1 if bits else first):
                start, end = max(0, (block << shift) - x), min(OWNED, (block + 1 << shift) - x)
                counts[down, block - left] += ones_in(bits & (1 << end) - (1 << start))
