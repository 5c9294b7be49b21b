"""The settings of random scenes and of the screensaver: the profile's sections [randomize] and [saver].

A *scene* is what the screensaver shows at one time: a world for each of its panes. Each parameter's first argument is
its default. Next come the lowest and highest values of a number, or the options of a `Choice`.
"""

from tca.sim.parameters import Choice, Flag, Integer, Parameters, Real, Text, TextList
from tca.terminal.display import GRAPHICS

GRAPHICS_CHOICE = Choice("blocks", GRAPHICS, help="How pictures are drawn; auto is the sharpest that the terminal has")
VIEW_SETS = {"split": ("split",), "scroll": ("scroll",), "split-or-scroll": ("split", "scroll"), "all": ()}
"""The views that each choice of `views_1d` allows. An empty set allows them all."""

RANDOMIZE: Parameters = {
    "timed": Flag(False, label="change by itself", help="The lab changes scene by itself, as the screensaver does"),
    "interval": Real(30, 0.1, 3600, log=True, label="seconds a scene", help="Seconds that each scene lasts"),
    "parameters_only": Flag(
        False, label="keep the rules", help="The lab keeps each pane's rule and view, and redraws its parameters"
    ),
    "dimensions": Choice("both", ("both", "1d", "2d"), help="Which rules may be picked"),
    "cells": Choice("both", ("both", "analog", "digital"), help="Rules with continuous values, or discrete states"),
    "panes": Choice(1, (1, 4, 9, "mixed"), help="How many automata a scene has"),
    "views_1d": Choice("split-or-scroll", tuple(VIEW_SETS), label="views of 1D", help="How 1D rules may be shown"),
    "views_2d": Choice("both", ("both", "flat", "3d"), label="views of 2D", help="Whether 2D rules may be landscapes"),
    "colours": Flag(True, help="Each scene gets a new palette"),
    "palettes": Choice(
        "both",
        ("both", "modern", "retro"),
        label="look",
        help="Retro is CGA, EGA, VGA, a phosphor or text mode. Both is half and half",
    ),
    "bump": Flag(True, label="disturb the start", help="Ding the start of each wave"),
    "tour": Flag(
        True, label="patterns from files", help="Some scenes are patterns from Golly's library, if it is installed"
    ),
    "tour_folder": Text("", label="their folder", help="A folder of patterns to tour, in place of Golly's"),
    "use_favourites": Flag(True, help="Your favourites come back, and so do mutants of them"),
    "favourites": TextList((), help="Files that tca opens"),
}

SAVER: Parameters = {
    "fps": Integer(15, 1, 60, label="frames a second", help="The most frames drawn in a second"),
    "graphics": GRAPHICS_CHOICE,
    "transitions": Flag(True, help="Wipes and dissolves between scenes"),
    "cycle_colours": Flag(True, help="In some scenes the colours slowly shift"),
    "scanlines": Flag(False, help="Darken every other row of the modern scenes too"),
    "title_card": Flag(True, help="Name each scene as it begins"),
    "flash_guard": Flag(True, help="Never flash more than three times a second. The lab's timed scenes obey it too"),
    "ssh_kb_per_second": Integer(
        200, 1, 100_000, log=True, label="kB/s over SSH", help="The most that it sends over SSH"
    ),
}
