"""Media that fire, rest and fire again.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from typing import Any

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import intensity, spacetime
from tca.sim.parameters import Real
from tca.sim.recipe import Preset

HODGE_PARAMETERS: dict[str, Any] = {
    "increment": Real(5, 0.01, 10, random=(3, 7), label="added each step", help="How fast a sick cell gets sicker"),
    "bottom": Real(0.1, 0.1, 10, log=True, label="healthy up to", help="At or below this a cell is healthy"),
    "stimulus_1": Real(
        5, 0.1, 1000, log=True, label="infected from", help="The sum of neighbours that infects a healthy cell"
    ),
    "stimulus_2": Real(
        100, 0.1, 1000, log=True, label="badly infected from", help="The sum of neighbours that infects it badly"
    ),
    "max_intensity": intensity(32),
}


# Lines that both hodgepodge formulas share, indented to match the formulas that they are pasted into.
INFECTION = """infected = 0 if around < stimulus_1 else 2 if around < stimulus_2 else 3
    around = sides(u) + corners(u)
    limit u = max_intensity"""

hodge = built_in(
    "hodge",
    f"""
    next u = infected if u <= bottom else sicker if u < max_intensity else 0
    sicker = max(around/8 + increment, 0)
    {INFECTION}
    """,
    description="The hodgepodge machine: an epidemic that winds itself into spirals.",
    **HODGE_PARAMETERS,
    start="random",
    is_never_nan=True,
    look={"palette": "sunset", "pace": 12, "head_start": 600, "detail": 2},
)


hodge_wave = built_in(
    "hodge-wave",
    f"""
    next u = infected if u <= bottom else sicker if u < max_intensity else 0
    sicker = max(coast(u) + (dt/dx)^2/4*laplace5(u) + increment, 0)
    {INFECTION}
    """,
    description="The hodgepodge machine, with sickness that travels as a wave.",
    **HODGE_PARAMETERS,
    **spacetime(2),
    start="one",
    is_never_nan=True,
    look={"palette": "dusk", "pace": 12, "detail": 1},
)


winfree = built_in(
    "winfree",
    """
    next activator = a + threshold*((a >= threshold) - a - b)
    next inhibitor = b + gain*a
    a = activator + a_diffusion/7*laplace9(activator)
    b = inhibitor + b_diffusion/7*laplace9(inhibitor)
    limit activator, inhibitor = max_intensity

    a_diffusion = 0.25 from 0 to 1  # How fast the activator spreads
    b_diffusion = 0.65 from 0 to 1  # How fast the inhibitor spreads
    threshold = 0.1 from 0 to 2  # The activator fires above this, and grows at this rate
    gain = 1 from 0 to 2  # How fast the activator makes inhibitor
    """,
    description="Winfree's excitable medium, and its Zhabotinsky spirals.",
    a_diffusion=Refinement(label="activator spread"),
    b_diffusion=Refinement(label="inhibitor spread"),
    threshold=Refinement(log=True),
    max_intensity=intensity(1),
    start="eddies",
    is_never_nan=True,
    look={"palette": "orchid", "pace": 20, "head_start": 400, "detail": 3},
)


sandpile = built_in(
    "sandpile",
    """
    next u = trunc(u) - 4*topples + sides(topples)
    topples = u >= 4
    limit u = 0, min(7, max_intensity)
    """,
    description="A pile of four or more grains topples, and gives one to each side.",
    max_intensity=intensity(7),
    start="one",
    lively=False,
    is_never_nan=True,
    look={"palette": "savanna", "detail": 1, "blend": False},
)


analog_life = built_in(
    "analog-life",
    """
    next u = around == 3 if u == 0 else 2 <= around <= 3
    around = sides(u) + corners(u)
    limit u = max_intensity
    """,
    description="Conway's Life, played with real numbers.",
    max_intensity=intensity(1),
    start="binary",
    lively=False,
    is_never_nan=True,
    look={"palette": "glacier", "pace": 15, "detail": 1, "blend": False},
)


hodge_spirals = Preset("hodge", hodge, hodge.description)
