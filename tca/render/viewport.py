"""Which cells land on which pixels. Scales are fractions, so that this is exact however far out a pattern lies."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from tca.sim.parameters import Settings
from tca.sim.world import Box, Size, World

CLOSEST = Fraction(1, 64)
CLOSEST_FIT = Fraction(1, 4)
"""A small pattern is not blown up further than this, unless asked."""
ZOOMS = 900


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


def viewport(world: World, look: Settings, size: Size) -> Viewport:
    extent = world.occupied if look.get("follow") and world.is_endless else world.extent
    is_line = world.memory > 1
    fitted, widest = _fits(world, extent, look, size, is_line)
    least_zoom = -ZOOMS if world.is_endless else -_doublings(widest / fitted)
    zoom = max(least_zoom, min(look["zoom"], max(0, _doublings(fitted / CLOSEST))))
    scale = max(fitted / Fraction(2) ** zoom, min(CLOSEST, fitted))
    scale = scale if world.is_endless else min(scale, widest)
    scale = _whole(scale, up=True) if world.states else scale
    x, pan_x = _placed(extent.x, extent.width, size.width, scale, look["pan_x"], world.is_endless)
    y, pan_y = _placed(extent.y, extent.height, size.height, scale, look["pan_y"], world.is_endless)
    return Viewport(x, 0 if is_line else y, scale, size, zoom, pan_x, 0 if is_line else pan_y)


def fitted_camera(world: World, look: Settings, size: Size) -> dict[str, Any]:
    """The zoom and pan that frame the cells as they are now."""
    home = {"zoom": 0, "pan_x": 0, "pan_y": 0}
    if not world.is_endless or look.get("follow"):
        return home
    start, now = world.extent, world.occupied
    at_start, wanted = _fits(world, start, look, size)[0], _fits(world, now, {"detail": 0}, size)[0]
    pans = [
        (2 * a + side - 2 * b - first) // 2
        for a, side, b, first in zip(now[:2], now[2:], start[:2], start[2:], strict=True)
    ]
    return {"zoom": -_doublings(wanted / at_start), "pan_x": pans[0], "pan_y": pans[1]}


def _fits(world: World, extent: Box, look: Settings, size: Size, is_line: bool = False) -> tuple[Fraction, Fraction]:
    """The scale at which the view begins, and the least that shows the whole extent."""
    # An endless view keeps a pixel to spare on each side, since its blocks need not line up with the pattern.
    spare = 2 * (world.is_endless and min(size) > 4)
    ratios = [
        Fraction(extent.width, size.width - spare),
        *[Fraction(extent.height, size.height - spare)] * (not is_line),
    ]
    widest = max(
        *ratios,
        CLOSEST_FIT / (8 if look.get("is_image") else 1)
        if world.is_endless
        else CLOSEST
        if world.states
        else Fraction(1, 10**6),
    )
    fitted = min(*ratios, Fraction(max(look["detail"], 0.01))) if look["detail"] and min(ratios) else widest
    return (_whole(fitted, up=not look["detail"]), _whole(widest, up=True)) if world.states else (fitted, widest)


def _doublings(ratio: Fraction) -> int:
    """The least power of two that reaches `ratio`."""
    return (math.ceil(ratio) - 1).bit_length() if ratio > 1 else 1 - math.floor(1 / ratio).bit_length()


def _whole(scale: Fraction, up: bool) -> Fraction:
    """A scale that keeps discrete cells crisp: whole pixels to a cell, or a power of two cells to a pixel."""
    if scale < 1:
        return Fraction(1, math.floor(1 / scale) if up else math.ceil(1 / scale))
    return Fraction(1 << (_doublings(scale) if up else math.floor(scale).bit_length() - 1))


def _placed(start: int, length: int, pixels: int, scale: Fraction, pan: int, is_endless: bool) -> tuple[int, int]:
    """The first cell in view along one axis, and the pan that gives it."""
    spare = length - (math.floor if is_endless else math.ceil)(pixels * scale)
    if not is_endless:
        pan = min(max(pan, -(spare // 2)), spare - spare // 2) if spare > 0 else 0
    return start + spare // 2 + pan, pan
