"""Fingerprints of generations: the sum of a pseudo-random weight for each live cell, wrapping round at 64 bits.

Since a fingerprint is a sum, it can be made a tile at a time while a soup runs, or a cell at a time from the objects
that the soup leaves, and the two agree. A set bit weighs the weight of its tile, times that of its word, times the
bit's own value in the word.

These plain functions are compiled into the kernels that call them, where integers wrap round as Python's do not.
"""

from typing import Any

import numpy as np

from tca.sim.arrays import random_from
from tca.sim.discrete.engines.tiles.layout import (
    BORDER,
    HASH_MULTIPLIER,
    OWNED,
    SECOND_HASH_MULTIPLIER,
    SIDE,
    TileStore,
    word_of,
)

MAX_PLANES = 8
"""The planes of a rule with 256 states."""
WORD_WEIGHTS = random_from(0).integers(2**62, size=MAX_PLANES * SIDE) | 1
"""The weight of each word of a tile. All weights are odd, so that multiplying by one loses no bits."""


def _tile_weight(x: Any, y: Any) -> Any:
    mixed = (x * HASH_MULTIPLIER + y + 1) * SECOND_HASH_MULTIPLIER
    high_half = (mixed >> 32) & 0xFFFFFFFF
    return ((mixed ^ high_half) * HASH_MULTIPLIER) | 1


def tile_fingerprint(store: TileStore, copy: int, tile: Any) -> Any:
    """Return what the cells of one tile add to the fingerprint of a generation."""
    tile_words = store.planes * SIDE
    total = 0
    for word in range(tile_words):
        total += store.cells[copy, np.uint64(tile * tile_words + word)] * WORD_WEIGHTS[np.uint64(word)]
    return total * _tile_weight(store.places[tile, 0], store.places[tile, 1])


def cell_fingerprint(x: Any, y: Any, state: Any) -> Any:
    """Return what one cell adds to the fingerprint of a generation."""
    tile_x, column = divmod(x, OWNED)
    tile_y, row = divmod(y, OWNED)
    word = word_of(row + BORDER)
    total = 0
    while state:  # Each bit of the state is in the next plane.
        total += WORD_WEIGHTS[np.uint64(word)] * (state & 1)
        word += SIDE
        state >>= 1
    return (total << (column + BORDER)) * _tile_weight(tile_x, tile_y)
