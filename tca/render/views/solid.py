"""Discrete worlds of other than two dimensions, as a slice, a projection or cubes."""

from typing import cast

import numpy as np

from tca.render.camera import Camera
from tca.render.cell_colours import colours_of
from tca.render.colour import mix
from tca.render.palettes import ramp
from tca.render.picture import Drawing, Picture
from tca.render.three_d.mesh import Mesh, cubes
from tca.render.three_d.scene import painted, rendered
from tca.render.viewport import viewport
from tca.render.views.flat import magnified
from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld

MOST_CUBES = 60_000


def live_in_slice(world: PatternWorld, camera: Camera, axes: int) -> tuple[Array, Array]:
    """The live cells that lie in the slice of every axis past the first `axes`, counted from the bounds' corner."""
    places, states = world.listed()
    for axis in range(axes, len(world.frame.size)):
        at = world.frame.origin[axis] + world.frame.size[axis] // 2 + camera.slices[axis]
        is_in = places[:, axis] == max(-1, min(at - world.bounds.origin[axis], 2**62))
        places, states = places[is_in], states[is_in]
    return places, states


def _plot(drawing: Drawing, places: Array, colours: Array) -> Picture:
    """Later cells cover earlier ones."""
    world = cast(PatternWorld, drawing.world)
    size = drawing.size
    port = viewport(world, drawing.camera, size, drawing.medium)
    ground = int(colours_of(world, drawing.style)[0])
    left, top = world.bounds.in_dimensions(2).origin
    offsets = [max(-(2**62), min(offset, 2**62)) for offset in (left - port.x, top - port.y)]
    at = np.pad(places, ((0, 0), (0, 1)))[:, :2] + offsets
    if port.is_shrunk:
        at = np.floor(at / [float(scale) if scale < 2**64 else 2.0**64 for scale in port.scales]).astype(np.int64)
    x, y = at.T
    width, height = size if port.is_shrunk else port.box.size
    in_view = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    pixels = np.full((height, width), ground, np.uint32)
    pixels[y[in_view], x[in_view]] = colours[in_view]
    return Picture(pixels if port.is_shrunk else magnified(pixels, port, ground, drawing.medium), ground)


def cut(drawing: Drawing) -> Picture:
    """One slice, over a faint shadow of all the rest."""
    world = cast(PatternWorld, drawing.world)
    table = colours_of(world, drawing.style)
    everywhere, _ = world.listed()
    places, states = live_in_slice(world, drawing.camera, 2)
    shadow = mix(table[:1], table[1], 0.16).repeat(len(everywhere))
    return _plot(drawing, np.concatenate([everywhere, places]), np.concatenate([shadow, table[states]]))


def projection(drawing: Drawing) -> Picture:
    """Everything at once, with nearer cells brighter."""
    world = cast(PatternWorld, drawing.world)
    places, _ = world.listed()
    depths = places[:, 2:].sum(axis=1, dtype=float)
    order = np.argsort(-depths, kind="stable")
    nearness = 1 - depths[order] / max(1, sum(world.bounds.size[2:]) - (len(world.frame.size) - 2))
    return _plot(drawing, places[order], ramp(drawing.style.palette, 2).take((380 + 600 * nearness).astype(int)))


def voxels_of(drawing: Drawing) -> Mesh:
    """Cubes within a ball of radius 1. Past three dimensions, those of one slice."""
    places, _ = live_in_slice(cast(PatternWorld, drawing.world), drawing.camera, 3)
    places = places[:, :3]
    while len(places) > MOST_CUBES or places.max(initial=0) > 2**19:  # Merge eight into one.
        places = np.unique(places >> 1, axis=0)
    places = places * [1, -1, -1]
    places -= places.min(axis=0) if len(places) else 0
    sides = places.max(axis=0, initial=0) + 1
    if drawing.style.colouring == "distance":
        radii = np.linalg.norm(places + 0.5 - sides / 2, axis=1)
        entries = 150 + 870 * (radii / radii.max(initial=1)) ** 0.8
    else:
        entries = 420 + 520 * (places[:, 1] + 0.5) / sides[1]
    mesh = cubes(places, ramp(drawing.style.palette, 2).take(entries.astype(int)))
    points = (mesh.points - sides / 2) / max(3, np.linalg.norm(sides) / 2)
    return Mesh.of(points, painted(mesh.colours, drawing.camera), mesh.shapes)


def voxels(drawing: Drawing) -> Picture:
    return rendered(voxels_of(drawing), [], drawing, reach=(1.02, 1.02))
