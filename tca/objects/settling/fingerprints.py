"""Finds the generation at which a pattern in a dish settled, without running it again.

The dish notes a fingerprint of each generation: the sum of a random weight for each live cell. The objects that are
left give the fingerprints that they would have had, if they had always been there. It settled when the two last
differed.
"""

from typing import Any

import numpy as np

from tca.objects.cycles.cycle import LENGTH, RECORD, SHIFT
from tca.sim.arrays import Array, random_from
from tca.sim.discrete.engines.tiles.layout import BORDER, OWNED, SIDE, TileStore, word_of
from tca.sim.jit.kernels import kernel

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


def _cell_weight(x: Any, y: Any, state: Any) -> Any:
    across, column = divmod(x, OWNED)
    down, row = divmod(y, OWNED)
    word = word_of(row + BORDER)
    total = 0
    while state:
        total += WORD_WEIGHTS[np.uint64(word)] * (state & 1)
        word += SIDE
        state >>= 1
    return (total << column + BORDER) * _tile_weight(across, down)


@kernel
def first_settled(fingerprints: Array, found_at: int, records: Array, anchors: Array) -> int:
    """`records` has that of each cluster's cycle, and `anchors` their places at the generation `found_at`."""
    for generation in range(found_at - 1, -1, -1):
        expected = first = 0
        for cluster in range(len(anchors)):
            length = records[first + LENGTH]
            turns, phase = divmod(generation - found_at, length)
            x = anchors[cluster, 0] + turns * records[first + SHIFT]
            y = anchors[cluster, 1] + turns * records[first + SHIFT + 1]
            for at in range(first + records[first + RECORD + phase], first + records[first + RECORD + phase + 1], 3):
                expected += _cell_weight(x + records[at], y + records[at + 1], records[at + 2])
            first += records[first + RECORD + length]
        if expected != fingerprints[generation]:
            return generation + 1
    return 0
