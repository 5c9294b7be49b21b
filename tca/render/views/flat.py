"""A two-dimensional world, seen from above."""

from functools import partial

import numpy as np

from tca.render.afterglow import glow_after
from tca.render.colour import mix
from tca.render.colouring import by_density, coloured, colours_of, is_inverted
from tca.render.picture import Drawing, Past, Picture
from tca.render.shading import Shader, centred
from tca.render.viewport import Viewport, framed_box, viewport
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Patterned
from tca.sim.discrete.region import Region
from tca.sim.world import Box


def flat(drawing: Drawing) -> Picture:
    world, size = drawing.world, drawing.size
    port = viewport(world, drawing.camera, size, drawing.is_image)
    if isinstance(world, Patterned):
        pixels, ground = port.drawn(partial(_cells, world, drawing)), int(colours_of(world, drawing.style)[0])
        if drawing.style.colouring != "glow":
            return Picture(pixels, ground)
        is_empty = pixels == ground
        is_live = ~is_empty & (pixels != outside_colour(ground))
        glow = glow_after(drawing.glow, is_live, port, world.generation)
        pixels = np.where(is_live, mix(pixels, 0xFFFFFF, 0.25), pixels)
        return Picture(np.where(is_empty, glow.colours(drawing.style.palette), pixels), ground, Past(glow=glow))
    shader = Shader(drawing)
    box = port.box.clipped(framed_box(world, drawing.camera))
    _, pixels = shader.shaded(box, float(port.scale), float(port.scale), size)
    return Picture(centred(pixels, size, shader.backdrop), shader.ground)


def _cells(world: Patterned, drawing: Drawing, port: Viewport) -> Array:
    table, (width, height) = colours_of(world, drawing.style), port.size
    if port.scale > 1:
        shift = port.scale.numerator.bit_length() - 1
        counts = world.counts(Box(port.x, port.y, width, height), shift)
        pixels = by_density(table, 4.0 ** min(shift, 400) - counts if is_inverted(world) else counts, shift)
    else:
        pixels = magnified(coloured(world, drawing.style, port.box), port, int(table[0]), drawing.is_image)
    shade_outside(pixels, Region.centred(world.grid.size), port, int(table[0]))
    return pixels


def magnified(colours: Array, port: Viewport, ground: int, is_image: bool) -> Array:
    side = port.scale.denominator
    pixels = colours.repeat(side, axis=0).repeat(side, axis=1)[: port.size.height, : port.size.width]
    if side >= (8 if is_image else 4):  # A seam, so that cells can be counted.
        pixels[side - 1 :: side] = pixels[:, side - 1 :: side] = ground
    return pixels


def outside_colour(ground: int) -> int:
    return int(mix(np.array(ground, np.uint32), 0x8890A8, 0.13))


def shade_outside(pixels: Array, grid: Region, port: Viewport, ground: int) -> None:
    outside = outside_colour(ground)
    for view, (start, end), first in zip((pixels.T, pixels), grid.spans, port[:2], strict=False):
        if end > start:
            low, high = (
                min(max(0, edge), len(view)) for edge in ((start - first) // port.scale, -((first - end) // port.scale))
            )
            view[:low] = view[high:] = outside
