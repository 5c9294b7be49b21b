"""A driven, damped oscillator in every cell: a pendulum, or an electric circuit."""

import math
from typing import Any

import numpy as np

from tca.sim.continuous.cell import Cell, LineCell, Values, clamp, coast, laplace, laplace5
from tca.sim.continuous.decorator import VARIANCE, VELOCITY, intensity, rule, spacetime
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


def drive(p: Values) -> float:
    return np.float32(p.amplitude * math.cos(p.phase + p.frequency * p.time))  # type: ignore[return-value]


def _swing(u: LineCell, velocity: float, p: Values) -> tuple[float, float]:
    return u.c + p.dt * velocity, clamp(velocity, -p.max_velocity, p.max_velocity)


def _pushed(v: LineCell, stretch: float, p: Values) -> float:
    return v.c + p.dt / p.mass * (drive(p) - p.friction * v.c - p.spring * stretch)


def _pushed_diversely(u: LineCell, v: LineCell, p: Values) -> float:
    friction, spring, mass = u.diversity
    return v.c + p.dt / (p.mass * mass) * (drive(p) - p.friction * friction * v.c - p.spring * spring * u.c)


def _without_space(parameters: dict[str, Any], dt: float = 0.05) -> dict[str, Any]:
    """For cells that ignore their neighbours, and so have no use for dx."""
    return {**parameters, "dt": spacetime(2, dt)["dt"]}


@rule("oscillators", **_without_space(LINE), look={"palette": "sunset", "bands": 3})
def oscillators(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """Separate oscillators under one drive."""
    return _swing(u, _pushed(v, u.c, p), p)


@rule("diverse-oscillators", variance=VARIANCE, **_without_space(LINE), look={"palette": "aurora"})
def diverse_oscillators(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """Separate oscillators, each tuned a little differently, which drift out of step."""
    return _swing(u, _pushed_diversely(u, v, p), p)


@rule("wave-oscillators", **LINE, **spacetime(1.2), look={"palette": "dusk", "bands": 3})
def wave_oscillators(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """Oscillators tied together by a string."""
    return _swing(u, _pushed(v, u.c, p) + p.kappa * laplace(u), p)


@rule(
    "diverse-wave-oscillators",
    variance=VARIANCE,
    **LINE,
    **spacetime(1.2),
    look={"palette": "moss", "bands": 3},
)
def diverse_wave_oscillators(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """Unlike oscillators on one string: Rucker's model of a power grid."""
    return _swing(u, _pushed_diversely(u, v, p) + p.kappa * laplace(u), p)


@rule(
    "chaotic-oscillators",
    **_without_space(CHAOTIC_LINE, 0.06),
    lively=False,
    look={"palette": "sunset", "detail": 1},
)
def chaotic_oscillators(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """Separate pendulums, driven hard enough to go over the top."""
    return _swing(u, _pushed(v, math.sin(u.c), p), p)


@rule("chaotic-wave-oscillators", **CHAOTIC_LINE, **spacetime(2, 0.06), look={"palette": "orchid", "detail": 2})
def chaotic_wave_oscillators(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """Chaotic pendulums tied together by a string."""
    return _swing(u, _pushed(v, math.sin(u.c), p) + p.kappa * laplace(u), p)


def _swung(u: Cell, stretch: float, p: Values) -> float:
    force = drive(p) - p.friction * (u.c - u.past) / p.dt - p.spring * stretch
    return coast(u) + p.dt * p.dt / p.mass * force


@rule("oscillators-2d", **_without_space(circuit()), lively=False, look={"palette": "sunset", "bands": 3, "detail": 4})
def oscillators_2d(u: Cell, p: Values) -> float:
    """A sheet of separate oscillators under one drive."""
    return _swung(u, u.c, p)


@rule("wave-oscillators-2d", **circuit(), **spacetime(2), look={"palette": "dusk", "bands": 3, "detail": 4})
def wave_oscillators_2d(u: Cell, p: Values) -> float:
    """A sheet on springs."""
    return _swung(u, u.c, p) + p.courant / 4 * laplace5(u)


@rule(
    "chaotic-oscillators-2d",
    **_without_space(PENDULUM, 0.06),
    lively=False,
    look={"palette": "sunset"},
)
def chaotic_oscillators_2d(u: Cell, p: Values) -> float:
    """A sheet of separate pendulums, driven hard enough to go over the top."""
    return _swung(u, math.sin(u.c), p)


@rule(
    "chaotic-wave-oscillators-2d",
    **PENDULUM,
    radian=Real(1, 1, 1e4, log=True, steady=True, help="The value that swings a pendulum by one radian"),
    **spacetime(2, 0.06),
    look={"palette": "aurora", "detail": 2},
)
def chaotic_wave_oscillators_2d(u: Cell, p: Values) -> float:
    """A sheet hung from pendulums."""
    return _swung(u, math.sin(u.c / p.radian), p) + p.courant / 4 * laplace5(u)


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
