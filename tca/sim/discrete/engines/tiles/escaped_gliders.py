"""Takes gliders that have left a soup out of its tiles, so that they need not be stepped, and puts them back.

A glider has *escaped* while a whole tile lies between it and every other cell, along an axis on which it moves away.
That is checked often enough for nothing to cross the gap unseen, so the cells come out exactly as if it had stayed.

Escaped gliders are kept in a table, with a row for each. A glider's *shape* is its 3x3 box as nine bits, in reading
order from bit 0. Gliders are only taken out and put back at multiples of their period, so the shape never changes.

The plain functions that take a `TileStore` are compiled into the kernels that call them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.layout import (
    BORDER,
    DIRECTIONS,
    OWNED,
    SIDE,
    TileStore,
    add_missing_neighbours,
    add_tile,
    find_tile,
    word_of,
)
from tca.sim.discrete.pattern import Pattern
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import count_vector_bits, load_vector, lowest_set_bit, or_of_words

GLIDER_PERIOD = 4
GLIDER_POPULATION = 5
GLIDER_PHASES = (
    np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]]),
    np.array([[1, 0, 1], [0, 1, 1], [0, 1, 0]]),
)
"""Two phases of Life's glider. Every other phase and direction is a rotation or a reflection of one of them."""
GENERATIONS_BETWEEN_CHECKS = 24
"""How often escapes are checked. It must be less than a tile's width, and a multiple of the glider's period."""
MAX_ESCAPED_GLIDERS = 64
"""The rows of the table. Any further gliders stay in the tiles."""

# The columns of the table of escaped gliders.
PLACE = 0  # Two columns: the x and y of the corner of its box when it was taken out.
MOVE = 2  # Two columns: how far it moves along x and y in one period, which is 1 or -1.
ESCAPE_AXIS = 4  # The axis along which it has escaped: 0 for x, and 1 for y.
SHAPE = 5  # This is 0 in a free row. The rows in use come first.
TAKEN_OUT_AT = 6  # A generation.
COLUMN_COUNT = 7

NO_GLIDER_MOVES = np.zeros((2**9, 2), np.int64)
"""The table of moves for a rule under which no shape is a glider."""


def new_glider_table() -> Array:
    return np.zeros((MAX_ESCAPED_GLIDERS, COLUMN_COUNT), np.int64)


def find_glider_moves(next_generation: Callable[[Pattern, int], Pattern]) -> Array:
    """Return, for each 3x3 shape, the x and y of its move in one period if it is Life's glider, or else zeros.

    `next_generation` steps a pattern under a rule with two states and a cycle of one step, given its generation. The
    glider need not work under that rule, or may work in only some directions.
    """
    moves = NO_GLIDER_MOVES.copy()
    bit_values = 1 << np.arange(9)
    for phase in GLIDER_PHASES:
        for reflection in (phase, phase.T):
            for quarter_turns in range(4):
                cells = np.rot90(reflection, quarter_turns)
                moves[cells.ravel() @ bit_values] = _move_as_glider(cells, next_generation)
    return moves


def _move_as_glider(cells: Array, next_generation: Callable[[Pattern, int], Pattern]) -> tuple[int, ...]:
    """Return a shape's move in one period if it keeps to a 3x3 box and moves one cell diagonally, or else (0, 0)."""
    later = Pattern.of(cells)
    for _ in range(GLIDER_PERIOD):
        later = next_generation(later, 0)
        if later.bounds.size != (3, 3):
            return 0, 0
    is_diagonal = all(abs(distance) == 1 for distance in later.origin)
    return later.origin if is_diagonal and np.array_equal(later.array, cells) else (0, 0)


