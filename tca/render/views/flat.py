"""The flat view: a two-dimensional world, seen from above."""

import math
from functools import partial

import numpy as np

from tca.render.afterglow import next_glow
from tca.render.cell_colours import colour_cells, colour_table, is_inverted
from tca.render.colour import GRID_COLOUR, WHITE, mix
from tca.render.density import MAX_CELLS_COLOURED, colour_by_density, colour_by_mean_state, embolden, measure_density
from tca.render.picture import Drawing, Past, Picture
from tca.render.shades import Shader, centre
from tca.render.viewport import Medium, Viewport, framed_box, viewport
from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region

MIN_SEAMED_PIXELS_IN_TEXT = 4
MIN_SEAMED_PIXELS_IN_IMAGE = 8
"""Cells that are at least this wide get a seam between them, so that they can be counted."""
OUTSIDE_TINT = 0.13
"""How much grey is mixed into the ground outside a bounded grid."""
GLOWING_CELL_TINT = 0.25
"""How much white is mixed into live cells, so that they stand out from their afterglow."""


def draw_flat(drawing: Drawing) -> Picture:
    world = drawing.world
    port = viewport(world, drawing.camera, drawing.size, drawing.medium)
    if isinstance(world, PatternWorld):
        pixels = port.draw_with(partial(_draw_square_cells, world, drawing))
        ground = int(colour_table(world, drawing.style)[0])
        if drawing.style.colouring == "glow":
            return _add_glow(pixels, ground, drawing, port)
        return Picture(pixels, ground)
    shader = Shader(drawing)
    box = port.box & framed_box(world, drawing.camera)
    pixels = shader.draw_box(box, float(port.across), float(port.down), drawing.size)
    return Picture(centre(pixels, drawing.size, shader.backdrop), shader.ground)


def _draw_square_cells(world: PatternWorld, drawing: Drawing, port: Viewport) -> Array:
    table = colour_table(world, drawing.style)
    ground = int(table[0])
    if not port.is_shrunk:
        pixels = magnify(colour_cells(world, drawing.style, port.box), port, ground, drawing.medium)
    elif world.states > 2 and port.box.width * port.box.height <= MAX_CELLS_COLOURED:
        pixels = colour_by_mean_state(world, port, table)
    else:
        density = measure_density(world, port)
        if is_inverted(world):
            density = 1 - density
        if drawing.medium.is_image:
            density = embolden(density)
        pixels = colour_by_density(table, drawing.style.palette, density)
    shade_outside(pixels, Region.centred(world.grid.size), port, ground)
    return pixels


def _add_glow(pixels: Array, ground: int, drawing: Drawing, port: Viewport) -> Picture:
    is_empty = pixels == ground
    is_live = ~is_empty & (pixels != _outside_colour(ground))
    glow = next_glow(drawing.glow, is_live, port, drawing.world.generation)
    pixels = np.where(is_live, mix(pixels, WHITE, GLOWING_CELL_TINT), pixels)
    pixels = np.where(is_empty, glow.colours(drawing.style.palette), pixels)
    return Picture(pixels, ground, Past(glow=glow))


def magnify(colours: Array, port: Viewport, ground: int, medium: Medium) -> Array:
    """Turn a colour for each cell into a block of pixels for each, with seams between large ones."""
    width, height = port.cell
    rows = colours.repeat(width, axis=1)[:, : port.size.width]
    pixels = rows.repeat(height, axis=0)[: port.size.height]
    if width >= (MIN_SEAMED_PIXELS_IN_IMAGE if medium.is_image else MIN_SEAMED_PIXELS_IN_TEXT):
        pixels[height - 1 :: height] = ground
        pixels[:, width - 1 :: width] = ground
    return pixels


def _outside_colour(ground: int) -> int:
    return int(mix(np.array(ground, np.uint32), GRID_COLOUR, OUTSIDE_TINT))


def shade_outside(pixels: Array, grid: Region, port: Viewport, ground: int) -> None:
    """Grey out the pixels that lie outside a bounded grid. A side of the grid whose length is 0 is endless."""
    colour = _outside_colour(ground)
    columns_and_rows = (pixels.T, pixels)
    for lines, (start, end), first_cell, scale in zip(
        columns_and_rows, grid.spans, (port.x, port.y), port.scales, strict=False
    ):
        if end > start:
            first_inside = math.floor((start - first_cell) / scale)
            first_beyond = math.ceil((end - first_cell) / scale)
            lines[: min(max(0, first_inside), len(lines))] = colour
            lines[min(max(0, first_beyond), len(lines)) :] = colour
