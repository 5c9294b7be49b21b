"""Ways from one scene to the next. Each gives every pixel the moment, from 0 to 1, at which it turns."""

from collections.abc import Callable

import numpy as np

from tca.render.colour import mix
from tca.render.monitors import MODERN
from tca.render.picture import Picture
from tca.sim.arrays import Array, Random, new_seed, one_of, random_from
from tca.sim.world import Size

SECONDS = 1.6
SOFTNESS = 0.12


def _melt(x: Array, y: Array, rng: Random) -> Array:
    return np.asarray(y + 0.035 * np.cumsum(rng.uniform(-1, 1, x.shape[1])) + 0.25 * rng.random(x.shape[1]))


def _tiles(x: Array, y: Array, rng: Random) -> Array:
    rows, columns = np.indices(x.shape) // max(6, len(x) // 16)
    return np.asarray(rng.random((rows.max() + 1, columns.max() + 1))[rows, columns])


WIPES: dict[str, Callable[[Array, Array, Random], Array]] = {
    "dissolve": lambda x, y, rng: np.asarray(rng.random(x.shape)),
    "sweep": lambda x, y, rng: x * rng.choice((-1, 1)) + y * rng.uniform(-0.6, 0.6),
    "iris": lambda x, y, rng: np.hypot(x, y),
    "diamond": lambda x, y, rng: -np.abs(x) - np.abs(y),
    "clock": lambda x, y, rng: np.arctan2(-x, y),
    "blinds": lambda x, y, rng: y * 3 % 1 + 0.2 * y,
    "melt": _melt,
    "tiles": _tiles,
}
PERIOD_WIPES: dict[str, Callable[[Array, Array, Random], Array]] = {
    "raster": lambda x, y, rng: np.arange(x.size).reshape(x.shape) * 1.0,
    "interlace": lambda x, y, rng: y + 2 * (np.arange(len(y)) % 2)[:, None],
    "typing": lambda x, y, rng: np.arange(len(y))[:, None] // 2 * x.shape[1] + np.arange(x.shape[1]) * 1.0,
    "box": lambda x, y, rng: np.maximum(np.abs(x) / np.abs(x).max(initial=1), np.abs(y)),
}
OF_A_MONITOR = {
    MODERN: tuple(WIPES),
    "cga": ("interlace", "box"),
    "ega": ("dissolve", "tiles", "blinds"),
    "vga": ("melt", "iris"),
    "green": ("raster",),
    "amber": ("raster",),
    "text": ("typing", "box", "dissolve"),
}
"""CGA kept its odd and even lines apart, so a picture that was loaded came in two passes."""


class Transition:
    def __init__(self, rng: Random, monitor: str = MODERN) -> None:
        self._wipe = (WIPES | PERIOD_WIPES)[one_of(OF_A_MONITOR[monitor], rng)]
        self._is_soft = monitor == MODERN
        self._seed = new_seed(rng)
        self._moments: dict[Size, Array] = {}
        """A slow link may change the size of the picture halfway."""

    def _moments_for(self, size: Size) -> Array:
        y, x = np.indices((size.height, size.width))
        half = size.height / 2
        order = self._wipe((x - size.width / 2) / half, (y - half) / half, random_from(self._seed))
        return np.asarray((order - order.min()) / (np.ptp(order) or 1), np.float32)

    def between(self, old: Picture, new: Picture, progress: float) -> Picture:
        if new.size not in self._moments:
            self._moments[new.size] = self._moments_for(new.size)
        if not self._is_soft:  # An old monitor has no colours in between.
            return new._replace(pixels=np.where(self._moments[new.size] < progress * 1.001, new.pixels, old.pixels))
        share = np.clip((progress * (1 + SOFTNESS) - self._moments[new.size]) / SOFTNESS, 0, 1)
        return Picture(mix(old.pixels, new.pixels, share))
