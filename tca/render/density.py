"""Discrete cells that share pixels, shaded by how many there are."""

import math
from fractions import Fraction

import numpy as np

from tca.render.colour import mix
from tca.render.palettes import ENTRIES, has_anchors, ramp, state_colours
from tca.render.viewport import Viewport
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Patterned
from tca.sim.world import Box

DIMMEST, BRIGHTEST, SHADES = 0.4, 0.94, 64
"""The dimmest still stands out from the ground in a terminal with no colours."""
CROWDED = 0.97
"""Of the pixels that have any cells, this share is less than full brightness."""


def block_shift(port: Viewport) -> int:
    """Cells are counted in blocks of side 2 to this power, the largest that a pixel can hold."""
    return math.floor(port.across).bit_length() - 1


def _edges(pixels: int, blocks_to_a_pixel: Fraction) -> Array:
    return np.asarray(-(np.arange(pixels + 1) * -blocks_to_a_pixel.numerator // blocks_to_a_pixel.denominator))


def densities(world: Patterned, port: Viewport) -> Array:
    """The share of each pixel's cells that are alive. Each block counts toward one pixel, so nothing is blurred."""
    shift = block_shift(port)
    columns, rows = (_edges(pixels, scale / 2**shift) for pixels, scale in zip(port.size, port.scales, strict=True))
    counts = world.counts(Box(port.x, port.y, int(columns[-1]), int(rows[-1])), shift)
    counts = np.add.reduceat(np.add.reduceat(counts.astype(float), rows[:-1], axis=0), columns[:-1], axis=1)
    return np.asarray(counts * (4.0 ** -min(shift, 400) / np.diff(rows)[:, None]) / np.diff(columns))


def by_density(table: Array, palette: str, density: Array) -> Array:
    """Any live cell shows, however many share its pixel. The most crowded pixels in view are the brightest.

    `table` has the colours of the states.
    """
    pixels, is_live = np.full(density.shape, table[0]), density > 0
    if len(live := density[is_live].astype(float)):
        crowded = int(CROWDED * (len(live) - 1))
        levels = np.sqrt(np.minimum(live / np.partition(live, crowded)[crowded], 1))
        pixels[is_live] = _shades(table, palette).take((levels * (SHADES - 1)).astype(np.intp))
    return pixels


def _shades(table: Array, palette: str) -> Array:
    along = np.linspace(DIMMEST, BRIGHTEST, SHADES)
    if has_anchors(palette) or not np.array_equal(table, state_colours(palette, len(table))):
        return mix(table[:1], table[1] if len(table) == 2 else mix(table[1:2], 0xFFFFFF, 0.3), along / BRIGHTEST)
    return np.asarray(ramp(palette, 2).take((along * ENTRIES).astype(np.intp)))
