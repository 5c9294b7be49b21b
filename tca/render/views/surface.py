"""The views of a two-dimensional world as a landscape, on a sheet or round a torus.

The *relief* is the height from the lowest value to the highest. The *fly camera* is a second viewpoint, which skims low
over the sheet.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tca.render.camera import STRIDES, Camera
from tca.render.colour import GENERATOR_COLOUR, MARKER_COLOUR, WHITE, mix, unpack
from tca.render.picture import Drawing, Picture
from tca.render.shades import Shader
from tca.render.three_d.mesh import DOT, LINE, Mesh, grid_triangles, polyline, surface_points
from tca.render.three_d.scene import Reach, heading, level_direction, material_colours, render_scene
from tca.render.viewport import framed_box
from tca.render.views.flat import draw_flat
from tca.sim.arrays import Array
from tca.sim.generators import generators_of
from tca.sim.protocols import Discrete
from tca.sim.world import Size

MIN_POINTS = 16
MAX_POINTS = 500
"""The limit on the points along a mesh's longer side depends on the picture's width, but stays between these."""
PLENTY_OF_POINTS = 320
"""Past this many along a side, a point for every two pixels is enough, since distance crowds them together."""
PIXELS_PER_FACET = 5
PIXELS_PER_LINE = 5.5
PIXELS_PER_DOT = 3
MIN_LINES_OR_DOTS = 6
"""However small the picture, thinning aims at this many lines, and at this many dots along each."""

ENDLESS_SIZE = Size(200, 100)
"""The size of the picture from which the landscape of an endless world is made."""
BRIGHTNESS_AT_FULL_HEIGHT = 600
"""Discrete cells rise with their brightness, which is at most 255, so they take under half of the relief."""
VALLEY_COLOUR = 0x8890B0
VALLEY_TINT = 0.1
"""This much of that grey is mixed into every colour, or dark valleys would look like holes."""
LINE_TINT = 0.35
"""How much white is mixed into coloured lines and dots."""
POST_CLEARANCE = 0.12
"""How far a post that marks a place rises above the highest level."""
POINTER_LENGTH = 0.25
"""The length of the line that shows which way the fly camera faces."""

TORUS_REACH = Reach(1.08, 0.8)
SHEET_SIDEWAYS_REACH = 1.12
SHEET_RELIEF_REACH = 0.22
SHEET_REACH_PER_DEPTH = 0.72
"""A sheet needs room upward for its relief, and more for its depth, since it is seen at a tilt."""


class Terrain(NamedTuple):
    """A world as a grid of points, indexed [y, x]."""

    heights: Array
    """The height of each point, from 0 to 1."""
    colours: Array
    zero_height: float
    """The height of a cell whose value is 0."""


class SurfaceMesh(NamedTuple):
    """A terrain that has been put into space and joined up with triangles."""

    mesh: Mesh
    shape: tuple[int, int]
    """The rows and columns of the mesh's points."""
    zero_height: float


def _sample_terrain(drawing: Drawing, max_points: int) -> Terrain:
    world = drawing.world
    extent = ENDLESS_SIZE if world.is_endless else world.extent
    stride = max(STRIDES[drawing.camera.resolution], max(extent.width, extent.height) / max_points)
    size = Size(max(2, round(extent.width / stride)), max(2, round(extent.height / stride)))
    if isinstance(world, Discrete):  # Brightness is height, so that trails and crowds slope.
        square_pixels = drawing.medium._replace(aspect=Fraction(1))
        colours = draw_flat(drawing._replace(size=size, medium=square_pixels)).pixels
        return Terrain(unpack(colours).max(axis=-1) / np.float32(BRIGHTNESS_AT_FULL_HEIGHT), colours, 0)
    shader = Shader(drawing)
    box = framed_box(world, drawing.camera)
    across = box.width / size.width
    down = box.height / size.height
    values = shader.resize(world.window(box, shader.quantity), across, down, size)
    zero_height = float(shader.fraction(np.zeros(1))[0])
    return Terrain(shader.fraction(values), shader.draw_box(box, across, down, size), zero_height)


