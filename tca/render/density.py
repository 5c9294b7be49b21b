"""Draws discrete cells when the view is so far out that many share a pixel. A pixel is shaded by how full it is."""

import math
from fractions import Fraction

import numpy as np

from tca.render.colour import WHITE, mix, pack, unpack
from tca.render.palettes import ENTRIES, has_anchors, plain_ramp, state_colours
from tca.render.viewport import Viewport
from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region

SHADES = 64
"""How many shades of density there are."""
DIMMEST_SHADE = 0.4
"""How far up the palette the sparsest pixels are. They still show in a terminal with no colours."""
BRIGHTEST_SHADE = 0.94
SPARSE_QUANTILE = 0.25
CROWDED_QUANTILE = 0.97
"""The shades are spread between these two quantiles of the pixels that have any cells."""
SPARSE_MARGIN = 0.8
"""The shades begin at this share of the sparse level, so that they have a range even if all pixels are equally full."""
MAX_CELLS_COLOURED = 2**21
"""With more cells than this in view, their states are not told apart."""
MAX_SHIFT_FOR_FLOATS = 400
"""Blocks with sides of more than 2 to this power are weighed as if they were that size, or their weight would be 0."""
PIXELS_PER_LONE_PIXEL = 500
"""`embolden` enlarges the live pixels only if they are no more than one in so many."""


def _first_blocks(pixels: int, blocks_per_pixel: Fraction) -> Array:
    """Give the first block of each pixel along one axis, and then the block after the last pixel.

    Three pixels of 1.5 blocks each give [0, 2, 3, 5], so they hold two blocks, one and two.
    """
    numerators = np.arange(pixels + 1) * blocks_per_pixel.numerator
    return np.asarray(-(-numerators // blocks_per_pixel.denominator))  # Rounded up.


def _block_edges(port: Viewport, shift: int) -> tuple[Array, Array]:
    """Give `_first_blocks` for the columns and for the rows, where a block is 2 to the power `shift` cells wide."""
    columns = _first_blocks(port.size.width, port.across / 2**shift)
    rows = _first_blocks(port.size.height, port.down / 2**shift)
    return columns, rows


def _sum_by_pixel(blocks: Array, columns: Array, rows: Array) -> Array:
    by_row = np.add.reduceat(blocks, rows[:-1], axis=0, dtype=float)
    return np.add.reduceat(by_row, columns[:-1], axis=1)


def measure_density(world: PatternWorld, port: Viewport) -> Array:
    """Give the share of each pixel's cells that are alive.

    The engine counts the cells in square blocks. Each block counts toward just one pixel, so nothing is blurred.
    """
    shift = math.floor(port.across).bit_length() - 1  # The largest blocks that a pixel can hold.
    columns, rows = _block_edges(port, shift)
    # This box has its origin in cells, but its size in blocks.
    block_counts = world.counts(Region.box(port.x, port.y, int(columns[-1]), int(rows[-1])), shift)
    counts = _sum_by_pixel(block_counts, columns, rows)
    share_of_block = 4.0 ** -min(shift, MAX_SHIFT_FOR_FLOATS)  # The share of a block that one cell is.
    return np.asarray(counts * (share_of_block / np.diff(rows)[:, None]) / np.diff(columns))


def colour_by_mean_state(world: PatternWorld, port: Viewport, table: Array) -> Array:
    """Give each pixel the mean colour of its live cells, dimmed by up to half if they are few."""
    columns, rows = _block_edges(port, shift=0)
    states = world.window(Region.box(port.x, port.y, int(columns[-1]), int(rows[-1])))
    counts = _sum_by_pixel(states > 0, columns, rows)
    live_colours = np.r_[np.uint32(0), table[1:]]  # Dead cells add nothing to the sums.
    sums = [_sum_by_pixel(channel.take(states), columns, rows) for channel in unpack(live_colours).T]
    means = np.stack(sums, axis=-1) / np.maximum(counts, 1)[..., None]
    fullness = np.sqrt(counts / np.diff(rows)[:, None] / np.diff(columns))
    return mix(table[:1], pack(means), np.where(counts, 0.5 + fullness / 2, 0))


def colour_by_density(table: Array, palette: str, density: Array) -> Array:
    """Shade pixels so that any live cell shows, and the most crowded pixels in view are the brightest.

    `table` has the colours of the states.
    """
    pixels = np.full(density.shape, table[0])
    is_live = density > 0
    live = density[is_live].astype(float)
    if len(live):
        ranks = [int(quantile * (len(live) - 1)) for quantile in (SPARSE_QUANTILE, CROWDED_QUANTILE)]
        sparse, crowded = np.sqrt(np.partition(live, ranks)[ranks])
        dimmest = SPARSE_MARGIN * sparse
        levels = np.clip((np.sqrt(live) - dimmest) / (crowded - dimmest), 0, 1)
        pixels[is_live] = _shades(table, palette).take((levels * (SHADES - 1)).astype(np.intp))
    return pixels


def embolden(density: Array) -> Array:
    """Spread each live pixel to the eight round it if there are few, as a lone one in an image is easily missed."""
    if np.count_nonzero(density) > density.size / PIXELS_PER_LONE_PIXEL:
        return density
    bold = np.pad(density, 1)
    rows, columns = np.nonzero(density)
    for down, across in np.ndindex(3, 3):
        bold[rows + down, columns + across] = np.maximum(bold[rows + down, columns + across], density[rows, columns])
    return bold[1:-1, 1:-1]


def _shades(table: Array, palette: str) -> Array:
    """Make the colours from sparse to crowded: along the palette, unless the states have colours of their own."""
    along = np.linspace(DIMMEST_SHADE, BRIGHTEST_SHADE, SHADES)
    if has_anchors(palette) or not np.array_equal(table, state_colours(palette, len(table))):
        brightest = table[1] if len(table) == 2 else mix(table[1:2], WHITE, 0.3)
        return mix(table[:1], brightest, along / BRIGHTEST_SHADE)
    return np.asarray(plain_ramp(palette).take((along * ENTRIES).astype(np.intp)))
