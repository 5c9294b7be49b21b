"""How cells are kept in tiles.

A tile is 32 by 32 cells, of which it owns the middle 28 by 28. The border, copied from its neighbours, is enough
for two generations. It has one plane for each bit of a state, and a plane has one 32-bit word for each row.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array

SIDE, BORDER, OWNED = 32, 2, 28
OWNED_COLUMNS = (1 << OWNED) - 1 << BORDER
ODD = 2
"""The third copy of the cells, which holds the generation between the other two."""
NORTH_WEST, NORTH, NORTH_EAST, WEST, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST = range(8)
"""Opposite directions add up to 7."""


class TileStore(NamedTuple):
    """Tile 0 is always empty, and stands for any that does not exist."""

    cells: Array
    """Indexed [copy, word of a plane of a tile]. Copies 0 and 1 take turns as the present. Borders are kept empty."""
    places: Array
    """The x and y of each tile, counted in tiles."""
    neighbours: Array
    """Eight for each tile, in one run."""
    awake: Array
    """For each of the two copies, the tiles to visit when that is the present."""
    slots: Array
    """A hash table from a place to its tile."""
    used: Array
    """One number: the tiles in use, tile 0 included."""
    planes: int

    @classmethod
    def empty(cls, capacity: int, planes: int) -> "TileStore":
        capacity += -capacity % 64
        return cls(
            np.zeros((3, capacity * planes * SIDE), np.uint32),
            np.zeros((capacity, 2), np.int64),
            np.zeros(8 * capacity, np.uint32),
            np.zeros((2, capacity), np.uint8),
            np.zeros(2 << (capacity - 1).bit_length(), np.uint32),
            np.ones(1, np.int64),
            planes,
        )


def bytes_per_tile(planes: int) -> int:
    return 3 * 4 * SIDE * planes + 64


def word_of(row: Any) -> Any:
    """Rows are stored in the order 0, 8, 16, 24, 1, 9 and so on, so that four rows in one vector have the rows
    above and below them in the vectors on either side."""
    return 4 * (row & 7) + (row >> 3)


def _slot(store: TileStore, x: Any, y: Any) -> Any:
    """The one that has the tile at this place, or the free one where it belongs."""
    slot = ((x * 0x1E3779B97F4A7C15 + y) * 0x56E8FEB86659FD93 >> 32) & len(store.slots) - 1
    while True:
        tile = store.slots[slot]
        if tile == 0 or (store.places[tile, 0] == x and store.places[tile, 1] == y):
            return slot
        slot = slot + 1 & len(store.slots) - 1


def find(store: TileStore, x: Any, y: Any) -> Any:
    return np.int64(store.slots[_slot(store, x, y)])


def _place_of(store: TileStore, tile: Any, direction: int) -> tuple[Any, Any]:
    ninth = direction + (direction > 3)
    return store.places[tile, 0] + ninth % 3 - 1, store.places[tile, 1] + ninth // 3 - 1


def add(store: TileStore, x: Any, y: Any) -> Any:
    """A new tile, empty and awake. 0 if there is no room."""
    tile = store.used[0]
    if tile == len(store.places):
        return 0
    store.used[0] = tile + 1
    store.slots[_slot(store, x, y)] = tile
    store.places[tile, 0] = x
    store.places[tile, 1] = y
    store.awake[0, tile] = store.awake[1, tile] = 1
    for direction in range(8):
        near_x, near_y = _place_of(store, tile, direction)
        other = find(store, near_x, near_y)
        if other:
            store.neighbours[8 * tile + direction] = other
            store.neighbours[8 * other + 7 - direction] = tile
    return tile


def reached(anywhere: Any, top: Any, bottom: Any) -> Any:
    """A bit for each direction, which says whether some cells are in that neighbour's border.

    The cells are given as all the rows together, the two top rows together and the two bottom rows together.
    """
    west, east = 3 << BORDER, 3 << OWNED
    above = (top & west != 0) << NORTH_WEST | (top != 0) << NORTH | (top & east != 0) << NORTH_EAST
    below = (bottom & west != 0) << SOUTH_WEST | (bottom != 0) << SOUTH | (bottom & east != 0) << SOUTH_EAST
    return above | (anywhere & west != 0) << WEST | (anywhere & east != 0) << EAST | below


def surround(store: TileStore, tile: Any) -> bool:
    """Add the neighbours that this tile's cells could affect. False if there is no room."""
    anywhere = top = bottom = 0
    for at in range(tile * store.planes * SIDE, (tile + 1) * store.planes * SIDE, SIDE):
        for row in range(BORDER, BORDER + OWNED):
            word = store.cells[0, at + word_of(row)] | store.cells[1, at + word_of(row)]
            anywhere = anywhere | word
            top = top | word * (row < 2 * BORDER)
            bottom = bottom | word * (row >= OWNED)
    sides = reached(anywhere, top, bottom)
    for direction in range(8):
        is_missing = sides >> direction & 1 and not store.neighbours[8 * tile + direction]
        x, y = _place_of(store, tile, direction)
        if is_missing and not add(store, x, y):
            return False
    return True
