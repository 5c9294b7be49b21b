"""How cells are kept in tiles, and how tiles are found and added. The package's docstring has a diagram of a tile.

The plain functions here are compiled into the kernels that call them.
"""

from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array

SIDE = 32
"""The cells along a side of a tile, with its border. It is also the words in a plane, and the bits in a word."""
BORDER = 2
"""The width of a tile's border in cells, which is enough for two generations."""
OWNED = SIDE - 2 * BORDER
"""The cells along a side of the square that a tile owns."""
OWNED_COLUMNS = ((1 << OWNED) - 1) << BORDER
"""The bits of a row that a tile owns."""
WEST_COLUMNS = 0b11 << BORDER
"""The owned bits of a row that lie in the western neighbour's border."""
EAST_COLUMNS = 0b11 << OWNED
"""The owned bits of a row that lie in the eastern neighbour's border."""

ODD = 2
"""The number of the third copy of the cells, which holds the generation between the other two.

A pass takes two generations, from copy 0 to copy 1 or back. "Odd" counts from the start of the pass, so the number of
that generation in the world may be even.
"""
COPIES = 3

DIRECTIONS = 8
NORTH_WEST, NORTH, NORTH_EAST, WEST, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST = range(DIRECTIONS)
"""The directions of a tile's neighbours, in reading order. The opposite of each is `SOUTH_EAST` minus it."""

GROUP_SIZE = 64
"""The tiles whose awake flags are read together, as the bits of one number. A store holds whole groups."""
BOOKKEEPING_BYTES = 64
"""About how much memory a tile takes beside its cells: its place, neighbours, flags and share of the hash table."""
HASH_MULTIPLIER = 0x1E3779B97F4A7C15
SECOND_HASH_MULTIPLIER = 0x56E8FEB86659FD93
"""Two arbitrary large odd numbers, which mix the bits of a place."""


class TileStore(NamedTuple):
    """The arrays that hold a fixed number of tiles, in a form that a kernel can take.

    Tiles are numbered from 1. Tile 0 is always empty, and stands for any tile that does not exist.
    """

    cells: Array
    """The cells, indexed [copy, (tile * planes + plane) * SIDE + word]. The borders are kept empty."""
    places: Array
    """The x and y of each tile, counted in tiles."""
    neighbours: Array
    """The numbers of the tiles round each tile, indexed [DIRECTIONS * tile + direction]."""
    awake: Array
    """A flag, indexed [copy, tile], that is 1 if the tile must be visited when that copy is the present."""
    slots: Array
    """A hash table from a place to its tile, with linear probing. Its length is a power of two, and 0 is free."""
    used: Array
    """How many tiles are in use, tile 0 included. It is an array of one number, so that kernels can change it."""
    planes: int
    """The bits in a cell's state."""

    @classmethod
    def empty(cls, capacity: int, planes: int) -> "TileStore":
        """Make a store with room for at least `capacity` tiles, of which only tile 0 is in use."""
        capacity += -capacity % GROUP_SIZE
        power_of_two = 1 << (capacity - 1).bit_length()
        return cls(
            cells=np.zeros((COPIES, capacity * planes * SIDE), np.uint32),
            places=np.zeros((capacity, 2), np.int64),
            neighbours=np.zeros(DIRECTIONS * capacity, np.uint32),
            awake=np.zeros((2, capacity), np.uint8),
            slots=np.zeros(2 * power_of_two, np.uint32),
            used=np.ones(1, np.int64),
            planes=planes,
        )

    @property
    def capacity(self) -> int:
        return len(self.places)


def bytes_per_tile(planes: int) -> int:
    bytes_per_plane = SIDE * SIDE // 8
    return COPIES * planes * bytes_per_plane + BOOKKEEPING_BYTES


def word_of(row: Any) -> Any:
    """Return the word of a plane that holds a row. The rows are stored in the order 0, 8, 16, 24, 1, 9 and so on."""
    vector = row & 7
    lane = row >> 3
    return 4 * vector + lane


