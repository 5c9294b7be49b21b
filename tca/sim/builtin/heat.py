"""Heat that spreads, and boils over when it is driven.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import VELOCITY, intensity, spacetime
from tca.sim.parameters import Choice
from tca.sim.recipe import Preset

BOILING_LOOK = {"range": "full", "palette": "ember", "view": "scroll", "detail": 2}


heat = built_in(
    "heat",
    """
    1D
    u' = rate/2*laplace(u)
    limit u = max_intensity

    rate = 0.5 from 0 to 1  # How fast heat spreads
    """,
    description="Heat spreads along a rod until it is even.",
    rate=Refinement(random=(0.2, 0.9)),
    max_intensity=intensity(1),
    lively=False,
    is_never_nan=True,
    look={"palette": "ember", "bands": 4},
)


driven_heat = built_in(
    "driven-heat",
    """
    1D
    next u = wrap(heated, max_intensity)
    next v = 1/dt*(heated - u)
    heated = 1/(1 + 2*kappa)*(u + kappa*sides(u)) + increment*dt
    kappa = dt/dx^2
    limit v = max_velocity
    limit u = max_intensity

    increment = 10 from 0 to 256  # The heat added to every cell. A cell that passes the maximum drops to the minimum
    """,
    description="A rod that is heated everywhere, and boils.",
    increment=Refinement(log=True, random=(5.0, 20), label="added each step"),
    **spacetime(2),
    max_intensity=intensity(20),
    max_velocity=VELOCITY,
    is_never_nan=True,
    look=BOILING_LOOK,
)


# "Nabe" is short for neighbourhood.
big_nabe_heat = built_in(
    "big-nabe-heat",
    """
    1D
    next u = heated - 2*max_intensity if heated > max_intensity else heated
    heated = 0.2*(u + sides(u) + (u.ll + u.rr)) + increment
    limit u = max_intensity

    increment = 1 from 0 to 256  # The heat added to every cell. A cell that passes the maximum drops to the minimum
    """,
    description="Boiling by the plain mean of five cells.",
    increment=Refinement(log=True, random=(0.5, 2), label="added each step"),
    max_intensity=intensity(20),
    border=2,
    is_never_nan=True,
    look=BOILING_LOOK,
)


heat_2d = built_in(
    "heat-2d",
    """
    next u = wrap(u + rate*(around - u) + increment, max_intensity)
    around = 1/(4 + 4*corner_weight)*(sides(u) + corner_weight*corners(u)) if corner_weight else sides(u)/4
    limit u = max_intensity

    increment = 1 from 0 to 256  # The heat added to every cell. A cell that passes the maximum drops to the minimum
    rate = 0.8 from 0 to 1  # How fast heat spreads
    """,
    description="A plate that is heated everywhere, and boils. With no increment, heat only spreads.",
    increment=Refinement(log=True, random=(0.5, 2), label="added each step"),
    rate=Refinement(steady=True),
    corner_weight=Choice(0, (0, 0.75, 1), steady=True, help="How much a corner counts beside a side"),
    max_intensity=intensity(20),
    is_never_nan=True,
    look={"range": "full", "palette": "ember", "detail": 1, "pace": 15},
)


driven_heat_2d = built_in(
    "driven-heat-2d",
    """
    next u = wrap(1/(1 + 4*kappa)*(u + kappa*sides(u)) + increment*dt, max_intensity)
    kappa = dt/dx^2
    limit u = max_intensity

    increment = 2 from 0 to 256  # The heat added to every cell. A cell that passes the maximum drops to the minimum
    """,
    description="The boiling plate, with a time step and a space step.",
    increment=Refinement(log=True, random=(1.0, 4), label="added each step"),
    **spacetime(2, dt=0.2),
    max_intensity=intensity(20),
    is_never_nan=True,
    look={"range": "full", "palette": "ember", "detail": 1, "pace": 15},
)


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
