"""What the camera's keys and the mouse do in the 3D views."""

import math
from typing import Any

from tca.render.stage import CAMERA_3D
from tca.render.views.surface import SURFACE
from tca.sim.parameters import Real, Settings, defaults

MOVING = ("relief", "flying", "fly_x", "fly_y")


def steered(look: Settings, mode: str, right: float, down: float) -> dict[str, Any]:
    """The changes to a look for a movement, in key presses."""
    turn = math.radians(look["turn"])
    if mode == "fly" or (mode == "orient" and look.get("flying") and look["view"] == "sheet"):
        ahead = {"fly_x": -0.01 * down * math.sin(turn), "fly_y": 0.02 * down * math.cos(turn)}
        moves = {name: (look.get(name, 0) + step) % 1 for name, step in ahead.items()} | {
            "turn": look["turn"] + 6 * right
        }
    else:
        moves = {
            "orient": {"turn": look["turn"] + 7.5 * right, "tilt": look["tilt"] + 5 * down},
            "height": {"relief": max(look.get("relief", 0), 0.01) * 1.15**-down},
            "zoom": {"distance": look["distance"] * 1.12**down},
            "pan": {"slide_x": look["slide_x"] + 0.08 * right, "slide_y": look["slide_y"] - 0.08 * down},
        }[mode]
    if "turn" in moves:
        moves["turn"] = (moves["turn"] + 180) % 360 - 180
    limits = {name: parameter for name, parameter in SURFACE.items() if isinstance(parameter, Real) and name in look}
    return {name: limits[name].limit(round(value, 4)) for name, value in moves.items() if name in limits}


def at_rest(look: Settings) -> dict[str, Any]:
    return defaults({name: SURFACE[name] for name in (*CAMERA_3D, *MOVING) if name in look})
