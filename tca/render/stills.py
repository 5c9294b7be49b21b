"""Frames worlds and chooses the size of their pictures, for image files and films."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tca.errors import TcaError
from tca.render.camera import Camera
from tca.render.cell_colours import colour_cells, colour_table
from tca.render.picture import Past, Picture
from tca.render.picture_grid import grid_boxes, grid_shape, paste_pictures
from tca.render.style import Style
from tca.render.viewport import IMAGE, room_for, shows_hexagons
from tca.render.views import draw
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.parameters import Integer
from tca.sim.recipe import FIT_ALL
from tca.sim.world import Size, World

SCALE = Integer(4, 1, 32, help="Pixels along the side of each cell")
MAX_PIXELS = 8192 * 8192
NATURAL_3D_SIZE = Size(200, 120)
"""The size of a 3D view at a scale of 1."""
MAX_NATURAL_SIDE = 1024
"""An endless pattern with a longer side is halved until it fits in this many pixels, at a scale of 1."""
MIN_NATURAL_SIDE = 32
MIN_MARGINS = 8
"""The pixels that are added to each side's length of an endless pattern, besides an eighth of that length."""
GAP_CELLS = 2
"""The gap between worlds that share a picture."""


def _natural_size(world: World) -> Size:
    """Give the size of a world's picture at a scale of 1. An endless pattern gets its own shape, with a margin."""
    camera = Camera.of(world.recipe)
    if camera.is_3d:
        return NATURAL_3D_SIZE
    width, height = room_for(world.extent, shows_hexagons(world, camera)).size
    if not world.is_endless:
        return Size(width, height) if isinstance(world, PatternWorld) else world.recipe.size
    halvings = ((max(width, height, 1) - 1) // MAX_NATURAL_SIDE).bit_length()

    def with_margins(cells: int) -> int:
        pixels = cells >> halvings
        return max(MIN_NATURAL_SIDE, pixels + pixels // 8 + MIN_MARGINS)

    return Size(with_margins(width), with_margins(height))


def framed_to_cells(world: World, end: World | None = None) -> World:
    """Give a copy of an endless world that is framed round its cells, and round those of the same world at its `end`.

    Any other world, or one whose camera has been aimed, is returned as it is.
    """
    camera = Camera.of(world.recipe)
    is_aimed = camera.zoom or camera.pan_x or camera.pan_y
    if not (isinstance(world, PatternWorld) and world.is_endless) or is_aimed:
        return world
    twin = world.copy()
    box = world.bounds | end.bounds if isinstance(end, PatternWorld) else world.bounds
    # `frame` is the box of cells that a view shows before any zoom or pan. It is not a frame of a film.
    twin.frame = box if box.volume else world.frame
    twin.recipe = world.recipe.with_look(follow=False, detail=FIT_ALL)
    return twin


def draw_cell_for_cell(world: World, scale: int) -> Picture | None:
    """Draw an endless 2D pattern with no margin, and `scale` pixels along each cell's side.

    Returns None for any other world or view, or if the picture would be empty or too large.
    """
    camera = Camera.of(world.recipe)
    if not (isinstance(world, PatternWorld) and world.is_endless and camera.view == "flat"):
        return None
    box = world.array_region.in_dimensions(2)
    style = Style.of(world.recipe)
    is_hexagonal = shows_hexagons(world, camera)
    if not 0 < room_for(box, is_hexagonal).volume * scale**2 <= MAX_PIXELS:
        return None
    pixels = colour_cells(world, style, box).repeat(scale, axis=0).repeat(scale, axis=1)
    if is_hexagonal:  # Each row of cells lies half a cell to the left of the one above.
        shifts = np.arange(box.height).repeat(scale) * scale // 2
        ground = colour_table(world, style)[0]
        rows = zip(pixels, shifts, strict=True)
        pixels = np.array([np.pad(row, (shifts[-1] - shift, shift), constant_values=ground) for row, shift in rows])
    return Picture(pixels)


def zoomed_to_fit(world: World) -> World:
    """Give a copy of a world whose camera shows all of it."""
    twin = world.copy()
    twin.recipe = world.recipe.with_look(zoom=0, pan_x=0, pan_y=0, detail=FIT_ALL)
    return twin


@dataclass(frozen=True)
class ImageSize:
    """How large the picture of one or more worlds is to be. `picture` draws them at that size, in a grid."""

    scale: int = 1
    """The pixels along the side of each cell."""
    resolution: Size | None = None
    """The size of the whole picture, which overrides the scale."""

    @property
    def _gap(self) -> int:
        return GAP_CELLS * self.scale

    def _unchecked_size(self, worlds: Sequence[World]) -> Size:
        if self.resolution:
            return self.resolution
        columns, rows = grid_shape(len(worlds))
        width, height = _natural_size(worlds[0])
        return Size(
            columns * width * self.scale + (columns - 1) * self._gap,
            rows * height * self.scale + (rows - 1) * self._gap,
        )

    def limited_to(self, pixels: int, worlds: Sequence[World]) -> "ImageSize":
        """Lower the scale until the picture has at most so many pixels. If no scale will do, it stays as it is."""
        for scale in range(self.scale, 0, -1):
            smaller = replace(self, scale=scale)
            if math.prod(smaller._unchecked_size(worlds)) <= pixels:
                return smaller
        return self

    def size_for(self, worlds: Sequence[World]) -> Size:
        """Give the size of the picture of these worlds, or raise if it is too large."""
        size = self._unchecked_size(worlds)
        if size.width * size.height > MAX_PIXELS:
            raise TcaError(f"a picture of {size.width}x{size.height} is past the limit of {MAX_PIXELS:,} pixels")
        return size

    def picture(self, worlds: Sequence[World], clock: float = 0, pasts: dict[Region, Past] | None = None) -> Picture:
        """Draw the worlds. For a film, `pasts` holds each one's `Past` by its box, and is brought up to date."""
        size = self.size_for(worlds)
        if pasts is None:
            pasts = {}
        pictures = []
        for box, world in zip(grid_boxes(len(worlds), size, self._gap), worlds, strict=True):
            if box.width and box.height:
                picture = draw(world, Size(*box.size), past=pasts.get(box), clock=clock, medium=IMAGE)
                pasts[box] = picture.past
                pictures.append((box, picture))
        return paste_pictures(pictures, size)
