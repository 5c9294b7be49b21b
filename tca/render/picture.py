"""What a view is given, which is a `Drawing`, and what it makes, which is a `Picture`."""

from typing import NamedTuple

import numpy as np

from tca.render.afterglow import Glow
from tca.render.camera import Camera
from tca.render.meter import Meter
from tca.render.monitors import Persistence
from tca.render.style import Style
from tca.render.viewport import TEXT, Medium
from tca.sim.arrays import Array
from tca.sim.world import Size, World


class Drawing(NamedTuple):
    """All that a view needs in order to draw one picture of a world."""

    world: World
    style: Style
    camera: Camera
    size: Size
    """The size of the picture, in pixels."""
    span: tuple[float, float]
    """The values at the two ends of the palette."""
    clock: float = 0
    """The seconds for which the world has been on show, for a camera that spins."""
    medium: Medium = TEXT
    glow: Glow | None = None
    """The afterglow of the picture before."""


class Past(NamedTuple):
    """What one picture of a world hands on to the next, so that its colours change smoothly."""

    meter: Meter = Meter()
    """The range of values that the palette has been covering, if that is automatic."""
    glow: Glow | None = None
    """The light that live cells have left, if the `colouring` setting is "glow"."""
    persistence: Persistence | None = None
    """The light that is left on the screen of an imitated green or amber monitor."""


class Picture(NamedTuple):
    """An array of pixels, as a view draws it."""

    pixels: Array
    """The colours as 0xRRGGBB, indexed [y, x]."""
    ground: int | None = None
    """The colour of empty space, if the picture is of discrete cells. Those are never dithered."""
    past: Past = Past()
    """What to give to `draw` for the next picture of the same world."""

    @classmethod
    def filled(cls, size: Size, colour: int = 0) -> "Picture":
        return cls(np.full((size.height, size.width), colour, np.uint32), colour)

    @property
    def size(self) -> Size:
        return Size(self.pixels.shape[1], self.pixels.shape[0])
