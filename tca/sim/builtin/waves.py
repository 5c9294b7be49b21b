"""Waves on a string: linear, and with the nonlinear forces of Fermi, Pasta and Ulam.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import VELOCITY, intensity, spacetime
from tca.sim.recipe import Preset

wave = built_in(
    "wave",
    """
    1D
    u'' = laplace(u)
    limit u = max_intensity
    """,
    description="A vibrating string.",
    **spacetime(1.2),
    max_intensity=intensity(10),
    is_never_nan=True,
    look={"palette": "lagoon", "bands": 3},
)


wrapping_wave = built_in(
    "wrapping-wave",
    """
    1D
    next u = wrap(coast(u) + dt^2*laplace(u), max_intensity)
    limit u = max_intensity
    """,
    description="A string whose crests pass the maximum and come back in as troughs.",
    **spacetime(1),
    max_intensity=intensity(1),
    is_never_nan=True,
    look={"palette": "dusk", "view": "scroll", "detail": 2},
)


# "Nabe" is short for neighbourhood.
big_nabe_wave = built_in(
    "big-nabe-wave",
    """
    1D
    next u = moved
    next v = (moved - u)/dt
    moved = wrap(u + dt*speed + dt/2*pull, max_intensity)
    speed = clamp(v + pull, -max_velocity, max_velocity)
    pull = dt/(12*dx^2)*(16*sides(u) - 30*u - (u.ll + u.rr))
    limit u = max_intensity
    """,
    description="A string whose cells see two neighbours on each side.",
    **spacetime(6),
    max_intensity=intensity(10),
    max_velocity=VELOCITY,
    border=2,
    is_never_nan=True,
    look={"palette": "glacier", "bands": 3, "pace": 120},
)


quadratic_wave = built_in(
    "quadratic-wave",
    """
    1D
    u'' = laplace(u) + nonlinearity/dx^2*squares
    squares = (u.r - u)^2 - (u - u.l)^2
    limit u = max_intensity

    nonlinearity = 0.03 from 0 to 1e5  # At 0 the wave is linear; too much, and it breaks up
    """,
    description="A string that is stiffer when stretched than when squeezed, so that its waves steepen.",
    nonlinearity=Refinement(log=True, random=(0.005, 0.1)),
    **spacetime(1.2),
    max_intensity=intensity(12),
    is_never_nan=True,
    look={"palette": "aurora", "bands": 3},
)


cubic_wave = built_in(
    "cubic-wave",
    """
    1D
    u'' = (1 + nonlinearity*(u.r - u.l)^2)*laplace(u)
    limit u = max_intensity

    nonlinearity = 0.025 from 0 to 1e5  # At 0 the wave is linear; too much, and it breaks up
    """,
    description="A string on which steep waves travel faster.",
    nonlinearity=Refinement(log=True, random=(0.005, 0.05)),
    **spacetime(1.2),
    max_intensity=intensity(1),
    is_never_nan=True,
    look={"palette": "orchid", "bands": 3},
)


general_cubic_wave = built_in(
    "general-cubic-wave",
    """
    1D
    u'' = laplace(u) + 1/dx^2*(quadratic*squares + cubic*cubes)
    squares = (u.r - u)^2 - (u - u.l)^2
    cubes = (u.r - u)^3 - (u - u.l)^3
    limit u = max_intensity

    quadratic = 0 from 0 to 100  # The strength of the squared force
    cubic = 5 from 0 to 100  # The strength of the cubed force
    """,
    description="The string of Fermi, Pasta and Ulam, with both of their forces.",
    quadratic=Refinement(log=True, random=(0, 0.5)),
    cubic=Refinement(log=True, random=(1, 10)),
    **spacetime(2),
    max_intensity=intensity(1),
    is_never_nan=True,
    look={"palette": "dusk", "bands": 3},
)


# Each cell has its own multiplier `m` of the nonlinear force. That drops to 0 where the wave breaks, which is where
# the cell or the one to its right passes a limit. It then grows back from 0.001 to 1, by 1% a step.
boiling_wave = built_in(
    "boiling-wave",
    """
    1D
    next u = moved
    next v = speed if free else 0
    next m = clamp(1.01*m, 0.001, 1) if free and free.r and abs(pulled.r) <= max_velocity else 0
    free = abs(moved) <= max_intensity
    moved = u + dt*speed + dt/2*pull
    speed = clamp(pulled, -max_velocity, max_velocity)
    pulled = v + pull
    pull = dt*laplace(u) + dt/dx^2*nonlinearity*m*((u.r - u)^2 - (u - u.l)^2)
    start m = 1
    limit u = max_intensity

    nonlinearity = 3 from 0 to 1e5  # At 0 the wave is linear; too much, and it breaks up
    """,
    description="A quadratic wave that calms itself wherever it breaks, then slowly grows wild again.",
    nonlinearity=Refinement(log=True, random=(1, 11)),
    **spacetime(2),
    max_intensity=intensity(12),
    max_velocity=VELOCITY,
    is_never_nan=True,
    look={"palette": "ember", "detail": 2},
)


plucked_string = Preset(
    "plucked-string",
    wave,
    "A string that is pinned at both ends, and plucked.",
    {"bump": True, "edge": "zero"},
    {"palette": "tide", "bands": 2},
)
