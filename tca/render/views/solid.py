"""Discrete worlds of other than two dimensions, as a slice, a projection or cubes."""

import numpy as np

from tca.render.colour import mix
from tca.render.colouring import colours_of
from tca.render.mesh import Mesh, cubes
from tca.render.palettes import ramp
from tca.render.picture import Picture
from tca.render.stage import painted, photograph
from tca.render.viewport import viewport
from tca.render.views.flat import magnified
from tca.sim.arrays import Array
from tca.sim.cells.region import AXES
from tca.sim.cells.world import Cells
from tca.sim.parameters import Integer, Parameters, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size, World

MOST_CUBES = 60_000


def slice_parameters(rule: Rule) -> Parameters:
    return {
        f"slice_{axis}": Integer(
            0,
            -(2**40),
            2**40,
            when=lambda look: look["view"] != "projection",
            help=f"Where the slice lies along {axis}, from the middle of the start",
        )
        for axis in AXES[2 : rule.ndim]
    }


def live_in_slice(world: Cells, look: Settings, axes: int) -> tuple[Array, Array]:
    """The live cells that lie in the slice of every axis past the first `axes`, counted from the bounds' corner."""
    places, states = world.listed()
    for axis in range(axes, world.rule.ndim):
        at = world.frame.origin[axis] + world.frame.size[axis] // 2 + look[f"slice_{AXES[axis]}"]
        is_in = places[:, axis] == max(-1, min(at - world.bounds.origin[axis], 2**62))
        places, states = places[is_in], states[is_in]
    return places, states


def _plot(world: Cells, look: Settings, size: Size, places: Array, colours: Array) -> Picture:
    """Later cells cover earlier ones."""
    port, ground, (left, top, *_) = viewport(world, look, size), int(colours_of(world, look)[0]), world.occupied
    shift = port.scale.numerator.bit_length() - 1
    width, height = size if shift else port.box[2:]
    offsets = [max(-(2**62), min(offset, 2**62)) for offset in (left - port.x, top - port.y)]
    x, y = ((np.pad(places, ((0, 0), (0, 1)))[:, :2] + offsets) >> min(shift, 63)).T
    in_view = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    pixels = np.full((height, width), ground, np.uint32)
    pixels[y[in_view], x[in_view]] = colours[in_view]
    return Picture(pixels if shift else magnified(pixels, port, ground, look), ground)


def cut(world: World, look: Settings, size: Size) -> Picture:
    """One slice, over a faint shadow of all the rest."""
    assert isinstance(world, Cells)
    table, (everywhere, _) = colours_of(world, look), world.listed()
    places, states = live_in_slice(world, look, 2)
    shadow = mix(table[:1], table[1], 0.16).repeat(len(everywhere))
    return _plot(world, look, size, np.concatenate([everywhere, places]), np.concatenate([shadow, table[states]]))


def projection(world: World, look: Settings, size: Size) -> Picture:
    """Everything at once, with nearer cells brighter."""
    assert isinstance(world, Cells)
    places, _ = world.listed()
    depths = places[:, 2:].sum(axis=1, dtype=float)
    order = np.argsort(-depths, kind="stable")
    nearness = 1 - depths[order] / max(1, sum(world.bounds.size[2:]) - (world.rule.ndim - 2))
    return _plot(world, look, size, places[order], ramp(look["palette"], 2).take((380 + 600 * nearness).astype(int)))


def voxels_of(world: Cells, look: Settings) -> Mesh:
    """Cubes within a ball of radius 1. Past three dimensions, those of one slice."""
    places, _ = live_in_slice(world, look, 3)
    places = places[:, :3]
    while len(places) > MOST_CUBES or places.max(initial=0) > 2**19:  # Merge eight into one.
        places = np.unique(places >> 1, axis=0)
    places = places * [1, -1, -1]
    places -= places.min(axis=0) if len(places) else 0
    sides = places.max(axis=0, initial=0) + 1
    mesh = cubes(places, ramp(look["palette"], 2).take((420 + 520 * (places[:, 1] + 0.5) / sides[1]).astype(int)))
    points = (mesh.points - sides / 2) / max(3, np.linalg.norm(sides) / 2)
    return Mesh.of(points, painted(mesh.colours, look), mesh.shapes)


def voxels(world: World, look: Settings, size: Size) -> Picture:
    assert isinstance(world, Cells)
    return photograph(voxels_of(world, look), [], look, size, reach=(1.02, 1.02))
