"""The patterns that a field can begin with, which are the choices of the `start` setting.

Each is a function in `STARTS`. It takes the field's shape, which is (width,) or (height, width), and returns an array
for each of the first few variables, in units of `max_intensity`. A saved seed must always give the same cells, so
neither the numbers here nor the order of the random draws may change.
"""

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
"""The choice of `start` that leaves the first cells to a formula's own `start` lines."""
KALEIDOSCOPE = Flag(False, restarts=True, help="Mirror the start, from left to right and from top to bottom")

LINE_BUMP_RADIUS = 40
PLANE_BUMP_RADIUS = 20
PLANE_BUMP_HEIGHT = 0.7
STRETCHED_PEAK = 0.85
"""How near to the maximum a field is stretched after it has been smoothed."""
SMOOTHED_START_PASSES = 9
EDDY_DAMPING = 600
"""How strongly the short waves of noise are damped to make eddies. It leaves lumps some tens of cells wide."""
VORTEX_NOISE = 0.1
VORTEX_MIDDLES = (0.3, 0.54)
VORTEX_SWINGS = (0.16, 0.4)
"""Each of a vortex's two variables swings this far to either side of its middle value."""
CELLS_PER_PATCH = 1500
MAX_PATCHES = 2000
HORSESHOE_TILE = 48
"""The side, in cells, of the square that holds each horseshoe."""
LEDGE_LEVEL = 0.2
"""The value of a ledge. The falling sand takes anything up to 0.25 as one."""
LEDGE_TILE_HEIGHT = 24
LEDGE_TILE_WIDTH = 32
"""There is one ledge in each tile of this size, in cells."""
BINARY_DENSITY = 0.35


def kaleidoscope(planes: Array) -> Array:
    """Mirror one corner of each plane over the rest of it.

    The corner is that in which the first plane varies most, so that a lone feature is not lost.
    """
    backward, forward = np.s_[::-1], np.s_[:]
    flips = [planes[:, *directions] for directions in itertools.product((backward, forward), repeat=planes.ndim - 1)]
    liveliest = max(flips, key=lambda flipped: mirrored(flipped[0]).std())
    return np.array([mirrored(plane) for plane in liveliest])


def cone(shape: Shape, centre: Shape, radius: float) -> Array:
    """Make a peak of height 1 that wraps at the edges, and that shrinks to suit a small grid."""
    if min(shape) < 2 * radius:
        radius = min(radius, min(shape) / 4)
    offsets = [_wrapped_offsets(length, middle) for length, middle in zip(shape, centre, strict=True)]
    distances = np.sqrt(sum(offset**2 for offset in np.ix_(*offsets)))
    return np.asarray(np.maximum(0, 1 - distances / radius))


