"""Linear reactions between two substances."""

from typing import Any

from tca.sim.continuous.cell import Cell, LineCell, Values, clamp, coast, laplace, sides
from tca.sim.continuous.decorator import VARIANCE, intensity, rule, spacetime
from tca.sim.parameters import Real

REACTION: dict[str, Any] = {
    "a_production": Real(2, 0.1, 10, log=True, help="Activator made in each unit of time"),
    "b_production": Real(1, 0.1, 10, log=True, help="Inhibitor made in each unit of time"),
    "a_decay": Real(0.1, 0.1, 10, log=True, help="How fast the activator decays"),
    "b_decay": Real(0.5, 0.1, 10, log=True, help="How fast the inhibitor decays"),
    "variance": VARIANCE,
    "max_intensity": intensity(100),
    "max_inhibitor": Real(100, 1, 500, log=True, steady=True, help="The inhibitor stays within this"),
}


def _made(a: LineCell, b: LineCell, p: Values) -> tuple[float, float]:
    return (
        p.dt * (a.diversity[0] * p.a_production - b.c - a.c * p.a_decay),
        p.dt * (p.b_production - a.c - b.c * p.b_decay),
    )


def _diffused(u: LineCell, rate: float) -> float:
    return (rate * (u.l + u.r) + u.c) / (1 + 2 * rate)


@rule(
    "reaction-diffusion",
    a_diffusion=Real(1, 0.1, 10, log=True, help="How fast the activator spreads"),
    b_diffusion=Real(0.5, 0.1, 10, log=True, help="How fast the inhibitor spreads"),
    **REACTION,
    dt=spacetime(2)["dt"],
    lively=False,
    look={"palette": "savanna", "bands": 3, "head_start": 0, "pace": 20},
)
def reaction_diffusion(activator: LineCell, inhibitor: LineCell, p: Values) -> tuple[float, float]:
    """Two substances that diffuse, and use each other up."""
    made_a, made_b = _made(activator, inhibitor, p)
    return (
        clamp(_diffused(activator, p.a_diffusion) + made_a, 0.0, p.max_intensity),
        clamp(_diffused(inhibitor, p.b_diffusion) + made_b, 0.0, p.max_inhibitor),
    )


# Unless the two decays multiply to more than 1, one substance runs away.
BALANCED = REACTION | {name: REACTION[name].starting_at(2) for name in ("a_decay", "b_decay")}


@rule("reaction-wave", **BALANCED, **spacetime(2), look={"palette": "moss", "detail": 2})
def reaction_wave(activator: LineCell, inhibitor: LineCell, p: Values) -> tuple[float, float]:
    """The same two substances, travelling as waves."""
    a, b = activator, inhibitor
    made_a, made_b = _made(a, b, p)
    return (
        coast(a) + p.courant * laplace(a) + made_a,
        clamp(coast(b) + p.courant * laplace(b) + made_b, -p.max_inhibitor, p.max_inhibitor),
    )


def _fed(u: Cell, level: float, feedback: float, p: Values) -> float:
    return u.c + p.dt * p.courant * (sides(u) + (feedback if u.c < level else -feedback) * u.c)


@rule(
    "pair",
    a_level=Real(10, 0, 100, help="Above this, the first variable's feedback changes sign"),
    a_feedback=Real(0.4, 0, 100, log=True, help="How much the first variable feeds on itself"),
    b_level=Real(20, 0, 100, help="Above this, the second variable's feedback changes sign"),
    b_feedback=Real(0.4, 0, 100, log=True, help="How much the second variable feeds on itself"),
    **spacetime(2),
    max_intensity=intensity(32),
    start="random",
    lively=False,
    look={"palette": "dusk", "detail": 1},
)
def pair(first: Cell, second: Cell, p: Values) -> tuple[float, float]:
    """Two separate layers that feed on their neighbours, and freeze into domains."""
    grown = _fed(second, p.b_level, p.b_feedback, p)
    return _fed(first, p.a_level, p.a_feedback, p), clamp(grown, -p.max_intensity, p.max_intensity)
