"""Ready's names for neighbours and stencils, such as `a_n2w` and `laplacian_b`, and its functions."""

import re
from collections.abc import Collection

from tca.errors import TcaError
from tca.formats.ready.spelling import ATOM, CHOICE, COMPARISON, POWER, PRODUCT, SIGN, SUM, Spelled

COMPASS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
NEIGHBOUR = re.compile(r"([a-z]{1,2})_(?:[ud]\d*)?([ns]\d*)?([ew]\d*)?(?<!_)")
PLANE = {
    "laplacian": ("laplace({0})", ATOM),
    "bilaplacian": ("bilaplace({0})", ATOM),
    "gaussian": ("blur({0})", ATOM),
    "x_gradient": ("ddx({0})", ATOM),
    "y_gradient": ("-ddy({0})", SIGN),
    "gradient_mag_squared": ("ddx({0})^2 + ddy({0})^2", SUM),
    "x_deriv2": ("1/dx^2*({0}.w - 2*{0} + {0}.e)", PRODUCT),
    "y_deriv2": ("1/dx^2*({0}.s - 2*{0} + {0}.n)", PRODUCT),
    "x_deriv3": ("0.5/dx^3*({0}.e2 - 2*{0}.e + 2*{0}.w - {0}.w2)", PRODUCT),
    "y_deriv3": ("0.5/dx^3*({0}.n2 - 2*{0}.n + 2*{0}.s - {0}.s2)", PRODUCT),
    **dict.fromkeys(("z_gradient", "z_deriv2", "z_deriv3"), ("0", ATOM)),
}
"""Ready's y grows upward, and tca's downward."""
LINE = PLANE | dict.fromkeys(("y_gradient", "y_deriv2", "y_deriv3"), ("0", ATOM))
LINE["gradient_mag_squared"] = ("ddx({0})^2", POWER)
FIVE_POINTS = {"laplacian": ("1/dx^2*laplace5({0})", PRODUCT)}
AT_ANY_ACCURACY = ("bilaplacian", "gaussian")
SAME = {
    1: "sin cos tan asin acos atan sinh cosh tanh exp log sqrt floor ceil trunc sign",
    2: "atan2 hypot min max",
    3: "clamp",
}
FUNCTIONS: dict[tuple[str, int], tuple[str, int]] = {
    **{(name, n): (f"{name}({', '.join(['{}'] * n)})", ATOM) for n, names in SAME.items() for name in names.split()},
    **dict.fromkeys([("pow", 2), ("powr", 2), ("pown", 2)], ("{}^{}", POWER)),
    **dict.fromkeys([("mad", 3), ("fma", 3)], ("{}*{} + {}", SUM)),
    ("fabs", 1): ("abs({})", ATOM),
    ("fmin", 2): ("min({}, {})", ATOM),
    ("fmax", 2): ("max({}, {})", ATOM),
    ("rint", 1): ("round({})", ATOM),
    ("round", 1): ("trunc({0} + 0.5*sign({0}))", POWER),
    ("rsqrt", 1): ("1/sqrt({})", PRODUCT),
    ("exp2", 1): ("2^{}", POWER),
    ("log2", 1): ("log({})/log(2)", PRODUCT),
    ("log10", 1): ("log({})/log(10)", PRODUCT),
    ("fmod", 2): ("{0} - {1}*trunc({0}/{1})", SUM),
    ("mix", 3): ("{0} + ({1} - {0})*{2}", SUM),
    ("smoothstep", 3): ("smoothstep({2}, {0}, {1})", ATOM),
    ("step", 2): ("{1} >= {0}", COMPARISON),
    ("isgreater", 2): ("{} > {}", COMPARISON),
    ("isless", 2): ("{} < {}", COMPARISON),
    ("select", 3): ("{1} if {2} else {0}", CHOICE),
}
"""By name and number of arguments."""


def _neighbour(chemical: str, way: str, ndim: int) -> str:
    """In one dimension, a cell is its own neighbour to the north and the south."""
    way = re.sub(r"^[ns]\d*", "", way) if ndim == 1 else way
    return f"{chemical}.{way}" if way else chemical


def stencil(name: str, chemicals: Collection[str], ndim: int, accuracy: str) -> Spelled | None:
    """None if the name is of no neighbour or stencil."""
    if (found := NEIGHBOUR.fullmatch(name)) and found[1] in chemicals:
        return Spelled(_neighbour(found[1], (found[2] or "") + (found[3] or ""), ndim))
    kind, _, chemical = name.rpartition("_")
    if chemical not in chemicals:
        return None
    if kind.startswith("sobel") and (way := kind[5:].lower()) in COMPASS:
        at = COMPASS.index(way)
        cells = (_neighbour(chemical, COMPASS[(at + turn) % 8], ndim) for turn in (-1, 0, 1, 3, 4, 5))
        return Spelled("{} + 2*{} + {} - ({} + 2*{} + {})".format(*cells), SUM)
    if kind == "trilaplacian" or (accuracy == "high" and kind in PLANE and kind not in AT_ANY_ACCURACY):
        raise TcaError(f"tca does not have Ready's {kind}{'' if kind == 'trilaplacian' else ' of high accuracy'}")
    known = LINE if ndim == 1 else PLANE | FIVE_POINTS if accuracy == "low" else PLANE
    return Spelled(known[kind][0].format(chemical), known[kind][1]) if kind in known else None
