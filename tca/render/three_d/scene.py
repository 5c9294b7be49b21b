"""Places the eye and the light for the 3D views, and renders their meshes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tca.render.camera import Camera
from tca.render.colour import pack, unpack
from tca.render.materials import MATERIALS, UNLIT
from tca.render.picture import Drawing, Picture
from tca.render.shades import shrink
from tca.render.three_d.mesh import DOT, TRIANGLE, Mesh
from tca.render.three_d.raster import Eye, Raster
from tca.sim.arrays import Array
from tca.sim.world import Size

USUAL_DISTANCE = 2.6
"""How far the eye is from the middle of the scene when the `distance` setting is 1. Shapes reach about 1 from there."""
FOG_STARTS_BEFORE_MIDDLE = 0.3
FOG_ENDS_AFTER_MIDDLE = 2.2

# The fly camera, which skims over the sheet: a world laid out as a landscape, 2 units wide.
FLY_SETBACK = 0.45
"""How far the fly camera is behind the middle of the sheet."""
FLY_CLEARANCE = 0.13
"""How far the fly camera is above the highest level."""
FLY_FOCAL_SHARE = 0.7
"""The fly camera's focal length, as a share of the picture's longer side."""
FLY_FOG = (0.25, 1.05)
"""The depths between which the land fades, so that its edge is never seen."""
FLY_EYE_SHRINKAGE = 6
"""The fly camera's two eyes are this many times closer together than usual, since the land is so near."""

EYE_OFFSET = 0.07
"""How far each eye of an anaglyph is to the side of the camera."""
LUMA_WEIGHTS = np.array([0.3, 0.59, 0.11])
"""How much red, green and blue count toward a grey."""
MAX_ANTIALIASED_PIXELS = 2**22
ROWS_PER_LINE_PIXEL = 300
"""Lines are one pixel thick for every so many rows of the picture."""
DOT_MARK_THICKNESS = 3
"""A mark that is a dot is this many times as thick as a line."""


class Reach(NamedTuple):
    """How far from the middle of a scene the picture must reach, for all of it to be in view."""

    sideways: float
    upward: float


def heading(drawing: Drawing) -> float:
    """Give the camera's angle round the upright axis, in radians, with any spin so far."""
    return math.radians(drawing.camera.turn + drawing.camera.spin * drawing.clock)


def level_direction(angle: float) -> Array:
    """Give the level direction in which a camera with this heading faces. At 0 that is north."""
    return np.array([math.sin(angle), 0, -math.cos(angle)])


def _place_eye(drawing: Drawing, size: Size, reach: Reach, offset: float) -> Eye:
    """Place an eye, `offset` to the right of the camera."""
    camera = drawing.camera
    turn = heading(drawing)
    tilt = math.radians(camera.tilt)
    right = np.array([math.cos(turn), 0, math.sin(turn)])
    ahead = level_direction(turn)
    forward = math.cos(tilt) * ahead - [0, math.sin(tilt), 0]
    up = np.cross(right, forward)
    if camera.is_flying:
        altitude = (camera.relief / 2 + FLY_CLEARANCE) * camera.distance
        position = -FLY_SETBACK * ahead + [0, altitude, 0] + offset / FLY_EYE_SHRINKAGE * right
        return Eye(np.array([right, up, forward]), position, FLY_FOCAL_SHARE * max(size), FLY_FOG)

    distance = USUAL_DISTANCE * camera.distance
    position = -distance * forward + (camera.slide_x + offset) * right + camera.slide_y * up
    focal = USUAL_DISTANCE * min(size.width / reach.sideways, size.height / reach.upward) / 2
    # Each eye turns to the middle, so that the middle lies in the plane of the screen.
    squint = offset / distance
    rotation = np.array([right + squint * forward, up, forward - squint * right])
    return Eye(rotation, position, focal, (distance - FOG_STARTS_BEFORE_MIDDLE, distance + FOG_ENDS_AFTER_MIDDLE))


def render_scene(subject: Mesh, marks: Sequence[Mesh], drawing: Drawing, reach: Reach, flat: bool = False) -> Picture:
    """Draw a mesh in the camera's material, with some unlit marks. With `flat`, each triangle is lit as one face."""
    camera = drawing.camera
    # The scene is drawn in square pixels, and perhaps at twice the size, and is then shrunk.
    square_size = Size(drawing.size.width, round(drawing.size.height * drawing.medium.aspect))
    is_antialiased = camera.antialias and square_size.width * square_size.height < MAX_ANTIALIASED_PIXELS
    scale = 2 if is_antialiased else 1
    raster_size = Size(scale * square_size.width, scale * square_size.height)
    thickness = max(scale, raster_size.height // ROWS_PER_LINE_PIXEL)
    light = UNLIT
    if subject.points_per_shape == TRIANGLE:
        light = MATERIALS[camera.material].light._replace(flat=flat)

    def draw_for_eye(offset: float) -> Array:
        raster = Raster(raster_size, _place_eye(drawing, raster_size, reach, offset))
        raster.draw(subject, light, thickness)
        for mark in marks:
            raster.draw(mark, thickness=thickness * (DOT_MARK_THICKNESS if mark.points_per_shape == DOT else 1))
        if square_size != drawing.size:
            return shrink(raster.pixels, drawing.size)
        return raster.halved() if is_antialiased else raster.pixels

    if not camera.anaglyph:
        return Picture(draw_for_eye(0))
    left_greys = unpack(draw_for_eye(-EYE_OFFSET)) @ LUMA_WEIGHTS
    right_greys = unpack(draw_for_eye(EYE_OFFSET)) @ LUMA_WEIGHTS
    return Picture(pack(np.stack([left_greys, right_greys, right_greys], axis=-1)))  # Red, and cyan.


def material_colours(cell_colours: Array, camera: Camera) -> Array | int:
    """Give the colour of the camera's material or, if that has none, the colours of the cells."""
    return MATERIALS[camera.material].colour or cell_colours
