"""Parses the suffix with which a rule string names a bounded grid, as Golly spells it.

:P30,20         a plane, beyond whose edges all is dead; a side of 0 is endless
:T30,20         a torus
:T30+5,20       a torus whose top and bottom edges are joined with a shift of 5
:K30*,20        a Klein bottle; the star marks the side whose edges are joined with a twist
:C30,20         a cross-surface
:S30            a sphere
:T30,20,10      a plane or a torus of three to six dimensions
"""

import re
from dataclasses import replace
from typing import NamedTuple

from tca.errors import RuleError, TcaError
from tca.sim.geometry.grid import KLEIN_BOTTLE, PLANE, SPHERE, TORUS, Grid

FLAT_GRID = re.compile(
    r"""
    : (?: (?P<kind> [PTKCS] )
          (?: (?P<width> \d{1,10} ) (?P<width_star> \* )? (?P<width_shift> [+-]\d{1,10} )?
              (?: ,
                  (?: (?P<height> \d{1,10} ) (?P<height_star> \* )? (?P<height_shift> [+-]\d{1,10} )? )?
              )?
          )?
      )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
"""A 2D grid. Everything is optional, so that the end of the match shows where a bad suffix goes wrong."""
SOLID_GRID = re.compile(r":(?P<kind>[PT])(?P<sides>\d{1,10}(?:,\d{1,10}){2,5})$", re.IGNORECASE | re.ASCII)


class GridSide(NamedTuple):
    """The width or the height of a grid, as it was written."""

    length: int
    has_star: bool
    shift: int

    @property
    def klein_shift(self) -> int:
        """What Golly makes of a Klein bottle's shift: any shift is 1 on an even side, and nothing on an odd one."""
        return 1 if self.shift and self.length % 2 == 0 else 0

    @property
    def reduced_shift(self) -> int:
        """The shift without any whole turns round the grid. It keeps its sign."""
        if not self.shift:
            return 0
        remainder = abs(self.shift) % self.length
        return remainder if self.shift > 0 else -remainder


def parse_grid(text: str, start: int, typed: bool = False) -> Grid | None:
    """Parse the suffix whose colon is at offset `start`. Return None if it names the endless plane.

    In a file, a Klein bottle's shift means what Golly makes of it. If the user `typed` a shift that Golly would
    change, that is an error.
    """
    if solid := SOLID_GRID.match(text, start):
        return Grid(solid["kind"].upper(), tuple(map(int, solid["sides"].split(","))))
    suffix = FLAT_GRID.match(text, start)
    assert suffix
    if suffix.end() < len(text) or (suffix["kind"] and not suffix["width"]):
        raise RuleError(suffix.end(), "a grid is P, T, K, C or S and then its size, as in :T30,20")
    if not suffix["kind"]:
        return None
    kind = suffix["kind"].upper()
    width = GridSide(int(suffix["width"]), bool(suffix["width_star"]), int(suffix["width_shift"] or 0))
    height_length = int(suffix["height"] or width.length)
    height = GridSide(height_length, bool(suffix["height_star"]), int(suffix["height_shift"] or 0))
    if cause := _find_fault(kind, width, height, typed):
        raise RuleError(start + 1, cause)
    if not width.length and not height.length:
        return None
    if kind == KLEIN_BOTTLE:
        shifts = (width.klein_shift, height.klein_shift)
    else:
        shifts = (width.reduced_shift, height.reduced_shift)
    twisted_axis = 0 if width.has_star else 1
    return Grid(kind, (width.length, height.length), shifts, twisted_axis)


def _find_fault(kind: str, width: GridSide, height: GridSide, typed: bool) -> str:
    """Say why no grid of this kind can have these sides, or return an empty string if one can."""
    is_klein_bottle = kind == KLEIN_BOTTLE
    is_shifted = bool(width.shift or height.shift)
    twisted_side, straight_side = (width, height) if width.has_star else (height, width)
    max_stars = 1 if is_klein_bottle else 0
    if width.has_star + height.has_star > max_stars:
        return "only a Klein bottle has a star, and on just one side"
    if width.shift and height.shift:
        return "only one side may shift"
    if is_shifted and kind not in (TORUS, KLEIN_BOTTLE):
        return "only a torus or a Klein bottle can shift"
    if is_klein_bottle and straight_side.shift:
        return "a Klein bottle shifts on the side with the star"
    has_endless_side = not width.length or not height.length
    if has_endless_side and (kind not in (PLANE, TORUS) or is_shifted):
        return "only a plane or an unshifted torus can have an endless side"
    if typed and is_klein_bottle and twisted_side.shift != twisted_side.klein_shift:
        return "a Klein bottle shifts only by +1, on a side of even length"
    if kind == SPHERE and width.length != height.length:
        return "a sphere has one size, as in :S30"
    return ""


def split_grid(text: str) -> tuple[str, Grid | None]:
    """Split text such as `Langtons-Loops:T30,20` into the name of a rule and its grid."""
    text = text.strip()
    name, colon, _ = text.partition(":")
    grid = parse_grid(text, len(name)) if colon else None
    return name, grid


def change_grid(grid: Grid, edge: str, sides: tuple[int, ...]) -> Grid:
    """Return a grid with this size and this edge, `wrap` or `fixed`. It keeps its kind if it keeps its edge."""
    if edge != grid.edge:
        return Grid(TORUS if edge == "wrap" else PLANE, sides)
    resized = replace(grid, size=sides)
    if grid.kind == SPHERE and sides[0] != sides[1]:
        raise TcaError("a sphere's width and height are the same")
    if len(sides) != 2:
        return resized
    # What a shift comes to depends on the size, so spell the grid and parse it again.
    return parse_grid(str(resized), 0) or resized