def _wrapped_offsets(length: int, middle: int) -> Array:
    """Give each place's offset from `middle`, by the shorter way round an axis that wraps."""
    return (np.arange(length) - middle + length // 2) % length - length // 2


def bump(shape: Shape, centre: Shape) -> Array:
    """Make the peak that is added to a field by a touch, or by a ding, which is a touch at a random place."""
    if len(shape) == 1:
        return cone(shape, centre, LINE_BUMP_RADIUS)
    return PLANE_BUMP_HEIGHT * cone(shape, centre, PLANE_BUMP_RADIUS)


def blur(values: Array, passes: int, wraps: bool = True) -> Array:
    """Give every cell the mean of itself and the cells at its sides, so many times over."""
    for _ in range(passes):
        total = values.astype(float)
        for axis, length in enumerate(values.shape):
            for shift in (-1, 1):
                total += values.take(np.arange(length) + shift, axis, mode="wrap" if wraps else "clip")
        values = total / (1 + 2 * values.ndim)
    return values


def stretch(values: Array) -> Array | None:
    """Move the mean to 0, and stretch each side of it to `STRETCHED_PEAK`. Returns None if the values are level."""
    centred = values - values.mean()
    if not centred.min() < 0 < centred.max():
        return None
    return np.asarray(STRETCHED_PEAK * centred / np.where(centred > 0, centred.max(), -centred.min()))


def _middle(shape: Shape) -> Shape:
    return tuple(length // 2 for length in shape)


def _height_and_width(shape: Shape) -> Shape:
    return shape if len(shape) == 2 else (1, *shape)


def _angles(shape: Shape) -> tuple[Array, ...]:
    """Give an angle for each axis, which goes once round as that axis goes from side to side."""
    return np.ix_(*(np.arange(length) * (2 * np.pi / length) for length in shape))


def _standing_wave(shape: Shape, cycles: Array) -> Array:
    """Multiply together a sine along each axis, with so many cycles."""
    product = np.ones(shape)
    for angle, count in zip(_angles(shape), cycles, strict=True):
        product *= np.sin(count * angle)
    return product


def _fourier(shape: Shape, rng: Random) -> list[Array]:
    """Add up a few standing waves, whose amplitudes come to less than 1."""
    terms = 5 if len(shape) == 1 else 6
    max_cycles = 10 if len(shape) == 1 else 8
    total = np.zeros(shape)
    amplitude_left = 1.0
    for _ in range(terms):
        amplitude = rng.random() * amplitude_left
        total += amplitude * _standing_wave(shape, rng.integers(1, max_cycles + 1, len(shape)))
        amplitude_left -= amplitude
    return [total]


def _smoothed(shape: Shape, rng: Random) -> list[Array]:
    values = stretch(blur(rng.uniform(-0.5, 0.5, shape), SMOOTHED_START_PASSES))
    return [np.zeros(shape) if values is None else values]


def _eddies(shape: Shape, rng: Random) -> list[Array]:
    """Make two unrelated, gently rolling fields. Spirals form wherever their zero lines cross."""
    squared_frequencies = sum(axis**2 for axis in np.ix_(*map(np.fft.fftfreq, shape)))

    def rolling_field() -> Array:
        spectrum = np.fft.fftn(rng.normal(size=shape)) * np.exp(-EDDY_DAMPING * squared_frequencies)
        field = np.fft.ifftn(spectrum).real
        return np.asarray(field / np.abs(field).max())

    return [rolling_field(), rolling_field()]


def _vortex(shape: Shape, rng: Random) -> list[Array]:
    """Make two waves that are a quarter turn apart. Where both pass their middles, a spiral is bound to form."""
    angles = _angles(shape)
    across = np.sin(angles[-1])
    down = np.sin(angles[0]) if len(shape) == 2 else np.cos(angles[0])
    return [
        middle + swing * (wave + rng.uniform(-VORTEX_NOISE, VORTEX_NOISE, shape))
        for wave, middle, swing in zip((across, down), VORTEX_MIDDLES, VORTEX_SWINGS, strict=True)
    ]


def _pinwheel(shape: Shape, rng: Random) -> list[Array]:
    """Give the angle of the two waves of `_vortex`, from 0 up to 1, for a rule with one variable that cycles."""
    across, down = (
        (values - middle) / swing
        for values, middle, swing in zip(_vortex(shape, rng), VORTEX_MIDDLES, VORTEX_SWINGS, strict=True)
    )
    return [np.arctan2(down, across) / (2 * np.pi) % 1]


def _round_patches(shape: Shape, rng: Random, radius: float) -> Array:
    """Make a mask of round patches at random places, each of about this radius."""
    mask = np.zeros(shape, bool)
    for _ in range(min(math.prod(shape) // CELLS_PER_PATCH + 1, MAX_PATCHES)):
        size = round(radius * rng.uniform(0.7, 1.3))
        roomy_shape = (4 * size + 1,) * len(shape)  # The cone neither wraps nor shrinks in this.
        offsets = np.argwhere(cone(roomy_shape, (size,) * len(shape), size) > 0)
        places = (offsets + rng.integers(shape)) % shape
        mask[tuple(places.T)] = True
    return mask


def _patches(shape: Shape, rng: Random) -> list[Array]:
    """Make three layers of patches, which cut holes in each other where they overlap."""
    layers = sum(_round_patches(shape, rng, radius=9) for _ in range(3))
    return [layers % 2 * np.ones(shape)]


def _drops(shape: Shape, rng: Random) -> list[Array]:
    """Make drops of one substance, in a full bath of the other."""
    is_drop = _round_patches(shape, rng, radius=5)
    return [is_drop * rng.uniform(0.2, 0.4, shape), 1 - is_drop / 2]


def _horseshoes(shape: Shape, rng: Random) -> list[Array]:
    """Make U-shaped holes in the first of two substances that are otherwise everywhere. Each faces any of four ways."""
    side = HORSESHOE_TILE
    horseshoe = np.zeros((side, side), bool)
    horseshoe[13:35, 14:34] = True
    horseshoe[21:27, 14:24] = False  # The notch.
    height, width = _height_and_width(shape)
    is_hole = np.zeros((height, width), bool)
    for row, column in np.ndindex(height // side, width // side):
        top, left = side * row, side * column
        is_hole[top : top + side, left : left + side] = np.rot90(horseshoe, int(rng.integers(4)))
    return [0.3 * ~is_hole.reshape(shape), np.full(shape, 0.5)]


def _ledges(shape: Shape, rng: Random) -> list[Array]:
    """Make sloping ledges, two cells thick, and round heaps of sand with bands of higher values."""
    height, width = _height_and_width(shape)
    bands = 0.7 + 0.3 * np.sin(np.arange(height)[:, None] / 5 + np.arange(width) / 40)
    cells = _round_patches((height, width), rng, radius=8) * bands
    for row, column in np.ndindex(height // LEDGE_TILE_HEIGHT, width // LEDGE_TILE_WIDTH):
        along = np.arange(rng.integers(12, 22))
        slope = rng.choice((-1, 1)) * rng.uniform(0.2, 0.7)
        stagger = LEDGE_TILE_WIDTH // 2 * row  # So that sand which falls past one ledge meets another.
        ys = LEDGE_TILE_HEIGHT * row + np.rint(slope * along).astype(int)
        xs = LEDGE_TILE_WIDTH * column + stagger + rng.integers(8) + along
        cells[ys % height, xs % width] = LEDGE_LEVEL
        cells[(ys + 1) % height, xs % width] = LEDGE_LEVEL
    return [cells.reshape(shape)]


STARTS: dict[str, Callable[[Shape, Random], list[Array]]] = {
    "fourier": _fourier,
    "random": lambda shape, rng: [rng.uniform(-0.5, 0.5, shape)],
    "wave": lambda shape, rng: [_standing_wave(shape, np.full(len(shape), 2)) / 2],
    "one": lambda shape, rng: [cone(shape, _middle(shape), radius=20)],
    "ding": lambda shape, rng: [rng.choice((-1, 1)) * bump(shape, tuple(rng.integers(shape)))],
    "letters": lambda shape, rng: [letters(shape) / 2],
    "half-max": lambda shape, rng: [np.full(shape, 0.5)],
    "zero": lambda shape, rng: [np.zeros(shape)],
    "smoothed": _smoothed,
    "eddies": _eddies,
    "vortex": _vortex,
    "pinwheel": _pinwheel,
    "binary": lambda shape, rng: [(rng.random(shape) < BINARY_DENSITY).astype(float)],
    "uniform": lambda shape, rng: [rng.random(shape)],
    "point": lambda shape, rng: [cone(shape, _middle(shape), radius=0.1)],
    "patches": _patches,
    "drops": _drops,
    "horseshoes": _horseshoes,
    "ledges": _ledges,
}
