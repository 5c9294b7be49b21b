"""Takes gliders that have left a soup out of its tiles, so that they need not be stepped, and puts them back.

A glider has escaped while a whole tile lies between it and every other cell, along an axis on which it moves away.
That is checked often enough for nothing to cross the gap unseen, so the cells come out exactly as if it had stayed.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.layout import BORDER, OWNED, SIDE, TileStore, add, find, surround, word_of
from tca.sim.discrete.pattern import Pattern
from tca.sim.jit.kernels import kernel
from tca.sim.jit.machine import load, lowest_one, merged, ones_in_all

CHECKED_EVERY, PERIOD, CELLS = 24, 4, 5
"""The first is in generations. It must be less than a tile's width, and a multiple of the period."""
PLACE, WAY, AXIS, SHAPE, GENERATION = 0, 2, 4, 5, 6
"""The columns of a table of escaped gliders. A place takes two, and so does a way, which is the move in one period.
A free row has a shape of 0."""
MOST = 64


def no_gliders() -> Array:
    return np.zeros((MOST, GENERATION + 1), np.int64)


NO_GLIDER_MOVES = np.zeros((512, 2), np.int64)


def find_glider_moves(following: Callable[[Pattern, int], Pattern]) -> Array:
    """For each 3x3 shape, with its first cell in bit 0, how it moves in four generations if it is Life's glider."""
    ways = np.zeros((512, 2), np.int64)
    phases = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]]), np.array([[1, 0, 1], [0, 1, 1], [0, 1, 0]])
    shapes = [np.rot90(side, turns) for phase in phases for side in (phase, phase.T) for turns in range(4)]
    for cells in shapes:
        later = Pattern.of(cells)
        is_compact = True
        for _ in range(PERIOD):
            later = following(later, 0)
            is_compact &= later.bounds.size == (3, 3)
        if is_compact and np.array_equal(later.array, cells) and set(map(abs, later.origin)) == {1}:
            ways[cells.ravel() @ (1 << np.arange(9))] = later.origin
    return ways


def _is_beyond(store: TileStore, present: int, own: int, axis: Any, way: Any, at: Any) -> bool:
    """Whether a whole tile lies between a place along an axis and the cells of every tile but `own`."""
    last = min(at // OWNED * way, (at + 2) // OWNED * way) - 2
    for tile in range(1, store.used[0]):
        if store.places[tile, axis] * way > last and tile != own and merged(load(store.cells[present], tile * SIDE)):
            return False
    return True


def _place_of(glider: Array, axis: Any, generation: int) -> Any:
    return glider[PLACE + axis] + glider[WAY + axis] * ((generation - glider[GENERATION]) // PERIOD)


def have_escaped(store: TileStore, present: int, gliders: Array, generation: int) -> bool:
    """Whether those that were taken out still have."""
    for index in range(len(gliders)):
        glider = gliders[index]
        if not glider[SHAPE]:
            break
        axis = glider[AXIS]
        if not _is_beyond(store, present, 0, axis, glider[WAY + axis], _place_of(glider, axis, generation)):
            return False
    return True


def take_out(store: TileStore, present: int, gliders: Array, generation: int, ways: Array) -> None:
    """Each glider that has a tile to itself, and has escaped."""
    cells = store.cells[present]
    for tile in range(1, store.used[0] if store.planes == 1 else 0):
        if not store.awake[present, tile] or ones_in_all(load(cells, tile * SIDE)) != CELLS or gliders[-1, SHAPE]:
            continue
        left = lowest_one(merged(load(cells, tile * SIDE)))
        top = BORDER
        while not cells[tile * SIDE + word_of(top)]:
            top += 1
        shape = 0
        for row in range(3):
            shape |= (cells[tile * SIDE + word_of(top + row)] >> left & 7) << 3 * row
        x = store.places[tile, 0] * OWNED + left - BORDER
        y = store.places[tile, 1] * OWNED + top - BORDER
        for axis in range(2 if ways[shape, 0] else 0):
            if _is_beyond(store, present, tile, axis, ways[shape, axis], y if axis else x):
                free = 0
                while gliders[free, SHAPE]:
                    free += 1
                for column, value in enumerate((x, y, ways[shape, 0], ways[shape, 1], axis, shape, generation)):
                    gliders[free, column] = value
                cells[tile * SIDE : (tile + 1) * SIDE] = 0
                break


@kernel
def put_back(store: TileStore, present: int, gliders: Array, generation: int) -> bool:
    """False if there is no room. It can then be done again."""
    for index in range(len(gliders)):
        glider = gliders[index]
        if not glider[SHAPE]:
            break
        for bit in range(9):
            if not glider[SHAPE] >> bit & 1:
                continue
            across, x = divmod(_place_of(glider, 0, generation) + bit % 3, OWNED)
            down, y = divmod(_place_of(glider, 1, generation) + bit // 3, OWNED)
            tile = find(store, across, down) or add(store, across, down)
            if not tile:
                return False
            store.cells[present, tile * SIDE + word_of(y + BORDER)] |= 1 << x + BORDER
            if not surround(store, tile):
                return False
            store.awake[present, tile] = 1
            for direction in range(8):
                store.awake[present, store.neighbours[8 * tile + direction]] = 1
    gliders[:, SHAPE] = 0
    return True
