"""The patterns a field can begin with. Each gives the leading variables, in units of the maximum."""

import itertools
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array, Random
from tca.sim.geometry.shapes import letters, mirrored
from tca.sim.parameters import Flag

Shape: TypeAlias = tuple[int, ...]

OWN_START = "formula"
"""The start that a formula's own `start` lines make."""
KALEIDOSCOPE = Flag(False, restarts=True, help="Mirror the start, from left to right and from top to bottom")


def kaleidoscope(planes: Array) -> Array:
    """Mirrors the corner of each plane in which the first varies most, so that a lone feature is not lost."""
    directions = itertools.product((np.s_[::-1], np.s_[:]), repeat=planes.ndim - 1)
    corners = [planes[:, *each] for each in directions]
    corner = max(corners, key=lambda corner: mirrored(corner[0]).std())
    return np.array([mirrored(plane) for plane in corner])


def _turns(shape: Shape) -> tuple[Array, ...]:
    """Along each axis, an angle that goes once round."""
    return np.ix_(*(np.arange(length) * (2 * np.pi / length) for length in shape))


def _sines(shape: Shape, cycles: Array) -> Array:
    product = np.ones(shape)
    for angle, count in zip(_turns(shape), cycles, strict=True):
        product *= np.sin(count * angle)
    return product


