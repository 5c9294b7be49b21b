"""What a rule sees of the world, and the sums that most rules share."""

from typing import NamedTuple, Protocol

from tca.sim.continuous.randomness import fraction, mixed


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
    """What `chance` draws from."""
    x: int = 0
    y: int = 0
    """Its place, from the top left."""
    width: int = 1
    height: int = 1
    """Of the world."""


class LineCell(NamedTuple):
    """One variable of a 1D cell, with two neighbours on each side."""

    c: float
    l: float  # noqa: E741
    r: float
    ll: float
    rr: float
    past: float
    diversity: tuple[float, float, float]
    """Three fixed factors near 1, which differ from cell to cell by the rule's `variance`."""
    key: int = 0


class Values(Protocol):
    """A rule's parameters by name, and `time`.

    With `dt` and `dx` declared there are also `courant`, (dt/dx)², and `kappa`, dt/dx².
    """

    def __getattr__(self, name: str) -> float: ...


def clamp(x: float, low: float, high: float) -> float:
    # In this order, NaN comes out as `low`.
    x = x if x > low else low
    return x if x < high else high


def pick(condition: bool, yes: float, no: float) -> float:
    """One of two finite values. Unlike a long `if`, this never keeps a loop from vectorising."""
    return condition * yes + (not condition) * no


def wrap(x: float, limit: float) -> float:
    """What leaves [-limit, limit] at one end comes in at the other."""
    if x > limit:
        return x - 2 * limit if x <= 2 * limit else -limit
    if x < -limit:
        return x + 2 * limit if x >= -2 * limit else limit
    return x


def chance(u: Cell | LineCell, draw: int = 0) -> float:
    """A random number from 0 up to 1, new for each cell and step. Another `draw` gives an independent one."""
    return fraction(mixed(u.key, draw))  # type: ignore[no-any-return]


def sides(u: Cell) -> float:
    return u.n + u.e + u.s + u.w


def corners(u: Cell) -> float:
    return u.ne + u.se + u.sw + u.nw


def laplace(u: LineCell) -> float:
    return u.l - 2 * u.c + u.r


def laplace5(u: Cell) -> float:
    return sides(u) - 4 * u.c


def laplace9(u: Cell) -> float:
    return sides(u) + 0.75 * corners(u) - 7 * u.c


def coast(u: Cell | LineCell) -> float:
    """Where the value goes if no force acts on it."""
    return 2 * u.c - u.past
