"""A driven, damped oscillator in every cell: a pendulum, or an electric circuit."""

import math
from typing import Any

from tca.sim.continuous.formulas.rule import built_in
from tca.sim.continuous.shared_parameters import VARIANCE, VELOCITY, intensity, spacetime
from tca.sim.parameters import Real
from tca.sim.recipe import Preset


def circuit(mass: float = 1, spring: float = 2, friction: float = 0, amplitude: float = 20) -> dict[str, Any]:
    return {
        "mass": Real(mass, 0.1, 1e4, log=True, help="Inertia, or inductance"),
        "spring": Real(spring, 0, 1e5, log=True, random=(spring / 2, spring * 2), help="Stiffness, or 1/capacitance"),
        "friction": Real(friction, 0, 100, log=True, help="Damping, or resistance"),
        "amplitude": Real(amplitude, 0, 1000, log=True, help="The strength of the drive, or voltage"),
        "frequency": Real(2, 0, 100, log=True, random=(1, 5), help="Of the drive, in radians per unit of time"),
        "phase": Real(0, -2 * math.pi, 2 * math.pi, help="Of the drive"),
        "max_intensity": intensity(100),
    }


LINE = {**circuit(), "max_velocity": VELOCITY.starting_at(1000)}
PENDULUM: dict[str, Any] = circuit(mass=0.3, spring=3, friction=0.05, amplitude=2) | {"max_intensity": intensity(20)}
CHAOTIC_LINE = {**LINE, **PENDULUM}


def _without_space(parameters: dict[str, Any], dt: float = 0.05) -> dict[str, Any]:
    """For cells that ignore their neighbours, and so have no use for dx."""
    return {**parameters, "dt": spacetime(2, dt)["dt"]}


DRIVE = """drive = amplitude*cos(phase + frequency*time)
    limit u = max_intensity"""
SWING = f"""1D
    u' = pushed
    next v = pushed
    {DRIVE}
    limit v = max_velocity"""

oscillators = built_in(
    "oscillators",
    "Separate oscillators under one drive.",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*u)
    """,
    **_without_space(LINE),
    look={"palette": "sunset", "bands": 3},
)


diverse_oscillators = built_in(
    "diverse-oscillators",
    "Separate oscillators, each tuned a little differently, which drift out of step.",
    f"""
    {SWING}
    pushed = v + dt/(mass*diversity(2))*(drive - friction*diversity(0)*v - spring*diversity(1)*u)
    """,
    variance=VARIANCE,
    **_without_space(LINE),
    look={"palette": "aurora"},
)


wave_oscillators = built_in(
    "wave-oscillators",
    "Oscillators tied together by a string.",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*u) + dt*laplace(u)
    """,
    **LINE,
    **spacetime(1.2),
    look={"palette": "dusk", "bands": 3},
)


diverse_wave_oscillators = built_in(
    "diverse-wave-oscillators",
    "Unlike oscillators on one string: Rucker's model of a power grid.",
    f"""
    {SWING}
    pushed = v + dt/(mass*diversity(2))*(drive - friction*diversity(0)*v - spring*diversity(1)*u) + dt*laplace(u)
    """,
    variance=VARIANCE,
    **LINE,
    **spacetime(1.2),
    look={"palette": "moss", "bands": 3},
)


chaotic_oscillators = built_in(
    "chaotic-oscillators",
    "Separate pendulums, driven hard enough to go over the top.",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*sin(u))
    """,
    **_without_space(CHAOTIC_LINE, 0.06),
    lively=False,
    look={"palette": "sunset", "detail": 1},
)


chaotic_wave_oscillators = built_in(
    "chaotic-wave-oscillators",
    "Chaotic pendulums tied together by a string.",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*sin(u)) + dt*laplace(u)
    """,
    **CHAOTIC_LINE,
    **spacetime(2, 0.06),
    look={"palette": "orchid", "detail": 2},
)


oscillators_2d = built_in(
    "oscillators-2d",
    "A sheet of separate oscillators under one drive.",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*u)
    {DRIVE}
    """,
    **_without_space(circuit()),
    lively=False,
    look={"palette": "sunset", "bands": 3, "detail": 4},
)


wave_oscillators_2d = built_in(
    "wave-oscillators-2d",
    "A sheet on springs.",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*u) + 1/(4*dx^2)*laplace5(u)
    {DRIVE}
    """,
    **circuit(),
    **spacetime(2),
    look={"palette": "dusk", "bands": 3, "detail": 4},
)


chaotic_oscillators_2d = built_in(
    "chaotic-oscillators-2d",
    "A sheet of separate pendulums, driven hard enough to go over the top.",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*sin(u))
    {DRIVE}
    """,
    **_without_space(PENDULUM, 0.06),
    lively=False,
    look={"palette": "sunset"},
)


chaotic_wave_oscillators_2d = built_in(
    "chaotic-wave-oscillators-2d",
    "A sheet hung from pendulums.",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*sin(1/radian*u)) + 1/(4*dx^2)*laplace5(u)
    {DRIVE}
    """,
    **PENDULUM,
    radian=Real(1, 1, 1e4, log=True, steady=True, help="The value that swings a pendulum by one radian"),
    **spacetime(2, 0.06),
    look={"palette": "aurora", "detail": 2},
)


ripple_tank = Preset(
    "ripple-tank",
    wave_oscillators_2d,
    "Two sources send out rings, which interfere.",
    # A little friction keeps echoes from blurring the rings.
    {
        "start": "zero",
        "edge": "absorb",
        "friction": 0.2,
        "spring": 0.3,
        "amplitude": 0,
        "generators": "86,50,0.8,2; 114,50,0.8,2",
    },
    {"palette": "glacier", "bands": 2, "detail": 2, "head_start": 100, "pace": 45},
)
