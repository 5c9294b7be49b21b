"""Linear reactions between two substances.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from typing import Any

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import VARIANCE, intensity, spacetime
from tca.sim.parameters import Real

REACTION_PARAMETERS: dict[str, Any] = {
    "a_production": Real(2, 0.1, 10, log=True, label="activator supply", help="Activator made in each unit of time"),
    "b_production": Real(1, 0.1, 10, log=True, label="inhibitor supply", help="Inhibitor made in each unit of time"),
    "a_decay": Real(0.1, 0.1, 10, log=True, label="activator decay", help="How fast the activator decays"),
    "b_decay": Real(0.5, 0.1, 10, log=True, label="inhibitor decay", help="How fast the inhibitor decays"),
    "variance": VARIANCE,
    "max_intensity": intensity(100),
    "max_inhibitor": Real(
        100, 1, 500, log=True, steady=True, label="most inhibitor", help="The inhibitor stays within this"
    ),
}


# Lines that both formulas of the reaction share, indented to match the formulas that they are pasted into.
MADE = """made_a = a_production*diversity(0) - inhibitor - a_decay*activator
    made_b = b_production - activator - b_decay*inhibitor"""

reaction_diffusion = built_in(
    "reaction-diffusion",
    f"""
    1D
    next activator = 1/(1 + 2*a_diffusion)*(activator + a_diffusion*sides(activator)) + dt*made_a
    next inhibitor = 1/(1 + 2*b_diffusion)*(inhibitor + b_diffusion*sides(inhibitor)) + dt*made_b
    {MADE}
    limit activator = 0, max_intensity
    limit inhibitor = 0, max_inhibitor

    a_diffusion = 1 from 0.1 to 10  # How fast the activator spreads
    b_diffusion = 0.5 from 0.1 to 10  # How fast the inhibitor spreads
    """,
    description="Two substances that diffuse, and use each other up.",
    a_diffusion=Refinement(log=True, label="activator spread"),
    b_diffusion=Refinement(log=True, label="inhibitor spread"),
    **REACTION_PARAMETERS,
    dt=spacetime(2)["dt"],
    lively=False,
    is_never_nan=True,
    look={"palette": "savanna", "bands": 3, "head_start": 0, "pace": 20},
)


# Unless the two decays multiply to more than 1, one substance runs away.
BALANCED_PARAMETERS = REACTION_PARAMETERS | {
    name: REACTION_PARAMETERS[name].with_default(2) for name in ("a_decay", "b_decay")
}


reaction_wave = built_in(
    "reaction-wave",
    f"""
    1D
    activator'' = laplace(activator) + 1/dt*made_a
    inhibitor'' = laplace(inhibitor) + 1/dt*made_b
    {MADE}
    limit activator = max_intensity
    limit inhibitor = max_inhibitor
    """,
    description="The same two substances, travelling as waves.",
    **BALANCED_PARAMETERS,
    **spacetime(2),
    is_never_nan=True,
    look={"palette": "moss", "detail": 2},
)


pair = built_in(
    "pair",
    """
    first' = (dt/dx)^2*(sides(first) + (a_feedback if first < a_level else -a_feedback)*first)
    second' = (dt/dx)^2*(sides(second) + (b_feedback if second < b_level else -b_feedback)*second)
    limit first, second = max_intensity

    a_level = 10 from 0 to 100  # Above this, the first variable's feedback changes sign
    a_feedback = 0.4 from 0 to 100  # How much the first variable feeds on itself
    b_level = 20 from 0 to 100  # Above this, the second variable's feedback changes sign
    b_feedback = 0.4 from 0 to 100  # How much the second variable feeds on itself
    """,
    description="Two separate layers that feed on their neighbours, and freeze into domains.",
    a_level=Refinement(label="first threshold"),
    b_level=Refinement(label="second threshold"),
    a_feedback=Refinement(log=True, label="first feedback"),
    b_feedback=Refinement(log=True, label="second feedback"),
    **spacetime(2),
    max_intensity=intensity(32),
    start="random",
    lively=False,
    is_never_nan=True,
    look={"palette": "dusk", "detail": 1},
)
