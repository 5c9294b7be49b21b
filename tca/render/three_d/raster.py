"""A small rasteriser with a depth buffer. Whatever the camera does, it writes only within the picture.

A mesh is drawn in three stages:

1. Its points are moved into the eye's frame, where x is right, y is up and z is the depth.
2. `_project` lights each point and finds its place on screen. That gives a row of the `screen` array for each.
3. `_fill_triangles` or `_draw_strokes` finds the pixels of each shape, and `_plot` blends its corners' colours there.

A place in a triangle is given by two weights, for its corners a and b. The rest of the weight is corner c's.

numba compiles each `@kernel`, and with it the undecorated functions that it calls. So those too must keep to what numba
supports, and may not make arrays.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tca.render.colour import BACKDROP, GREEN_ONLY, RED_AND_BLUE
from tca.render.materials import UNLIT, Light
from tca.render.three_d.mesh import TRIANGLE, Mesh
from tca.sim.arrays import Array
from tca.sim.jit.kernels import kernel
from tca.sim.world import Size

MIN_DEPTH = 0.03
"""A shape with a point that is nearer to the eye than this is not drawn."""
# These three are 32-bit floats, so that the arithmetic on pixels stays in 32 bits.
HALF = np.float32(0.5)
MAX_COORDINATE = np.float32(1e9)
"""A place on screen is limited to this, so that it fits in an integer."""
OVERLAP = np.float32(1e-4)
"""Triangles overlap by this share of their size, so that rounding leaves no gaps between them."""

SCREEN_COLUMNS = 6
X, Y, NEARNESS, RED, GREEN, BLUE = range(SCREEN_COLUMNS)
"""The columns of a point on screen. Nearness is 1/depth, or 0 for a point that is too near or is behind the eye."""
QUEUE_LENGTH = 1024
"""How many covered pixels are listed before they are painted."""
SHAPE, PIXEL = range(2)
"""The columns of `Canvas.queued_pixels`."""
WEIGHT_A, WEIGHT_B = range(2)
"""The columns of `Canvas.queued_weights`."""

TO_LAMP = (-0.62, 0.7, -0.35)
"""The direction of the lamp, in the eye's frame. It is above the viewer, to the left and behind."""
GLINT_NORMAL = (-0.38, 0.43, -0.82)
"""The direction that is halfway between those of the lamp and the viewer. A surface that faces it has a highlight."""
LAMP_STRENGTH = 0.95
SHADOW_DARKNESS = 0.72
"""The share of its brightness that a fully shaded surface loses where the lamp does not reach."""


class Eye(NamedTuple):
    """Where a scene is seen from."""

    rotation: Array
    """A matrix whose rows are the directions right, up and forward."""
    position: Array
    focal: float
    """The pixels for each unit of width at a depth of 1."""
    fog: tuple[float, float]
    """The depths at which things begin to fade, and at which they would be gone."""


class Canvas(NamedTuple):
    """The arrays that the kernels draw on and work in, since they cannot allocate their own."""

    pixels: Array
    """The colours, row after row."""
    nearness: Array
    """The depth buffer: the nearness of what has been drawn at each pixel."""
    width: int
    height: int
    queued_pixels: Array
    """A row for each pixel that waits to be painted, with the index of its triangle and its own index."""
    queued_weights: Array
    """A row for each of those pixels, with the weights of the triangle's first two corners there."""


