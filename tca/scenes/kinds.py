"""What the screensaver shows. It chooses a kind of scene first, so that none crowds out the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple, cast

import numpy as np

from tca.render.look import with_settings
from tca.sim import catalog
from tca.sim.discrete.building import from_list
from tca.sim.discrete.pattern import Pattern
from tca.sim.recipe import Recipe
from tca.user.opening import open_document

COOL, WARM = ("aurora", "glacier", "lagoon"), ("ember", "sunset", "dusk")
SAND = "#070b24 #2fd39a #0f7d92 #070b24" + " #7fe6b0" * 5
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
    fits_screen: bool = False
    """Whether a world is just as large as its pane, so that nothing happens out of sight."""


def _named(*names: str, **settings: object) -> list[Recipe]:
    return [with_settings(catalog.recipe_for(name), settings) for name in names]


def _captioned(recipe: Recipe, name: str, caption: str) -> Recipe:
    return replace(recipe, name=name, caption=caption)


def _soup(rule: str, name: str, caption: str, **settings: object) -> Recipe:
    """A small, symmetric one on the endless plane."""
    usual = {"edge": "endless", "start": "mirrored", "bounds": 14, "head_start": 8, **FOLLOWED}
    return _captioned(_named(rule, **usual | settings)[0], name, caption)


def _kaleidoscope(rule: str, name: str, caption: str, pace: int) -> Recipe:
    look = {"pace": pace, "head_start": 60, "colouring": "distance"}
    return _captioned(_named(rule, start="mirrored", bounds=40, **look)[0], name, caption)


def _pattern(name: str, pace: int) -> Recipe:
    return open_document(name).recipes[0].with_look(pace=pace, **FOLLOWED)


def _guns() -> Recipe:
    """Bill Gosper's gun, which fires down and to the right, with its seven mirror images."""
    gun = _pattern("gosper-gun", 8).with_look(head_start=30, colouring="glow")
    places = cast(Pattern, gun.origin).tree.listed()[0] + np.array([14, 3])
    images = np.concatenate([places[:, ::way] * signs for way in (1, -1) for signs in product((1, -1), repeat=2)])
    cells = from_list(images + 64, np.ones(len(images), np.uint8), (-64, -64))
    return _captioned(replace(gun, origin=Pattern(cells)), "Glider guns", "Eight guns fire gliders for ever.")


def _solid(name: str, caption: str, **camera: float) -> Recipe:
    look = {"view": "voxels", "colouring": "distance", "material": "bright-multicolour", "turn": 15, "spin": 2}
    return _captioned(_named("3D0..26/1", start="one", edge="fixed", pace=0.85, **look, **camera)[0], name, caption)


def _glowing(rule: str, name: str, caption: str) -> Recipe:
    return _captioned(_named(rule, start="mirrored", pace=5, head_start=30, colouring="glow")[0], name, caption)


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
        _kaleidoscope("bloomerang", "Bloomerang", "A kaleidoscope of soft curves.", 15),
        _kaleidoscope("347/23/8", "Starbows", "Rings of flame spread from a symmetric soup.", 6),
        _kaleidoscope("23/23/8", "Belzhab", "A symmetric soup winds itself into square scrolls.", 6),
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
    scrolling = _captioned(scroll, scroll.name, "One row of cells draws a fractal, as its past scrolls upward.")
    return [*map(pyramid, (30, 150, 182)), scrolling]


def _machines() -> list[Recipe]:
    return [
        _pattern("langtons-loops", 30).with_look(head_start=700, rule_colours=False),
        _guns(),
        _pattern("diamond-breeder", 2).with_look(head_start=14, colouring="glow"),
    ]


@cache
def kinds() -> Sequence[Kind]:
    """No kind has more than 4 of the 31 turns, a tour's included."""
    waves = _named("wave", contrast=3.5)
    (squares,) = _named("cca", pace=8, head_start=500, colouring="distance")
    spirals = [
        *_named("hodge", contrast=2.6, pace=8, head_start=800, start="pinwheel"),
        *_named("winfree", contrast=2.6),
        _captioned(squares, "Square spirals", "David Griffeath's fourteen colours, each of which eats the one before."),
        *_named("cyclic", pace=6, head_start=150, colouring="distance"),
    ]
    chemistry = [
        *_named("gray-scott", "gray-scott-coral", contrast=2.8, pace=250, head_start=2500),
        *_named("worms", contrast=1.4, pace=250, head_start=5000),
    ]
    (fern,) = _named("snowflake", pace=6, head_start=110, humidity=0.76, frost=0.0002)
    crystals = [
        *_named("snowflake", pace=8, head_start=150, humidity=0.7, frost=0.001),
        _captioned(fern, "Frost", "A snow crystal in damper air, where it grows like a fern."),
        *_named("diffusion-limited-aggregation", pace=150, head_start=1200),
        *_named("growing-sandpile", pace=220, head_start=7000, palette=SAND, bands=9),
    ]
    creatures = [
        *_named("circler", detail=0, count=1, radius=30, follow=True),
        *_named("lenia", detail=0, count=2, radius=24, pace=5, follow=True),
    ]
    solids = [
        _solid("Crystal", "Cubes with one neighbour are born, and a crystal grows.", tilt=35, distance=0.6),
        _solid("Gem", "A crystal grows from one cube, seen from above.", tilt=90, distance=0.7),
    ]
    return [
        Kind("spirals", 4, spirals),
        Kind("chemistry", 4, chemistry, fits_screen=True),
        Kind("crystals", 4, crystals, is_centred=True),
        Kind("kaleidoscopes", 4, _kaleidoscopes(), is_centred=True),
        Kind("soups", 2, _soups(), COOL, fits_screen=True),
        Kind("growth", 4, _growth(), (*COOL, *WARM, "amber")),
        Kind("machines", 1, _machines()),
        Kind("creatures", 2, creatures, fits_screen=True),
        Kind("waves", 1, waves, is_varied=True),
        Kind(
            "ripples",
            1,
            _named("ripple-tank", contrast=3, detail=1.4, show_generators=False),
            COOL,
            may_rise=True,
            is_centred=True,
        ),
        Kind("rows", 2, _rows()),
        Kind("solids", 1, solids, ("aurora", "sunset", "dusk")),
    ]
