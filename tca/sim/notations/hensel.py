"""Hensel's letters, which name the arrangements of each count of neighbours."""

from functools import cache

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.transitions import BLOCKS, CENTRE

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


@cache
def classes() -> Array:
    """For each block, the least that it can be turned or mirrored into."""
    cells = (BLOCKS[:, None] >> np.arange(9) & 1).reshape(512, 3, 3)
    images = [np.rot90(side, turns, (1, 2)) for side in (cells, cells[:, ::-1]) for turns in range(4)]
    return np.asarray(np.min([image.reshape(512, 9) @ (1 << np.arange(9)) for image in images], axis=0))
