"""What a view makes."""

from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.world import Size


class Picture(NamedTuple):
    pixels: Array
    """Indexed [y, x]. Two rows make one row of text."""
    ground: int | None = None
    """The colour of empty space, if the picture is of discrete cells. Those are never dithered."""

    @classmethod
    def filled(cls, size: Size, colour: int = 0) -> "Picture":
        return cls(np.full((size.height, size.width), colour, np.uint32), colour)

    @property
    def size(self) -> Size:
        return Size(self.pixels.shape[1], self.pixels.shape[0])
