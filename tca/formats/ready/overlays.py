"""Translates the overlays that make a Ready file's first cells into `start` lines of tca's notation.

An overlay has an operation, a fill, and one or more shapes:

    <overlay chemical="b">
      <overwrite/>
      <constant value="1"/>
      <circle radius="0.1"><Point3D x="0.5" y="0.5" z="0"/></circle>
    </overlay>

    start b = 1 if hypot(width*(x - 0.5), height*(y_pos - 0.5)) < 0.1*width else b

A `start` line gives a chemical, one of the floats in a cell, its first value. The lines are applied in order.
A point's coordinates run from 0 to 1 across the world. A length is a share of the world's longest side.
"""

import math
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from tca.errors import TcaError, errors_located_at
from tca.formats.ready.spelling import (
    AND,
    ATOM,
    COMPARISON,
    PRODUCT,
    SUM,
    Spelled,
    spell_conditional,
    spell_number,
    spell_operation,
)
from tca.formats.ready.vtk import number_attribute, quote_tag

Y_POS_DEFINITION = "y_pos = (height - 1 - row)/height  # Ready's y, which grows upward"
OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
OPERATION_TAGS = ("overwrite", *OPERATORS)
SHAPE_TAGS = ("everywhere", "rectangle", "circle", "pixel")
MAX_OVERLAY_ELEMENTS = 5000
"""The limit on operations, fills and shapes. More could not fit in a formula."""
MAX_NOISE_OCTAVES = 3
FIRST_OCTAVE_STRENGTH = 0.14
"""How much of tca's `clouds` is about as strong as the first octave of Ready's Perlin noise."""
ON_CELL_TOLERANCE = 1e-4
"""How near, in cells, the edge of a rectangle must be to a cell for rounding to matter."""


class OverlayTranslator:
    """Translates overlays for a rule with these chemicals, in a world with these sides along x, y and z."""

    def __init__(self, chemicals: Sequence[str], parameter_names: Mapping[str, str], sides: Sequence[int]) -> None:
        self._chemicals = chemicals
        self._parameter_names = parameter_names
        self._sides = sides
        self._axes = ("x", "y_pos") if sides[1] > 1 else ("x",)
        self._longest_side = "width" if sides[0] >= sides[1] else "height"

    def translate(self, overlays: Sequence[Element]) -> list[str]:
        """Return the `start` lines of each overlay. As in Ready, one for a chemical that the rule lacks is ignored."""
        overlays = [overlay for overlay in overlays if overlay.get("chemical") in self._chemicals]
        if sum(map(len, overlays)) > MAX_OVERLAY_ELEMENTS:
            raise TcaError(f"its overlays have more than {MAX_OVERLAY_ELEMENTS:,} operations, fills and shapes")
        return [self._translate_overlay(overlay) for overlay in overlays]

    def _translate_overlay(self, overlay: Element) -> str:
        operations = [element for element in overlay if element.tag in OPERATION_TAGS]
        shapes = [element for element in overlay if element.tag in SHAPE_TAGS]
        fills = [element for element in overlay if element.tag not in OPERATION_TAGS + SHAPE_TAGS]
        if not (operations and fills and shapes):
            raise TcaError("an <overlay> needs an operation, a fill and a shape")
        operation = operations[-1].tag
        with errors_located_at(quote_tag(fills[-1])):
            fill = self._translate_fill(fills[-1])
        chemical = Spelled(overlay.attrib["chemical"])
        filled = fill if operation == "overwrite" else spell_operation(chemical, OPERATORS[operation], fill)
        # Each shape gets a line of its own, since where shapes overlap Ready applies the operation once for each.
        lines = []
        for shape in shapes:
            is_inside = self._translate_shape(shape)
            value = spell_conditional(is_inside, filled, chemical) if is_inside else filled
            lines.append(f"start {chemical.text} = {value.text}")
        return "\n".join(lines)

    def _translate_fill(self, fill: Element) -> Spelled:
        match fill.tag:
            case "constant":
                return spell_number(number_attribute(fill, "value"))
            case "parameter" if fill.get("name") in self._parameter_names:
                return Spelled(self._parameter_names[fill.attrib["name"]])
            case "other_chemical" if fill.get("chemical") in self._chemicals:
                return Spelled(fill.attrib["chemical"])
            case "white_noise":
                return _spell_blend(fill, "low", "high", "random()")
            case "perlin_noise":
                return _spell_perlin_noise(fill)
            case "gaussian":
                (centre,) = _read_points(fill, 1)
                distance = self._spell_distance(centre, with_flat_axes=True)
                width = self._spell_length(number_attribute(fill, "sigma"))
                height = _spell_operand(number_attribute(fill, "height"))
                return Spelled(f"{height}*bell({distance}, 0, {width})", PRODUCT)
            case "linear_gradient":
                return _spell_blend(fill, "val1", "val2", self._spell_progress_along(fill))
            case "radial_gradient":
                return _spell_blend(fill, "val1", "val2", self._spell_progress_outward(fill))
            case "sine":
                angle = _spell_subtraction(f"2*pi*{self._spell_progress_along(fill)}", number_attribute(fill, "phase"))
                amplitude = _spell_operand(number_attribute(fill, "amplitude"))
                return Spelled(f"{amplitude}*sin({angle})", PRODUCT)
        raise TcaError("this is no fill that Ready has, or it names a parameter or a chemical that the rule lacks")

    def _translate_shape(self, shape: Element) -> Spelled | None:
        """Return the test of whether a cell is inside a shape, or None for <everywhere>."""
        match shape.tag:
            case "rectangle":
                low_corner, high_corner = _read_points(shape, 2)
                tests = [
                    f"{_spell_edge(low, side)} <= {axis} <= {_spell_edge(high, side)}"
                    for axis, side, low, high in zip(self._axes, self._sides, low_corner, high_corner, strict=False)
                ]
                return Spelled(" and ".join(tests), AND)
            case "circle":
                (centre,) = _read_points(shape, 1)
                distance = self._spell_distance(centre, with_flat_axes=False)
                return Spelled(f"{distance} < {self._spell_length(number_attribute(shape, 'radius'))}", COMPARISON)
            case "pixel":
                tests = [f"column == {number_attribute(shape, 'x'):g}"]
                if len(self._axes) > 1:
                    tests.append(f"row == height - 1 - {_spell_operand(number_attribute(shape, 'y'))}")
                return Spelled(" and ".join(tests), AND)
        return None

    def _spell_length(self, share_of_longest_side: float) -> str:
        return f"{share_of_longest_side:.9g}*{self._longest_side}"

    def _spell_distance(self, point: Sequence[float], with_flat_axes: bool) -> str:
        """Spell a cell's distance from a point, in cells.

        A flat axis is one along which the world is one cell thick. Ready's fills count the distance along those too,
        and its shapes do not.
        """
        offsets = [
            f"{side}*{_spell_subtraction(axis, coordinate)}"
            for axis, side, coordinate in zip(self._axes, ("width", "height"), point, strict=False)
        ]
        distance = f"hypot({', '.join(offsets)})" if len(offsets) > 1 else f"abs({offsets[0]})"
        flat_distance = math.hypot(*point[len(offsets) :]) if with_flat_axes else 0
        return f"hypot({distance}, {flat_distance:.9g})" if flat_distance else distance

    def _spell_progress_along(self, fill: Element) -> str:
        """Spell how far a cell is along the line through a fill's two points: 0 at the first, and 1 at the second."""
        start, end = _read_points(fill, 2)
        direction = [last - first for first, last in zip(start, end, strict=True)]
        squared_length = sum(step * step for step in direction)
        if not squared_length:
            raise TcaError("its two points are the same")
        terms = [
            f"{_spell_operand(step / squared_length)}*{axis}"
            for axis, step in zip(self._axes, direction, strict=False)
            if step
        ]
        offset = -sum(first * step for first, step in zip(start, direction, strict=True)) / squared_length
        if offset or not terms:
            terms.append(_spell_operand(offset))
        return f"({' + '.join(terms)})"

    def _spell_progress_outward(self, fill: Element) -> str:
        """Spell how far a cell is from a fill's first point: 0 there, and 1 on the circle through its second."""
        centre, rim = _read_points(fill, 2)
        offsets = [(last - first) * side for first, last, side in zip(centre, rim, self._sides, strict=True)]
        radius = self._spell_length(math.hypot(*offsets) / max(self._sides))
        return f"{self._spell_distance(centre, with_flat_axes=True)}/({radius})"


