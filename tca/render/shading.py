"""Turns the values of cells into colours, at the size of a picture."""

import math

import numpy as np

from tca.render.colour import BACKDROP
from tca.render.palettes import ENTRIES, ramp, state_colours
from tca.render.picture import Drawing
from tca.sim.arrays import Array
from tca.sim.protocols import Discrete
from tca.sim.world import Size

GENERATOR = 0xFF2A2A


class Shader:
    """A world's colours, for one picture."""

    def __init__(self, drawing: Drawing) -> None:
        world, style, camera = drawing[:3]
        self.quantity = world.recipe.rule.quantities.index(camera.quantity)
        self.discrete, (self.low, self.high) = isinstance(world, Discrete), drawing.span
        self._blend, self._stretched = camera.blend and not self.discrete, style.range == "auto"
        if isinstance(world, Discrete):
            self.table = state_colours(style.palette, world.states)
        else:
            self.table = ramp(style.palette, style.bands)
            if style.shift:  # There and back, so that the turning palette has no seam.
                self.table = np.roll(np.r_[self.table, self.table[::-1]], int(2 * ENTRIES * style.shift))
        self.ground = int(self.table[0]) if self.discrete else None
        self.backdrop = BACKDROP if self.ground is None else self.ground

    def fraction(self, values: Array) -> Array:
        """How far up the span each value lies."""
        return np.asarray(np.clip((values - self.low) / (self.high - self.low), 0, 1))

    def colours(self, values: Array) -> Array:
        if self.discrete:
            return self.table.take(values, mode="clip")
        entries = (values - np.float32(self.low)) * np.float32((ENTRIES - 1) / (self.high - self.low))
        # The two end entries mark clamped cells, which the ends of a stretched range are not.
        margin = int(self._stretched)
        return self.table.take(entries.clip(margin, ENTRIES - 1 - margin).astype(np.intp))

    def resized(self, values: Array, across: float, down: float, size: Size) -> Array:
        """`values` at so many cells to a pixel, cut off where either they or `size` run out."""
        height, width = values.shape
        size = Size(
            min(size.width, max(1, math.ceil(width / across - 1e-6))),
            min(size.height, max(1, math.ceil(height / down - 1e-6))),
        )
        if not self._blend or across == down == 1:
            rows = np.minimum((np.arange(size.height) * down + 1e-6).astype(int), height - 1)
            columns = np.minimum((np.arange(size.width) * across + 1e-6).astype(int), width - 1)
            return np.asarray(values.take(rows, 0).take(columns, 1))

        from PIL import Image

        # Past three cells to a pixel, more samples only cost time.
        skip_x, skip_y = max(1, int(across / 3)), max(1, int(down / 3))
        image = Image.fromarray(np.ascontiguousarray(values[::skip_y, ::skip_x], np.float32))
        box = (
            0,
            0,
            min(size.width * across / skip_x, image.width),
            min(size.height * down / skip_y, image.height),
        )
        method = Image.Resampling.HAMMING if across > 1 else Image.Resampling.BILINEAR
        return np.asarray(image.resize(size, method, box))


def centred(pixels: Array, size: Size, backdrop: int) -> Array:
    height, width = pixels.shape
    if (width, height) == size:
        return pixels
    canvas = np.full((size.height, size.width), backdrop, np.uint32)
    top, left = (size.height - height) // 2, (size.width - width) // 2
    canvas[top : top + height, left : left + width] = pixels
    return canvas
