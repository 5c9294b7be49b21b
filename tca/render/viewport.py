"""Works out which cells land on which pixels.

A scale here is the number of cells to a pixel, so a larger scale is further out, and 1/4 draws each cell four pixels
wide. Scales are fractions, so that all this is exact however far out a pattern lies.

The camera's zoom and pan are relative to a home view, which fits the world to the picture. The camera's `detail` is the
most cells to a pixel that the home view may have, and a world that would need more is cropped. A `detail` of 0 sets no
limit. Discrete cells always get a whole number of pixels each, or else share pixels.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tca.render.camera import MAX_ZOOM, Camera
from tca.sim.arrays import Array
from tca.sim.discrete import discrete_rule
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Roaming, Spacetime
from tca.sim.recipe import FIT_ALL
from tca.sim.world import Size, World

MIN_SCALE = Fraction(1, 64)
"""The closest that zooming goes."""
MIN_HOME_SCALE_IN_TEXT = Fraction(1, 4)
MIN_HOME_SCALE_IN_IMAGE = Fraction(1, 32)
"""With a `detail` of 0, which pattern files get, the home view magnifies an endless world no further than these."""
MIN_CONTINUOUS_HOME_SCALE = Fraction(1, 10**6)
"""A continuous world is always stretched to fit, so this only keeps its scale above 0."""
MIN_DETAIL = 0.01
SCALES_PER_DOUBLING = 32
"""Where discrete cells share pixels, there are only so many scales from one power of two to the next."""
MIN_MARGIN_PIXELS = 2
"""An endless view keeps a pixel to spare on each side, since cells are counted in blocks that may overhang."""
IMAGE_SIDE_PER_MARGIN = 20
"""In an image, the two margins together are this many times shorter than its shorter side."""


class Medium(NamedTuple):
    """What the pixels of a picture are like."""

    is_image: bool = False
    """True for an image, which has many more pixels than text, so it magnifies further and draws fewer seams."""
    aspect: Fraction = Fraction(1)
    """A pixel's height over its width. It is never less than 1."""


TEXT = Medium()
IMAGE = Medium(is_image=True)


