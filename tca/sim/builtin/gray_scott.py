"""The Gray-Scott reaction, and its named regimes."""

from tca.sim.continuous.cell import Cell, Values, corners, pick, sides
from tca.sim.continuous.decorator import rule
from tca.sim.parameters import Flag, Real
from tca.sim.recipe import FIT_ALL, Preset


def _curvature(u: Cell) -> float:
    """With the corners, so that patterns do not line up with the grid."""
    return (4 * sides(u) + corners(u) - 20 * u.c) * (1.0 / 6)


@rule(
    "gray-scott",
    kill=Real(0.057, 0, 0.1, random=(0.055, 0.063), help="How fast the catalyst decays"),
    feed=Real(0.029, 0, 0.15, random=(0.028, 0.044), help="How fast food comes in, and all is washed out"),
    diffusion=Real(0.21, 0.02, 0.3, steady=True, help="How fast food spreads. The catalyst spreads half as fast"),
    map=Flag(False, steady=True, help="Pearson's map: kill grows from left to right, and feed from bottom to top"),
    start="drops",
    rest=(1,),
    lively=False,
    look={"palette": "lagoon", "pace": 400, "head_start": 400, "detail": 1},
)
def gray_scott(catalyst: Cell, food: Cell, p: Values) -> tuple[float, float]:
    """A chemical that copies itself from food, and draws spots and mazes."""
    kill = p.kill + p.map * (0.048 + 0.02 * catalyst.x / catalyst.width - p.kill)
    feed = p.feed + p.map * (0.062 - 0.056 * catalyst.y / catalyst.height - p.feed)
    made = food.c * catalyst.c * catalyst.c
    new = catalyst.c + 0.5 * p.diffusion * _curvature(catalyst) + made - (feed + kill) * catalyst.c
    # Some processors are very slow with the tiniest numbers.
    return pick(new > 1e-12, new, 0.0), food.c + p.diffusion * _curvature(food) - made + feed * (1 - food.c)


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