def cone(shape: Shape, centre: Shape, radius: float) -> Array:
    """A peak of height 1 that wraps at the edges, and shrinks to suit a small grid."""
    radius = min(radius, min(shape) / 4) if min(shape) < 2 * radius else radius
    offsets = [(np.arange(n) - middle + n // 2) % n - n // 2 for n, middle in zip(shape, centre, strict=True)]
    peak: Array = np.maximum(0, 1 - np.sqrt(sum(offset**2 for offset in np.ix_(*offsets))) / radius)
    return peak


def bump(shape: Shape, centre: Shape) -> Array:
    return cone(shape, centre, 40) if len(shape) == 1 else 0.7 * cone(shape, centre, 20)


def blurred(values: Array, passes: int, wraps: bool = True) -> Array:
    """Each pass gives every cell the mean of itself and its side neighbours."""
    for _ in range(passes):
        total = values.astype(float)
        for axis, length in enumerate(values.shape):
            for shift in (-1, 1):
                total += values.take(np.arange(length) + shift, axis, mode="wrap" if wraps else "clip")
        values = total / (1 + 2 * values.ndim)
    return values


def rescaled(values: Array) -> Array | None:
    """Stretch each side of the mean to 0.85. A flat field has nothing to stretch."""
    centred = values - values.mean()
    if not centred.min() < 0 < centred.max():
        return None
    stretched: Array = 0.85 * centred / np.where(centred > 0, centred.max(), -centred.min())
    return stretched


def _fourier(shape: Shape, rng: Random) -> list[Array]:
    terms, most_cycles = (5, 10) if len(shape) == 1 else (6, 8)
    total = np.zeros(shape)
    left = 1.0
    for _ in range(terms):
        amplitude = rng.random() * left
        total += amplitude * _sines(shape, rng.integers(1, most_cycles + 1, len(shape)))
        left -= amplitude
    return [total]


def _smoothed(shape: Shape, rng: Random) -> list[Array]:
    values = rescaled(blurred(rng.uniform(-0.5, 0.5, shape), 9))
    return [np.zeros(shape) if values is None else values]


def _eddies(shape: Shape, rng: Random) -> list[Array]:
    """Two unrelated, gently rolling fields. Spirals form wherever their zero lines cross."""
    frequencies = sum(axis**2 for axis in np.ix_(*map(np.fft.fftfreq, shape)))
    fields = [np.fft.ifftn(np.fft.fftn(rng.normal(size=shape)) * np.exp(-600 * frequencies)).real for _ in "ab"]
    return [field / np.abs(field).max() for field in fields]


def _vortex(shape: Shape, rng: Random) -> list[Array]:
    """Two quantities a quarter turn apart. Where both are zero, a spiral is bound to form."""
    angles = _turns(shape)
    across = np.sin(angles[-1]) + rng.uniform(-0.1, 0.1, shape)
    down = (np.sin if len(shape) == 2 else np.cos)(angles[0]) + rng.uniform(-0.1, 0.1, shape)
    return [0.3 + 0.16 * across, 0.54 + 0.4 * down]


def _pinwheel(shape: Shape, rng: Random) -> list[Array]:
    """The vortex for a rule with one variable that cycles."""
    across, down = _vortex(shape, rng)
    return [np.arctan2((down - 0.54) / 0.4, (across - 0.3) / 0.16) / (2 * np.pi) % 1]


def _point(shape: Shape, rng: Random) -> list[Array]:
    return [cone(shape, tuple(length // 2 for length in shape), 0.1)]


def _patches(shape: Shape, rng: Random, radius: float) -> Array:
    """True in a round patch for every 1,500 cells."""
    patches = np.zeros(shape, bool)
    for _ in range(min(math.prod(shape) // 1500 + 1, 2000)):
        size = round(radius * rng.uniform(0.7, 1.3))
        offsets = np.argwhere(cone((4 * size + 1,) * len(shape), (size,) * len(shape), size) > 0)
        patches[tuple(((offsets + rng.integers(shape)) % shape).T)] = True
    return patches


def _drops(shape: Shape, rng: Random) -> list[Array]:
    """Of one substance, in a full bath of the other."""
    drops = _patches(shape, rng, 5)
    return [drops * rng.uniform(0.2, 0.4, shape), 1 - drops / 2]


def _horseshoes(shape: Shape, rng: Random) -> list[Array]:
    """Holes in a world that has both substances everywhere. Each faces any of four ways."""
    horseshoe = np.zeros((48, 48), bool)
    holes = np.zeros((1, *shape)[-2:], bool)
    horseshoe[13:35, 14:34] = True
    horseshoe[21:27, 14:24] = False
    for y, x in np.ndindex(len(holes) // 48, shape[-1] // 48):
        holes[48 * y : 48 * y + 48, 48 * x : 48 * x + 48] = np.rot90(horseshoe, int(rng.integers(4)))
    return [0.3 * ~holes.reshape(shape), np.full(shape, 0.5)]


def _ledges(shape: Shape, rng: Random) -> list[Array]:
    """Sloping ledges of 0.2, and heaps with bands of higher values."""
    height, width = (1, *shape)[-2:]
    bands = 0.7 + 0.3 * np.sin(np.arange(height)[:, None] / 5 + np.arange(width) / 40)
    cells = _patches((height, width), rng, 8) * bands
    for y, x in np.ndindex(height // 24, width // 32):
        run = np.arange(rng.integers(12, 22))
        slope = rng.choice((-1, 1)) * rng.uniform(0.2, 0.7)
        rows, columns = 24 * y + np.rint(slope * run).astype(int), 32 * x + 16 * y + rng.integers(8) + run
        cells[rows % height, columns % width] = cells[(rows + 1) % height, columns % width] = 0.2
    return [cells.reshape(shape)]


STARTS: dict[str, Callable[[Shape, Random], list[Array]]] = {
    "fourier": _fourier,
    "random": lambda shape, rng: [rng.uniform(-0.5, 0.5, shape)],
    "wave": lambda shape, rng: [_sines(shape, np.full(len(shape), 2)) / 2],
    "one": lambda shape, rng: [cone(shape, tuple(length // 2 for length in shape), 20)],
    "ding": lambda shape, rng: [rng.choice((-1, 1)) * bump(shape, tuple(rng.integers(shape)))],
    "letters": lambda shape, rng: [letters(shape) / 2],
    "half-max": lambda shape, rng: [np.full(shape, 0.5)],
    "zero": lambda shape, rng: [np.zeros(shape)],
    "smoothed": _smoothed,
    "eddies": _eddies,
    "vortex": _vortex,
    "pinwheel": _pinwheel,
    "binary": lambda shape, rng: [(rng.random(shape) < 0.35) * 1.0],
    "uniform": lambda shape, rng: [rng.random(shape)],
    "point": _point,
    "patches": lambda shape, rng: [sum(_patches(shape, rng, 9) for _ in range(3)) % 2 * np.ones(shape)],
    "drops": _drops,
    "horseshoes": _horseshoes,
    "ledges": _ledges,
}
