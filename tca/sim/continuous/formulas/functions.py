"""The functions that a formula can call. Each is built from the plain operations of nodes.py.

To add one, add a `FormulaFunction` to `GROUPS`, at the end of this file. `formulas/__init__.py` has an example.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial, reduce
from typing import NamedTuple

from tca.errors import TcaError
from tca.sim.continuous.formulas import stencils
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, leaf, number
from tca.sim.continuous.formulas.stencils import CallContext
from tca.sim.continuous.ring_shapes import CORES, MAX_HEIGHTS
from tca.sim.continuous.world import DIVERSITY_FACTORS

MAX_MULTIPLIED_POWER = 64
"""A whole power up to this is worked out by multiplying, which is quicker than `pow`."""
FIRST_UNNAMED_DRAW = 1000
"""A draw is a whole number that tells one source of random numbers from another.

`chance(u, n)` may name the draws below this. Each `random()` gets a draw from here on.
"""
MAX_ARGUMENTS = 99
"""The most arguments of a function that takes any number."""


@dataclass(frozen=True)
class FormulaFunction:
    """A function that formulas can call: how it is written, what it is for, and how its result is built."""

    example: str
    """A call, such as `chance(u[, draw])`, which gives the function its name and its number of arguments.

    Arguments in square brackets may be left out, and … stands for any number more.
    """
    help: str
    """One line for the editor and the manual."""
    build: Callable[..., Node]
    """Takes a node for each argument, and returns the node of the result. It may raise a `TcaError`."""
    _: KW_ONLY
    needs_context: bool = False
    """True if `build` takes a `CallContext` before the arguments, for dx, the dimensions or random numbers."""
    cells_read: int = 1
    """The number of cells at which the function reads its argument. The parser limits a formula's size by this."""

    @property
    def name(self) -> str:
        return self.example.partition("(")[0]

    @property
    def argument_counts(self) -> range:
        """The numbers of arguments that the function may be called with."""
        arguments = self.example.removeprefix(f"{self.name}(").removesuffix(")")
        required, _, optional = arguments.partition("[")
        min_count = required.count(",") + 1 if required else 0
        max_count = MAX_ARGUMENTS if "…" in optional else min_count + optional.count(",")
        return range(min_count, max_count + 1)

    def call(self, context: CallContext, arguments: Sequence[Node]) -> Node:
        return self.build(context, *arguments) if self.needs_context else self.build(*arguments)


def _operation(example: str, help: str) -> FormulaFunction:
    """Make a function that is just the operation of the same name in `nodes.OPERATIONS`."""
    name = example.partition("(")[0]
    return FormulaFunction(example, help, partial(apply, name))


# Checks on arguments


def _variable_index(u: Node) -> int:
    if u.operation != "now" or u.offset != (0, 0):
        raise TcaError("its first argument is the plain name of a variable")
    return int(u.value)


def _whole_number(node: Node, allowed: range) -> int:
    if node.varies is not Varies.NEVER or node.value not in allowed:
        raise TcaError(f"it needs a whole number from {allowed[0]} to {allowed[-1]}")
    return int(node.value)


# Wide neighbourhoods. Each is a leaf, which a convolution fills in before the sweep.


class RingSpec(NamedTuple):
    """The ring that a leaf of the kind `ring` stands for. Its sizes are nodes, since they may depend on parameters."""

    variable: int
    inner: Node
    outer: Node
    core: str = ""
    """The shape across the ring: a name in `CORES`, `hard` for whole cells, or nothing for flat with soft edges."""
    heights: tuple[Node, ...] = ()


def _ring(u: Node, inner: Node, outer: Node, core: str = "", heights: tuple[Node, ...] = ()) -> Node:
    if any(size.varies > Varies.WITH_PARAMETERS for size in (inner, outer, *heights)):
        raise TcaError("its sizes must be the same for every cell and at every time")
    return leaf("ring", RingSpec(_variable_index(u), inner, outer, core, heights))


def _disc(u: Node, radius: Node) -> Node:
    return _ring(u, number(0), radius)


def _hard_ring(u: Node, inner: Node, outer: Node) -> Node:
    """Build the mean as a sum over a number of cells, so that a formula can get an exact count back from it."""
    total = _ring(u, inner, outer, "hard", (number(1),))
    return total / leaf("ring size", total.value)


def _lenia_rings(core: str, u: Node, radius: Node, *heights: Node) -> Node:
    if len(heights) > MAX_HEIGHTS:
        raise TcaError(f"it has at most {MAX_HEIGHTS} heights")
    return _ring(u, number(0), radius, core, heights or (number(1),))


