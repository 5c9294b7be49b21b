"""The Gray-Scott reaction, and its named regimes."""

from tca.sim.continuous.formulas.rule import built_in
from tca.sim.parameters import Flag, Real
from tca.sim.recipe import FIT_ALL, Preset

gray_scott = built_in(
    "gray-scott",
    "A chemical that copies itself from food, and draws spots and mazes.",
    """
    catalyst' = diffusion/2*laplace(catalyst) + made - (f + k)*catalyst
    food' = diffusion*laplace(food) - made + f*(1 - food)
    made = food*catalyst^2
    f = 0.062 - 0.056*y if map else feed
    k = 0.048 + 0.02*x if map else kill
    limit catalyst = 0, max_intensity
    start food = 1
    """,
    kill=Real(0.057, 0, 0.1, random=(0.055, 0.063), help="How fast the catalyst decays"),
    feed=Real(0.029, 0, 0.15, random=(0.028, 0.044), help="How fast food comes in, and all is washed out"),
    diffusion=Real(0.21, 0.02, 0.3, steady=True, help="How fast food spreads. The catalyst spreads half as fast"),
    map=Flag(False, steady=True, help="Pearson's map: kill grows from left to right, and feed from bottom to top"),
    start="drops",
    lively=False,
    look={"palette": "lagoon", "pace": 400, "head_start": 400, "detail": 1},
)


def _regime(name: str, description: str, feed: float, kill: float, palette: str) -> Preset:
    return Preset(name, gray_scott, description, {"feed": feed, "kill": kill}, {"palette": palette})


REGIMES = [
    _regime("mitosis", "Spots of a chemical that swell and divide like cells.", 0.0367, 0.0649, "aurora"),
    _regime("gray-scott-coral", "A reaction that branches like brain coral.", 0.0545, 0.062, "sunset"),
    _regime("worms", "Chemical worms that lengthen, and never touch.", 0.054, 0.064, "ember"),
    _regime("solitons", "Chemical spots that multiply until they fill the dish.", 0.03, 0.062, "glacier"),
    _regime("chemical-chaos", "Rings of a reaction that burn out and light again.", 0.014, 0.05, "ember"),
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