class Raster:
    """A picture that meshes are drawn on, as one eye sees them."""

    def __init__(self, size: Size, eye: Eye) -> None:
        self.pixels = np.full((size.height, size.width), BACKDROP, np.uint32)
        self._nearness = np.zeros(size.height * size.width, np.float32)
        self._eye = eye

    def halved(self) -> Array:
        """Give the pixels at half the size, each the mean of a 2x2 block."""
        height, width = self.pixels.shape
        result = np.empty((height // 2, width // 2), np.uint32)
        _halve(self.pixels, result)
        return result

    def draw(self, mesh: Mesh, light: Light = UNLIT, thickness: int = 1) -> None:
        """Draw a mesh. `thickness` is that of dots and lines, in pixels."""
        if not len(mesh.shapes):
            return
        if light.flat:
            mesh = mesh.with_separate_faces()
        has_triangles = mesh.points_per_shape == TRIANGLE
        eye = self._eye
        height, width = self.pixels.shape

        from_eye = mesh.points - eye.position.astype(np.float32)
        points = np.einsum("ij,kj->ik", from_eye, eye.rotation.astype(np.float32), order="C")
        normals = np.zeros_like(points)
        if light.shade and has_triangles:
            _add_normals(points, mesh.shapes, normals)

        screen = np.zeros((len(points), SCREEN_COLUMNS), np.float32)
        # `_project` unpacks these in this order. All are made floats, since it is compiled for only one set of types.
        settings = (light.shade, light.gloss, light.sharpness, eye.focal, width / 2, height / 2, *eye.fog)
        _project(points, normals, mesh.colours, tuple(map(float, settings)), screen)

        queued_pixels = np.empty((QUEUE_LENGTH, 2), np.uint32)
        queued_weights = np.empty((QUEUE_LENGTH, 2), np.float32)
        canvas = Canvas(self.pixels.ravel(), self._nearness, width, height, queued_pixels, queued_weights)
        if has_triangles:
            _fill_triangles(screen, mesh.shapes, canvas)
        else:
            _draw_strokes(screen, mesh.shapes, canvas, thickness)


@kernel
def _halve(pixels: Array, result: Array) -> None:
    for y in range(len(result)):
        for x in range(result.shape[1]):
            red_blue = green = 0
            for corner in range(4):
                pixel = pixels[2 * y + corner // 2, 2 * x + corner % 2]
                red_blue += pixel & RED_AND_BLUE
                green += pixel & GREEN_ONLY
            result[y, x] = ((red_blue >> 2) & RED_AND_BLUE) | ((green >> 2) & GREEN_ONLY)


@kernel
def _add_normals(points: Array, triangles: Array, normals: Array) -> None:
    """Add each triangle's normal, the cross product of two of its sides, to those of its three corners."""
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        ux, uy, uz = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1], points[b, 2] - points[a, 2]
        vx, vy, vz = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1], points[c, 2] - points[a, 2]
        for corner in (a, b, c):
            normals[corner, 0] += uy * vz - uz * vy
            normals[corner, 1] += uz * vx - ux * vz
            normals[corner, 2] += ux * vy - uy * vx


def _channel_of(colour: Any, channel: int) -> Any:
    """Take red (0), green (1) or blue (2) from a colour."""
    return (colour >> (16 - 8 * channel)) & 255


@kernel
def _project(points: Array, normals: Array, colours: Array, settings: tuple[float, ...], screen: Array) -> None:
    """Fill in each point's row of `screen`: its place, its nearness, and its colour under the lamp and the fog."""
    shade, gloss, sharpness, focal, middle_x, middle_y, fog_starts, fog_ends = settings
    for point in range(len(points)):
        x, y, depth = points[point, 0], points[point, 1], points[point, 2]
        if not depth > MIN_DEPTH:  # This skips NaN too.
            continue
        screen[point, X] = middle_x + focal * x / depth
        screen[point, Y] = middle_y - focal * y / depth
        screen[point, NEARNESS] = 1 / depth

        # The normal is scaled to a length of 1, and turned to face the eye, so that whichever side is seen is lit.
        nx, ny, nz = normals[point, 0], normals[point, 1], normals[point, 2]
        faces_away = nx * x + ny * y + nz * depth > 0
        scale = (-1 if faces_away else 1) / math.sqrt(nx * nx + ny * ny + nz * nz + 1e-30)
        diffuse = max(0.0, (TO_LAMP[0] * nx + TO_LAMP[1] * ny + TO_LAMP[2] * nz) * scale)
        aim = max(0.0, (GLINT_NORMAL[0] * nx + GLINT_NORMAL[1] * ny + GLINT_NORMAL[2] * nz) * scale)
        glint = 255 * gloss * aim / (sharpness - (sharpness - 1) * aim)  # Schlick's stand-in for aim^sharpness.
        brightness = 1 + shade * (LAMP_STRENGTH * diffuse - SHADOW_DARKNESS)
        clearness = 1 - min(max((depth - fog_starts) / (fog_ends - fog_starts), 0.0), 1.0)
        for channel in range(3):
            lit = min(255.0, _channel_of(colours[point], channel) * brightness + glint)
            screen[point, RED + channel] = lit * clearness + _channel_of(BACKDROP, channel) * (1 - clearness)


def _blend(screen: Array, column: int, corners: tuple[Any, Any, Any], weight_a: Any, weight_b: Any) -> Any:
    """Interpolate one column of `screen` between a triangle's corners."""
    a, b, c = corners
    at_c = screen[c, column]
    return at_c + weight_a * (screen[a, column] - at_c) + weight_b * (screen[b, column] - at_c)


def _plot(
    screen: Array,
    corners: tuple[Any, Any, Any],
    weight_a: Any,
    weight_b: Any,
    pixel: Any,
    pixels: Array,
    nearness: Array,
) -> None:
    """Colour one pixel from a place in a triangle, unless something nearer has been drawn there."""
    near = _blend(screen, NEARNESS, corners, weight_a, weight_b)
    colour = 0
    for channel in range(3):
        level = int(_blend(screen, RED + channel, corners, weight_a, weight_b))
        colour = (colour << 8) | min(max(level, 0), 255)
    # This is `if is_nearer: pixels[pixel] = colour`, without a branch that the processor would often guess wrong.
    is_nearer = near > nearness[pixel]
    pixels[pixel] ^= (pixels[pixel] ^ colour) * is_nearer
    nearness[pixel] = max(nearness[pixel], near)


def _pixels_between(low: Any, high: Any, length: int) -> tuple[int, int]:
    """Give the first pixel whose centre lies from `low` to `high`, and the one after the last, within the picture."""
    first = math.ceil(min(max(low, -MAX_COORDINATE), MAX_COORDINATE) - HALF)
    end = math.floor(min(max(high, -MAX_COORDINATE), MAX_COORDINATE) + HALF)
    return min(max(first, 0), length), min(max(end, 0), length)


@kernel
def _fill_triangles(screen: Array, triangles: Array, canvas: Canvas) -> None:
    """Paint triangles, by testing each pixel of each one's bounding box.

    Most triangles cover a pixel or two, and the processor cannot guess which. So every pixel is written to a queue
    without a branch, but only one that is covered is kept there. They are then painted many at a time.
    """
    _, _, width, height, queued_pixels, queued_weights = canvas
    queued = 0
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        ax, ay = screen[a, X], screen[a, Y]
        bx, by = screen[b, X], screen[b, Y]
        cx, cy = screen[c, X], screen[c, Y]
        left, right = _pixels_between(min(ax, bx, cx), max(ax, bx, cx), width)
        top, bottom = _pixels_between(min(ay, by, cy), max(ay, by, cy), height)
        double_area = (ax - cx) * (by - cy) - (bx - cx) * (ay - cy)
        if double_area == 0 or min(screen[a, NEARNESS], screen[b, NEARNESS], screen[c, NEARNESS]) == 0:
            continue
        per_area = np.float32(1) / double_area
        x, y = left, top
        # One loop goes over the whole box, since the end of an inner loop would be another branch to guess.
        for _ in range(max(0, right - left) * max(0, bottom - top)):
            from_cx = np.float32(x) + HALF - cx
            from_cy = np.float32(y) + HALF - cy
            weight_a = (from_cx * (by - cy) - (bx - cx) * from_cy) * per_area
            weight_b = ((ax - cx) * from_cy - from_cx * (ay - cy)) * per_area
            row = np.uint32(queued)  # An unsigned index saves numba's test for a negative one.
            queued_weights[row, WEIGHT_A] = weight_a
            queued_weights[row, WEIGHT_B] = weight_b
            queued_pixels[row, SHAPE] = triangle
            queued_pixels[row, PIXEL] = y * width + x
            is_covered = min(weight_a, weight_b, np.float32(1) - weight_a - weight_b) >= -OVERLAP
            queued += is_covered  # The row of a pixel that is not covered is overwritten by the next.
            if queued == len(queued_pixels):
                _paint_queue(screen, triangles, canvas, queued)
                queued = 0
            is_end_of_row = x + 1 == right
            x += 1 - is_end_of_row * (right - left)
            y += is_end_of_row
    _paint_queue(screen, triangles, canvas, queued)


def _paint_queue(screen: Array, triangles: Array, canvas: Canvas, queued: int) -> None:
    pixels, nearness, _, _, queued_pixels, queued_weights = canvas
    for row in range(queued):
        triangle = queued_pixels[row, SHAPE]
        corners = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        weight_a, weight_b = queued_weights[row, WEIGHT_A], queued_weights[row, WEIGHT_B]
        _plot(screen, corners, weight_a, weight_b, queued_pixels[row, PIXEL], pixels, nearness)


@kernel
def _draw_strokes(screen: Array, strokes: Array, canvas: Canvas, thickness: int) -> None:
    """Paint lines, by moving a square brush along each. A dot is a line whose two ends are the same point."""
    pixels, nearness, width, height, _, _ = canvas
    max_steps = 2.0 * (width + height)  # An end may lie very far outside the picture.
    for stroke in range(len(strokes)):
        a, b = strokes[stroke, 0], strokes[stroke, -1]
        if min(screen[a, NEARNESS], screen[b, NEARNESS]) == 0:
            continue
        across = screen[a, X] - screen[b, X]
        down = screen[a, Y] - screen[b, Y]
        steps = int(min(max(abs(across), abs(down)), max_steps)) + 1
        for step in range(steps + 1):
            x = screen[b, X] + across * step / steps
            y = screen[b, Y] + down * step / steps
            left, right = _pixels_between(x - thickness / 2, x + thickness / 2, width)
            top, bottom = _pixels_between(y - thickness / 2, y + thickness / 2, height)
            for row in range(top, bottom):
                for column in range(left, right):
                    _plot(screen, (a, b, b), step / steps, 0.0, row * width + column, pixels, nearness)
