"""A small rasteriser with a depth buffer. Whatever the camera does, it writes only within the picture."""

import math
from typing import Any, NamedTuple

import numpy as np

from tca.render.colour import BACKDROP
from tca.render.materials import Light
from tca.render.three_d.mesh import Mesh
from tca.sim.arrays import Array
from tca.sim.jit.kernels import Kernel, kernel
from tca.sim.world import Size

NEAR = 0.03
HALF, FAR, SEAM = map(np.float32, (0.5, 1e9, 1e-4))
"""Triangles overlap by the last, so that rounding leaves no gaps between them."""
X, Y, NEARNESS, RED, GREEN, BLUE = range(6)
"""The columns of a vertex on screen. Nearness is 1/depth, or 0 behind the camera."""


class Eye(NamedTuple):
    rotation: Array
    """Its rows are right, up and forward."""
    position: Array
    focal: float
    """Pixels for each unit of width at a depth of 1."""
    fog: tuple[float, float]
    """The depths at which things begin to fade, and would be gone."""


class Canvas(NamedTuple):
    pixels: Array
    nearness: Array
    width: int
    height: int
    covered: Array
    """Room for some triangles' numbers, each with a pixel that it covers."""
    weights: Array
    """Those of the triangle's first two corners at that pixel."""


UNLIT = Light(0, 0)


