"""Presets that were made for the screensaver."""

from typing import Any

import numpy as np

from tca.sim.builtin import activator_inhibitor, creatures, oscillators, physics
from tca.sim.discrete.starts import SPECK
from tca.sim.notations import parse_rule
from tca.sim.parameters import Settings
from tca.sim.recipe import FIT_ALL, FOLLOWED, SMALLEST, Preset

GOSPER_GUN = """
    000000000000000000000000100000000000
    000000000000000000000010100000000000
    000000000000110000001100000000000011
    000000000001000100001100000000000011
    110000000010000010001100000000000000
    110000000010001011000010100000000000
    000000000010000010000000100000000000
    000000000001000100000000000000000000
    000000000000110000000000000000000000
"""


def _speck(name: str, rule: str, description: str, pace: float, head_start: int = 8, **values: Any) -> Preset:
    look = {**FOLLOWED, "pace": pace, "head_start": head_start}
    return Preset(name, parse_rule(rule), description, SPECK | values, look)


def _kaleidoscope(name: str, rule: str, description: str) -> Preset:
    """It is shown whole, since its middle may empty."""
    look = {"pace": 6, "head_start": 60, "colouring": "distance", "palette": "sunset", "detail": FIT_ALL}
    return Preset(name, parse_rule(rule), description, {"start": "mirrored", "bounds": 40}, look)


def _machine(name: str, rule: str, description: str, formation: str, pace: float, head_start: int) -> Preset:
    look = {**FOLLOWED, "colouring": "glow", "pace": pace, "head_start": head_start}
    return Preset(name, parse_rule(rule), description, {"edge": "endless", "formation": formation}, look)


def _eight_guns() -> str:
    """Bill Gosper's gun, which fires down and to the right, with its seven mirror images."""
    quarter = np.zeros((50, 50), np.uint8)
    quarter[3:12, 14:] = [list(map(int, row)) for row in GOSPER_GUN.split()]
    cells = np.pad(quarter | quarter.T, ((49, 0), (49, 0)), "reflect")
    return ".".join("".join(map(str, row)) for row in cells.tolist())


def _from(base: Preset, name: str, description: str, values: Settings, **look: Any) -> Preset:
    return Preset(name, base.rule, description, {**base.values, **values}, {**base.look, **look})


def _ripples(name: str, count: int, radius: int, frequency: float) -> Preset:
    """The sources stand in a ring."""
    angles = np.arange(count) * 2 * np.pi / count
    places = np.rint(np.array(SMALLEST) / 2 + radius * np.c_[np.sin(angles), -np.cos(angles)]).astype(int)
    values = {"generators": "; ".join(f"{x},{y},0.8,{frequency}" for x, y in places)}
    look = {"contrast": 3, "detail": 1.4, "pace": 30, "head_start": 200, "show_generators": False}
    return _from(oscillators.ripple_tank, name, f"{count} sources send out rings, which interfere.", values, **look)


def _meeting(code: str, pace: int) -> Preset:
    base = next(each for each in creatures.CREATURES if each.name == code)
    values = {"count": 4, "kaleidoscope": True, "steps": 100, "radius": 20}
    return _from(
        base, f"{code}s", "Four creatures of Lenia meet, and grow into one.", values, pace=pace, detail=FIT_ALL
    )


def _snow(name: str, description: str, humidity: float, frost: float, pace: int, head_start: int) -> Preset:
    values, look = {"humidity": humidity, "frost": frost}, {"pace": pace, "head_start": head_start}
    return Preset(name, physics.snowflake, description, values, look)


# fmt: off
ORNAMENTS = [
    _speck("mice", "B37/S1234", "A maze grows, and mice run in its corridors.", 6),
    _speck("labyrinth", "B3/S2345", "Walls close round a speck of soup, ring after ring.", 4, 20),
    _speck("medallion", "B35/S234578", "A soup churns at its rim, and hardens inside.", 4),
    _speck("ulams-tree", "B1/S01234V", "Cells with one neighbour are born, and never die.", 1.3, 18,
           bounds=5, density=0.5),
    _speck("lace", "B1/S012345678", "A few cells spread into lace.", 1, 18, bounds=5, density=0.5),
    _speck("fretwork", "B17/S012347", "A few cells branch at right angles.", 1, 18, bounds=5, density=0.5),
    _kaleidoscope("frozen-spirals", "356/23/6", "A symmetric soup sends out sharp diamonds."),
    _kaleidoscope("starbows", "347/23/8", "Rings of flame spread from a symmetric soup."),
    _kaleidoscope("belzhab", "23/23/8", "A symmetric soup winds itself into square scrolls."),
    _machine("glider-guns", "life", "Eight guns fire gliders for ever.", _eight_guns(), 8, 30),
    _machine("diamond-breeder", "6/246/3", "Breeders fly apart, and fill a diamond with gliders.",
             "112211.010010.110011.111111.111111.110011.010010.112211", 1.3, 12),
    Preset("square-spirals", parse_rule("cca"), "David Griffeath's fourteen colours, each of which eats another.",
           look={"pace": 8, "head_start": 500, "colouring": "distance"}),
    Preset("crystal", parse_rule("3D0..26/1"), "Cubes with one neighbour are born, and a crystal grows.",
           {"start": "one", "edge": "fixed"},
           {"view": "voxels", "colouring": "distance", "material": "bright-multicolour", "pace": 0.85,
            "head_start": 3, "turn": 15, "spin": 2, "tilt": 35, "distance": 0.8}),
    _from(activator_inhibitor.zhabo_worms, "filigree", "One chemical excites, another calms, and their fronts curl.",
          {"kaleidoscope": True}, contrast=1.6, pace=6, head_start=1500, detail=FIT_ALL),
    _snow("frost", "In damp air, a snow crystal grows like a fern.", 0.76, 0.0002, 8, 60),
    _snow("snow-plate", "In wet air, the branches of a snow crystal close up.", 0.85, 0.0001, 8, 25),
    _meeting("skimmer", 12),
    _meeting("circler", 8),
    _ripples("five-ripples", 5, 24, 2),
    _ripples("six-ripples", 6, 20, 3),
    _ripples("seven-ripples", 7, 30, 2),
]
# fmt: on
