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


UNLIT = Light(0, 0)


class Raster:
    def __init__(self, size: Size, camera: Eye) -> None:
        self.pixels = np.full((size.height, size.width), BACKDROP, np.uint32)
        self._nearness = np.zeros((size.height, size.width), np.float32)
        self._camera = camera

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
        fill(screen, mesh.shapes, self.pixels, self._nearness, thickness)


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
    screen: Array, corners: tuple[Any, Any, Any], wa: Any, wb: Any, x: int, y: int, pixels: Array, nearness: Array
) -> None:
    a, b, c = corners
    near = _blend(screen, NEARNESS, a, b, c, wa, wb)
    if near > nearness[y, x]:
        colour = 0
        for channel in range(3):
            colour = colour << 8 | min(max(int(_blend(screen, RED + channel, a, b, c, wa, wb)), 0), 255)
        nearness[y, x] = near
        pixels[y, x] = colour


def _between(low: Any, high: Any, length: int) -> tuple[int, int]:
    """The pixels whose centres lie from `low` to `high`."""
    return math.ceil(min(max(low - 0.5, 0.0), length)), math.floor(min(max(high + 0.5, 0.0), length))


@kernel
def _triangles(screen: Array, triangles: Array, pixels: Array, nearness: Array, thickness: int) -> None:
    height, width = pixels.shape
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ax, ay, bx, by, cx, cy = screen[a, X], screen[a, Y], screen[b, X], screen[b, Y], screen[c, X], screen[c, Y]
        left, right = _between(min(ax, bx, cx), max(ax, bx, cx), width)
        top, bottom = _between(min(ay, by, cy), max(ay, by, cy), height)
        area = (ax - cx) * (by - cy) - (bx - cx) * (ay - cy)
        if area == 0 or min(screen[a, NEARNESS], screen[b, NEARNESS], screen[c, NEARNESS]) == 0:
            continue
        for y in range(top, bottom):
            for x in range(left, right):
                px, py = x + np.float32(0.5) - cx, y + np.float32(0.5) - cy
                wa = (px * (by - cy) - (bx - cx) * py) / area
                wb = ((ax - cx) * py - px * (ay - cy)) / area
                if min(wa, wb, 1 - wa - wb) >= -1e-4:
                    _plot(screen, (a, b, c), wa, wb, x, y, pixels, nearness)


@kernel
def _strokes(screen: Array, strokes: Array, pixels: Array, nearness: Array, thickness: int) -> None:
    height, width = pixels.shape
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
                    _plot(screen, (a, b, b), step / steps, 0.0, column, row, pixels, nearness)
