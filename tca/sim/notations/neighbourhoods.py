"""The neighbourhoods of Larger than Life and HROT, as they are spelled after the N."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array

SHAPES: dict[str, tuple[str, Callable[[Array, Array, int], Array]]] = {
    "M": ("square", lambda x, y, r: abs(x) <= r),
    "N": ("diamond", lambda x, y, r: abs(x) + abs(y) <= r),
    "C": ("circle", lambda x, y, r: x**2 + y**2 <= r**2 + r),
    "2": ("disc", lambda x, y, r: x**2 + y**2 <= r**2),
    "B": ("checkerboard", lambda x, y, r: (x + y) % 2 == 1),
    "D": ("checkerboard", lambda x, y, r: (x + y) % 2 == 0),
    "+": ("cross", lambda x, y, r: x * y == 0),
    "X": ("saltire", lambda x, y, r: abs(x) == abs(y)),
    "*": ("star", lambda x, y, r: (x * y == 0) | (abs(x) == abs(y))),
    "#": ("hash", lambda x, y, r: (abs(x) == 1) | (abs(y) == 1)),
    "H": ("hexagon", lambda x, y, r: abs(x - y) <= r),
    "A": ("asterisk", lambda x, y, r: (x * y == 0) | (x == y)),
    "3": ("tripod", lambda x, y, r: ((x * y == 0) & (x + y < 0)) | ((x == y) & (x > 0))),
    "L": ("triangle", lambda x, y, r: (abs(y) <= r) & (abs(x) <= 2 * r - abs(y) + (y < 0))),
    "G": ("Gaussian", lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y))),
}
"""The name of each, and the weight of the cell at x and y for a range r."""
FARTHEST = {"L": 250, "G": 50}
FARTHEST_OTHERWISE = 500


class Neighbourhood(NamedTuple):
    name: str
    weights: Array
    """A square. Unless `is_weighted`, the cell itself counts as much as its middle says, or one more with M1."""
    is_weighted: bool = False
    state_weights: tuple[int, ...] = ()
    tiling: str = ""
    """H for hexagons, or L for triangles, where every other cell has the neighbourhood upside down."""

    @property
    def most(self) -> int:
        return int(self.weights.clip(0).sum()) * max(self.state_weights, default=1)


@lru_cache(maxsize=16)
def neighbourhood_of(text: str, radius: int) -> Neighbourhood:
    """`text` is in capitals."""
    if not 1 <= radius <= (farthest := FARTHEST.get(text, FARTHEST_OTHERWISE)):
        raise TcaError(f"the range must be from 1 to {farthest}")
    side = 2 * radius + 1
    if text in SHAPES:
        reach = 2 * radius if text == "L" else radius
        y, x = np.indices((2 * reach + 1,) * 2) - reach
        weights = SHAPES[text][1](x, y, radius).astype(np.int32)
        weights[reach, reach] *= text == "G"
        return Neighbourhood(SHAPES[text][0], weights, tiling="H" if text in "HA3" else "L" if text == "L" else "")
    if found := re.fullmatch(r"@([0-9A-F]*)([HL]?)", text):
        if len(found[1]) != side**2 // 4:
            raise TcaError(f"at this range, N@ takes {side**2 // 4} hexadecimal digits")
        bits = (_digits(found[1])[:, None] >> np.arange(3, -1, -1) & 1).ravel()
        return Neighbourhood("custom shape", np.insert(bits, side**2 // 2, 0).reshape(side, side), tiling=found[2])
    if found := re.fullmatch(r"W([0-9A-F]*)(?:,([0-9A-F]+))?([HL]?)", text):
        if len(found[1]) not in (side**2, 2 * side**2):
            raise TcaError(f"at this range, NW takes {side**2} or {2 * side**2} hexadecimal digits")
        digits = _digits(found[1])
        weights, sign = (digits, 8) if len(digits) == side**2 else (16 * digits[::2] + digits[1::2], 128)
        weights = np.where(weights >= sign, sign - weights, weights).reshape(side, side)
        return Neighbourhood("weighted square", weights, True, tuple(_digits(found[2] or "").tolist()), found[3])
    raise TcaError(f"after N comes the shape: one of {' '.join(SHAPES)}, or @ or W and hexadecimal digits")


def _digits(text: str) -> Array:
    return np.array([int(digit, 16) for digit in text], np.int32)
