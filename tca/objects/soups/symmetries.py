"""Catagolue's symmetries of soups."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array

Move: TypeAlias = Callable[[int, int], tuple[int, int]]

SYMMETRIES: dict[str, list[Move]] = {
    "C1": [],
    "C2_1": [lambda x, y: (-x, -y)],
    "C2_2": [lambda x, y: (-x, -1 - y)],
    "C2_4": [lambda x, y: (-1 - x, -1 - y)],
    "C4_1": [lambda x, y: (-y, x)],
    "C4_4": [lambda x, y: (-1 - y, x)],
    "D2_+1": [lambda x, y: (x, -y)],
    "D2_+2": [lambda x, y: (x, -1 - y)],
    "D2_x": [lambda x, y: (y, x)],
    "D4_+1": [lambda x, y: (x, -y), lambda x, y: (-x, y)],
    "D4_+2": [lambda x, y: (x, -1 - y), lambda x, y: (-x, y)],
    "D4_+4": [lambda x, y: (x, -1 - y), lambda x, y: (-1 - x, y)],
    "D4_x1": [lambda x, y: (y, x), lambda x, y: (-y, -x)],
    "D4_x4": [lambda x, y: (y, x), lambda x, y: (-1 - y, -1 - x)],
    "D8_1": [lambda x, y: (y, x), lambda x, y: (-x, y)],
    "D8_4": [lambda x, y: (y, x), lambda x, y: (-1 - x, y)],
}
"""The moves that make each, for a square of random cells that begins at (0, 0)."""
SECOND_SQUARES: dict[str, Move] = {"D4_x1": lambda x, y: (x, -y), "D4_x4": lambda x, y: (x, -1 - y)}
"""Two diagonal mirrors fill only two quadrants. As in Catagolue, another random square goes here to fill the rest."""
KINDS = {
    "C1": "No symmetry",
    "C2": "A half turn",
    "C4": "A quarter turn",
    "D2_+": "A straight mirror",
    "D2_x": "A diagonal mirror",
    "D4_+": "Two straight mirrors",
    "D4_x": "Two diagonal mirrors",
    "D8": "Four mirrors",
}
CENTRES = {"1": ", centred on a cell", "2": ", centred between two cells", "4": ", centred on the corner of four cells"}


def description_of(symmetry: str) -> str:
    kind = next(text for start, text in KINDS.items() if symmetry.startswith(start))
    return f"{kind}{CENTRES.get(symmetry[3:][-1:], '')}."


def matrices_of(symmetry: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """What its moves do to directions."""
    images = [(move(0, 0), move(1, 0), move(0, 1)) for move in SYMMETRIES[symmetry]]
    return [((a[0] - o[0], b[0] - o[0]), (a[1] - o[1], b[1] - o[1])) for o, a, b in images]


def squares_in(symmetry: str) -> int:
    """How many squares of random cells a soup is made from."""
    return 2 if symmetry in SECOND_SQUARES else 1


@lru_cache(maxsize=16)
def _sources(symmetry: str, side: int) -> Array:
    """For each cell of a soup, the number of the random cell that it copies, counted from 1, or 0 for none."""
    random_places = [(x, y) for y in range(side) for x in range(side)]
    if symmetry in SECOND_SQUARES:
        random_places += [SECOND_SQUARES[symmetry](*place) for place in random_places]
    numbers = dict[tuple[int, int], int]()
    for number, first in enumerate(random_places, 1):
        images = [first]
        for place in images:
            if place not in numbers:
                numbers[place] = number
                images += [move(*place) for move in SYMMETRIES[symmetry]]
    x, y = np.transpose(list(numbers))
    sources = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1), np.int64)
    sources[y - y.min(), x - x.min()] = list(numbers.values())
    return sources


def symmetric(squares: Array, symmetry: str) -> Array:
    """A soup from some random squares and their images. Where those overlap, one cell decides, to keep the density."""
    if not SYMMETRIES[symmetry]:
        return np.asarray(squares[0])
    return np.asarray(np.append(np.uint8(0), squares)[_sources(symmetry, squares.shape[1])])
