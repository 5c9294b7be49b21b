"""The letters that name each arrangement of a count of neighbours, as in B2ae/S3-k, up to turning and mirroring.

Alan Hensel's letters are for squares. These are the arrangements of two neighbours:

     2a      2c      2e      2i      2k      2n
    . . .   . . .   . . .   . . .   . . .   . . #
    . o .   . o .   . o #   # o #   . o #   . o .
    . # #   # . #   . # .   . . .   # . .   # . .

On hexagons the letters are o, m and p, for ortho, meta and para, as in chemistry. An arrangement is kept as a block:
a number with a bit for each of the 3x3 cells, from NW in the highest to SE in the lowest.
"""

from functools import cache

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.transitions import BLOCKS, CENTRE, NE, NW, SE, SW, E, N, S, W

SQUARE_RING = (NW, N, NE, E, SE, S, SW, W)
"""A square's neighbours, in order round it."""
HEXAGON_RING = (NW, N, E, SE, S, W)
"""A hexagon's neighbours, in order round it. Hexagons are kept on the square grid, which is sheared."""
ALL_NEIGHBOURS = sum(SQUARE_RING)

LETTERS: dict[int, dict[str, int]] = {
    0: {},
    1: {"c": SE, "e": S},
    2: {"a": S | SE, "c": SW | SE, "e": E | S, "i": W | E, "k": E | SW, "n": NE | SW},
    3: {
        "a": E | S | SE,
        "c": NE | SW | SE,
        "e": W | E | S,
        "i": SW | S | SE,
        "j": E | SW | S,
        "k": NE | W | S,
        "n": E | SW | SE,
        "q": NE | SW | S,
        "r": W | E | SE,
        "y": NE | W | SE,
    },
    4: {
        "a": E | SW | S | SE,
        "c": NW | NE | SW | SE,
        "e": N | W | E | S,
        "i": W | E | SW | SE,
        "j": NE | W | E | S,
        "k": NE | W | S | SE,
        "n": NE | SW | S | SE,
        "q": NE | W | SW | S,
        "r": W | E | S | SE,
        "t": NE | W | E | SE,
        "w": NE | E | SW | S,
        "y": NE | W | SW | SE,
        "z": NE | W | E | SW,
    },
}
"""For each count of a square's neighbours, one block that stands for each of its letters."""
# With more than four neighbours, a letter names the arrangement of the dead ones.
LETTERS |= {
    count: {letter: ALL_NEIGHBOURS ^ block for letter, block in LETTERS[8 - count].items()} for count in range(5, 9)
}

HEXAGON_LETTERS = {
    2: {"o": NW | N, "m": NW | E, "p": NW | SE},
    3: {"o": NW | N | E, "m": NW | N | SE, "p": NW | E | S},
    4: {"o": E | SE | S | W, "m": N | SE | S | W, "p": N | E | S | W},
}
LETTERS_OF_SHAPE = {"": LETTERS, "H": HEXAGON_LETTERS, "V": {}}


def letters_of(shape: str, count: int) -> dict[str, int]:
    """Return the letters of a count, each with a block that stands for it. Some counts have none.

    `shape` is H for hexagons, V for von Neumann's four neighbours, or empty for Moore's eight.
    """
    return LETTERS_OF_SHAPE[shape].get(count, {})


@cache
def symmetry_classes(shape: str = "") -> Array:
    """Return a number for each of the 512 blocks, which is the same for blocks that turn or mirror into each other.

    The number is the lowest such block. The centre is kept, so a birth and a survival are never in one class.
    """
    ring = np.array(HEXAGON_RING if shape == "H" else SQUARE_RING)
    mirrored_ring = np.roll(ring[::-1], 1)
    places_per_turn = 1 if shape == "H" else 2
    is_alive = (BLOCKS[:, None] & ring) > 0  # Indexed [block, place in the ring].
    # Each cell of the ring is also its bit in a block. So adding up a turned or mirrored ring, over the places that are
    # alive, gives the turned or mirrored block.
    images = [
        is_alive @ np.roll(weights, places)
        for weights in (ring, mirrored_ring)
        for places in range(0, len(ring), places_per_turn)
    ]
    return np.asarray(np.min(images, axis=0) + (BLOCKS & CENTRE))