class Raster:
    def __init__(self, size: Size, camera: Eye) -> None:
        self.pixels = np.full((size.height, size.width), BACKDROP, np.uint32)
        self._nearness = np.zeros(size.height * size.width, np.float32)
        self._camera = camera

    def halved(self) -> Array:
        """The mean of each 2x2 block of pixels."""
        result = np.empty((len(self.pixels) // 2, self.pixels.shape[1] // 2), np.uint32)
        _halve(self.pixels, result)
        return result

    def draw(self, mesh: Mesh, light: Light = UNLIT, thickness: int = 1) -> None:
        """Each row of the mesh's `shapes` is a dot, a line or a triangle, by its length."""
        if not len(mesh.shapes):
            return
        if light.flat:
            mesh = mesh.unshared()
        rotation, position, focal, fog = self._camera
        points = np.einsum(
            "ij,kj->ik", mesh.points - position.astype(np.float32), rotation.astype(np.float32), order="C"
        )
        normals = np.zeros_like(points)
        screen = np.zeros((len(points), 6), np.float32)
        if light.shade and mesh.shapes.shape[1] == 3:
            _add_normals(points, mesh.shapes, normals)
        height, width = self.pixels.shape
        _project(
            points, normals, mesh.colours, tuple(map(float, (*light[:3], focal, width / 2, height / 2, *fog))), screen
        )
        fill: Kernel[..., None] = _triangles if mesh.shapes.shape[1] == 3 else _strokes
        covered, weights = np.empty((1024, 2), np.uint32), np.empty((1024, 2), np.float32)
        fill(
            screen, mesh.shapes, Canvas(self.pixels.ravel(), self._nearness, width, height, covered, weights), thickness
        )


@kernel
def _halve(pixels: Array, result: Array) -> None:
    for y in range(len(result)):
        for x in range(result.shape[1]):
            red_blue = green = 0
            for corner in range(4):
                pixel = pixels[2 * y + corner // 2, 2 * x + corner % 2]
                red_blue += pixel & 0xFF00FF
                green += pixel & 0xFF00
            result[y, x] = red_blue >> 2 & 0xFF00FF | green >> 2 & 0xFF00


@kernel
def _add_normals(points: Array, triangles: Array, normals: Array) -> None:
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ux, uy, uz = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1], points[b, 2] - points[a, 2]
        vx, vy, vz = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1], points[c, 2] - points[a, 2]
        for corner in (a, b, c):
            normals[corner, 0] += uy * vz - uz * vy
            normals[corner, 1] += uz * vx - ux * vz
            normals[corner, 2] += ux * vy - uy * vx


@kernel
def _project(points: Array, normals: Array, colours: Array, settings: tuple[float, ...], screen: Array) -> None:
    shade, gloss, sharpness, focal, middle_x, middle_y, fog_starts, fog_ends = settings
    for i in range(len(points)):
        x, y, depth = points[i, 0], points[i, 1], points[i, 2]
        if not depth > NEAR:
            continue
        screen[i, X] = middle_x + focal * x / depth
        screen[i, Y] = middle_y - focal * y / depth
        screen[i, NEARNESS] = 1 / depth
        # A lamp above and to the left of the viewer lights whichever side is seen.
        nx, ny, nz = normals[i, 0], normals[i, 1], normals[i, 2]
        scale = (-1 if nx * x + ny * y + nz * depth > 0 else 1) / math.sqrt(nx * nx + ny * ny + nz * nz + 1e-30)
        diffuse = max(0.0, (-0.62 * nx + 0.7 * ny - 0.35 * nz) * scale)
        glint = max(0.0, (-0.38 * nx + 0.43 * ny - 0.82 * nz) * scale)
        glint = 255 * gloss * glint / (sharpness - (sharpness - 1) * glint)  # Schlick's stand-in for a power.
        brightness = 1 + shade * (0.95 * diffuse - 0.72)
        clear = 1 - min(max((depth - fog_starts) / (fog_ends - fog_starts), 0.0), 1.0)
        for channel in range(3):
            lit = min(255.0, (colours[i] >> 16 - 8 * channel & 255) * brightness + glint)
            screen[i, RED + channel] = lit * clear + (BACKDROP >> 16 - 8 * channel & 255) * (1 - clear)


def _blend(screen: Array, column: int, a: Any, b: Any, c: Any, wa: Any, wb: Any) -> Any:
    return (
        screen[c, column] + wa * (screen[a, column] - screen[c, column]) + wb * (screen[b, column] - screen[c, column])
    )


def _plot(
    screen: Array, corners: tuple[Any, Any, Any], wa: Any, wb: Any, at: Any, pixels: Array, nearness: Array
) -> None:
    a, b, c = corners
    near = _blend(screen, NEARNESS, a, b, c, wa, wb)
    colour = 0
    for channel in range(3):
        colour = colour << 8 | min(max(int(_blend(screen, RED + channel, a, b, c, wa, wb)), 0), 255)
    pixels[at] ^= (pixels[at] ^ colour) * (near > nearness[at])
    nearness[at] = max(nearness[at], near)


def _between(low: Any, high: Any, length: int) -> tuple[int, int]:
    """The pixels whose centres lie from `low` to `high`."""
    first, end = math.ceil(min(max(low, -FAR), FAR) - HALF), math.floor(min(max(high, -FAR), FAR) + HALF)
    return min(max(first, 0), length), min(max(end, 0), length)


@kernel
def _triangles(screen: Array, triangles: Array, canvas: Canvas, thickness: int) -> None:
    """Most triangles cover a pixel or two, and the processor cannot guess which. So the pixels that they cover are
    listed without a branch, and painted many at a time."""
    _, _, width, height, covered, weights = canvas
    count = 0
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ax, ay, bx, by, cx, cy = screen[a, X], screen[a, Y], screen[b, X], screen[b, Y], screen[c, X], screen[c, Y]
        left, right = _between(min(ax, bx, cx), max(ax, bx, cx), width)
        top, bottom = _between(min(ay, by, cy), max(ay, by, cy), height)
        area = (ax - cx) * (by - cy) - (bx - cx) * (ay - cy)
        if area == 0 or min(screen[a, NEARNESS], screen[b, NEARNESS], screen[c, NEARNESS]) == 0:
            continue
        per_area = np.float32(1) / area
        x, y = left, top
        for _ in range(max(0, right - left) * max(0, bottom - top)):
            px, py = np.float32(x) + HALF - cx, np.float32(y) + HALF - cy
            row = np.uint32(count)
            weights[row, 0] = wa = (px * (by - cy) - (bx - cx) * py) * per_area
            weights[row, 1] = wb = ((ax - cx) * py - px * (ay - cy)) * per_area
            covered[row, 0], covered[row, 1] = t, y * width + x
            count += min(wa, wb, np.float32(1) - wa - wb) >= -SEAM
            if count == len(covered):
                _paint(screen, triangles, canvas, count)
                count = 0
            is_last = x + 1 == right
            x, y = x + 1 - is_last * (right - left), y + is_last
    _paint(screen, triangles, canvas, count)


def _paint(screen: Array, triangles: Array, canvas: Canvas, count: int) -> None:
    pixels, nearness, _, _, covered, weights = canvas
    for row in range(count):
        t, at = covered[row, 0], covered[row, 1]
        corners = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        _plot(screen, corners, weights[row, 0], weights[row, 1], at, pixels, nearness)


@kernel
def _strokes(screen: Array, strokes: Array, canvas: Canvas, thickness: int) -> None:
    pixels, nearness, width, height, _, _ = canvas
    for s in range(len(strokes)):
        a, b = strokes[s, 0], strokes[s, -1]
        across, down = screen[a, X] - screen[b, X], screen[a, Y] - screen[b, Y]
        if min(screen[a, NEARNESS], screen[b, NEARNESS]) == 0:
            continue
        steps = int(min(max(abs(across), abs(down)), 2.0 * (width + height))) + 1
        for step in range(steps + 1):
            x, y = screen[b, X] + across * step / steps, screen[b, Y] + down * step / steps
            left, right = _between(x - thickness / 2, x + thickness / 2, width)
            top, bottom = _between(y - thickness / 2, y + thickness / 2, height)
            for row in range(top, bottom):
                for column in range(left, right):
                    _plot(screen, (a, b, b), step / steps, 0.0, row * width + column, pixels, nearness)
