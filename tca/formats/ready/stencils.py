"""Translates the names by which a Ready formula reads a cell's neighbours.

    a_n2w           a.n2w           the chemical a, two cells north and one west
    laplacian_b     laplace(b)      a stencil, applied to the chemical b
    sobelNE_a       a.n + 2*a.ne + a.e - (a.s + 2*a.sw + a.w)

Ready's y grows upward and tca's downward, so the odd derivatives in y change sign.
"""

import re
from collections.abc import Collection

from tca.errors import TcaError
from tca.formats.ready.spelling import MINUS, POWER, PRODUCT, SUM, Spelled, Template

COMPASS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
NEIGHBOUR = re.compile(
    r"""
    (?P<chemical> [a-z]{1,2} ) _
    (?: [ud] \d* )?                     # up or down, which in a flat world is the cell itself
    (?P<north_south> (?: [ns] \d* )? )
    (?P<east_west> (?: [ew] \d* )? )
    (?<! _ )                            # there must be at least one direction
    """,
    re.VERBOSE,
)
ALWAYS_ZERO = Template("0")
STENCILS_2D = {
    "laplacian": Template("laplace({0})"),
    "bilaplacian": Template("bilaplace({0})"),
    "gaussian": Template("blur({0})"),
    "x_gradient": Template("ddx({0})"),
    "y_gradient": Template("-ddy({0})", MINUS),
    "z_gradient": ALWAYS_ZERO,
    "gradient_mag_squared": Template("ddx({0})^2 + ddy({0})^2", SUM),
    "x_deriv2": Template("1/dx^2*({0}.w - 2*{0} + {0}.e)", PRODUCT),
    "y_deriv2": Template("1/dx^2*({0}.s - 2*{0} + {0}.n)", PRODUCT),
    "z_deriv2": ALWAYS_ZERO,
    "x_deriv3": Template("0.5/dx^3*({0}.e2 - 2*{0}.e + 2*{0}.w - {0}.w2)", PRODUCT),
    "y_deriv3": Template("0.5/dx^3*({0}.n2 - 2*{0}.n + 2*{0}.s - {0}.s2)", PRODUCT),
    "z_deriv3": ALWAYS_ZERO,
}
LOW_ACCURACY_STENCILS_2D = STENCILS_2D | {"laplacian": Template("1/dx^2*laplace5({0})", PRODUCT)}
STENCILS_1D = STENCILS_2D | {
    "y_gradient": ALWAYS_ZERO,
    "y_deriv2": ALWAYS_ZERO,
    "y_deriv3": ALWAYS_ZERO,
    "gradient_mag_squared": Template("ddx({0})^2", POWER),
}
SAME_AT_ANY_ACCURACY = ("bilaplacian", "gaussian")


def translate_stencil(name: str, chemicals: Collection[str], ndim: int, accuracy: str) -> Spelled | None:
    """Translate the name of a neighbour or a stencil, or return None if the name is neither."""
    neighbour = NEIGHBOUR.fullmatch(name)
    if neighbour and neighbour["chemical"] in chemicals:
        direction = neighbour["north_south"] + neighbour["east_west"]
        return Spelled(_spell_neighbour(neighbour["chemical"], direction, ndim))
    stencil, _, chemical = name.rpartition("_")
    if chemical not in chemicals:
        return None
    sobel_direction = stencil.removeprefix("sobel").lower()
    if stencil.startswith("sobel") and sobel_direction in COMPASS:
        return _spell_sobel(chemical, sobel_direction, ndim)
    if stencil == "trilaplacian":
        raise TcaError("tca does not have Ready's trilaplacian")
    if stencil not in STENCILS_2D:
        return None
    if accuracy == "high" and stencil not in SAME_AT_ANY_ACCURACY:
        raise TcaError(f"tca does not have Ready's {stencil} of high accuracy")
    if ndim == 1:
        templates = STENCILS_1D
    elif accuracy == "low":
        templates = LOW_ACCURACY_STENCILS_2D
    else:
        templates = STENCILS_2D
    return templates[stencil].fill(Spelled(chemical))


def _spell_neighbour(chemical: str, direction: str, ndim: int) -> str:
    if ndim == 1:  # A cell is then its own neighbour to the north and the south.
        direction = re.sub(r"^[ns]\d*", "", direction)
    return f"{chemical}.{direction}" if direction else chemical


def _spell_sobel(chemical: str, direction: str, ndim: int) -> Spelled:
    """Spell Sobel's edge detector: the three neighbours toward a direction, less the three opposite."""

    def weighted_side(middle: int) -> str:
        directions = [COMPASS[(middle + turn) % len(COMPASS)] for turn in (-1, 0, 1)]
        return "{} + 2*{} + {}".format(*(_spell_neighbour(chemical, point, ndim) for point in directions))

    ahead = COMPASS.index(direction)
    behind = ahead + len(COMPASS) // 2
    return Spelled(f"{weighted_side(ahead)} - ({weighted_side(behind)})", SUM)