# Chance


def _random(context: CallContext) -> Node:
    return leaf("chance", (0, context.next_draw()))


def _normal(context: CallContext) -> Node:
    """Build a normal deviate from two uniform ones, by the method of Box and Muller."""
    radius = apply("sqrt", -2 * apply("log", 1 - _random(context)))
    angle = 2 * math.pi * _random(context)
    return radius * apply("cos", angle)


def _clouds(context: CallContext, size: Node) -> Node:
    if size.varies > Varies.WITH_PARAMETERS:
        raise TcaError("its size must be the same for every cell")
    return leaf("clouds", (size, context.next_draw()))


def _chance(u: Node, draw: Node | None = None) -> Node:
    variable = _variable_index(u)
    draw_number = 0 if draw is None else _whole_number(draw, range(FIRST_UNNAMED_DRAW))
    return leaf("chance", (variable, draw_number))


def _diversity(factor: Node) -> Node:
    return leaf("diversity", _whole_number(factor, range(DIVERSITY_FACTORS)))


# Shapes


def _bell(x: Node, middle: Node, width: Node) -> Node:
    distance = x - middle
    return apply("exp", -0.5 / (width * width) * (distance * distance))


def clamp(x: Node, low: Node, high: Node) -> Node:
    return apply("min", apply("max", x, low), high)


def _smoothstep(x: Node, low: Node, high: Node) -> Node:
    share = clamp((x - low) / (high - low), number(0), number(1))
    return share * share * (3 - 2 * share)


def _wrap(x: Node, limit: Node) -> Node:
    if_above = (x <= 2 * limit).choose(x - 2 * limit, -limit)
    if_below = (x >= -2 * limit).choose(x + 2 * limit, limit)
    return (x > limit).choose(if_above, (x < -limit).choose(if_below, x))


def _fold(operation: str, *values: Node) -> Node:
    """Apply an operation of two inputs, such as `min`, to any number of them."""
    return reduce(partial(apply, operation), values)


# Mathematics


