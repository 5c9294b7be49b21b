"""Colours. A pixel is a uint32, 0xRRGGBB. Mixing and matching happen in Oklab, where they look even."""

import numpy as np

from tca.sim.arrays import Array

BACKDROP = 0x0B0D14
BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16
"""The thresholds of an ordered dither."""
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
    red, green, blue = np.moveaxis(np.asarray(rgb).astype(np.uint32), -1, 0)
    return np.asarray(red << 16 | green << 8 | blue)


def unpack(pixels: Array) -> Array:
    """The same memory, with a last axis of red, green and blue."""
    return np.ascontiguousarray(pixels, "<u4")[..., None].view(np.uint8)[..., 2::-1]


def from_hex(text: str) -> Array:
    """`ff8800 0044cc` as rows of red, green and blue."""
    return np.frombuffer(bytes.fromhex(text.replace("#", " ").replace(",", " ")), np.uint8).reshape(-1, 3)


def linear(rgb: Array) -> Array:
    """Light, from 0 to 1, without sRGB's curve."""
    level = rgb / 255
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def from_linear(light: Array) -> Array:
    return np.asarray(np.rint(255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)))


def to_oklab(rgb: Array) -> Array:
    return np.asarray(np.cbrt(linear(rgb) @ _TO_CONES.T) @ _TO_LAB.T)


def from_oklab(lab: Array) -> Array:
    return from_linear(np.clip((lab @ np.linalg.inv(_TO_LAB).T) ** 3 @ np.linalg.inv(_TO_CONES).T, 0, 1))


def mix(pixels: Array, others: Array | int, share: Array | float) -> Array:
    """`pixels`, moved `share` of the way to `others`."""
    theirs = (np.asarray(share) * 256).astype(np.uint32)
    ours = 256 - theirs
    others = np.asarray(others, np.uint32)
    # Red and blue are far enough apart to be multiplied in one go.
    red_blue = ((pixels & 0xFF00FF) * ours + (others & 0xFF00FF) * theirs) >> 8 & 0xFF00FF
    green = ((pixels & 0xFF00) * ours + (others & 0xFF00) * theirs) >> 8 & 0xFF00
    return np.asarray(red_blue | green, np.uint32)
