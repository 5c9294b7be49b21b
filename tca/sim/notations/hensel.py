"""Letters for the arrangements of each count of neighbours: Hensel's on squares, and o, m and p on hexagons."""

from functools import cache

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.transitions import BLOCKS, CENTRE, NE, NW, SE, SW, E, N, S, W

RING = 511 - CENTRE
_FEW = {
    1: {"c": 1, "e": 2},
    2: {"a": 3, "c": 5, "e": 10, "i": 40, "k": 12, "n": 68},
    3: {"a": 11, "c": 69, "e": 42, "i": 7, "j": 14, "k": 98, "n": 13, "q": 70, "r": 41, "y": 97},
    4: dict(zip("aceijknqrtwyz", (15, 325, 170, 45, 106, 99, 71, 102, 43, 105, 78, 101, 108), strict=True)),
}
LETTERS: dict[int, dict[str, int]] = {
    0: {},
    **_FEW,
    **{8 - count: {letter: RING ^ block for letter, block in _FEW[count].items()} for count in (3, 2, 1)},
    8: {},
}
"""For each count, one block that stands for each letter."""


HEXAGON = (NW, N, E, SE, S, W)
"""Its neighbours, in order round it."""
_ON_HEXAGONS = {
    2: {"o": NW | N, "m": NW | E, "p": NW | SE},
    3: {"o": NW | N | E, "m": NW | N | SE, "p": NW | E | S},
    4: {"o": E | SE | S | W, "m": N | SE | S | W, "p": N | E | S | W},
}


def letters_of(shape: str, count: int) -> dict[str, int]:
    """`shape` is H for hexagons, V for von Neumann's four, or nothing for Moore's eight."""
    return {"": LETTERS, "H": _ON_HEXAGONS, "V": {}}[shape].get(count, {})


@cache
def classes(shape: str = "") -> Array:
    """For each block, the least that its neighbours can be turned or mirrored into, with its centre."""
    ring = np.array(HEXAGON if shape == "H" else (NW, N, NE, E, SE, S, SW, W))
    is_alive = BLOCKS[:, None] & ring > 0
    turns = range(0, len(ring), 1 if shape == "H" else 2)
    mirrored = np.roll(ring[::-1], 1)
    images = [is_alive @ np.roll(order, turn) for order in (ring, mirrored) for turn in turns]
    return np.asarray(np.min(images, axis=0) + (BLOCKS & CENTRE))
