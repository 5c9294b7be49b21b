"""The functions that a formula can call, each in terms of a few plain operations."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple, Protocol

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, leaf, number, rebuilt
from tca.sim.continuous.ring_shapes import CORES, MOST_RINGS

LONGEST_PRODUCT = 64
FIRST_OWN_DRAW = 1000
"""`chance(u, n)` has the draws below this, and each `random()` takes another from here on."""


class Space(Protocol):
    """What some functions need to know of their formula."""

    ndim: int

    @property
    def dx(self) -> Node: ...

    def next_draw(self) -> int: ...


class WideMean(NamedTuple):
    """The value of a leaf of the kind `ring`."""

    variable: int
    inner: Node
    outer: Node
    core: str = ""
    """A name in `CORES`, or else the ring is flat."""
    heights: tuple[Node, ...] = ()


def power(base: Node, exponent: Node) -> Node:
    if exponent.is_number(0.5):
        return apply("sqrt", base)
    if exponent.varies is not Varies.NEVER or exponent.value not in range(-LONGEST_PRODUCT, LONGEST_PRODUCT + 1):
        return apply("pow", base, exponent)
    if (count := int(exponent.value)) < 0:
        return 1 / power(base, number(-count))
    half = power(base, number(count // 2)) if count > 1 else number(1)
    return half * half * base if count % 2 else half * half


def past(u: Node) -> Node:
    def earlier(node: Node) -> Node:
        if node.varies > Varies.WITH_PARAMETERS and node.operation not in ("now", "column", "row", "diversity"):
            raise TcaError("only the variables have a past, and only of one step")
        return leaf("past", node.value, node.offset) if node.operation == "now" else node

    return rebuilt([u], earlier)[0]


def clamp(x: Node, low: Node, high: Node) -> Node:
    return apply("min", apply("max", x, low), high)


def _wrap(x: Node, limit: Node) -> Node:
    above, below = (x <= 2 * limit).choose(x - 2 * limit, -limit), (x >= -2 * limit).choose(x + 2 * limit, limit)
    return (x > limit).choose(above, (x < -limit).choose(below, x))


def _beside(u: Node, distance: int = 1) -> Node:
    """Opposite cells are added first, so that a mirrored world stays mirrored to the last bit."""
    return u.at(-distance, 0) + u.at(distance, 0)


def _above_and_below(u: Node, distance: int = 1) -> Node:
    return u.at(0, -distance) + u.at(0, distance)


def _sides(space: Space, u: Node) -> Node:
    return _beside(u) + _above_and_below(u) if space.ndim == 2 else _beside(u)


def _corners(u: Node) -> Node:
    return _above_and_below(_beside(u))


def _laplace(space: Space, u: Node) -> Node:
    if space.ndim == 1:
        return 1 / (space.dx * space.dx) * (_beside(u) - 2 * u)
    row = _beside(u) + 4 * u  # Three rows of cells share each of these sums.
    return 1 / (6 * space.dx * space.dx) * (_above_and_below(row) + 4 * row - 36 * u)


def _weighted(u: Node, *rows: tuple[float, float, float]) -> Node:
    """A sum over 5x5 cells. The weights are for one quarter, from the middle outward."""
    sums = [a * u + b * _beside(u) + (c * _beside(u, 2) if c else 0) for a, b, c in rows]
    return sum((_above_and_below(row, distance) for distance, row in enumerate(sums[1:], 1)), sums[0])


def _bilaplace(space: Space, u: Node) -> Node:
    scale = 1 / power(space.dx, number(4))
    if space.ndim == 1:
        return scale * _weighted(u, (6, -4, 1))
    return scale / 3 * _weighted(u, (36, -10, 1), (-10, -2, 1), (1, 1, 0))


def _blur(space: Space, u: Node) -> Node:
    if space.ndim == 1:
        return _weighted(u, (6, 4, 1)) / 16
    return 1 / 273 * _weighted(u, (41, 26, 7), (26, 16, 4), (7, 4, 1))


def _variable_of(u: Node) -> int:
    if u.operation != "now" or u.offset != (0, 0):
        raise TcaError("its first argument is the plain name of a variable")
    return int(u.value)


def _wide_mean(u: Node, inner: Node, outer: Node, core: str = "", *heights: Node) -> Node:
    if max(each.varies for each in (inner, outer, *heights)) > Varies.WITH_PARAMETERS:
        raise TcaError("its sizes must be the same for every cell and at every time")
    return leaf("ring", WideMean(_variable_of(u), inner, outer, core, heights))


def _hard_ring(u: Node, inner: Node, outer: Node) -> Node:
    """The leaf is a sum, so that a formula can get back an exact count from the mean."""
    total = _wide_mean(u, inner, outer, "hard", number(1))
    return total / leaf("ring size", total.value)


def _rings(core: str, u: Node, radius: Node, *heights: Node) -> Node:
    if len(heights) > MOST_RINGS:
        raise TcaError(f"it has at most {MOST_RINGS} heights")
    return _wide_mean(u, number(0), radius, core, *heights or [number(1)])


def _whole(node: Node, allowed: range) -> int:
    if node.varies is not Varies.NEVER or node.value not in allowed:
        raise TcaError(f"it needs a whole number from {allowed[0]} to {allowed[-1]}")
    return int(node.value)


def _random(space: Space) -> Node:
    return leaf("chance", (0, space.next_draw()))


def _normal(space: Space) -> Node:
    return apply("sqrt", -2 * apply("log", 1 - _random(space))) * apply("cos", 2 * math.pi * _random(space))


def _clouds(space: Space, size: Node) -> Node:
    if size.varies > Varies.WITH_PARAMETERS:
        raise TcaError("its size must be the same for every cell")
    return leaf("clouds", (size, space.next_draw()))


def _sign(x: Node) -> Node:
    return (x > 0) - (x < 0)


def _smoothstep(x: Node, low: Node, high: Node) -> Node:
    share = clamp((x - low) / (high - low), number(0), number(1))
    return share * share * (3 - 2 * share)


def _cosine_of(sine: Node) -> Node:
    return apply("sqrt", (1 - sine) * (1 + sine))


class Function(NamedTuple):
    example: str
    """A call, whose arguments in square brackets may be left out."""
    help: str
    make: Callable[..., Node]
    needs_space: bool = False
    taps: int = 1
    """At how many cells it reads its argument."""

    @property
    def name(self) -> str:
        return self.example.partition("(")[0]

    @property
    def counts(self) -> range:
        """Of arguments."""
        needed, _, optional = self.example.partition("(")[2][:-1].partition("[")
        least = len(list(filter(str.strip, needed.split(","))))
        return range(least, 100 if "…" in optional else least + optional.count(",") + 1)


def _plain(example: str, help: str) -> Function:
    return Function(example, help, partial(apply, example.partition("(")[0]))


# fmt: off
GROUPS: dict[str, list[Function]] = {
    "Neighbours": [
        Function("laplace(u)", "How far u is below its surroundings, over dx². It makes u spread.", _laplace, True, 9),
        Function("ddx(u)", "The slope of u to the right. It makes u drift.",
                 lambda space, u: 0.5 / space.dx * (u.at(1, 0) - u.at(-1, 0)), True, 2),
        Function("ddy(u)", "The slope of u downward.",
                 lambda space, u: 0.5 / space.dx * (u.at(0, 1) - u.at(0, -1)), True, 2),
        Function("bilaplace(u)", "laplace twice, over 5x5 cells.", _bilaplace, True, 21),
        Function("blur(u)", "A Gaussian mean of 5x5 cells.", _blur, True, 25),
        Function("sides(u)", "The sum of the cells that share a side.", _sides, True, 4),
        Function("corners(u)", "The sum of the four that share a corner.", _corners, taps=4),
        Function("laplace5(u)", "sides(u) - 4*u.", lambda u: _beside(u) + _above_and_below(u) - 4 * u, taps=5),
        Function("laplace9(u)", "sides(u) + 0.75*corners(u) - 7*u, as in Capow.",
                 lambda u: _beside(u) + _above_and_below(u + 0.75 * _beside(u)) - 7 * u, taps=9),
        Function("coast(u)", "Where u goes if no force acts: 2*u - u.past.", lambda u: 2 * u - past(u), taps=2),
    ],
    "Wide neighbourhoods": [
        Function("disc(u, radius)", "The mean within a radius.", lambda u, radius: _wide_mean(u, number(0), radius)),
        Function("ring(u, inner, outer)", "The mean between two radii, with soft edges.", _wide_mean),
        Function("hard_ring(u, inner, outer)", "The same, with each cell wholly in or out.", _hard_ring),
        Function("rings(u, radius[, height, …])", "Lenia's kernel: a smooth ring of each height, from the middle out.",
                 partial(_rings, "polynomial")),
        *(Function(f"{core}_rings(u, radius[, height, …])", f"The same, with Lenia's {core} core.",
                   partial(_rings, core)) for core in CORES if core != "polynomial"),
    ],
    "Chance": [
        Function("random()", "From 0 up to 1, new for each cell and step.", _random, True),
        Function("normal()", "The same, with a mean of 0 and a deviation of 1.", _normal, True),
        Function("clouds(size)", "For a start: smooth noise like normal, with lumps of about so many cells.",
                 _clouds, True),
        Function("chance(u[, draw])", "Like random, but the same wherever u and the draw are the same.",
                 lambda u, draw=None: leaf("chance", (_variable_of(u), _whole(draw or number(0), range(1000))))),
        Function("diversity(n)", "In 1D, one of three fixed factors, which differ from 1 by the parameter variance.",
                 lambda n: leaf("diversity", _whole(n, range(3)))),
    ],
    "Shapes": [
        Function("bell(x, middle, width)", "A Gaussian of height 1.",
                 lambda x, middle, width: apply("exp", -0.5 / (width * width) * ((x - middle) * (x - middle)))),
        Function("sigmoid(x)", "A smooth step from 0 to 1.", lambda x: 1 / (1 + apply("exp", -x))),
        Function("smoothstep(x, low, high)", "0 below low, 1 above high, and smooth between.", _smoothstep),
        Function("clamp(x, low, high)", "x, kept between two values.", clamp),
        Function("wrap(x, limit)",
                 "Past the limit, x comes back from minus the limit. Past twice that, it stays there.", _wrap),
        Function("pick(test, yes, no)", "yes if test else no.", partial(apply, "choose")),
        Function("min(a, b[, …])", "The least.", lambda *all: reduce(partial(apply, "min"), all)),
        Function("max(a, b[, …])", "The greatest.", lambda *all: reduce(partial(apply, "max"), all)),
        _plain("abs(x)", "Without its sign."),
        Function("sign(x)", "-1, 0 or 1.", _sign),
        _plain("floor(x)", "Rounded down."),
        _plain("ceil(x)", "Rounded up."),
        _plain("round(x)", "To the nearest whole number."),
        _plain("trunc(x)", "Rounded toward 0."),
    ],
    "Mathematics": [
        _plain("sqrt(x)", "The square root."),
        _plain("hypot(a, b)", "sqrt(a^2 + b^2)."),
        Function("pow(a, b)", "a^b.", power),
        _plain("exp(x)", "e^x."),
        _plain("log(x)", "The natural logarithm."),
        _plain("sin(x)", "Angles are in radians."),
        _plain("cos(x)", "Angles are in radians."),
        Function("tan(x)", "Angles are in radians.", lambda x: apply("sin", x) / apply("cos", x)),
        Function("asin(x)", "The inverse of sin.", lambda x: apply("atan2", x, _cosine_of(x))),
        Function("acos(x)", "The inverse of cos.", lambda x: apply("atan2", _cosine_of(x), x)),
        Function("atan(x)", "The inverse of tan.", lambda x: apply("atan2", x, 1)),
        _plain("atan2(y, x)", "The angle of a point."),
        Function("sinh(x)", "The hyperbolic sine.",
                 lambda x: apply("tanh", x) * (apply("exp", x) + apply("exp", -x)) / 2),
        Function("cosh(x)", "The hyperbolic cosine.", lambda x: (apply("exp", x) + apply("exp", -x)) / 2),
        _plain("tanh(x)", "A smooth step from -1 to 1."),
    ],
}
# fmt: on
FUNCTIONS = {function.name: function for functions in GROUPS.values() for function in functions}
WEIGHTS: dict[str, Callable[[Array], Array]] = {**CORES, "hard": np.ones_like}
