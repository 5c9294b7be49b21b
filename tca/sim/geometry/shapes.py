"""Shapes that both continuous and discrete worlds can start from."""

import numpy as np

from tca.sim.arrays import Array

LETTERS = (
    "#####  ####  ### ",
    "  #   #     #   #",
    "  #   #     #####",
    "  #   #     #   #",
    "  #    #### #   #",
)


def letters(shape: tuple[int, ...]) -> Array:
    """True on the letters TCA, centred. One dimension gets the row through their middle."""
    glyphs = np.array([[char == "#" for char in row] for row in LETTERS])
    height, width = shape if len(shape) == 2 else (shape[0], shape[0])
    scale = max(1, min(width // 34, height // 8))
    y = (np.arange(height) - (height - 5 * scale) // 2) // scale
    x = (np.arange(width) - (width - 17 * scale) // 2) // scale
    padded = np.pad(glyphs, 1)
    rows, columns = np.clip(y + 1, 0, 6), np.clip(x + 1, 0, 18)
    return padded[np.ix_(rows, columns)] if len(shape) == 2 else padded[3, columns]


def mirrored(cells: Array) -> Array:
    """The first half along each axis, and its mirror image."""
    return cells[np.ix_(*(np.minimum(np.arange(side), np.arange(side)[::-1]) for side in cells.shape))]
