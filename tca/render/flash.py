"""Holds back frames that would make the screen flash (WCAG 2.3.1).

A flash is a pair of opposing changes of a tenth in relative luminance, or in saturated red. The guard
measures the colours as they are sent, and lets each large region change direction four times a second.
"""

from functools import cache

import numpy as np

from tca.render.colour import linear
from tca.render.depth import Depth, terminal_colours
from tca.sim.arrays import Array

SWING = 0.08
GAP = 0.25
_LIGHT = linear(np.arange(256)).astype(np.float32)
_MEASURES = np.array([[0.2126, 0.7152, 0.0722], [0.5, -0.5, -0.5]], np.float32)


@cache
def _light_of(depth: Depth) -> Array:
    return np.asarray(_LIGHT[terminal_colours(depth)].T.copy())


@cache
def _regions(length: int) -> Array:
    """Weights that average the whole of an axis, and three overlapping halves of it."""
    places = (np.arange(length) + 0.5) / length
    weights = np.array(
        [np.abs(places - middle) <= reach for middle, reach in ((0.5, 0.5), (0.25, 0.25), (0.5, 0.25), (0.75, 0.25))]
    )
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1), np.float32)


def levels(codes: Array, depth: Depth) -> Array:
    """Luminance and redness, indexed [measure, region]. Region 0 is the whole picture."""
    if depth == Depth.TRUE:
        light = _LIGHT.take(codes[..., None].view(np.uint8)[..., 2::-1].transpose(2, 0, 1))
    else:
        light = _light_of(depth).take(codes, axis=1)
    height, width = codes.shape
    return np.asarray(_MEASURES @ (_regions(height) @ light @ _regions(width).T).reshape(3, -1))


class FlashGuard:
    def __init__(self) -> None:
        self._low = self._high = self._direction = self._turned = np.zeros(0)

    def admits(self, measured: Array, now: float) -> bool:
        """Whether a frame with these `levels` may be shown. If so, it is taken to have been."""
        measured = measured.ravel()
        if measured.shape != self._low.shape:
            self._low = self._high = measured
            self._direction, self._turned = np.zeros(len(measured)), np.full(len(measured), now)
        rises = (measured - self._low >= SWING) & (self._direction <= 0)
        falls = (self._high - measured >= SWING) & (self._direction >= 0)
        turns = rises | falls
        if (turns & (now - self._turned < GAP)).any():
            return False
        self._direction = np.where(rises, 1, np.where(falls, -1, self._direction))
        self._turned = np.where(turns, now, self._turned)
        self._low = np.where(turns, measured, np.minimum(self._low, measured))
        self._high = np.where(turns, measured, np.maximum(self._high, measured))
        return True
