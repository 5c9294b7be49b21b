"""Which cells land on which pixels. Scales are fractions, so that this is exact however far out a pattern lies."""

import math
from fractions import Fraction
from typing import NamedTuple

from tca.render.camera import ZOOMS, Camera
from tca.sim.discrete.pattern import Patterned, box_of, is_endless
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.world import Box, Size, World

CLOSEST = Fraction(1, 64)
CLOSEST_FIT = Fraction(1, 4)
"""A small pattern is not blown up further than this, unless asked."""


class Viewport(NamedTuple):
    x: int
    y: int
    """The cell under the top left pixel."""
    scale: Fraction
    """Cells to a pixel, along each axis."""
    size: Size
    zoom: int
    pan_x: int
    pan_y: int
    """The camera as it ended up, once it was kept within the world."""

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, *(math.ceil(side * self.scale) for side in self.size))

    def cell_at(self, x: int, y: int) -> tuple[int, int]:
        return self.x + math.floor(x * self.scale), self.y + math.floor(y * self.scale)

    def pixel_at(self, x: int, y: int) -> tuple[int, int]:
        return math.ceil((x - self.x) / self.scale - (self.scale > 1)), math.ceil(
            (y - self.y) / self.scale - (self.scale > 1)
        )


def viewport(world: World, camera: Camera, size: Size, is_image: bool = False) -> Viewport:
    endless, is_line = is_endless(world), isinstance(world, Spacetime)
    extent = box_of(world.bounds) if camera.follow and isinstance(world, Patterned) and endless else world.extent
    fitted, widest = _fits(world, extent, camera.detail, size, is_image)
    least_zoom = -ZOOMS if endless else -_doublings(widest / fitted)
    zoom = max(least_zoom, min(camera.zoom, max(0, _doublings(fitted / CLOSEST))))
    scale = max(fitted / Fraction(2) ** zoom, min(CLOSEST, fitted))
    scale = scale if endless else min(scale, widest)
    scale = _whole(scale, up=True) if isinstance(world, Discrete) else scale
    x, pan_x = _placed(extent.x, extent.width, size.width, scale, camera.pan_x, endless)
    y, pan_y = (0, 0) if is_line else _placed(extent.y, extent.height, size.height, scale, camera.pan_y, endless)
    return Viewport(x, y, scale, size, zoom, pan_x, pan_y)


def fitted_camera(world: World, camera: Camera, size: Size) -> dict[str, int]:
    """The zoom and pan that frame the cells as they are now."""
    if not (isinstance(world, Patterned) and world.is_endless) or camera.follow:
        return {"zoom": 0, "pan_x": 0, "pan_y": 0}
    start, now = world.extent, box_of(world.bounds)
    at_start, wanted = _fits(world, start, camera.detail, size)[0], _fits(world, now, 0, size)[0]
    pan_x, pan_y = ((2 * now[axis] + now[axis + 2] - 2 * start[axis] - start[axis + 2]) // 2 for axis in (0, 1))
    return {"zoom": -_doublings(wanted / at_start), "pan_x": pan_x, "pan_y": pan_y}


def _fits(world: World, extent: Box, detail: float, size: Size, is_image: bool = False) -> tuple[Fraction, Fraction]:
    """The scale at which the view begins, and the least that shows the whole extent."""
    # An endless view keeps a pixel to spare on each side, since its blocks need not line up with the pattern.
    spare = 2 if is_endless(world) and min(size) > 4 else 0
    ratios = [
        Fraction(extent[2 + axis], size[axis] - spare) for axis in range(1 if isinstance(world, Spacetime) else 2)
    ]
    closest = CLOSEST if isinstance(world, Discrete) else Fraction(1, 10**6)
    widest = max(*ratios, CLOSEST_FIT / (8 if is_image else 1) if is_endless(world) else closest)
    fitted = min(*ratios, Fraction(max(detail, 0.01))) if detail and min(ratios) else widest
    return (_whole(fitted, up=not detail), _whole(widest, up=True)) if isinstance(world, Discrete) else (fitted, widest)


def _doublings(ratio: Fraction) -> int:
    """The least power of two that reaches `ratio`."""
    return (math.ceil(ratio) - 1).bit_length() if ratio > 1 else 1 - math.floor(1 / ratio).bit_length()


def _whole(scale: Fraction, up: bool) -> Fraction:
    """A scale that keeps discrete cells crisp: whole pixels to a cell, or a power of two cells to a pixel."""
    if scale < 1:
        return Fraction(1, math.floor(1 / scale) if up else math.ceil(1 / scale))
    return Fraction(1 << (_doublings(scale) if up else math.floor(scale).bit_length() - 1))


def _placed(start: int, length: int, pixels: int, scale: Fraction, pan: int, endless: bool) -> tuple[int, int]:
    """The first cell in view along one axis, and the pan that gives it."""
    spare = length - (math.floor if endless else math.ceil)(pixels * scale)
    if not endless:
        pan = min(max(pan, -(spare // 2)), spare - spare // 2) if spare > 0 else 0
    return start + spare // 2 + pan, pan
