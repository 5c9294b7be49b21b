"""What the screensaver shows. It chooses a kind of scene first, so that none crowds out the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from tca.files.library import built_in
from tca.files.opener import open_document
from tca.render.look import with_settings
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.recipe import FIT_ALL, SMALLEST, Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size

USUAL_SCREEN = Size(120, 72)
"""The pixels for which the paces and the creatures' radii are given."""
COOL, WARM = ("aurora", "glacier", "lagoon"), ("ember", "sunset", "dusk")
SAND = "#070b24 #f6b24a #0f7d92 #070b24" + " #0f7d92" * 5
"""Piles of four or more are toppling. They are dim, since bright ones would flash."""
FOLLOWED = {"follow": True, "detail": 1, "colouring": "distance"}
"""The camera pulls back until each cell is a pixel. Any further, and the cells would merge."""


class Kind(NamedTuple):
    name: str
    turns: int
    """How many scenes of each round are of this kind."""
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


def _scene(rule: str, name: str, caption: str, **settings: object) -> Recipe:
    return replace(with_settings(resolve(rule), settings), name=name, caption=caption)


def _soup(rule: str, name: str, caption: str, **settings: object) -> Recipe:
    """A small, symmetric one on the endless plane."""
    usual = {"edge": "endless", "start": "mirrored", "bounds": 14, "head_start": 8, **FOLLOWED}
    return _scene(rule, name, caption, **usual | settings)


def _kaleidoscope(rule: str, name: str, caption: str) -> Recipe:
    look = {"pace": 6, "head_start": 60, "colouring": "distance"}
    return _scene(rule, name, caption, start="mirrored", bounds=40, **look)


def _pattern(name: str, pace: float) -> Recipe:
    return open_document(name).recipes[0].with_look(pace=pace, **FOLLOWED)


def _guns() -> Recipe:
    """Bill Gosper's gun, which fires down and to the right, with its seven mirror images."""
    gun = _pattern("gosper-gun", 8).with_look(head_start=30, colouring="glow")
    places = built_in("gosper-gun").cells.moved_to((14, 3)).places
    images = np.concatenate([places[:, ::way] * signs for way in (1, -1) for signs in product((1, -1), repeat=2)])
    cells = Pattern.listed(images)
    return replace(gun, origin=SavedPattern(cells), name="Glider guns", caption="Eight guns fire gliders for ever.")


def _solid() -> Recipe:
    caption = "Cubes with one neighbour are born, and a crystal grows."
    camera = {"turn": 15, "spin": 2, "tilt": 35, "distance": 0.8}
    look = {"view": "voxels", "colouring": "distance", "material": "bright-multicolour"}
    return _scene("3D0..26/1", "Crystal", caption, start="one", edge="fixed", pace=0.85, **look, **camera)


def _glowing(rule: str, name: str, caption: str) -> Recipe:
    return _scene(rule, name, caption, start="mirrored", pace=5, head_start=30, colouring="glow")


def _growth() -> list[Recipe]:
    spreading = {"pace": 1, "bounds": 5, "density": 0.5, "head_start": 18}
    return [
        _soup("maze", "Maze", "A speck of soup crystallises into corridors.", pace=5, head_start=30),
        _soup("B37/S1234", "Mice", "A maze grows, and mice run in its corridors.", pace=6),
        _soup("B3/S2345", "Labyrinth", "Walls close round a speck of soup, ring after ring.", pace=5, head_start=30),
        _soup("B35/S234578", "Medallion", "A soup churns at its rim, and hardens inside.", pace=4),
        _soup(
            "B1/S01234V",
            "Ulam's tree",
            "Cells with one neighbour are born, and never die.",
            **spreading | {"pace": 1.3},
        ),
        _soup("B1/S012345678", "Lace", "A few cells spread into lace.", **spreading),
        _soup("B17/S012347", "Fretwork", "A few cells branch at right angles.", **spreading),
    ]


def _kaleidoscopes() -> list[Recipe]:
    return [
        _kaleidoscope("356/23/6", "Frozen spirals", "A symmetric soup sends out sharp diamonds."),
        _kaleidoscope("347/23/8", "Starbows", "Rings of flame spread from a symmetric soup."),
        _kaleidoscope("23/23/8", "Belzhab", "A symmetric soup winds itself into square scrolls."),
    ]


def _soups() -> list[Recipe]:
    return [
        _glowing("life", "Life", "Conway's Game of Life, from a symmetric soup."),
        _glowing("highlife", "HighLife", "Like Life, but six neighbours give birth too."),
        _glowing("drylife", "DryLife", "Like Life, but seven neighbours give birth too."),
    ]


def _rows() -> list[Recipe]:
    def pyramid(number: int) -> Recipe:
        caption = "One row of cells, with each step drawn below the one before."
        return _soup(f"W{number}", f"Rule {number}", caption, start="one", pace=3, head_start=12)

    scroll = _named("rule-150", view="scroll")[0]
    scrolling = replace(scroll, caption="One row of cells draws a fractal, as its past scrolls upward.")
    return [*map(pyramid, (30, 150, 182)), scrolling]


