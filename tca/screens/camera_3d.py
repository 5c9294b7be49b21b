"""How the keys and the mouse move the camera of the 3D views."""

import math
from typing import Any

from tca.render.camera import Camera
from tca.sim.parameters import Real
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

RESET_BY_FIT = ("turn", "tilt", "distance", "slide_x", "slide_y", "relief", "spin", "flying", "fly_x", "fly_y")
"""The settings of the camera that go back to their defaults when the view is fitted."""

# The effect of one press of a key.
TURN_DEGREES = 7.5
TILT_DEGREES = 5
RELIEF_FACTOR = 1.15
DISTANCE_FACTOR = 1.12
SLIDE_STEP = 0.08
FLYING_TURN_DEGREES = 6
FLYING_SHARE_OF_WIDTH = 0.01
FLYING_SHARE_OF_HEIGHT = 0.02

MIN_RELIEF = 0.01
"""The relief changes by a factor, so it is first raised to at least this, or a flat surface would stay flat."""
DECIMAL_PLACES = 4
"""The settings are rounded, since the user sees them in dialogs and in `tca …` lines."""


def changes_for_movement(recipe: Recipe, mode: str, right: float, down: float) -> dict[str, Any]:
    """Return the camera's new settings after a movement, which is measured in key presses.

    `mode` says what is moved, and is "orient", "fly", "height", "zoom" or "pan". To fly is to steer the camera that
    skims over the surface, and while that camera is in use, "orient" does so too.
    """
    parameters = Camera.parameters(recipe.rule)
    changes = {}
    for name, value in _unlimited_changes(Camera.of(recipe), mode, right, down).items():
        parameter = parameters.get(name)
        if isinstance(parameter, Real):  # Not every rule's camera has every setting.
            changes[name] = parameter.limit(round(value, DECIMAL_PLACES))
    return changes


def _unlimited_changes(camera: Camera, mode: str, right: float, down: float) -> dict[str, float]:
    if mode == "fly" or (mode == "orient" and camera.is_flying):
        heading = math.radians(camera.turn)
        return {
            "fly_x": (camera.fly_x - FLYING_SHARE_OF_WIDTH * down * math.sin(heading)) % 1,
            "fly_y": (camera.fly_y + FLYING_SHARE_OF_HEIGHT * down * math.cos(heading)) % 1,
            "turn": _wrap_degrees(camera.turn + FLYING_TURN_DEGREES * right),
        }
    if mode == "orient":
        return {"turn": _wrap_degrees(camera.turn + TURN_DEGREES * right), "tilt": camera.tilt + TILT_DEGREES * down}
    if mode == "height":
        return {"relief": max(camera.relief, MIN_RELIEF) * RELIEF_FACTOR**-down}
    if mode == "zoom":
        return {"distance": camera.distance * DISTANCE_FACTOR**down}
    assert mode == "pan"
    return {"slide_x": camera.slide_x + SLIDE_STEP * right, "slide_y": camera.slide_y - SLIDE_STEP * down}


def _wrap_degrees(angle: float) -> float:
    """Return the same direction as an angle from -180 up to 180."""
    return (angle + 180) % 360 - 180


def resting_camera(rule: Rule) -> dict[str, Any]:
    """Return the settings that undo every movement of the camera."""
    return {name: parameter.default for name, parameter in Camera.parameters(rule).items() if name in RESET_BY_FIT}
