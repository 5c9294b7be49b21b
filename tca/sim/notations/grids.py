"""Reads the suffix that names a bounded grid, such as :T30+5,20."""

import re
from dataclasses import replace

from tca.errors import RuleError, TcaError
from tca.sim.geometry.grid import Grid

_SIDE = r"(\d{1,10})(\*?)([+-]\d{1,10})?"
_SUFFIX = re.compile(rf":(?:([PTKCS])(?:{_SIDE}(?:,(?:{_SIDE})?)?)?)?", re.IGNORECASE | re.ASCII)


def parse_grid(text: str, start: int, typed: bool = False) -> Grid | None:
    """In a file, a Klein bottle's shift means what Golly makes of it: 1 on an even side, and nothing on an odd one."""
    if solid := re.compile(r"(?i):([PT])(\d{1,10}(?:,\d{1,10}){2,5})$", re.ASCII).match(text, start):
        return Grid(solid[1].upper(), tuple(map(int, solid[2].split(","))))
    found = _SUFFIX.match(text, start)
    assert found
    if found.end() < len(text) or (found[1] and not found[2]):
        raise RuleError(found.end(), "a grid is P, T, K, C or S and then its size, as in :T30,20")
    if not found[1]:
        return None
    kind = found[1].upper()
    size = (int(found[2]), int(found[5] or found[2]))
    stars = (bool(found[3]), bool(found[6]))
    shifts = [int(found[4] or 0), int(found[7] or 0)]
    twisted = 0 if stars[0] else 1
    faults = {
        "only a Klein bottle has a star, and on just one side": sum(stars) > (kind == "K"),
        "only one side may shift": all(shifts),
        "only a torus or a Klein bottle can shift": any(shifts) and kind not in "TK",
        "a Klein bottle shifts on the side with the star": kind == "K" and shifts[1 - twisted] != 0,
        "only a plane or an unshifted torus can have an endless side": not all(size)
        and (kind not in "PT" or any(shifts)),
        "a Klein bottle shifts only by +1, on a side of even length": typed
        and kind == "K"
        and shifts[twisted] not in (0, 1 - size[twisted] % 2),
        "a sphere has one size, as in :S30": kind == "S" and size[0] != size[1],
    }
    for cause, holds in faults.items():
        if holds:
            raise RuleError(start + 1, cause)
    if kind == "K":
        shifts[twisted] = int(shifts[twisted] != 0 and size[twisted] % 2 == 0)
    x, y = (shift and abs(shift) % side * (1 if shift > 0 else -1) for shift, side in zip(shifts, size, strict=True))
    return Grid(kind, size, (x, y), twisted) if any(size) else None


def split_grid(text: str) -> tuple[str, Grid | None]:
    """The name of a rule, and the grid that follows it."""
    name, colon, _ = text.strip().partition(":")
    return name, parse_grid(text.strip(), len(name)) if colon else None


def regridded(grid: Grid, edge: str, sides: tuple[int, ...]) -> Grid:
    """With another size, or with the other of the edges `wrap` and `fixed`."""
    if edge != grid.edge:
        return Grid("T" if edge == "wrap" else "P", sides)
    resized = replace(grid, size=sides)
    if grid.kind == "S" and sides[0] != sides[1]:
        raise TcaError("a sphere's width and height are the same")
    return (parse_grid(str(resized), 0) if len(sides) == 2 else None) or resized  # A shift depends on the size.
