"""The cells that a discrete world begins with, when no file gives them."""

import re
from dataclasses import dataclass

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array, random_from
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region, within_limit
from tca.sim.geometry.shapes import letters, mirrored
from tca.sim.parameters import Choice, Integer, Parameters, Real, Settings, Text
from tca.sim.recipe import Recipe


@dataclass(frozen=True)
class Formation(Text):
    def parse(self, value: object) -> str:
        text = ".".join(super().parse(value).split())
        if not re.fullmatch("[0-8.]{0,65536}", text):
            raise TcaError(f"{excerpt(text)} is not a formation: {self.describe()}")
        return text

    def describe(self) -> str:
        return "states 0 to 8, with a dot between rows, as in 010.001.111"


def _is_soup(values: Settings) -> bool:
    return not values["formation"] and values["start"] in ("random", "mirrored")


START: Parameters = {
    "start": Choice(
        "random", ("random", "mirrored", "one", "letters", "zero"), restarts=True, help="The pattern it begins with"
    ),
    "density": Real(0.35, 0, 1, restarts=True, when=_is_soup, help="The share of live cells in a random start"),
    "bounds": Integer(
        0,
        0,
        2**14,
        log=True,
        restarts=True,
        when=_is_soup,
        help="The side of the box that a random start fills; 0 is all",
    ),
    "bounds_height": Integer(0, 0, 2**14, log=True, restarts=True, when=_is_soup, help="Its height, if not square"),
    "bounds_x": Integer(0, -(2**13), 2**13, restarts=True, help="Moves the start right of the middle"),
    "bounds_y": Integer(0, -(2**13), 2**13, restarts=True, help="Moves the start below the middle"),
    "formation": Formation("", restarts=True, help="Cells to begin with, in place of the start"),
}
SPECK = {"edge": "endless", "start": "mirrored", "bounds": 14}
"""A small, symmetric soup on the endless plane."""


def start_of(recipe: Recipe, whole: Region, states: int, is_mixed: bool) -> Pattern:
    cells = _cells(recipe, within_limit(whole), states if is_mixed else 0)
    if cells.max(initial=0) >= states:
        raise TcaError(f"formation: it has state {cells.max()}, and the rule has only 0 to {states - 1}")
    cells = cells.reshape((1,) * (len(whole.size) - cells.ndim) + cells.shape[-len(whole.size) :])
    offset = (recipe.values["bounds_x"], recipe.values["bounds_y"], 0, 0, 0, 0)[: cells.ndim]
    return Pattern.of(cells, Region.centred(cells.shape[::-1]).origin).moved(offset)


def _cells(recipe: Recipe, whole: Region, states: int) -> Array:
    """With `states`, a soup has that many, all equally likely."""
    values = recipe.values
    if values["formation"]:
        rows = values["formation"].split(".")[: None if len(whole.size) > 1 else 1]
        return np.array([list(map(int, row.ljust(max(map(len, rows)), "0"))) for row in rows], np.uint8)
    if values["start"] == "letters":
        return letters(whole.shape[-2:])
    if not _is_soup(values):
        return np.full((1,), values["start"] == "one")
    wanted = [(values["bounds_height"] if axis == 1 else 0) or values["bounds"] for axis in range(len(whole.size))]
    shape = [min(side, bound or side) for side, bound in zip(whole.size, wanted, strict=True)][::-1]
    rng = random_from(recipe.seed)
    cells: Array = rng.integers(256, size=shape, dtype=np.uint8) < round(256 * values["density"])
    if states:
        cells = rng.integers(states, size=shape, dtype=np.uint8)
    return mirrored(cells) if values["start"] == "mirrored" else cells
