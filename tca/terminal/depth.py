"""How many colours a terminal has, and the nearest of them to each pixel."""

from enum import IntEnum
from functools import cache

import numpy as np

from tca.render.colour import BAYER, from_hex, to_oklab, unpack
from tca.render.picture import Picture
from tca.sim.arrays import Array


class Depth(IntEnum):
    MONO = 0
    CONSOLE = 1
    """The Linux console: sixteen inks, the bright ones by way of bold, on eight backgrounds."""
    BASIC = 2
    INDEXED = 3
    TRUE = 4


DEPTHS = {"truecolor": Depth.TRUE, "256": Depth.INDEXED, "16": Depth.BASIC, "mono": Depth.MONO}


XTERM_16 = (
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
)
LIT = 85
"""With few colours, a discrete cell shows if one of its channels is this far from the ground's."""


class Nearest:
    """Finds the nearest of a terminal's colours, and remembers it for five bits a channel."""

    def __init__(self, colours: Array, first_code: int, chroma_weight: float) -> None:
        self._weights = np.array([1, chroma_weight, chroma_weight])
        self._lab = to_oklab(colours) * self._weights
        self._first_code = first_code
        self._known = np.full(2**15, -1, np.int32)

    def __call__(self, pixels: Array) -> Array:
        keys = (pixels >> 9 & 0x7C00 | pixels >> 6 & 0x3E0 | pixels >> 3 & 0x1F).astype(np.intp)
        codes = self._known.take(keys)
        if codes.min(initial=0) < 0:
            new = np.flatnonzero(np.bincount(keys[codes < 0]))
            lab = to_oklab((new[:, None] >> np.array([10, 5, 0]) & 31) * 255 / 31) * self._weights
            distances = (self._lab**2).sum(axis=1) - 2 * np.einsum("ik,jk->ij", lab, self._lab)
            self._known[new] = self._first_code + distances.argmin(axis=1)
            codes = self._known.take(keys)
        return codes


def terminal_colours(depth: Depth) -> Array:
    """Red, green and blue for each code below truecolor."""
    if depth == Depth.MONO:
        return from_hex("000000 ffffff")
    cube = np.array([0, 95, 135, 175, 215, 255])[np.indices((6, 6, 6)).reshape(3, -1).T]
    greys = np.repeat(8 + 10 * np.arange(24)[:, None], 3, axis=1)
    return np.vstack([from_hex(XTERM_16), cube, greys])


@cache
def _nearest(depth: Depth) -> Nearest:
    colours = terminal_colours(depth)
    # Themes redefine the first sixteen, so with 256 only the rest can be trusted.
    return Nearest(colours[:16], 0, 2) if depth <= Depth.BASIC else Nearest(colours[16:], 16, 1.5)


def quantise(picture: Picture, depth: Depth) -> Array:
    """A code for each pixel: 0xRRGGBB, a colour's number, or 0 and 1."""
    pixels = picture.pixels
    ground = picture.ground
    if depth == Depth.TRUE:
        return pixels.astype(np.int32)
    if depth == Depth.INDEXED:
        return _nearest(depth)(pixels)
    rgb = unpack(pixels).astype(int)
    if ground is not None:
        lit = np.abs(rgb - unpack(np.array([ground]))[0]).max(axis=-1) >= LIT
        if depth == Depth.MONO:
            return np.asarray(lit, np.int32)
        codes = _nearest(depth)(pixels)
        return np.where(lit, np.where(codes, codes, 4), 0).astype(np.int32)
    threshold = BAYER[np.ix_(*(np.arange(side) % 4 for side in pixels.shape))]
    if depth == Depth.MONO:
        brightness = (rgb @ [0.3, 0.59, 0.11] - 24) / 200
        return np.asarray(brightness > threshold, np.int32)
    red, green, blue = np.moveaxis(np.clip(rgb + (threshold[..., None] - 0.5) * 48, 0, 255).astype(int), -1, 0)
    return _nearest(depth)(red << 16 | green << 8 | blue)
