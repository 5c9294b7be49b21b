"""exp, log, sin and the rest as plain arithmetic, so that they work on whole vectors. Each is good to about 10⁻⁷.

They use Taylor's series on a narrowed range, and four operations on a float's bits that `sweep.py` provides.
"""

import math
from collections.abc import Callable, Sequence

from tca.sim.continuous.formulas.nodes import Node, Varies, apply, number

ROUNDER = 1.5 * 2**23
"""Adding it rounds a float to a whole number, which is then in its lowest bits."""
LN2_PARTS = (0.693359375, math.log(2) - 0.693359375)
PI_PARTS = (3.140625, 0.0009675025939941406, math.pi - 3.140625 - 0.0009675025939941406)
"""The first parts have so few bits that their multiples are exact."""


def _series(x: Node, coefficients: Sequence[float]) -> Node:
    total = number(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _less_multiples(x: Node, count: Node, parts: Sequence[float]) -> Node:
    for part in parts:
        x = x - part * count
    return x


def _exp(x: Node) -> Node:
    x = (x < -88).choose(-88, (x > 89).choose(89, x))  # The results are then 0 and infinity.
    rounded = x * (1 / math.log(2)) + ROUNDER
    rest = _less_multiples(x, rounded - ROUNDER, LN2_PARTS)
    return _series(rest, [1 / math.factorial(n) for n in range(7)]) * apply("power of two", rounded)


def _log(x: Node) -> Node:
    if x.varies < Varies.BY_CELL:  # As the base of a power may be.
        return apply("log", x)
    exponent = apply("exponent", x)
    mantissa = apply("mantissa", x)
    ratio = (mantissa - 1) / (mantissa + 1)
    result = ratio * _series(ratio * ratio, [2 / n for n in range(1, 11, 2)]) + math.log(2) * exponent
    return (x > 0).choose((x < math.inf).choose(result, x), apply("==", x, 0).choose(-math.inf, math.nan))


def _sine(x: Node, quarter_turn: bool) -> Node:
    rounded = (x * (1 / math.pi) + 0.5 if quarter_turn else x * (1 / math.pi)) + ROUNDER
    half_turns = rounded - ROUNDER
    rest = _less_multiples(x, half_turns - 0.5 if quarter_turn else half_turns, PI_PARTS)
    rest = (abs(rest) > 2).choose(0, rest)  # Past 10⁷, a float says nothing of its angle.
    sine = rest * _series(rest * rest, [(-1) ** n / math.factorial(2 * n + 1) for n in range(6)])
    return apply("negative if odd", sine, rounded)


def _tanh(x: Node) -> Node:
    small = x * _series(x * x, [1, -1 / 3, 2 / 15, -17 / 315, 62 / 2835])
    return (abs(x) < 0.25).choose(small, 1 - 2 / (_exp(2 * x) + 1))


def _atan2(y: Node, x: Node) -> Node:
    is_steep = abs(y) > abs(x)
    low, high = is_steep.choose(abs(x), abs(y)), is_steep.choose(abs(y), abs(x))
    is_wide = low > math.tan(math.pi / 8) * high
    ratio = is_wide.choose(low - high, low) / is_wide.choose(low + high, apply("==", high, 0).choose(1, high))
    angle = ratio * _series(ratio * ratio, [(-1) ** n / (2 * n + 1) for n in range(8)]) + is_wide.choose(math.pi / 4, 0)
    angle = is_steep.choose(math.pi / 2 - angle, angle)
    return apply("copysign", (x < 0).choose(math.pi - angle, angle), y)


def _pow(x: Node, y: Node) -> Node:
    """A negative number has only whole powers."""
    sign = apply("==", apply("round", y), y).choose(1 - 2 * abs(y - 2 * apply("round", y / 2)), math.nan)
    size = _exp(y * _log(abs(x)))
    return apply("==", y, 0).choose(1, (x < 0).choose(sign * size, size))


EXPANSIONS: dict[str, Callable[..., Node]] = {
    "exp": _exp,
    "log": _log,
    "sin": lambda x: _sine(x, quarter_turn=False),
    "cos": lambda x: _sine(x, quarter_turn=True),
    "tanh": _tanh,
    "atan2": _atan2,
    "pow": _pow,
}
