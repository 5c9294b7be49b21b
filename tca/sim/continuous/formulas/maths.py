"""exp, log, sin and the rest as plain arithmetic, so that they work on whole vectors.

Most are Taylor's series on a narrowed range, and are good to about 10⁻⁷. Powers, remainders and hypot are exact
wherever a 32-bit float can hold the answer, since formulas count with them.

They use a few operations that only `sweep.py` provides:

| widen, narrow | To a 64-bit float and back. Arithmetic on a widened value is in 64 bits |
| exponent, mantissa, power of two, negative if odd | Operations on a float's bits |
| library sin, library cos, library fmod | The first input, or where the second is true, the C library's slow result |
"""

import math
from collections.abc import Callable, Sequence

from tca.sim.continuous.formulas.nodes import Node, Varies, apply, number

ROUNDER = 1.5 * 2**23
"""Adding it rounds a float to a whole number, which is then in its lowest bits."""
LN2_PARTS = (0.693359375, math.log(2) - 0.693359375)
PI_PARTS = (3.140625, 0.0009675025939941406, math.pi - 3.140625 - 0.0009675025939941406)
"""The first parts have so few bits that their multiples are exact."""
MAX_QUICK_ANGLE = 2**13 * math.pi
"""Past this, the multiples of `PI_PARTS` are no longer exact."""
MAX_WHOLE = 2**24
"""A 32-bit float holds every whole number up to this."""
MIN_NORMAL = 2.0**-126
"""A smaller float keeps its exponent and its mantissa in another way."""


def _series(x: Node, coefficients: Sequence[float]) -> Node:
    total = number(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _less_multiples(x: Node, count: Node, parts: Sequence[float]) -> Node:
    for part in parts:
        x = x - part * count
    return x


def _widened(x: Node) -> Node:
    return apply("widen", x)


def _within_range_of_exp(x: Node) -> Node:
    """At these two ends, the results are 0 and infinity."""
    return (x < -88).choose(-88, (x > 89).choose(89, x))


def _exp(x: Node) -> Node:
    x = _within_range_of_exp(x)
    rounded = x * (1 / math.log(2)) + ROUNDER
    rest = _less_multiples(x, rounded - ROUNDER, LN2_PARTS)
    return _series(rest, [1 / math.factorial(n) for n in range(7)]) * apply("power of two", rounded)


def _exp_of_widened(x: Node) -> Node:
    """The result is in 32 bits."""
    x = _within_range_of_exp(x)
    rounded = apply("narrow", x) * (1 / math.log(2)) + ROUNDER
    rest = x - math.log(2) * _widened(rounded - ROUNDER)
    return apply("narrow", _series(rest, [1 / math.factorial(n) for n in range(9)])) * apply("power of two", rounded)


def _log(x: Node, is_widened: bool = False) -> Node:
    is_tiny = x < MIN_NORMAL
    normal = is_tiny.choose(x * MAX_WHOLE, x)
    exponent = apply("exponent", normal) - is_tiny.choose(math.log2(MAX_WHOLE), 0)
    mantissa = apply("mantissa", normal)
    if is_widened:
        exponent, mantissa = _widened(exponent), _widened(mantissa)
    ratio = (mantissa - 1) / (mantissa + 1)
    powers = range(1, 15 if is_widened else 11, 2)
    result = ratio * _series(ratio * ratio, [2 / n for n in powers]) + math.log(2) * exponent
    return (x > 0).choose((x < math.inf).choose(result, x), apply("==", x, 0).choose(-math.inf, math.nan))


def _sine(x: Node, quarter_turn: bool) -> Node:
    rounded = (x * (1 / math.pi) + 0.5 if quarter_turn else x * (1 / math.pi)) + ROUNDER
    half_turns = rounded - ROUNDER
    rest = _less_multiples(x, half_turns - 0.5 if quarter_turn else half_turns, PI_PARTS)
    sine = rest * _series(rest * rest, [(-1) ** n / math.factorial(2 * n + 1) for n in range(6)])
    quick = apply("negative if odd", sine, rounded)
    return apply("library cos" if quarter_turn else "library sin", quick, abs(x) > MAX_QUICK_ANGLE, x)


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
    logarithm = apply("log", abs(x)) if x.varies is Varies.NEVER else _log(abs(x), is_widened=True)
    size = _exp_of_widened(logarithm * (y if y.varies is Varies.NEVER else _widened(y)))
    return apply("or", apply("==", y, 0), apply("==", x, 1)).choose(1, (x < 0).choose(sign * size, size))


def _hypot(a: Node, b: Node) -> Node:
    a, b = _widened(a), _widened(b)
    return apply("narrow", apply("sqrt", a * a + b * b))


def _division(a: Node, b: Node) -> tuple[Node, Node, Node]:
    """The quotient rounded toward 0, what is left over, and whether the quotient is too large for that to be exact.

    Rounding may make the quotient one too large. What is left over then has the other sign, and is still exact.
    """
    quotient = apply("trunc", a / b)
    return quotient, apply("narrow", _widened(a) - _widened(quotient) * _widened(b)), abs(quotient) >= MAX_WHOLE


def _have_opposite_signs(a: Node, b: Node) -> Node:
    return a * apply("copysign", 1, b) < 0


def _is_power_of_two(x: Node) -> bool:
    """Multiplying by one of these is exact, so a remainder needs no care."""
    return x.varies is Varies.NEVER and x.value >= MIN_NORMAL and math.frexp(x.value)[0] == 0.5


def _remainder(a: Node, b: Node) -> Node:
    if _is_power_of_two(b):
        return a - b * apply("floor", a / b)
    _, quick, is_too_large = _division(a, b)
    left_over = apply("library fmod", quick, is_too_large, a, b)
    return _have_opposite_signs(left_over, b).choose(left_over + b, left_over)


def _floor_quotient(a: Node, b: Node) -> Node:
    if _is_power_of_two(b):
        return apply("floor", a / b)
    quotient, left_over, is_too_large = _division(a, b)
    return is_too_large.choose(quotient, quotient - _have_opposite_signs(left_over, b))


EXPANSIONS: dict[str, Callable[..., Node]] = {
    "exp": _exp,
    "log": _log,
    "sin": lambda x: _sine(x, quarter_turn=False),
    "cos": lambda x: _sine(x, quarter_turn=True),
    "tanh": _tanh,
    "atan2": _atan2,
    "pow": _pow,
    "hypot": _hypot,
    "%": _remainder,
    "//": _floor_quotient,
}
