"""Holds back frames that would make the screen flash (WCAG 2.3.1).

A flash is a pair of opposing changes of a tenth in relative luminance, or in saturated red, over about a 36th
of the screen. The guard measures the colours as they are sent, in a window of that size that slides across them.
"""

from functools import lru_cache

import numpy as np

from tca.render.colour import linear
from tca.sim.arrays import Array
from tca.terminal.depth import Depth, terminal_colours

SWING = 0.08
"""Less than a tenth, which allows for an area that lies between two of the window's places."""
MOST_TURNS, SECONDS = 5, 1.05
"""Three flashes are six turns. One is kept in hand, since a change that began earlier may reach a tenth only now."""
PLACES = 41
"""Of the window, along each axis."""
_LIGHT = linear(np.arange(256)).astype(np.float32)
_MEASURES = np.array([[0.2126, 0.7152, 0.0722], [0.5, -0.5, -0.5]], np.float32)


@lru_cache
def _light_of(depth: Depth) -> Array:
    return np.asarray(_LIGHT[terminal_colours(depth)].T.copy())


@lru_cache(maxsize=8)
def _windows(length: int) -> Array:
    """For each place of the window along an axis, the weights that average it."""
    side = max(1, length // 6)
    starts = np.linspace(0, length - side, min(PLACES, length - side + 1)).round()[:, None]
    return np.asarray(((np.arange(length) >= starts) & (np.arange(length) < starts + side)) / side, np.float32)


def measures(codes: Array, depth: Depth) -> Array:
    """Luminance and redness, indexed [measure, y, x]."""
    if depth == Depth.TRUE:
        light = _LIGHT.take(codes[..., None].view(np.uint8)[..., 2::-1].transpose(2, 0, 1))
    else:
        light = _light_of(depth).take(codes, axis=1)
    return np.asarray(_MEASURES @ light.reshape(3, -1)).reshape(2, *codes.shape)


class FlashGuard:
    def __init__(self) -> None:
        self._low = self._high = self._direction = np.zeros(0)
        self._turns = np.zeros((0, MOST_TURNS))
        """When each window last changed direction, the oldest time first."""

    def admits(self, screen: Array, now: float) -> bool:
        """Whether a screen with these `measures` may be shown. If so, it is taken to have been."""
        levels = (_windows(screen.shape[1]) @ screen @ _windows(screen.shape[2]).T).ravel()
        if levels.shape != self._low.shape:
            self._low = self._high = levels
            self._direction, self._turns = np.zeros(len(levels), np.int8), np.full((len(levels), MOST_TURNS), -np.inf)
        rises = (levels - self._low >= SWING) & (self._direction <= 0)
        falls = (self._high - levels >= SWING) & (self._direction >= 0)
        turning = np.flatnonzero(rises | falls)
        if (now - self._turns[turning, 0] < SECONDS).any():
            return False
        self._low, self._high = np.minimum(self._low, levels), np.maximum(self._high, levels)
        self._low[turning] = self._high[turning] = levels[turning]
        self._direction[turning] = np.where(rises[turning], 1, -1)
        self._turns[turning] = np.column_stack([self._turns[turning, 1:], np.full(len(turning), now)])
        return True
