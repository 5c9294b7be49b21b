"""Waves on a sheet."""

from typing import Any

from tca.sim.builtin.waves import cubes, nonlinearity, squares
from tca.sim.continuous.cell import Cell, Values, clamp, coast, corners, laplace5, laplace9, pick, sides
from tca.sim.continuous.decorator import intensity, rule, spacetime
from tca.sim.parameters import Real


def waving(u: Cell, p: Values) -> float:
    """The next value under the linear wave equation."""
    return coast(u) + p.courant / 4 * laplace5(u)


def _cubes(u: Cell) -> float:
    return cubes(u.w, u.c, u.e) + cubes(u.s, u.c, u.n)


@rule("wave-2d", **spacetime(1.2), max_intensity=intensity(10), look={"palette": "lagoon", "detail": 4})
def wave_2d(u: Cell, p: Values) -> float:
    """The surface of a pond."""
    return waving(u, p)


@rule(
    "quadratic-wave-2d",
    nonlinearity=nonlinearity(0.15, 0.05, 0.5),
    **spacetime(2),
    max_intensity=intensity(3),
    look={"palette": "aurora", "bands": 3, "detail": 3},
)
def quadratic_wave_2d(u: Cell, p: Values) -> float:
    """A sheet on which round waves turn into triangles and walls."""
    return waving(u, p) + p.courant * p.nonlinearity * (squares(u.w, u.c, u.e) + squares(u.s, u.c, u.n))


@rule(
    "cubic-wave-2d",
    nonlinearity=nonlinearity(5, 1, 15),
    **spacetime(2),
    look={"palette": "orchid", "bands": 3, "detail": 3},
)
def cubic_wave_2d(u: Cell, p: Values) -> float:
    """A sheet on which steep waves travel faster, and square off."""
    return waving(u, p) + p.courant * p.nonlinearity * _cubes(u)


HOMEOSTASIS: dict[str, Any] = {
    "nonlinearity": Real(1000, 0, 1e4, log=True, help="The cubic force at its wildest"),
    "growth": Real(1.1, 1, 10, log=True, steady=True, help="How fast a calmed cell grows wild again"),
    "floor": Real(0.001, 1e-5, 10, log=True, help="The multiplier of a cell that has just been calmed"),
    "threshold": Real(0.01, 0, 10, log=True, help="Below this multiplier a cell smooths instead of waving"),
}


@rule(
    "boiling-wave-2d",
    wave=Real(0.5, 0, 4, help="The square of the wave speed"),
    **HOMEOSTASIS,
    look={"palette": "glacier", "head_start": 100},
)
def boiling_wave_2d(u: Cell, multiplier: Cell, p: Values) -> tuple[float, float]:
    """An unstable cubic wave. Each cell that breaks smooths itself for a while."""
    if multiplier.c <= p.threshold:
        moved = u.c + laplace9(u) / 8
    else:
        moved = coast(u) + p.wave * (laplace9(u) / 7 + multiplier.c * p.nonlinearity * _cubes(u))
    return moved, p.floor if abs(moved) > p.max_intensity else clamp(p.growth * multiplier.c, p.floor, 1.0)


@rule(
    "homeostatic-wave-2d",
    **HOMEOSTASIS,
    **spacetime(2),
    look={"palette": "sunset", "head_start": 100},
)
def homeostatic_wave_2d(u: Cell, multiplier: Cell, p: Values) -> tuple[float, float]:
    """An unstable cubic wave. Each cell that breaks calms its four neighbours too."""
    # A cell that broke in the last step sits at the limit now, so no pass is needed to flag it.
    broke = max(abs(u.c), abs(u.n), abs(u.e), abs(u.s), abs(u.w)) >= p.max_intensity
    m = pick(broke, p.floor, multiplier.c)
    smoothed = (u.c + sides(u) + corners(u)) / 9
    waved = waving(u, p) + p.courant * m * p.nonlinearity * _cubes(u)
    return pick(m < p.threshold, smoothed, waved), clamp(p.growth * m, p.floor, 1.0)
