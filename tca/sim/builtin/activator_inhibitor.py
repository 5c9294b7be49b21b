"""Meinhardt's activator and inhibitor, which make shells, coats and scrolls.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from typing import Any

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import intensity, spacetime
from tca.sim.parameters import Choice, Real
from tca.sim.recipe import Preset


def chemistry(a_base: float = 0.01, b_base: float = 0.0055, limit: float = 4) -> dict[str, Any]:
    """Make the parameters of the reaction, which all these rules share."""
    return {
        "a_base": Real(a_base, 0, 10, log=True, label="activator supply", help="Activator made from nothing"),
        "b_base": Real(b_base, 0, 10, log=True, label="inhibitor supply", help="Inhibitor made from nothing"),
        "a_decay": Real(0.01, 0, 10, log=True, label="activator decay", help="How fast the activator decays"),
        "b_decay": Real(0.015, 0, 10, log=True, label="inhibitor decay", help="How fast the inhibitor decays"),
        "density": Real(0.01, 0, 10, log=True, help="The rate of the reaction"),
        "min_b": Real(
            0.001, 1e-6, 10, log=True, label="least inhibitor", help="The least inhibitor that the reaction divides by"
        ),
        "max_intensity": intensity(limit),
    }


STENCIL = Choice(
    9,
    (5, 9),
    steady=True,
    label="neighbours",
    help="The cells that diffusion uses. With 9, a rate above 1/7 is unstable",
)
COAT_LOOK = {"palette": "savanna", "pace": 300, "head_start": 1000, "detail": 1.5}


# Lines that several formulas share, indented to match the formulas that they are pasted into.
REACTIONS = """made_a = density*(a_base + growth) - a_decay*activator
    made_b = b_base + density*activator^2 - b_decay*inhibitor"""
DIFFUSING = """activator' = a_diffusion*(laplace9(activator) if stencil == 9 else laplace5(activator)) + made_a
    inhibitor' = b_diffusion*(laplace9(inhibitor) if stencil == 9 else laplace5(inhibitor)) + made_b"""
SIGNED_GROWTH = "growth = activator^2/(max(inhibitor, min_b) if inhibitor >= 0 else min(inhibitor, -min_b))"

meinhardt_shell = built_in(
    "meinhardt-shell",
    f"""
    1D
    activator' = a_diffusion*laplace(activator) + made_a
    inhibitor' = b_diffusion*laplace(inhibitor) + made_b
    growth = activator^2/max(inhibitor, min_b)
    {REACTIONS}
    limit activator, inhibitor = 0, max_intensity

    a_diffusion = 0.004 from 0 to 0.5  # How fast the activator spreads
    b_diffusion = 0.2 from 0 to 0.5  # How fast the inhibitor spreads
    """,
    description="The growing lip of a sea shell, laying down its pigment.",
    a_diffusion=Refinement(log=True, label="activator spread"),
    b_diffusion=Refinement(log=True, label="inhibitor spread"),
    **chemistry(),
    start="random",
    lively=False,
    is_never_nan=True,
    look={"palette": "savanna", "view": "scroll", "detail": 1},
)


activator_inhibitor = built_in(
    "activator-inhibitor",
    f"""
    {DIFFUSING}
    growth = activator^2/max(inhibitor, min_b)
    {REACTIONS}
    limit activator, inhibitor = 0, max_intensity

    a_diffusion = 0.002 from 0 to 0.25  # How fast the activator spreads
    b_diffusion = 0.1 from 0 to 0.25  # How fast the inhibitor spreads
    """,
    description="An activator feeds itself and its own inhibitor: Turing's spots, and Zhabotinsky's scrolls.",
    a_diffusion=Refinement(log=True, label="activator spread"),
    b_diffusion=Refinement(log=True, label="inhibitor spread"),
    stencil=STENCIL,
    **chemistry(),
    start="random",
    is_never_nan=True,
    look=COAT_LOOK,
)


