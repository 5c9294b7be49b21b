"""Discrete cells while they are edited: on a faint grid, with the cursor, the selection and any floating cells."""

import math
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tca.render.cell_colours import colours_of
from tca.render.colour import mix
from tca.render.density import by_density
from tca.render.palettes import state_colours
from tca.render.picture import Picture
from tca.render.style import Style
from tca.render.viewport import Viewport
from tca.render.views.flat import shade_outside
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region, reframed
from tca.sim.protocols import Discrete
from tca.sim.world import Size, World

GRID, CURSOR, SELECTED, FLOATING, CLASH = 0x8890A8, 0xFFB454, 0x4C8DFF, 0xFF7AD9, 0xFF3B30


class EditView(NamedTuple):
    cursor: tuple[int, int]
    middle: tuple[int, int]
    """The cell in the middle of the picture, unless the cursor would then be out of sight."""
    zoom: int
    """A cell is 2 to this power pixels wide."""
    selection: Region | None = None
    floating: Pattern | None = None
    hole: Region | None = None
    """Where the floating cells were lifted from."""
    is_hexagonal: bool = False

    def finer(self, pixels_to_a_column: int) -> "EditView":
        """About the same cells, in a picture whose pixels are smaller than half blocks."""
        return self._replace(zoom=self.zoom + round(math.log2(pixels_to_a_column)))

    def port(self, size: Size) -> Viewport:
        scale = Fraction(2) ** -self.zoom
        corner = []
        for cursor, middle, pixels in zip(self.cursor, self.middle, size, strict=True):
            cells = max(1, int(pixels * scale))
            margin = cells // 8
            corner.append(min(max(middle - cells // 2, cursor + margin + 1 - cells), cursor - margin))
        port = Viewport(corner[0], corner[1], scale, scale, size, is_hexagonal=self.is_hexagonal)
        x = port.pixel_at(*self.cursor)[0]  # A shifted row may have taken the cursor out of sight.
        return (
            port._replace(x=port.x + math.floor((x - min(max(x, 0), size.width - scale.denominator)) * scale))
            if self.is_hexagonal
            else port
        )


def states_in(world: World, box: Region) -> Array:
    """Past two dimensions, in the plane through the origin. In one, rows above the present are its past."""
    if isinstance(world, PatternWorld):
        region = box.in_dimensions(world.rule.ndim)
        held = region.in_dimensions(2)
        return reframed(world.region(region).reshape(held.shape), held, box)
    shared = box & world.extent
    return reframed(world.window(shared), shared, box)


def editing(world: Discrete, style: Style, view: EditView, size: Size) -> Picture:
    table = colours_of(world, style) if isinstance(world, PatternWorld) else state_colours(style.palette, world.states)
    return Picture(view.port(size).drawn(partial(_pixels, world, table, style.palette, view)), int(table[0]))


def _pixels(world: Discrete, table: Array, palette: str, view: EditView, port: Viewport) -> Array:
    size = port.size
    shift = max(0, -view.zoom)
    side = 1 << max(0, view.zoom)
    box = Region.box(port.x, port.y, *(size if shift else port.box.size))
    live = world.counts(box, shift) if shift and isinstance(world, PatternWorld) else states_in(world, box)
    # Until they are magnified, there is one colour for each cell, or for each block if the view is shrunk.
    colours = by_density(table, palette, live) if shift else table.take(live)
    ground = int(table[0])

    def area(region: Region) -> tuple[slice, ...]:
        ends = [
            (start - first >> shift, (end - 1 - first >> shift) + 1)
            for (start, end), first in zip(region.spans, box.origin, strict=False)
        ]
        return tuple(slice(*(min(max(at, 0), 2**31) for at in pair)) for pair in reversed(ends))

    def tint(where: Any, colour: int, share: float) -> None:
        colours[where] = mix(colours[where], colour, share)

    if view.hole:
        colours[area(view.hole)], live = ground, live.copy()
        live[area(view.hole)] = 0
    if side == 2:  # There is no room for lines, so the grid is a checkerboard.
        tint((live == 0) & ((np.indices(live.shape).sum(axis=0) + (box.x + box.y) % 2) % 2 == 0), GRID, 0.07)
    if view.selection:
        tint(area(view.selection), SELECTED, 0.35)
    if view.floating:
        tint(area(view.floating.bounds), FLOATING, 0.14)
        floating = view.floating.tree.counts(box.origin, box.size, shift) > 0
        colours[floating] = np.where(live[floating] > 0, CLASH, FLOATING)
    elif side < 4:
        cell = area(Region(view.cursor, (1, 1)))
        colours[cell] = np.where(live[cell] > 0, 0xFFFFFF, mix(np.array(ground, np.uint32), CURSOR, 0.8))
    pixels = colours.repeat(side, axis=0).repeat(side, axis=1)[: size.height, : size.width]
    if side >= 4:
        pixels[side - 1 :: side] = pixels[:, side - 1 :: side] = mix(np.array(ground, np.uint32), GRID, 0.16)
    if isinstance(world, PatternWorld):
        shade_outside(pixels, Region.centred(world.grid.size), port, ground)
    if side >= 4 and not view.floating:  # The cursor is a ring on the lines round its cell.
        x, y = port.pixel_at(*view.cursor)
        within = pixels[y : y + side - 1, x : x + side - 1].copy()
        pixels[max(0, y - 1) : y + side, max(0, x - 1) : x + side] = CURSOR
        pixels[y : y + side - 1, x : x + side - 1] = within
    return pixels
