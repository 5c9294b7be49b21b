"""A two-dimensional world as a landscape: a sheet, or a torus."""

import math
from fractions import Fraction

import numpy as np

from tca.render.camera import STRIDES
from tca.render.colour import mix, unpack
from tca.render.picture import Drawing, Picture
from tca.render.shades import GENERATOR, Shader
from tca.render.three_d.mesh import Mesh, grid_triangles, placed, polyline
from tca.render.three_d.scene import heading, painted, rendered
from tca.render.viewport import framed_box
from tca.render.views.flat import flat
from tca.render.views.line import MARKER
from tca.sim.arrays import Array
from tca.sim.generators import generators_of
from tca.sim.protocols import Discrete
from tca.sim.world import Size

PLENTY, MOST_POINTS = 320, 500
"""Along a side. Past the first, a point for every two pixels is enough, since distance crowds them together."""


def _terrain(drawing: Drawing, widest: int) -> tuple[Array, Array, float]:
    """Heights from 0 to 1, colours, and the height of zero."""
    world = drawing.world
    camera = drawing.camera
    extent = Size(200, 100) if world.is_endless else world.extent
    stride = max(STRIDES[camera.resolution], max(extent.width, extent.height) / widest)
    size = Size(*(max(2, round(side / stride)) for side in (extent.width, extent.height)))
    if isinstance(world, Discrete):  # Brightness is height, so that trails and crowds slope.
        colours = flat(drawing._replace(size=size, medium=drawing.medium._replace(aspect=Fraction(1)))).pixels
        return unpack(colours).max(axis=-1) / np.float32(600), colours, 0
    shader = Shader(drawing)
    box = framed_box(world, camera)
    scaling = box.width / size.width, box.height / size.height, size
    values = shader.resized(world.window(box, shader.quantity), *scaling)
    return shader.fraction(values), shader.shaded(box, *scaling), float(shader.fraction(np.zeros(1))[0])


def surface_of(drawing: Drawing, widest: int = MOST_POINTS) -> tuple[Mesh, tuple[int, int], float]:
    """The triangles, the rows and columns of their points, and the height of zero."""
    camera = drawing.camera
    heights, colours, zero = _terrain(drawing, widest)
    rows, columns = heights.shape
    is_torus = camera.view == "torus"
    if camera.is_flying:  # The land wraps round under the camera, which stays put.
        shift = round((0.5 - camera.fly_y) * rows), round((0.5 - camera.fly_x) * columns)
        heights, colours = (
            np.tile(np.roll(each, shift, (0, 1)), (3, 1))[rows // 2 : rows * 5 // 2] for each in (heights, colours)
        )
        rows = len(heights)
    across, down = (np.linspace(0, 1, count, endpoint=not is_torus, dtype=np.float32) for count in (columns, rows))
    points = placed(across, down[:, None], (heights - 0.5) * np.float32(camera.relief), rows / columns, is_torus)
    # The darkest colours are lifted, or valleys would be holes.
    mesh = Mesh.of(points, painted(mix(colours, 0x8890B0, 0.1), camera), grid_triangles(rows, columns, is_torus))
    return mesh, (rows, columns), zero


def _styled(mesh: Mesh, rows: int, columns: int, style: str, size: Size) -> Mesh:
    """Dots and lines are thinned to suit the picture, or they would merge into a solid."""
    index = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    index = index[:: math.ceil(rows / max(6, size.height / 5.5))]
    if style.endswith("dots"):
        shapes = index[:, :: math.ceil(columns / max(6, size.width / 3))].reshape(-1, 1)
    elif style.endswith("lines"):
        shapes = np.stack([index[:, :-1], index[:, 1:]], axis=-1).reshape(-1, 2)
    else:
        return mesh
    colours = mix(mesh.colours, 0xFFFFFF, 0.35) if style.startswith("colour") else np.full_like(mesh.colours, 0xFFFFFF)
    return Mesh(mesh.points, colours, np.ascontiguousarray(shapes))


def _marks(drawing: Drawing, depth: float, zero: float) -> list[Mesh]:
    world = drawing.world
    camera = drawing.camera
    is_torus = camera.view == "torus"
    top = camera.relief / 2
    marks: list[Mesh] = []

    def post(across: float, down: float, colour: int) -> Array:
        ends = placed(np.array(across), np.array(down), np.array([-top, top + 0.12]), depth, is_torus)
        marks.extend([polyline(ends, colour), Mesh.of(ends[1:], colour, np.zeros((1, 1)))])
        return np.asarray(ends[1])

    if camera.is_flying:
        return marks
    width, height = world.recipe.size
    for generator in generators_of(world.recipe.values) if camera.show_generators else ():
        post(generator.x % width / width, generator.y % height / height, GENERATOR)
    if camera.show_fly and not is_torus:
        head = post(camera.fly_x, camera.fly_y, MARKER)
        turn = heading(drawing)
        marks.append(polyline(head + np.outer([0, 0.25], [math.sin(turn), 0, -math.cos(turn)]), MARKER))
    corners = np.array([0, 1, 1, 0, 0]), np.array([0, 0, 1, 1, 0])
    for shows, level in ((camera.zero_plane, zero), (camera.max_plane, 1)):
        if shows and not is_torus:
            marks.append(polyline(placed(*corners, np.array((2 * level - 1) * top), depth, False), 0xFFFFFF))
    return marks


def surface(drawing: Drawing) -> Picture:
    camera = drawing.camera
    size = drawing.size
    # Points finer than the pixels only cost time, and facets must be large enough to be seen.
    is_faceted = camera.surface == "facets"
    widest = size.width // 5 if is_faceted else max(min(size.width, PLENTY), size.width // 2)
    mesh, (rows, columns), zero = surface_of(drawing, min(MOST_POINTS, max(16, widest)))
    subject = _styled(mesh, rows, columns, camera.surface, size)
    depth = rows / columns
    reach = (1.08, 0.8) if camera.view == "torus" else (1.12, 0.22 + 0.72 * min(depth, 1))
    return rendered(subject, _marks(drawing, depth, zero), drawing, reach, flat=is_faceted)
