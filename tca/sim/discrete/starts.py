"""Makes the cells that a discrete world begins with when no file gives them, and declares the parameters for that."""

import re
from dataclasses import dataclass

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array, random_from
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region, check_array_size
from tca.sim.geometry.shapes import letters, mirrored
from tca.sim.parameters import Choice, Integer, Parameters, Real, Settings, Text
from tca.sim.recipe import Recipe

MAX_FORMATION_LENGTH = 65536
"""A limit on the characters of a formation."""
MAX_SOUP_SIDE = 2**14
MAX_START_OFFSET = 2**13
"""How many cells from the middle a start may be moved."""


@dataclass(frozen=True)
class Formation(Text):
    """A parameter that spells out some cells: a digit for each, with a dot or a space between rows."""

    def parse(self, value: object) -> str:
        text = ".".join(super().parse(value).split())
        if len(text) > MAX_FORMATION_LENGTH or not re.fullmatch("[0-8.]*", text):
            raise TcaError(f"{excerpt(text)} is not a formation: {self.describe()}")
        return text

    def describe(self) -> str:
        return "states 0 to 8, with a dot between rows, as in 010.001.111"


def _is_soup(values: Settings) -> bool:
    return not values["formation"] and values["start"] in ("random", "mirrored")


def _soup_side(label: str, help_text: str) -> Integer:
    return Integer(0, 0, MAX_SOUP_SIDE, log=True, restarts=True, when=_is_soup, label=label, help=help_text)


def _start_offset(label: str, help_text: str) -> Integer:
    return Integer(0, -MAX_START_OFFSET, MAX_START_OFFSET, restarts=True, label=label, help=help_text)


START_PARAMETERS: Parameters = {
    "start": Choice(
        "random", ("random", "mirrored", "one", "letters", "zero"), restarts=True, help="The pattern it begins with"
    ),
    "density": Real(0.35, 0, 1, restarts=True, when=_is_soup, help="The share of live cells in a random start"),
    "bounds": _soup_side("soup size", "The side of the box that a random start fills; 0 is all"),
    "bounds_height": _soup_side("soup height", "Its height, if not square"),
    "bounds_x": _start_offset("soup right", "Moves the start right of the middle"),
    "bounds_y": _start_offset("soup down", "Moves the start below the middle"),
    "formation": Formation("", restarts=True, label="own cells", help="Cells to begin with, in place of the start"),
}
"""The parameters that choose a discrete world's first cells.

Here `bounds` is the side of a soup, and has nothing to do with the `bounds` of a pattern.
"""
SMALL_SYMMETRIC_SOUP = {"edge": "endless", "start": "mirrored", "bounds": 14}
"""The values of the parameters for a small, symmetric soup on the endless plane."""


def make_start(recipe: Recipe, whole: Region, states: int, uses_all_states: bool) -> Pattern:
    """Make the first cells of a world that covers `whole`, under a rule with so many states.

    With `uses_all_states`, a soup has every state, all equally likely, and its density is ignored.
    """
    ndim = len(whole.size)
    cells = _start_array(recipe, check_array_size(whole), states, uses_all_states)
    if cells.max(initial=0) >= states:
        raise TcaError(f"formation: it has state {cells.max()}, and the rule has only 0 to {states - 1}")
    # A formation and the letters are 2D, and a single cell is 1D, whatever the world is.
    added_axes = (1,) * (ndim - cells.ndim)
    cells = cells.reshape(added_axes + cells.shape[-ndim:])
    centred = Pattern.of(cells, Region.centred(cells.shape[::-1]).origin)
    offset = (recipe.values["bounds_x"], recipe.values["bounds_y"]) + (0,) * (ndim - 2)
    return centred.moved(offset[:ndim])


def _start_array(recipe: Recipe, whole: Region, states: int, uses_all_states: bool) -> Array:
    values = recipe.values
    if values["formation"]:
        return _formation_array(values["formation"], ndim=len(whole.size))
    if values["start"] == "letters":
        return letters(whole.shape[-2:])
    if values["start"] == "one":
        return np.ones(1, bool)
    if not _is_soup(values):
        return np.zeros(1, bool)

    shape = _soup_shape(values, whole)
    rng = random_from(recipe.seed)
    # These are drawn even if they are replaced below. Skipping them would change the soup that each seed gives.
    cells: Array = rng.integers(256, size=shape, dtype=np.uint8) < round(256 * values["density"])
    if uses_all_states:
        cells = rng.integers(states, size=shape, dtype=np.uint8)
    return mirrored(cells) if values["start"] == "mirrored" else cells


def _formation_array(formation: str, ndim: int) -> Array:
    rows = formation.split(".")
    if ndim == 1:
        rows = rows[:1]
    width = max(map(len, rows))
    return np.array([[int(digit) for digit in row.ljust(width, "0")] for row in rows], np.uint8)


def _soup_shape(values: Settings, whole: Region) -> list[int]:
    """Return the shape of a soup's array, with x last. A wanted side of 0 means the whole side of the world."""
    size = []
    for axis, world_side in enumerate(whole.size):
        wanted_side = values["bounds"]
        if axis == 1 and values["bounds_height"]:
            wanted_side = values["bounds_height"]
        size.append(min(wanted_side or world_side, world_side))
    return size[::-1]