def _is_clear_of_soup(store: TileStore, present: int, own_tile: int, axis: Any, heading: Any, place: Any) -> bool:
    """Tell whether a glider is ahead, by a whole tile, of the live cells of every tile except `own_tile`.

    Along `axis`, its box begins at `place`, and it moves in the direction `heading`, which is 1 or -1. For a glider
    that has been taken out already, `own_tile` is 0, and no tile is excepted.
    """
    # Multiplying by the heading makes places grow in the direction of travel. The box may lie across two tiles.
    rearmost_tile = min(place // OWNED * heading, (place + 2) // OWNED * heading)
    last_allowed = rearmost_tile - 2
    for tile in range(1, store.used[0]):
        is_too_near = store.places[tile, axis] * heading > last_allowed
        if is_too_near and tile != own_tile and or_of_words(load_vector(store.cells[present], tile * SIDE)):
            return False
    return True


def _place_at(glider: Array, axis: Any, generation: int) -> Any:
    periods = (generation - glider[TAKEN_OUT_AT]) // GLIDER_PERIOD
    return glider[PLACE + axis] + glider[MOVE + axis] * periods


def are_all_still_escaped(store: TileStore, present: int, gliders: Array, generation: int) -> bool:
    """Tell whether every glider that was taken out is still clear of the soup."""
    for index in range(len(gliders)):
        glider = gliders[index]
        if not glider[SHAPE]:
            break
        axis = glider[ESCAPE_AXIS]
        if not _is_clear_of_soup(store, present, 0, axis, glider[MOVE + axis], _place_at(glider, axis, generation)):
            return False
    return True


def take_out_gliders(store: TileStore, present: int, gliders: Array, generation: int, moves: Array) -> None:
    """Move each glider that has a tile to itself, and has escaped, from its tile to the table."""
    if store.planes != 1:
        return
    cells = store.cells[present]
    for tile in range(1, store.used[0]):
        start = tile * SIDE
        if not store.awake[present, tile] or count_vector_bits(load_vector(cells, start)) != GLIDER_POPULATION:
            continue
        if gliders[-1, SHAPE]:  # The table is full.
            return
        left = lowest_set_bit(or_of_words(load_vector(cells, start)))
        top = BORDER
        while not cells[start + word_of(top)]:
            top += 1
        shape = 0
        for row in range(3):
            three_cells = (cells[start + word_of(top + row)] >> left) & 0b111
            shape |= three_cells << (3 * row)
        if not moves[shape, 0]:
            continue

        x = store.places[tile, 0] * OWNED + left - BORDER
        y = store.places[tile, 1] * OWNED + top - BORDER
        for axis in range(2):
            if _is_clear_of_soup(store, present, tile, axis, moves[shape, axis], y if axis else x):
                free_row = 0
                while gliders[free_row, SHAPE]:
                    free_row += 1
                glider = gliders[free_row]
                glider[PLACE] = x
                glider[PLACE + 1] = y
                glider[MOVE] = moves[shape, 0]
                glider[MOVE + 1] = moves[shape, 1]
                glider[ESCAPE_AXIS] = axis
                glider[SHAPE] = shape
                glider[TAKEN_OUT_AT] = generation
                cells[start : start + SIDE] = 0
                break


@kernel
def put_back_gliders(store: TileStore, present: int, gliders: Array, generation: int) -> bool:
    """Write every escaped glider into the tiles where it now is, and empty the table.

    Returns False if the store is full. The table is then unchanged, and the call can be repeated with more room.
    """
    for index in range(len(gliders)):
        glider = gliders[index]
        if not glider[SHAPE]:
            break
        for bit in range(9):
            if not (glider[SHAPE] >> bit) & 1:
                continue
            tile_x, column = divmod(_place_at(glider, 0, generation) + bit % 3, OWNED)
            tile_y, row = divmod(_place_at(glider, 1, generation) + bit // 3, OWNED)
            tile = find_tile(store, tile_x, tile_y) or add_tile(store, tile_x, tile_y)
            if not tile:
                return False
            store.cells[present, tile * SIDE + word_of(row + BORDER)] |= 1 << (column + BORDER)
            if not add_missing_neighbours(store, tile):
                return False
            store.awake[present, tile] = 1
            for direction in range(DIRECTIONS):
                store.awake[present, store.neighbours[DIRECTIONS * tile + direction]] = 1
    gliders[:, SHAPE] = 0
    return True
