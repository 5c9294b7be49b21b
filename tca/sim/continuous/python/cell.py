"""What a rule in Python sees of the world, and small functions that such rules can call. `tca.rules` exports these.

The functions need no decorator, since numba compiles them into any rule that calls them.
"""

from typing import NamedTuple, Protocol

from tca.sim.continuous.randomness import fraction_from_hash, hash_pair


class Cell(NamedTuple):
    """One variable of a 2D cell: its value `c`, its neighbours by compass point, and its last value."""

    c: float
    n: float
    e: float
    s: float
    w: float
    ne: float
    se: float
    sw: float
    nw: float
    past: float
    key: int = 0
    """The hash of the seed, the step and the cell, from which `chance` draws."""
    x: int = 0
    """The cell's column, counted from the left."""
    y: int = 0
    """The cell's row, counted from the top."""
    width: int = 1
    """The number of columns in the world."""
    height: int = 1
    """The number of rows in the world."""


class LineCell(NamedTuple):
    """One variable of a 1D cell: its value `c`, its neighbours `ll`, `l`, `r` and `rr`, and its last value."""

    c: float
    l: float  # noqa: E741
    r: float
    ll: float
    rr: float
    past: float
    diversity: tuple[float, float, float]
    """Three fixed factors near 1, which differ from cell to cell by the rule's `variance`."""
    key: int = 0
    """The hash of the seed, the step and the cell, from which `chance` draws."""


class Values(Protocol):
    """A rule's parameters by name, and `time`.

    A rule that declares the parameters of `spacetime` also has `courant`, (dt/dx)², and `kappa`, dt/dx².
    """

    def __getattr__(self, name: str) -> float: ...


def clamp(x: float, low: float, high: float) -> float:
    """Keep a value between two limits. NaN comes out as `low`."""
    x = x if x > low else low
    return x if x < high else high


def pick(condition: bool, yes: float, no: float) -> float:
    """Choose one of two finite values. Unlike a long `if`, this never keeps a loop from vectorising."""
    return condition * yes + (not condition) * no


def wrap(x: float, limit: float) -> float:
    """Bring a value that has left [-limit, limit] at one end back in at the other.

    One that has gone past twice the limit is put at that other end.
    """
    if x > limit:
        return x - 2 * limit if x <= 2 * limit else -limit
    if x < -limit:
        return x + 2 * limit if x >= -2 * limit else limit
    return x


def chance(u: Cell | LineCell, draw: int = 0) -> float:
    """Draw a random number from 0 up to 1, new for each cell and step. Another `draw` gives an independent one."""
    return fraction_from_hash(hash_pair(u.key, draw))  # type: ignore[no-any-return]


def sides(u: Cell) -> float:
    """Add up the four neighbours that share a side with the cell."""
    return u.n + u.e + u.s + u.w


def corners(u: Cell) -> float:
    """Add up the four diagonal neighbours."""
    return u.ne + u.se + u.sw + u.nw


def laplace(u: LineCell) -> float:
    """Return the 1D Laplacian, which is the second difference along the line."""
    return u.l - 2 * u.c + u.r


def laplace5(u: Cell) -> float:
    """Return the 2D Laplacian by the five-point stencil, which leaves out the corners."""
    return sides(u) - 4 * u.c


def laplace9(u: Cell) -> float:
    """Return a nine-point Laplacian, in which a corner weighs 0.75 of a side. It is about 2.5 times `laplace5`."""
    return sides(u) + 0.75 * corners(u) - 7 * u.c


def coast(u: Cell | LineCell) -> float:
    """Return the value that the cell would have next if no force acted on it, so that it kept its velocity."""
    return 2 * u.c - u.past
