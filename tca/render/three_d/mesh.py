"""Makes shapes in space, for drawing and for export. x runs east, y up and z south, as in VRML."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array

RING_RADIUS = 0.68
"""The distance from the middle of the torus to the middle of its tube."""
TUBE_RADIUS = 0.27
DOT, LINE, TRIANGLE = 1, 2, 3
"""The number of points in each kind of shape."""
TRIANGLES_OF_A_SQUARE = np.array([0, 1, 2, 0, 2, 3])
"""The corners of the two triangles that make a square, whose own corners are numbered in order round it."""


class Mesh(NamedTuple):
    """Coloured points in space, joined up as dots, as lines or as triangles."""

    points: Array
    """A row of x, y and z for each point."""
    colours: Array
    """The colour of each point."""
    shapes: Array
    """A row for each shape, with the indices of its one, two or three points."""

    @classmethod
    def of(cls, points: Array, colours: Array | int, shapes: Array) -> "Mesh":
        """Make a mesh in the types that the rasteriser needs, from points in any layout and one colour or many."""
        rows = np.asarray(points, np.float32).reshape(-1, 3)
        return cls(rows, np.full(len(rows), np.ravel(colours), np.uint32), shapes.astype(np.uint32, copy=False))

    @property
    def points_per_shape(self) -> int:
        """`DOT`, `LINE` or `TRIANGLE`."""
        return int(self.shapes.shape[1])

    def with_separate_faces(self) -> "Mesh":
        """Give each shape points of its own, in the colour of its first, so that it is lit as one flat face."""
        indices = self.shapes.ravel()
        colours = self.colours.take(self.shapes[:, 0]).repeat(self.points_per_shape)
        shapes = np.arange(len(indices), dtype=np.uint32).reshape(self.shapes.shape)
        return Mesh(self.points.take(indices, axis=0), colours, shapes)


@lru_cache(maxsize=16)
def grid_triangles(rows: int, columns: int, is_torus: bool) -> Array:
    """Join a grid of points, numbered along its rows, with two triangles for each square."""
    indices = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    if is_torus:
        indices = np.pad(indices, (0, 1), "wrap")
    nw = indices[:-1, :-1]
    ne = indices[:-1, 1:]
    sw = indices[1:, :-1]
    se = indices[1:, 1:]
    return np.stack([nw, sw, ne, ne, sw, se], axis=-1).reshape(-1, TRIANGLE)


def surface_points(across: Array, down: Array, lift: Array, depth: float, is_torus: bool) -> Array:
    """Put places on a world into space, on a sheet from x = -1 to 1 or on a torus.

    `across` and `down` run from 0 to 1, and `lift` is the height above the surface. A sheet is `depth` times as deep
    as it is wide.
    """
    if is_torus:
        round_ring = 2 * np.pi * across
        round_tube = 2 * np.pi * down
        tube_radius = TUBE_RADIUS + lift / 2
        from_axis = RING_RADIUS + tube_radius * np.cos(round_tube)
        coordinates = from_axis * np.sin(round_ring), -tube_radius * np.sin(round_tube), from_axis * np.cos(round_ring)
    else:
        coordinates = 2 * across - 1, lift, (2 * down - 1) * depth
    return np.stack(np.broadcast_arrays(*coordinates), axis=-1)


def polyline(points: Array, colour: int) -> Mesh:
    starts = np.arange(len(points) - 1)
    return Mesh.of(points, colour, np.stack([starts, starts + 1], axis=1))


def cubes(places: Array, colours: Array) -> Mesh:
    """Make a unit cube at each place, without the faces that two of them share. No coordinate may be negative."""
    # Each place gets one number, as in an array with a spare layer all round, so that a neighbour is one addition away.
    padded_sides = places.max(axis=0, initial=0) + 3
    strides = np.cumprod([1, *padded_sides[:2]])
    keys = (places + 1) @ strides
    squares = []
    corner_colours = []
    for axis, side in np.ndindex(3, 2):
        outward = 1 if side else -1
        is_exposed = ~np.isin(keys + outward * strides[axis], keys)
        corners = np.roll([[side, 0, 0], [side, 1, 0], [side, 1, 1], [side, 0, 1]], axis, axis=1)
        anticlockwise_from_outside = corners[::outward]
        squares.append(places[is_exposed, None] + anticlockwise_from_outside)
        corner_colours.append(colours[is_exposed].repeat(len(corners)))
    points = np.concatenate(squares)
    first_corners = 4 * np.arange(len(points))[:, None]
    triangles = (first_corners + TRIANGLES_OF_A_SQUARE).reshape(-1, TRIANGLE)
    return Mesh.of(points, np.concatenate(corner_colours), triangles)
