"""Draws discrete cells while they are edited: on a faint grid, with the cursor, the selection and floating cells."""

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from tca.render.cell_colours import colour_table
from tca.render.colour import GRID_COLOUR, WHITE, mix
from tca.render.density import colour_by_density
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

CURSOR = 0xFFB454
SELECTED = 0x4C8DFF
FLOATING = 0xFF7AD9
CLASH = 0xFF3B30
"""The colour of a floating cell that is over a live one."""
# How much of its colour each of these mixes into what lies under it.
CHECKERBOARD_TINT = 0.07
GRID_LINE_TINT = 0.16
SELECTION_TINT = 0.35
FLOATING_BOX_TINT = 0.14
CURSOR_TINT = 0.8

MIN_LINED_PIXELS = 4
"""Cells that are at least this wide have room for grid lines, and for a ring as the cursor."""
VIEW_PER_MARGIN = 8
"""The cursor is kept an eighth of the view away from its sides."""
MAX_INDEX = 2**31
"""Places that are far out of view are limited to this, which is past the end of any picture."""


class EditView(NamedTuple):
    """Where the cell editor is looking, and what it shows over the cells."""

    cursor: tuple[int, int]
    middle: tuple[int, int]
    """The cell in the middle of the picture, unless the cursor would then be out of sight."""
    zoom: int
    """A cell is 2 to this power pixels wide."""
    selection: Region | None = None
    floating: Pattern | None = None
    """Cells that are being moved or pasted, and are not yet part of the world."""
    hole: Region | None = None
    """The box that the floating cells were lifted from."""
    is_hexagonal: bool = False

    def for_finer_pixels(self, pixels_to_a_column: int) -> "EditView":
        """Zoom in so as to show about the same cells, in a picture that has several pixels across each character."""
        return self._replace(zoom=self.zoom + round(math.log2(pixels_to_a_column)))

    def port(self, size: Size) -> Viewport:
        """Give the viewport for a picture of this size, which always has the cursor in sight."""
        scale = Fraction(2) ** -self.zoom
        x = _first_in_view(self.cursor[0], self.middle[0], size.width * scale)
        y = _first_in_view(self.cursor[1], self.middle[1], size.height * scale)
        port = Viewport(x, y, scale, scale, size, is_hexagonal=self.is_hexagonal)
        if not self.is_hexagonal:
            return port
        # The shift of its row may have taken the cursor out of sight.
        cursor_x, _ = port.pixel_at(*self.cursor)
        nearest_in_sight = min(max(cursor_x, 0), size.width - port.cell.width)
        return port._replace(x=x + math.floor((cursor_x - nearest_in_sight) * scale))


