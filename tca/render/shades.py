"""Turns the values of cells into colours, at the size of a picture."""

import math
from functools import lru_cache

import numpy as np

from tca.render.colour import BACKDROP, from_oklab, pack, to_oklab, unpack
from tca.render.palettes import ENTRIES, ramp, state_colours
from tca.render.picture import Drawing
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Layered
from tca.sim.world import Size

GENERATOR = 0xFF2A2A


class Shader:
    """A world's colours, for one picture."""

    def __init__(self, drawing: Drawing) -> None:
        world, style, camera = drawing[:3]
        self.quantity = world.recipe.rule.quantities.index(camera.quantity)
        self.discrete = isinstance(world, Discrete)
        self.low, self.high = drawing.span
        self._blend = camera.blend and not self.discrete
        self._stretched = style.range != "full"
        if isinstance(world, Discrete):
            self.table = state_colours(style.palette, world.states)
        else:
            self.table = ramp(style.palette, style.bands)
            if style.contrast != 1:
                self.table = self.table.take(
                    np.ceil(np.linspace(0, 1, ENTRIES) ** style.contrast * (ENTRIES - 1)).astype(int)
                )
            if style.shift:  # There and back, so that the turning palette has no seam.
                self.table = np.roll(np.r_[self.table, self.table[::-1]], int(2 * ENTRIES * style.shift))
        self.ground = int(self.table[0]) if self.discrete else None
        self.backdrop = BACKDROP if self.ground is None else self.ground
        if isinstance(world, Layered) and not self.quantity:  # Its empty space is the palette's first colour.
            self.backdrop = int(self.table[0])
        self._world = world
        self._palette = style.palette

    def shaded(self, box: Region, across: float, down: float, size: Size) -> Array:
        """The colours of a box of a continuous world, at so many cells to a pixel."""
        world = self._world
        if isinstance(world, Layered) and not self.quantity and len(layers := world.layers(box)) > 1:
            layers = np.array([self.resized(layer, across, down, size) for layer in layers])
            return _by_channel(self.fraction(layers), self._palette)
        return self.pixels(world.window(box, self.quantity), across, down, size)

    def pixels(self, values: Array, across: float, down: float, size: Size) -> Array:
        """Cells that share a pixel are coloured first, since a palette of many bands makes noise of their mean."""
        if across <= 1:
            return self.colours(self.resized(values, across, down, size))
        size = _covered(values, across, down, size)
        return averaged(self.colours(values), size, _within(values, across, down, size))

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
        size = _covered(values, across, down, size)
        if not self._blend or across == down == 1:
            rows = np.minimum((np.arange(size.height) * down + 1e-6).astype(int), height - 1)
            columns = np.minimum((np.arange(size.width) * across + 1e-6).astype(int), width - 1)
            return np.asarray(values.take(rows, 0).take(columns, 1))

        from PIL import Image

        image = Image.fromarray(np.ascontiguousarray(values, np.float32))
        method = Image.Resampling.HAMMING if across > 1 else Image.Resampling.BILINEAR
        return np.asarray(image.resize(size, method, _within(values, across, down, size)))


def _covered(values: Array, across: float, down: float, size: Size) -> Size:
    """As much of `size` as the values reach."""
    height, width = values.shape
    return Size(
        min(size.width, max(1, math.ceil(width / across - 1e-6))),
        min(size.height, max(1, math.ceil(height / down - 1e-6))),
    )


def _within(values: Array, across: float, down: float, size: Size) -> tuple[float, float, float, float]:
    return 0, 0, min(size.width * across, values.shape[1]), min(size.height * down, len(values))


def averaged(pixels: Array, size: Size, box: tuple[float, float, float, float] | None = None) -> Array:
    """The pixels, or those within the left, top, right and bottom of `box`, shrunk to `size`."""
    from PIL import Image

    image = Image.frombytes("RGBX", pixels.shape[::-1], pixels.astype("<u4").tobytes())
    shrunk = image.resize(size, Image.Resampling.BOX, box).tobytes()
    return np.asarray(np.frombuffer(shrunk, "<u4").reshape(size.height, size.width) & 0xFFFFFF)


@lru_cache(maxsize=16)
def _lights(palette: str, channels: int) -> Array:
    """The palette's darkest colour, and then one for each channel. Their hues lie on each side of its middle one."""
    darkest, middle = unpack(ramp(palette, 2)[[1, ENTRIES // 2]])
    _, a, b = to_oklab(middle)
    hues = np.arctan2(b, a) + np.linspace(-1, 1, channels) * (1.4 if channels <= 3 else 2.4)
    lights = from_oklab(np.stack([np.full(channels, 0.68), 0.19 * np.cos(hues), 0.19 * np.sin(hues)], axis=1))
    return np.vstack([darkest, lights]).astype(np.float32) / 255


def _by_channel(layers: Array, palette: str) -> Array:
    """The channels add as coloured lights do, so where all are full it is nearly white."""
    ground, *lights = _lights(palette, len(layers))
    shade = 1 - ground
    for layer, light in zip(layers, lights, strict=True):
        shade = shade * (1 - layer[..., None] * light)
    return pack(255 * (1 - shade))


def centred(pixels: Array, size: Size, backdrop: int) -> Array:
    height, width = pixels.shape
    if (width, height) == size:
        return pixels
    canvas = np.full((size.height, size.width), backdrop, np.uint32)
    top, left = (size.height - height) // 2, (size.width - width) // 2
    canvas[top : top + height, left : left + width] = pixels
    return canvas
