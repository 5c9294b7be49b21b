"""Makes a field's first cells from a formula's `start` lines, by numpy.

A line is worked out for a band of rows at a time, so that its parts never take more memory than a few bands do.
"""

from functools import cache
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, random_from
from tca.sim.continuous.formulas.constants import constant_leaves, find_rings, keep_places_inside
from tca.sim.continuous.formulas.expressions import MAX_NUMBER
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.nodes import Node, evaluate, make_evaluator, walk
from tca.sim.continuous.randomness import cell_key, fraction_from_hash, hash_pair, row_key
from tca.sim.continuous.stepping.convolution import check_ring_sizes, ring_means_of
from tca.sim.continuous.world import Field

BEFORE_THE_START: Any = np.int64(-1)
"""The generation whose random numbers a start draws, so that they differ from those of every step.

It is numpy's integer because the hash casts it to `np.uint32`, which refuses a negative Python integer.
"""
MAX_BAND_CELLS = 2**16
"""The most cells in a band of rows. A band of this size stays in the processor's cache."""
MAX_VALUES_AT_ONCE = 2**24
"""The most that a band's cells times a line's nodes may come to. A long line gets thinner bands."""


def apply_start_lines(formula: Formula, field: Field, first_variable: int) -> None:
    """Set a field's cells by the `start` lines of the variables from this one on, in the order of the text.

    Each line sees what those before it made.
    """
    formula.check_cost()
    check_ring_sizes([ring for _, expression in formula.starts for ring in find_rings([expression], field).values()])
    for variable, expression in formula.starts:
        if variable >= first_variable:
            cells = _StartLine(expression, field).evaluate_cells()
            if not (cells.min() >= -MAX_NUMBER and cells.max() <= MAX_NUMBER):  # NaN fails both tests.
                raise TcaError(f"the start of {formula.variables[variable]} is not a finite number in every cell")
            field.present[variable] = cells


class _StartLine:
    """Works out one `start` line. Its rings and clouds need the whole field, so those are made first."""

    def __init__(self, expression: Node, field: Field) -> None:
        (self._expression,) = keep_places_inside([expression], field)
        self._field = field
        self._height, self._width = field.present.shape[1:]
        self._nodes = walk([self._expression])
        self._margin = max(node.distance for node in self._nodes)
        """How many cells past a band the line reads."""
        rings = find_rings(self._nodes, field)
        planes = ring_means_of(field.present, tuple(rings.values()), field.edge == "wrap") if rings else ()
        self._rings = dict(zip(rings, planes, strict=True))
        clouds = {node.value for node in self._nodes if node.operation == "clouds"}
        self._clouds = {(size, draw): self._make_clouds(size, draw) for size, draw in clouds}

    def evaluate_cells(self) -> Array:
        cells = np.empty((self._height, self._width), np.float32)
        evaluator = make_evaluator([self._expression])
        band_cells = min(MAX_BAND_CELLS, MAX_VALUES_AT_ONCE // len(self._nodes))
        band_height = max(1, band_cells // self._width)
        for top in range(0, self._height, band_height):
            bottom = min(top + band_height, self._height)
            with np.errstate(over="ignore"):
                (cells[top:bottom],) = evaluator(self._leaf_values(top, bottom))
        return cells

    def _make_clouds(self, size_node: Node, draw: int) -> Array:
        """Make smooth noise with a mean of 0 and a deviation of 1, by damping the short waves of white noise."""
        shape = self._height, self._width
        (size,) = evaluate([size_node], constant_leaves(self._field))
        noise = random_from(self._field.recipe.seed, draw).standard_normal(shape, np.float32)
        squared_frequencies = np.fft.fftfreq(self._height)[:, None] ** 2 + np.fft.rfftfreq(self._width) ** 2
        spectrum = np.fft.rfft2(noise)
        spectrum *= np.exp(-((2 * size) ** 2) * squared_frequencies)
        spectrum[0, 0] = 0  # This is the mean.
        smooth = np.fft.irfft2(spectrum, shape)
        return np.asarray(smooth / (smooth.std() or 1))

    def _leaf_values(self, top: int, bottom: int) -> dict[str, Any]:
        """Say how to evaluate each kind of leaf, in the band from row `top` to the row before `bottom`."""
        field = self._field
        height, width = self._height, self._width
        margin = self._margin
        rows = np.arange(top - margin, bottom + margin)
        columns = np.arange(-margin, width + margin)

        @cache
        def band_with_margins(kind: str, value: Any) -> Any:
            if kind == "chance":
                variable, draw = value
                keys = row_key(np.uint64(field.recipe.seed % 2**64), BEFORE_THE_START, rows[:, None] % height)
                return fraction_from_hash(hash_pair(cell_key(keys, columns % width, variable), draw))
            plane = self._clouds[value] if kind == "clouds" else field.present[value]
            if kind == "clouds" or field.edge == "wrap":
                return plane[rows % height][:, columns % width]
            return plane[rows.clip(0, height - 1)][:, columns.clip(0, width - 1)]

        def band_at_offset(node: Node) -> Any:
            right, down = node.offset
            band = band_with_margins(node.operation, node.value)
            return band[margin + down : margin + down + bottom - top, margin + right : margin + right + width]

        return constant_leaves(field) | {
            **dict.fromkeys(("now", "past", "chance", "clouds"), band_at_offset),
            "column": lambda node: (np.arange(width) + node.offset[0]) % width * 1.0,
            "row": lambda node: (np.arange(top, bottom)[:, None] + node.offset[1]) % height * 1.0,
            "diversity": lambda node: field.diversity[node.value],
            "ring": lambda node: self._rings[node.value][top:bottom],
        }
