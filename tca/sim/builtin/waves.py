"""Waves on a string: linear, and with the nonlinear forces of Fermi, Pasta and Ulam."""

from tca.sim.continuous.cell import LineCell, Values, clamp, coast, laplace, wrap
from tca.sim.continuous.decorator import VELOCITY, intensity, rule, spacetime
from tca.sim.parameters import Real
from tca.sim.recipe import Preset


def nonlinearity(default: float, low: float, high: float) -> Real:
    return Real(
        default,
        0,
        1e5,
        log=True,
        random=(low, high),
        help="At 0 the wave is linear; too much, and it breaks up",
    )


def squares(left: float, centre: float, right: float) -> float:
    ahead, behind = right - centre, centre - left
    return ahead * ahead - behind * behind


def cubes(left: float, centre: float, right: float) -> float:
    ahead, behind = right - centre, centre - left
    return ahead * ahead * ahead - behind * behind * behind


@rule("wave", **spacetime(1.2), max_intensity=intensity(10), look={"palette": "lagoon", "bands": 3})
def wave(u: LineCell, p: Values) -> float:
    """A vibrating string."""
    return coast(u) + p.courant * laplace(u)


@rule("wrapping-wave", **spacetime(1), look={"palette": "dusk", "view": "scroll", "detail": 2})
def wrapping_wave(u: LineCell, p: Values) -> float:
    """A string whose crests pass the maximum and come back in as troughs."""
    return wrap(coast(u) + p.courant * laplace(u), p.max_intensity)


@rule(
    "big-nabe-wave",
    **spacetime(6),
    max_intensity=intensity(10),
    max_velocity=VELOCITY,
    border=2,
    look={"palette": "glacier", "bands": 3, "pace": 120},
)
def big_nabe_wave(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """A string whose cells see two neighbours on each side."""
    pull = p.kappa * (16 * (u.l + u.r) - 30 * u.c - u.ll - u.rr) / 12
    velocity = clamp(v.c + pull, -p.max_velocity, p.max_velocity)
    moved = wrap(u.c + p.dt * velocity + p.dt * pull / 2, p.max_intensity)
    return moved, (moved - u.c) / p.dt


@rule(
    "quadratic-wave",
    nonlinearity=nonlinearity(0.03, 0.005, 0.1),
    **spacetime(1.2),
    max_intensity=intensity(12),
    look={"palette": "aurora", "bands": 3},
)
def quadratic_wave(u: LineCell, p: Values) -> float:
    """A string that is stiffer when stretched than when squeezed, so that its waves steepen."""
    return coast(u) + p.courant * (laplace(u) + p.nonlinearity * squares(u.l, u.c, u.r))


@rule(
    "cubic-wave",
    nonlinearity=nonlinearity(0.025, 0.005, 0.05),
    **spacetime(1.2),
    look={"palette": "orchid", "bands": 3},
)
def cubic_wave(u: LineCell, p: Values) -> float:
    """A string on which steep waves travel faster."""
    slope = u.r - u.l
    return coast(u) + p.courant * (1 + p.nonlinearity * slope * slope) * laplace(u)


@rule(
    "general-cubic-wave",
    quadratic=Real(0, 0, 100, log=True, random=(0, 0.5), help="The strength of the squared force"),
    cubic=Real(5, 0, 100, log=True, random=(1, 10), help="The strength of the cubed force"),
    **spacetime(2),
    look={"palette": "dusk", "bands": 3},
)
def general_cubic_wave(u: LineCell, p: Values) -> float:
    """The string of Fermi, Pasta and Ulam, with both of their forces."""
    force = laplace(u) + p.quadratic * squares(u.l, u.c, u.r) + p.cubic * cubes(u.l, u.c, u.r)
    return coast(u) + p.courant * force


def _boil(left: float, centre: float, right: float, v: float, m: float, p: Values) -> tuple[float, float]:
    """One cell's next intensity and velocity, neither yet clamped."""
    pull = p.kappa * (left - 2 * centre + right + m * p.nonlinearity * squares(left, centre, right))
    velocity = v + pull
    return centre + p.dt * clamp(velocity, -p.max_velocity, p.max_velocity) + p.dt * pull / 2, velocity


@rule(
    "boiling-wave",
    nonlinearity=nonlinearity(3, 1, 11),
    **spacetime(2),
    max_intensity=intensity(12),
    max_velocity=VELOCITY,
    rest=(0, 1),
    look={"palette": "ember", "detail": 2},
)
def boiling_wave(u: LineCell, v: LineCell, m: LineCell, p: Values) -> tuple[float, float, float]:
    """A quadratic wave that calms itself wherever it breaks, then slowly grows wild again."""
    moved, velocity = _boil(u.l, u.c, u.r, v.c, m.c, p)
    right_moved, right_velocity = _boil(u.c, u.r, u.rr, v.r, m.r, p)
    # Masks in place of branches keep the loop vectorised.
    free = abs(moved) <= p.max_intensity
    right_free = (abs(right_moved) <= p.max_intensity) & (abs(right_velocity) <= p.max_velocity)
    velocity = clamp(velocity, -p.max_velocity, p.max_velocity)
    return moved, free * velocity, (free & right_free) * clamp(1.01 * m.c, 0.001, 1.0)


plucked_string = Preset(
    "plucked-string",
    wave,
    "A string that is pinned at both ends, and plucked.",
    {"bump": True, "edge": "zero"},
    {"palette": "tide", "bands": 2},
)
