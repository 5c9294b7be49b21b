"""Small plots in text, with labelled axes.

    0.98┤  ⡠⠊⠑⢄
        │⡠⠊    ⠑⢄
   -0.98┤        ⠑⠤
         left  middle  right

Each public function takes the `width` of all this in columns, the `height` of the plot alone in rows, and the three
labels of the horizontal `axis`. It returns the lines to show.
"""

from collections.abc import Sequence

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.screens.theme import DIM, KEY, LINE
from tca.screens.widgets.braille import DOTS_ACROSS, DOTS_DOWN, braille_character
from tca.screens.widgets.text import styled
from tca.sim.arrays import Array
from tca.terminal.encoders.mosaics import BRAILLE_DOT_BITS

AXIS_COLUMNS = 7
"""The number of columns that the vertical axis takes, with its labels."""
SAMPLES_PER_COLUMN = 24
"""A curve is sampled many times for each dot, so that a steep one has no gaps."""
BAR_TOPS = " ▁▂▃▄▅▆▇█"
"""The character for each number of eighths of a row, from 0 to 8."""
IGNORED_EIGHTHS = 0.2
"""A bar is rounded up to whole eighths of a row, but an excess this small is dropped, so noise shows as nothing."""


def _axis_label(value: float) -> str:
    """Spell a number in the plainest way that fits beside the axis."""
    spellings = [f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"]
    if abs(value) >= 1000:
        spellings.append(f"{value / 1000:.0f}k")
    for spelling in spellings:
        if len(spelling) < AXIS_COLUMNS:
            return spelling
    return f"{value:.0e}"


def _with_axes(rows: Sequence[Text], low: float, high: float, axis: tuple[str, str, str]) -> list[Text]:
    labels = [""] * len(rows)
    labels[0] = _axis_label(high)
    labels[-1] = _axis_label(low)
    lines = [
        styled((label.rjust(AXIS_COLUMNS - 1), DIM), ("┤" if label else "│", LINE)) + row
        for label, row in zip(labels, rows, strict=True)
    ]
    left, middle, right = axis
    axis_text = left + middle.center(rows[0].cell_len - len(left) - len(right)) + right
    return [*lines, styled((" " * AXIS_COLUMNS + axis_text, DIM))]


def curves(series: Sequence[tuple[Array, Style]], width: int, height: int, axis: tuple[str, str, str]) -> list[Text]:
    """Plot curves in braille dots, all to the same scale. Where two share a character, the later gives its colour."""
    columns = width - AXIS_COLUMNS
    low = min(float(values.min()) for values, _ in series)
    high = max(float(values.max()) for values, _ in series)
    dot_bits = np.zeros((height, columns), int)
    curve_numbers = np.zeros((height, columns), int)
    share_across = np.linspace(0, 1, SAMPLES_PER_COLUMN * columns)
    x = np.rint(share_across * (DOTS_ACROSS * columns - 1)).astype(int)
    for number, (values, _) in enumerate(series):
        samples = np.interp(share_across, np.linspace(0, 1, len(values)), values)
        share_down = (high - samples) / (high - low or 1)
        y = np.rint(share_down * (DOTS_DOWN * height - 1)).astype(int)
        characters = (y // DOTS_DOWN, x // DOTS_ACROSS)
        np.bitwise_or.at(dot_bits, characters, BRAILLE_DOT_BITS[y % DOTS_DOWN, x % DOTS_ACROSS])
        curve_numbers[characters] = number

    styles = [style for _, style in series]
    rows = []
    for row_bits, row_numbers in zip(dot_bits, curve_numbers, strict=True):
        parts = [(braille_character(bits), styles[number]) for bits, number in zip(row_bits, row_numbers, strict=True)]
        rows.append(styled(*parts))
    return _with_axes(rows, low, high, axis)


def bars(values: Array, width: int, height: int, axis: tuple[str, str, str]) -> list[Text]:
    """Plot values as bars that rise from zero. Where several values share a column, it shows the greatest."""
    columns = width - AXIS_COLUMNS
    first_in_each_column = np.arange(columns) * len(values) // columns
    peaks = np.maximum.reduceat(values, first_in_each_column)
    heights_in_eighths = np.ceil(peaks / (values.max() or 1) * 8 * height - IGNORED_EIGHTHS).astype(int)
    rows = []
    for rows_below in reversed(range(height)):
        eighths_in_row = np.clip(heights_in_eighths - 8 * rows_below, 0, 8)
        rows.append(styled(("".join(BAR_TOPS[eighths] for eighths in eighths_in_row), KEY)))
    return _with_axes(rows, 0, float(values.max()), axis)
