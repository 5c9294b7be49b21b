"""Turns a field's kind of edge into tables of places for the step loop to zero and to copy.

A place is an index into one flattened level. `step_loop.py` has a diagram of the ghost cells and the border.
Every pair of sizes here gives the rows and then the columns.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.continuous.stepping.job import LANES

EDGES_WITHOUT_BORDER = ("wrap", "free", "repeat")
"""The kinds of edge that need only ghost cells, and leave the world's outermost cells to the rule."""


class LevelLayout(NamedTuple):
    """Where the world's cells lie within one level of a field."""

    shape: tuple[int, ...]
    """The channels, rows and columns of the level, including ghost cells."""
    corner: tuple[int, int]
    """The row and column of the world's first cell."""
    sides: tuple[int, ...]
    """The height and width of the world."""

    def places(self, y: Array, x: Array) -> Array:
        """Return the places of some cells, indexed [channel, cell]."""
        channels, rows, stride = self.shape
        top, left = self.corner
        first_rows = np.arange(channels)[:, None] * rows
        return np.asarray((first_rows + y + top) * stride + x + left)


class EdgeTables(NamedTuple):
    """The places that an edge governs. A table of copies has two columns: the place to fill, and the place to read."""

    zeros: Array
    ghost_copies: Array
    border_copies: Array


@lru_cache(maxsize=32)
def edge_tables(
    layout: LevelLayout, ghost_depths: tuple[int, int], border_depths: tuple[int, int], edge: str, mirrors: bool
) -> EdgeTables:
    """Make the tables for one kind of edge. If it `mirrors`, ghost cells reflect the world and do not extend it."""
    sides = layout.sides

    def copies(targets: Sequence[Array], sources: Sequence[Array]) -> Array:
        inside = [_fold_into_world(axis, side, edge, mirrors) for axis, side in zip(sources, sides, strict=True)]
        return np.stack([layout.places(*targets).ravel(), layout.places(*inside).ravel()], axis=1)

    padded_sides = [side + 2 * depth for side, depth in zip(sides, ghost_depths, strict=True)]
    padded_frame = _frame(padded_sides, ghost_depths)
    ghosts = [axis - depth for axis, depth in zip(padded_frame, ghost_depths, strict=True)]

    border = _frame(sides, (0, 0) if edge in EDGES_WITHOUT_BORDER else border_depths)
    border_sources: Sequence[Array] = border
    if edge == "absorb":
        border_sources = list(map(_one_cell_inward, border, sides, border_depths))

    border_of_first_channel = layout.places(*border)[0]
    zeros = border_of_first_channel if edge == "zero" else border_of_first_channel[:0]
    return EdgeTables(zeros.copy(), copies(ghosts, ghosts), copies(border, border_sources))


def split_into_singles_and_runs(copies: Array) -> tuple[Array, Array]:
    """Separate the copies that must be made one by one from those that are `LANES` neighbours in a row.

    Each run is given by its first copy alone.
    """
    grouped_count = len(copies) // LANES * LANES
    groups = copies[:grouped_count].reshape(-1, LANES, 2)
    is_run = (np.diff(groups, axis=1) == 1).all(axis=(1, 2))
    singles = np.concatenate([groups[~is_run].reshape(-1, 2), copies[grouped_count:]])
    return singles, groups[is_run, 0]


def _frame(sides: Sequence[int], depths: tuple[int, int]) -> tuple[Array, Array]:
    """Return the y and the x of each cell of a rectangle that is within so many rows or columns of a side."""
    height, width = sides
    rows, columns = depths
    y, x = np.arange(height), np.arange(width)
    is_top_or_bottom = (y < rows) | (y >= height - rows)
    is_left_or_right = (x < columns) | (x >= width - columns)
    ends_y, ends_x = np.meshgrid(y[is_top_or_bottom], x, indexing="ij")
    sides_y, sides_x = np.meshgrid(y[~is_top_or_bottom], x[is_left_or_right], indexing="ij")
    return np.concatenate([ends_y.ravel(), sides_y.ravel()]), np.concatenate([ends_x.ravel(), sides_x.ravel()])


def _one_cell_inward(coordinates: Array, side: int, depth: int) -> Array:
    """Move the coordinates that are within `depth` of either end of an axis one cell away from that end."""
    return np.asarray(coordinates + (coordinates < depth) - (coordinates >= side - depth))


def _fold_into_world(coordinates: Array, side: int, edge: str, mirrors: bool) -> Array:
    """Return the cells that some coordinates along one axis copy. Those inside the world copy themselves.

    On a side of 10, the coordinates -2 and -1 give 8 and 9 if it wraps, 1 and 0 if it mirrors, and otherwise 0 and 0.
    """
    if edge == "wrap":
        return coordinates % side
    if mirrors:
        there_and_back = coordinates % (2 * side)
        return np.asarray(np.minimum(there_and_back, 2 * side - 1 - there_and_back))
    return coordinates.clip(0, side - 1)
