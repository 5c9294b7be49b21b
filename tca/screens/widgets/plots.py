"""Small plots in text, with labelled axes."""

from collections.abc import Sequence

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.screens.theme import DIM, KEY, RULE
from tca.screens.widgets.text import styled
from tca.sim.arrays import Array
from tca.terminal.encoders.mosaics import DOTS

LABEL = 7


def _label(value: float) -> str:
    """The first spelling that fits beside the axis."""
    plain = f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"
    spellings = [plain] if abs(value) < 1000 else [plain, f"{value / 1000:.0f}k"]
    return next((text for text in spellings if len(text) < LABEL), f"{value:.0e}")


def _framed(rows: Sequence[Text], low: float, high: float, left: str, middle: str, right: str) -> list[Text]:
    labels = [_label(high), _label(low)]
    sides = [labels[0], *[""] * (len(rows) - 2), labels[1]]
    axis = left + middle.center(rows[0].cell_len - len(left) - len(right)) + right
    lines = [
        styled((side.rjust(LABEL - 1), DIM), ("┤" if side else "│", RULE)) + row
        for side, row in zip(sides, rows, strict=True)
    ]
    return [*lines, styled((" " * LABEL + axis, DIM))]


def curves(series: Sequence[tuple[Array, Style]], width: int, height: int, axis: tuple[str, str, str]) -> list[Text]:
    """In braille dots. Where curves share a character, the later gives its colour."""
    columns = width - LABEL
    low, high = min(float(values.min()) for values, _ in series), max(float(values.max()) for values, _ in series)
    cells, owners = np.zeros((height, columns), int), np.zeros((height, columns), int)
    for number, (values, _) in enumerate(series):
        along = np.linspace(0, 1, 24 * columns)  # Many samples to a dot, so that a steep curve has no gaps.
        level = (high - np.interp(along, np.linspace(0, 1, len(values)), values)) / (high - low or 1)
        x, y = np.rint(along * (2 * columns - 1)).astype(int), np.rint(level * (4 * height - 1)).astype(int)
        np.bitwise_or.at(cells, (y // 4, x // 2), DOTS[y % 4, x % 2])
        owners[y // 4, x // 2] = number
    rows = [
        styled(*((chr(0x2800 + cell) if cell else " ", series[owner][1]) for cell, owner in zip(*row, strict=True)))
        for row in zip(cells, owners, strict=True)
    ]
    return _framed(rows, low, high, *axis)


def bars(values: Array, width: int, height: int, axis: tuple[str, str, str]) -> list[Text]:
    columns = width - LABEL
    peaks = np.maximum.reduceat(values, np.arange(columns) * len(values) // columns)
    eighths = np.ceil(peaks / (values.max() or 1) * 8 * height - 0.2).astype(int)
    rows = [
        styled(("".join(" ▁▂▃▄▅▆▇█"[min(max(e - 8 * row, 0), 8)] for e in eighths), KEY))
        for row in reversed(range(height))
    ]
    return _framed(rows, 0, float(values.max()), *axis)
