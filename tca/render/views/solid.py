"""The views of discrete worlds with other than two dimensions: a slice, a projection, or cubes."""

from fractions import Fraction
from typing import cast

import numpy as np

from tca.render.camera import Camera
from tca.render.cell_colours import colour_table
from tca.render.colour import mix
from tca.render.palettes import plain_ramp
from tca.render.picture import Drawing, Picture
from tca.render.three_d.mesh import Mesh, cubes
from tca.render.three_d.scene import Reach, material_colours, render_scene
from tca.render.viewport import viewport
from tca.render.views.flat import magnify
from tca.sim.arrays import Array
from tca.sim.discrete.world import PatternWorld

MAX_OFFSET = 2**62
"""Distances between cells are limited to this, to fit numpy's integers. Anything so far off is out of view."""
MAX_SCALE = Fraction(2**64)
"""At this many cells to a pixel, every listed cell is in the same pixel, and a larger scale might not fit a float."""
SHADOW_TINT = 0.16
"""How much of the live colour the cells outside a slice have."""
FARTHEST_ENTRY = 380
NEAREST_ENTRY = 980
"""A projection is coloured between these two entries of the palette's ramp."""

MAX_CUBES = 60_000
MAX_CUBE_COORDINATE = 2**19
"""Three coordinates up to this fit in the one integer by which `cubes` finds neighbours."""
MIN_VOXEL_RADIUS = 3
"""A pattern is not magnified further than one that reaches this many cubes from its middle."""
VOXEL_REACH = Reach(1.02, 1.02)
# The entries of the palette's ramp between which cubes are coloured, by their distance or else by their height.
MIDDLE_ENTRY = 150
RIM_ENTRY = 1020
FLOOR_ENTRY = 420
TOP_ENTRY = 940


def _cells_in_slice(world: PatternWorld, camera: Camera, free_axes: int) -> tuple[Array, Array]:
    """List the places and states of the live cells that lie in the camera's slice of each axis past the free ones.

    The first `free_axes` axes are not sliced. Places are counted from the corner of the world's bounds.
    """
    places, states = world.live_cells()
    for axis in range(free_axes, len(world.frame.size)):
        middle_of_start = world.frame.origin[axis] + world.frame.size[axis] // 2
        wanted = middle_of_start + camera.slices[axis] - world.bounds.origin[axis]
        is_in_slice = places[:, axis] == max(-1, min(wanted, MAX_OFFSET))
        places, states = places[is_in_slice], states[is_in_slice]
    return places, states


def _plot_cells(drawing: Drawing, places: Array, colours: Array) -> Picture:
    """Draw cells by their x and y alone. Later ones cover earlier ones."""
    world = cast(PatternWorld, drawing.world)  # `views_of` offers these views for no other kind of world.
    port = viewport(world, drawing.camera, drawing.size, drawing.medium)
    ground = int(colour_table(world, drawing.style)[0])
    left, top = world.bounds.in_dimensions(2).origin
    offsets = [max(-MAX_OFFSET, min(offset, MAX_OFFSET)) for offset in (left - port.x, top - port.y)]
    in_plane = np.pad(places, ((0, 0), (0, 1)))[:, :2]  # The padding gives a 1D world a y of 0.
    in_port = in_plane + offsets
    if port.is_shrunk:
        scales = [float(min(scale, MAX_SCALE)) for scale in port.scales]
        in_port = np.floor(in_port / scales).astype(np.int64)
    x, y = in_port.T
    width, height = drawing.size if port.is_shrunk else port.box.size
    is_in_view = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    pixels = np.full((height, width), ground, np.uint32)
    pixels[y[is_in_view], x[is_in_view]] = colours[is_in_view]
    return Picture(pixels if port.is_shrunk else magnify(pixels, port, ground, drawing.medium), ground)


def draw_slice(drawing: Drawing) -> Picture:
    """Draw one plane of the world, over a faint shadow of all the rest."""
    world = cast(PatternWorld, drawing.world)
    table = colour_table(world, drawing.style)
    all_places, _ = world.live_cells()
    places, states = _cells_in_slice(world, drawing.camera, free_axes=2)
    shadow = mix(table[:1], table[1], SHADOW_TINT).repeat(len(all_places))
    return _plot_cells(drawing, np.concatenate([all_places, places]), np.concatenate([shadow, table[states]]))


def draw_projection(drawing: Drawing) -> Picture:
    """Draw all the cells at once, with nearer ones brighter. A depth is the sum of the coordinates past x and y."""
    world = cast(PatternWorld, drawing.world)
    places, _ = world.live_cells()
    depths = places[:, 2:].sum(axis=1, dtype=float)
    far_to_near = np.argsort(-depths, kind="stable")
    hidden_axes = len(world.frame.size) - 2
    max_depth = max(1, sum(world.bounds.size[2:]) - hidden_axes)
    nearness = 1 - depths[far_to_near] / max_depth
    entries = FARTHEST_ENTRY + (NEAREST_ENTRY - FARTHEST_ENTRY) * nearness
    return _plot_cells(drawing, places[far_to_near], plain_ramp(drawing.style.palette).take(entries.astype(int)))


def voxels_of(drawing: Drawing) -> Mesh:
    """Make a cube for each live cell, all within a ball of radius 1. Past three dimensions, this is of one slice."""
    places, _ = _cells_in_slice(cast(PatternWorld, drawing.world), drawing.camera, free_axes=3)
    places = places[:, :3]
    while len(places) > MAX_CUBES or places.max(initial=0) > MAX_CUBE_COORDINATE:
        places = np.unique(places // 2, axis=0)  # This merges each eight cubes into one.
    places = places * [1, -1, -1]  # A world's y runs down and its z away, but a mesh's run up and toward the viewer.
    if len(places):
        places -= places.min(axis=0)
    sides = places.max(axis=0, initial=0) + 1
    if drawing.style.colouring == "distance":
        radii = np.linalg.norm(places + 0.5 - sides / 2, axis=1)
        entries = MIDDLE_ENTRY + (RIM_ENTRY - MIDDLE_ENTRY) * (radii / radii.max(initial=1)) ** 0.8
    else:
        entries = FLOOR_ENTRY + (TOP_ENTRY - FLOOR_ENTRY) * (places[:, 1] + 0.5) / sides[1]
    mesh = cubes(places, plain_ramp(drawing.style.palette).take(entries.astype(int)))
    points = (mesh.points - sides / 2) / max(MIN_VOXEL_RADIUS, np.linalg.norm(sides) / 2)
    return Mesh.of(points, material_colours(mesh.colours, drawing.camera), mesh.shapes)


def draw_voxels(drawing: Drawing) -> Picture:
    return render_scene(voxels_of(drawing), [], drawing, VOXEL_REACH)
