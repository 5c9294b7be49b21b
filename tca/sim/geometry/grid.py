"""Golly's bounded grids: plane, torus, Klein bottle, cross-surface and sphere."""

from dataclasses import dataclass

import numpy as np

from tca.sim.arrays import Array

PLANE = "P"
TORUS = "T"
KLEIN_BOTTLE = "K"
CROSS_SURFACE = "C"
SPHERE = "S"


def sides_of(size: tuple[int, int], ndim: int) -> tuple[int, ...]:
    """Turn a width and a height into a side for each axis. Every axis after the first gets the height."""
    width, height = size
    return (width,) + (height,) * (ndim - 1)


@dataclass(frozen=True)
class Grid:
    """A bounded grid, as written after a rule's name: the T30,20 of B3/S23:T30,20."""

    kind: str
    """The letter that says how the edges are joined: P, T, K, C or S."""
    size: tuple[int, ...]
    """The length of each side, x first. A side of 0 is endless."""
    shifts: tuple[int, int] = (0, 0)
    """How far along x the top edge meets the bottom, and how far along y the left edge meets the right."""
    twisted: int = 1
    """The axis along which a Klein bottle's edges are reversed. That side is written with a star."""

    def __str__(self) -> str:
        if self.kind == SPHERE:  # A sphere is square.
            return f":{self.kind}{self._spelled_side(0)}"
        return f":{self.kind}{','.join(self._spelled_side(axis) for axis in range(len(self.size)))}"

    def _spelled_side(self, axis: int) -> str:
        text = str(self.size[axis])
        if self.kind == KLEIN_BOTTLE and axis == self.twisted:
            text += "*"
        if axis < len(self.shifts) and self.shifts[axis]:
            text += f"{self.shifts[axis]:+}"
        return text

    @property
    def edge(self) -> str:
        """The value of the setting `edge` that is nearest to this grid."""
        return "fixed" if self.kind == PLANE else "wrap"

    def wraps(self, axis: int) -> bool:
        """Tell whether the two ends of an axis are joined to anything."""
        return self.kind != PLANE and self.size[axis] > 0

    def ghosts(self, width: int, height: int) -> tuple[Array, Array, Array, Array, Array]:
        """Describe the ring of ghost cells just outside the grid, each of which shows a cell inside it.

        Returns:
            Five arrays with an entry for each ghost: its x, its y, the x and the y of the cell that it shows, and
            whether it shows any. The grid's top left cell is (0, 0).
        """
        across = np.arange(-1, width + 1)
        down = np.arange(height)
        # The top row and the bottom row, each with its corners, and then the left and the right column.
        x = np.concatenate([across, across, np.full(height, -1), np.full(height, width)])
        y = np.concatenate([np.full(width + 2, -1), np.full(width + 2, height), down, down])
        # -1 before the grid, 1 after it, and 0 within its span.
        past_x = (x >= width).astype(int) - (x < 0)
        past_y = (y >= height).astype(int) - (y < 0)

        source_x = x
        source_y = y
        if self.kind == TORUS:
            source_x = x + past_y * self.shifts[0]
            source_y = y + past_x * self.shifts[1]
        if self._reverses(axis=0):
            source_x = np.where(past_y, width - 1 - self.shifts[0] - x, x)
        if self._reverses(axis=1):
            source_y = np.where(past_x, height - 1 - self.shifts[1] - y, y)
        if self.kind == SPHERE:  # The top edge is joined to the left, and the bottom to the right.
            source_x = y.clip(0, width - 1)
            source_y = x.clip(0, height - 1)
        if self.kind in (CROSS_SURFACE, SPHERE):  # On these, a corner cell is its own diagonal neighbour.
            is_corner = (past_x != 0) & (past_y != 0)
            source_x = np.where(is_corner, x.clip(0, width - 1), source_x)
            source_y = np.where(is_corner, y.clip(0, height - 1), source_y)

        has_source = ((past_x == 0) | self.wraps(0)) & ((past_y == 0) | self.wraps(1))
        return x, y, source_x % width, source_y % height, has_source

    def _reverses(self, axis: int) -> bool:
        """Tell whether the pair of edges that run along an axis are joined back to front."""
        return self.kind == CROSS_SURFACE or (self.kind == KLEIN_BOTTLE and self.twisted == axis)
