"""Models of magnets, fires, crystals, crowds and grains. Their few states are stored as levels of a field."""

from tca.sim.continuous.formulas.rule import built_in
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.parameters import Real, Settings


def _crisp(palette: str, pace: int, **look: object) -> Settings:
    return {"palette": palette, "pace": pace, "detail": 1, "blend": False, **look}


def _in_colours(colours: str, pace: int, **look: object) -> Settings:
    """At even steps from 0 to the maximum."""
    anchors = [f"#{each}" for each in colours.split()]
    return _crisp(" ".join(anchors), pace, bands=len(anchors), range="positive", **look)


ising = built_in(
    "ising",
    "Tiny magnets that copy their neighbours, while heat shakes them.",
    """
    next spin = flipped if (column + row) % 2 == time % 2 else spin
    flipped = chance(spin)*(1 + exp(4/temperature*(2 - sides(spin)))) < 1
    limit spin = max_intensity
    """,
    temperature=Real(2.27, 0.1, 10, random=(1.5, 3), help="Below 2.269, the critical point, the magnets line up"),
    start="binary",
    lively=False,
    look=_in_colours("0b1030 e8793a", 60),
)


forest_fire = built_in(
    "forest-fire",
    "Trees grow back slowly, and lightning burns them down.",
    """
    next u = u - 0.06 if burning else 0.2*(chance(u) < growth) if bare else 1 if caught else 0.2
    burning = u > 0.45  # A fire is 1, and cools from there
    bare = u <= 0 or u > 0.3
    caught = max(u.n, u.e, u.s, u.w) >= 1 or chance(u) < lightning
    limit u = max_intensity
    """,
    growth=Real(0.008, 0, 1, log=True, help="The chance that a tree grows on bare ground"),
    lightning=Real(1.5e-5, 0, 1, log=True, help="The chance that a tree is struck"),
    start="binary",
    lively=False,
    look=_in_colours("070b08 123a1e 0e0808 6a1210 e0480e ffe9a0", 24, head_start=100),
)


rock_paper_scissors = built_in(
    "rock-paper-scissors",
    "Three kinds, each of which eats the next, wind into spirals.",
    """
    next u = winner/2 if foes > threshold + luck*chance(u) else u
    kind = min(trunc(3*u), 2)
    winner = (kind + 1) % 3
    foes = ((kind.n == winner) + (kind.e == winner) + (kind.s == winner) + (kind.w == winner)
    + (kind.ne == winner) + (kind.se == winner) + (kind.sw == winner) + (kind.nw == winner))
    limit u = max_intensity
    """,
    threshold=Real(2.3, 0, 8, help="A cell is beaten by more neighbours than this"),
    luck=Real(2, 0, 8, help="Up to so many more are needed, by chance"),
    start="uniform",
    lively=False,
    look=_in_colours("0c1030 1f7f96 f6b24a", 20, head_start=60),
)


aggregation = built_in(
    "diffusion-limited-aggregation",
    "Drifting vapour sticks where it first touches, and grows a tree.",
    """
    next crystal = crystal - 0.0004*(crystal - 0.35) if crystal > 0 else sticks
    next used = 1 if crystal > 0 else after  # The crystal uses up all the vapour that reaches it
    after = 0.2*(used + sides(used))
    sticks = sides(crystal) > 0 and chance(crystal) < vapour*(1 - after)
    limit crystal = max_intensity
    """,
    vapour=Real(0.04, 0.001, 1, log=True, help="How much there is. The less, the slower and finer the branches"),
    start="point",
    lively=False,
    look=_crisp("ember", 500, range="positive", head_start=300),
)


snowflake = built_in(
    "snowflake",
    "Clifford Reiter's snow crystal, which grows on hexagons from damp air.",
    """
    next ice = (1 + 1/(1 + 30*abs(total - 1)) if total >= 1 else 0) if moving else ice
    next water = total if moving else held
    next drifting = 0 if moving or touches else held
    moving = time % 2  # Even steps find the water that is free to drift, and odd ones move it
    held = water if time > 0 else 1 if ice > 0 else humidity
    total = water - drifting/2 + arriving/12 + frost*touches
    odd = row % 2 == 1  # Those rows lie half a cell to the right
    arriving = sides(drifting) + (drifting.ne + drifting.se if odd else drifting.nw + drifting.sw)
    touches = max(ice, ice.n, ice.e, ice.s, ice.w, max(ice.ne, ice.se) if odd else max(ice.nw, ice.sw)) > 0
    limit ice = max_intensity
    """,
    humidity=Real(0.45, 0.05, 0.95, random=(0.3, 0.6), help="The vapour in the air at the start"),
    frost=Real(0.0001, 0, 0.1, log=True, help="Water added at each step, where there is ice and beside it"),
    max_intensity=intensity(3),
    start="point",
    lively=False,
    look=_crisp("glacier", 90, head_start=300),
)


traffic = built_in(
    "traffic",
    "Cars going east and cars going south take turns, and jams form.",
    """
    next u = car if time == 0 and u != 0 and u != 0.5 and u != 1 else moved
    car = 0 if u >= density else 0.5 if u < density/2 else 1  # The first step turns noise into cars
    moved = kind*(behind == kind) if u == 0 else 0 if u == kind and ahead == 0 else u
    east = time % 2
    kind = 0.5 if east else 1
    behind = u.w if east else u.n
    ahead = u.e if east else u.s
    limit u = max_intensity
    """,
    density=Real(0.33, 0, 1, restarts=True, help="The share of the streets that have a car. Above a third they jam"),
    start="uniform",
    lively=False,
    look=_in_colours("080a18 2a9fd8 ffa53a", 60, head_start=600),
)


falling_sand = built_in(
    "falling-sand",
    "Grains that drop, slide and heap up on ledges.",
    """
    next u = u if waits else (d.nw if right else c.n) if lower else b.w if right else a
    # The cells are in 2x2 blocks: a and b above c and d. Anything up to 0.25 is a ledge.
    right = column % 2 != time % 2
    lower = row % 2 != time % 2
    waits = (width % 2 == 1 and column == (0 if time % 2 else width - 1)
    or height % 2 == 1 and row == (0 if time % 2 else height - 1))
    drops = u > 0.25 and u.s == 0
    above = 0 if drops else u
    below = u if drops else u.s
    slides_right = above > 0.25 and above.e == 0 and below.e == 0
    slides_left = above.e > 0.25 and above == 0 and below == 0
    a = 0 if slides_right else above
    b = 0 if slides_left else above.e
    c = above.e if slides_left else below
    d = above if slides_right else below.e
    limit u = max_intensity
    """,
    start="ledges",
    lively=False,
    look=_in_colours("0a0a1e 56608a b3402a f07a30 ffc25a fff0c0", 30),
)


growing_sandpile = built_in(
    "growing-sandpile",
    "Sand poured on one point topples outward into a fractal.",
    """
    next u = u - 4*topples + sides(topples) + poured
    topples = u >= 4
    poured = column == width//2 and row == height//2 and u + sides(topples) < 8
    limit u = max_intensity
    """,
    max_intensity=intensity(8),
    start="zero",
    lively=False,
    look=_in_colours("070b24 f6b24a d8483f 1b2a6b 4fd0c8 fff0c0 fff0c0 fff0c0 fff0c0", 400),
)
