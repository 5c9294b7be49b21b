"""Measurements of a world's behaviour."""

import math
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.world import World


def has_stripes(rows: Array, reach: int, period: int = 15) -> bool:
    """Capow's stripe test: whether the last row is constant, or a recent one rotated no faster than light."""
    last = rows[-1]
    inner = last[reach:-reach] if len(last) > 2 * reach else last
    if (inner == inner[0]).all():
        return True
    around = np.lib.stride_tricks.sliding_window_view(np.concatenate([last, last]), len(last))
    for back in range(1, min(period, len(rows) - 1) + 1):
        shifts = np.arange(-reach * back, reach * back + 1) % len(last)
        if (around[shifts] == rows[-1 - back]).all(axis=1).any():
            return True
    return False


def fault_of_field(cells: Array, world: World) -> str:
    """`flat`, `blown up` or `noise`, or nothing if some continuous cells have a pattern."""
    cells = cells.astype(float)
    limit = world.limits()[1]
    spread = cells.std(axis=1).mean()
    if spread < max(1e-3 * np.abs(cells).mean(), 1e-5 * limit, 0.45 * cells.std()):
        return "flat"
    slopes = np.diff(cells, axis=1)
    # A front is one steep slope. Instability is a steep slope that turns straight back.
    zigzags = (slopes[:, 1:] * slopes[:, :-1] < -(spread**2)).mean()
    if zigzags > 0.03:
        return "blown up" if (np.abs(cells) >= limit).mean() > 0.05 else "noise"
    return "noise" if slopes.std() > spread else ""


def sample_of(world: World, rows: int = 128) -> Array:
    """The recent history, or the middle of the plane."""
    (x, y), (width, height) = world.extent
    if isinstance(world, Spacetime):
        return world.window(Region.box(x, -rows + 1, width, rows) & world.extent)
    return world.window(Region.box(x + width // 2 - 128, y + height // 2 - 128, 256, 256) & world.extent)


def has_died(world: World) -> bool:
    """Whether it had something in it at the start, and now has nothing, or is the same everywhere."""
    recipe = world.recipe
    if world.generation <= recipe.first_generation or recipe.values.get("start") == "zero":
        return False
    if isinstance(world, PatternWorld):
        return not world.population
    width, height = world.extent.size
    cells = world.window(Region.box(0, 0, width, 1 if isinstance(world, Spacetime) else height))
    stride = 1 + int(cells.size**0.5) // 32
    return not (np.ptp(cells[::stride, ::stride]) > 1e-12 or np.ptp(cells) > 1e-12)


def _levels(world: World, cells: Array) -> Array:
    """States as they are, and continuous values in 256 bins."""
    low, high = world.limits()
    levels = cells if isinstance(world, Discrete) else ((cells - low) * (256 / (high - low))).clip(0, 255)
    return levels.astype(np.int64)


def entropy(world: World) -> float:
    """From 0 to 1: how evenly a digital rule's neighbourhoods occur, or a continuous rule's values."""
    cells = _levels(world, sample_of(world))
    kinds = 256
    if isinstance(world, Discrete) and isinstance(world, Spacetime):
        side = min(2 * world.reach + 1, int(14.01 / math.log2(world.states)))  # So that they can all be counted.
        cells, kinds = sum(np.roll(cells, i, axis=1) * world.states**i for i in range(side)), world.states**side  # type: ignore[assignment]
    elif isinstance(world, Discrete):
        cells, kinds = sum(np.roll(cells > 0, divmod(i, 3), (0, 1)) << i for i in range(9)), 512  # type: ignore[assignment]
    counts = np.bincount(cells.ravel())
    shares = counts[counts > 0] / cells.size
    return float(abs((shares * np.log(shares)).sum()) / np.log(kinds))


def is_stuck(world: World) -> bool:
    """The stripe test. In a plane it fails if the cells are all alike, or come back within 15 steps."""
    if isinstance(world, Spacetime):
        rows = _levels(world, sample_of(world, 16))
        # A slow field looks the same from one step to the next, and that is no fault.
        rows = rows if isinstance(world, Discrete) else _levels(world, sample_of(world, 256))[::-16][::-1]
        return world.generation >= 16 and has_stripes(rows, world.reach)
    first = sample_of(world)
    twin = world.copy()
    if first.size == 0 or np.ptp(_levels(world, first)) == 0:
        return True
    for _ in range(15):
        twin.step()
        if np.array_equal(sample_of(twin), first):
            return True
    return False


class Series(NamedTuple):
    """One cell's values through time, as a sum of waves. Term k goes k times round in the whole series."""

    values: Array
    cosines: Array
    sines: Array

    @classmethod
    def of(cls, values: Array, terms: int, kind: str) -> "Series":
        weights = np.fft.rfft(values)[: terms + 1] * 2 / len(values)
        weights[0] /= 2
        weights[len(values) // 2 :] /= 2 - len(values) % 2  # The fastest wave of an even series has no partner.
        cosines = weights.real * ((kind != "sine") | (np.arange(len(weights)) == 0))
        return cls(values, cosines, -weights.imag * (kind != "cosine"))

    @property
    def terms(self) -> Array:
        """Each term through time, the constant first."""
        angles = np.outer(np.arange(len(self.sines)), np.arange(len(self.values))) * 2 * np.pi / len(self.values)
        return np.asarray(self.cosines[:, None] * np.cos(angles) + self.sines[:, None] * np.sin(angles))

    @property
    def power(self) -> Array:
        """Of terms 1 and up."""
        return np.asarray(self.cosines[1:] ** 2 + self.sines[1:] ** 2)


def series_of(world: World, x: int, steps: int, quantity: int = 0) -> Array:
    return world.window(Region.box(x, 1 - steps, 1, steps) & world.extent, quantity)[:, 0].astype(float)