def _machines() -> list[Recipe]:
    return [
        _pattern("langtons-loops", 30).with_look(head_start=700, rule_colours=False),
        _guns(),
        _pattern("diamond-breeder", 1.3).with_look(head_start=12, colouring="glow"),
    ]


def _spirals() -> list[Recipe]:
    (hodge,) = _named("hodge", contrast=3, pace=6, head_start=800, kaleidoscope=True)
    (winfree,) = _named("winfree", contrast=3.2, kaleidoscope=True)
    squares = "David Griffeath's fourteen colours, each of which eats the one before."
    return [
        replace(hodge, size=Size(240, 144)),  # Each quarter needs room for a spiral.
        replace(winfree, size=Size(300, 180)),
        *_named("cyclic", pace=6, head_start=150, start="mirrored", colouring="distance", detail=1.4),
        _scene("cca", "Square spirals", squares, pace=8, head_start=500, colouring="distance"),
    ]


def _chemistry() -> list[Recipe]:
    fine = {"kaleidoscope": True, "diffusion": 0.1, "contrast": 2.6, "pace": 120}
    curls = {"kaleidoscope": True, "contrast": 1.6, "pace": 6, "head_start": 1500, "detail": FIT_ALL}
    return [
        *_named("gray-scott", head_start=1500, **fine),
        *_named("gray-scott-coral", head_start=4500, **fine),
        *_named("worms", contrast=1.4, pace=250, head_start=5000),
        _scene("zhabo-worms", "Filigree", "One chemical excites, another calms, and their fronts curl.", **curls),
    ]


def _crystals() -> list[Recipe]:
    fern, plate = {"humidity": 0.76, "frost": 0.0002}, {"humidity": 0.85, "frost": 0.0001}
    return [
        *_named("snowflake", pace=8, head_start=150, humidity=0.7, frost=0.001),
        _scene("snowflake", "Frost", "In damp air, a snow crystal grows like a fern.", pace=6, head_start=110, **fern),
        _scene("snowflake", "Snow plate", "In wet air, its branches close up.", pace=4, head_start=80, **plate),
        *_named("diffusion-limited-aggregation", pace=150, head_start=1200),
        *_named("growing-sandpile", pace=220, head_start=7000, palette=SAND, bands=9),
    ]


def _creatures() -> list[Recipe]:
    def meeting(code: str, pace: int) -> Recipe:
        caption = "Four creatures of Lenia meet, and grow into one."
        settings = {"count": 4, "kaleidoscope": True, "steps": 100, "radius": 20, "pace": pace, "detail": FIT_ALL}
        return _scene(code, f"{code.title()}s", caption, **settings)

    radii = {"circler": 30, "skimmer": 40}
    alone = [
        _named(code, detail=FIT_ALL, count=1, radius=radius, pace=15, follow=True)[0] for code, radius in radii.items()
    ]
    return [*alone, meeting("skimmer", 12), meeting("circler", 8)]


def _ripples(count: int, name: str, radius: int, frequency: float) -> Recipe:
    """The sources stand in a ring."""
    angles = np.arange(count) * 2 * np.pi / count
    places = np.rint(np.array(SMALLEST) / 2 + radius * np.c_[np.sin(angles), -np.cos(angles)]).astype(int)
    sources = "; ".join(f"{x},{y},0.8,{frequency}" for x, y in places)
    look = {"contrast": 3, "detail": 1.4, "pace": 30, "head_start": 200, "show_generators": False}
    return _scene("ripple-tank", name, "Sources send out rings, which interfere.", generators=sources, **look)


@cache
def kinds() -> Sequence[Kind]:
    """No kind has more than 4 of the 32 turns, a tour's included."""
    ripples = [
        _ripples(5, "Five ripples", 24, 2),
        _ripples(6, "Six ripples", 20, 3),
        _ripples(7, "Seven ripples", 30, 2),
    ]
    return [
        Kind("spirals", 4, _spirals()),
        Kind("chemistry", 4, _chemistry(), fits_screen=True),
        Kind("crystals", 4, _crystals(), is_centred=True, grows=True),
        Kind("kaleidoscopes", 4, _kaleidoscopes(), is_centred=True),
        Kind("soups", 1, _soups(), COOL, fits_screen=True),
        Kind("growth", 4, _growth(), (*COOL, *WARM, "amber"), grows=True),
        Kind("machines", 1, _machines(), grows=True),
        Kind("creatures", 3, _creatures(), fits_screen=True),
        Kind("waves", 1, _named("wave", contrast=3.5, kaleidoscope=True), is_varied=True),
        Kind("ripples", 1, ripples, COOL, may_rise=True, is_centred=True),
        Kind("rows", 3, _rows()),
        Kind("solids", 1, [_solid()], ("aurora", "sunset", "dusk")),
    ]
