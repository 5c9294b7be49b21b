"""Converts colours. A pixel is a uint32, 0xRRGGBB. Gradients and matching use Oklab, where steps look even."""

import numpy as np

from tca.sim.arrays import Array

WHITE = 0xFFFFFF
BACKDROP = 0x0B0D14
"""The colour round a world, and between panes."""
GENERATOR_COLOUR = 0xFF2A2A
MARKER_COLOUR = 0x3DDC84
"""The green that marks the watched cell and the fly camera."""
GRID_COLOUR = 0x8890A8
"""The grey that is mixed into the ground for grid lines, and for what lies outside a bounded grid."""
RED_AND_BLUE = 0xFF00FF
GREEN_ONLY = 0x00FF00
"""Masks for a pixel's channels. Red and blue are far enough apart for arithmetic on both at once."""
BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16
"""The thresholds of an ordered dither."""
# The two matrices of Ottosson's Oklab: from linear light to the eye's cones, and from their cube roots to L, a, b.
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def pack(rgb: Array) -> Array:
    """Make pixels from an array whose last axis is red, green and blue, from 0 to 255."""
    red, green, blue = np.moveaxis(np.asarray(rgb).astype(np.uint32), -1, 0)
    return np.asarray(red << 16 | green << 8 | blue)


def unpack(pixels: Array) -> Array:
    """View pixels as bytes, with a last axis of red, green and blue. The memory is shared where it can be."""
    return np.ascontiguousarray(pixels, "<u4")[..., None].view(np.uint8)[..., 2::-1]


def from_hex(text: str) -> Array:
    """Read colours such as `ff8800 0044cc`, as rows of red, green and blue."""
    return np.frombuffer(bytes.fromhex(text.replace("#", " ").replace(",", " ")), np.uint8).reshape(-1, 3)


def linear(rgb: Array) -> Array:
    """Undo sRGB's curve, to give amounts of light from 0 to 1. The numbers are those of the standard."""
    level = rgb / 255
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def from_linear(light: Array) -> Array:
    """Apply sRGB's curve to amounts of light, to give whole numbers from 0 to 255."""
    level = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * level))


def to_oklab(rgb: Array) -> Array:
    return np.asarray(np.cbrt(linear(rgb) @ _TO_CONES.T) @ _TO_LAB.T)


def from_oklab(lab: Array) -> Array:
    """Convert Oklab to red, green and blue. A colour that a screen cannot show is clipped."""
    cones = (lab @ np.linalg.inv(_TO_LAB).T) ** 3
    return from_linear(np.clip(cones @ np.linalg.inv(_TO_CONES).T, 0, 1))


def oklab_of_hues(lightness: Array, chroma: Array | float, hues: Array) -> Array:
    """Make rows of Oklab from their polar form. The hues are in radians."""
    return np.stack([lightness, chroma * np.cos(hues), chroma * np.sin(hues)], axis=1)


def from_hues(lightness: Array, chroma: float, hues: Array) -> Array:
    """Make rows of red, green and blue from the polar form of Oklab. The hues are in radians."""
    return from_oklab(oklab_of_hues(lightness, chroma, hues))


def mix(pixels: Array, others: Array | int, share: Array | float) -> Array:
    """Move pixels `share` of the way to other colours. For speed, this works in sRGB and in 256ths."""
    their_weight = (np.asarray(share) * 256).astype(np.uint32)
    our_weight = 256 - their_weight
    others = np.asarray(others, np.uint32)
    red_blue = ((pixels & RED_AND_BLUE) * our_weight + (others & RED_AND_BLUE) * their_weight) >> 8 & RED_AND_BLUE
    green = ((pixels & GREEN_ONLY) * our_weight + (others & GREEN_ONLY) * their_weight) >> 8 & GREEN_ONLY
    return np.asarray(red_blue | green, np.uint32)
