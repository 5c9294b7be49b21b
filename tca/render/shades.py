"""Turns the values of a continuous world, or of a row of cells, into colours at the size of a picture.

Throughout, `across` and `down` are the cells to a pixel along each axis. They are below 1 when cells are magnified.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

import math
from functools import lru_cache

import numpy as np

from tca.render.colour import BACKDROP, WHITE, from_hues, pack, to_oklab, unpack
from tca.render.palettes import ENTRIES, plain_ramp, ramp, state_colours
from tca.render.picture import Drawing
from tca.render.style import Style
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Layered
from tca.sim.world import Size

SLACK = 1e-6
"""A place within this of a whole number of cells or pixels is taken to be whole, whatever rounding did to it."""
CHANNEL_LIGHTNESS = 0.68
CHANNEL_CHROMA = 0.19
FEW_CHANNELS_HUE_SPREAD = 1.4
"""How far to each side of the palette's hue, in radians, the colours of up to three channels reach."""
MANY_CHANNELS_HUE_SPREAD = 2.4


class Shader:
    """Colours a world's values for one picture."""

    def __init__(self, drawing: Drawing) -> None:
        world, style, camera = drawing.world, drawing.style, drawing.camera
        self.quantity = world.recipe.rule.quantities.index(camera.quantity)
        """The index of the quantity that is shown, such as one of a cell's values or its rate of change."""
        self._world = world
        self._palette = style.palette
        self._low, self._high = drawing.span
        self._is_discrete = isinstance(world, Discrete)
        self._blends = camera.blend and not self._is_discrete
        self._covers_full_range = style.range == "full"
        self._table = state_colours(style.palette, world.states) if isinstance(world, Discrete) else _styled_ramp(style)
        first_colour = int(self._table[0])
        self.ground = first_colour if self._is_discrete else None
        """The colour of state 0, if the cells are discrete."""
        has_empty_space = self._is_discrete or (isinstance(world, Layered) and self.quantity == 0)
        self.backdrop = first_colour if has_empty_space else BACKDROP
        """The colour round the world."""

    def draw_box(self, box: Region, across: float, down: float, size: Size) -> Array:
        """Draw a box of a continuous world. One with several layers gets a colour for each."""
        world = self._world
        if isinstance(world, Layered) and self.quantity == 0:
            layers = world.layers(box)
            if len(layers) > 1:
                resized = np.array([self.resize(layer, across, down, size) for layer in layers])
                return _add_coloured_lights(self.fraction(resized), self._palette)
        return self.draw_values(world.window(box, self.quantity), across, down, size)

    def draw_values(self, values: Array, across: float, down: float, size: Size) -> Array:
        """Resize and colour some cells. The result is cut off where either they or `size` run out."""
        if across <= 1:
            return self.colours(self.resize(values, across, down, size))
        # Cells that share a pixel are coloured first, and then averaged. If the palette runs through its colours many
        # times, the colour of their mean value would be noise.
        size = _size_covered(values, across, down, size)
        return shrink(self.colours(values), size, _cells_shown(values, across, down, size))

    def fraction(self, values: Array) -> Array:
        """Give how far up the palette's span each value lies, from 0 to 1."""
        return np.asarray(np.clip((values - self._low) / (self._high - self._low), 0, 1))

    def colours(self, values: Array) -> Array:
        """Give the colour of each value."""
        if self._is_discrete:
            return self._table.take(values, mode="clip")
        entries = (values - np.float32(self._low)) * np.float32((ENTRIES - 1) / (self._high - self._low))
        # In some palettes the two end entries are special colours, for cells that are at the limits of the rule. They
        # are left out unless the span is those limits.
        margin = 0 if self._covers_full_range else 1
        return self._table.take(entries.clip(margin, ENTRIES - 1 - margin).astype(np.intp))

    def resize(self, values: Array, across: float, down: float, size: Size) -> Array:
        """Resample values to one for each pixel. The result is cut off where either they or `size` run out."""
        height, width = values.shape
        size = _size_covered(values, across, down, size)
        if not self._blends or across == down == 1:
            rows = np.minimum((np.arange(size.height) * down + SLACK).astype(int), height - 1)
            columns = np.minimum((np.arange(size.width) * across + SLACK).astype(int), width - 1)
            return np.asarray(values.take(rows, axis=0).take(columns, axis=1))

        from PIL import Image

        image = Image.fromarray(np.ascontiguousarray(values, np.float32))
        method = Image.Resampling.HAMMING if across > 1 else Image.Resampling.BILINEAR
        return np.asarray(image.resize(size, method, _cells_shown(values, across, down, size)))


