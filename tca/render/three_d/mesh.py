"""Shapes in space, for drawing and for export. x runs east, y up and z south, as in VRML."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array

RING, TUBE = 0.68, 0.27
"""The radii of the torus."""


class Mesh(NamedTuple):
    points: Array
    colours: Array
    shapes: Array
    """Rows of one, two or three numbers of points."""

    @classmethod
    def of(cls, points: Array, colours: Array | int, shapes: Array) -> "Mesh":
        flat = np.asarray(points, np.float32).reshape(-1, 3)
        return cls(flat, np.full(len(flat), np.ravel(colours), np.uint32), shapes.astype(np.uint32, copy=False))

    def unshared(self) -> "Mesh":
        """Each shape gets points of its own, so that it is lit as one flat face."""
        used = self.shapes.ravel()
        colours = self.colours.take(self.shapes[:, 0]).repeat(self.shapes.shape[1])
        return Mesh(
            self.points.take(used, axis=0), colours, np.arange(len(used), dtype=np.uint32).reshape(self.shapes.shape)
        )


@lru_cache(maxsize=16)
def grid_triangles(rows: int, columns: int, closed: bool) -> Array:
    index = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    index = np.pad(index, (0, 1), "wrap") if closed else index
    nw = index[:-1, :-1]
    ne = index[:-1, 1:]
    sw = index[1:, :-1]
    se = index[1:, 1:]
    return np.stack([nw, sw, ne, ne, sw, se], axis=-1).reshape(-1, 3)


def placed(across: Array, down: Array, lift: Array, depth: float, is_torus: bool) -> Array:
    """Points for places from 0 to 1 on a world that is `depth` times as deep as it is wide."""
    if not is_torus:
        return np.stack(np.broadcast_arrays(2 * across - 1, lift, (2 * down - 1) * depth), axis=-1)
    around = 2 * np.pi * across
    tube = TUBE + lift / 2
    reach = RING + tube * np.cos(2 * np.pi * down)
    return np.stack(
        np.broadcast_arrays(reach * np.sin(around), -tube * np.sin(2 * np.pi * down), reach * np.cos(around)), axis=-1
    )


def polyline(points: Array, colour: int) -> Mesh:
    starts = np.arange(len(points) - 1)
    return Mesh.of(points, colour, np.stack([starts, starts + 1], axis=1))


def cubes(places: Array, colours: Array) -> Mesh:
    """A unit cube at each place, without the faces that two of them share."""
    strides = np.cumprod([1, *(places.max(axis=0, initial=0)[:2] + 3)])
    keys = (places + 1) @ strides
    points = []
    shades = []
    for axis, side in np.ndindex(3, 2):
        shows = ~np.isin(keys + (2 * side - 1) * strides[axis], keys)
        square = np.roll([[side, 0, 0], [side, 1, 0], [side, 1, 1], [side, 0, 1]], axis, axis=1)[:: 2 * side - 1]
        points.append(places[shows, None] + square)
        shades.append(colours[shows].repeat(4))
    firsts = 4 * np.arange(sum(map(len, points)))[:, None]
    return Mesh.of(
        np.concatenate(points), np.concatenate(shades), (firsts + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3)
    )