class Viewport(NamedTuple):
    """The part of a world that a picture shows, and its scale."""

    x: int
    """The column of the cell under the top left pixel."""
    y: int
    """The row of the cell under the top left pixel."""
    across: Fraction
    """The cells to a pixel along x."""
    down: Fraction
    """The cells to a pixel along y. Discrete cells are shrunk along both axes, or along neither."""
    size: Size
    """The size of the picture, in pixels."""
    # These three are the camera's settings as they ended up, once the view was kept within the world.
    zoom: int = 0
    pan_x: int = 0
    pan_y: int = 0
    is_hexagonal: bool = False

    @property
    def scales(self) -> tuple[Fraction, Fraction]:
        return self.across, self.down

    @property
    def is_shrunk(self) -> bool:
        """True if several cells share each pixel."""
        return self.across > 1

    @property
    def cell(self) -> Size:
        """The whole pixels that one cell covers."""
        return Size(max(1, int(1 / self.across)), max(1, int(1 / self.down)))

    @property
    def box(self) -> Region:
        """The cells that are wholly or partly in view."""
        width = math.ceil(self.size.width * self.across)
        height = math.ceil(self.size.height * self.down)
        return Region.box(self.x, self.y, width, height)

    def shift_at(self, y: Any) -> Any:
        """Give how many pixels to the left a row of pixels, or each of an array of rows, is drawn.

        For hexagons, each row of cells lies half a cell to the left of the one above, and the middle row is in place.
        """
        if not self.is_hexagonal:
            return 0
        cell_width, cell_height = self.cell
        middle_row = self.size.height // cell_height // 2
        return (y // cell_height - middle_row) * cell_width // 2

    def cell_at(self, x: int, y: int) -> tuple[int, int]:
        """Find the cell under a pixel, or the first of them if several share it."""
        to_whole = math.ceil if self.is_shrunk else math.floor
        return self.x + to_whole((x + self.shift_at(y)) * self.across), self.y + to_whole(y * self.down)

    def pixel_at(self, x: int, y: int) -> tuple[int, int]:
        """Find the pixel over a cell, or the top left one if the cell covers several."""
        to_whole = math.floor if self.is_shrunk else math.ceil
        pixel_x = to_whole((x - self.x) / self.across)
        pixel_y = to_whole((y - self.y) / self.down)
        return pixel_x - self.shift_at(pixel_y), pixel_y

    def draw_with(self, draw_squares: Callable[["Viewport"], Array]) -> Array:
        """Draw this viewport by a function that knows only square cells.

        For hexagons, the function is given a wider viewport, and each row of its pixels is then shifted.
        """
        if not self.is_hexagonal:
            return draw_squares(self)
        width, height = self.size
        # The top and bottom rows are shifted by a quarter as many cells as there are rows. Two more allow for rounding.
        margin = (height // 4 // self.cell.height + 2) * self.cell.width
        wider_size = Size(width + 2 * margin, height)
        pixels = draw_squares(self._replace(x=self.x - int(margin * self.across), size=wider_size, is_hexagonal=False))
        first_columns = margin + self.shift_at(np.arange(height))
        return np.take_along_axis(pixels, first_columns[:, None] + np.arange(width), axis=1)


class _Fit(NamedTuple):
    """Two scales for a box of cells in a picture."""

    home: Fraction
    """The scale at a zoom of 0. It may crop the box, to fill the picture or to keep within `detail` cells a pixel."""
    whole: Fraction
    """The closest scale that shows all of the box."""


def viewport(world: World, camera: Camera, size: Size, medium: Medium = TEXT) -> Viewport:
    """Work out what a camera sees of a world, in a picture of this size."""
    is_endless = world.is_endless
    is_discrete = isinstance(world, Discrete)
    is_hexagonal = shows_hexagons(world, camera)
    box = framed_box(world, camera)
    fit = _fit(world, room_for(box, is_hexagonal), camera.detail, size, medium, camera.follow)

    min_zoom = -MAX_ZOOM if is_endless else -_ceil_log2(fit.whole / fit.home)
    max_zoom = max(0, _ceil_log2(fit.home / MIN_SCALE))
    zoom = max(min_zoom, min(camera.zoom, max_zoom))

    across = max(fit.home / Fraction(2) ** zoom, min(MIN_SCALE, fit.home))
    if not is_endless:
        across = min(across, fit.whole)
    if is_discrete:
        across = _snap_scale(across, outward=True)
    if is_hexagonal and across < 1:  # Half a cell must be whole pixels.
        across = Fraction(1, across.denominator // 2 * 2)
    down = across * medium.aspect
    if is_discrete and across <= 1:  # A cell must be a whole number of pixels high too.
        down = Fraction(1, max(1, round(1 / down)))

    x, pan_x = _place_view(box.x, box.width, size.width * across, camera.pan_x, is_endless)
    if isinstance(world, Spacetime):
        y = pan_y = 0  # Its views place the rows of history themselves.
    else:
        y, pan_y = _place_view(box.y, box.height, size.height * down, camera.pan_y, is_endless)
    return Viewport(x, y, across, down, size, zoom, pan_x, pan_y, is_hexagonal)


def framed_box(world: World, camera: Camera) -> Region:
    """Give the cells that the home view is fitted to: the world's extent, unless the camera is following something."""
    if camera.follow and isinstance(world, PatternWorld) and world.is_endless:
        return world.grow_to_hold_labels(world.bounds.in_dimensions(2))
    if camera.follow and isinstance(world, Roaming):
        x, y = world.middle
        width, height = world.extent.size
        return Region.box(x - width // 2, y - height // 2, width, height)
    return world.extent


def shows_hexagons(world: World, camera: Camera) -> bool:
    return camera.hexagons and camera.view == "flat" and discrete_rule.is_hexagonal(world.recipe.rule)


def room_for(box: Region, is_hexagonal: bool) -> Region:
    """Give the room that a box of cells takes in a picture. Hexagons need more, since their rows are shifted."""
    return Region(box.origin, (box.width + box.height // 2, box.height)) if is_hexagonal else box


def fitted_camera(world: World, camera: Camera, size: Size, medium: Medium) -> dict[str, int]:
    """Give the zoom and pan that frame the cells as they are now."""
    if not (isinstance(world, PatternWorld) and world.is_endless) or camera.follow:
        return {"zoom": 0, "pan_x": 0, "pan_y": 0}
    is_hexagonal = shows_hexagons(world, camera)
    home_box = world.extent
    present_box = world.bounds.in_dimensions(2)
    home_scale = _fit(world, room_for(home_box, is_hexagonal), camera.detail, size, medium).home
    wanted_scale = _fit(world, room_for(present_box, is_hexagonal), FIT_ALL, size, medium).home
    # The sum of a span's two ends is twice its middle.
    pan_x, pan_y = ((sum(new) - sum(old)) // 2 for new, old in zip(present_box.spans, home_box.spans, strict=True))
    return {"zoom": -_ceil_log2(wanted_scale / home_scale), "pan_x": pan_x, "pan_y": pan_y}


def _fit(world: World, box: Region, detail: float, size: Size, medium: Medium, follows: bool = False) -> _Fit:
    """Choose the scales for a box of cells. A `detail` of 0 always fits the whole box."""
    axis_scales = _scales_to_fit_each_axis(world, box, size, medium)
    whole = max(*axis_scales, _min_home_scale(world, medium))
    filling = min(axis_scales)  # This fills the picture, and crops the box along its other axis.
    home = whole
    if detail and filling:
        home = min(whole if follows else filling, Fraction(max(detail, MIN_DETAIL)))
    if not isinstance(world, Discrete):
        return _Fit(home, whole)
    # Rounding inward would crop the box. That is acceptable unless the home view was meant to show all of it.
    must_show_all = not detail or (home == whole and whole > filling)
    return _Fit(_snap_scale(home, outward=must_show_all), _snap_scale(whole, outward=True))


def _scales_to_fit_each_axis(world: World, box: Region, size: Size, medium: Medium) -> list[Fraction]:
    """Give the `across` at which a box's width just fits and, unless the world is one row, that for its height."""
    margins = 0
    if world.is_endless and min(size) > 2 * MIN_MARGIN_PIXELS:
        margins = max(MIN_MARGIN_PIXELS, min(size) // IMAGE_SIDE_PER_MARGIN if medium.is_image else 0)
    for_width = Fraction(box.width, size.width - margins)
    if isinstance(world, Spacetime):
        return [for_width]
    for_height = Fraction(box.height, size.height - margins)
    if not isinstance(world, Discrete):
        for_height /= medium.aspect
    elif for_height > 1:
        # There are more rows of cells than of pixels. Tall pixels let `across` be smaller, but it must stay above 1:
        # at 1 or less each cell gets at least one whole row of pixels, and the box would not fit.
        for_height = max(for_height / medium.aspect, 1 + Fraction(1, SCALES_PER_DOUBLING))
    return [for_width, for_height]


def _min_home_scale(world: World, medium: Medium) -> Fraction:
    if world.is_endless:
        return MIN_HOME_SCALE_IN_IMAGE if medium.is_image else MIN_HOME_SCALE_IN_TEXT
    return MIN_SCALE if isinstance(world, Discrete) else MIN_CONTINUOUS_HOME_SCALE


def _ceil_log2(ratio: Fraction) -> int:
    """Give the least n for which 2ⁿ reaches a ratio. Unlike `math.log2`, this is exact at any size."""
    if ratio > 1:
        return (math.ceil(ratio) - 1).bit_length()
    return 1 - math.floor(1 / ratio).bit_length()


def _snap_scale(scale: Fraction, outward: bool) -> Fraction:
    """Round a scale to one that suits discrete cells: `outward` to show more of them, or else inward.

    A magnified cell gets whole pixels. Where cells share pixels any scale would do, but only some are allowed, so that
    a camera which follows a growing pattern does not change its scale in every frame.
    """
    if scale < 1:
        pixels_per_cell = math.floor(1 / scale) if outward else math.ceil(1 / scale)
        return Fraction(1, pixels_per_cell)
    power_of_two_below = 1 << (math.floor(scale).bit_length() - 1)
    step = Fraction(power_of_two_below, SCALES_PER_DOUBLING)
    return step * (math.ceil(scale / step) if outward else math.floor(scale / step))


def _place_view(start: int, length: int, cells_in_view: Fraction, pan: int, is_endless: bool) -> tuple[int, int]:
    """Give the first cell in view along one axis, and the pan, which is limited so as to stay in a bounded world."""
    hidden = length - (math.floor(cells_in_view) if is_endless else math.ceil(cells_in_view))
    hidden_before = hidden // 2
    if not is_endless:
        pan = min(max(pan, -hidden_before), hidden - hidden_before) if hidden > 0 else 0
    return start + hidden_before + pan, pan