def _styled_ramp(style: Style) -> Array:
    """Make the palette's ramp, with the style's contrast and shift."""
    table = ramp(style.palette, style.bands)
    if style.contrast != 1:
        curve = np.linspace(0, 1, ENTRIES) ** style.contrast
        table = table.take(np.ceil(curve * (ENTRIES - 1)).astype(int))
    if style.shift:
        there_and_back = np.concatenate([table, table[::-1]])  # So that the turning palette has no seam.
        table = np.roll(there_and_back, int(len(there_and_back) * style.shift))
    return table


def _size_covered(values: Array, across: float, down: float, size: Size) -> Size:
    """Give as much of a size in pixels as the values reach."""
    height, width = values.shape
    return Size(
        min(size.width, max(1, math.ceil(width / across - SLACK))),
        min(size.height, max(1, math.ceil(height / down - SLACK))),
    )


def _cells_shown(values: Array, across: float, down: float, size: Size) -> tuple[float, float, float, float]:
    """Give the left, top, right and bottom of the part of the values that fits in a size in pixels."""
    height, width = values.shape
    return 0, 0, min(size.width * across, width), min(size.height * down, height)


def shrink(pixels: Array, size: Size, box: tuple[float, float, float, float] | None = None) -> Array:
    """Shrink pixels to a size by averaging. `box` is the left, top, right and bottom of the part to use."""
    from PIL import Image

    # Each byte is averaged by itself, so it does not matter that the channels are really in another order.
    image = Image.frombytes("RGBX", pixels.shape[::-1], pixels.astype("<u4").tobytes())
    shrunk = image.resize(size, Image.Resampling.BOX, box).tobytes()
    return np.asarray(np.frombuffer(shrunk, "<u4").reshape(size.height, size.width) & WHITE)  # Clear the X byte.


@lru_cache(maxsize=16)
def _channel_lights(palette: str, channels: int) -> Array:
    """Give the palette's darkest colour and then a colour for each channel, as rows of red, green and blue up to 1.

    The channels' hues lie on each side of the hue in the middle of the palette.
    """
    darkest, middle = unpack(plain_ramp(palette)[[1, ENTRIES // 2]])
    _, redness, yellowness = to_oklab(middle)
    spread = FEW_CHANNELS_HUE_SPREAD if channels <= 3 else MANY_CHANNELS_HUE_SPREAD
    hues = np.arctan2(yellowness, redness) + np.linspace(-1, 1, channels) * spread
    lights = from_hues(np.full(channels, CHANNEL_LIGHTNESS), CHANNEL_CHROMA, hues)
    return np.vstack([darkest, lights]).astype(np.float32) / 255


def _add_coloured_lights(layers: Array, palette: str) -> Array:
    """Colour several layers as lights that shine on one screen, so that where all are full it is nearly white."""
    ground, *lights = _channel_lights(palette, len(layers))
    darkness = 1 - ground
    for layer, light in zip(layers, lights, strict=True):
        darkness = darkness * (1 - layer[..., None] * light)
    return pack(255 * (1 - darkness))


def centre(pixels: Array, size: Size, backdrop: int) -> Array:
    """Put pixels in the middle of a picture of the given size, which is at least as large."""
    height, width = pixels.shape
    if (width, height) == size:
        return pixels
    canvas = np.full((size.height, size.width), backdrop, np.uint32)
    top = (size.height - height) // 2
    left = (size.width - width) // 2
    canvas[top : top + height, left : left + width] = pixels
    return canvas