def power(base: Node, exponent: Node) -> Node:
    """Build base^exponent, as a square root or by repeated squaring where the exponent is a number that allows it."""
    if exponent.is_number(0.5):
        return apply("sqrt", base)
    small_whole_numbers = range(-MAX_MULTIPLIED_POWER, MAX_MULTIPLIED_POWER + 1)
    if exponent.varies is not Varies.NEVER or exponent.value not in small_whole_numbers:
        return apply("pow", base, exponent)
    count = int(exponent.value)
    if count < 0:
        return 1 / power(base, number(-count))
    half = power(base, number(count // 2)) if count > 1 else number(1)
    return half * half * base if count % 2 else half * half


def _cosine_from(sine: Node) -> Node:
    return apply("sqrt", (1 - sine) * (1 + sine))


def _cosh(x: Node) -> Node:
    return (apply("exp", x) + apply("exp", -x)) / 2


def _sinh(x: Node) -> Node:
    """Build sinh as tanh times cosh, since the difference of two exponentials loses its digits near 0."""
    return apply("tanh", x) * (apply("exp", x) + apply("exp", -x)) / 2


GROUPS: dict[str, list[FormulaFunction]] = {
    "Neighbours": [
        FormulaFunction(
            "laplace(u)",
            "How far u is below its surroundings, over dx². It makes u spread.",
            stencils.laplace,
            needs_context=True,
            cells_read=9,
        ),
        FormulaFunction(
            "ddx(u)", "The slope of u to the right. It makes u drift.", stencils.ddx, needs_context=True, cells_read=2
        ),
        FormulaFunction("ddy(u)", "The slope of u downward.", stencils.ddy, needs_context=True, cells_read=2),
        FormulaFunction(
            "bilaplace(u)", "laplace twice, over 5x5 cells.", stencils.bilaplace, needs_context=True, cells_read=21
        ),
        FormulaFunction("blur(u)", "A Gaussian mean of 5x5 cells.", stencils.blur, needs_context=True, cells_read=25),
        FormulaFunction(
            "sides(u)", "The sum of the cells that share a side.", stencils.sides, needs_context=True, cells_read=4
        ),
        FormulaFunction("corners(u)", "The sum of the four that share a corner.", stencils.corners, cells_read=4),
        FormulaFunction("laplace5(u)", "sides(u) - 4*u.", stencils.laplace5, cells_read=5),
        FormulaFunction(
            "laplace9(u)", "sides(u) + 0.75*corners(u) - 7*u, as in Capow.", stencils.laplace9, cells_read=9
        ),
        FormulaFunction("coast(u)", "Where u goes if no force acts: 2*u - u.past.", stencils.coast, cells_read=2),
    ],
    "Wide neighbourhoods": [
        FormulaFunction("disc(u, radius)", "The mean within a radius.", _disc),
        FormulaFunction("ring(u, inner, outer)", "The mean between two radii, with soft edges.", _ring),
        FormulaFunction("hard_ring(u, inner, outer)", "The same, with each cell wholly in or out.", _hard_ring),
        FormulaFunction(
            "rings(u, radius[, height, …])",
            "Lenia's kernel: a smooth ring of each height, from the middle out.",
            partial(_lenia_rings, "polynomial"),
        ),
        *(
            FormulaFunction(
                f"{core}_rings(u, radius[, height, …])",
                f"The same, with Lenia's {core} core.",
                partial(_lenia_rings, core),
            )
            for core in CORES
            if core != "polynomial"
        ),
    ],
    "Chance": [
        FormulaFunction("random()", "From 0 up to 1, new for each cell and step.", _random, needs_context=True),
        FormulaFunction("normal()", "The same, with a mean of 0 and a deviation of 1.", _normal, needs_context=True),
        FormulaFunction(
            "clouds(size)",
            "For a start: smooth noise like normal, with lumps of about so many cells.",
            _clouds,
            needs_context=True,
        ),
        FormulaFunction(
            "chance(u[, draw])", "Like random, but the same wherever u and the draw are the same.", _chance
        ),
        FormulaFunction(
            "diversity(n)",
            "In 1D, one of three fixed factors, which differ from 1 by the parameter variance.",
            _diversity,
        ),
    ],
    "Shapes": [
        FormulaFunction("bell(x, middle, width)", "A Gaussian of height 1.", _bell),
        FormulaFunction("sigmoid(x)", "A smooth step from 0 to 1.", lambda x: 1 / (1 + apply("exp", -x))),
        FormulaFunction("smoothstep(x, low, high)", "0 below low, 1 above high, and smooth between.", _smoothstep),
        FormulaFunction("clamp(x, low, high)", "x, kept between two values.", clamp),
        FormulaFunction(
            "wrap(x, limit)",
            "Past the limit, x comes back from minus the limit. Past twice that, it stays there.",
            _wrap,
        ),
        FormulaFunction("pick(test, yes, no)", "yes if test else no.", Node.choose),
        FormulaFunction("min(a, b[, …])", "The least.", partial(_fold, "min")),
        FormulaFunction("max(a, b[, …])", "The greatest.", partial(_fold, "max")),
        _operation("abs(x)", "Without its sign."),
        FormulaFunction("sign(x)", "-1, 0 or 1.", lambda x: (x > 0) - (x < 0)),
        _operation("floor(x)", "Rounded down."),
        _operation("ceil(x)", "Rounded up."),
        _operation("round(x)", "To the nearest whole number."),
        _operation("trunc(x)", "Rounded toward 0."),
    ],
    "Mathematics": [
        _operation("sqrt(x)", "The square root."),
        _operation("hypot(a, b)", "sqrt(a^2 + b^2)."),
        FormulaFunction("pow(a, b)", "a^b.", power),
        _operation("exp(x)", "e^x."),
        _operation("log(x)", "The natural logarithm."),
        _operation("sin(x)", "Angles are in radians."),
        _operation("cos(x)", "Angles are in radians."),
        FormulaFunction("tan(x)", "Angles are in radians.", lambda x: apply("sin", x) / apply("cos", x)),
        FormulaFunction("asin(x)", "The inverse of sin.", lambda x: apply("atan2", x, _cosine_from(x))),
        FormulaFunction("acos(x)", "The inverse of cos.", lambda x: apply("atan2", _cosine_from(x), x)),
        FormulaFunction("atan(x)", "The inverse of tan.", lambda x: apply("atan2", x, 1)),
        _operation("atan2(y, x)", "The angle of a point."),
        FormulaFunction("sinh(x)", "The hyperbolic sine.", _sinh),
        FormulaFunction("cosh(x)", "The hyperbolic cosine.", _cosh),
        _operation("tanh(x)", "A smooth step from -1 to 1."),
    ],
}
"""Every function, under the heading that it has in the editor's list and in the manual."""
FUNCTIONS = {function.name: function for group in GROUPS.values() for function in group}
"""Every function, by its name."""
