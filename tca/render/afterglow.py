"""The light that live cells leave behind them, as on a slow phosphor.

It is kept for each pixel and not for each cell, so unlike the ages of cells it works on the endless plane.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tca.render.palettes import ENTRIES, has_anchors, plain_ramp
from tca.render.viewport import Viewport
from tca.sim.arrays import Array

HALF_LIFE_STEPS = 30
"""The generations in which a glow fades to half."""
MAX_GLOW_STEPS = 20 * HALF_LIFE_STEPS
"""The generations after which nothing is left of a glow."""
STEPS_PER_BLUR = 3
"""The generations in which a glow spreads as far as it can in one frame."""
BRIGHTEST_GLOW = 0.62
"""How far up the palette, from 0 to 1, the glow of a cell that has just died is."""
MAX_SHIFT_PIXELS = Fraction(10**9)
"""A larger move of the camera is out of sight anyway, and might be too large for a float."""


class Glow(NamedTuple):
    """The afterglow in one picture, with the viewport and the generation of that picture."""

    levels: Array
    """The brightness of each pixel, from 0 to 1."""
    port: Viewport
    generation: int

    def colours(self, palette: str) -> Array:
        shades = plain_ramp("mono" if has_anchors(palette) else palette)
        return shades.take((self.levels * (BRIGHTEST_GLOW * ENTRIES)).astype(np.intp))

    def levels_in(self, port: Viewport) -> Array:
        """Resample the levels for another viewport, so that the light stays with its cells when the camera moves."""
        if port == self.port:
            return self.levels
        levels = np.pad(self.levels, 1)  # All that was out of view is taken from this dark border.
        for axis, cells_moved in enumerate((port.x - self.port.x, port.y - self.port.y)):
            old_scale = self.port.scales[axis]
            first = _bounded_float(cells_moved / old_scale)
            old_pixels_per_pixel = _bounded_float(port.scales[axis] / old_scale)
            old_pixels = np.floor(first + (np.arange(port.size[axis]) + 0.5) * old_pixels_per_pixel)
            in_padded = (old_pixels + 1).clip(0, self.port.size[axis] + 1).astype(int)
            levels = levels.take(in_padded, axis=1 - axis)  # The array is indexed [y, x].
        return levels


def _bounded_float(pixels: Fraction) -> float:
    return float(max(-MAX_SHIFT_PIXELS, min(pixels, MAX_SHIFT_PIXELS)))


def _blur(levels: Array, share: float) -> Array:
    """Move each pixel `share` of the way to the mean of itself and its four neighbours."""
    padded = np.pad(levels, 1, "edge")
    mean = (levels + padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]) / 5
    return np.asarray(levels + share * (mean - levels))


def next_glow(last: Glow | None, is_live: Array, port: Viewport, generation: int) -> Glow:
    """Make the glow of a new picture: full at its live pixels, and elsewhere the last glow, spread and faded."""
    levels = is_live.astype(np.float32)
    if last:
        steps = generation - last.generation
        if 0 <= steps < MAX_GLOW_STEPS:
            spread = _blur(last.levels_in(port), min(steps / STEPS_PER_BLUR, 1))
            levels = np.maximum(levels, spread * 0.5 ** (steps / HALF_LIFE_STEPS))
    return Glow(levels, port, generation)
