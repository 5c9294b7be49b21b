"""Finds the generation at which a pattern in a dish settled, without running it again.

The dish notes a fingerprint of each generation: the sum of a random weight for each live cell. The objects that are
left give the fingerprints that they would have had, if they had always been there. It settled when the two last
differed.
"""

from typing import Any

import numpy as np

from tca.sim.arrays import random_from
from tca.sim.discrete.engines.tiles.layout import BORDER, OWNED, SIDE, TileStore, word_of

WORD_WEIGHTS = random_from(0).integers(2**62, size=8 * SIDE) | 1
"""For each word of a tile. A cell's weight is that of its tile, times that of its word, times that of its bit."""


def _tile_weight(x: Any, y: Any) -> Any:
    mixed = (x * 0x1E3779B97F4A7C15 + y + 1) * 0x56E8FEB86659FD93
    return (mixed ^ (mixed >> 32 & 0xFFFFFFFF)) * 0x1E3779B97F4A7C15 | 1


def fingerprint_of(store: TileStore, copy: int, tile: Any) -> Any:
    size = store.planes * SIDE
    total = 0
    for word in range(size):
        total += store.cells[copy, np.uint64(tile * size + word)] * WORD_WEIGHTS[np.uint64(word)]
    return total * _tile_weight(store.places[tile, 0], store.places[tile, 1])


def cell_fingerprint(x: Any, y: Any, state: Any) -> Any:
    across, column = divmod(x, OWNED)
    down, row = divmod(y, OWNED)
    word = word_of(row + BORDER)
    total = 0
    while state:
        total += WORD_WEIGHTS[np.uint64(word)] * (state & 1)
        word += SIDE
        state >>= 1
    return (total << column + BORDER) * _tile_weight(across, down)
