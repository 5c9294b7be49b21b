"""The recent rows of a one-dimensional world, in a ring indexed [quantity, generation, x]."""

import numpy as np

from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import Size

ROWS = 512
WIDEST = 2**16


def new_history(size: Size, quantities: int, dtype: type) -> Array:
    Size(size.width, 1).within(WIDEST)
    rows = max(size.within(2**24).height, min(ROWS, 2**21 // size.width))
    return np.zeros((quantities, rows, size.width), dtype)


def rows_in(ring: Array, generation: int, box: Region) -> Array:
    rows = np.arange(box.y, box.y + box.height) + generation % len(ring)
    return ring[:, box.x : box.x + box.width].take(rows, axis=0, mode="wrap")


def history_extent(ring: Array, generation: int) -> Region:
    """The rows that have been written."""
    rows = min(generation + 1, len(ring))
    return Region.box(0, 1 - rows, ring.shape[1], rows)
