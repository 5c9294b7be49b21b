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
    """Return an array that is true on the letters TCA, centred. One dimension gets the row through their middle."""
    glyphs = np.array([[character == "#" for character in row] for row in LETTERS])
    glyph_height, glyph_width = glyphs.shape
    height = shape[0]
    width = shape[-1]
    # The letters take up at most half of the width, and five eighths of the height.
    scale = max(1, min(width // (2 * glyph_width), height // 8))

    # Every cell outside the letters reads the blank frame that is put round them.
    framed = np.pad(glyphs, 1)
    columns = _places_in_frame(width, glyph_width, scale)
    if len(shape) == 1:
        return np.asarray(framed[1 + glyph_height // 2, columns])
    rows = _places_in_frame(height, glyph_height, scale)
    return np.asarray(framed[np.ix_(rows, columns)])


def _places_in_frame(side: int, glyph_side: int, scale: int) -> Array:
    """For each cell along one axis of the world, return its index along that axis of the framed letters."""
    margin = (side - glyph_side * scale) // 2
    places = (np.arange(side) - margin) // scale
    return np.clip(places + 1, 0, glyph_side + 1)


def mirrored(cells: Array) -> Array:
    """Replace the second half along each axis with a mirror image of the first."""
    folded_axes = [np.minimum(np.arange(side), np.arange(side)[::-1]) for side in cells.shape]
    return cells[np.ix_(*folded_axes)]
