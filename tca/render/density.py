"""Discrete cells that share pixels, shaded by how many there are."""

import math
from fractions import Fraction

import numpy as np

from tca.render.colour import mix, pack, unpack
from tca.render.palettes import ENTRIES, has_anchors, ramp, state_colours
from tca.render.viewport import Viewport
from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region

DIMMEST, BRIGHTEST, SHADES = 0.4, 0.94, 64
"""The dimmest still stands out from the ground in a terminal with no colours."""
SPARSE, CROWDED = 0.25, 0.97
"""The shades are spread between these quantiles of the pixels that have any cells."""
MOST_COLOURED = 2**21
"""With more cells than this in view, their states are not told apart."""


def _edges(pixels: int, blocks_to_a_pixel: Fraction) -> Array:
    return np.asarray(-(np.arange(pixels + 1) * -blocks_to_a_pixel.numerator // blocks_to_a_pixel.denominator))


def _edges_in(port: Viewport, shift: int) -> list[Array]:
    """The first block of each column of pixels, and of each row, and then the block after the last."""
    return [_edges(pixels, scale / 2**shift) for pixels, scale in zip(port.size, port.scales, strict=True)]


def _summed(values: Array, columns: Array, rows: Array) -> Array:
    return np.add.reduceat(np.add.reduceat(values, rows[:-1], axis=0, dtype=float), columns[:-1], axis=1)


def densities(world: PatternWorld, port: Viewport) -> Array:
    """The share of each pixel's cells that are alive. Each block counts toward one pixel, so nothing is blurred."""
    shift = math.floor(port.across).bit_length() - 1  # The largest blocks that a pixel can hold.
    columns, rows = _edges_in(port, shift)
    counts = _summed(world.counts(Region.box(port.x, port.y, int(columns[-1]), int(rows[-1])), shift), columns, rows)
    return np.asarray(counts * (4.0 ** -min(shift, 400) / np.diff(rows)[:, None]) / np.diff(columns))


def in_own_colours(world: PatternWorld, port: Viewport, table: Array) -> Array:
    """For cells of many states. A pixel has the mean colour of its live cells, dimmed if they are few."""
    columns, rows = _edges_in(port, 0)
    states = world.window(Region.box(port.x, port.y, int(columns[-1]), int(rows[-1])))
    counts = _summed(states > 0, columns, rows)
    channels = unpack(np.r_[np.uint32(0), table[1:]]).T
    means = np.stack([_summed(each.take(states), columns, rows) for each in channels], axis=-1)
    shares = np.sqrt(counts / np.diff(rows)[:, None] / np.diff(columns))
    return mix(table[:1], pack(means / np.maximum(counts, 1)[..., None]), np.where(counts, 0.5 + shares / 2, 0))


def by_density(table: Array, palette: str, density: Array) -> Array:
    """Any live cell shows, however many share its pixel. The most crowded pixels in view are the brightest.

    `table` has the colours of the states.
    """
    pixels = np.full(density.shape, table[0])
    is_live = density > 0
    if len(live := density[is_live].astype(float)):
        ranks = [int(share * (len(live) - 1)) for share in (SPARSE, CROWDED)]
        least, most = np.sqrt(np.partition(live, ranks)[ranks]) * (0.8, 1)
        levels = np.clip((np.sqrt(live) - least) / (most - least), 0, 1)
        pixels[is_live] = _shades(table, palette).take((levels * (SHADES - 1)).astype(np.intp))
    return pixels


def emboldened(density: Array) -> Array:
    """In an image, a lone pixel is easily missed. So where there are few, each spreads to those round it."""
    if np.count_nonzero(density) > density.size / 500:
        return density
    bold = np.pad(density, 1)
    rows, columns = np.nonzero(density)
    for down, across in np.ndindex(3, 3):
        bold[rows + down, columns + across] = np.maximum(bold[rows + down, columns + across], density[rows, columns])
    return bold[1:-1, 1:-1]


def _shades(table: Array, palette: str) -> Array:
    along = np.linspace(DIMMEST, BRIGHTEST, SHADES)
    if has_anchors(palette) or not np.array_equal(table, state_colours(palette, len(table))):
        return mix(table[:1], table[1] if len(table) == 2 else mix(table[1:2], 0xFFFFFF, 0.3), along / BRIGHTEST)
    return np.asarray(ramp(palette, 2).take((along * ENTRIES).astype(np.intp)))
