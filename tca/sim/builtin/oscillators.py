"""A driven, damped oscillator in every cell: a pendulum, or an electric circuit.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

import math
from typing import Any

from tca.sim.continuous.formulas.built_in import built_in
from tca.sim.continuous.shared_parameters import VARIANCE, VELOCITY, intensity, spacetime
from tca.sim.parameters import Real
from tca.sim.recipe import Preset


def oscillator_parameters(
    mass: float = 1, spring: float = 2, friction: float = 0, amplitude: float = 20
) -> dict[str, Any]:
    """Make the parameters of one oscillator and its drive, which all these rules share."""
    return {
        "mass": Real(mass, 0.1, 1e4, log=True, help="Inertia, or inductance"),
        "spring": Real(spring, 0, 1e5, log=True, random=(spring / 2, spring * 2), help="Stiffness, or 1/capacitance"),
        "friction": Real(friction, 0, 100, log=True, help="Damping, or resistance"),
        "amplitude": Real(amplitude, 0, 1000, log=True, help="The strength of the drive, or voltage"),
        "frequency": Real(2, 0, 100, log=True, random=(1, 5), help="Of the drive, in radians per unit of time"),
        "phase": Real(0, -2 * math.pi, 2 * math.pi, help="Of the drive"),
        "max_intensity": intensity(100),
    }


LINE_PARAMETERS = {**oscillator_parameters(), "max_velocity": VELOCITY.with_default(1000)}
PENDULUM_PARAMETERS: dict[str, Any] = oscillator_parameters(mass=0.3, spring=3, friction=0.05, amplitude=2) | {
    "max_intensity": intensity(20)
}
CHAOTIC_LINE_PARAMETERS = {**LINE_PARAMETERS, **PENDULUM_PARAMETERS}


def _with_dt(parameters: dict[str, Any], dt: float = 0.05) -> dict[str, Any]:
    """Add dt but not dx to some parameters, for cells that ignore their neighbours."""
    return {**parameters, "dt": spacetime(2, dt)["dt"]}


# Lines that several formulas share, indented to match the formulas that they are pasted into. Each formula that uses
# SWING defines `pushed`, which is the new velocity.
DRIVE = """drive = amplitude*cos(phase + frequency*time)
    limit u = max_intensity"""
SWING = f"""1D
    u' = pushed
    next v = pushed
    {DRIVE}
    limit v = max_velocity"""

oscillators = built_in(
    "oscillators",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*u)
    """,
    description="Separate oscillators under one drive.",
    **_with_dt(LINE_PARAMETERS),
    is_never_nan=True,
    look={"palette": "sunset", "bands": 3},
)


diverse_oscillators = built_in(
    "diverse-oscillators",
    f"""
    {SWING}
    pushed = v + dt/(mass*diversity(2))*(drive - friction*diversity(0)*v - spring*diversity(1)*u)
    """,
    description="Separate oscillators, each tuned a little differently, which drift out of step.",
    variance=VARIANCE,
    **_with_dt(LINE_PARAMETERS),
    is_never_nan=True,
    look={"palette": "aurora"},
)


wave_oscillators = built_in(
    "wave-oscillators",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*u) + dt*laplace(u)
    """,
    description="Oscillators tied together by a string.",
    **LINE_PARAMETERS,
    **spacetime(1.2),
    is_never_nan=True,
    look={"palette": "dusk", "bands": 3},
)


diverse_wave_oscillators = built_in(
    "diverse-wave-oscillators",
    f"""
    {SWING}
    pushed = v + dt/(mass*diversity(2))*(drive - friction*diversity(0)*v - spring*diversity(1)*u) + dt*laplace(u)
    """,
    description="Unlike oscillators on one string: Rucker's model of a power grid.",
    variance=VARIANCE,
    **LINE_PARAMETERS,
    **spacetime(1.2),
    is_never_nan=True,
    look={"palette": "moss", "bands": 3},
)


chaotic_oscillators = built_in(
    "chaotic-oscillators",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*sin(u))
    """,
    description="Separate pendulums, driven hard enough to go over the top.",
    **_with_dt(CHAOTIC_LINE_PARAMETERS, 0.06),
    lively=False,
    is_never_nan=True,
    look={"palette": "sunset", "detail": 1},
)


chaotic_wave_oscillators = built_in(
    "chaotic-wave-oscillators",
    f"""
    {SWING}
    pushed = v + dt/mass*(drive - friction*v - spring*sin(u)) + dt*laplace(u)
    """,
    description="Chaotic pendulums tied together by a string.",
    **CHAOTIC_LINE_PARAMETERS,
    **spacetime(2, 0.06),
    is_never_nan=True,
    look={"palette": "orchid", "detail": 2},
)


oscillators_2d = built_in(
    "oscillators-2d",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*u)
    {DRIVE}
    """,
    description="A sheet of separate oscillators under one drive.",
    **_with_dt(oscillator_parameters()),
    lively=False,
    is_never_nan=True,
    look={"palette": "sunset", "bands": 3, "detail": 4},
)


wave_oscillators_2d = built_in(
    "wave-oscillators-2d",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*u) + 1/(4*dx^2)*laplace5(u)
    {DRIVE}
    """,
    description="A sheet on springs.",
    **oscillator_parameters(),
    **spacetime(2),
    is_never_nan=True,
    look={"palette": "dusk", "bands": 3, "detail": 4},
)


chaotic_oscillators_2d = built_in(
    "chaotic-oscillators-2d",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*sin(u))
    {DRIVE}
    """,
    description="A sheet of separate pendulums, driven hard enough to go over the top.",
    **_with_dt(PENDULUM_PARAMETERS, 0.06),
    lively=False,
    is_never_nan=True,
    look={"palette": "sunset"},
)


chaotic_wave_oscillators_2d = built_in(
    "chaotic-wave-oscillators-2d",
    f"""
    u'' = 1/mass*(drive - friction/dt*(u - u.past) - spring*sin(1/radian*u)) + 1/(4*dx^2)*laplace5(u)
    {DRIVE}
    """,
    description="A sheet hung from pendulums.",
    **PENDULUM_PARAMETERS,
    # This is not in the text, so that it is listed after the parameters above.
    radian=Real(
        1,
        1,
        1e4,
        log=True,
        steady=True,
        label="value of a radian",
        help="The value that swings a pendulum by one radian",
    ),
    **spacetime(2, 0.06),
    is_never_nan=True,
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
