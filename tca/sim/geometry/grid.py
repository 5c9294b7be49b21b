"""Golly's bounded grids: plane, torus, Klein bottle, cross-surface and sphere."""

from dataclasses import dataclass

import numpy as np

from tca.sim.arrays import Array


def sides_of(size: tuple[int, int], ndim: int) -> tuple[int, ...]:
    """Every axis after the first gets the height."""
    width, height = size
    return (width, *(height,) * (ndim - 1))


@dataclass(frozen=True)
class Grid:
    kind: str
    """P, T, K, C or S."""
    size: tuple[int, ...]
    """A side of 0 is endless."""
    shifts: tuple[int, int] = (0, 0)
    twisted: int = 1
    """Which of a Klein bottle's sides has the star."""

    def __str__(self) -> str:
        sides = [
            f"{side}{'*' if self.kind == 'K' and axis == self.twisted else ''}{f'{shift:+}' if shift else ''}"
            for axis, (side, shift) in enumerate(zip(self.size, (*self.shifts, 0, 0, 0, 0), strict=False))
        ]
        return f":{self.kind}{sides[0] if self.kind == 'S' else ','.join(sides)}"

    @property
    def edge(self) -> str:
        """The nearest value of the setting `edge`."""
        return "fixed" if self.kind == "P" else "wrap"

    def wraps(self, axis: int) -> bool:
        return self.kind != "P" and self.size[axis] > 0

    def ghosts(self, width: int, height: int) -> tuple[Array, Array, Array, Array, Array]:
        """The ring of cells round the grid: their x and y, those of the cell each reads, and whether there is one."""
        across, down = np.arange(-1, width + 1), np.arange(height)
        x = np.concatenate([across, across, np.full(height, -1), np.full(height, width)])
        y = np.concatenate([np.full(width + 2, -1), np.full(width + 2, height), down, down])
        past_x, past_y = (x >= width) * 1 - (x < 0), (y >= height) * 1 - (y < 0)
        from_x = x
        from_y = y
        if self.kind == "T":
            from_x, from_y = x + past_y * self.shifts[0], y + past_x * self.shifts[1]
        if self.kind == "C" or (self.kind == "K" and self.twisted == 0):
            from_x = np.where(past_y, width - 1 - self.shifts[0] - x, x)
        if self.kind == "C" or (self.kind == "K" and self.twisted == 1):
            from_y = np.where(past_x, height - 1 - self.shifts[1] - y, y)
        if self.kind == "S":
            from_x, from_y = y.clip(0, width - 1), x.clip(0, height - 1)
        if self.kind in "CS":
            is_corner = (past_x != 0) & (past_y != 0)
            from_x = np.where(is_corner, x.clip(0, width - 1), from_x)
            from_y = np.where(is_corner, y.clip(0, height - 1), from_y)
        exists = ((past_x == 0) | self.wraps(0)) & ((past_y == 0) | self.wraps(1))
        return x, y, from_x % width, from_y % height, exists
