"""The neighbourhoods of Larger than Life and HROT, as they are spelled after the N. At range 1:

    NM              a named shape; see `SHAPES`
    N@5A            a bit for each cell but the centre, row by row, in hexadecimal
    NW121202121     a weight for each cell, of one hexadecimal digit or of two; a weight's top bit is its sign
    NW121202121,012 the same, and then a weight for each state

The last three may end in H for a grid of hexagons, or L for one of triangles.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array


class NamedShape(NamedTuple):
    """A neighbourhood that one character stands for, at any range."""

    name: str
    weight_at: Callable[[Array, Array, int], Array]
    """A function that gives the weight of the cell at x and y from the centre, for a range r."""
    tiling: str = ""


TRIANGLE = "L"
GAUSSIAN = "G"
SHAPES = {
    "M": NamedShape("square", lambda x, y, r: abs(x) <= r),
    "N": NamedShape("diamond", lambda x, y, r: abs(x) + abs(y) <= r),
    "C": NamedShape("circle", lambda x, y, r: x**2 + y**2 <= r**2 + r),
    "2": NamedShape("disc", lambda x, y, r: x**2 + y**2 <= r**2),
    "B": NamedShape("checkerboard", lambda x, y, r: (x + y) % 2 == 1),
    "D": NamedShape("checkerboard", lambda x, y, r: (x + y) % 2 == 0),
    "+": NamedShape("cross", lambda x, y, r: x * y == 0),
    "X": NamedShape("saltire", lambda x, y, r: abs(x) == abs(y)),
    "*": NamedShape("star", lambda x, y, r: (x * y == 0) | (abs(x) == abs(y))),
    "#": NamedShape("hash", lambda x, y, r: (abs(x) == 1) | (abs(y) == 1)),
    "H": NamedShape("hexagon", lambda x, y, r: abs(x - y) <= r, "H"),
    "A": NamedShape("asterisk", lambda x, y, r: (x * y == 0) | (x == y), "H"),
    "3": NamedShape("tripod", lambda x, y, r: ((x * y == 0) & (x + y < 0)) | ((x == y) & (x > 0)), "H"),
    TRIANGLE: NamedShape("triangle", lambda x, y, r: (abs(y) <= r) & (abs(x) <= 2 * r - abs(y) + (y < 0)), "L"),
    GAUSSIAN: NamedShape("Gaussian", lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y))),
}
MAX_RANGE = 500
MAX_RANGE_OF_SHAPE = {TRIANGLE: 250, GAUSSIAN: 50}
"""The shapes that have a lower limit than `MAX_RANGE`."""
CUSTOM_SHAPE = re.compile(r"@(?P<bits>[0-9A-F]*)(?P<tiling>[HL]?)")
WEIGHTED_SHAPE = re.compile(r"W(?P<weights>[0-9A-F]*)(?:,(?P<state_weights>[0-9A-F]+))?(?P<tiling>[HL]?)")
BITS_PER_DIGIT = 4


class Neighbourhood(NamedTuple):
    """The cells that a rule of a long range counts, and how much each one counts for."""

    name: str
    weights: Array
    """A square with the weight of each cell. Unless `is_weighted`, a rule's M1 adds one to the centre's weight."""
    is_weighted: bool = False
    state_weights: tuple[int, ...] = ()
    """A factor for each state. If there are none, only state 1 is counted."""
    tiling: str = ""
    """H for hexagons, or L for triangles, where every other cell has the neighbourhood upside down."""

    @property
    def max_total(self) -> int:
        """The highest total that a cell can have."""
        return int(self.weights.clip(0).sum()) * max(self.state_weights, default=1)


@lru_cache(maxsize=16)
def parse_neighbourhood(text: str, radius: int) -> Neighbourhood:
    """Parse the text that follows a rule's N, which must be in capitals."""
    max_range = MAX_RANGE_OF_SHAPE.get(text, MAX_RANGE)
    if not 1 <= radius <= max_range:
        raise TcaError(f"the range must be from 1 to {max_range}")
    side = 2 * radius + 1
    if text in SHAPES:
        return _make_named(text, radius)
    if custom := CUSTOM_SHAPE.fullmatch(text):
        return Neighbourhood("custom shape", _parse_bits(custom["bits"], side), tiling=custom["tiling"])
    if weighted := WEIGHTED_SHAPE.fullmatch(text):
        return Neighbourhood(
            "weighted square",
            _parse_weights(weighted["weights"], side),
            is_weighted=True,
            state_weights=tuple(_hex_digits(weighted["state_weights"] or "").tolist()),
            tiling=weighted["tiling"],
        )
    raise TcaError(f"after N comes the shape: one of {' '.join(SHAPES)}, or @ or W and hexadecimal digits")


def _make_named(letter: str, radius: int) -> Neighbourhood:
    shape = SHAPES[letter]
    reach = 2 * radius if letter == TRIANGLE else radius  # A row of triangles has two to each unit of length.
    side = 2 * reach + 1
    y, x = np.indices((side, side)) - reach
    weights = shape.weight_at(x, y, radius).astype(np.int32)
    if letter != GAUSSIAN:
        weights[reach, reach] = 0
    return Neighbourhood(shape.name, weights, tiling=shape.tiling)


def _parse_bits(text: str, side: int) -> Array:
    digit_count = side**2 // BITS_PER_DIGIT
    if len(text) != digit_count:
        raise TcaError(f"at this range, N@ takes {digit_count} hexadecimal digits")
    highest_bit_first = np.arange(BITS_PER_DIGIT)[::-1]
    bits = ((_hex_digits(text)[:, None] >> highest_bit_first) & 1).ravel()
    centre = side**2 // 2
    return np.insert(bits, centre, 0).reshape(side, side)


def _parse_weights(text: str, side: int) -> Array:
    if len(text) not in (side**2, 2 * side**2):
        raise TcaError(f"at this range, NW takes {side**2} or {2 * side**2} hexadecimal digits")
    digits = _hex_digits(text)
    if len(digits) == side**2:
        values = digits
        sign_bit = 0x8
    else:
        values = 16 * digits[::2] + digits[1::2]
        sign_bit = 0x80
    return np.where(values >= sign_bit, -(values - sign_bit), values).reshape(side, side)


def _hex_digits(text: str) -> Array:
    return np.array([int(digit, 16) for digit in text], np.int32)
