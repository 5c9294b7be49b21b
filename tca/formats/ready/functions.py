"""The functions of OpenCL C that a Ready formula may call, in tca's notation: `fabs(x)` becomes `abs(x)`."""

import re
from collections.abc import Sequence

from tca.errors import TcaError, excerpt
from tca.formats.ready.spelling import COMPARISON, CONDITIONAL, POWER, PRODUCT, SUM, Spelled, Template

UNCHANGED_UNARY_NAMES = "sin cos tan asin acos atan sinh cosh tanh exp log sqrt floor ceil trunc sign"
FUNCTIONS: dict[tuple[str, int], Template] = {
    **{(name, 1): Template(name + "({})") for name in UNCHANGED_UNARY_NAMES.split()},
    **{(name, 2): Template(name + "({}, {})") for name in ("atan2", "hypot", "min", "max")},
    ("clamp", 3): Template("clamp({}, {}, {})"),
    ("pow", 2): Template("{}^{}", POWER),
    ("powr", 2): Template("{}^{}", POWER),
    ("pown", 2): Template("{}^{}", POWER),
    ("mad", 3): Template("{}*{} + {}", SUM),
    ("fma", 3): Template("{}*{} + {}", SUM),
    ("fabs", 1): Template("abs({})"),
    ("fmin", 2): Template("min({}, {})"),
    ("fmax", 2): Template("max({}, {})"),
    ("rint", 1): Template("round({})"),
    # This is a call, but is not marked ATOM, since `Template.fill` would then put no brackets round its argument.
    ("round", 1): Template("trunc({0} + 0.5*sign({0}))", POWER),
    ("rsqrt", 1): Template("1/sqrt({})", PRODUCT),
    ("exp2", 1): Template("2^{}", POWER),
    ("log2", 1): Template("log({})/log(2)", PRODUCT),
    ("log10", 1): Template("log({})/log(10)", PRODUCT),
    ("fmod", 2): Template("{0} - {1}*trunc({0}/{1})", SUM),
    ("mix", 3): Template("{0} + ({1} - {0})*{2}", SUM),
    ("smoothstep", 3): Template("smoothstep({2}, {0}, {1})"),
    ("step", 2): Template("{1} >= {0}", COMPARISON),
    ("isgreater", 2): Template("{} > {}", COMPARISON),
    ("isless", 2): Template("{} < {}", COMPARISON),
    ("select", 3): Template("{1} if {2} else {0}", CONDITIONAL),
}
"""The translation of each function, by its name and its number of arguments."""
INT_PRESERVING_FUNCTIONS = ("min", "max", "clamp")
PRECISION_PREFIX = re.compile("^(native|half)_")
"""The prefix of OpenCL's quicker and rougher version of a function."""


def translate_call(name: str, arguments: Sequence[Spelled]) -> Spelled:
    template = FUNCTIONS.get((PRECISION_PREFIX.sub("", name), len(arguments)))
    if not template:
        raise TcaError(f"tca cannot translate the function {excerpt(name)}")
    is_int = name in INT_PRESERVING_FUNCTIONS and all(argument.is_int for argument in arguments)
    return template.fill(*arguments)._replace(is_int=is_int)
