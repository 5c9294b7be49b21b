"""The camera and lights that the 3D views share."""

import math
from collections.abc import Sequence

import numpy as np

from tca.render.colour import mix, pack, unpack
from tca.render.mesh import Mesh
from tca.render.picture import Picture
from tca.render.raster import Camera, Canvas, Light
from tca.sim.arrays import Array
from tca.sim.parameters import Choice, Flag, Parameter, Real, Settings
from tca.sim.world import Size

VIEWS_3D = ("sheet", "torus", "voxels")
_PAINTS = {
    "black": 0x30333A,
    "cyan": 0x20B8C0,
    "green": 0x38B040,
    "red": 0xD03028,
    "white": 0xE4E4E4,
    "yellow": 0xE0C828,
}
MATERIALS: dict[str, tuple[int | None, Light]] = {
    "multicolour": (None, Light()),
    "unlit-multicolour": (None, Light(0, 0)),
    "emerald": (0x14A050, Light(1, 0.6, 60)),
    "jade": (0x7CD0A0, Light(1, 0.3, 12)),
    "obsidian": (0x38324A, Light(1, 0.6, 36)),
    "pearl": (0xF4D8D4, Light(0.8, 0.3, 10)),
    "ruby": (0xC01830, Light(1, 0.7, 60)),
    "turquoise": (0x50C0B8, Light(1, 0.3, 12)),
    "brass": (0xC89828, Light(1, 0.7, 26)),
    "bronze": (0xB06C30, Light(1, 0.4, 24)),
    "chrome": (0x8890A0, Light(1, 0.9, 60)),
    "copper": (0xC05828, Light(1, 0.4, 12)),
    "gold": (0xE0B038, Light(1, 0.6, 44)),
    "silver": (0xB0B4BC, Light(1, 0.5, 44)),
    **{f"{name}-plastic": (colour, Light(1, 0.55, 30)) for name, colour in _PAINTS.items()},
    **{f"{name}-rubber": (colour, Light(1, 0.08, 6)) for name, colour in _PAINTS.items()},
}


def is_3d(look: Settings) -> bool:
    return look["view"] in VIEWS_3D


CAMERA_3D: dict[str, Parameter] = {
    "turn": Real(-18, -180, 180, when=is_3d, help="Degrees round the upright axis"),
    "tilt": Real(36, -90, 90, when=is_3d, help="Degrees above the horizon"),
    "distance": Real(1, 0.01, 20, log=True, when=is_3d, help="1 fills the pane"),
    "slide_x": Real(0, -4, 4, when=is_3d, help="Pans right"),
    "slide_y": Real(0, -4, 4, when=is_3d, help="Pans up"),
    "spin": Real(0, -90, 90, when=is_3d, help="Degrees a second, even while paused"),
}
STAGE: dict[str, Parameter] = {
    "material": Choice("multicolour", tuple(MATERIALS), when=is_3d, help="Its colour and its shine"),
    **CAMERA_3D,
    "antialias": Flag(True, when=is_3d, help="Smooth the edges"),
    "anaglyph": Flag(False, when=is_3d, help="For red and cyan glasses"),
    "drag": Choice(
        "orient", ("orient", "height", "zoom", "pan", "fly"), when=is_3d, help="What dragging the mouse does"
    ),
}
LENS = 2.6
"""The usual distance to the middle of a shape that reaches 1 from it."""


def heading(look: Settings) -> float:
    """`clock` is the seconds for which the caller has been showing it."""
    return math.radians(look["turn"] + look["spin"] * look.get("clock", 0))


def _camera(look: Settings, size: Size, reach: tuple[float, float], eye: float) -> Camera:
    turn, tilt = heading(look), math.radians(look["tilt"])
    right, ahead = np.array([math.cos(turn), 0, math.sin(turn)]), np.array([math.sin(turn), 0, -math.cos(turn)])
    forward = math.cos(tilt) * ahead - [0, math.sin(tilt), 0]
    up = np.cross(right, forward)
    if look.get("flying") and look["view"] == "sheet":
        position = -0.45 * ahead + [0, (look["relief"] / 2 + 0.13) * look["distance"], 0]
        return Camera(np.array([right, up, forward]), position + eye / 6 * right, 0.7 * max(size), (0.25, 1.05))
    away = LENS * look["distance"]
    position = -away * forward + (look["slide_x"] + eye) * right + look["slide_y"] * up
    focal = LENS * min(size.width / reach[0], size.height / reach[1]) / 2
    # Each eye turns to the middle, so that the middle lies in the plane of the screen.
    return Camera(
        np.array([right + eye / away * forward, up, forward - eye / away * right]),
        position,
        focal,
        (away - 0.3, away + 2.2),
    )


def photograph(
    subject: Mesh, marks: Sequence[Mesh], look: Settings, size: Size, reach: tuple[float, float], flat: bool = False
) -> Picture:
    """`reach` is how much must fit in view, to each side and upward."""
    scale = 2 if look["antialias"] and size.width * size.height < 2**22 else 1
    large, light = Size(scale * size.width, scale * size.height), MATERIALS[look["material"]][1]._replace(flat=flat)
    thickness = max(scale, large.height // 300)

    def exposure(eye: float) -> Array:
        canvas = Canvas(large, _camera(look, large, reach, eye))
        canvas.draw(subject, light if subject.shapes.shape[1] == 3 else Light(0, 0), thickness)
        for mark in marks:
            canvas.draw(mark, thickness=thickness * (3 if mark.shapes.shape[1] == 1 else 1))
        if scale == 1:
            return canvas.pixels
        rows = mix(canvas.pixels[::2], canvas.pixels[1::2], 0.5)
        return mix(rows[:, ::2], rows[:, 1::2], 0.5)

    if not look["anaglyph"]:
        return Picture(exposure(0))
    left, right = (unpack(exposure(eye)) @ np.array([0.3, 0.59, 0.11]) for eye in (-0.07, 0.07))
    return Picture(pack(np.stack([left, right, right], axis=-1)))


def painted(colours: Array, look: Settings) -> Array | int:
    return MATERIALS[look["material"]][0] or colours
