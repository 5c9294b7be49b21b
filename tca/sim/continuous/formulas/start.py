"""Makes a field's first cells from a formula's `start` lines, by numpy.

A line is worked out for a band of rows at a time, so that its parts never take more memory than a few bands do.
"""

from functools import cache
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, random_from
from tca.sim.continuous.formulas.constants import constant_leaves, rings_in, with_places_inside
from tca.sim.continuous.formulas.expressions import LARGEST
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.nodes import Node, evaluated, evaluator_of, walk
from tca.sim.continuous.randomness import cell_key, fraction, mixed, row_key
from tca.sim.continuous.stepping.convolution import check_sizes, means
from tca.sim.continuous.world import Field

BEFORE_THE_START: Any = np.int64(-1)
"""The generation whose random numbers a start draws."""
MAX_BAND_CELLS = 2**16
"""A band of this size stays in the processor's cache."""
MAX_VALUES_AT_ONCE = 2**24
"""A band's cells times a line's nodes. A long line gets thinner bands."""


def start_cells(formula: Formula, field: Field, first_variable: int) -> None:
    """Follow the `start` lines in order, for the variables from this one on. Each sees what those before it made."""
    formula.check_cost()
    check_sizes([ring for _, node in formula.starts for ring in rings_in([node], field).values()])
    for variable, node in formula.starts:
        if variable >= first_variable:
            cells = _StartLine(node, field).cells()
            if not (cells.min() >= -LARGEST and cells.max() <= LARGEST):
                raise TcaError(f"the start of {formula.variables[variable]} is not a finite number in every cell")
            field.present[variable] = cells


class _StartLine:
    def __init__(self, expression: Node, field: Field) -> None:
        (self._expression,) = with_places_inside([expression], field)
        self._field = field
        self._height, self._width = field.present.shape[1:]
        self._nodes = walk([self._expression])
        self._margin = max(abs(step) for node in self._nodes for step in node.offset)
        """How far past a band the line reads."""
        rings = rings_in(self._nodes, field)
        planes = means(field.present, tuple(rings.values()), field.edge == "wrap") if rings else ()
        self._rings = dict(zip(rings, planes, strict=True))
        clouds = {node.value for node in self._nodes if node.operation == "clouds"}
        self._clouds = {(size, draw): self._new_clouds(size, draw) for size, draw in clouds}

    def cells(self) -> Array:
        cells = np.empty((self._height, self._width), np.float32)
        evaluate = evaluator_of([self._expression])
        band_height = max(1, min(MAX_BAND_CELLS, MAX_VALUES_AT_ONCE // len(self._nodes)) // self._width)
        for top in range(0, self._height, band_height):
            bottom = min(top + band_height, self._height)
            with np.errstate(over="ignore"):
                (cells[top:bottom],) = evaluate(self._leaves(top, bottom))
        return cells

    def _new_clouds(self, size_node: Node, draw: int) -> Array:
        shape = height, width = self._height, self._width
        (size,) = evaluated([size_node], constant_leaves(self._field))
        spectrum = np.fft.rfft2(random_from(self._field.recipe.seed, draw).standard_normal(shape, np.float32))
        spectrum *= np.exp(-((2 * size) ** 2) * (np.fft.fftfreq(height)[:, None] ** 2 + np.fft.rfftfreq(width) ** 2))
        spectrum[0, 0] = 0
        smooth = np.fft.irfft2(spectrum, shape)
        return np.asarray(smooth / (smooth.std() or 1))

    def _leaves(self, top: int, bottom: int) -> dict[str, Any]:
        """How to evaluate each kind of leaf in the band from row `top` to the one before `bottom`."""
        field, height, width, margin = self._field, self._height, self._width, self._margin
        rows, columns = np.arange(top - margin, bottom + margin), np.arange(-margin, width + margin)

        @cache
        def with_margins(kind: str, value: Any) -> Any:
            if kind == "chance":
                variable, draw = value
                keys = row_key(np.uint64(field.recipe.seed % 2**64), BEFORE_THE_START, rows[:, None] % height)
                return fraction(mixed(cell_key(keys, columns % width, variable), draw))
            plane = self._clouds[value] if kind == "clouds" else field.present[value]
            if kind == "clouds" or field.edge == "wrap":
                return plane[rows % height][:, columns % width]
            return plane[rows.clip(0, height - 1)][:, columns.clip(0, width - 1)]

        def shifted(node: Node) -> Any:
            left, first = margin + node.offset[0], margin + node.offset[1]
            return with_margins(node.operation, node.value)[first : first + bottom - top, left : left + width]

        return constant_leaves(field) | {
            **dict.fromkeys(("now", "past", "chance", "clouds"), shifted),
            "column": lambda node: (np.arange(width) + node.offset[0]) % width * 1.0,
            "row": lambda node: (np.arange(top, bottom)[:, None] + node.offset[1]) % height * 1.0,
            "diversity": lambda node: field.diversity[node.value],
            "ring": lambda node: self._rings[node.value][top:bottom],
        }
