"""Which cells land on which pixels. Scales are fractions, so that this is exact however far out a pattern lies."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tca.render.camera import ZOOMS, Camera
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import is_hexagonal
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Roaming, Spacetime
from tca.sim.recipe import FIT_ALL
from tca.sim.world import Size, World

CLOSEST = Fraction(1, 64)
CLOSEST_FIT = Fraction(1, 4)
"""A small pattern is not blown up further than this, unless asked."""
STEPS = 32
"""The scales from one power of two to the next."""


class Medium(NamedTuple):
    """What the pixels of a picture are like."""

    is_image: bool = False
    """An image has many more pixels than text, so it magnifies further, and draws fewer seams between cells."""
    aspect: Fraction = Fraction(1)
    """A pixel's height over its width. It is never less than 1."""


TEXT = Medium()
IMAGE = Medium(is_image=True)


class Viewport(NamedTuple):
    x: int
    y: int
    """The cell under the top left pixel."""
    across: Fraction
    down: Fraction
    """Cells to a pixel. Discrete cells are shrunk along both axes, or along neither."""
    size: Size
    zoom: int = 0
    pan_x: int = 0
    pan_y: int = 0
    """The camera as it ended up, once it was kept within the world."""
    is_hexagonal: bool = False

    @property
    def scales(self) -> tuple[Fraction, Fraction]:
        return self.across, self.down

    @property
    def is_shrunk(self) -> bool:
        return self.across > 1

    @property
    def cell(self) -> Size:
        """The whole pixels that one cell covers."""
        return Size(*(max(1, int(1 / scale)) for scale in self.scales))

    @property
    def box(self) -> Region:
        return Region.box(
            self.x, self.y, math.ceil(self.size.width * self.across), math.ceil(self.size.height * self.down)
        )

    def shift_at(self, y: Any) -> Any:
        """How many pixels to the left a row of pixels is drawn. For hexagons, each row is half a cell further."""
        width, height = self.cell
        rows = self.size.height
        return (y // height - rows // height // 2) * width // 2 * self.is_hexagonal

    def cell_at(self, x: int, y: int) -> tuple[int, int]:
        """The first, if several share the pixel."""
        rounded = math.ceil if self.is_shrunk else math.floor
        return self.x + rounded((x + self.shift_at(y)) * self.across), self.y + rounded(y * self.down)

    def pixel_at(self, x: int, y: int) -> tuple[int, int]:
        """The first, if the cell covers several."""
        rounded = math.floor if self.is_shrunk else math.ceil
        x, y = rounded((x - self.x) / self.across), rounded((y - self.y) / self.down)
        return x - self.shift_at(y), y

    def drawn(self, draw: Callable[["Viewport"], Array]) -> Array:
        """`draw` gives the pixels of a viewport of square cells. For hexagons that is wider, and is then sheared."""
        if not self.is_hexagonal:
            return draw(self)
        width, height = self.size
        margin = (height // 4 // self.cell.height + 2) * self.cell.width
        size = Size(width + 2 * margin, height)
        pixels = draw(self._replace(x=self.x - int(margin * self.across), size=size, is_hexagonal=False))
        return np.take_along_axis(pixels, margin + self.shift_at(np.arange(height))[:, None] + np.arange(width), axis=1)


def viewport(world: World, camera: Camera, size: Size, medium: Medium = TEXT) -> Viewport:
    endless = world.is_endless
    is_line = isinstance(world, Spacetime)
    extent, hexagons = framed_box(world, camera), shows_hexagons(world, camera)
    fitted, widest = _fits(world, as_shown(extent, hexagons), camera.detail, size, medium, camera.follow)
    least_zoom = -ZOOMS if endless else -_doublings(widest / fitted)
    zoom = max(least_zoom, min(camera.zoom, max(0, _doublings(fitted / CLOSEST))))
    across = max(fitted / Fraction(2) ** zoom, min(CLOSEST, fitted))
    across = across if endless else min(across, widest)
    across = _crisp(across, up=True) if isinstance(world, Discrete) else across
    if hexagons and across < 1:  # Half a cell must be whole pixels.
        across = Fraction(1, across.denominator // 2 * 2)
    down = across * medium.aspect
    if isinstance(world, Discrete) and across <= 1:
        down = Fraction(1, max(1, round(1 / down)))
    x, pan_x = _placed(extent.x, extent.width, size.width, across, camera.pan_x, endless)
    y, pan_y = (0, 0) if is_line else _placed(extent.y, extent.height, size.height, down, camera.pan_y, endless)
    return Viewport(x, y, across, down, size, zoom, pan_x, pan_y, hexagons)


def framed_box(world: World, camera: Camera) -> Region:
    """The world's extent, unless the camera is following something."""
    if camera.follow and isinstance(world, PatternWorld) and world.is_endless:
        return world.with_labels(world.bounds.in_dimensions(2))
    if camera.follow and isinstance(world, Roaming):
        x, y = world.middle
        width, height = world.extent.size
        return Region.box(x - width // 2, y - height // 2, width, height)
    return world.extent


def shows_hexagons(world: World, camera: Camera) -> bool:
    return camera.hexagons and camera.view == "flat" and is_hexagonal(world.recipe.rule)


def as_shown(box: Region, hexagons: bool) -> Region:
    """With room for its rows to be shifted."""
    return Region(box.origin, (box.width + box.height // 2, box.height)) if hexagons else box


def fitted_camera(world: World, camera: Camera, size: Size, medium: Medium) -> dict[str, int]:
    """The zoom and pan that frame the cells as they are now."""
    if not (isinstance(world, PatternWorld) and world.is_endless) or camera.follow:
        return {"zoom": 0, "pan_x": 0, "pan_y": 0}
    start = world.extent
    now = world.bounds.in_dimensions(2)
    boxes = ((start, camera.detail), (now, FIT_ALL))
    at_start, wanted = (
        _fits(world, as_shown(box, shows_hexagons(world, camera)), detail, size, medium)[0] for box, detail in boxes
    )
    pan_x, pan_y = ((sum(new) - sum(old)) // 2 for new, old in zip(now.spans, start.spans, strict=True))
    return {"zoom": -_doublings(wanted / at_start), "pan_x": pan_x, "pan_y": pan_y}


def _fits(
    world: World, extent: Region, detail: float, size: Size, medium: Medium, follows: bool = False
) -> tuple[Fraction, Fraction]:
    """The scale at which the view begins, and the least that shows the whole extent."""
    # An endless view keeps a pixel to spare on each side, since its blocks need not line up with the pattern.
    spare = max(2, min(size) // 20 if medium.is_image else 0) if world.is_endless and min(size) > 4 else 0
    ratios = [
        Fraction(extent.size[axis], size[axis] - spare) for axis in range(1 if isinstance(world, Spacetime) else 2)
    ]
    if ratios[1:] and not isinstance(world, Discrete):
        ratios[1] /= medium.aspect
    elif ratios[1:] and ratios[1] > 1:  # Whole cells keep whole rows of pixels, whatever the shape of those.
        ratios[1] = max(ratios[1] / medium.aspect, 1 + Fraction(1, STEPS))
    closest = CLOSEST if isinstance(world, Discrete) else Fraction(1, 10**6)
    widest = max(*ratios, CLOSEST_FIT / (8 if medium.is_image else 1) if world.is_endless else closest)
    uncropped = widest if follows else min(ratios)
    fitted = min(uncropped, Fraction(max(detail, 0.01))) if detail and min(ratios) else widest
    return (
        (_crisp(fitted, up=not detail or fitted == widest > min(ratios)), _crisp(widest, up=True))
        if isinstance(world, Discrete)
        else (fitted, widest)
    )


def _doublings(ratio: Fraction) -> int:
    """The least power of two that reaches `ratio`."""
    return (math.ceil(ratio) - 1).bit_length() if ratio > 1 else 1 - math.floor(1 / ratio).bit_length()


def _crisp(scale: Fraction, up: bool) -> Fraction:
    """Whole pixels to a cell. Where cells share pixels any scale would do, but a few steps keep a camera steady."""
    if scale < 1:
        return Fraction(1, math.floor(1 / scale) if up else math.ceil(1 / scale))
    step = Fraction(1 << math.floor(scale).bit_length() - 1, STEPS)
    return (math.ceil if up else math.floor)(scale / step) * step


def _placed(start: int, length: int, pixels: int, scale: Fraction, pan: int, endless: bool) -> tuple[int, int]:
    """The first cell in view along one axis, and the pan that gives it."""
    spare = length - (math.floor if endless else math.ceil)(pixels * scale)
    if not endless:
        pan = min(max(pan, -(spare // 2)), spare - spare // 2) if spare > 0 else 0
    return start + spare // 2 + pan, pan
