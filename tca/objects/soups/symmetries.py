"""Catagolue's symmetries of soups.

A name such as `D4_+2` has the symmetry group, then `+` for straight mirrors or `x` for diagonal ones, and then the
number of cells that touch the centre of symmetry.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array

Move: TypeAlias = Callable[[int, int], tuple[int, int]]
"""A turn or a reflection, as a function from a cell's x and y to those of its image."""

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
"""The moves that generate each symmetry, for a square of random cells that begins at (0, 0)."""
SECOND_SQUARES: dict[str, Move] = {"D4_x1": lambda x, y: (x, -y), "D4_x4": lambda x, y: (x, -1 - y)}
"""The move that places a second random square, for the symmetries that need one.

Two diagonal mirrors fill only two quadrants. As in Catagolue, the second square and its images fill the rest.
"""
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
    """Describe a symmetry in words, such as `A half turn, centred on a cell.`"""
    kind = next(words for prefix, words in KINDS.items() if symmetry.startswith(prefix))
    _, _, suffix = symmetry.partition("_")
    centre = CENTRES.get(suffix.lstrip("+x"), "")
    return f"{kind}{centre}."


def matrices_of(symmetry: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Return the matrix of each of a symmetry's moves, which says what it does to directions."""
    matrices = []
    for move in SYMMETRIES[symmetry]:
        origin_x, origin_y = move(0, 0)
        right_x, right_y = move(1, 0)
        below_x, below_y = move(0, 1)
        matrices.append(((right_x - origin_x, below_x - origin_x), (right_y - origin_y, below_y - origin_y)))
    return matrices


def squares_in(symmetry: str) -> int:
    """Return the number of squares of random cells that a soup is made from."""
    return 2 if symmetry in SECOND_SQUARES else 1


@lru_cache(maxsize=16)
def _sources(symmetry: str, side: int) -> Array:
    """Return the number of the random cell that each cell of a soup copies, counted from 1, or 0 for none."""
    random_places = [(x, y) for y in range(side) for x in range(side)]
    if symmetry in SECOND_SQUARES:
        random_places += [SECOND_SQUARES[symmetry](*place) for place in random_places]
    numbers = dict[tuple[int, int], int]()
    for number, first in enumerate(random_places, 1):
        images = [first]
        for place in images:  # The list grows as it is read, until the moves give no new place.
            if place not in numbers:
                numbers[place] = number
                images += [move(*place) for move in SYMMETRIES[symmetry]]
    x, y = np.transpose(list(numbers))
    sources = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1), np.int64)
    sources[y - y.min(), x - x.min()] = list(numbers.values())
    return sources


def symmetric_soup(squares: Array, symmetry: str) -> Array:
    """Make a soup from random squares and their images. Where those overlap, one cell decides, to keep the density."""
    if not SYMMETRIES[symmetry]:
        return np.asarray(squares[0])
    states_by_number = np.append(np.uint8(0), squares)
    return np.asarray(states_by_number[_sources(symmetry, squares.shape[1])])
