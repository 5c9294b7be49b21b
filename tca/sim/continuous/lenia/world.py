"""A running Lenia world: a field from 0 to 1 on a torus, where creatures live."""

import math
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, Random, random_from
from tca.sim.continuous.lenia.creature import Creature, lay, middle_of, own_creatures, rescaled
from tca.sim.continuous.starts import cone
from tca.sim.continuous.world import Field
from tca.sim.geometry.region import Region
from tca.sim.names import counted
from tca.sim.protocols import Layered, Roaming
from tca.sim.recipe import Recipe


def patch_of_noise(channels: int, radius: float, rng: Random) -> Array:
    """Round, and lumpy at the scale of the kernel. Finer noise would only be averaged away."""
    lumps = int(rng.integers(4, 9))
    coarse = Creature(rng.random((channels, lumps, lumps), np.float32), lumps / rng.uniform(1.4, 3))
    cells = coarse.fitted(radius)
    y, x = np.ix_(*(np.linspace(-1, 1, side) for side in cells.shape[1:]))
    return np.asarray(cells * np.clip(4 * (1 - np.hypot(x, y)), 0, 1) * rng.uniform(0.5, 1), np.float32)


class LeniaField(Field, Roaming, Layered):
    _measured = slice(None)

    def __init__(self, recipe: Recipe) -> None:
        self.radius = float(recipe.values["radius"])
        """That for which the cells are the right size."""
        super().__init__(recipe)
        self._rescale(recipe)

    def _begin(self) -> None:
        """A kaleidoscope is laid out in one quarter of the world, so that no creature is cut in half."""
        values = self.recipe.values
        rng = random_from(self.recipe.seed)
        parts = 2 if values["kaleidoscope"] else 1
        width, height = (side / parts for side in self.recipe.size)
        if isinstance(self.recipe.origin, Creature):
            self._lay(self.recipe.origin.fitted(self.radius), int(width / 2), int(height / 2))
        else:
            count = math.ceil(values["count"] / parts**2)
            columns = min(count, math.ceil(math.sqrt(count * width / height)))
            for row, column in (divmod(place, columns) for place in range(count)):
                x, y = (column + 0.5) * width / columns, (row + 0.5) * height / math.ceil(count / columns)
                self._lay(self._newcomer(rng), int(x), int(y))
        if values["kaleidoscope"]:
            images = [np.flip(self.present, axes) for axes in ((), 1, 2, (1, 2))]
            self.present[:] = self.previous[:] = np.max(images, axis=0)

    def _newcomer(self, rng: Random) -> Array:
        """The creature that the world began with, heading any way, or else a patch of noise."""
        creature = self.recipe.origin
        start = self.recipe.values["start"]
        if not isinstance(creature, Creature) and start in own_creatures():
            entry = own_creatures()[start]
            creature = Creature.parse(entry["cells"], entry["params"][0]["R"])
        if isinstance(creature, Creature):
            return creature.fitted(self.radius, rng.uniform(0, 360))
        return patch_of_noise(len(self.present), self.radius, rng)

    def _lay(self, cells: Array, x: int, y: int) -> None:
        lay(cells, self.present, x, y)
        self.previous[:] = self.present

    def stamp(self, texts: tuple[str, ...], radius: float) -> None:
        if len(texts) == len(self.present):
            self._lay(Creature.parse(texts, radius).fitted(self.radius), *self._emptiest())

    def _emptiest(self) -> tuple[int, int]:
        reach = np.fft.rfft2(cone(self.shape, (0, 0), min(self.shape) / 2) ** 2)
        crowding = np.fft.irfft2(np.fft.rfft2(self.present.sum(axis=0)) * reach, self.shape, (0, 1))
        y, x = np.unravel_index(crowding.round(3).argmin(), self.shape)
        return int(x), int(y)

    def ding(self, rng: Random) -> None:
        self._lay(self._newcomer(rng), *self._emptiest())

    def touch(self, x: int, y: int, up: bool) -> None:
        added = cone(self.shape, (y, x), self.radius / 2) * (0.5 if up else -2)
        self.present[:] = self.previous[:] = np.clip(self.present + added, 0, 1)

    def smooth(self) -> None:
        neighbours = sum(np.roll(self.present, shift, axis) for shift in (-1, 1) for axis in (1, 2))
        self.present[:] = self.previous[:] = (self.present + neighbours) / 5

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        self._rescale(recipe)
        super().retune(recipe, may_cut)

    def _rescale(self, recipe: Recipe) -> None:
        """A creature lives on under another radius only if its cells are scaled too."""
        if (radius := float(recipe.values["radius"])) != self.radius:
            self.present[:] = self.previous[:] = rescaled(self.present, self.radius, radius)
            self.radius = radius

    @property
    def middle(self) -> tuple[int, int]:
        return middle_of(self.present)

    def _wrapped(self, cells: Array, box: Region) -> Array:
        rows = cells.take(box.y + np.arange(box.height), -2, mode="wrap")
        return np.asarray(rows.take(box.x + np.arange(box.width), -1, mode="wrap"))

    def layers(self, box: Region) -> Array:
        return self._wrapped(self.present, box)

    def window(self, box: Region, quantity: int = 0) -> Array:
        """The fullest channel, or how fast their sum is changing."""
        if quantity:
            return self._wrapped((self.present - self.previous).sum(axis=0) * self.recipe.values["steps"], box)
        return np.asarray(self.layers(box).max(axis=0))

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        return -1 if quantity else 0, 1

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("generation", "present", "previous", "radius")}

    def _restore(self, saved: dict[str, Any]) -> None:
        if (channels := len(saved.get("present", self.present))) != len(self.present):
            raise TcaError(f"the cells have {counted(channels, 'channel')}, and this rule has {len(self.present)}")
        super()._restore(saved)
        if self.radius < 1:
            raise TcaError("the saved radius is damaged")

    def cells(self) -> Array:
        """With an axis of channels in front, if there are several."""
        return np.array(self.present if len(self.present) > 1 else self.present[0])
