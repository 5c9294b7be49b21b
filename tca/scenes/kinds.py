"""The classic scenes. A kind is chosen first, so that none crowds out the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tca.files.opener import open_document
from tca.render.look import with_settings
from tca.sim.discrete.starts import SPECK
from tca.sim.recipe import FIT_ALL, FOLLOWED, Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size

USUAL_SCREEN = Size(120, 72)
"""The pixels for which the paces and the creatures' radii are given."""
COOL, WARM = ("aurora", "glacier", "lagoon"), ("ember", "sunset", "dusk")
LOOPS = "langtons-loops"
"""The one classic scene that is a file of the library."""
SAND = "#070b24 #f6b24a #0f7d92 #070b24" + " #0f7d92" * 5
"""Piles of four or more are toppling. They are dim, since bright ones would flash."""


class Kind(NamedTuple):
    name: str
    turns: int
    """How many classic scenes of each round are of this kind."""
    recipes: Sequence[Recipe]
    palettes: Sequence[str] = (*COOL, *WARM)
    """Each has a dark ground."""
    is_varied: bool = False
    """Whether its parameters are drawn anew, and it may be seen in other views. Otherwise only the seed changes."""
    may_rise: bool = False
    """Whether it is sometimes a landscape, without being asked."""
    is_centred: bool = False
    """Whether it grows from the middle, and so would look lost in a large world."""
    grows: bool = False
    """Whether it spreads until it fills the screen. On a small one it goes slower, to last as long."""
    fits_screen: bool = False
    """Whether a world is just as large as its pane, so that nothing happens out of sight."""


def _named(*names: str, **settings: object) -> list[Recipe]:
    return [with_settings(resolve(name), settings) for name in names]


def _captioned(recipes: list[Recipe], caption: str) -> list[Recipe]:
    return [replace(recipe, caption=caption) for recipe in recipes]


def _soups() -> list[Recipe]:
    soups = _named("life", "highlife", "drylife", start="mirrored", pace=5, head_start=30, colouring="glow")
    return [*soups[:2], replace(soups[2], name="DryLife", caption="Like Life, but seven neighbours give birth too.")]


def _rows() -> list[Recipe]:
    pyramid = {**SPECK, **FOLLOWED, "start": "one", "pace": 3, "head_start": 12}
    pyramids = [replace(_named(f"W{number}", **pyramid)[0], name=f"Rule {number}") for number in (30, 150, 182)]
    return [
        *_captioned(pyramids, "One row of cells, with each step drawn below the one before."),
        *_captioned(_named("rule-150", view="scroll"), "One row of cells draws a fractal, as its past scrolls upward."),
    ]


def _spirals() -> list[Recipe]:
    (hodge,) = _named("hodge", contrast=3, pace=6, head_start=800, kaleidoscope=True)
    (winfree,) = _named("winfree", contrast=3.2, kaleidoscope=True)
    return [
        replace(hodge, size=Size(240, 144)),  # Each quarter needs room for a spiral.
        replace(winfree, size=Size(300, 180)),
        *_named("cyclic", pace=6, head_start=150, start="mirrored", colouring="distance", detail=1.4),
        *_named("square-spirals"),
    ]


def _chemistry() -> list[Recipe]:
    fine = {"kaleidoscope": True, "diffusion": 0.1, "contrast": 2.6}
    return [
        *_named("gray-scott", head_start=700, pace=50, **fine),
        *_named("gray-scott-coral", head_start=1200, pace=60, **fine),
        *_named("worms", contrast=1.4, pace=250, head_start=5000),
        *_named("filigree"),
    ]


def _crystals() -> list[Recipe]:
    return [
        *_named("snowflake", pace=13, head_start=80, humidity=0.7, frost=0.001),
        *_named("frost", "snow-plate"),
        *_named("diffusion-limited-aggregation", pace=150, head_start=1200),
        *_named("growing-sandpile", pace=220, head_start=7000, palette=SAND, bands=9),
    ]


def _creatures() -> list[Recipe]:
    alone = {"detail": FIT_ALL, "count": 1, "pace": 15, "follow": True}
    return [
        *_named("circler", radius=30, **alone),
        *_named("skimmer", radius=30, **alone | {"follow": False}),
        *_named("skimmers", "circlers"),
    ]


@cache
def kinds() -> Sequence[Kind]:
    growth = _named("mice", "labyrinth", "medallion", "ulams-tree", "lace", "fretwork")
    growth += _named("maze", **SPECK, **FOLLOWED, pace=3.5, head_start=20)
    loops = open_document(LOOPS).recipes[0].with_look(pace=30, head_start=700, rule_colours=False, **FOLLOWED)
    ripples = _named("five-ripples", "six-ripples", "seven-ripples")
    return [
        Kind("spirals", 4, _spirals()),
        Kind("chemistry", 4, _chemistry(), fits_screen=True),
        Kind("crystals", 4, _crystals(), is_centred=True, grows=True),
        Kind("kaleidoscopes", 2, _named("frozen-spirals", "starbows", "belzhab", detail=1), is_centred=True),
        Kind("soups", 1, _soups(), COOL, fits_screen=True),
        Kind("growth", 3, growth, grows=True),
        Kind("machines", 2, [loops, *_named("glider-guns", "diamond-breeder")], grows=True),
        Kind("creatures", 3, _creatures(), fits_screen=True),
        Kind("waves", 1, _named("wave", contrast=3.5, kaleidoscope=True), is_varied=True),
        Kind("ripples", 2, ripples, COOL, may_rise=True, is_centred=True),
        Kind("rows", 2, _rows()),
        Kind("solids", 1, _named("crystal"), ("aurora", "sunset", "dusk")),
    ]
