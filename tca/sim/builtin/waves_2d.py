"""Waves on a sheet.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from typing import Any

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import intensity, spacetime
from tca.sim.parameters import Real

CUBES = "cubes = (u.e - u)^3 - (u - u.w)^3 + ((u.n - u)^3 - (u - u.s)^3)"

wave_2d = built_in(
    "wave-2d",
    """
    u'' = 1/(4*dx^2)*laplace5(u)
    limit u = max_intensity
    """,
    description="The surface of a pond.",
    **spacetime(1.2),
    max_intensity=intensity(10),
    is_never_nan=True,
    look={"palette": "lagoon", "detail": 4},
)


quadratic_wave_2d = built_in(
    "quadratic-wave-2d",
    """
    u'' = 1/dx^2*(laplace5(u)/4 + nonlinearity*squares)
    squares = (u.e - u)^2 - (u - u.w)^2 + ((u.n - u)^2 - (u - u.s)^2)
    limit u = max_intensity

    nonlinearity = 0.15 from 0 to 1e5  # At 0 the wave is linear; too much, and it breaks up
    """,
    description="A sheet on which round waves turn into triangles and walls.",
    nonlinearity=Refinement(log=True, random=(0.05, 0.5)),
    **spacetime(2),
    max_intensity=intensity(3),
    is_never_nan=True,
    look={"palette": "aurora", "bands": 3, "detail": 3},
)


cubic_wave_2d = built_in(
    "cubic-wave-2d",
    f"""
    u'' = 1/dx^2*(laplace5(u)/4 + nonlinearity*cubes)
    {CUBES}
    limit u = max_intensity

    nonlinearity = 5 from 0 to 1e5  # At 0 the wave is linear; too much, and it breaks up
    """,
    description="A sheet on which steep waves travel faster, and square off.",
    nonlinearity=Refinement(log=True, random=(1, 15)),
    **spacetime(2),
    max_intensity=intensity(1),
    is_never_nan=True,
    look={"palette": "orchid", "bands": 3, "detail": 3},
)


HOMEOSTASIS_PARAMETERS: dict[str, Any] = {
    "nonlinearity": Real(1000, 0, 1e4, log=True, help="The cubic force at its wildest"),
    "growth": Real(1.1, 1, 10, log=True, steady=True, help="How fast a calmed cell grows wild again"),
    "floor": Real(0.001, 1e-5, 10, log=True, help="The multiplier of a cell that has just been calmed"),
    "threshold": Real(0.01, 0, 10, log=True, help="Below this multiplier a cell smooths instead of waving"),
}


boiling_wave_2d = built_in(
    "boiling-wave-2d",
    f"""
    next u = moved
    next multiplier = floor if abs(moved) > max_intensity else clamp(growth*multiplier, floor, 1)
    moved = u + laplace9(u)/8 if multiplier <= threshold else coast(u) + wave*force
    force = 1/7*laplace9(u) + nonlinearity*multiplier*cubes
    {CUBES}
    limit u = max_intensity

    wave = 0.5 from 0 to 4  # The square of the wave speed
    """,
    description="An unstable cubic wave. Each cell that breaks smooths itself for a while.",
    **HOMEOSTASIS_PARAMETERS,
    max_intensity=intensity(1),
    is_never_nan=True,
    look={"palette": "glacier", "head_start": 100},
)


homeostatic_wave_2d = built_in(
    "homeostatic-wave-2d",
    f"""
    next u = 1/9*(u + sides(u) + corners(u)) if m < threshold else coast(u) + (dt/dx)^2*force
    next multiplier = clamp(growth*m, floor, 1)
    force = laplace5(u)/4 + nonlinearity*m*cubes
    m = floor if broke else multiplier
    broke = max(abs(u), abs(u.n), abs(u.e), abs(u.s), abs(u.w)) >= max_intensity
    {CUBES}
    limit u = max_intensity
    """,
    description="An unstable cubic wave. Each cell that breaks calms its four neighbours too.",
    **HOMEOSTASIS_PARAMETERS,
    **spacetime(2),
    max_intensity=intensity(1),
    is_never_nan=True,
    look={"palette": "sunset", "head_start": 100},
)