def _scroll_under_fly(grid: Array, camera: Camera) -> Array:
    """Wrap a grid round so that the fly camera is over its middle, and repeat its rows to make it twice as deep.

    So the land moves, and the camera stays put.
    """
    rows, columns = grid.shape
    shift = round((0.5 - camera.fly_y) * rows), round((0.5 - camera.fly_x) * columns)
    centred = np.roll(grid, shift, axis=(0, 1))
    return np.tile(centred, (3, 1))[rows // 2 : rows // 2 + 2 * rows]


def surface_of(drawing: Drawing, max_points: int = MAX_POINTS) -> SurfaceMesh:
    """Make the mesh of a world's landscape, with at most so many points along a side."""
    camera = drawing.camera
    is_torus = camera.view == "torus"
    heights, colours, zero_height = _sample_terrain(drawing, max_points)
    if camera.is_flying:
        heights = _scroll_under_fly(heights, camera)
        colours = _scroll_under_fly(colours, camera)
    rows, columns = heights.shape
    across = np.linspace(0, 1, columns, endpoint=not is_torus, dtype=np.float32)
    down = np.linspace(0, 1, rows, endpoint=not is_torus, dtype=np.float32)
    lift = (heights - 0.5) * np.float32(camera.relief)
    points = surface_points(across, down[:, None], lift, rows / columns, is_torus)
    lightened = mix(colours, VALLEY_COLOUR, VALLEY_TINT)
    mesh = Mesh.of(points, material_colours(lightened, camera), grid_triangles(rows, columns, is_torus))
    return SurfaceMesh(mesh, (rows, columns), zero_height)


def _apply_surface_style(surface: SurfaceMesh, style: str, size: Size) -> Mesh:
    """Turn triangles into dots or lines, if the style has those. They are thinned, or they would merge into a solid."""
    mesh = surface.mesh
    if not style.endswith(("dots", "lines")):
        return mesh
    rows, columns = surface.shape
    row_stride = math.ceil(rows / max(MIN_LINES_OR_DOTS, size.height / PIXELS_PER_LINE))
    indices = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)[::row_stride]
    if style.endswith("dots"):
        column_stride = math.ceil(columns / max(MIN_LINES_OR_DOTS, size.width / PIXELS_PER_DOT))
        shapes = indices[:, ::column_stride].reshape(-1, DOT)
    else:
        shapes = np.stack([indices[:, :-1], indices[:, 1:]], axis=-1).reshape(-1, LINE)
    colours = mix(mesh.colours, WHITE, LINE_TINT) if style.startswith("colour") else np.full_like(mesh.colours, WHITE)
    return Mesh(mesh.points, colours, np.ascontiguousarray(shapes))


def _make_marks(drawing: Drawing, depth: float, zero_height: float) -> list[Mesh]:
    """Make the posts and outlines that the camera's settings ask for, on a world of this depth over its width."""
    camera = drawing.camera
    if camera.is_flying:
        return []
    is_torus = camera.view == "torus"
    highest = camera.relief / 2
    marks: list[Mesh] = []

    def add_post(across: float, down: float, colour: int) -> Array:
        """Add an upright line with a dot for its head, and give the place of that head."""
        lifts = np.array([-highest, highest + POST_CLEARANCE])
        ends = surface_points(np.array(across), np.array(down), lifts, depth, is_torus)
        marks.append(polyline(ends, colour))
        marks.append(Mesh.of(ends[1:], colour, np.zeros((1, DOT))))
        return np.asarray(ends[1])

    def add_outline(height: float) -> None:
        across = np.array([0, 1, 1, 0, 0])
        down = np.array([0, 0, 1, 1, 0])
        lift = np.array((2 * height - 1) * highest)
        marks.append(polyline(surface_points(across, down, lift, depth, is_torus=False), WHITE))

    if camera.show_generators:
        width, height = drawing.world.recipe.size
        for generator in generators_of(drawing.world.recipe.values):
            add_post(generator.x % width / width, generator.y % height / height, GENERATOR_COLOUR)
    if is_torus:
        return marks
    if camera.show_fly:
        head = add_post(camera.fly_x, camera.fly_y, MARKER_COLOUR)
        tip = head + POINTER_LENGTH * level_direction(heading(drawing))
        marks.append(polyline(np.array([head, tip]), MARKER_COLOUR))
    if camera.zero_plane:
        add_outline(zero_height)
    if camera.max_plane:
        add_outline(1)
    return marks


def draw_surface(drawing: Drawing) -> Picture:
    camera = drawing.camera
    width = drawing.size.width
    # Points finer than the pixels only cost time, and facets must be large enough to be seen.
    is_faceted = camera.surface == "facets"
    useful_points = width // PIXELS_PER_FACET if is_faceted else max(min(width, PLENTY_OF_POINTS), width // 2)
    surface = surface_of(drawing, min(MAX_POINTS, max(MIN_POINTS, useful_points)))
    subject = _apply_surface_style(surface, camera.surface, drawing.size)

    rows, columns = surface.shape
    depth = rows / columns
    if camera.view == "torus":
        reach = TORUS_REACH
    else:
        reach = Reach(SHEET_SIDEWAYS_REACH, SHEET_RELIEF_REACH + SHEET_REACH_PER_DEPTH * min(depth, 1))
    return render_scene(subject, _make_marks(drawing, depth, surface.zero_height), drawing, reach, flat=is_faceted)