def _read_points(element: Element, count: int) -> list[list[float]]:
    if len(element) != count:
        raise TcaError(f"<{element.tag}> needs {'a point' if count == 1 else 'two points'}")
    return [[number_attribute(point, axis, default=0) for axis in "xyz"] for point in element]


def _spell_operand(number: float) -> str:
    return spell_number(number).as_operand(ATOM)


def _spell_subtraction(expression: str, number: float) -> str:
    if not number:
        return expression
    sign = "-" if number > 0 else "+"
    return f"({expression} {sign} {abs(number):.9g})"


def _spell_blend(fill: Element, start_attribute: str, end_attribute: str, progress: str) -> Spelled:
    """Spell a value that goes from one of a fill's attributes to another, as `progress` goes from 0 to 1."""
    start = number_attribute(fill, start_attribute)
    change = f"{_spell_operand(number_attribute(fill, end_attribute) - start)}*{progress}"
    return Spelled(f"{start:.9g} + {change}", SUM) if start else Spelled(change, PRODUCT)


def _spell_perlin_noise(fill: Element) -> Spelled:
    """Spell other noise in place of Perlin's, with about the same sizes and strengths."""
    scale = abs(number_attribute(fill, "scale", default=64))
    octave_count = int(min(max(number_attribute(fill, "num_octaves", default=8), 1), MAX_NOISE_OCTAVES))
    octaves = [f"{FIRST_OCTAVE_STRENGTH / 2**octave:g}*clouds({scale / 2**octave:g})" for octave in range(octave_count)]
    return Spelled(f"clamp(0.5 + {' + '.join(octaves)}, 0, 1)")


def _spell_edge(coordinate: float, side: int) -> str:
    """Spell the edge of a rectangle. Ready keeps it in 32 bits, which matters only if it falls just on a cell."""
    in_cells = coordinate * side
    if abs(in_cells - round(in_cells)) < ON_CELL_TOLERANCE:
        coordinate = float(np.float32(coordinate))
    return f"{coordinate:.9g}"
