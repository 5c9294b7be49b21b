"""What a view is given, and what it makes."""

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
    world: World
    style: Style
    camera: Camera
    size: Size
    span: tuple[float, float]
    """The values that the palette covers."""
    clock: float = 0
    """The seconds for which it has been on show, for a camera that spins."""
    medium: Medium = TEXT
    glow: Glow | None = None
    """That of the drawing before."""


class Past(NamedTuple):
    """What one drawing of a world hands to the next."""

    meter: Meter = Meter()
    glow: Glow | None = None
    persistence: Persistence | None = None


class Picture(NamedTuple):
    pixels: Array
    """Indexed [y, x]."""
    ground: int | None = None
    """The colour of empty space, if the picture is of discrete cells. Those are never dithered."""
    past: Past = Past()
    """Give it to the next drawing of the same world, so that the colours change smoothly."""

    @classmethod
    def filled(cls, size: Size, colour: int = 0) -> "Picture":
        return cls(np.full((size.height, size.width), colour, np.uint32), colour)

    @property
    def size(self) -> Size:
        return Size(self.pixels.shape[1], self.pixels.shape[0])
