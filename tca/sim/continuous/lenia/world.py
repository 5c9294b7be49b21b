"""A running Lenia world: a field from 0 to 1 on a torus, where creatures live."""

import math
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, Random, random_from
from tca.sim.continuous.lenia.creature import Creature, built_in_creatures, centre_of_mass, lay, rescale_creatures
from tca.sim.continuous.starts import cone
from tca.sim.continuous.world import Field
from tca.sim.geometry.region import Region
from tca.sim.names import counted
from tca.sim.protocols import Layered, Roaming
from tca.sim.recipe import Recipe

TOUCH_UP = 0.5
TOUCH_DOWN = -2
"""What a touch adds at its middle. A touch downward is deep enough to wipe a clear hole."""
CROWDING_DIGITS = 3
"""Crowding is rounded to so many decimals, so that the transforms' rounding does not choose among empty places."""


def _patch_of_noise(channels: int, radius: float, rng: Random) -> Array:
    """Make a round patch that is lumpy at the scale of the kernel. Finer noise would only be averaged away."""
    lumps_across = int(rng.integers(4, 9))
    lumps = rng.random((channels, lumps_across, lumps_across), np.float32)
    radii_across = rng.uniform(1.4, 3)
    # `Creature` is used only for its smooth scaling, which makes the patch `radii_across` radii wide.
    cells = Creature(lumps, lumps_across / radii_across).scaled_cells(radius)
    y, x = np.ix_(*(np.linspace(-1, 1, side) for side in cells.shape[1:]))
    soft_disc = np.clip(4 * (1 - np.hypot(x, y)), 0, 1)  # It fades over the outer quarter of its radius.
    return np.asarray(cells * soft_disc * rng.uniform(0.5, 1), np.float32)


class LeniaField(Field, Roaming, Layered):
    """A field that begins with creatures or patches of noise, and scales them when its radius is changed."""

    _measured_channels = slice(None)

    def __init__(self, recipe: Recipe) -> None:
        self.radius = float(recipe.values["radius"])
        """The radius of the kernels for which the cells are the right size."""
        super().__init__(recipe)
        self._rescale(recipe)  # Saved cells may have been for another radius.

    def _make_start(self) -> None:
        # A kaleidoscope is laid out in one quarter of the world and then mirrored, so that no creature is cut in half.
        is_kaleidoscope = self.recipe.values["kaleidoscope"]
        parts_per_side = 2 if is_kaleidoscope else 1
        width = self.recipe.size.width / parts_per_side
        height = self.recipe.size.height / parts_per_side
        if isinstance(self.recipe.origin, Creature):
            self._lay(self.recipe.origin.scaled_cells(self.radius), int(width / 2), int(height / 2))
        else:
            self._lay_in_grid(math.ceil(self.recipe.values["count"] / parts_per_side**2), width, height)
        if is_kaleidoscope:
            mirror_images = [np.flip(self.present, axes) for axes in ((), (1,), (2,), (1, 2))]
            self.present[:] = self.previous[:] = np.max(mirror_images, axis=0)

    def _lay_in_grid(self, count: int, width: float, height: float) -> None:
        """Spread so many creatures or patches evenly over an area of this size, at the top left of the world."""
        rng = random_from(self.recipe.seed)
        columns = min(count, math.ceil(math.sqrt(count * width / height)))
        rows = math.ceil(count / columns)
        for index in range(count):
            row, column = divmod(index, columns)
            x = (column + 0.5) * width / columns
            y = (row + 0.5) * height / rows
            self._lay(self._make_newcomer(rng), int(x), int(y))

    def _make_newcomer(self, rng: Random) -> Array:
        """Make the cells of the creature that the world began with, heading any way, or else a patch of noise."""
        creature = self.recipe.origin
        start = self.recipe.values["start"]
        if not isinstance(creature, Creature) and start in built_in_creatures():
            entry = built_in_creatures()[start]
            creature = Creature.parse(entry["cells"], entry["params"][0]["R"])
        if isinstance(creature, Creature):
            return creature.scaled_cells(self.radius, rng.uniform(0, 360))
        return _patch_of_noise(len(self.present), self.radius, rng)

    def _lay(self, cells: Array, x: int, y: int) -> None:
        lay(cells, self.present, x, y)
        self.previous[:] = self.present

    def stamp(self, texts: tuple[str, ...], radius: float) -> None:
        if len(texts) == len(self.present):
            self._lay(Creature.parse(texts, radius).scaled_cells(self.radius), *self._emptiest_place())

    def _emptiest_place(self) -> tuple[int, int]:
        """Find the x and y that are least crowded, where nearer cells count for more."""
        nearness = cone(self.shape, (0, 0), min(self.shape) / 2) ** 2
        mass = self.present.sum(axis=0)
        crowding = np.fft.irfft2(np.fft.rfft2(mass) * np.fft.rfft2(nearness), self.shape, axes=(0, 1))
        y, x = np.unravel_index(crowding.round(CROWDING_DIGITS).argmin(), self.shape)
        return int(x), int(y)

    def ding(self, rng: Random) -> None:
        self._lay(self._make_newcomer(rng), *self._emptiest_place())

    def touch(self, x: int, y: int, up: bool) -> None:
        added = cone(self.shape, (y, x), self.radius / 2) * (TOUCH_UP if up else TOUCH_DOWN)
        self.present[:] = self.previous[:] = np.clip(self.present + added, 0, 1)

    def smooth(self) -> None:
        neighbours = sum(np.roll(self.present, shift, axis) for shift in (-1, 1) for axis in (1, 2))
        self.present[:] = self.previous[:] = (self.present + neighbours) / 5

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        self._rescale(recipe)
        super().retune(recipe, may_cut)

    def _rescale(self, recipe: Recipe) -> None:
        """Scale the cells to a recipe's radius, since a creature lives on under another only if it is scaled too."""
        radius = float(recipe.values["radius"])
        if radius != self.radius:
            self.present[:] = self.previous[:] = rescale_creatures(self.present, self.radius, radius)
            self.radius = radius

    @property
    def middle(self) -> tuple[int, int]:
        return centre_of_mass(self.present)

    def _cut_box(self, cells: Array, box: Region) -> Array:
        """Cut a box from the last two axes of some cells. It may lie across the edges."""
        rows = cells.take(box.y + np.arange(box.height), axis=-2, mode="wrap")
        return np.asarray(rows.take(box.x + np.arange(box.width), axis=-1, mode="wrap"))

    def layers(self, box: Region) -> Array:
        return self._cut_box(self.present, box)

    def window(self, box: Region, quantity: int = 0) -> Array:
        """Give the value of each cell's fullest channel or, for quantity 1, how fast their sum is changing."""
        if quantity:
            return self._cut_box((self.present - self.previous).sum(axis=0) * self.recipe.values["steps"], box)
        return np.asarray(self.layers(box).max(axis=0))

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        return (-1, 1) if quantity else (0, 1)

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("generation", "present", "previous", "radius")}

    def _restore(self, saved: dict[str, Any]) -> None:
        channels = len(saved.get("present", self.present))
        if channels != len(self.present):
            raise TcaError(f"the cells have {counted(channels, 'channel')}, and this rule has {len(self.present)}")
        super()._restore(saved)
        if self.radius < 1:
            raise TcaError("the saved radius is damaged")

    def cells(self) -> Array:
        """Copy the cells, with an axis of channels in front if there are several."""
        return np.array(self.present if len(self.present) > 1 else self.present[0])
