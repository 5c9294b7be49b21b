"""Well-known discrete rules, each with a start and colours that suit it."""

from typing import Any

import numpy as np

from tca.sim.discrete.pattern.apgcodes import decode
from tca.sim.notations import parse_rule
from tca.sim.recipe import FIT_ALL, Preset


def known(
    name: str,
    description: str,
    palette: str,
    pace: int = 20,
    head_start: int = 20,
    rule: str = "",
    is_sparse: bool = False,
    **values: Any,
) -> Preset:
    """A sparse world is shown whole, since its middle may be empty."""
    look = {"palette": palette, "pace": pace, "head_start": head_start} | ({"detail": FIT_ALL} if is_sparse else {})
    return Preset(name, parse_rule(rule or name), description, values, look)


def _bugs() -> str:
    """A formation of spaceships in three lanes. A soup of their rule mostly dies."""
    bug = decode("xq11_xossee777eessozsuvvvvy3vvvvusz13vvvvvusssuvvvvv31zx37fvvvvvvvf73").T
    cells = np.zeros((86, 150), np.uint8)
    for x, y, way in ((0, 0, 1), (100, 0, 1), (30, 33, -1), (130, 33, -1), (60, 66, 1)):
        cells[y : y + len(bug), x : x + bug.shape[1]] = bug[:, ::way]
    return ".".join("".join(map(str, row)) for row in cells.tolist())


life = known("life", "Conway's Game of Life.", "aurora", 15)
highlife = known("highlife", "Like Life, with a pattern that copies itself.", "lagoon", 15)
day_and_night = known("day-and-night", "Live and dead cells behave alike.", "dusk", density=0.5)
diamoeba = known("diamoeba", "Diamonds with restless edges.", "moss", is_sparse=True, density=0.49)
seeds = known("seeds", "Every cell dies at once, and still it explodes.", "ember", 10, 0, formation="0110.1001")
serviettes = known("serviettes", "A small block unfolds into Persian rugs.", "sunset", 5, 0, formation="11.11")
longlife = known("longlife", "Oscillators of very long period arise by themselves.", "glacier", density=0.2)
just_friends = known("just-friends", "David Bell's rule: birth from two that do not touch.", "orchid", density=0.2)
morley = known("morley", "Slow ships and puffers drift through a thin soup.", "neon", 15, density=0.4)
anneal = known("anneal", "A twisted vote, which melts noise into smooth blobs.", "glacier", 20, 5, density=0.5)
coral = known("coral", "Grows slowly, like a reef.", "sunset", 30, 60, bounds=40, density=0.45)
maze = known("maze", "Crystallises into corridors.", "moss", 8, 10, bounds=12)
brians_brain = known("brians-brain", "Silverman's rule, in which nearly everything flies.", "glacier", 15, 60)
star_wars = known("star-wars", "Fortresses that launch fleets.", "neon", 15, 80)
frogs = known("frogs", "Swarms that hop and merge.", "moss", 15)
fireworks = known("fireworks", "Bursts that fade in long trails.", "ember", 15, 40, density=0.004)
lava = known("lava", "Slow, glowing cells.", "ember", 15, 40, density=0.3)
bloomerang = known("bloomerang", "A kaleidoscope of soft curves.", "orchid", 15, 60, start="mirrored", bounds=40)
burst = known("burst", "Islands that flare.", "dusk", 15, 60, density=0.12)
two_step_brain = known("two-step-brain", "Maydwell's Brain, which alternates two steps.", "aurora", 15, 60)
ghost_life = known("ghost-life", "Two near relatives of Life take turns, in Modern CA's colours.", "neon", 15)
busy_brain = known("busy-brain", "Maydwell's teeming relative of Brian's Brain.", "sunset", 15, 60, density=0.5)
bosco = known("bosco", "Evans's bugs: Life, at a range of five.", "lagoon", 15, 25, is_sparse=True, density=0.47)
bugsmovie = known("bugsmovie", "Larger bugs, at a range of ten.", "sunset", 15, 0, is_sparse=True, formation=_bugs())
waffle = known("waffle", "A blob that grows a lattice.", "savanna", 8, 10, bounds=24, density=0.8, start="mirrored")
globe = known("globe", "A planet's churning weather.", "glacier", 10, 10, density=0.5)
majority = known("majority", "Every cell follows the crowd.", "orchid", 8, 0, is_sparse=True, density=0.5)
cyclic = known(
    "cyclic", "Colours that each eat the one before, until spirals rule.", "sunset", 15, 70, "cyclic-spirals"
)
excitable = known("greenberg-hastings", "Cells that fire, rest, and fire again in spirals.", "ember", 12, 40)
critters = known(
    "critters", "A rule that forgets nothing: gliders leave a blob, and bounce.", "aurora", 30, 0, bounds=30
)

CLOCKS_AND_GATE = """
    00123333330000000000000000000000000000
    03000000003333333333333000000000000000
    00333333330000000000000300000000000000
    00000000000000000000003333000000000000
    00000000000000000000003003333333333333
    00000000000000000000003333000000000000
    00003321330000000000000300000000000000
    00030000003333333333333000000000000000
    00003333330000000000000000000000000000
"""
wireworld = Preset(
    "wireworld",
    parse_rule("WireWorld"),
    "Two clocks send electrons into an exclusive-or gate.",
    {"formation": CLOCKS_AND_GATE},
    {"pace": 12, "zoom": 1},
)
pascals_triangle = Preset(
    "pascals-triangle",
    parse_rule("pascals-triangle"),
    "The odd numbers of Pascal's triangle, from a single cell.",
    {"start": "one"},
    {"head_start": 30},
)
