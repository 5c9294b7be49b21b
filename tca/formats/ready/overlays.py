"""Turns the overlays that make a file's first cells into `start` lines."""

import math
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from tca.errors import TcaError, located
from tca.formats.ready.spelling import ATOM, BOTH, COMPARISON, PRODUCT, SUM, Spelled, choice, operation, spelled
from tca.formats.ready.vtk import number

Y_POS = "y_pos = (height - 1 - row)/height  # Ready's y, which grows upward"
SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
SHAPES = ("everywhere", "rectangle", "circle", "pixel")
MAX_PARTS = 5000
"""More than this could not fit in a formula."""


def _text(value: float) -> str:
    return spelled(value).within(ATOM)


def _less(name: str, value: float) -> str:
    return f"({name} {'-' if value > 0 else '+'} {abs(value):.9g})" if value else name


class Overlays:
    def __init__(self, chemicals: Sequence[str], parameters: Mapping[str, str], size: Sequence[int]) -> None:
        self._chemicals = chemicals
        self._parameters = parameters
        self._size = size
        self._axes = ("x", "y_pos") if size[1] > 1 else ("x",)

    def lines(self, overlays: Sequence[Element]) -> list[str]:
        """Overlays for a chemical that the rule does not have are passed over, as they are in Ready."""
        used = [overlay for overlay in overlays if overlay.get("chemical") in self._chemicals]
        if sum(map(len, used)) > MAX_PARTS:
            raise TcaError(f"its overlays have more than {MAX_PARTS:,} operations, fills and shapes")
        return list(map(self._line, used))

    def _line(self, overlay: Element) -> str:
        chemical = overlay.get("chemical")
        ways = [each for each in overlay if each.tag in ("overwrite", *SIGNS)]
        shapes = [each for each in overlay if each.tag in SHAPES]
        fills = [each for each in overlay if each.tag not in ("overwrite", *SIGNS, *SHAPES)]
        if not (ways and fills and shapes):
            raise TcaError("an <overlay> needs an operation, a fill and a shape")
        how, fill = ways[-1], fills[-1]
        with located(f"<{fill.tag[:40]}>"):
            value = self._fill(fill)
        old = Spelled(str(chemical))
        new = value if how.tag == "overwrite" else operation(old, SIGNS[how.tag], value)
        tests = [self._shape(shape) for shape in shapes]
        # Where shapes overlap, Ready applies the operation once for each.
        return "\n".join(f"start {chemical} = {(choice(test, new, old) if test else new).text}" for test in tests)

    def _points(self, element: Element, count: int) -> list[list[float]]:
        if len(element) != count:
            raise TcaError(f"<{element.tag}> needs {'a point' if count == 1 else 'two points'}")
        return [[number(point, axis, 0) for axis in "xyz"] for point in element]

    def _distance(self, point: Sequence[float], with_flat_axes: bool) -> str:
        """In cells. A fill counts the distance along an axis that is one cell thick, and a shape does not."""
        along = [
            f"{side}*{_less(axis, at)}" for axis, side, at in zip(self._axes, ("width", "height"), point, strict=False)
        ]
        flat = math.hypot(*point[len(along) :]) if with_flat_axes else 0
        distance = f"hypot({', '.join(along)})" if along[1:] else f"abs({along[0]})"
        return f"hypot({distance}, {flat:.9g})" if flat else distance

    @property
    def _longest(self) -> str:
        return "width" if self._size[0] >= self._size[1] else "height"

    def _along(self, element: Element) -> str:
        """From 0 at its first point to 1 at its second."""
        first, second = self._points(element, 2)
        way = [b - a for a, b in zip(first, second, strict=True)]
        if not (square := sum(each * each for each in way)):
            raise TcaError("its two points are the same")
        terms = [f"{_text(w / square)}*{axis}" for axis, w in zip(self._axes, way, strict=False) if w]
        offset = -sum(a * w for a, w in zip(first, way, strict=True)) / square
        return f"({' + '.join([*terms, *([_text(offset)] if offset or not terms else [])])})"

    def _fill(self, fill: Element) -> Spelled:
        def between(low: str, high: str, share: str) -> Spelled:
            start, span = number(fill, low), number(fill, high) - number(fill, low)
            return (
                Spelled(f"{start:.9g} + {_text(span)}*{share}", SUM)
                if start
                else Spelled(f"{_text(span)}*{share}", PRODUCT)
            )

        match fill.tag:
            case "constant":
                return spelled(number(fill, "value"))
            case "parameter" if fill.get("name") in self._parameters:
                return Spelled(self._parameters[fill.attrib["name"]])
            case "other_chemical" if fill.get("chemical") in self._chemicals:
                return Spelled(fill.attrib["chemical"])
            case "white_noise":
                return between("low", "high", "random()")
            case "perlin_noise":  # Other noise, of about the same sizes and strengths.
                scale, octaves = number(fill, "scale", 64), range(int(min(max(number(fill, "num_octaves", 8), 1), 3)))
                layers = " + ".join(f"{0.14 / 2**n:g}*clouds({abs(scale) / 2**n:g})" for n in octaves)
                return Spelled(f"clamp(0.5 + {layers}, 0, 1)")
            case "gaussian":
                distance, width = self._distance(self._points(fill, 1)[0], with_flat_axes=True), number(fill, "sigma")
                return Spelled(
                    f"{_text(number(fill, 'height'))}*bell({distance}, 0, {width:.9g}*{self._longest})", PRODUCT
                )
            case "linear_gradient":
                return between("val1", "val2", self._along(fill))
            case "radial_gradient":
                first, second = self._points(fill, 2)
                radius = math.hypot(*((b - a) * side for a, b, side in zip(first, second, self._size, strict=True)))
                share = f"{self._distance(first, with_flat_axes=True)}/({radius / max(self._size):.9g}*{self._longest})"
                return between("val1", "val2", share)
            case "sine":
                angle = _less(f"2*pi*{self._along(fill)}", number(fill, "phase"))
                return Spelled(f"{_text(number(fill, 'amplitude'))}*sin({angle})", PRODUCT)
        raise TcaError("this is no fill that Ready has, or it names a parameter or a chemical that the rule lacks")

    def _shape(self, shape: Element) -> Spelled | None:
        match shape.tag:
            case "rectangle":
                spans = zip(self._axes, self._size, *self._points(shape, 2), strict=False)
                return Spelled(
                    " and ".join(f"{_bound(a, side)} <= {axis} <= {_bound(b, side)}" for axis, side, a, b in spans),
                    BOTH,
                )
            case "circle":
                distance = self._distance(self._points(shape, 1)[0], with_flat_axes=False)
                return Spelled(f"{distance} < {number(shape, 'radius'):.9g}*{self._longest}", COMPARISON)
            case "pixel":
                row = f" and row == height - 1 - {_text(number(shape, 'y'))}" if self._axes[1:] else ""
                return Spelled(f"column == {number(shape, 'x'):g}{row}", BOTH)
        return None


def _bound(value: float, side: int) -> str:
    """Ready keeps a point in 32 bits. That matters only for a cell which lies just on the edge of a rectangle."""
    is_on_a_cell = abs(value * side - round(value * side)) < 1e-4
    return f"{float(np.float32(value)) if is_on_a_cell else value:.9g}"
