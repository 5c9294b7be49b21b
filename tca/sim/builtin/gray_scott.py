"""The Gray-Scott reaction, and its named regimes.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.parameters import Flag
from tca.sim.recipe import FIT_ALL, Preset

gray_scott = built_in(
    "gray-scott",
    """
    catalyst' = diffusion/2*laplace(catalyst) + made - (f + k)*catalyst
    food' = diffusion*laplace(food) - made + f*(1 - food)
    made = food*catalyst^2
    f = 0.062 - 0.056*y if map else feed
    k = 0.048 + 0.02*x if map else kill
    limit catalyst = 0, max_intensity
    start food = 1

    kill = 0.057 from 0 to 0.1  # How fast the catalyst decays
    feed = 0.029 from 0 to 0.15  # How fast food comes in, and all is washed out
    diffusion = 0.21 from 0.02 to 0.3  # How fast food spreads. The catalyst spreads half as fast
    """,
    description="A chemical that copies itself from food, and draws spots and mazes.",
    kill=Refinement(random=(0.055, 0.063)),
    feed=Refinement(random=(0.028, 0.044)),
    diffusion=Refinement(steady=True),
    map=Flag(False, steady=True, help="Pearson's map: kill grows from left to right, and feed from bottom to top"),
    max_intensity=intensity(1),
    start="drops",
    lively=False,
    is_never_nan=True,
    look={"palette": "lagoon", "pace": 400, "head_start": 400, "detail": 1},
)


def _regime(name: str, description: str, feed: float, kill: float, palette: str) -> Preset:
    """Make the preset for one point of Pearson's map."""
    return Preset(name, gray_scott, description, {"feed": feed, "kill": kill}, {"palette": palette})


REGIMES = [
    _regime(
        "mitosis", "Spots of a chemical that swell and divide like cells.", feed=0.0367, kill=0.0649, palette="aurora"
    ),
    _regime(
        "gray-scott-coral", "A reaction that branches like brain coral.", feed=0.0545, kill=0.062, palette="sunset"
    ),
    _regime("worms", "Chemical worms that lengthen, and never touch.", feed=0.054, kill=0.064, palette="ember"),
    _regime(
        "solitons", "Chemical spots that multiply until they fill the dish.", feed=0.03, kill=0.062, palette="glacier"
    ),
    _regime(
        "chemical-chaos", "Rings of a reaction that burn out and light again.", feed=0.014, kill=0.05, palette="ember"
    ),
    Preset(
        "u-skate",
        gray_scott,
        "Holes in a reaction that keep their shape and glide.",
        {"feed": 0.062, "kill": 0.06093, "start": "horseshoes", "diffusion": 0.164},
        {"palette": "dusk", "quantity": "food", "pace": 1000},
    ),
    Preset(
        "pearsons-map",
        gray_scott,
        "Every regime of the Gray-Scott reaction, side by side.",
        {"map": True},
        {"detail": FIT_ALL},
    ),
]
