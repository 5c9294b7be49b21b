"""Models of magnets, fires, crystals, crowds and grains. Their few states are stored as values of a continuous cell.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.parameters import Settings


def _crisp_look(palette: str, pace: int, **look: object) -> Settings:
    """Make a look that draws each cell as a sharp block."""
    return {"palette": palette, "pace": pace, "detail": 1, "blend": False, **look}


def _look_in_colours(colours: str, pace: int, **look: object) -> Settings:
    """Make a crisp look whose colours, given in hexadecimal, lie at even steps from 0 to the maximum."""
    anchors = [f"#{colour}" for colour in colours.split()]
    return _crisp_look(" ".join(anchors), pace, bands=len(anchors), range="positive", **look)


ising = built_in(
    "ising",
    """
    next spin = flipped if (column + row) % 2 == time % 2 else spin
    flipped = chance(spin)*(1 + exp(4/temperature*(2 - sides(spin)))) < 1
    limit spin = max_intensity

    temperature = 2.27 from 0.1 to 10  # Below 2.269, the critical point, the magnets line up
    """,
    description="Tiny magnets that copy their neighbours, while heat shakes them.",
    temperature=Refinement(random=(1.5, 3)),
    max_intensity=intensity(1),
    start="binary",
    lively=False,
    is_never_nan=True,
    look=_look_in_colours("0b1030 e8793a", 60),
)


forest_fire = built_in(
    "forest-fire",
    """
    next u = u - 0.06 if burning else 0.2*(chance(u) < growth) if bare else 1 if caught else 0.2
    burning = u > 0.45  # A fire is 1, and cools from there
    bare = u <= 0 or u > 0.3
    caught = max(u.n, u.e, u.s, u.w) >= 1 or chance(u) < lightning
    limit u = max_intensity

    growth = 0.008 from 0 to 1  # The chance that a tree grows on bare ground
    lightning = 1.5e-5 from 0 to 1  # The chance that a tree is struck
    """,
    description="Trees grow back slowly, and lightning burns them down.",
    growth=Refinement(log=True),
    lightning=Refinement(log=True),
    max_intensity=intensity(1),
    start="binary",
    lively=False,
    is_never_nan=True,
    look=_look_in_colours("070b08 123a1e 0e0808 6a1210 e0480e ffe9a0", 24, head_start=100),
)


# The kinds 0, 1 and 2 are stored as 0, 0.5 and 1.
rock_paper_scissors = built_in(
    "rock-paper-scissors",
    """
    next u = winner/2 if foes > threshold + luck*chance(u) else u
    kind = min(trunc(3*u), 2)
    winner = (kind + 1) % 3
    foes = ((kind.n == winner) + (kind.e == winner) + (kind.s == winner) + (kind.w == winner)
    + (kind.ne == winner) + (kind.se == winner) + (kind.sw == winner) + (kind.nw == winner))
    limit u = max_intensity

    threshold = 2.3 from 0 to 8  # A cell is beaten by more neighbours than this
    luck = 2 from 0 to 8  # Up to so many more are needed, by chance
    """,
    description="Three kinds, each of which eats the next, wind into spirals.",
    max_intensity=intensity(1),
    start="uniform",
    lively=False,
    is_never_nan=True,
    look=_look_in_colours("0c1030 1f7f96 f6b24a", 20, head_start=60),
)


aggregation = built_in(
    "diffusion-limited-aggregation",
    """
    next crystal = crystal - 0.0004*(crystal - 0.35) if crystal > 0 else sticks
    next used = 1 if crystal > 0 else after  # The crystal uses up all the vapour that reaches it
    after = 0.2*(used + sides(used))
    sticks = sides(crystal) > 0 and chance(crystal) < vapour*(1 - after)
    limit crystal = max_intensity

    vapour = 0.04 from 0.001 to 1  # How much there is. The less, the slower and finer the branches
    """,
    description="Drifting vapour sticks where it first touches, and grows a tree.",
    vapour=Refinement(log=True),
    max_intensity=intensity(1),
    start="point",
    lively=False,
    is_never_nan=True,
    look=_crisp_look("ember", 500, range="positive", head_start=300),
)


snowflake = built_in(
    "snowflake",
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

    humidity = 0.45 from 0.05 to 0.95  # The vapour in the air at the start
    frost = 0.0001 from 0 to 0.1  # Water added at each step, where there is ice and beside it
    """,
    description="Clifford Reiter's snow crystal, which grows on hexagons from damp air.",
    humidity=Refinement(random=(0.3, 0.6)),
    frost=Refinement(log=True),
    max_intensity=intensity(3),
    start="point",
    lively=False,
    is_never_nan=True,
    look=_crisp_look("glacier", 90, head_start=300),
)


# A cell is 0 if it is empty, 0.5 for a car going east, and 1 for a car going south. `kind` is the one whose turn it is.
traffic = built_in(
    "traffic",
    """
    next u = car if time == 0 and u != 0 and u != 0.5 and u != 1 else moved
    car = 0 if u >= density else 0.5 if u < density/2 else 1  # The first step turns noise into cars
    moved = kind*(behind == kind) if u == 0 else 0 if u == kind and ahead == 0 else u
    east = time % 2
    kind = 0.5 if east else 1
    behind = u.w if east else u.n
    ahead = u.e if east else u.s
    limit u = max_intensity

    density = 0.33 from 0 to 1  # The share of the streets that have a car. Above a third they jam
    """,
    description="Cars going east and cars going south take turns, and jams form.",
    density=Refinement(restarts=True),
    max_intensity=intensity(1),
    start="uniform",
    lively=False,
    is_never_nan=True,
    look=_look_in_colours("080a18 2a9fd8 ffa53a", 60, head_start=600),
)


# The blocks shift by one cell at each step, and `right` and `lower` say where a cell is in its own. Every cell works
# out a, b, c and d as if it were the top left of a block, and takes its result from the cell that really is: the
# bottom right one takes d.nw. A cell `waits` if an odd width or height leaves it out of the blocks.
falling_sand = built_in(
    "falling-sand",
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
    description="Grains that drop, slide and heap up on ledges.",
    max_intensity=intensity(1),
    start="ledges",
    lively=False,
    is_never_nan=True,
    look=_look_in_colours("0a0a1e 56608a b3402a f07a30 ffc25a fff0c0", 30),
)


growing_sandpile = built_in(
    "growing-sandpile",
    """
    next u = u - 4*topples + sides(topples) + poured
    topples = u >= 4
    poured = column == width//2 and row == height//2 and u + sides(topples) < 8
    limit u = max_intensity
    """,
    description="Sand poured on one point topples outward into a fractal.",
    max_intensity=intensity(8),
    start="zero",
    lively=False,
    is_never_nan=True,
    look=_look_in_colours("070b24 f6b24a d8483f 1b2a6b 4fd0c8 fff0c0 fff0c0 fff0c0 fff0c0", 400),
)
