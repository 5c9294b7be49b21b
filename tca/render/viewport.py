"""Which cells land on which pixels."""

import math
from typing import NamedTuple

from tca.sim.parameters import Settings
from tca.sim.world import Box, Size, World

CLOSEST = 1 / 64


class Viewport(NamedTuple):
    x: int
    y: int
    """The cell under the top left pixel."""
    scale: float
    """Cells to a pixel, along each axis."""
    size: Size
    zoom: int
    pan_x: int
    pan_y: int
    """The camera as it ended up, once it was kept within the world."""

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, *(math.ceil(side * self.scale - 1e-9) for side in self.size))

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        return self.x + math.floor(x * self.scale), self.y + math.floor(y * self.scale)


def viewport(world: World, look: Settings, size: Size) -> Viewport:
    extent, is_line = world.extent, world.recipe.rule.ndim == 1
    ratios = [extent.width / size.width] + [extent.height / size.height] * (not is_line)
    widest = max(ratios)
    fitted = min(*ratios, look["detail"]) if look["detail"] else widest
    if world.states:
        fitted, widest = _whole(fitted, up=not look["detail"]), _whole(widest, up=True)
    least_zoom = -math.ceil(math.log2(widest / fitted) - 1e-9)
    zoom = max(least_zoom, min(look["zoom"], max(0, math.floor(math.log2(fitted / CLOSEST)))))
    scale = min(fitted / 2.0**zoom, widest)
    scale = _whole(scale, up=True) if world.states else scale
    x, pan_x = _placed(extent.x, extent.width, size.width * scale, look["pan_x"])
    y, pan_y = (0, 0) if is_line else _placed(extent.y, extent.height, size.height * scale, look["pan_y"])
    return Viewport(x, y, scale, size, zoom, pan_x, pan_y)


def _whole(scale: float, up: bool) -> float:
    """A scale that keeps discrete cells crisp: whole pixels to a cell, or a power of two cells to a pixel."""
    if scale < 1:
        return 1 / (math.floor(1 / scale + 1e-9) if up else math.ceil(1 / scale - 1e-9))
    return float(2 ** (math.ceil(math.log2(scale)) if up else math.floor(math.log2(scale))))


def _placed(start: int, length: int, shown: float, pan: int) -> tuple[int, int]:
    """The first cell in view along one axis, and the pan that gives it."""
    spare = length - math.ceil(shown - 1e-9)
    pan = min(max(pan, -(spare // 2)), spare - spare // 2) if spare > 0 else 0
    return start + spare // 2 + pan, pan