def row_of(word: Any) -> Any:
    """Return the row that a word holds, which undoes `word_of`. The word may be in any plane."""
    vector = (word >> 2) & 7
    lane = word & 3
    return lane * 8 + vector


def _slot_for(store: TileStore, x: Any, y: Any) -> Any:
    """Return the slot of the hash table that has the tile at this place, or the free slot where it belongs."""
    slot_mask = len(store.slots) - 1
    hashed = ((x * HASH_MULTIPLIER + y) * SECOND_HASH_MULTIPLIER) >> 32
    slot = hashed & slot_mask
    while True:
        tile = store.slots[slot]
        if tile == 0 or (store.places[tile, 0] == x and store.places[tile, 1] == y):
            return slot
        slot = (slot + 1) & slot_mask


def find_tile(store: TileStore, x: Any, y: Any) -> Any:
    """Return the tile at a place, or 0 if there is none."""
    return np.int64(store.slots[_slot_for(store, x, y)])


def _neighbouring_place(store: TileStore, tile: Any, direction: int) -> tuple[Any, Any]:
    index_in_3x3 = direction + (direction > WEST)  # The directions skip the centre.
    return store.places[tile, 0] + index_in_3x3 % 3 - 1, store.places[tile, 1] + index_in_3x3 // 3 - 1


def add_tile(store: TileStore, x: Any, y: Any) -> Any:
    """Add an empty, awake tile and link it with its neighbours. Return its number, or 0 if the store is full."""
    tile = store.used[0]
    if tile == len(store.places):
        return 0
    store.used[0] = tile + 1
    store.slots[_slot_for(store, x, y)] = tile
    store.places[tile, 0] = x
    store.places[tile, 1] = y
    store.awake[0, tile] = store.awake[1, tile] = 1
    for direction in range(DIRECTIONS):
        neighbour_x, neighbour_y = _neighbouring_place(store, tile, direction)
        neighbour = find_tile(store, neighbour_x, neighbour_y)
        if neighbour:
            opposite = SOUTH_EAST - direction
            store.neighbours[DIRECTIONS * tile + direction] = neighbour
            store.neighbours[DIRECTIONS * neighbour + opposite] = tile
    return tile


def directions_reached(all_rows: Any, top_rows: Any, bottom_rows: Any) -> Any:
    """Return a bit for each direction, which is set if some of a tile's cells lie in that neighbour's border.

    The cells are given as the bitwise or of all the owned rows, of the top two, and of the bottom two.
    """
    return (
        ((top_rows & WEST_COLUMNS) != 0) << NORTH_WEST
        | (top_rows != 0) << NORTH
        | ((top_rows & EAST_COLUMNS) != 0) << NORTH_EAST
        | ((all_rows & WEST_COLUMNS) != 0) << WEST
        | ((all_rows & EAST_COLUMNS) != 0) << EAST
        | ((bottom_rows & WEST_COLUMNS) != 0) << SOUTH_WEST
        | (bottom_rows != 0) << SOUTH
        | ((bottom_rows & EAST_COLUMNS) != 0) << SOUTH_EAST
    )


def add_missing_neighbours(store: TileStore, tile: Any) -> bool:
    """Add the neighbours that a tile's cells, in either copy, could affect. Return False if the store is full."""
    all_rows = top_rows = bottom_rows = 0
    for plane_start in range(tile * store.planes * SIDE, (tile + 1) * store.planes * SIDE, SIDE):
        for row in range(BORDER, BORDER + OWNED):
            bits = store.cells[0, plane_start + word_of(row)] | store.cells[1, plane_start + word_of(row)]
            all_rows = all_rows | bits
            if row < 2 * BORDER:
                top_rows = top_rows | bits
            if row >= OWNED:
                bottom_rows = bottom_rows | bits
    reached = directions_reached(all_rows, top_rows, bottom_rows)
    for direction in range(DIRECTIONS):
        if (reached >> direction) & 1 and not store.neighbours[DIRECTIONS * tile + direction]:
            x, y = _neighbouring_place(store, tile, direction)
            if not add_tile(store, x, y):
                return False
    return True
