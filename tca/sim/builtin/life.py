"""Well-known discrete rules, each with a start and colours that suit it."""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.apgcodes import decode
from tca.sim.notations import parse_rule
from tca.sim.recipe import FIT_ALL, Preset


def _preset(
    name: str,
    description: str,
    palette: str,
    pace: int = 20,
    head_start: int = 20,
    rule: str = "",
    is_sparse: bool = False,
    **values: Any,
) -> Preset:
    """Make the preset for a rule with a well-known name.

    Args:
        pace: Generations a second.
        head_start: Generations to hurry through after each new start.
        rule: The rule's name, if that is not the preset's.
        is_sparse: True to show the whole world, since its middle may be empty.
        values: The settings of its start. `bounds` is the side of the box that a random soup fills, and `formation`
            gives the cells outright, as `formation_text` writes them.
    """
    look: dict[str, Any] = {"palette": palette, "pace": pace, "head_start": head_start}
    if is_sparse:
        look["detail"] = FIT_ALL
    return Preset(name, parse_rule(rule or name), description, values, look)


def formation_text(cells: Array) -> str:
    """Write cells as the `formation` setting has them: a digit for each, and a full stop between rows."""
    return ".".join("".join(map(str, row)) for row in cells.tolist())


def _bugs() -> str:
    """Lay out Bugsmovie's spaceships in three lanes, since a soup of that rule mostly dies."""
    bug = decode("xq11_xossee777eessozsuvvvvy3vvvvusz13vvvvvusssuvvvvv31zx37fvvvvvvvf73").T
    oncoming_bug = np.fliplr(bug)
    height, width = bug.shape
    cells = np.zeros((86, 150), np.uint8)
    for x, y, ship in ((0, 0, bug), (100, 0, bug), (30, 33, oncoming_bug), (130, 33, oncoming_bug), (60, 66, bug)):
        cells[y : y + height, x : x + width] = ship
    return formation_text(cells)


life = _preset("life", "Conway's Game of Life.", "aurora", pace=15)
highlife = _preset("highlife", "Like Life, with a pattern that copies itself.", "lagoon", pace=15)
day_and_night = _preset("day-and-night", "Live and dead cells behave alike.", "dusk", density=0.5)
diamoeba = _preset("diamoeba", "Diamonds with restless edges.", "moss", is_sparse=True, density=0.49)
seeds = _preset(
    "seeds", "Every cell dies at once, and still it explodes.", "ember", pace=10, head_start=0, formation="0110.1001"
)
serviettes = _preset(
    "serviettes", "A small block unfolds into Persian rugs.", "sunset", pace=5, head_start=0, formation="11.11"
)
longlife = _preset("longlife", "Oscillators of very long period arise by themselves.", "glacier", density=0.2)
just_friends = _preset("just-friends", "David Bell's rule: birth from two that do not touch.", "orchid", density=0.2)
morley = _preset(
    "morley", "Slow ships and puffers drift through a thin soup.", "neon", pace=15, is_sparse=True, density=0.4
)
anneal = _preset(
    "anneal", "A twisted vote, which melts noise into smooth blobs.", "glacier", pace=20, head_start=5, density=0.5
)
coral = _preset("coral", "Grows slowly, like a reef.", "sunset", pace=30, head_start=60, bounds=40, density=0.45)
maze = _preset("maze", "Crystallises into corridors.", "moss", pace=8, head_start=10, bounds=12)
brians_brain = _preset(
    "brians-brain", "Silverman's rule, in which nearly everything flies.", "glacier", pace=15, head_start=60
)
star_wars = _preset("star-wars", "Fortresses that launch fleets.", "neon", pace=15, head_start=80)
frogs = _preset("frogs", "Swarms that hop and merge.", "moss", pace=15)
fireworks = _preset("fireworks", "Bursts that fade in long trails.", "ember", pace=15, head_start=40, density=0.004)
lava = _preset("lava", "Slow, glowing cells.", "ember", pace=15, head_start=40, density=0.3)
bloomerang = _preset(
    "bloomerang", "A kaleidoscope of soft curves.", "orchid", pace=15, head_start=60, start="mirrored", bounds=40
)
burst = _preset("burst", "Islands that flare.", "dusk", pace=15, head_start=60, density=0.12)
two_step_brain = _preset(
    "two-step-brain", "Maydwell's Brain, which alternates two steps.", "aurora", pace=15, head_start=60
)
ghost_life = _preset("ghost-life", "Two near relatives of Life take turns, in Modern CA's colours.", "neon", pace=15)
busy_brain = _preset(
    "busy-brain", "Maydwell's teeming relative of Brian's Brain.", "sunset", pace=15, head_start=60, density=0.5
)
bosco = _preset(
    "bosco", "Evans's bugs: Life, at a range of five.", "lagoon", pace=15, head_start=25, is_sparse=True, density=0.47
)
bugsmovie = _preset(
    "bugsmovie", "Larger bugs, at a range of ten.", "sunset", pace=15, head_start=0, is_sparse=True, formation=_bugs()
)
waffle = _preset(
    "waffle", "A blob that grows a lattice.", "savanna", pace=8, head_start=10, bounds=24, density=0.8, start="mirrored"
)
globe = _preset("globe", "A planet's churning weather.", "glacier", pace=10, head_start=10, density=0.5)
majority = _preset(
    "majority", "Every cell follows the crowd.", "orchid", pace=8, head_start=0, is_sparse=True, density=0.5
)
cyclic = _preset(
    "cyclic",
    "Colours that each eat the one before, until spirals rule.",
    "sunset",
    pace=15,
    head_start=70,
    rule="cyclic-spirals",
)
excitable = _preset(
    "greenberg-hastings", "Cells that fire, rest, and fire again in spirals.", "ember", pace=12, head_start=40
)
critters = _preset(
    "critters",
    "A rule that forgets nothing: gliders leave a blob, and bounce.",
    "aurora",
    pace=30,
    head_start=0,
    bounds=30,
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
