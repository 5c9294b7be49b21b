"""Models of magnets, fires, crystals, crowds and grains. Their few states are stored as levels of a field."""

import math

from tca.sim.continuous.cell import Cell, Values, chance, pick, sides
from tca.sim.continuous.decorator import intensity, rule
from tca.sim.parameters import Real, Settings


def _crisp(palette: str, pace: int, **look: object) -> Settings:
    return {"palette": palette, "pace": pace, "detail": 1, "blend": False, **look}


def _in_colours(colours: str, pace: int, **look: object) -> Settings:
    """At even steps from 0 to the maximum."""
    anchors = [f"#{each}" for each in colours.split()]
    return _crisp(" ".join(anchors), pace, bands=len(anchors), range="positive", **look)


def _is_odd(number: float) -> bool:
    return int(number) & 1 == 1


@rule(
    "ising",
    temperature=Real(2.27, 0.1, 10, random=(1.5, 3), help="Below 2.269, the critical point, the magnets line up"),
    start="binary",
    lively=False,
    look=_in_colours("0b1030 e8793a", 60),
)
def ising(spin: Cell, p: Values) -> float:
    """Tiny magnets that copy their neighbours, while heat shakes them."""
    if _is_odd(spin.x + spin.y) != _is_odd(p.time % 2):  # Neighbours must not change at the same time.
        return spin.c
    return 1.0 if chance(spin) * (1 + math.exp((8 - 4 * sides(spin)) / p.temperature)) < 1 else 0.0


@rule(
    "forest-fire",
    growth=Real(0.008, 0, 1, log=True, help="The chance that a tree grows on bare ground"),
    lightning=Real(1.5e-5, 0, 1, log=True, help="The chance that a tree is struck"),
    start="binary",
    lively=False,
    look=_in_colours("070b08 123a1e 0e0808 6a1210 e0480e ffe9a0", 24, head_start=100),
)
def forest_fire(u: Cell, p: Values) -> float:
    """Trees grow back slowly, and lightning burns them down."""
    if u.c > 0.45:  # A fire is 1, and cools from there.
        return u.c - 0.06
    if u.c <= 0 or u.c > 0.3:
        return 0.2 if chance(u) < p.growth else 0.0
    return 1.0 if max(u.n, u.e, u.s, u.w) >= 1 or chance(u) < p.lightning else 0.2


@rule(
    "rock-paper-scissors",
    threshold=Real(2.3, 0, 8, help="A cell is beaten by more neighbours than this"),
    luck=Real(2, 0, 8, help="Up to so many more are needed, by chance"),
    start="uniform",
    lively=False,
    look=_in_colours("0c1030 1f7f96 f6b24a", 20, head_start=60),
)
def rock_paper_scissors(u: Cell, p: Values) -> float:
    """Three kinds, each of which eats the next, wind into spirals."""
    winner = (min(int(3 * u.c), 2) + 1) % 3
    foes = 0
    for neighbour in (u.n, u.e, u.s, u.w, u.ne, u.se, u.sw, u.nw):
        foes += min(int(3 * neighbour), 2) == winner
    return 0.5 * winner if foes > p.threshold + p.luck * chance(u) else u.c


@rule(
    "diffusion-limited-aggregation",
    vapour=Real(0.04, 0.001, 1, log=True, help="How much there is. The less, the slower and finer the branches"),
    start="point",
    lively=False,
    look=_crisp("ember", 500, range="positive", head_start=300),
)
def aggregation(crystal: Cell, used: Cell, p: Values) -> tuple[float, float]:
    """Drifting vapour sticks where it first touches, and grows a tree."""
    after = 0.2 * (used.c + sides(used))  # The crystal uses up all the vapour that reaches it.
    sticks = (sides(crystal) > 0) & (chance(crystal) < p.vapour * (1 - after))
    aged = crystal.c - 0.0004 * (crystal.c - 0.35)
    return pick(crystal.c > 0, aged, pick(sticks, 1.0, 0.0)), pick(crystal.c > 0, 1.0, after)


def _hexagon(u: Cell) -> tuple[float, float, float, float, float, float]:
    """Its six neighbours, if odd rows lie half a cell to the right."""
    return (u.n, u.e, u.s, u.w, u.ne, u.se) if _is_odd(u.y) else (u.n, u.e, u.s, u.w, u.nw, u.sw)


