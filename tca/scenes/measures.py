"""Measurements of a picture in shades of grey."""

import math

import numpy as np

from tca.sim.arrays import Array

ALIKE = 0.6
"""The correlation at which two pictures count as having moved apart."""


def correlation(a: Array, b: Array) -> float:
    a, b = a - a.mean(), b - b.mean()
    return float(np.vdot(a, b) / (math.sqrt(np.vdot(a, a)) * math.sqrt(np.vdot(b, b)) or 1))


def grain_of(levels: Array, axis: int = 1) -> float:
    """The shift, in cells, at which a picture has moved apart from itself."""
    last = 1.0
    for shift in range(1, 24):
        if (alike := correlation(levels, np.roll(levels, shift, axis))) < ALIKE:
            return shift - (ALIKE - alike) / (last - alike)
        last = alike
    return 24
