"""Presets that were made for the screensaver.

A preset's values set its start: `bounds` is the side of the box that a random soup fills, and `formation` gives the
cells outright. In its look, `pace` is steps a second, `head_start` is the steps to hurry through at first, and
`detail` is the most cells to a pixel before the view is cropped.
"""

from typing import Any

import numpy as np

from tca.sim.builtin import activator_inhibitor, creatures, life, oscillators, physics
from tca.sim.discrete.starts import SMALL_SYMMETRIC_SOUP
from tca.sim.notations import parse_rule
from tca.sim.parameters import Settings
from tca.sim.recipe import DEFAULT_SIZE, FIT_ALL, FOLLOWING_LOOK, Preset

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
    """Make a preset that grows from a small soup, with the camera following it."""
    look = {**FOLLOWING_LOOK, "pace": pace, "head_start": head_start}
    return Preset(name, parse_rule(rule), description, SMALL_SYMMETRIC_SOUP | values, look)


def _kaleidoscope(name: str, rule: str, description: str) -> Preset:
    """Make a preset that starts from a symmetric soup. It is shown whole, since its middle may empty."""
    look = {"pace": 6, "head_start": 60, "colouring": "distance", "palette": "sunset", "detail": FIT_ALL}
    return Preset(name, parse_rule(rule), description, {"start": "mirrored", "bounds": 40}, look)


def _machine(name: str, rule: str, description: str, formation: str, pace: float, head_start: int) -> Preset:
    """Make a preset that runs a given pattern on the endless plane, with an afterglow."""
    look = {**FOLLOWING_LOOK, "colouring": "glow", "pace": pace, "head_start": head_start}
    return Preset(name, parse_rule(rule), description, {"edge": "endless", "formation": formation}, look)


def _eight_guns() -> str:
    """Lay out Bill Gosper's gun, which fires down and to the right, with its seven mirror images."""
    side = 50
    quarter = np.zeros((side, side), np.uint8)
    quarter[3:12, 14:] = [list(map(int, row)) for row in GOSPER_GUN.split()]
    quarter = quarter | quarter.T
    return life.formation_text(np.pad(quarter, ((side - 1, 0), (side - 1, 0)), "reflect"))


def _variation(base: Preset, name: str, description: str, values: Settings, **look: Any) -> Preset:
    """Make a preset from another, with some of its values and its look changed."""
    return Preset(name, base.rule, description, {**base.values, **values}, {**base.look, **look})


def _ripples(name: str, count: int, radius: int, frequency: float) -> Preset:
    """Make a ripple tank whose sources stand in a ring, round the middle of the smallest world."""
    angles = np.arange(count) * 2 * np.pi / count
    directions = np.column_stack([np.sin(angles), -np.cos(angles)])
    places = np.rint(np.array(DEFAULT_SIZE) / 2 + radius * directions).astype(int)
    amplitude = 0.8
    values = {"generators": "; ".join(f"{x},{y},{amplitude},{frequency}" for x, y in places)}
    look = {"contrast": 3, "detail": 1.4, "pace": 30, "head_start": 200, "show_generators": False}
    return _variation(
        oscillators.ripple_tank, name, f"{count} sources send out rings, which interfere.", values, **look
    )


def _meeting(code: str, pace: int) -> Preset:
    """Make a preset in which four mirror images of one of Lenia's creatures meet."""
    base = next(preset for preset in creatures.CREATURES if preset.name == code)
    values = {"count": 4, "kaleidoscope": True, "steps": 100, "radius": 20}
    return _variation(
        base, f"{code}s", "Four creatures of Lenia meet, and grow into one.", values, pace=pace, detail=FIT_ALL
    )


def _snow(name: str, description: str, humidity: float, frost: float, pace: int, head_start: int) -> Preset:
    values = {"humidity": humidity, "frost": frost}
    look = {"pace": pace, "head_start": head_start}
    return Preset(name, physics.snowflake, description, values, look)


ORNAMENTS = [
    _speck("mice", "B37/S1234", "A maze grows, and mice run in its corridors.", pace=6),
    _speck("labyrinth", "B3/S2345", "Walls close round a speck of soup, ring after ring.", pace=4, head_start=20),
    _speck("medallion", "B35/S234578", "A soup churns at its rim, and hardens inside.", pace=4),
    _speck(
        "ulams-tree",
        "B1/S01234V",
        "Cells with one neighbour are born, and never die.",
        pace=1.3,
        head_start=18,
        bounds=5,
        density=0.5,
    ),
    _speck("lace", "B1/S012345678", "A few cells spread into lace.", pace=1, head_start=18, bounds=5, density=0.5),
    _speck(
        "fretwork", "B17/S012347", "A few cells branch at right angles.", pace=1, head_start=18, bounds=5, density=0.5
    ),
    _kaleidoscope("frozen-spirals", "356/23/6", "A symmetric soup sends out sharp diamonds."),
    _kaleidoscope("starbows", "347/23/8", "Rings of flame spread from a symmetric soup."),
    _kaleidoscope("belzhab", "23/23/8", "A symmetric soup winds itself into square scrolls."),
    _machine(
        "glider-guns", "life", "Eight guns fire gliders for ever.", formation=_eight_guns(), pace=8, head_start=30
    ),
    _machine(
        "diamond-breeder",
        "6/246/3",
        "Breeders fly apart, and fill a diamond with gliders.",
        formation="112211.010010.110011.111111.111111.110011.010010.112211",
        pace=1.3,
        head_start=12,
    ),
    Preset(
        "square-spirals",
        parse_rule("cca"),
        "David Griffeath's fourteen colours, each of which eats another.",
        look={"pace": 8, "head_start": 500, "colouring": "distance"},
    ),
    Preset(
        "crystal",
        parse_rule("3D0..26/1"),
        "Cubes with one neighbour are born, and a crystal grows.",
        {"start": "one", "edge": "fixed"},
        {
            "view": "voxels",
            "colouring": "distance",
            "material": "bright-multicolour",
            "pace": 0.85,
            "head_start": 3,
            "turn": 15,
            "spin": 2,
            "tilt": 35,
            "distance": 0.8,
        },
    ),
    _variation(
        activator_inhibitor.zhabo_worms,
        "filigree",
        "One chemical excites, another calms, and their fronts curl.",
        {"kaleidoscope": True},
        contrast=1.6,
        pace=6,
        head_start=1500,
        detail=FIT_ALL,
    ),
    _snow(
        "frost", "In damp air, a snow crystal grows like a fern.", humidity=0.76, frost=0.0002, pace=8, head_start=60
    ),
    _snow(
        "snow-plate",
        "In wet air, the branches of a snow crystal close up.",
        humidity=0.85,
        frost=0.0001,
        pace=8,
        head_start=25,
    ),
    _meeting("skimmer", pace=12),
    _meeting("circler", pace=8),
    _ripples("five-ripples", count=5, radius=24, frequency=2),
    _ripples("six-ripples", count=6, radius=20, frequency=3),
    _ripples("seven-ripples", count=7, radius=30, frequency=2),
]
