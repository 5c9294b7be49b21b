"""The light that cells leave behind them, as on a slow phosphor. Unlike ages, it works on the endless plane."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tca.render.palettes import ENTRIES, has_anchors, ramp
from tca.render.viewport import Viewport
from tca.sim.arrays import Array

HALF_LIFE = 30
"""In steps."""
BRIGHTEST = 0.62
"""How far up the palette a cell that has just died is."""
FAR = Fraction(10**9)
"""A move of more pixels than this is out of sight anyway, and might be too large for a float."""


class Glow(NamedTuple):
    levels: Array
    """From 0 to 1, for each pixel."""
    port: Viewport
    generation: int

    def colours(self, palette: str) -> Array:
        shades = ramp("mono" if has_anchors(palette) else palette, 2)
        return shades.take((self.levels * (BRIGHTEST * ENTRIES)).astype(np.intp))

    def seen_from(self, port: Viewport) -> Array:
        """The light stays with its cells when the camera moves."""
        if port == self.port:
            return self.levels
        levels = np.pad(self.levels, 1)
        for axis, moved in enumerate((port.x - self.port.x, port.y - self.port.y)):
            old, new = self.port.scales[axis], port.scales[axis]
            first, ratio = (float(max(-FAR, min(each / old, FAR))) for each in (moved, new))
            places = np.floor(first + (np.arange(port.size[axis]) + 0.5) * ratio) + 1
            levels = levels.take(places.clip(0, self.port.size[axis] + 1).astype(int), 1 - axis)
        return levels


def _spread(levels: Array, share: float) -> Array:
    """Each pixel moves `share` of the way to the mean of itself and its four neighbours."""
    padded = np.pad(levels, 1, "edge")
    mean = (levels + padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]) / 5
    return np.asarray(levels + share * (mean - levels))


def glow_after(last: Glow | None, is_live: Array, port: Viewport, generation: int) -> Glow:
    levels = is_live.astype(np.float32)
    if last and 0 <= (steps := generation - last.generation) < 20 * HALF_LIFE:
        levels = np.maximum(levels, _spread(last.seen_from(port), min(steps, 3) / 3) * 0.5 ** (steps / HALF_LIFE))
    return Glow(levels, port, generation)
