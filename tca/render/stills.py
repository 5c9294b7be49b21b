"""Pictures of worlds for files: how they are framed, and how large they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tca.errors import TcaError
from tca.render.camera import Camera
from tca.render.cell_colours import coloured, colours_of
from tca.render.picture import Past, Picture
from tca.render.picture_grid import grid_shape, sheet, tiles
from tca.render.style import Style
from tca.render.viewport import IMAGE, as_shown, shows_hexagons
from tca.render.views import draw
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.parameters import Integer
from tca.sim.recipe import FIT_ALL
from tca.sim.world import Size, World

SCALE = Integer(4, 1, 32, help="Pixels along the side of each cell")
MOST_PIXELS = 8192 * 8192


def _natural_size(world: World) -> Size:
    """In cells. An endless pattern gets a frame of its own shape, with a margin."""
    if Camera.of(world.recipe).is_3d:
        return Size(200, 120)
    width, height = as_shown(world.extent, shows_hexagons(world, Camera.of(world.recipe))).size
    if not world.is_endless:
        return Size(width, height) if isinstance(world, PatternWorld) else world.recipe.size
    shift = (max(width, height, 1) - 1 >> 10).bit_length()
    return Size(*(max(32, (side >> shift) * 9 // 8 + 8) for side in (width, height)))


def framed(world: World, end: World | None = None) -> World:
    """Unless its camera has been aimed, an endless world is framed round its cells, and round those of its `end`."""
    camera = Camera.of(world.recipe)
    if not (isinstance(world, PatternWorld) and world.is_endless) or camera.zoom or camera.pan_x or camera.pan_y:
        return world
    twin = world.copy()
    box = world.bounds | end.bounds if isinstance(end, PatternWorld) else world.bounds
    twin.frame = box if box.volume else world.frame
    twin.recipe = world.recipe.with_look(follow=False, detail=FIT_ALL)
    return twin


def cell_for_cell(world: World, scale: int) -> Picture | None:
    """An endless 2D pattern with no margin, and `scale` pixels to a cell. None for any other, or one too large."""
    if not (isinstance(world, PatternWorld) and world.is_endless and Camera.of(world.recipe).view == "flat"):
        return None
    box = world.array_region.in_dimensions(2)
    style = Style.of(world.recipe)
    hexagons = shows_hexagons(world, Camera.of(world.recipe))
    if not 0 < as_shown(box, hexagons).volume * scale**2 <= MOST_PIXELS:
        return None
    pixels = coloured(world, style, box).repeat(scale, axis=0).repeat(scale, axis=1)
    if hexagons:
        shifts = np.arange(box.height).repeat(scale) * scale // 2
        ground = colours_of(world, style)[0]
        rows = zip(pixels, shifts, strict=True)
        pixels = np.array([np.pad(row, (shifts[-1] - shift, shift), constant_values=ground) for row, shift in rows])
    return Picture(pixels)


def whole(world: World) -> World:
    """A copy whose camera shows all of it."""
    twin = world.copy()
    twin.recipe = world.recipe.with_look(zoom=0, pan_x=0, pan_y=0, detail=FIT_ALL)
    return twin


@dataclass(frozen=True)
class ImageSize:
    scale: int = 1
    resolution: Size | None = None
    """Of the whole picture. It overrides the scale."""

    def _size(self, worlds: Sequence[World]) -> Size:
        columns, rows = grid_shape(len(worlds))
        gap = 2 * self.scale
        width, height = (side * self.scale + gap for side in _natural_size(worlds[0]))
        return self.resolution or Size(columns * width - gap, rows * height - gap)

    def within(self, pixels: int, worlds: Sequence[World]) -> "ImageSize":
        """With its scale lowered until the picture has no more pixels than this, if that can be done."""
        smaller = [replace(self, scale=scale) for scale in range(self.scale, 0, -1)]
        return next((image_size for image_size in smaller if math.prod(image_size._size(worlds)) <= pixels), self)

    def size_for(self, worlds: Sequence[World]) -> Size:
        size = self._size(worlds)
        if size.width * size.height > MOST_PIXELS:
            raise TcaError(f"a picture of {size.width}x{size.height} is past the limit of {MOST_PIXELS:,} pixels")
        return size

    def picture(self, worlds: Sequence[World], clock: float = 0, pasts: dict[Region, Past] | None = None) -> Picture:
        """`pasts` holds those of the frame before, and is brought up to date."""
        size = self.size_for(worlds)
        pasts = {} if pasts is None else pasts
        pictures = []
        for box, world in zip(tiles(len(worlds), size, 2 * self.scale), worlds, strict=True):
            if box.width and box.height:
                pictures.append((box, draw(world, Size(*box.size), None, pasts.get(box), clock, medium=IMAGE)))
                pasts[box] = pictures[-1][1].past
        return sheet(pictures, size)
