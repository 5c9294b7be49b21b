"""What the camera's keys and the mouse do in the 3D views."""

import math
from typing import Any

from tca.render.camera import Camera
from tca.sim.parameters import Real
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

MOVED = ("turn", "tilt", "distance", "slide_x", "slide_y", "relief", "spin", "flying", "fly_x", "fly_y")


def steered(recipe: Recipe, mode: str, right: float, down: float) -> dict[str, Any]:
    """The changes to its camera for a movement, which is measured in key presses."""
    camera = Camera.of(recipe)
    parameters = Camera.parameters(recipe.rule)
    if mode == "fly" or (mode == "orient" and camera.is_flying):
        turn = math.radians(camera.turn)
        moves = {
            "fly_x": (camera.fly_x - 0.01 * down * math.sin(turn)) % 1,
            "fly_y": (camera.fly_y + 0.02 * down * math.cos(turn)) % 1,
            "turn": camera.turn + 6 * right,
        }
    else:
        moves = {
            "orient": {"turn": camera.turn + 7.5 * right, "tilt": camera.tilt + 5 * down},
            "height": {"relief": max(camera.relief, 0.01) * 1.15**-down},
            "zoom": {"distance": camera.distance * 1.12**down},
            "pan": {"slide_x": camera.slide_x + 0.08 * right, "slide_y": camera.slide_y - 0.08 * down},
        }[mode]
    if "turn" in moves:
        moves["turn"] = (moves["turn"] + 180) % 360 - 180
    limits = {name: parameter for name, parameter in parameters.items() if isinstance(parameter, Real)}
    return {name: limits[name].limit(round(value, 4)) for name, value in moves.items() if name in limits}


def at_rest(rule: Rule) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in Camera.parameters(rule).items() if name in MOVED}
