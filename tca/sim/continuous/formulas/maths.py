"""Writes exp, log, sin and the rest as plain arithmetic, so that a sweep can do them on whole vectors.

Most are Taylor's series on a narrowed range, and are good to about 10⁻⁷. Powers, remainders and hypot are exact
wherever a 32-bit float can hold the answer, since formulas count with them.

They use a few operations that only `sweep_writer.py` provides:

| Operation                  | Gives                                                                          |
|----------------------------|--------------------------------------------------------------------------------|
| `widen`, `narrow`          | A 64-bit float, or a 32-bit one. Arithmetic on a widened value is in 64 bits   |
| `exponent`, `mantissa`     | The n and the m for which x = m·2ⁿ, with m from √½ up to √2                    |
| `power of two`             | 2ⁿ, from n + `ROUNDER`                                                         |
| `negative if odd`          | The first input, negated if n is odd, where the second input is n + `ROUNDER`  |
| `library sin`, cos or fmod | The first input or, where the second is true, the C library's slow result      |

The further inputs of a `library` operation are the arguments for the C library's function.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tca.sim.continuous.formulas.nodes import Node, Varies, apply, is_power_of_two, number

ROUNDER = 1.5 * 2**23
"""Adding this to a 32-bit float rounds that to a whole number, which is then in the lowest bits of the sum."""
LN2_PARTS = (0.693359375, math.log(2) - 0.693359375)
"""ln 2 as a sum, whose first part has so few bits that its multiples are exact."""
PI_PARTS = (3.140625, 0.0009675025939941406, math.pi - 3.140625 - 0.0009675025939941406)
"""π as a sum, whose first two parts have so few bits that their multiples are exact."""
MAX_QUICK_ANGLE = 2**13 * math.pi
"""The angle past which the multiples of `PI_PARTS` are no longer exact, so that the C library is needed."""
MAX_WHOLE = 2**24
"""A 32-bit float holds every whole number up to this."""
MIN_NORMAL = 2.0**-126
"""The smallest normal 32-bit float. A smaller one keeps its exponent and its mantissa in another way."""
MIN_EXP_ARGUMENT = -88
"""The argument at which `_exp` gives 0."""
MAX_EXP_ARGUMENT = 89
"""The argument at which `_exp` gives infinity."""
MAX_SMALL_TANH_ARGUMENT = 0.25
"""Below this, tanh is taken from its series, since the formula with exp loses its digits."""

# The coefficients of each series, from the lowest power up. Each has the terms that its narrowed range needs.
EXP_SERIES = [1 / math.factorial(n) for n in range(7)]
WIDE_EXP_SERIES = [1 / math.factorial(n) for n in range(9)]
# These have only odd powers.
LOG_SERIES = [2 / n for n in range(1, 11, 2)]
WIDE_LOG_SERIES = [2 / n for n in range(1, 15, 2)]
SINE_SERIES = [(-1) ** n / math.factorial(2 * n + 1) for n in range(6)]
TANH_SERIES = [1, -1 / 3, 2 / 15, -17 / 315, 62 / 2835]
ARCTANGENT_SERIES = [(-1) ** n / (2 * n + 1) for n in range(8)]


def _series(x: Node, coefficients: Sequence[float]) -> Node:
    """Build a polynomial by Horner's method."""
    total = number(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _odd_series(x: Node, coefficients: Sequence[float]) -> Node:
    """Build a polynomial in x, x³, x⁵ and so on."""
    return x * _series(x * x, coefficients)


def _subtract_multiples(x: Node, count: Node, parts: Sequence[float]) -> Node:
    """Build x less `count` times a constant, a part at a time so that few digits are lost (Cody and Waite's method)."""
    for part in parts:
        x = x - part * count
    return x


def _widen(x: Node) -> Node:
    return apply("widen", x)


def _clamp_for_exp(x: Node) -> Node:
    """Keep an argument of exp in range. Unlike `clamp`, this lets NaN through."""
    capped = (x > MAX_EXP_ARGUMENT).choose(MAX_EXP_ARGUMENT, x)
    return (x < MIN_EXP_ARGUMENT).choose(MIN_EXP_ARGUMENT, capped)


def _exp(x: Node) -> Node:
    """Build eˣ as 2ⁿ·eʳ, where x = n·ln 2 + r and r is small."""
    x = _clamp_for_exp(x)
    rounded = x * (1 / math.log(2)) + ROUNDER
    rest = _subtract_multiples(x, rounded - ROUNDER, LN2_PARTS)
    return _series(rest, EXP_SERIES) * apply("power of two", rounded)


def _exp_of_widened(x: Node) -> Node:
    """Build eˣ as `_exp` does, for an x of 64 bits. The result is in 32 bits."""
    x = _clamp_for_exp(x)
    rounded = apply("narrow", x) * (1 / math.log(2)) + ROUNDER
    rest = x - math.log(2) * _widen(rounded - ROUNDER)
    return apply("narrow", _series(rest, WIDE_EXP_SERIES)) * apply("power of two", rounded)


def _log(x: Node, is_widened: bool = False) -> Node:
    """Build ln x as n·ln 2 + ln m, where x = m·2ⁿ. The series is in (m - 1)/(m + 1)."""
    is_tiny = x < MIN_NORMAL
    normal = is_tiny.choose(x * MAX_WHOLE, x)
    exponent = apply("exponent", normal) - is_tiny.choose(math.log2(MAX_WHOLE), 0)
    mantissa = apply("mantissa", normal)
    if is_widened:
        exponent, mantissa = _widen(exponent), _widen(mantissa)
    ratio = (mantissa - 1) / (mantissa + 1)
    logarithm = _odd_series(ratio, WIDE_LOG_SERIES if is_widened else LOG_SERIES) + math.log(2) * exponent
    if_positive = (x < math.inf).choose(logarithm, x)
    otherwise = apply("==", x, 0).choose(-math.inf, math.nan)
    return (x > 0).choose(if_positive, otherwise)


def _sine_or_cosine(x: Node, is_cosine: bool) -> Node:
    """Build sin x as ±sin r, where x = n·π + r and r is small. The cosine is the sine a quarter turn further on."""
    shift = 0.5 if is_cosine else 0  # In half turns.
    rounded = x * (1 / math.pi) + shift + ROUNDER
    half_turns = rounded - ROUNDER
    rest = _subtract_multiples(x, half_turns - shift, PI_PARTS)
    quick = apply("negative if odd", _odd_series(rest, SINE_SERIES), rounded)
    return apply("library cos" if is_cosine else "library sin", quick, abs(x) > MAX_QUICK_ANGLE, x)


def _tanh(x: Node) -> Node:
    is_small = abs(x) < MAX_SMALL_TANH_ARGUMENT
    return is_small.choose(_odd_series(x, TANH_SERIES), 1 - 2 / (_exp(2 * x) + 1))


def _atan2(y: Node, x: Node) -> Node:
    """Build the angle of a point, by reflecting the point into the first eighth of a turn, and the angle back again."""
    is_steep = abs(y) > abs(x)
    low = is_steep.choose(abs(x), abs(y))
    high = is_steep.choose(abs(y), abs(x))
    # The series is good only for small angles, so one above π/8 is measured from the diagonal.
    is_near_diagonal = low > math.tan(math.pi / 8) * high
    nonzero_high = apply("==", high, 0).choose(1, high)
    tangent = is_near_diagonal.choose(low - high, low) / is_near_diagonal.choose(low + high, nonzero_high)
    angle = _odd_series(tangent, ARCTANGENT_SERIES) + is_near_diagonal.choose(math.pi / 4, 0)
    angle = is_steep.choose(math.pi / 2 - angle, angle)
    angle = (x < 0).choose(math.pi - angle, angle)
    return apply("copysign", angle, y)


def _pow(base: Node, exponent: Node) -> Node:
    """Build a power as exp(exponent·ln base), in 64 bits. A negative base has only whole powers."""
    is_whole = apply("==", apply("round", exponent), exponent)
    one_if_odd = abs(exponent - 2 * apply("round", exponent / 2))
    sign_if_negative = is_whole.choose(1 - 2 * one_if_odd, math.nan)
    # A plain number is in 64 bits already.
    logarithm = apply("log", abs(base)) if base.varies is Varies.NEVER else _log(abs(base), is_widened=True)
    wide_exponent = exponent if exponent.varies is Varies.NEVER else _widen(exponent)
    size = _exp_of_widened(logarithm * wide_exponent)
    is_always_one = apply("or", apply("==", exponent, 0), apply("==", base, 1))
    return is_always_one.choose(1, (base < 0).choose(sign_if_negative * size, size))


def _hypot(x: Node, y: Node) -> Node:
    x, y = _widen(x), _widen(y)
    return apply("narrow", apply("sqrt", x * x + y * y))


class _Division(NamedTuple):
    """A quotient that is rounded toward 0, and what is left over.

    Rounding may make the quotient one too large. What is left over then has the other sign, and is still exact.
    """

    quotient: Node
    left_over: Node
    is_inexact: Node
    """True where the quotient is too large for what is left over to be exact."""


def _divide(dividend: Node, divisor: Node) -> _Division:
    quotient = apply("trunc", dividend / divisor)
    left_over = apply("narrow", _widen(dividend) - _widen(quotient) * _widen(divisor))
    return _Division(quotient, left_over, abs(quotient) >= MAX_WHOLE)


def _have_opposite_signs(left_over: Node, divisor: Node) -> Node:
    return left_over * apply("copysign", 1, divisor) < 0


def _divides_exactly(divisor: Node) -> bool:
    """Tell whether a divisor is a plain power of two. Dividing by one of those is exact, so it needs no care."""
    return divisor.varies is Varies.NEVER and divisor.value >= MIN_NORMAL and is_power_of_two(divisor.value)


def _remainder(dividend: Node, divisor: Node) -> Node:
    """Build Python's `%`, whose result has the sign of the divisor."""
    if _divides_exactly(divisor):
        return dividend - divisor * apply("floor", dividend / divisor)
    division = _divide(dividend, divisor)
    left_over = apply("library fmod", division.left_over, division.is_inexact, dividend, divisor)
    return _have_opposite_signs(left_over, divisor).choose(left_over + divisor, left_over)


def _floor_quotient(dividend: Node, divisor: Node) -> Node:
    """Build Python's `//`, which rounds down."""
    if _divides_exactly(divisor):
        return apply("floor", dividend / divisor)
    quotient, left_over, is_inexact = _divide(dividend, divisor)
    return is_inexact.choose(quotient, quotient - _have_opposite_signs(left_over, divisor))


EXPANSIONS: dict[str, Callable[..., Node]] = {
    "exp": _exp,
    "log": _log,
    "sin": lambda x: _sine_or_cosine(x, is_cosine=False),
    "cos": lambda x: _sine_or_cosine(x, is_cosine=True),
    "tanh": _tanh,
    "atan2": _atan2,
    "pow": _pow,
    "hypot": _hypot,
    "%": _remainder,
    "//": _floor_quotient,
}
"""The function that writes each of these operations as plain arithmetic."""