def _first_in_view(cursor: int, middle: int, cells_in_view: Fraction) -> int:
    """Centre one axis of the view on `middle`, or as near to that as keeps the cursor clear of its sides."""
    cells = max(1, int(cells_in_view))
    margin = cells // VIEW_PER_MARGIN
    return min(max(middle - cells // 2, cursor + margin + 1 - cells), cursor - margin)


def states_in(world: World, box: Region) -> Array:
    """Give the states in a 2D box, for a world of any dimensions.

    Past two dimensions, the box is in the plane through the origin. In one, the rows above the present are its past.
    """
    if isinstance(world, PatternWorld):
        region = box.in_dimensions(world.rule.ndim)
        plane = region.in_dimensions(2)
        return reframed(world.region(region).reshape(plane.shape), plane, box)
    inside = box & world.extent
    return reframed(world.window(inside), inside, box)


def draw_edit_view(world: Discrete, style: Style, view: EditView, size: Size) -> Picture:
    """Draw a world as the cell editor shows it."""
    if isinstance(world, PatternWorld):
        table = colour_table(world, style)
    else:
        table = state_colours(style.palette, world.states)
    pixels = view.port(size).draw_with(partial(_draw_square_cells, world, table, style.palette, view))
    return Picture(pixels, int(table[0]))


def _draw_square_cells(world: Discrete, table: Array, palette: str, view: EditView, port: Viewport) -> Array:
    ground = int(table[0])
    cell_pixels = 1 << max(0, view.zoom)
    has_lines = cell_pixels >= MIN_LINED_PIXELS

    blocks = _Blocks(world, table, palette, port, shift=max(0, -view.zoom))
    if view.hole:
        blocks.clear(view.hole)
    if cell_pixels == 2:  # There is no room for lines.
        blocks.add_checkerboard()
    if view.selection:
        blocks.tint(view.selection, SELECTED, SELECTION_TINT)
    if view.floating:
        blocks.add_floating(view.floating)
    elif not has_lines:
        blocks.add_cursor(view.cursor)

    pixels = blocks.colours.repeat(cell_pixels, axis=0).repeat(cell_pixels, axis=1)
    pixels = pixels[: port.size.height, : port.size.width]
    if has_lines:
        line_colour = mix(np.array(ground, np.uint32), GRID_COLOUR, GRID_LINE_TINT)
        pixels[cell_pixels - 1 :: cell_pixels] = line_colour
        pixels[:, cell_pixels - 1 :: cell_pixels] = line_colour
    if isinstance(world, PatternWorld):
        shade_outside(pixels, Region.centred(world.grid.size), port, ground)
    if has_lines and not view.floating:
        _draw_cursor_ring(pixels, *port.pixel_at(*view.cursor), cell_pixels)
    return pixels


def _draw_cursor_ring(pixels: Array, x: int, y: int, cell_pixels: int) -> None:
    """Colour the grid lines round the cell whose top left pixel is at x and y."""
    interior = np.s_[y : y + cell_pixels - 1, x : x + cell_pixels - 1]
    cell = pixels[interior].copy()
    pixels[max(0, y - 1) : y + cell_pixels, max(0, x - 1) : x + cell_pixels] = CURSOR
    pixels[interior] = cell


class _Blocks:
    """The editor's picture before it is magnified, with one colour for each block of cells.

    A block is 2 to the power `shift` cells wide, so it is a single cell unless the view is shrunk.
    """

    def __init__(self, world: Discrete, table: Array, palette: str, port: Viewport, shift: int) -> None:
        self._shift = shift
        self._ground = int(table[0])
        self._box = Region.box(port.x, port.y, *port.size) if shift else port.box
        """The first cell in view, and the size of the view in blocks."""
        if shift and isinstance(world, PatternWorld):
            self._contents = world.counts(self._box, shift)
        else:
            self._contents = states_in(world, self._box)
        self.colours = colour_by_density(table, palette, self._contents) if shift else table.take(self._contents)

    def _blocks_of(self, region: Region) -> tuple[slice, ...]:
        """Select the rows and columns of the blocks that hold any of a region's cells."""
        slices = []
        for (start, end), first_cell in zip(region.spans, self._box.origin, strict=False):
            first = (start - first_cell) >> self._shift
            last = (end - 1 - first_cell) >> self._shift
            slices.append(slice(min(max(first, 0), MAX_INDEX), min(max(last + 1, 0), MAX_INDEX)))
        return tuple(reversed(slices))

    def clear(self, region: Region) -> None:
        area = self._blocks_of(region)
        self.colours[area] = self._ground
        self._contents = self._contents.copy()  # It may be the world's own array.
        self._contents[area] = 0

    def tint(self, region: Region, colour: int, share: float) -> None:
        area = self._blocks_of(region)
        self.colours[area] = mix(self.colours[area], colour, share)

    def add_checkerboard(self) -> None:
        """Lighten every other empty cell, in a pattern that stays with the cells as the view moves."""
        parity_of_corner = (self._box.x + self._box.y) % 2
        is_even = (np.indices(self._contents.shape).sum(axis=0) + parity_of_corner) % 2 == 0
        is_lightened = is_even & (self._contents == 0)
        self.colours[is_lightened] = mix(self.colours[is_lightened], GRID_COLOUR, CHECKERBOARD_TINT)

    def add_floating(self, floating: Pattern) -> None:
        self.tint(floating.bounds, FLOATING, FLOATING_BOX_TINT)
        is_floating = floating.tree.counts(self._box.origin, self._box.size, self._shift) > 0
        self.colours[is_floating] = np.where(self._contents[is_floating] > 0, CLASH, FLOATING)

    def add_cursor(self, cursor: tuple[int, int]) -> None:
        area = self._blocks_of(Region(cursor, (1, 1)))
        over_ground = mix(np.array(self._ground, np.uint32), CURSOR, CURSOR_TINT)
        self.colours[area] = np.where(self._contents[area] > 0, WHITE, over_ground)