@rule(
    "snowflake",
    humidity=Real(0.45, 0.05, 0.95, random=(0.3, 0.6), help="The vapour in the air at the start"),
    frost=Real(0.0001, 0, 0.1, log=True, help="Water added at each step, where there is ice and beside it"),
    max_intensity=intensity(3),
    start="point",
    lively=False,
    look=_crisp("glacier", 90, head_start=300),
)
def snowflake(ice: Cell, water: Cell, drifting: Cell, p: Values) -> tuple[float, float, float]:
    """Clifford Reiter's snow crystal, which grows on hexagons from damp air."""
    touches = ice.c > 0 or max(_hexagon(ice)) > 0
    if not _is_odd(p.time % 2):  # Even steps find the water that is free to drift, and odd ones move it.
        held = water.c if p.time > 0 else (1.0 if ice.c > 0 else p.humidity)
        return ice.c, held, 0.0 if touches else held
    around = _hexagon(drifting)
    arriving = (around[0] + around[1] + around[2] + around[3] + around[4] + around[5]) / 12
    total = water.c - drifting.c / 2 + arriving + (p.frost if touches else 0.0)
    return (1.0 + 1 / (1 + 30 * abs(total - 1)) if total >= 1 else 0.0), total, 0.0


@rule(
    "traffic",
    density=Real(0.33, 0, 1, restarts=True, help="The share of the streets that have a car. Above a third they jam"),
    start="uniform",
    lively=False,
    look=_in_colours("080a18 2a9fd8 ffa53a", 60, head_start=600),
)
def traffic(u: Cell, p: Values) -> float:
    """Cars going east and cars going south take turns, and jams form."""
    if p.time == 0 and u.c != 0 and u.c != 0.5 and u.c != 1:  # The first step turns noise into cars.
        return 0.0 if u.c >= p.density else 0.5 if u.c < p.density / 2 else 1.0
    kind, behind, ahead = (0.5, u.w, u.e) if _is_odd(p.time % 2) else (1.0, u.n, u.s)
    return pick(u.c == 0, pick(behind == kind, kind, 0.0), pick((u.c == kind) & (ahead == 0), 0.0, u.c))


def _fallen(left: float, right: float, below_left: float, below_right: float) -> tuple[float, float, float, float]:
    """A 2x2 block after its grains have dropped, or else slid. Anything up to 0.25 is a ledge."""
    if left > 0.25 and below_left == 0:
        left, below_left = 0.0, left
    if right > 0.25 and below_right == 0:
        right, below_right = 0.0, right
    if left > 0.25 and right == 0 and below_right == 0:
        left, below_right = 0.0, left
    if right > 0.25 and left == 0 and below_left == 0:
        right, below_left = 0.0, right
    return left, right, below_left, below_right


@rule("falling-sand", start="ledges", lively=False, look=_in_colours("0a0a1e 56608a b3402a f07a30 ffc25a fff0c0", 30))
def falling_sand(u: Cell, p: Values) -> float:
    """Grains that drop, slide and heap up on ledges."""
    shift = int(p.time % 2)
    is_right, is_lower = _is_odd(u.x + shift), _is_odd(u.y + shift)
    # On a side of odd length, one row or column has no partner, and waits.
    if (_is_odd(u.width) and u.x == (0 if shift else u.width - 1)) or (
        _is_odd(u.height) and u.y == (0 if shift else u.height - 1)
    ):
        return u.c
    if is_lower:
        return _fallen(u.nw, u.n, u.w, u.c)[3] if is_right else _fallen(u.n, u.ne, u.c, u.e)[2]
    return _fallen(u.w, u.c, u.sw, u.s)[1] if is_right else _fallen(u.c, u.e, u.s, u.se)[0]


@rule(
    "growing-sandpile",
    max_intensity=intensity(8),
    start="zero",
    lively=False,
    look=_in_colours("070b24 f6b24a d8483f 1b2a6b 4fd0c8 fff0c0 fff0c0 fff0c0 fff0c0", 400),
)
def growing_sandpile(u: Cell, p: Values) -> float:
    """Sand poured on one point topples outward into a fractal."""
    received = (u.n >= 4) + (u.e >= 4) + (u.s >= 4) + (u.w >= 4)
    is_poured = (u.x == u.width // 2) & (u.y == u.height // 2) & (u.c + received < 8)
    return u.c - 4 * (u.c >= 4) + received + is_poured
