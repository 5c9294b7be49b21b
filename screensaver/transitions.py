"""Wipes from one scene to the next.

A wipe is a function that gives each pixel a number, and pixels change to the new scene in the order of those numbers.
It is given the `x` and `y` of every pixel, measured from the middle of the screen in halves of the screen's height.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from tca.render.colour import mix
from tca.render.monitors import MODERN
from tca.render.picture import Picture
from tca.sim.arrays import Array, Random, new_seed, one_of, random_from
from tca.sim.world import Size

Wipe: TypeAlias = Callable[[Array, Array, Random], Array]

FADE_SHARE = 0.12
"""The share of a wipe over which each pixel fades, on a modern monitor."""
OVERSHOOT = 1.001
"""A wipe without fading goes a little past 1, so that its last pixel has changed when it ends."""
TILES_DOWN = 16
MIN_TILE_PIXELS = 6
SLATS_PER_HALF_HEIGHT = 3


def _dissolve(x: Array, y: Array, rng: Random) -> Array:
    return np.asarray(rng.random(x.shape))


def _sweep(x: Array, y: Array, rng: Random) -> Array:
    """Move a slanting edge across the screen, from either side."""
    direction = rng.choice((-1, 1))
    slant = rng.uniform(-0.6, 0.6)
    return np.asarray(direction * x + slant * y)


def _iris(x: Array, y: Array, rng: Random) -> Array:
    """Open a circle from the middle."""
    return np.asarray(np.hypot(x, y))


def _diamond(x: Array, y: Array, rng: Random) -> Array:
    """Close a diamond from the corners."""
    return np.asarray(-np.abs(x) - np.abs(y))


def _clock(x: Array, y: Array, rng: Random) -> Array:
    """Sweep a hand round from twelve o'clock."""
    return np.asarray(np.arctan2(-x, y))


def _blinds(x: Array, y: Array, rng: Random) -> Array:
    """Turn horizontal slats, the lower ones a little later."""
    depth_in_slat = (y * SLATS_PER_HALF_HEIGHT) % 1
    return np.asarray(depth_in_slat + 0.2 * y)


def _melt(x: Array, y: Array, rng: Random) -> Array:
    """Run down the screen with a wandering, ragged edge."""
    width = x.shape[1]
    wandering = 0.035 * np.cumsum(rng.uniform(-1, 1, width))
    raggedness = 0.25 * rng.random(width)
    return np.asarray(y + wandering + raggedness)


def _tiles(x: Array, y: Array, rng: Random) -> Array:
    """Turn square tiles over in a random order."""
    tile_pixels = max(MIN_TILE_PIXELS, len(x) // TILES_DOWN)
    rows, columns = np.indices(x.shape) // tile_pixels
    order_of_tiles = rng.random((rows.max() + 1, columns.max() + 1))
    return np.asarray(order_of_tiles[rows, columns])


def _raster(x: Array, y: Array, rng: Random) -> Array:
    """Go through the pixels in reading order, as a beam does."""
    return np.arange(x.size, dtype=float).reshape(x.shape)


def _interlace(x: Array, y: Array, rng: Random) -> Array:
    """Draw the even rows and then the odd ones. CGA stored them apart, so a picture loaded in two passes."""
    rows, _ = np.indices(x.shape)
    screen_height = 2  # In the units of y.
    return np.asarray(y + screen_height * (rows % 2))


def _typing(x: Array, y: Array, rng: Random) -> Array:
    """Go through the characters in reading order. Each is two pixels high."""
    rows, columns = np.indices(x.shape)
    return np.asarray(rows // 2 * x.shape[1] + columns, float)


def _box(x: Array, y: Array, rng: Random) -> Array:
    """Open a rectangle of the screen's shape from the middle."""
    half_width = np.abs(x).max(initial=1)
    return np.asarray(np.maximum(np.abs(x) / half_width, np.abs(y)))


WIPES_BY_MONITOR: dict[str, tuple[Wipe, ...]] = {
    MODERN: (_dissolve, _sweep, _iris, _diamond, _clock, _blinds, _melt, _tiles),
    "cga": (_interlace, _box),
    "ega": (_dissolve, _tiles, _blinds),
    "vga": (_melt, _iris),
    "green": (_raster,),
    "amber": (_raster,),
    "text": (_typing, _box, _dissolve),
}
"""The wipes that suit each monitor's period."""


class Transition:
    """One wipe, drawn at random from those that suit a monitor."""

    def __init__(self, rng: Random, monitor: str = MODERN) -> None:
        self._wipe = one_of(WIPES_BY_MONITOR[monitor], rng)
        self._fades = monitor == MODERN  # An old monitor has no colours in between.
        self._seed = new_seed(rng)
        self._moments_by_size: dict[Size, Array] = {}
        """The moments of the pixels for each size, since a slow link may change the picture's size halfway."""

    def between(self, old: Picture, new: Picture, progress: float) -> Picture:
        """Return the picture when the wipe has made this much progress, from 0 to 1."""
        moments = self._moments(new.size)
        if not self._fades:
            has_changed = moments < progress * OVERSHOOT
            return new._replace(pixels=np.where(has_changed, new.pixels, old.pixels))
        new_share = np.clip((progress * (1 + FADE_SHARE) - moments) / FADE_SHARE, 0, 1)
        return Picture(mix(old.pixels, new.pixels, new_share))

    def _moments(self, size: Size) -> Array:
        """Return the progress, from 0 to 1, at which each pixel changes."""
        if size not in self._moments_by_size:
            rows, columns = np.indices((size.height, size.width))
            half_height = size.height / 2
            x = (columns - size.width / 2) / half_height
            y = (rows - half_height) / half_height
            order = self._wipe(x, y, random_from(self._seed))
            self._moments_by_size[size] = np.asarray((order - order.min()) / (np.ptp(order) or 1), np.float32)
        return self._moments_by_size[size]