# laplace9 weighs the cell itself by -7, so adding 7*(inhibitor - b) puts b in the place of the cell's own inhibitor.
activator_inhibitor_min = built_in(
    "activator-inhibitor-min",
    """
    activator' = a_diffusion*laplace9(activator) + made_a
    next inhibitor = b + b_diffusion*(laplace9(inhibitor) + 7*(inhibitor - b)) + made_b
    b = max(inhibitor, min_b)
    made_a = density*(a_base + activator^2/b) - a_decay*activator
    made_b = b_base + density*activator^2 - b_decay*b
    limit activator = 0, max_intensity
    limit inhibitor = min_b, max_intensity

    a_diffusion = 0.00025 from 0 to 0.14  # How fast the activator spreads
    b_diffusion = 0.1 from 0 to 0.4  # How fast the inhibitor spreads
    """,
    description="The same reaction, with an inhibitor that never falls below its minimum.",
    a_diffusion=Refinement(log=True, label="activator spread"),
    b_diffusion=Refinement(log=True, label="inhibitor spread"),
    **chemistry(a_base=0.05, b_base=0, limit=32),
    start="random",
    lively=False,
    is_never_nan=True,
    look=COAT_LOOK | {"palette": "glacier", "detail": 1},
)


saturation = built_in(
    "activator-inhibitor-saturation",
    f"""
    {DIFFUSING}
    growth = activator^2/((inhibitor + min_b)*(1 + saturation*activator^2))
    {REACTIONS}
    limit activator, inhibitor = 0, max_intensity

    a_diffusion = 0.00025 from 0 to 0.25  # How fast the activator spreads
    b_diffusion = 0.1 from 0 to 0.25  # How fast the inhibitor spreads
    saturation = 1e-5 from 0 to 10  # Limits the activator, which widens spots into stripes
    """,
    description="An activator that saturates, and paints the coats of animals.",
    a_diffusion=Refinement(log=True, label="activator spread"),
    b_diffusion=Refinement(log=True, label="inhibitor spread"),
    saturation=Refinement(log=True),
    stencil=STENCIL,
    **chemistry(a_base=0.05, b_base=0),
    start="random",
    is_never_nan=True,
    look=COAT_LOOK,
)


activator_wave = built_in(
    "activator-wave",
    f"""
    next activator = coast(activator) + (dt/dx)^2/4*laplace5(activator) + made_a
    next inhibitor = inhibitor + b_diffusion*laplace5(inhibitor) + made_b
    {SIGNED_GROWTH}
    {REACTIONS}
    limit activator, inhibitor = max_intensity

    b_diffusion = 0.2 from 0 to 0.25  # How fast the inhibitor spreads
    """,
    description="The activator travels as a wave, while the inhibitor diffuses.",
    b_diffusion=Refinement(log=True, label="inhibitor spread"),
    **chemistry(limit=32),
    **spacetime(2),
    start="random",
    is_never_nan=True,
    look={"palette": "moss", "detail": 1, "head_start": 300},
)


activator_inhibitor_wave = built_in(
    "activator-inhibitor-wave",
    f"""
    next activator = coast(activator) + (dt/dx)^2/4*laplace5(activator) + made_a
    next inhibitor = coast(inhibitor) + (dt/dx)^2/4*laplace5(inhibitor) + made_b
    {SIGNED_GROWTH}
    {REACTIONS}
    limit activator, inhibitor = max_intensity
    """,
    description="Activator and inhibitor both travel as waves.",
    **chemistry(limit=32),
    **spacetime(2),
    start="random",
    is_never_nan=True,
    look={"palette": "glacier", "head_start": 300},
)


def _demo(
    limit: float,
    density: float,
    a_base: float,
    b_base: float,
    a_decay: float,
    b_decay: float,
    min_b: float,
    **more: Any,
) -> dict[str, Any]:
    """Give the values in one column of Rucker's tables of demonstrations, which are in the order of these arguments."""
    return {
        "max_intensity": limit,
        "density": density,
        "a_base": a_base,
        "b_base": b_base,
        "a_decay": a_decay,
        "b_decay": b_decay,
        "min_b": min_b,
        **more,
    }


