"""How many colours a terminal has, and how to turn each pixel of a picture into the nearest of them."""

from enum import IntEnum
from functools import cache

import numpy as np

from tca.render.colour import BAYER, from_hex, to_oklab, unpack
from tca.render.picture import Picture
from tca.sim.arrays import Array


class Depth(IntEnum):
    """The colours that a terminal's text can have, from the fewest to the most."""

    MONO = 0
    """No colours."""
    CONSOLE = 1
    """The Linux console: sixteen inks, the bright ones by way of bold, on eight backgrounds."""
    BASIC = 2
    """Sixteen colours."""
    INDEXED = 3
    """256 colours."""
    TRUE = 4
    """Any colour of 24 bits."""


DEPTHS = {"truecolor": Depth.TRUE, "256": Depth.INDEXED, "16": Depth.BASIC, "mono": Depth.MONO}
"""The depths by the names that the user chooses them by."""

# xterm's 256 colours are sixteen basic ones, then a cube of six levels of each channel, and then some greys.
XTERM_16 = (
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
)
CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
GREY_LEVELS = range(8, 248, 10)
BASIC_COLOUR_COUNT = 16
BLACK = 0
BLUE = 4

BASIC_CHROMA_WEIGHT = 2
"""How much more hue and saturation count than lightness does, in choosing among sixteen colours."""
INDEXED_CHROMA_WEIGHT = 1.5
"""How much more hue and saturation count than lightness does, in choosing among 256 colours."""
MIN_VISIBLE_DIFFERENCE = 85
"""With few colours, a discrete cell is shown if one of its channels is this far from the background's, out of 255."""
LUMA_WEIGHTS = (0.3, 0.59, 0.11)
"""The shares of red, green and blue in a pixel's brightness."""
MONO_BLACK_LEVEL = 24
"""The brightness, out of 255, up to which a dithered picture with no colours is wholly dark."""
MONO_WHITE_LEVEL = 224
"""The brightness, out of 255, from which such a picture is wholly lit."""
DITHER_SPREAD = 48
"""The range, out of 255, over which dithering moves each channel before the nearest of sixteen colours is found."""


class NearestColours:
    """Finds the nearest of a terminal's colours to each pixel, and remembers it for five bits of each channel."""

    def __init__(self, colours: Array, first_code: int, chroma_weight: float) -> None:
        self._weights = np.array([1, chroma_weight, chroma_weight])
        self._oklab = to_oklab(colours) * self._weights
        self._first_code = first_code
        self._codes_by_key = np.full(2**15, -1, np.int32)
        """The code for each 15-bit colour, or -1 until that has been met."""

    def codes_of(self, pixels: Array) -> Array:
        # Each key has the top five bits of red, green and blue, side by side.
        keys = (((pixels >> 9) & 0x7C00) | ((pixels >> 6) & 0x03E0) | ((pixels >> 3) & 0x001F)).astype(np.intp)
        codes = self._codes_by_key.take(keys)
        if codes.min(initial=0) < 0:
            new_keys = np.flatnonzero(np.bincount(keys[codes < 0]))
            self._codes_by_key[new_keys] = self._search(new_keys)
            codes = self._codes_by_key.take(keys)
        return codes

    def _search(self, keys: Array) -> Array:
        five_bit_channels = (keys[:, None] >> np.array([10, 5, 0])) & 31
        oklab = to_oklab(five_bit_channels * 255 / 31) * self._weights
        # These are the squared distances, less a term that is the same for all of a pixel's candidates.
        distances = (self._oklab**2).sum(axis=1) - 2 * np.einsum("ik,jk->ij", oklab, self._oklab)
        return np.asarray(self._first_code + distances.argmin(axis=1))


def terminal_colours(depth: Depth) -> Array:
    """Return the red, green and blue of each code, for any depth below truecolor."""
    if depth == Depth.MONO:
        return from_hex("000000 ffffff")
    cube_places = np.indices((len(CUBE_LEVELS),) * 3).reshape(3, -1).T
    greys = np.repeat(np.array(GREY_LEVELS)[:, None], 3, axis=1)
    return np.vstack([from_hex(XTERM_16), np.array(CUBE_LEVELS)[cube_places], greys])


@cache
def _nearest_colours(depth: Depth) -> NearestColours:
    colours = terminal_colours(depth)
    if depth <= Depth.BASIC:
        return NearestColours(colours[:BASIC_COLOUR_COUNT], 0, BASIC_CHROMA_WEIGHT)
    # Themes redefine the first sixteen, so with 256 only the rest can be trusted.
    return NearestColours(colours[BASIC_COLOUR_COUNT:], BASIC_COLOUR_COUNT, INDEXED_CHROMA_WEIGHT)


def quantise(picture: Picture, depth: Depth) -> Array:
    """Return a *code* for each pixel: 0xRRGGBB in truecolor, 0 or 1 with no colours, or else a colour's number."""
    if depth == Depth.TRUE:
        return picture.pixels.astype(np.int32)
    if depth == Depth.INDEXED:
        return _nearest_colours(depth).codes_of(picture.pixels)
    if picture.ground is None:  # Only a picture of discrete cells has a ground, which is the colour of empty space.
        return _dither(picture.pixels, depth)
    return _quantise_cells(picture.pixels, picture.ground, depth)


def _quantise_cells(pixels: Array, background: int, depth: Depth) -> Array:
    """Quantise discrete cells to few colours, so that the background is black and no visible cell is."""
    differences = np.abs(unpack(pixels).astype(int) - unpack(np.array([background]))[0])
    is_visible = differences.max(axis=-1) >= MIN_VISIBLE_DIFFERENCE
    if depth == Depth.MONO:
        return np.asarray(is_visible, np.int32)
    codes = _nearest_colours(depth).codes_of(pixels)
    visible_codes = np.where(codes == BLACK, BLUE, codes)
    return np.where(is_visible, visible_codes, BLACK).astype(np.int32)


def _dither(pixels: Array, depth: Depth) -> Array:
    """Quantise a smooth picture to few colours, with Bayer's ordered dithering."""
    rgb = unpack(pixels).astype(int)
    thresholds = BAYER[np.ix_(*(np.arange(side) % len(BAYER) for side in pixels.shape))]
    if depth == Depth.MONO:
        brightness = (rgb @ LUMA_WEIGHTS - MONO_BLACK_LEVEL) / (MONO_WHITE_LEVEL - MONO_BLACK_LEVEL)
        return np.asarray(brightness > thresholds, np.int32)
    dithered = np.clip(rgb + (thresholds[..., None] - 0.5) * DITHER_SPREAD, 0, 255).astype(int)
    red, green, blue = np.moveaxis(dithered, -1, 0)
    return _nearest_colours(depth).codes_of((red << 16) | (green << 8) | blue)
