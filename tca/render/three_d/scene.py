"""Places the eye and the light for the 3D views, and renders their meshes."""

import math
from collections.abc import Sequence

import numpy as np

from tca.render.camera import Camera
from tca.render.colour import pack, unpack
from tca.render.materials import MATERIALS, Light
from tca.render.picture import Drawing, Picture
from tca.render.shades import averaged
from tca.render.three_d.mesh import Mesh
from tca.render.three_d.raster import Eye, Raster
from tca.sim.arrays import Array
from tca.sim.world import Size

USUAL_DISTANCE = 2.6
"""The usual distance to the middle of a shape that reaches 1 from it."""


def heading(drawing: Drawing) -> float:
    return math.radians(drawing.camera.turn + drawing.camera.spin * drawing.clock)


def _eye(drawing: Drawing, size: Size, reach: tuple[float, float], eye: float) -> Eye:
    camera = drawing.camera
    turn = heading(drawing)
    tilt = math.radians(camera.tilt)
    right = np.array([math.cos(turn), 0, math.sin(turn)])
    ahead = np.array([math.sin(turn), 0, -math.cos(turn)])
    forward = math.cos(tilt) * ahead - [0, math.sin(tilt), 0]
    up = np.cross(right, forward)
    if camera.is_flying:
        position = -0.45 * ahead + [0, (camera.relief / 2 + 0.13) * camera.distance, 0]
        return Eye(np.array([right, up, forward]), position + eye / 6 * right, 0.7 * max(size), (0.25, 1.05))
    away = USUAL_DISTANCE * camera.distance
    position = -away * forward + (camera.slide_x + eye) * right + camera.slide_y * up
    focal = USUAL_DISTANCE * min(size.width / reach[0], size.height / reach[1]) / 2
    # Each eye turns to the middle, so that the middle lies in the plane of the screen.
    return Eye(
        np.array([right + eye / away * forward, up, forward - eye / away * right]),
        position,
        focal,
        (away - 0.3, away + 2.2),
    )


def rendered(
    subject: Mesh, marks: Sequence[Mesh], drawing: Drawing, reach: tuple[float, float], flat: bool = False
) -> Picture:
    """`reach` is how much must fit in view, to each side and upward."""
    camera = drawing.camera
    width, height = drawing.size
    size = Size(width, round(height * drawing.medium.aspect))  # It is drawn in square pixels.
    scale = 2 if camera.antialias and size.width * size.height < 2**22 else 1
    large = Size(scale * size.width, scale * size.height)
    light = MATERIALS[camera.material][1]._replace(flat=flat)
    thickness = max(scale, large.height // 300)

    def from_eye(eye: float) -> Array:
        canvas = Raster(large, _eye(drawing, large, reach, eye))
        canvas.draw(subject, light if subject.shapes.shape[1] == 3 else Light(0, 0), thickness)
        for mark in marks:
            canvas.draw(mark, thickness=thickness * (3 if mark.shapes.shape[1] == 1 else 1))
        if size != drawing.size:
            return averaged(canvas.pixels, drawing.size)
        return canvas.pixels if scale == 1 else canvas.halved()

    if not camera.anaglyph:
        return Picture(from_eye(0))
    left, right = (unpack(from_eye(eye)) @ np.array([0.3, 0.59, 0.11]) for eye in (-0.07, 0.07))
    return Picture(pack(np.stack([left, right, right], axis=-1)))


def painted(colours: Array, camera: Camera) -> Array | int:
    return MATERIALS[camera.material][0] or colours
