"""Holds back frames that would make the screen flash (WCAG 2.3.1).

A flash is a pair of opposing changes of a tenth in relative luminance, or in saturated red, over about a 36th of the
screen. There may be at most three in a second. The guard measures the colours as they are sent, and averages them over
a *window* of that size, at many overlapping places. For each place it counts the *turns*, at which the average has
swung far enough from its last extreme in the other direction.
"""

from functools import lru_cache

import numpy as np

from tca.render.colour import linear
from tca.sim.arrays import Array
from tca.terminal.depth import Depth, terminal_colours

MIN_SWING = 0.08
"""The change that makes a turn. It is less than a tenth, to allow for an area that lies between two windows."""
MAX_TURNS = 5
"""The most changes of direction in one period. Three flashes, each a rise and a fall, would be six.

The limit is one less, because a slow change that began before the period may become a seventh turn inside it.
"""
PERIOD_SECONDS = 1.05
"""The time within which no window may make more than `MAX_TURNS`: a second, with a margin for late frames."""
WINDOWS_ACROSS_SCREEN = 6
"""The screen is this many times as wide as a window, and this many times as tall."""
MAX_WINDOW_PLACES = 41
"""The most places that the window is put at, along each axis."""
RISING = 1
FALLING = -1

_LINEAR_LIGHT = linear(np.arange(256)).astype(np.float32)
"""The light that each of a channel's 256 values gives out, from 0 to 1."""
_LUMINANCE_WEIGHTS = (0.2126, 0.7152, 0.0722)
_REDNESS_WEIGHTS = (0.5, -0.5, -0.5)
_MEASURE_WEIGHTS = np.array([_LUMINANCE_WEIGHTS, _REDNESS_WEIGHTS], np.float32)


@lru_cache
def _light_of_codes(depth: Depth) -> Array:
    """Return the light of each of a terminal's colours, indexed [channel, code]."""
    return np.asarray(_LINEAR_LIGHT[terminal_colours(depth)].T.copy())


@lru_cache(maxsize=8)
def _window_weights(length: int) -> Array:
    """Return the weights that average each window along one axis of the screen, indexed [window, pixel]."""
    side = max(1, length // WINDOWS_ACROSS_SCREEN)
    starts = np.linspace(0, length - side, min(MAX_WINDOW_PLACES, length - side + 1)).round()[:, None]
    pixels = np.arange(length)
    is_in_window = (pixels >= starts) & (pixels < starts + side)
    return np.asarray(is_in_window / side, np.float32)


def luminance_and_redness(codes: Array, depth: Depth) -> Array:
    """Return the luminance and the redness of some pixels' codes, indexed [measure, y, x]."""
    if depth == Depth.TRUE:
        # A code is 0xRRGGBB in 32 bits, so on a little-endian machine its first three bytes are blue, green and red.
        blue_green_red = codes[..., None].view(np.uint8)[..., :3]
        light = _LINEAR_LIGHT.take(blue_green_red[..., ::-1].transpose(2, 0, 1))
    else:
        light = _light_of_codes(depth).take(codes, axis=1)
    return np.asarray(_MEASURE_WEIGHTS @ light.reshape(3, -1)).reshape(len(_MEASURE_WEIGHTS), *codes.shape)


class FlashGuard:
    """Watches the frames that go to one screen, and refuses any that would make part of it flash."""

    def __init__(self) -> None:
        self._start_watching(np.zeros(0))

    def _start_watching(self, levels: Array) -> None:
        # Each of these has an entry for each measure of each window.
        self._lowest = levels
        """The lowest level since the last turn."""
        self._highest = levels
        """The highest level since the last turn."""
        self._direction = np.zeros(len(levels), np.int8)
        """`RISING` or `FALLING`, by the last turn, or 0 before the first."""
        self._turn_times = np.full((len(levels), MAX_TURNS), -np.inf)
        """The times of the latest turns, with the oldest first."""

    def admits(self, screen: Array, now: float) -> bool:
        """Say whether a screen with this luminance and redness may be shown. If so, it is taken to have been."""
        _, height, width = screen.shape
        levels = (_window_weights(height) @ screen @ _window_weights(width).T).ravel()
        if levels.shape != self._lowest.shape:
            self._start_watching(levels)
        turns_up = (levels - self._lowest >= MIN_SWING) & (self._direction != RISING)
        turns_down = (self._highest - levels >= MIN_SWING) & (self._direction != FALLING)
        turning = np.flatnonzero(turns_up | turns_down)
        oldest_turn_times = self._turn_times[turning, 0]
        if (now - oldest_turn_times < PERIOD_SECONDS).any():
            return False

        self._lowest = np.minimum(self._lowest, levels)
        self._highest = np.maximum(self._highest, levels)
        self._lowest[turning] = self._highest[turning] = levels[turning]
        self._direction[turning] = np.where(turns_up[turning], RISING, FALLING)
        self._turn_times[turning] = np.column_stack([self._turn_times[turning, 1:], np.full(len(turning), now)])
        return True