def _diffusion(activator: float, inhibitor: float, stencil: int) -> dict[str, Any]:
    """Convert the rates of diffusion in Rucker's tables to those of the formulas here.

    His are larger by the sum of the neighbours' weights: 7 for the stencil of nine cells, and 4 for that of five.
    """
    weight = 7 if stencil == 9 else 4
    return {"a_diffusion": activator / weight, "b_diffusion": inhibitor / weight, "stencil": stencil}


boing = Preset(
    "boing",
    activator_inhibitor,
    "A bouncing sheet, with soft cells rippling across it.",
    _demo(5, 0.40421, 0.35763, 0.00145, 0.5886, 0.54054, 0.40421, **_diffusion(0.7, 0.35, 9)),
    {"palette": "orchid", "pace": 15, "head_start": 3000, "detail": 2},
)
zhabo_worms = Preset(
    "zhabo-worms",
    activator_inhibitor,
    "Small, wormy Zhabotinsky spirals.",
    _demo(30.325, 0.52, 0.256, 0.004, 0.52, 0.3, 0.52, **_diffusion(0.0875, 0.04375, 9), start="smoothed"),
    {"palette": "aurora", "pace": 20, "head_start": 3000, "detail": 1},
)
zhabo_tide = Preset(
    "zhabo-tide",
    activator_inhibitor,
    "Broad Zhabotinsky bands that curl and roll.",
    _demo(5, 0.5886, 0.35763, 0.00145, 0.5886, 0.54054, 0.5886, **_diffusion(0.41374, 0.235, 9), start="vortex"),
    {"palette": "lagoon", "pace": 15, "head_start": 1500, "detail": 3},
)
coat_leopard = Preset(
    "coat-leopard",
    saturation,
    "Blotches that settle into a leopard's spots.",
    _demo(4, 0.011, 0.01, 0.0055, 0.01, 0.015, 0.001, **_diffusion(0.0399, 0.99995, 9), saturation=0.04),
    {"pace": 300, "head_start": 700},
)
coat_filigree = Preset(
    "coat-filigree",
    saturation,
    "Peaks that merge into a fine maze.",
    _demo(3, 0.01, 0.05, 0, 0.01, 0.015, 0.001, **_diffusion(0.004, 0.8, 5), saturation=1e-5),
    {"palette": "glacier", "pace": 150, "head_start": 200, "detail": 1},
)
dyna_cross = Preset(
    "dyna-cross",
    saturation,
    "Spots, then a sudden plateau, then wandering stripes.",
    _demo(4, 0.011, 0.01, 0.0055, 0.01, 0.015, 0.001, **_diffusion(0.04, 1, 5), saturation=0.04),
    {"palette": "sunset", "pace": 200, "head_start": 1000},
)
ooze = Preset(
    "ooze",
    activator_wave,
    "A honeycomb of oozing spots on a heaving sheet.",
    _demo(4, 0.04991, 0.07307, 0, 0.05309, 0.04387, 0.05023, b_diffusion=0.14716 / 4),
)
clouds = Preset(
    "clouds",
    activator_inhibitor_wave,
    "Grainy, drifting edges of clouds.",
    _demo(32, 0.01, 0.01, 0.0055, 0.01, 0.015, 0.001),
    {"palette": "mono", "pace": 45},
)
turing_stripes = Preset(
    "turing-stripes",
    saturation,
    "Stripes and dots, as on a pufferfish.",
    _demo(4, 0.015, 0.01, 0.0055, 0.01, 0.015, 0.001, a_diffusion=0.007, b_diffusion=0.14, saturation=0.2),
    {"palette": "moss", "head_start": 1500, "detail": 2.5},
)
olive_shell = Preset(
    "olive-shell",
    meinhardt_shell,
    "Waves of pigment that leave the zigzag bands of an olive shell.",
    _demo(30, 0.5, 0.25, 0, 0.5, 0.3, 0.5, a_diffusion=0.05, b_diffusion=0.02),
    {"pace": 30, "detail": 2},
)
