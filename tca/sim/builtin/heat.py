"""Heat that spreads, and boils over when it is driven."""

from tca.sim.continuous.cell import Cell, LineCell, Values, clamp, corners, laplace, sides, wrap
from tca.sim.continuous.decorator import VELOCITY, intensity, rule, spacetime
from tca.sim.parameters import Choice, Real
from tca.sim.recipe import Preset

BOILING = {"range": "full", "palette": "ember", "view": "scroll", "detail": 2}


def increment(default: float) -> Real:
    return Real(
        default,
        0,
        256,
        log=True,
        random=(default / 2, default * 2),
        help="The heat added to every cell. A cell that passes the maximum drops to the minimum",
    )


@rule(
    "heat",
    rate=Real(0.5, 0, 1, random=(0.2, 0.9), help="How fast heat spreads"),
    lively=False,
    look={"palette": "ember", "bands": 4},
)
def heat(u: LineCell, p: Values) -> float:
    """Heat spreads along a rod until it is even."""
    return u.c + p.rate * laplace(u) / 2


@rule(
    "driven-heat",
    increment=increment(10),
    **spacetime(2),
    max_intensity=intensity(20),
    max_velocity=VELOCITY,
    look=BOILING,
)
def driven_heat(u: LineCell, v: LineCell, p: Values) -> tuple[float, float]:
    """A rod that is heated everywhere, and boils."""
    heated = (u.c + p.kappa * (u.l + u.r)) / (1 + 2 * p.kappa) + p.increment * p.dt
    return wrap(heated, p.max_intensity), clamp((heated - u.c) / p.dt, -p.max_velocity, p.max_velocity)


@rule("big-nabe-heat", increment=increment(1), max_intensity=intensity(20), border=2, look=BOILING)
def big_nabe_heat(u: LineCell, p: Values) -> float:
    """Boiling by the plain mean of five cells."""
    heated = (u.ll + u.l + u.c + u.r + u.rr) / 5 + p.increment
    return heated - 2 * p.max_intensity if heated > p.max_intensity else heated


@rule(
    "heat-2d",
    increment=increment(1),
    rate=Real(0.8, 0, 1, steady=True, help="How fast heat spreads"),
    corner_weight=Choice(0, (0, 0.75, 1), steady=True, help="How much a corner counts beside a side"),
    max_intensity=intensity(20),
    look={"range": "full", "palette": "ember", "detail": 1, "pace": 15},
)
def heat_2d(u: Cell, p: Values) -> float:
    """A plate that is heated everywhere, and boils. With no increment, heat only spreads."""
    around = (sides(u) + p.corner_weight * corners(u)) / (4 + 4 * p.corner_weight)
    return wrap(u.c + p.rate * (around - u.c) + p.increment, p.max_intensity)


@rule(
    "driven-heat-2d",
    increment=increment(2),
    **spacetime(2, dt=0.2),
    max_intensity=intensity(20),
    look={"range": "full", "palette": "ember", "detail": 1, "pace": 15},
)
def driven_heat_2d(u: Cell, p: Values) -> float:
    """The boiling plate, with a time step and a space step."""
    return wrap((u.c + p.kappa * sides(u)) / (1 + 4 * p.kappa) + p.increment * p.dt, p.max_intensity)


rug = Preset(
    "rug",
    heat_2d,
    "The mean of nine cells, heated: a carpet that weaves itself inward from a cold border.",
    {
        "rate": 8 / 9,
        "corner_weight": 1,
        "increment": 0.05,
        "max_intensity": 10,
        "start": "zero",
        "edge": "zero",
    },
    {"palette": "dusk", "bands": 5, "detail": 3, "head_start": 600, "pace": 20},
)
