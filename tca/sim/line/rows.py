"""The recent rows of a one-dimensional world.

They are kept in a ring: an array indexed [row, x], in which generation `g` is at row `g % len(ring)`.
"""

import numpy as np

from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import Size

USUAL_ROWS = 512
"""The number of rows kept, unless the world's height asks for more. It is enough to scroll a tall terminal."""
USUAL_CELLS = 2**21
"""A very wide world keeps fewer than the usual rows, so that its ring has only about this many cells."""
MAX_WIDTH = 2**16
MAX_CELLS = 2**24


def new_history(size: Size, quantities: int, dtype: type) -> Array:
    """Make an empty ring for each quantity, as one array indexed [quantity, row, x].

    A quantity is something that a view can show of each cell. A size that is past the limits raises an error.
    """
    Size(size.width, 1).within(MAX_WIDTH)
    size.within(MAX_CELLS)
    rows = max(size.height, min(USUAL_ROWS, USUAL_CELLS // size.width))
    return np.zeros((quantities, rows, size.width), dtype)


def rows_in(ring: Array, generation: int, box: Region) -> Array:
    """Return the cells in a box whose y is time: 0 is this generation, and -1 the one before."""
    rows = np.arange(box.y, box.y + box.height) + generation % len(ring)
    return ring[:, box.x : box.x + box.width].take(rows, axis=0, mode="wrap")


def history_extent(ring: Array, generation: int) -> Region:
    """Return the box of the rows that have been written, which ends at y = 0."""
    rows = min(generation + 1, len(ring))
    return Region.box(0, 1 - rows, ring.shape[1], rows)
