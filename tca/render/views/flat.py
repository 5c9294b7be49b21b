"""A two-dimensional world, seen from above."""

from functools import partial

import numpy as np

from tca.render.afterglow import glow_after
from tca.render.cell_colours import coloured, colours_of, is_inverted
from tca.render.colour import mix
from tca.render.density import MOST_COLOURED, by_density, densities, emboldened, in_own_colours
from tca.render.picture import Drawing, Past, Picture
from tca.render.shades import Shader, centred
from tca.render.viewport import Medium, Viewport, framed_box, viewport
from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region


def flat(drawing: Drawing) -> Picture:
    world = drawing.world
    size = drawing.size
    port = viewport(world, drawing.camera, size, drawing.medium)
    if isinstance(world, PatternWorld):
        pixels = port.drawn(partial(_cells, world, drawing))
        ground = int(colours_of(world, drawing.style)[0])
        if drawing.style.colouring != "glow":
            return Picture(pixels, ground)
        is_empty = pixels == ground
        is_live = ~is_empty & (pixels != outside_colour(ground))
        glow = glow_after(drawing.glow, is_live, port, world.generation)
        pixels = np.where(is_live, mix(pixels, 0xFFFFFF, 0.25), pixels)
        return Picture(np.where(is_empty, glow.colours(drawing.style.palette), pixels), ground, Past(glow=glow))
    shader = Shader(drawing)
    box = port.box & framed_box(world, drawing.camera)
    pixels = shader.shaded(box, float(port.across), float(port.down), size)
    return Picture(centred(pixels, size, shader.backdrop), shader.ground)


def _cells(world: PatternWorld, drawing: Drawing, port: Viewport) -> Array:
    table = colours_of(world, drawing.style)
    if port.is_shrunk and world.states > 2 and port.box.width * port.box.height <= MOST_COLOURED:
        pixels = in_own_colours(world, port, table)
    elif port.is_shrunk:
        density = densities(world, port)
        density = 1 - density if is_inverted(world) else density
        pixels = by_density(table, drawing.style.palette, emboldened(density) if drawing.medium.is_image else density)
    else:
        pixels = magnified(coloured(world, drawing.style, port.box), port, int(table[0]), drawing.medium)
    shade_outside(pixels, Region.centred(world.grid.size), port, int(table[0]))
    return pixels


def magnified(colours: Array, port: Viewport, ground: int, medium: Medium) -> Array:
    width, height = port.cell
    pixels = colours.repeat(width, axis=1)[:, : port.size.width].repeat(height, axis=0)[: port.size.height]
    if width >= (8 if medium.is_image else 4):  # A seam, so that cells can be counted.
        pixels[height - 1 :: height] = pixels[:, width - 1 :: width] = ground
    return pixels


def outside_colour(ground: int) -> int:
    return int(mix(np.array(ground, np.uint32), 0x8890A8, 0.13))


def shade_outside(pixels: Array, grid: Region, port: Viewport, ground: int) -> None:
    outside = outside_colour(ground)
    for view, (start, end), first, scale in zip((pixels.T, pixels), grid.spans, port[:2], port.scales, strict=False):
        if end > start:
            low, high = (min(max(0, edge), len(view)) for edge in ((start - first) // scale, -((first - end) // scale)))
            view[:low] = view[high:] = outside
