"""The table of classic scenes, sorted into kinds. A kind is chosen first, so that none crowds out the others.

The settings here were tuned by eye. `pace` is in steps a second, and `head_start` is the steps that are taken before
the scene is shown. `detail` is the cells to a pixel.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tca.files.opener import open_document
from tca.render.look import with_settings
from tca.sim.discrete.starts import SMALL_SYMMETRIC_SOUP
from tca.sim.recipe import FIT_ALL, FOLLOWING_LOOK, Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size

USUAL_SCREEN = Size(120, 72)
"""The screen, in pixels, for which the paces and the creatures' radii are given."""
COOL_PALETTES = ("aurora", "glacier", "lagoon")
WARM_PALETTES = ("ember", "sunset", "dusk")
LOOPS_FILE = "langtons-loops"
"""The one classic scene that is a file of the library."""
SAND_PALETTE = "#070b24 #f6b24a #0f7d92 #070b24" + " #0f7d92" * 5
"""A colour for each height of pile. Those of four or more are toppling, and are dim because bright ones would flash."""


class Kind(NamedTuple):
    """A group of classic scenes that look alike, and how they are fitted to a pane."""

    name: str
    turns: int
    """How often this kind comes up: its number of cards in the `Deck` from which kinds are drawn."""
    recipes: Sequence[Recipe]
    palettes: Sequence[str] = (*COOL_PALETTES, *WARM_PALETTES)
    """The palettes that suit it. Each has a dark background."""
    is_varied: bool = False
    """Whether its parameters are drawn anew each time. Otherwise only the seed changes."""
    may_be_landscape: bool = False
    """Whether the scene is sometimes shown in 3D, when the settings leave that open."""
    is_centred: bool = False
    """Whether the pattern grows from the middle, and so would look lost in a large world."""
    grows: bool = False
    """Whether the pattern spreads until it fills the screen. On a small one it goes slower, to last as long."""
    fits_screen: bool = False
    """Whether its world is just as large as its pane, so that nothing happens out of sight."""


def _recipe(name: str, **settings: object) -> Recipe:
    return with_settings(resolve(name), settings)


def _recipes(*names: str, **settings: object) -> list[Recipe]:
    return [_recipe(name, **settings) for name in names]


def _soups() -> list[Recipe]:
    life, highlife, drylife = _recipes(
        "life", "highlife", "drylife", start="mirrored", pace=5, head_start=30, colouring="glow"
    )
    return [life, highlife, replace(drylife, name="DryLife", caption="Like Life, but seven neighbours give birth too.")]


def _rows() -> list[Recipe]:
    pyramid = {**SMALL_SYMMETRIC_SOUP, **FOLLOWING_LOOK, "start": "one", "pace": 3, "head_start": 12}
    pyramid_caption = "One row of cells, with each step drawn below the one before."
    pyramids = [
        replace(_recipe(f"W{number}", **pyramid), name=f"Rule {number}", caption=pyramid_caption)
        for number in (30, 150, 182)
    ]
    fractal_caption = "One row of cells draws a fractal, as its past scrolls upward."
    return [*pyramids, replace(_recipe("rule-150", view="scroll"), caption=fractal_caption)]


def _spirals() -> list[Recipe]:
    hodge = _recipe("hodge", contrast=3, pace=6, head_start=800, kaleidoscope=True)
    winfree = _recipe("winfree", contrast=3.2, kaleidoscope=True)
    return [
        replace(hodge, size=Size(240, 144)),  # Each quarter of a kaleidoscope needs room for a spiral.
        replace(winfree, size=Size(300, 180)),
        _recipe("cyclic", pace=6, head_start=150, start="mirrored", colouring="distance", detail=1.4),
        _recipe("square-spirals"),
    ]


def _chemistry() -> list[Recipe]:
    finely_mirrored = {"kaleidoscope": True, "diffusion": 0.1, "contrast": 2.6}
    return [
        _recipe("gray-scott", head_start=700, pace=50, **finely_mirrored),
        _recipe("gray-scott-coral", head_start=1200, pace=60, **finely_mirrored),
        _recipe("worms", contrast=1.4, pace=250, head_start=5000),
        _recipe("filigree"),
    ]


def _crystals() -> list[Recipe]:
    return [
        _recipe("snowflake", pace=13, head_start=80, humidity=0.7, frost=0.001),
        *_recipes("frost", "snow-plate"),
        _recipe("diffusion-limited-aggregation", pace=150, head_start=1200),
        _recipe("growing-sandpile", pace=220, head_start=7000, palette=SAND_PALETTE, bands=9),
    ]


def _growth() -> list[Recipe]:
    return [
        *_recipes("mice", "labyrinth", "medallion", "ulams-tree", "lace", "fretwork"),
        _recipe("maze", **SMALL_SYMMETRIC_SOUP, **FOLLOWING_LOOK, pace=3.5, head_start=20),
    ]


def _machines() -> list[Recipe]:
    loops = (
        open_document(LOOPS_FILE).recipes[0].with_look(pace=30, head_start=700, rule_colours=False, **FOLLOWING_LOOK)
    )
    return [loops, *_recipes("glider-guns", "diamond-breeder")]


def _creatures() -> list[Recipe]:
    alone = {"radius": 30, "detail": FIT_ALL, "count": 1, "pace": 15}
    return [
        _recipe("circler", **alone, follow=True),
        _recipe("skimmer", **alone, follow=False),
        *_recipes("skimmers", "circlers"),
    ]


@cache
def kinds() -> Sequence[Kind]:
    """List every kind of classic scene. The recipes are made on the first call, so that an import stays quick."""
    kaleidoscopes = _recipes("frozen-spirals", "starbows", "belzhab", detail=1)
    ripples = _recipes("five-ripples", "six-ripples", "seven-ripples")
    return [
        Kind("spirals", 4, _spirals()),
        Kind("chemistry", 4, _chemistry(), fits_screen=True),
        Kind("crystals", 4, _crystals(), is_centred=True, grows=True),
        Kind("kaleidoscopes", 2, kaleidoscopes, is_centred=True),
        Kind("soups", 1, _soups(), COOL_PALETTES, fits_screen=True),
        Kind("growth", 3, _growth(), grows=True),
        Kind("machines", 2, _machines(), grows=True),
        Kind("creatures", 3, _creatures(), fits_screen=True),
        Kind("waves", 1, [_recipe("wave", contrast=3.5, kaleidoscope=True)], is_varied=True),
        Kind("ripples", 2, ripples, COOL_PALETTES, may_be_landscape=True, is_centred=True),
        Kind("rows", 2, _rows()),
        Kind("solids", 1, [_recipe("crystal")], ("aurora", "sunset", "dusk")),
    ]
